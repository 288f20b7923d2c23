"""Checked expressions and statements: every name is resolved, and every conversion is spelt out."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import StrEnum, auto
from operator import is_
from typing import TYPE_CHECKING, Any, Literal, TypeGuard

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
class Typed(Code):
    type: Type


class Operator(StrEnum):
    """One that a rule file spells has that spelling as its value."""

    ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO = "+", "-", "*", "/", "mod"
    IS, IS_NOT, LESS, AT_MOST, GREATER, AT_LEAST = "is", "is not", "<", "<=", ">", ">="
    AND, OR, NOT, IF, IN, KNOWS = "and", "or", "not", "if", "in", "knows"
    WAS_TOLD = auto()  # a field, players, a piece
    LIST, RANGE, JOIN, WITHOUT, SAME = auto(), auto(), auto(), auto(), auto()
    SINGLE = auto()  # a value as a group; `nothing` is an empty one
    CONTENTS, LISTING = auto(), auto()  # a zone, and a deck, as a group
    COUNT, ANY, POSITION, SUBSETS, EVERY = auto(), auto(), auto(), auto(), auto()
    FIRST, LAST, FIRST_FEW, LAST_FEW, TOP_FEW = auto(), auto(), auto(), auto(), auto()
    NTH = auto()  # of a constant group, from 1
    PLAYERS, WINNERS, NEXT, PREVIOUS, AROUND, OTHERS = auto(), auto(), auto(), auto(), auto(), auto()
    ZONE, FACE_DOWN, HOLDER, HOST, OWNER = auto(), auto(), auto(), auto(), auto()
    NEIGHBOURS, ROW, COLUMN = auto(), auto(), auto()  # of a zone


Verdict = Literal["wins", "loses", "tie", "everyone wins", "everyone loses"]
Aggregation = Literal["where", "sum", "max", "min", "highest", "lowest", "sorted", "distinct"]


class Unseated(tuple[Any, ...]):
    """As the value of a deck option that is per player: the decks that seats may have. The state says who has which."""

    is_needed_early = False  # something wanted to know that before the game began


@attrs.frozen(eq=False)
class Const(Typed):
    """A number, flag, seat or named value as an int; text; a declaration; a tuple for a group; None for `nothing`."""

    value: Any


@attrs.frozen(eq=False)
class Read(Typed):
    local: Local


@attrs.frozen(eq=False)
class Apply(Typed):
    operator: Operator
    operands: tuple[Expr, ...]


@attrs.frozen(eq=False)
class Aggregate(Typed):
    """Works out `body` for each member of a group."""

    operator: Aggregation
    source: Expr
    member: Local
    body: Expr


@attrs.frozen(eq=False)
class Let(Typed):
    """`body`, with a value that is worked out once."""

    local: Local
    value: Expr
    body: Expr


@attrs.frozen(eq=False)
class Lookup(Typed):
    piece: Expr
    column: Column


@attrs.frozen(eq=False)
class ZoneOrTrack(Typed):
    """A zone, or what a track holds."""

    of: Zone | Track
    key: Expr | None
    second: Expr | None = None  # with two keys: it picks one of the family, whose first is `of`

    @property
    def parts(self) -> Sequence[Zone | Track]:
        """Those that it may be."""
        return self.of.namesakes if self.second else [self.of]


@attrs.frozen(eq=False)
class Call(Typed):
    routine: Expr  # a Const, or a Lookup for a piece's own text
    arguments: tuple[Expr, ...]

    @property
    def named(self) -> Routine | None:
        """None for a piece's own text."""
        return self.routine.value if isinstance(self.routine, Const) else None


Expr = Const | Read | Apply | Aggregate | Let | Lookup | ZoneOrTrack | Call


@attrs.frozen(eq=False)
class Text(Code):
    parts: tuple[str | Expr, ...]


@attrs.frozen(eq=False)
class Bind(Code):
    local: Local
    value: Expr
    is_new: bool


@attrs.frozen(eq=False)
class Store(Code):
    place: ZoneOrTrack
    value: Expr


@attrs.frozen(eq=False)
class SetOwner(Code):
    piece: Expr
    owner: Expr


@attrs.frozen(eq=False)
class Create(Code):
    deck: Expr
    count: Expr
    zone: Expr
    face_down: bool
    arrivals: Local | None
    like: Expr | None = None  # it lies face down if this piece does


@attrs.frozen(eq=False)
class CopyEffects(Code):
    """The lasting effects on one piece are begun again, on the other."""

    original: Expr
    copy: Expr


@attrs.frozen(eq=False)
class Move(Code):
    pieces: Expr
    zone: Expr
    bottom: bool
    face_down: bool
    shuffled: bool = False  # they are then shuffled among themselves


