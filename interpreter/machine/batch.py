"""Plays many games between random bots without leaving compiled code."""

from interpreter.machine.chance import below, signed, stream
from interpreter.machine.codes import Status
from interpreter.machine.dispatch import run
from interpreter.machine.layout import (
    ARGUMENT,
    CHOICES,
    ENDED_AT,
    F_SCRATCH,
    FIRST_PLAYER,
    FP,
    NOTHING,
    OFFERS,
    OUTCOME,
    PAYOFFS,
    PC,
    SEATS,
    SEED_HIGH,
    SEED_LOW,
    SP,
    STATUS,
    STEPS,
    UNSET,
    WAITING,
    WINNERS,
)
from interpreter.machine.marks import Cells, helper
from interpreter.machine.memory import copy_state

# A job
J_SEED_HIGH = 0
J_FIRST = 1  # the low half of the first game's seed; each game after it counts one up
J_GAMES = 2
J_DONE = 3
J_MEASURES = 4  # how many; where each is entered follows

# The record of one game
G_STATUS = 0
G_OUTCOME = 1
G_WINNERS = 2
G_CHOICES = 3
G_STOPPED_AT = 4  # the instruction that ended it, or that failed
G_FIRST_PLAYER = 5
G_PAYOFFS = 6  # one a seat; then one for each measure, NOTHING where it could not be worked out

_BOT_KEY = 0x5EED0B07


@helper
def bot_stream(low: int, high: int) -> int:
    return stream(low, high, _BOT_KEY)


@helper
def random_pick(cells: Cells, source: int) -> int:
    return below(source, cells[CHOICES], cells[cells[OFFERS]])


@helper
def play_out(code: Cells, cells: Cells, log: Cells, source: int) -> int:
    status = cells[STATUS]
    while status == Status.CHOOSING:
        status = run(code, cells, log, random_pick(cells, source))
    return status


@helper
def evaluate(code: Cells, cells: Cells, log: Cells, entrance: int, argument: int) -> int:
    """Works out a formula on a state that has stopped, and leaves it so. Gives UNSET if the state needs room."""
    pc, frame, top, status, steps = cells[PC], cells[FP], cells[SP], cells[STATUS], cells[STEPS]
    cells[PC], cells[ARGUMENT], cells[STEPS] = entrance, argument, 0
    stopped = run(code, cells, log, WAITING)
    if stopped >= Status.NEEDS_STACK:
        return UNSET
    cells[PC], cells[FP], cells[SP], cells[STATUS], cells[STEPS] = pc, frame, top, status, steps
    return cells[frame + F_SCRATCH] if stopped == Status.RETURNED else NOTHING


@helper
def record_game(code: Cells, cells: Cells, log: Cells, job: Cells, records: Cells) -> bool:
    """Writes down a game that has stopped for good, as the job's next. False if the state needs room first."""
    record = job[J_DONE] * (G_PAYOFFS + code[SEATS] + job[J_MEASURES])
    over = cells[STATUS] == Status.OVER
    records[record + G_STATUS] = cells[STATUS]
    records[record + G_OUTCOME] = cells[OUTCOME]
    records[record + G_WINNERS] = cells[WINNERS]
    records[record + G_CHOICES] = cells[CHOICES]
    records[record + G_STOPPED_AT] = cells[ENDED_AT] if over else cells[PC]
    records[record + G_FIRST_PLAYER] = cells[FIRST_PLAYER]
    for i in range(code[SEATS]):
        records[record + G_PAYOFFS + i] = cells[PAYOFFS + 1 + i]
    for i in range(job[J_MEASURES]):
        measured = evaluate(code, cells, log, job[J_MEASURES + 1 + i], 0) if over else NOTHING
        if measured == UNSET:
            return False
        records[record + G_PAYOFFS + code[SEATS] + i] = measured
    job[J_DONE] += 1
    return True


@helper
def play_batch(code: Cells, start: Cells, cells: Cells, log: Cells, job: Cells, records: Cells) -> bool:
    """False if a game needs more room than `start` has; the job then goes on from that game."""
    while job[J_DONE] < job[J_GAMES]:
        copy_state(cells, start)
        cells[SEED_LOW], cells[SEED_HIGH] = signed(job[J_FIRST] + job[J_DONE]), job[J_SEED_HIGH]
        run(code, cells, log, WAITING)
        status = play_out(code, cells, log, bot_stream(cells[SEED_LOW], cells[SEED_HIGH]))
        if status >= Status.NEEDS_STACK or not record_game(code, cells, log, job, records):
            return False
    return True
