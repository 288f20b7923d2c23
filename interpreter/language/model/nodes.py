"""Checked expressions and statements: every name is resolved, and every conversion is spelt out."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal

import attrs

from interpreter.diagnostics import Span
from interpreter.language.model.types import Type

if TYPE_CHECKING:
    from interpreter.language.model.declarations import Field, Hook, Routine, Track, Zone


@attrs.define(eq=False)
class Local:
    name: str
    type: Type
    changes: bool = False


@attrs.define(eq=False)
class Column:
    """A value for each row, by the row's index. Rows of another kind have none."""

    values: dict[int, Any] = attrs.Factory(dict)


@attrs.frozen(eq=False)
class Code:
    span: Span


@attrs.frozen(eq=False)
class Expr(Code):
    type: Type


@attrs.frozen(eq=False)
class Const(Expr):
    """A number, flag, seat or named value as an int; text; a declaration; a tuple for a group; None for `nothing`."""

    value: Any


@attrs.frozen(eq=False)
class Read(Expr):
    local: Local


@attrs.frozen(eq=False)
class Apply(Expr):
    operator: str
    operands: tuple[Expr, ...]


@attrs.frozen(eq=False)
class Over(Expr):
    """Works out `body` for each member of a group: where, sum, max, min, highest, lowest, sorted or distinct."""

    operator: str
    source: Expr
    member: Local
    body: Expr


@attrs.frozen(eq=False)
class Having(Expr):
    """`body`, with a value that is worked out once."""

    local: Local
    value: Expr
    body: Expr


@attrs.frozen(eq=False)
class Lookup(Expr):
    piece: Expr
    column: Column


@attrs.frozen(eq=False)
class Part(Expr):
    """A zone, or what a track holds."""

    of: Zone | Track
    key: Expr | None


@attrs.frozen(eq=False)
class Call(Expr):
    routine: Expr  # a Const, or a Lookup for a piece's own text
    arguments: tuple[Expr, ...]


@attrs.frozen(eq=False)
class Text(Code):
    parts: tuple[str | Expr, ...]


class Stmt(Code):
    __slots__ = ()


Block = tuple[Stmt, ...]


@attrs.frozen(eq=False)
class Bind(Stmt):
    local: Local
    value: Expr
    is_new: bool


@attrs.frozen(eq=False)
class Act(Stmt):
    """A statement with no block. The compiler's `actions` says what each verb's operands are."""

    verb: str
    operands: tuple[Expr, ...] = ()
    result: Local | None = None
    text: Text | None = None
    bottom: bool = False
    face_down: bool = False
    field: Field | None = None


@attrs.define(eq=False)
class Gift:
    value: Expr  # converted once the formula's type is known


@attrs.frozen(eq=False)
class Give(Stmt):
    gift: Gift


@attrs.frozen(eq=False)
class Branch(Stmt):
    branches: tuple[tuple[Expr, Block], ...]
    otherwise: Block = ()


@attrs.frozen(eq=False)
class Loop(Stmt):
    form: Literal["each", "times", "while", "turns"]
    local: Local | None
    operand: Expr
    body: Block


@attrs.frozen(eq=False)
class Chooser(Code):
    player: Expr | None  # None is chance
    audience: Expr  # a group of players
    asking: Text | None


@attrs.frozen(eq=False)
class Choose(Stmt):
    """One member, if `most` is None; otherwise a group. A roll puts each member back."""

    chooser: Chooser
    local: Local
    source: Expr
    may: bool = False
    least: Expr | None = None  # where "Done" begins to be offered
    most: Expr | None = None
    exactly: bool = False
    puts_back: bool = False


@attrs.frozen(eq=False)
class Entry(Code):
    label: str
    local: Local | None
    source: Expr | None
    condition: Expr | None
    body: Block


@attrs.frozen(eq=False)
class Menu(Stmt):
    chooser: Chooser
    entries: tuple[Entry, ...]


@attrs.frozen(eq=False)
class Lasting(Stmt):
    until: Routine
    kept: tuple[Local, ...]  # pieces first
    hooks: tuple[Hook, ...]


def walk(*roots: object) -> Iterator[Code]:
    """Every node in some code, parents first. It does not follow calls, nor enter the hooks of a lasting effect."""
    waiting = list(reversed(roots))
    while waiting:
        item = waiting.pop()
        if isinstance(item, Gift):
            waiting.append(item.value)
        elif type(item) is tuple:
            waiting.extend(reversed(item))
        elif isinstance(item, Code):
            yield item
            if not isinstance(item, Const):
                waiting.extend(getattr(item, field.name) for field in reversed(attrs.fields(type(item))))


def statements_in(block: Block) -> Iterator[Stmt]:
    """The statements that `walk` finds, but far sooner."""
    for statement in block:
        yield statement
        if isinstance(statement, Loop):
            yield from statements_in(statement.body)
        elif isinstance(statement, Branch):
            for body in (*(body for _, body in statement.branches), statement.otherwise):
                yield from statements_in(body)
        elif isinstance(statement, Menu):
            for entry in statement.entries:
                yield from statements_in(entry.body)