@attrs.frozen(eq=False)
class Draw(Code):
    count: Expr
    origin: Expr
    zone: Expr
    face_down: bool
    arrivals: Local | None


@attrs.frozen(eq=False)
class Shuffle(Code):
    zone: Expr


@attrs.frozen(eq=False)
class Reveal(Code):
    pieces: Expr
    audience: Expr
    field: Field | None = None


@attrs.frozen(eq=False)
class Sit(Code):
    players: Expr
    out: bool


@attrs.frozen(eq=False)
class Ending(Code):
    verb: Verdict
    players: Expr
    reason: Text | None


@attrs.frozen(eq=False)
class Say(Code):
    text: Text


@attrs.frozen(eq=False)
class Expect(Code):
    condition: Expr
    because: Text | None


@attrs.frozen(eq=False)
class Cue(Code):
    """What an example says of the choices to come."""

    verb: Literal["answer", "answer chance", "offered", "not offered"]
    labels: tuple[Const, ...]


@attrs.frozen(eq=False)
class Run(Code):
    call: Call | None  # None is `play`, in an example
    answer: Local | None = None


@attrs.frozen(eq=False)
class EndRule(Code):
    routine: Routine


@attrs.frozen(eq=False)
class LeaveLoop(Code):
    verb: Literal["stop", "skip"]


@attrs.define(eq=False)
class ReturnValue:
    value: Expr  # converted once the formula's type is known


@attrs.frozen(eq=False)
class Give(Code):
    """In a rule it only notes the answer, and an `end` of that rule follows."""

    returned: ReturnValue


@attrs.frozen(eq=False)
class Branch(Code):
    branches: tuple[tuple[Expr, Block], ...]
    otherwise: Block = ()


@attrs.frozen(eq=False)
class Loop(Code):
    form: Literal["each", "at once", "times", "while", "turns"]
    local: Local | None
    operand: Expr
    body: Block
    loses_together: bool = False  # the last player left wins only when it is through


@attrs.frozen(eq=False)
class Chooser(Code):
    player: Expr | None  # None is chance
    audience: Expr  # a group of players
    asking: Text | None


@attrs.frozen(eq=False)
class Part(Code):
    """One of the things that a choice picks. Its source may use the locals of the parts before it."""

    local: Local
    source: Expr
    word: str = ""  # comes before it in a label


@attrs.frozen(eq=False)
class Choose(Code):
    """One member, if `most` is None; otherwise a group. A roll puts each member back."""

    chooser: Chooser
    local: Local
    source: Expr
    may: bool = False
    least: Expr | None = None  # where "Done" begins to be offered
    most: Expr | None = None
    exactly: bool = False
    puts_back: bool = False
    more: tuple[Part, ...] = ()

    @property
    def parts(self) -> tuple[Part, ...]:
        return Part(self.span, self.local, self.source), *self.more


@attrs.frozen(eq=False)
class Entry(Code):
    label: str
    local: Local | None
    source: Expr | None
    condition: Expr | None
    body: Block
    more: tuple[Part, ...] = ()

    @property
    def parts(self) -> tuple[Part, ...]:
        return (Part(self.span, self.local, self.source), *self.more) if self.local and self.source else ()


@attrs.frozen(eq=False)
class Menu(Code):
    chooser: Chooser
    entries: tuple[Entry, ...]


@attrs.frozen(eq=False)
class Lasting(Code):
    until: Routine | None
    kept: tuple[Local, ...]  # pieces first
    hooks: tuple[Hook, ...]
    zones: tuple[Zone, ...] = ()  # it also ends when the first piece that it keeps leaves these

    @property
    def subjects(self) -> list[Local]:
        """The pieces that it is on: each of its hooks applies only to those, as with `if u is hero`."""

        def picks_out(hook: Hook, local: Local) -> bool:
            pairs = equalities(hook.condition)
            return any(is_read(one, local) and local_in(other) in hook.routine.parameters for one, other in pairs)

        pieces = (local for local in self.kept if local.type.form == "piece")
        return [local for local in pieces if all(picks_out(hook, local) for hook in self.hooks)]


Action = (
    Store | SetOwner | Create | Move | Draw | Shuffle | Reveal | Sit | Ending | Say | Expect | Cue | Run | EndRule
    | LeaveLoop | CopyEffects
)  # fmt: skip
Stmt = Action | Bind | Give | Branch | Loop | Choose | Menu | Lasting
Block = tuple[Stmt, ...]


def walk(*roots: object) -> Iterator[Code]:
    """Every node in some code, parents first. It does not follow calls, nor enter the hooks of a lasting effect."""
    waiting = _code_in(roots)[::-1]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(children(node))


def children(node: Code) -> list[Code]:
    if isinstance(node, Const):
        return []
    return _code_in([getattr(node, field.name) for field in attrs.fields(type(node))])


