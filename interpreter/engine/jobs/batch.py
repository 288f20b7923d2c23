"""The machine's long jobs, each done without leaving compiled code: many games, one bot's choice, or one resampling."""

from interpreter import limits
from interpreter.engine.bots.picks import bot_stream, decide
from interpreter.engine.jobs.card_stats import update_stats
from interpreter.engine.machine.dispatch import run
from interpreter.engine.machine.instructions.trials import Way, overrules
from interpreter.engine.machine.state.accessors import offer_count
from interpreter.engine.machine.state.basics import copy_cells
from interpreter.engine.machine.state.chance import signed
from interpreter.engine.machine.state.codes import Status
from interpreter.engine.machine.state.layout import NOTHING, PAYOFFS_ONLY, UNSET, WAITING, Cell, Code, Log
from interpreter.engine.machine.state.memory import copy_state
from interpreter.engine.machine.subset import Cells, helper, offsets
from interpreter.engine.network.layout import Memory, NetworkArrays, Samples
from interpreter.engine.network.policy import count_steps, note_standing
from interpreter.engine.network.recall import forget_all
from interpreter.engine.worlds.determinize import begin_dealing, deal
from interpreter.engine.worlds.rollouts import NEEDS_ROOM, evaluate
from interpreter.engine.worlds.workspace import GUESS_CELLS, REDEAL, Arrays, Belief, Bot, Work

PLAY, CHOOSE, RESAMPLE, ABANDONED = range(4)  # another thread may write the last at any time

# What `work` gives, if it is not a pick or 0
GAME_NEEDS_ROOM = -2
ROLLOUT_NEEDS_ROOM = NEEDS_ROOM

_PICKING_AGAIN = 0x2B7E151628AED2A6  # with the same random numbers, the second pick would lean on the first


@offsets
class Job:
    TASK = 0
    SEED_HIGH = 1
    FIRST = 2  # the low half of the seed; each game after the first counts one STEP up
    GAMES = 3
    DONE = 4
    SEAT = 5  # to resample for
    BELIEF_SIZE = 6
    COVERAGE = 7  # the cells, up to COVERAGE_END, that each game hands on to the next through `start`
    COVERAGE_END = 8
    STATS = 9  # how many cells of statistics end each record
    STANDING = 10  # where the formula that tells the lead is entered, or 0
    TRIALS = 11  # where in the job there is a `Trial` for each game, or 0
    STEP = 12
    BOTS = 13  # one a seat
    MEASURES = BOTS + limits.SEATS * Bot.SIZE  # how many; where each is entered follows


@offsets
class Trial:
    DEAL = 0  # how far its seed is from the first
    WAY, SEAT, ROW, OTHER, SIZE = range(1, 6)


# The record of one game
@offsets
class Record:
    STATUS = 0
    OUTCOME = 1
    WINNERS = 2
    CHOICES = 3
    STOPPED_AT = 4  # the instruction that ended it, or that failed
    FIRST_PLAYER = 5
    TURNS = 6  # as the rules count them; if they have none, runs of choices by one player
    LAST_TURN = 7  # at the last choice: the turns so far, or else the player
    OFFERED = 8  # over all its choices
    BLIND = 9  # choices for which a bot found no world that fitted what it had seen
    TRIED = 10  # whether its trial bit
    PAYOFFS = 11  # one a seat; then one for each measure, NOTHING where it could not be worked out


@helper
def stats_offset(code: Cells, measures: int) -> int:
    """Where a record's statistics begin, which is its size if it has none."""
    return Record.PAYOFFS + code[Code.SEATS] + measures


@helper
def record_choice(code: Cells, cells: Cells, records: Cells, record: int) -> bool:
    """Counts the choice that is about to be made. True if it is the first of a turn."""
    turn = cells[Cell.TURNS] if code[Code.COUNTS_TURNS] != 0 else cells[Cell.PLAYER]
    begins = records[record + Record.LAST_TURN] != turn
    records[record + Record.TURNS] += int(begins)
    records[record + Record.LAST_TURN] = turn
    records[record + Record.OFFERED] = min(records[record + Record.OFFERED] + offer_count(cells), limits.LARGEST_NUMBER)
    return begins


@helper
def record_result(code: Cells, cells: Cells, records: Cells, record: int) -> None:
    records[record + Record.STATUS] = cells[Cell.STATUS]
    records[record + Record.OUTCOME] = cells[Cell.OUTCOME]
    records[record + Record.WINNERS] = cells[Cell.WINNERS]
    records[record + Record.CHOICES] = cells[Cell.CHOICES]
    records[record + Record.STOPPED_AT] = cells[Cell.ENDED_AT] if cells[Cell.STATUS] == Status.OVER else cells[Cell.PC]
    if code[Code.COUNTS_TURNS] != 0:
        records[record + Record.TURNS] = cells[Cell.TURNS]
    records[record + Record.FIRST_PLAYER] = cells[Cell.FIRST_PLAYER]
    records[record + Record.TRIED] = int(cells[Cell.TRIAL_FROM] != 0)
    for i in range(code[Code.SEATS]):
        records[record + Record.PAYOFFS + i] = cells[Cell.PAYOFFS + 1 + i]


@helper
def record_game(code: Cells, cells: Cells, no_log: Cells, job: Cells, records: Cells, record: int) -> bool:
    """Writes down a game that has stopped for good, as the job's next. False if the state needs room first."""
    over, measures = cells[Cell.STATUS] == Status.OVER, record + stats_offset(code, 0)
    record_result(code, cells, records, record)
    for i in range(job[Job.MEASURES]):
        measured = evaluate(code, cells, no_log, job[Job.MEASURES + 1 + i], 0) if over else NOTHING
        if measured == UNSET:
            return False
        records[measures + i] = measured
    stats = record + stats_offset(code, job[Job.MEASURES])
    is_due = over and job[Job.STATS] > 0
    if is_due and not update_stats(code, cells, no_log, records, stats, job[Job.STANDING], WAITING):
        return False
    job[Job.DONE] += 1
    return True


