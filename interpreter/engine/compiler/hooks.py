"""Compiles the calls that a routine makes to its hooks. A routine that nothing hooks gets none of this."""

from collections.abc import Callable

from interpreter.diagnostics import Span
from interpreter.engine.compiler import groups
from interpreter.engine.compiler.emitter import Emitter, Label
from interpreter.engine.machine import layout
from interpreter.engine.machine.instructions import Op
from interpreter.engine.machine.layout import EMPTY, NOTHING, UNSET, Frame
from interpreter.language.model.declarations import Hook, Routine
from interpreter.language.model.nodes import Column
from interpreter.language.model.types import NUMBER, group_of

# Emits the call of one hook, given operands for its piece and its routine.
Caller = Callable[[Span, int, int], None]

_FLAT = group_of(NUMBER)


def hooked(out: Emitter, when: str) -> list[Hook]:
    return [hook for hook in out.routine.hooks if hook.when == when]


def run(out: Emitter, when: str, earlier: int | None = None) -> None:
    """`earlier` is the group of pieces that were active when the rule began."""

    def call(span: Span, piece: int, routine: int) -> None:
        out.call(span, routine, [piece, *out.arguments], Frame.SCRATCH)

    _each_hook(out, when, call, earlier=earlier)


def replace(out: Emitter, when: str, result: int, replaced: Label) -> None:
    """Tries the hooks from the last to the first, and jumps once one applies."""

    def call(span: Span, piece: int, routine: int) -> None:
        out.call(span, routine, [piece, *out.arguments], result)
        out.allocated()
        out.emit(span, Op.JUMP_UNEQUAL, result, out.constant(UNSET), replaced)

    _each_hook(out, when, call, backwards=True)


def add_adjustments(out: Emitter, total: int) -> None:
    def call(span: Span, piece: int, routine: int) -> None:
        out.call(span, routine, [piece, *out.arguments], Frame.SCRATCH)
        out.emit(span, Op.ADD, total, total, Frame.SCRATCH)

    _each_hook(out, "by", call)


def offered(out: Emitter, span: Span) -> int | None:
    """A register with the (piece, entry, candidates) triples that hooks add to this routine's menu."""
    if not hooked(out, "offer"):
        return None
    triples = out.result(span, Op.COPY, out.constant(EMPTY))

    def call(at: Span, piece: int, routine: int) -> None:
        candidates = out.register()
        out.call(span, routine, [piece, *out.arguments], candidates)
        triple = out.result(at, Op.LIST, 3, piece, out.result(at, Op.READ, routine, layout.Routine.ENTRY), candidates)
        out.emit(at, Op.JOIN, triples, triples, triple)

    _each_hook(out, "offer", call)
    return triples


def active_now(out: Emitter, register: int) -> None:
    """The pieces whose `after` hooks count at this moment. Other hooks test `active … if` when their turn comes."""
    span, image = out.routine.span, out.image
    rows = [hook.row for hook in hooked(out, "after") if hook.row]
    conditions = {row.index: row.active.condition for row in rows if row.active and row.active.condition}
    with out.scope():
        pieces = out.register() if conditions else register
        out.emit(span, Op.ACTIVE, pieces, _table(out, "after"))
        if conditions:
            table = image.once((out.routine, "conditions"), lambda: image.table(Column(conditions)))
            out.emit(span, Op.RESERVE, register, pieces)
            with groups.each_member(out, span, pieces) as (piece, passed):
                holds = out.result(span, Op.COPY, out.constant(1))
                out.call(span, out.result(span, Op.LOOKUP, piece, table), [piece], holds)
                out.emit(span, Op.JUMP_UNEQUAL, holds, out.constant(1), passed)
                out.emit(span, Op.APPEND, register, piece)


def is_carried(hook: Hook) -> bool:
    """Whether it belongs to a piece or a lasting effect, and so counts only at times."""
    return bool(hook.row or hook.lasting)


def row_of(out: Emitter, hook: Hook) -> int:
    if hook.lasting:
        return out.unit.plan.lasting_rows[hook.lasting]
    assert hook.row
    return hook.row.index


def _table(out: Emitter, when: str) -> int:
    def make() -> int:
        by_row: dict[int, list[Routine]] = {}
        for hook in filter(is_carried, hooked(out, when)):
            by_row.setdefault(row_of(out, hook), []).append(hook.routine)
        return out.image.table(Column(by_row))

    return out.image.once((out.routine, when), make)


def _each_hook(out: Emitter, when: str, call: Caller, backwards: bool = False, earlier: int | None = None) -> None:
    span, hooks = out.routine.span, hooked(out, when)
    fixed = [hook for hook in hooks if not is_carried(hook)]
    with out.scope():
        pairs = out.register()

        def gather() -> None:
            if earlier is None:
                out.emit(span, Op.ACTIVE, pairs, _table(out, when))
            else:
                active_now(out, pairs)
                out.emit(span, Op.JOIN, pairs, pairs, earlier)
            out.emit(span, Op.HOOKS, pairs, pairs, _table(out, when), backwards)
            out.hold(pairs, _FLAT)

        def call_fixed() -> None:
            for hook in reversed(fixed) if backwards else fixed:
                call(hook.routine.span, out.constant(NOTHING), out.constant(out.image.routine(hook.routine)))

        def call_carried() -> None:
            piece, routine, index = out.register(), out.register(), out.result(span, Op.COPY, out.constant(0))
            first, second, test = Label(), Label(), Label()
            out.emit(span, Op.JUMP, test)
            out.place(first)
            out.emit(span, Op.NEXT, routine, pairs, index, second)
            out.place(second)
            call(span, piece, routine)
            out.place(test)
            out.emit(span, Op.NEXT, piece, pairs, index, first)

        if len(fixed) == len(hooks):
            steps = [call_fixed]
        elif backwards:
            steps = [gather, call_carried, call_fixed]
        else:
            steps = [call_fixed, gather, call_carried] if earlier is None else [gather, call_fixed, call_carried]
        for step in steps:
            step()
