"""The tree of a rule file, as written. Brackets that only group leave no node."""

from __future__ import annotations

from typing import Literal

import attrs

from interpreter.diagnostics import Span
from interpreter.language.sheets.table import Table


@attrs.frozen(eq=False)
class Node:
    span: Span


# Expressions


@attrs.frozen(eq=False)
class Name(Node):
    text: str


@attrs.frozen(eq=False)
class Constant(Node):
    value: int | bool | str | None  # None is `nothing`


@attrs.frozen(eq=False)
class Operation(Node):
    """A "-" or "not" may have one operand; "to" is a range; "if" has three operands; "list" has any number."""

    operator: Literal[
        "and", "or", "not", "+", "-", "*", "/", "mod", "is", "is not", "<", "<=", ">", ">=", "in", "not in", "knows",
        "to", "if", "list",
    ]  # fmt: skip
    operands: tuple[Expression, ...]


@attrs.frozen(eq=False)
class Member(Node):
    subject: Expression
    name: Name


@attrs.frozen(eq=False)
class Call(Node):
    callee: Expression
    arguments: tuple[Expression, ...]


@attrs.frozen(eq=False)
class Named(Node):
    """`group as name`."""

    group: Expression
    name: Name


@attrs.frozen(eq=False)
class Where(Node):
    group: Expression
    condition: Expression


@attrs.frozen(eq=False)
class Template(Node):
    """The text of `say`, `because` or `asking`, with what stands in its curly brackets parsed."""

    parts: tuple[str | Expression, ...]


# Statements. The span of a statement or declaration runs from its first word to the end of its header.


@attrs.frozen(eq=False)
class Let(Node):
    name: Name
    value: Expression


@attrs.frozen(eq=False)
class Assign(Node):
    verb: Literal["set", "add", "subtract"]
    place: Expression
    value: Expression


@attrs.frozen(eq=False)
class Action(Node):
    """One of the grammar's actions, without its keywords. A clause is its value, or True if it has none."""

    rule: str
    parts: tuple[Expression | Template | bool | None, ...]  # None for what is left out, and for `everyone`


@attrs.frozen(eq=False)
class Command(Node):
    verb: Literal["give", "run", "end", "stop", "skip", "do nothing"]
    operand: Expression | None


@attrs.frozen(eq=False)
class If(Node):
    """`if` and each `else if` are the branches, side by side so that a long chain is not deep."""

    branches: tuple[tuple[Expression, Block], ...]
    otherwise: Block


@attrs.frozen(eq=False)
class Loop(Node):
    form: Literal["each", "at once", "times", "until", "while", "forever", "turns"]
    name: Name | None  # for "each", "at once" and "turns"
    operand: Expression | None  # None for "forever"
    body: Block


@attrs.frozen(eq=False)
class Chooser(Node):
    player: Expression | None  # None is `chance`
    secretly: bool
    asking: Template | None


@attrs.frozen(eq=False)
class Amount(Node):
    """`3` and `exactly 3` have only `most`; `0 to 2` has both; `any number of` has neither."""

    least: Expression | None
    most: Expression | None
    exactly: bool


@attrs.frozen(eq=False)
class Part(Node):
    """A further thing that one choice picks, as in `, "to" lane from Lane`."""

    word: str
    name: Name
    source: Expression


@attrs.frozen(eq=False)
class Choose(Node):
    chooser: Chooser
    may: bool
    amount: Amount | None
    name: Name
    source: Expression
    more: tuple[Part, ...]


@attrs.frozen(eq=False)
class Entry(Node):
    label: str
    name: Name | None
    source: Expression | None
    more: tuple[Part, ...]
    condition: Expression | None
    body: Block


@attrs.frozen(eq=False)
class Menu(Node):
    chooser: Chooser
    entries: tuple[Entry, ...]


@attrs.frozen(eq=False)
class Roll(Node):
    count: Expression | None
    name: Name
    source: Expression
    audience: Expression | None


@attrs.frozen(eq=False)
class Expect(Node):
    condition: Expression
    because: Template | None


@attrs.frozen(eq=False)
class Cue(Node):
    """What an example says about the choices to come: `answer …`, or `expect "Label" [not] offered`."""

    verb: Literal["answer", "answer chance", "offered", "not offered"]
    labels: tuple[Constant, ...]


@attrs.frozen(eq=False)
class Lasting(Node):
    until: Name | None
    piece: Name | None  # whose leaving these zones ends it
    zones: tuple[Name, ...]
    hooks: tuple[Hook, ...]


# Declarations


@attrs.frozen(eq=False)
class Declaration(Node):
    description: str = attrs.field(default="", kw_only=True)  # the comment right above, its lines joined by spaces


