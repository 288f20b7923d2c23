"""Plays a trial on, and says what it is worth."""

from interpreter.engine.machine.basics import row_of
from interpreter.engine.machine.bots.workspace import M_RIVALS, M_VALUES
from interpreter.engine.machine.chance import below
from interpreter.engine.machine.codes import Outcome, Status
from interpreter.engine.machine.dispatch import run
from interpreter.engine.machine.layout import (
    ARGUMENT,
    E_SHAPE,
    F_SCRATCH,
    FP,
    LOST,
    NOTHING,
    O_ENTRY,
    O_VALUE,
    OFFERS,
    OUTCOME,
    PAYOFFS,
    PC,
    PIECE,
    SEATS,
    SP,
    STATUS,
    STEPS,
    UNSET,
    WAITING,
    WINNERS,
)
from interpreter.engine.machine.offers import chooser_knows, offer_at
from interpreter.engine.machine.subset import Cells, helper

NEEDS_ROOM = -1  # in place of a pick; the trial says what it needs


@helper
def play_out(code: Cells, trial: Cells, quiet: Cells, source: int, choices: int) -> int:
    """Makes up to so many choices at random."""
    status = trial[STATUS]
    for index in range(choices):
        if status != Status.CHOOSING:
            break
        status = run(code, trial, quiet, below(source, index, trial[trial[OFFERS]]))
    return status


@helper
def evaluate(code: Cells, cells: Cells, log: Cells, entrance: int, argument: int) -> int:
    """Works out a formula on a state that has stopped, and leaves it so.

    Gives NOTHING if the formula fails, and UNSET if the state needs room.
    """
    pc, frame, top, status, steps = cells[PC], cells[FP], cells[SP], cells[STATUS], cells[STEPS]
    cells[PC], cells[ARGUMENT], cells[STEPS] = entrance, argument, 0
    stopped = run(code, cells, log, WAITING)
    if stopped >= Status.NEEDS_STACK:
        return UNSET
    cells[PC], cells[FP], cells[SP], cells[STATUS], cells[STEPS] = pc, frame, top, status, steps
    return cells[frame + F_SCRATCH] if stopped == Status.RETURNED else NOTHING


@helper
def rate_standings(code: Cells, trial: Cells, quiet: Cells, mind: Cells, entrance: int) -> int:
    """Each seat's lead over the others, or its own standing if they are not rivals. Gives a Status."""
    total, seats = 0, code[SEATS]
    for seat in range(1, seats + 1):
        standing = evaluate(code, trial, quiet, entrance, seat)
        if standing == UNSET:
            return trial[STATUS]
        if standing == NOTHING:
            return Status.FAILED
        mind[M_VALUES + seat] = max(-(1 << 25), min(standing, 1 << 25))
        total += mind[M_VALUES + seat]
    for seat in range(1, seats + 1 if mind[M_RIVALS] != 0 else 0):
        mind[M_VALUES + seat] = mind[M_VALUES + seat] * seats - total
    return trial[STATUS]


@helper
def verdict_for(trial: Cells, seat: int) -> int:
    """1 if the seat has won, -1 if it has lost, and otherwise 0."""
    if trial[STATUS] != Status.OVER or trial[OUTCOME] == Outcome.UNFINISHED:
        return -((trial[LOST] >> seat) & 1)
    if trial[OUTCOME] == Outcome.TIE:
        return -1 if trial[PAYOFFS + seat] < 0 else 0
    return 1 if (trial[WINNERS] >> seat) & 1 else -1


@helper
def liking(code: Cells, trial: Cells, likings: int, index: int) -> int:
    offer = offer_at(trial, index)
    entry, item = trial[offer + O_ENTRY], trial[offer + O_VALUE]
    if likings != 0 and code[entry + E_SHAPE] == PIECE:
        item = row_of(code, trial, item) if chooser_knows(trial, item) else UNSET
    for at in range(likings + 1, likings + 1 + code[likings], 3):
        if code[at] == entry and (code[at + 1] == NOTHING or code[at + 1] == item):
            return code[at + 2]
    return 0


@helper
def best_liking(code: Cells, trial: Cells, likings: int) -> int:
    best = liking(code, trial, likings, 0)
    for index in range(1, trial[trial[OFFERS]]):
        best = max(best, liking(code, trial, likings, index))
    return best
