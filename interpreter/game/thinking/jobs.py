"""Hands the machine its long jobs, with the scratch arrays that they need, and makes room when they ask for it."""

from __future__ import annotations

import threading
from array import array
from collections.abc import Sequence
from concurrent.futures import Future, wait
from typing import NamedTuple

from interpreter import limits
from interpreter.engine.bots.fuzz_policies import policy_pick
from interpreter.engine.jobs import batch
from interpreter.engine.jobs.batch import Job
from interpreter.engine.machine.state import memory
from interpreter.engine.machine.state.accessors import offer_count
from interpreter.engine.machine.state.codes import Doubt
from interpreter.engine.machine.state.layout import Cell
from interpreter.engine.native.runtime import RUNTIME
from interpreter.engine.network.layout import CERTAIN, FORMULA_CELLS, Buffer, Memory
from interpreter.engine.worlds.workspace import (
    FUZZING,
    GUESS_CELLS,
    LEARNED,
    REAL_SHUFFLES,
    REDEAL,
    RERUN,
    SEARCH,
    Guess,
    Guesses,
    Work,
    belief_size,
    new_workspace,
)
from interpreter.game.position import Position
from interpreter.game.ruleset import Ruleset
from interpreter.game.seeds import BotStream, seed_halves
from interpreter.game.thinking.bot_specs import BotSpec
from interpreter.game.thinking.network_arrays import new_buffer, new_memories, new_samples, plan_of
from interpreter.support.threads import HAS_THREADS

_HORIZON = 20
_EXPLORATION = 100
_MARGIN = 20
_RANDOM = BotSpec()
NO_CELLS = memory.zeros(1)
_NO_MEMORIES = memory.zeros(Memory.FIRST)
_POLL_SECONDS = 0.1
_UNDER_WAY: dict[int, tuple[array[int], array[int]]] = {}  # each job, with its workspace


def new_job(
    task: int, seed: int, bots: Sequence[BotSpec], measures: Sequence[int] = ()
) -> tuple[array[int], array[int]]:
    """The job, and the networks of its bots."""
    low, high = seed_halves(seed)
    networks, starts, words = NO_CELLS, dict[int, int](), list[int]()
    for bot in [*bots, *[_RANDOM] * (limits.SEATS - len(bots))]:
        if bot.network is not None and id(bot.network) not in starts:
            starts[id(bot.network)] = len(networks) if starts else 0
            networks = bot.network if networks is NO_CELLS else networks + bot.network
        words += bot.kind, bot.effort, bot.standing, bot.preferences, starts.get(id(bot.network), 0)
    header = [task, high, low, *[0] * (Job.BOTS - Job.GAMES)]
    return array("i", [*header, *words, len(measures), *measures]), networks


def network_arrays(
    ruleset: Ruleset, cells: array[int], plan: array[int] | None, networks: array[int], memories: array[int] | None,
    samples: array[int], imagined_log: array[int],
) -> list[array[int]]:  # fmt: skip
    if plan is None or memories is None:
        return [NO_CELLS, NO_CELLS, _NO_MEMORIES, NO_CELLS, samples, NO_CELLS, NO_CELLS, NO_CELLS]
    buffer, masked = new_buffer(ruleset.program.code, cells, plan), memory.zeros(len(cells) + FORMULA_CELLS)
    return [plan, networks, memories, buffer, samples, masked, memories[:], imagined_log]


def mode_for(ruleset: Ruleset, is_seeded: bool) -> int:
    """How worlds are made where a redeal will not do. `is_seeded` says that the seed made every shuffle so far."""
    knowledge = ruleset.knowledge
    if not (knowledge.has_secrets or knowledge.is_stacked):
        return REDEAL
    found = knowledge.findings
    needs_pieces = found.comes_of_pieces or found.picks_see_pieces or knowledge.is_stacked
    return REAL_SHUFFLES if is_seeded and found.shuffles and not needs_pieces else RERUN


def _mode_at(position: Position, task: int, seat: int) -> tuple[int, Doubt]:
    """A resampled state may be played on, so it keeps a history if the game has secrets at any choice."""
    ruleset, cells = position.ruleset, position.cells
    if position.past is None:
        return REDEAL, Doubt.NAMES
    if position.player != seat and ruleset.span_at(cells[Cell.PC]) in ruleset.knowledge.findings.held_at:
        return RERUN, Doubt.SECRET
    mode = mode_for(ruleset, task == batch.CHOOSE and not position.past and not cells[Cell.MANUAL])
    return mode, Doubt.SECRET if ruleset.knowledge.has_secrets else Doubt.ORDER


def _start_of(ruleset: Ruleset, cells: array[int]) -> array[int]:
    """The state before the game began, with the same room as this one, which may have to grow for that."""
    start, code, roots = ruleset.empty_table(0), ruleset.program.code, ruleset.program.image.roots
    memory.grow_like(code, cells, start, roots)
    memory.grow_like(code, start, cells, roots)
    return start


def scratch_arrays(ruleset: Ruleset, cells: array[int], playouts: int, mode: int) -> list[array[int]]:
    """The workspace, the world, and two rollouts."""
    workspace = new_workspace(ruleset.program.code, cells, playouts, mode)
    workspace[Work.BY_PAYOFF] = ruleset.model.special("payoff") is not None
    workspace[Work.RIVALS] = ruleset.program.has_rivals()
    workspace[Work.HORIZON], workspace[Work.EXPLORATION], workspace[Work.MARGIN] = _HORIZON, _EXPLORATION, _MARGIN
    return [workspace, cells[:], cells[:], cells[:]]