@attrs.frozen(eq=False)
class Broken(Node):
    """A line, in any position, whose error has been reported. Uses of the names it may declare are let be."""

    names: tuple[str, ...]


@attrs.frozen(eq=False)
class TypeName(Node):
    name: Name
    of: TypeName | None


@attrs.frozen(eq=False)
class Parameter(Node):
    name: Name
    type: TypeName


@attrs.frozen(eq=False)
class Title(Declaration):
    text: str


@attrs.frozen(eq=False)
class Players(Declaration):
    least: int
    most: int


@attrs.frozen(eq=False)
class Use(Declaration):
    path: Constant


@attrs.frozen(eq=False)
class Option(Declaration):
    name: Name
    per: tuple[Expression, ...]  # each a Name, or a "to" Operation, here and in Zone and Track
    defaults: tuple[Expression, ...]
    allowed: tuple[Expression, ...]  # empty, or a list, or one "to" Operation


@attrs.frozen(eq=False)
class Setting(Declaration):
    """`set NAME = VALUE, …` outside a rule; or one item of an example's `with`, where a variant has no values."""

    name: Name
    values: tuple[Expression, ...]


@attrs.frozen(eq=False)
class CellSetting(Setting):
    """`set "Piece".field = VALUE, …`. Its name is the field's."""

    piece: Constant


@attrs.frozen(eq=False)
class Hook(Declaration):
    when: Literal["before", "after", "instead", "by", "to", "offer"]
    target: Name
    parameters: tuple[Name, ...]
    condition: Expression | None  # an offer's condition is in its entry
    body: Block | Expression | Entry  # an Expression for "by" and "to", an Entry for "offer"


@attrs.frozen(eq=False)
class HookOrder(Declaration):
    by: str  # "owner", "holder" or "choice"
    by_choice: bool


@attrs.frozen(eq=False)
class Variant(Declaration):
    name: Name
    changes: tuple[Setting | Hook, ...]


@attrs.frozen(eq=False)
class Values(Declaration):
    name: Name
    members: tuple[Name, ...]


@attrs.frozen(eq=False)
class Field(Declaration):
    name: Name
    type: TypeName  # "rule", "formula" and "ability" are type names here
    parameters: tuple[Parameter, ...]
    default: Expression | None


@attrs.frozen(eq=False)
class Active(Node):
    zones: tuple[Name, ...]
    condition: Expression | None


@attrs.frozen(eq=False)
class Kind(Declaration):
    name: Name
    lines: tuple[Field | Active | Broken, ...]


@attrs.frozen(eq=False)
class Deck(Declaration):
    name: Name
    kind: Name
    table: Table | None  # None if it could not be read, which has been reported


@attrs.frozen(eq=False)
class Zone(Declaration):
    name: Name
    per: tuple[Expression, ...]
    visibility: Literal["public", "private", "hidden", "others", "top only"]
    kind: Name | None
    refill: Name | None


@attrs.frozen(eq=False)
class Track(Declaration):
    name: Name
    per: tuple[Expression, ...]
    type: TypeName | None
    start: Expression | None
    private: bool
    resets: bool  # on moving
    leaving: tuple[Name, ...]  # the zones that it resets on leaving


@attrs.frozen(eq=False)
class Routine(Declaration):
    """`play:` and `legal:` are named after themselves. Only a formula's body may be an Expression."""

    form: Literal["rule", "phase", "formula", "play", "legal"]
    name: Name
    parameters: tuple[Parameter, ...]
    body: Block | Expression


@attrs.frozen(eq=False)
class CardField(Node):
    name: Name
    body: Block | Expression


@attrs.frozen(eq=False)
class Card(Declaration):
    name: Constant
    lines: tuple[Hook | Active | CardField, ...]


@attrs.frozen(eq=False)
class Always(Declaration):
    check: Expect


@attrs.frozen(eq=False)
class Show(Declaration):
    label: Constant
    per: Name | None
    names: tuple[Name, ...]
    value: Expression
    most: Expression | None
    condition: Expression | None
    private: bool
    at_end: bool
    public: bool


@attrs.frozen(eq=False)
class Hide(Declaration):
    names: tuple[Name, ...]


@attrs.frozen(eq=False)
class Example(Declaration):
    title: str
    settings: tuple[Setting, ...]
    body: Block


@attrs.frozen(eq=False)
class Preference(Node):
    verb: Literal["prefer", "avoid"]
    labels: tuple[Constant, ...]
    condition: Expression | None


@attrs.frozen(eq=False)
class Strategy(Declaration):
    name: Name
    lines: tuple[Routine | Preference, ...]


Expression = Name | Constant | Operation | Member | Call | Named | Where
Statement = Let | Assign | Action | Command | If | Loop | Choose | Menu | Roll | Expect | Cue | Lasting | Broken
Block = tuple[Statement, ...]