@helper
def _deal(job: Cells, cells: Cells) -> int:
    """Of the next game, whose trial it sets up."""
    if job[Job.TRIALS] == 0:
        return job[Job.DONE]
    trial = job[Job.TRIALS] + job[Job.DONE] * Trial.SIZE
    for part in range(Trial.WAY, Trial.SIZE):
        cells[Cell.TRIAL_WAY + part - Trial.WAY] = job[trial + part]
    if job[trial + Trial.WAY] == Way.SWAPPED:  # an `always` line may count the cards
        cells[Cell.CHECKING] = PAYOFFS_ONLY
    return job[trial + Trial.DEAL]


@helper
def work(
    job: Cells, records: Cells, start: Cells, code: Cells, cells: Cells, log: Cells, no_log: Cells, beliefs: Cells,
    workspace: Cells, world: Cells, dealt: Cells, rollout: Cells, plan: Cells, networks: Cells, memories: Cells,
    buffer: Cells, samples: Cells, masked: Cells, imagined: Cells, imagined_log: Cells, history: Cells,
    rerun_log: Cells, saved: Cells,
) -> int:  # fmt: skip
    """To PLAY, each game is a copy of `start` in `cells`; one that needs room is played again from its start.

    To CHOOSE or RESAMPLE, `cells` is the state and stays as it is, and `beliefs` is that seat's alone.
    """
    arrays = Arrays(
        code, cells, log, no_log, beliefs, workspace, world, dealt, rollout, start, history, rerun_log, saved
    )
    network = NetworkArrays(plan, networks, memories, buffer, samples, masked, imagined, imagined_log)
    rng = bot_stream(job[Job.FIRST], job[Job.SEED_HIGH])
    if job[Job.TASK] == RESAMPLE:
        begin_dealing(workspace, 0, job[Job.SEAT], False, workspace[Work.DOUBT])
        return 0 if deal(arrays, rng) else ROLLOUT_NEEDS_ROOM
    playing = job[Job.TASK] == PLAY
    stats = stats_offset(code, job[Job.MEASURES])
    while not playing or job[Job.DONE] < job[Job.GAMES]:
        record = job[Job.DONE] * (stats + job[Job.STATS])
        if playing:
            for cell in range(record, record + stats + job[Job.STATS]):
                records[cell] = 0
            copy_state(cells, start)
            cells[Cell.SEED_LOW], cells[Cell.SEED_HIGH] = (
                signed(job[Job.FIRST] + _deal(job, cells) * job[Job.STEP]),
                job[Job.SEED_HIGH],
            )
            log[Log.END], log[Log.LAST_TOLD] = Log.HEADER_SIZE, 0
            for belief in range(code[Code.SEATS] if job[Job.BELIEF_SIZE] > 0 else 0):
                for cell in range(Belief.TOKENS):
                    beliefs[belief * job[Job.BELIEF_SIZE] + cell] = 0
                    beliefs[
                        belief * job[Job.BELIEF_SIZE] + GUESS_CELLS * int(workspace[Work.RERUNS] != REDEAL) + cell
                    ] = 0
            if memories[Memory.EACH] > 0:
                forget_all(code, memories)
            copy_cells(samples, Samples.END, Samples.SETTLED, 3)
            samples[Samples.GAME] = job[Job.DONE]
            rng = bot_stream(cells[Cell.SEED_LOW], cells[Cell.SEED_HIGH])
            run(code, cells, log, WAITING)
        salt = 0
        while cells[Cell.STATUS] == Status.CHOOSING:
            if job[Job.TASK] == ABANDONED:
                return 0
            bot = Job.BOTS + (cells[Cell.PLAYER] - 1) * Bot.SIZE
            belief = (cells[Cell.PLAYER] - 1) * job[Job.BELIEF_SIZE]
            sample = samples[Samples.END]
            pick = decide(arrays, network, job, bot, belief, rng ^ salt)
            if pick < 0 or not playing:
                return pick
            salt = _PICKING_AGAIN if cells[Cell.TRIAL_WAY] != Way.NONE and overrules(code, cells, pick) else 0
            if salt != 0:
                continue
            if job[Job.BELIEF_SIZE] > 0:
                records[record + Record.BLIND] += workspace[Work.LOST]
                workspace[Work.LOST] = 0
            is_rated = samples[Samples.END] > sample and samples[Samples.STANDING] != 0
            if is_rated and not note_standing(code, cells, no_log, samples, sample):
                return GAME_NEEDS_ROOM
            standing = job[Job.STANDING] if record_choice(code, cells, records, record) else 0
            if job[Job.STATS] > 0 and not update_stats(code, cells, no_log, records, record + stats, standing, pick):
                return GAME_NEEDS_ROOM
            count_steps(samples, cells[Cell.STEPS])
            run(code, cells, log, pick)
        count_steps(samples, cells[Cell.STEPS])
        if cells[Cell.STATUS] >= Status.NEEDS_STACK or not record_game(code, cells, no_log, job, records, record):
            return GAME_NEEDS_ROOM
        copy_cells(samples, Samples.SETTLED, Samples.END, 3)
        for mark in range(job[Job.COVERAGE], job[Job.COVERAGE_END]):
            start[mark] = cells[mark]
    return 0