def rerun_arrays(cells: array[int], mode: int, *logs: array[int]) -> tuple[array[int], array[int]]:
    """Its log is as long as the real and the imagined ones together, so it grows when either does."""
    return (memory.new_log(sum(map(len, logs))), cells[:]) if mode != REDEAL else (NO_CELLS, NO_CELLS)


def grow_for(ruleset: Ruleset, cells: array[int], log: array[int], needy: array[int]) -> bool:
    """Gives `cells` the room that another state of this game has stopped for. False if that is past a limit."""
    if not ruleset.make_room(needy, log):
        return False
    memory.grow_like(ruleset.program.code, cells, needy, ruleset.program.image.roots)
    return True


def _abandon(job: array[int], workspace: array[int]) -> None:
    job[Job.TASK] = batch.ABANDONED
    if workspace is not NO_CELLS:
        workspace[Work.ABANDONED] = 1


def run_job(job: array[int], workspace: array[int], arrays: Sequence[array[int]], is_long: bool) -> int:
    """Compiled code does not notice Ctrl-C, so the main thread hands a long job to another, and waits for it."""
    _UNDER_WAY[id(job)] = job, workspace
    try:
        if not (is_long and HAS_THREADS) or threading.current_thread() is not threading.main_thread():
            return int(RUNTIME.work(job, *arrays))
        outcome = Future[int]()

        def work() -> None:
            try:
                outcome.set_result(RUNTIME.work(job, *arrays))
            except BaseException as error:
                outcome.set_exception(error)

        try:
            threading.Thread(target=work, daemon=True).start()
            while not wait([outcome], _POLL_SECONDS).done:
                pass
        except BaseException:
            _abandon(job, workspace)
            wait([outcome], 10 * _POLL_SECONDS)
            raise
        return outcome.result()
    finally:
        del _UNDER_WAY[id(job)]


class Thought(NamedTuple):
    pick: int  # negative if there was no room
    rollout: array[int]  # the last
    buffer: array[int]
    rerun_log: array[int] | None = None  # how the rollout came about, if the game was run again to make it
    is_lost: bool = False  # no world fitted what the seat has seen


def think(position: Position, task: int, seat: int, seed: int, bot: BotSpec = _RANDOM) -> Thought:
    """Chooses or resamples for a seat."""
    ruleset, cells, no_log = position.ruleset, position.cells, memory.new_log(0)
    job, networks = new_job(task, seed, [bot] * ruleset.model.seats)
    job[Job.SEAT] = seat
    plan, imagined_log = plan_of(ruleset) if bot.kind == LEARNED else None, ruleset.empty_log[:]
    if plan and position.memories is None:
        position.memories = new_memories(ruleset)
    mode, doubt = _mode_at(position, task, seat) if bot.imagines or task == batch.RESAMPLE else (REDEAL, Doubt.NAMES)
    belief, start, history = position.beliefs.setdefault(seat, memory.zeros(0)), NO_CELLS, position.history()
    if mode != REDEAL:
        belief, cells = position.guesses.get((seat, mode), NO_CELLS)[:], cells[:]
    while True:
        code = ruleset.program.code
        start = _start_of(ruleset, cells) if mode != REDEAL else start
        belief.extend(memory.zeros(belief_size(code, cells, mode) - len(belief)))
        scratch = scratch_arrays(ruleset, cells, bot.effort if bot.kind == SEARCH else 0, mode)
        scratch[0][Work.DOUBT] = doubt
        network = network_arrays(ruleset, cells, plan, networks, position.memories, new_samples(), imagined_log)
        arrays = NO_CELLS, start, code, cells, position.log, no_log, belief, *scratch, *network, history
        arrays += rerun_arrays(cells, mode, history, imagined_log)
        pick = run_job(job, scratch[0], arrays, bot.plays_out or mode != REDEAL)
        if job[Job.TASK] == batch.ABANDONED:
            return Thought(batch.ROLLOUT_NEEDS_ROOM, scratch[-1], network[3])
        if mode != REDEAL and not cells[Cell.UNSHUFFLED]:
            position.guesses[seat, mode] = belief[: Guesses.FIRST + Guess.SIZE * belief[Guesses.COUNT]]
        if mode != REDEAL == scratch[0][Work.MODE]:
            position.beliefs[seat] = belief[GUESS_CELLS:]
        is_lost = scratch[0][Work.LOST] != 0
        if pick == batch.ROLLOUT_NEEDS_ROOM:
            cells = cells[:]
        if pick != batch.ROLLOUT_NEEDS_ROOM or is_lost or not grow_for(ruleset, cells, imagined_log, scratch[-1]):
            rerun_log = arrays[-2] if scratch[0][Work.MODE] == RERUN else None
            return Thought(pick, scratch[-1], network[3], rerun_log, is_lost)


def odds(position: Position, bot: BotSpec) -> list[float]:
    """A learned bot's chance of taking each offer, before any search."""
    count = offer_count(position.cells)
    if count == 1:
        return [1.0]
    buffer = think(position, batch.CHOOSE, position.player or 0, 0, bot._replace(effort=0)).buffer
    return [share / CERTAIN for share in buffer[buffer[Buffer.ODDS] :][:count]]


def choose(position: Position, bot: BotSpec, seed: int) -> int | None:
    """The bot's pick; None if there was no room to think."""
    if bot.kind == FUZZING:
        return policy_pick(position.ruleset.program.code, position.cells, bot.effort, BotStream(seed).rng)
    pick = think(position, batch.CHOOSE, position.player or 0, seed, bot).pick
    return pick if pick >= 0 else None


def abandon_all() -> None:
    """Makes every `Batch.play` in this process return at once, with records that are not to be read."""
    for job, workspace in list(_UNDER_WAY.values()):
        _abandon(job, workspace)
