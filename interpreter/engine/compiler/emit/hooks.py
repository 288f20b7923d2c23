"""Compiles the calls that a routine makes to its hooks. A routine that nothing hooks gets none of this."""

from collections.abc import Callable

from interpreter.diagnostics import Span
from interpreter.engine.compiler.emit import groups, hook_order
from interpreter.engine.compiler.emit.emitter import Emitter, Label
from interpreter.engine.compiler.optimise.switches import Optimisation
from interpreter.engine.machine.instructions.instruction_set import Op
from interpreter.engine.machine.state import layout
from interpreter.engine.machine.state.codes import Order
from interpreter.engine.machine.state.layout import EMPTY, NOTHING, UNSET, Frame
from interpreter.language.model.declarations import Hook, Routine
from interpreter.language.model.nodes import Column
from interpreter.language.model.types import NUMBER, group_of

# Emits the call of one hook, given operands for its piece and its routine.
Caller = Callable[[Span, int, int], None]

_FLAT = group_of(NUMBER)


def hooked(out: Emitter, when: str) -> list[Hook]:
    return [hook for hook in out.unit.optimizer.hooks_of(out.routine) if hook.when == when]


def takes_more(out: Emitter, target: Routine, when: str) -> bool:
    """Whether such hooks have two more arguments: what `was` remembers, and 1 only to ask if the hook applies."""
    remembers = when == "after" and any(hook.memory for hook in target.hooks)
    return remembers or (when in ("before", "after") and out.image.model.hooks_go_by_choice)


def run(out: Emitter, when: str, earlier: int | None = None, memories: int | None = None) -> None:
    """`earlier` is the group of pieces that were active when the rule began."""

    def call(span: Span, piece: int, routine: int, is_trial: bool = False) -> None:
        more = [memories or out.constant(EMPTY), out.constant(int(is_trial))] * takes_more(out, out.routine, when)
        out.call(span, routine, [piece, *out.arguments, *more], Frame.SCRATCH)

    def in_chosen_order(pairs: int) -> None:
        hook_order.run(out, hooked(out, when), pairs, call)

    is_chosen = out.image.model.hooks_go_by_choice and any(hook.row for hook in hooked(out, when))
    _each_hook(out, when, call, earlier=earlier, run_all=in_chosen_order if is_chosen else None)


def remember(out: Emitter, memories: int) -> None:
    """Gathers a tuple from each hook that uses `was`: its piece, its routine and those values."""

    def call(span: Span, piece: int, routine: int) -> None:
        out.call(span, routine, [piece, *out.arguments], Frame.SCRATCH)
        out.emit(span, Op.JOIN, memories, 2, memories, out.result(span, Op.LIST, 1, Frame.SCRATCH))

    _each_hook(out, "was", call)
    out.keep(out.routine.span)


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


def pass_along(out: Emitter, answer: int) -> None:
    """Each hook that uses `so_far` is given the answer, and gives the next."""

    def call(span: Span, piece: int, routine: int) -> None:
        out.call(span, routine, [piece, *out.arguments, answer], answer)
        out.allocated()

    _each_hook(out, "so_far", call)


def offered(out: Emitter, span: Span) -> int | None:
    """A register with the (piece, entry, candidates) triples that hooks add to this routine's menu."""
    if not hooked(out, "offer"):
        return None
    triples = out.holding(span, EMPTY)

    def call(at: Span, piece: int, routine: int) -> None:
        candidates = out.register()
        out.call(span, routine, [piece, *out.arguments], candidates)
        triple = out.result(at, Op.LIST, 3, piece, out.result(at, Op.READ, routine, layout.Routine.ENTRY), candidates)
        out.emit(at, Op.JOIN, triples, 2, triples, triple)

    _each_hook(out, "offer", call)
    return triples