def _code_in(items: Iterable[object]) -> list[Code]:
    found: list[Code] = []
    for item in items:
        if isinstance(item, Code):
            found.append(item)
        elif isinstance(item, ReturnValue):
            found.append(item.value)
        elif type(item) is tuple:
            found += _code_in(item)
    return found


def rewritten(item: Any, change: Callable[[Code], Code]) -> Any:
    """Some code with each node changed, from the inside out. What stays the same is not copied."""
    if type(item) is tuple:
        parts = tuple(rewritten(each, change) for each in item)
        return item if all(map(is_, parts, item)) else parts
    if not isinstance(item, Code) or isinstance(item, Const):
        return item
    old = attrs.asdict(item, recurse=False)
    new = {name: part for name, each in old.items() if (part := rewritten(each, change)) is not each}
    return change(attrs.evolve(item, **new) if new else item)


def statements_in(block: Block) -> Iterator[Stmt]:
    """The statements that `walk` finds, but far sooner."""
    for statement in block:
        yield statement
        for inner in blocks_of(statement):
            yield from statements_in(inner)


def blocks_of(line: Stmt) -> list[Block]:
    if isinstance(line, Branch):
        return [*(body for _, body in line.branches), line.otherwise]
    if isinstance(line, Menu):
        return [entry.body for entry in line.entries]
    return [line.body] if isinstance(line, Loop) else []


def with_blocks(line: Stmt, blocks: list[Block]) -> Stmt:
    """In place of those that `blocks_of` gives."""
    if blocks == blocks_of(line):
        return line
    if isinstance(line, Branch):
        tests = (test for test, _ in line.branches)
        return Branch(line.span, tuple(zip(tests, blocks, strict=False)), blocks[-1])
    if isinstance(line, Menu):
        entries = (attrs.evolve(entry, body=body) for entry, body in zip(line.entries, blocks, strict=True))
        return attrs.evolve(line, entries=tuple(entries))
    assert isinstance(line, Loop)
    return attrs.evolve(line, body=blocks[0])


def parts_of(line: Stmt) -> list[Part]:
    """All that it picks, if it is a choice or a menu."""
    choices = line.entries if isinstance(line, Menu) else [line] if isinstance(line, Choose) else []
    return [part for each in choices for part in each.parts]


def declared_by(line: Stmt) -> list[Local]:
    """Not by its blocks."""
    if isinstance(line, Choose | Menu):
        return [part.local for part in parts_of(line)]
    if isinstance(line, Loop) or (isinstance(line, Bind) and line.is_new):
        return [line.local] if line.local else []
    if isinstance(line, Run) and line.answer:
        return [line.answer]
    return [line.arrivals] if isinstance(line, Create | Draw) and line.arrivals else []


def is_apply(node: object, *operators: Operator) -> TypeGuard[Apply]:
    return isinstance(node, Apply) and node.operator in operators


def operands_of(node: Expr | None, *operators: Operator) -> tuple[Expr, ...]:
    """None, unless it is one of these operations."""
    return node.operands if is_apply(node, *operators) else ()


def is_read(node: object, local: Local) -> bool:
    return isinstance(node, Read) and node.local is local


def mentions(local: Local, *roots: object) -> bool:
    return any(is_read(node, local) for node in walk(*roots))


def is_all_seats(node: Expr, seats: int) -> bool:
    return isinstance(node, Const) and node.type.member.form == "player" and node.value == tuple(range(1, seats + 1))


def ungrouped(value: Expr) -> Expr:
    """As it was before it was taken as a group of one."""
    return value.operands[0] if is_apply(value, Operator.SINGLE) else value


def local_in(value: Expr) -> Local | None:
    """The local that it is just a use of."""
    inner = ungrouped(value)
    return inner.local if isinstance(inner, Read) else None


def part_named(value: Expr | None) -> Zone | Track | None:
    """The zone or track that is written out here."""
    return value.of if isinstance(value, ZoneOrTrack) else None


def source_zone(group: Expr) -> Expr | None:
    """The zone that its members are taken from with no regard to their places."""
    while isinstance(group, Aggregate):
        group = group.source
    return group.operands[0] if is_apply(group, Operator.CONTENTS) else None


def equalities(test: Expr | None) -> list[tuple[Expr, Expr]]:
    """The pairs that are the same if it holds, each both ways round."""
    if is_apply(test, Operator.AND):
        return [pair for each in test.operands for pair in equalities(each)]
    sides = operands_of(test, Operator.IS)
    return list(zip(sides, reversed(sides), strict=True))


def is_compound(parts: tuple[Part, ...]) -> bool:
    """Whether one offer names several values: several parts, or a whole group."""
    return len(parts) > 1 or any(part.source.type.is_nested for part in parts)
