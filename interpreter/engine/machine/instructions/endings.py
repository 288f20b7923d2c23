"""How a game ends."""

from interpreter.engine.machine.instructions.instruction_set import Op, instruction
from interpreter.engine.machine.instructions.seats import record_seating
from interpreter.engine.machine.state.accessors import has_seat
from interpreter.engine.machine.state.basics import put, stop, value
from interpreter.engine.machine.state.codes import Outcome, Status, Verdict
from interpreter.engine.machine.state.event_layout import Event, Sat
from interpreter.engine.machine.state.events import begin, finish, log_room, recording, write
from interpreter.engine.machine.state.layout import EVERYTHING, STOP, Cell, Code, Frame
from interpreter.engine.machine.subset import Cells, helper

_END_SIZE = Op.END.size


@helper
def record_ending(cells: Cells, log: Cells, pc: int, outcome: int, winners: int, note: int) -> None:
    cells[Cell.OUTCOME] = outcome
    cells[Cell.WINNERS] = winners
    cells[Cell.ENDED_AT] = pc
    if recording(log):
        event = begin(log, Event.ENDED, pc)
        write(log, outcome)
        write(log, winners)
        write(log, note)
        finish(log, event)


@helper
def _finish(code: Cells, cells: Cells, log: Cells, ending: int, winners: int, tied: int, after: int) -> int:
    for seat in range(1, code[Code.SEATS] + 1):
        cells[Cell.PAYOFFS + seat] = 1 if has_seat(winners, seat) else 0 if has_seat(tied, seat) else -1
    outcome = Outcome.WIN if winners != 0 else Outcome.TIE if tied != 0 else Outcome.LOSS
    record_ending(cells, log, ending, outcome, winners, code[ending + 3])
    cells[Cell.LOSING], cells[Cell.LAST_LOSS], cells[Cell.AFTER_END] = 0, 0, after
    return code[Code.FINISH]


@instruction(Op.END)
def end_game(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    if not log_room(code, cells, log, pc, 2):
        return STOP
    verdict, seats, everyone = code[pc + 1], value(code, cells, pc + 2), code[Code.ALL_SEATS]
    alone, left, after = code[Code.SEATS] == 1, everyone & ~cells[Cell.LOST], pc + _END_SIZE
    winners = tied = 0
    cells[Cell.CHANGED] = EVERYTHING
    if verdict == Verdict.LOSES:
        seats &= left
        cells[Cell.LOST] |= seats
        record_seating(log, pc, seats, Sat.HAS_LOST, code[pc + 3])
        if seats == 0 or seats != left:
            return after
        tied = 0 if alone else seats | cells[Cell.LOSING]
    elif verdict == Verdict.LAST_LEFT:
        if seats == 0 or left == 0 or left & (left - 1) != 0:
            return after
        if cells[Cell.LOSING] != 0:
            cells[Cell.LAST_LOSS] = pc
            return after
        winners = left
    elif verdict == Verdict.ALL_WIN:
        winners = everyone
    elif verdict == Verdict.TIE or (verdict == Verdict.WINS and seats == 0):
        tied = left if left != 0 else everyone
    elif verdict == Verdict.WINS:
        tied = everyone if seats == everyone and not alone else 0
        winners = seats & ~tied
    return _finish(code, cells, log, pc, winners, tied, after)


@instruction(Op.BEGIN_LOSING)
def begin_losing(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    put(code, cells, pc, cells[Cell.LOSING])
    cells[Cell.LOSING] |= code[Code.ALL_SEATS] & ~cells[Cell.LOST]
    return pc + 2


@instruction(Op.END_LOSING)
def end_losing(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    if not log_room(code, cells, log, pc, 1):
        return STOP
    cells[Cell.LOSING] = value(code, cells, pc + 1)
    if cells[Cell.LOSING] != 0 or cells[Cell.LAST_LOSS] == 0:
        return pc + 2
    return _finish(code, cells, log, cells[Cell.LAST_LOSS], code[Code.ALL_SEATS] & ~cells[Cell.LOST], 0, pc + 2)


@instruction(Op.GAME_OVER)
def game_over(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    """Stops the machine; but an example goes on with its next line."""
    if cells[Cell.IN_EXAMPLE] == 0:
        return stop(cells, pc, Status.OVER, 0)
    cells[Cell.CHECKING] = 0
    after = cells[Cell.AFTER_END]
    while cells[cells[Cell.FP] + Frame.DEPTH] > 1:
        after = cells[cells[Cell.FP] + Frame.RETURN]
        cells[Cell.SP] = cells[Cell.FP]
        cells[Cell.FP] = cells[cells[Cell.FP] + Frame.CALLER]
    return after
