"""Compiles the lines that end a game, and the loops in which players go out together."""

from collections.abc import Iterator
from contextlib import contextmanager

import attrs

from interpreter.diagnostics import Span
from interpreter.engine.compiler.emit import actions
from interpreter.engine.compiler.emit.emitter import Emitter
from interpreter.engine.machine.instructions.instruction_set import Op
from interpreter.engine.machine.state.codes import Verdict
from interpreter.engine.machine.state.layout import Cell
from interpreter.language.model.nodes import Apply, Ending, Operator, Text

_VERDICTS = {
    "wins": Verdict.WINS, "loses": Verdict.LOSES, "tie": Verdict.TIE,
    "everyone wins": Verdict.ALL_WIN, "everyone loses": Verdict.ALL_LOSE,
}  # fmt: skip
_ALL_OUT = "all out together"


def end(out: Emitter, node: Ending, seats: int, is_joint: bool = False) -> None:
    """A `loses` has two endings: all are out, or one player is left."""
    span, model, note = node.span, out.image.model, actions.tell(out, "reason", node.reason)
    out.emit(span, Op.END, _VERDICTS[node.verb], seats, note)
    if node.verb != "loses" or model.seats == 1:
        out.note_ending(node)
        return

    def explained(reason: str) -> Ending:
        return node if node.reason or model.edition < 3 else attrs.evolve(node, reason=Text(span, (reason,)))

    is_one = isinstance(node.players, Apply) and node.players.operator is Operator.SINGLE
    if is_joint or model.has_joint_losses or not is_one:
        out.note_ending(explained(_ALL_OUT))
    out.emit(span, Op.END, Verdict.LAST_LEFT, seats, note)
    out.note_ending(explained(model.last_standing))


@contextmanager
def losing_together(out: Emitter, span: Span, is_wanted: bool) -> Iterator[None]:
    """The last player left does not win until this code is through."""
    outer = out.result(span, Op.BEGIN_LOSING) if is_wanted else 0
    yield
    if is_wanted:
        out.emit(span, Op.END_LOSING, outer)


def losing_now(out: Emitter, span: Span) -> int:
    """For END_LOSING, where an `end` may land with such loops cut short."""
    return out.result(span, Op.LOAD, out.constant(Cell.LOSING))
