"""The machine's long jobs, each done without leaving compiled code: many games, one bot's choice, or one resampling."""

from interpreter import limits
from interpreter.engine.machine.accessors import (
    offer_count,
)
from interpreter.engine.machine.bots.determinize import deal, prepare_world
from interpreter.engine.machine.bots.picks import bot_stream, decide
from interpreter.engine.machine.bots.rollouts import NEEDS_ROOM, evaluate
from interpreter.engine.machine.bots.workspace import BE_TOKENS, BOT_SIZE, Arrays
from interpreter.engine.machine.card_stats import update_stats
from interpreter.engine.machine.chance import signed
from interpreter.engine.machine.codes import Status
from interpreter.engine.machine.dispatch import run
from interpreter.engine.machine.layout import (
    CHOICES,
    ENDED_AT,
    FIRST_PLAYER,
    LAST_SECRET,
    LAST_TOLD,
    LOG_END,
    LOG_HEADER_SIZE,
    NOTHING,
    OUTCOME,
    PAYOFFS,
    PC,
    PLAYER,
    SEATS,
    SEED_HIGH,
    SEED_LOW,
    STATUS,
    UNSET,
    WAITING,
    WINNERS,
)
from interpreter.engine.machine.memory import copy_state
from interpreter.engine.machine.subset import Cells, helper

PLAY, CHOOSE, RESAMPLE, ABANDONED = range(4)  # another thread may write the last at any time

# What `work` gives, if it is not a pick or 0
GAME_NEEDS_ROOM = -2
ROLLOUT_NEEDS_ROOM = NEEDS_ROOM

# A job
J_TASK = 0
J_SEED_HIGH = 1
J_FIRST = 2  # the low half of the seed; each game after the first counts one up
J_GAMES = 3
J_DONE = 4
J_SEAT = 5  # to resample for
J_BELIEF_SIZE = 6
J_COVERAGE = 7  # the cells, up to J_COVERAGE_END, that each game hands on to the next through `start`
J_COVERAGE_END = 8
J_STATS = 9  # how many cells of statistics end each record
J_STANDING = 10  # where the formula that tells the lead is entered, or 0
J_BOTS = 11  # one a seat
J_MEASURES = J_BOTS + limits.SEATS * BOT_SIZE  # how many; where each is entered follows

# The record of one game
G_STATUS = 0
G_OUTCOME = 1
G_WINNERS = 2
G_CHOICES = 3
G_STOPPED_AT = 4  # the instruction that ended it, or that failed
G_FIRST_PLAYER = 5
G_TURNS = 6  # runs of choices by one player
G_LAST_PLAYER = 7
G_OFFERED = 8  # over all its choices
G_PAYOFFS = 9  # one a seat; then one for each measure, NOTHING where it could not be worked out


@helper
def stats_offset(code: Cells, measures: int) -> int:
    """Where a record's statistics begin, which is its size if it has none."""
    return G_PAYOFFS + code[SEATS] + measures


@helper
def record_choice(cells: Cells, records: Cells, record: int) -> bool:
    """Counts the choice that is about to be made. True if it begins a turn."""
    begins = records[record + G_LAST_PLAYER] != cells[PLAYER]
    records[record + G_TURNS] += int(begins)
    records[record + G_LAST_PLAYER] = cells[PLAYER]
    records[record + G_OFFERED] = min(records[record + G_OFFERED] + offer_count(cells), limits.LARGEST_NUMBER)
    return begins


@helper
def record_result(code: Cells, cells: Cells, records: Cells, record: int) -> None:
    records[record + G_STATUS] = cells[STATUS]
    records[record + G_OUTCOME] = cells[OUTCOME]
    records[record + G_WINNERS] = cells[WINNERS]
    records[record + G_CHOICES] = cells[CHOICES]
    records[record + G_STOPPED_AT] = cells[ENDED_AT] if cells[STATUS] == Status.OVER else cells[PC]
    records[record + G_FIRST_PLAYER] = cells[FIRST_PLAYER]
    for i in range(code[SEATS]):
        records[record + G_PAYOFFS + i] = cells[PAYOFFS + 1 + i]


