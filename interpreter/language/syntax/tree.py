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


class Expression(Node):
    __slots__ = ()


@attrs.frozen(eq=False)
class Name(Expression):
    text: str


@attrs.frozen(eq=False)
class Constant(Expression):
    value: int | bool | str | None  # None is `nothing`


@attrs.frozen(eq=False)
class Operation(Expression):
    """An operator is its words in lower case ("is not", "not in", "mod", "<="), or one of these.

    "-" and "not" may have one operand; "to" is a range; "if" has three operands; "list" has any number.
    """

    operator: str
    operands: tuple[Expression, ...]


@attrs.frozen(eq=False)
class Member(Expression):
    subject: Expression
    name: Name


@attrs.frozen(eq=False)
class Call(Expression):
    callee: Expression
    arguments: tuple[Expression, ...]


@attrs.frozen(eq=False)
class Named(Expression):
    """`group as name`."""

    group: Expression
    name: Name


@attrs.frozen(eq=False)
class Where(Expression):
    group: Expression
    condition: Expression


@attrs.frozen(eq=False)
class Template(Node):
    """The text of `say`, `because` or `asking`, with what stands in its curly brackets parsed."""

    parts: tuple[str | Expression, ...]


# Statements. The span of a statement or declaration runs from its first word to the end of its header.


class Statement(Node):
    __slots__ = ()


Block = tuple[Statement, ...]


@attrs.frozen(eq=False)
class Let(Statement):
    name: Name
    value: Expression


@attrs.frozen(eq=False)
class Assign(Statement):
    verb: Literal["set", "add", "subtract"]
    place: Expression
    value: Expression


@attrs.frozen(eq=False)
class Create(Statement):
    count: Expression | None
    what: Expression  # a deck, or a piece's name as a Constant
    zone: Expression
    face_down: bool
    name: Name | None


@attrs.frozen(eq=False)
class Move(Statement):
    what: Expression
    zone: Expression
    bottom: bool
    face_down: bool


@attrs.frozen(eq=False)
class Draw(Statement):
    count: Expression
    origin: Expression
    zone: Expression
    face_down: bool
    name: Name | None


@attrs.frozen(eq=False)
class Command(Statement):
    """A statement that is a verb and at most one operand. `everyone returns` has none."""

    verb: Literal["shuffle", "give", "run", "end", "stop", "skip", "sits out", "returns"]
    operand: Expression | None


@attrs.frozen(eq=False)
class Reveal(Statement):
    what: Expression
    audience: Expression | None


@attrs.frozen(eq=False)
class If(Statement):
    """`if` and each `else if` are the branches, side by side so that a long chain is not deep."""

    branches: tuple[tuple[Expression, Block], ...]
    otherwise: Block


@attrs.frozen(eq=False)
class Loop(Statement):
    form: Literal["each", "times", "until", "while", "forever", "turns"]
    name: Name | None  # for "each" and "turns"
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
class Choose(Statement):
    chooser: Chooser
    may: bool
    amount: Amount | None
    name: Name
    source: Expression


@attrs.frozen(eq=False)
class Entry(Node):
    label: str
    name: Name | None
    source: Expression | None
    condition: Expression | None
    body: Block


@attrs.frozen(eq=False)
class Menu(Statement):
    chooser: Chooser
    entries: tuple[Entry, ...]


@attrs.frozen(eq=False)
class Roll(Statement):
    count: Expression | None
    name: Name
    source: Expression
    audience: Expression | None


@attrs.frozen(eq=False)
class Ending(Statement):
    verb: Literal["wins", "loses", "tie"]
    who: Expression | None  # None for `everyone` and for `tie`
    because: Template | None


@attrs.frozen(eq=False)
class Say(Statement):
    text: Template


@attrs.frozen(eq=False)
class Expect(Statement):
    condition: Expression
    because: Template | None


@attrs.frozen(eq=False)
class Cue(Statement):
    """What an example says about the choices to come: `answer …`, or `expect "Label" [not] offered`."""

    verb: Literal["answer", "answer chance", "offered", "not offered"]
    labels: tuple[Constant, ...]


@attrs.frozen(eq=False)
class Lasting(Statement):
    until: Name
    hooks: tuple[Hook, ...]


# Declarations


@attrs.frozen(eq=False)
class Declaration(Node):
    description: str = attrs.field(default="", kw_only=True)  # the comment right above, its lines joined by spaces


@attrs.frozen(eq=False)
class Broken(Statement):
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
    per: Expression | None  # a Name, or a "to" Operation, here and in Zone and Track
    defaults: tuple[Expression, ...]
    allowed: tuple[Expression, ...]  # empty, or a list, or one "to" Operation


@attrs.frozen(eq=False)
class Setting(Declaration):
    """`set NAME = VALUE, …` outside a rule; or one item of an example's `with`, where a variant has no values."""

    name: Name
    values: tuple[Expression, ...]


@attrs.frozen(eq=False)
class Hook(Declaration):
    when: Literal["before", "after", "instead", "by", "to", "offer"]
    target: Name
    parameters: tuple[Name, ...]
    condition: Expression | None  # an offer's condition is in its entry
    body: Block | Expression | Entry  # an Expression for "by" and "to", an Entry for "offer"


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
    per: Expression | None
    visibility: Literal["public", "private", "hidden", "others", "top only"]
    kind: Name | None
    refill: Name | None


@attrs.frozen(eq=False)
class Track(Declaration):
    name: Name
    per: Expression | None
    type: TypeName | None
    start: Expression | None
    private: bool
    resets: bool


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
class Example(Declaration):
    title: str
    settings: tuple[Setting, ...]
    body: Block


@attrs.frozen(eq=False)
class Preference(Node):
    verb: Literal["prefer", "avoid"]
    labels: tuple[Constant, ...]


@attrs.frozen(eq=False)
class Strategy(Declaration):
    name: Name
    lines: tuple[Routine | Preference, ...]