def active_now(out: Emitter, register: int) -> None:
    """The pieces whose `after` hooks count at this moment. Other hooks test `active … if` when their turn comes."""
    span, image = out.routine.span, out.image
    rows = [hook.row for hook in hooked(out, "after") if hook.row]
    conditions = {row.index: row.active.condition for row in rows if row.active and row.active.condition}
    done = Label()
    out.emit(span, Op.COPY, register, out.constant(EMPTY))
    _jump_if_idle(out, "after", done)
    with out.scope():
        pieces = out.register() if conditions else register
        _list_active(out, "after", pieces)
        if conditions:
            table = image.once((out.routine, "conditions"), lambda: image.table(Column(conditions)))
            out.emit(span, Op.RESERVE, register, pieces)
            with groups.each_member(out, span, pieces) as (piece, passed):
                holds = out.holding(span, 1)
                out.call(span, out.result(span, Op.LOOKUP, piece, table), [piece], holds)
                out.emit(span, Op.JUMP_UNEQUAL, holds, out.constant(1), passed)
                out.emit(span, Op.APPEND, register, piece)
    out.place(done)


def _live_count(out: Emitter, when: str) -> int:
    """0 if it is not to be used."""
    carried = next(hook for hook in hooked(out, when) if hook.is_carried)
    return out.unit.plan.live_count(carried) if out.uses(Optimisation.LIVE_HOOKS) else 0


def _list_active(out: Emitter, when: str, register: int) -> None:
    out.emit(out.routine.span, Op.ACTIVE, register, _table(out, when), _live_count(out, when))


def _jump_if_idle(out: Emitter, when: str, target: Label) -> None:
    if counted := _live_count(out, when):
        out.emit(out.routine.span, Op.JUMP_COUNT, out.constant(counted), Order.EQUAL, 0, target)


def _table(out: Emitter, when: str) -> int:
    def make() -> int:
        by_row: dict[int, list[Routine]] = {}
        for hook in hooked(out, when):
            if hook.is_carried:
                by_row.setdefault(out.unit.plan.row_of(hook), []).append(hook.routine)
        return out.image.table(Column(by_row))

    return out.image.once((out.routine, when), make)


def each_pair(out: Emitter, pairs: int, call: Caller) -> None:
    """Goes through what HOOKS gave."""
    span, first, second, done = out.routine.span, Label(), Label(), Label()
    with out.scope():
        piece, routine, index = out.register(), out.register(), out.register()
        out.emit(span, Op.ENTER, piece, pairs, index, routine, done)
        out.place(first)
        out.emit(span, Op.NEXT, routine, pairs, index, second)
        out.place(second)
        call(span, piece, routine)
        out.emit(span, Op.NEXT, piece, pairs, index, first)
    out.place(done)


def _each_hook(
    out: Emitter, when: str, call: Caller, backwards: bool = False, earlier: int | None = None,
    run_all: Callable[[int], None] | None = None,
) -> None:  # fmt: skip
    span, hooks, done = out.routine.span, hooked(out, when), Label()
    fixed = [hook for hook in hooks if not hook.is_carried]
    fixed_go_last = backwards or when == "so_far"
    if when == "so_far":
        fixed.sort(key=lambda hook: hook.variant is None)

    def call_fixed() -> None:
        for hook in reversed(fixed) if backwards else fixed:
            call(hook.routine.span, out.constant(NOTHING), out.constant(out.image.routine(hook.routine)))

    if len(fixed) == len(hooks) or not (fixed_go_last or earlier):
        call_fixed()
    if len(fixed) == len(hooks):
        return
    with out.scope():
        pairs = out.register()
        if earlier is None:
            _jump_if_idle(out, when, done)
            _list_active(out, when, pairs)
        else:
            active_now(out, pairs)
            out.emit(span, Op.JOIN, pairs, 2, pairs, earlier)
        out.emit(span, Op.HOOKS, pairs, pairs, _table(out, when), backwards)
        out.hold(pairs, _FLAT)
        if earlier:
            call_fixed()
        if run_all:
            run_all(pairs)
        else:
            each_pair(out, pairs, call)
    out.place(done)
    if fixed_go_last:
        call_fixed()