@helper
def record_game(code: Cells, cells: Cells, no_log: Cells, job: Cells, records: Cells, record: int) -> bool:
    """Writes down a game that has stopped for good, as the job's next. False if the state needs room first."""
    over, measures = cells[STATUS] == Status.OVER, record + stats_offset(code, 0)
    record_result(code, cells, records, record)
    for i in range(job[J_MEASURES]):
        measured = evaluate(code, cells, no_log, job[J_MEASURES + 1 + i], 0) if over else NOTHING
        if measured == UNSET:
            return False
        records[measures + i] = measured
    stats = record + stats_offset(code, job[J_MEASURES])
    if over and job[J_STATS] > 0 and not update_stats(code, cells, no_log, records, stats, job[J_STANDING], WAITING):
        return False
    job[J_DONE] += 1
    return True


@helper
def work(
    job: Cells, records: Cells, start: Cells, code: Cells, cells: Cells, log: Cells, no_log: Cells, beliefs: Cells,
    workspace: Cells, world: Cells, dealt: Cells, rollout: Cells,
) -> int:  # fmt: skip
    """To PLAY, each game is a copy of `start` in `cells`; one that needs room is played again from its start.

    To CHOOSE or RESAMPLE, `cells` is the state and stays as it is, and `beliefs` is that seat's alone.
    """
    arrays = Arrays(code, cells, log, no_log, beliefs, workspace, world, dealt, rollout)
    rng = bot_stream(job[J_FIRST], job[J_SEED_HIGH])
    if job[J_TASK] == RESAMPLE:
        return 0 if prepare_world(arrays, 0, job[J_SEAT]) and deal(arrays, rng) else ROLLOUT_NEEDS_ROOM
    playing = job[J_TASK] == PLAY
    stats = stats_offset(code, job[J_MEASURES])
    while not playing or job[J_DONE] < job[J_GAMES]:
        record = job[J_DONE] * (stats + job[J_STATS])
        if playing:
            for cell in range(record, record + stats + job[J_STATS]):
                records[cell] = 0
            copy_state(cells, start)
            cells[SEED_LOW], cells[SEED_HIGH] = signed(job[J_FIRST] + job[J_DONE]), job[J_SEED_HIGH]
            log[LOG_END], log[LAST_TOLD], log[LAST_SECRET] = LOG_HEADER_SIZE, 0, 0
            for belief in range(code[SEATS] if job[J_BELIEF_SIZE] > 0 else 0):
                for cell in range(BE_TOKENS):
                    beliefs[belief * job[J_BELIEF_SIZE] + cell] = 0
            rng = bot_stream(cells[SEED_LOW], cells[SEED_HIGH])
            run(code, cells, log, WAITING)
        while cells[STATUS] == Status.CHOOSING:
            if job[J_TASK] == ABANDONED:
                return 0
            bot, belief = J_BOTS + (cells[PLAYER] - 1) * BOT_SIZE, (cells[PLAYER] - 1) * job[J_BELIEF_SIZE]
            pick = decide(arrays, job, bot, belief, rng)
            if pick == NEEDS_ROOM or not playing:
                return pick
            standing = job[J_STANDING] if record_choice(cells, records, record) else 0
            if job[J_STATS] > 0 and not update_stats(code, cells, no_log, records, record + stats, standing, pick):
                return GAME_NEEDS_ROOM
            run(code, cells, log, pick)
        if cells[STATUS] >= Status.NEEDS_STACK or not record_game(code, cells, no_log, job, records, record):
            return GAME_NEEDS_ROOM
        for mark in range(job[J_COVERAGE], job[J_COVERAGE_END]):
            start[mark] = cells[mark]
    return 0
