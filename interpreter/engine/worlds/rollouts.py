"""Plays a rollout on, and says what it is worth."""

from interpreter.engine.machine.dispatch import run
from interpreter.engine.machine.instructions.memos import close_memo, open_memo
from interpreter.engine.machine.state.accessors import has_seat, offer_count
from interpreter.engine.machine.state.chance import below
from interpreter.engine.machine.state.codes import Outcome, Status
from interpreter.engine.machine.state.layout import NOTHING, UNSET, WAITING, Cell, Code, Frame
from interpreter.engine.machine.subset import Cells, helper
from interpreter.engine.worlds.workspace import Work

NEEDS_ROOM = -1  # in place of a pick; the rollout says what it needs


@helper
def play_out(code: Cells, rollout: Cells, no_log: Cells, rng: int, choices: int) -> int:
    """Makes up to so many choices at random."""
    status = rollout[Cell.STATUS]
    for index in range(choices):
        if status != Status.CHOOSING:
            break
        status = run(code, rollout, no_log, below(rng, index, offer_count(rollout)))
    return status


@helper
def evaluate(code: Cells, cells: Cells, log: Cells, entry_point: int, argument: int) -> int:
    """Works out a formula on a state that has stopped, and leaves it so, but with the steps it took as its detail.

    Gives NOTHING if the formula fails, and UNSET if the state needs room.
    """
    pc, frame, top, status = cells[Cell.PC], cells[Cell.FP], cells[Cell.SP], cells[Cell.STATUS]
    steps = cells[Cell.STEPS]
    cells[Cell.PC], cells[Cell.ARGUMENT], cells[Cell.STEPS] = entry_point, argument, 0
    stopped = run(code, cells, log, WAITING)
    if stopped >= Status.NEEDS_STACK:
        return UNSET
    cells[Cell.PC], cells[Cell.FP], cells[Cell.SP], cells[Cell.STATUS] = pc, frame, top, status
    cells[Cell.DETAIL], cells[Cell.STEPS] = cells[Cell.STEPS], steps
    return cells[frame + Frame.SCRATCH] if stopped == Status.RETURNED else NOTHING


@helper
def rate_standings(code: Cells, rollout: Cells, no_log: Cells, workspace: Cells, entry_point: int) -> int:
    """Each seat's lead over the others, or its own standing if they are not rivals. Gives a Status."""
    total, seats = 0, code[Code.SEATS]
    if not open_memo(rollout):
        return rollout[Cell.STATUS]
    for seat in range(1, seats + 1):
        standing = evaluate(code, rollout, no_log, entry_point, seat)
        if standing == UNSET:
            return rollout[Cell.STATUS]
        if standing == NOTHING:
            close_memo(rollout)
            return Status.FAILED
        workspace[Work.VALUES + seat] = max(-(1 << 25), min(standing, 1 << 25))
        total += workspace[Work.VALUES + seat]
    close_memo(rollout)
    for seat in range(1, seats + 1 if workspace[Work.RIVALS] != 0 else 0):
        workspace[Work.VALUES + seat] = workspace[Work.VALUES + seat] * seats - total
    return rollout[Cell.STATUS]


@helper
def verdict_for(rollout: Cells, seat: int) -> int:
    """1 if the seat has won, -1 if it has lost, and otherwise 0."""
    if rollout[Cell.STATUS] != Status.OVER or rollout[Cell.OUTCOME] == Outcome.UNFINISHED:
        return -((rollout[Cell.LOST] >> seat) & 1)
    if rollout[Cell.OUTCOME] == Outcome.TIE:
        return -1 if rollout[Cell.PAYOFFS + seat] < 0 else 0
    return 1 if has_seat(rollout[Cell.WINNERS], seat) else -1
