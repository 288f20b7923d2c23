"""Hands the machine its long jobs, with the scratch arrays that they need, and makes room when they ask for it."""

from __future__ import annotations

import threading
from array import array
from collections.abc import Sequence
from concurrent.futures import Future, wait
from typing import NamedTuple

from interpreter import limits
from interpreter.diagnostics import Span
from interpreter.engine.machine import batch, memory
from interpreter.engine.machine.accessors import offer_count
from interpreter.engine.machine.batch import Job, Record
from interpreter.engine.machine.bots.fuzz_policies import policy_pick
from interpreter.engine.machine.bots.workspace import (
    FUZZING,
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
from interpreter.engine.machine.card_stats import stats_size
from interpreter.engine.machine.codes import Status
from interpreter.engine.machine.layout import STOP, Cell, Log
from interpreter.engine.machine.network.layout import CERTAIN, FORMULA_CELLS, Buffer, Memory
from interpreter.engine.machine.network.policy import SAMPLES_NEED_ROOM
from interpreter.engine.machine.runtime import RUNTIME
from interpreter.game.bot_specs import BotSpec
from interpreter.game.network_arrays import grow_samples, new_buffer, new_memories, new_samples, plan_of
from interpreter.game.position import Position
from interpreter.game.ruleset import Ruleset
from interpreter.game.seeds import BotStream, seed_halves

_HORIZON = 20
_EXPLORATION = 100
_MARGIN = 20
_RANDOM = BotSpec()
_NO_CELLS = memory.zeros(1)
_NO_MEMORIES = memory.zeros(Memory.FIRST)
_POLL_SECONDS = 0.1
_UNDER_WAY: dict[int, tuple[array[int], array[int]]] = {}  # each job, with its workspace


def _job(task: int, seed: int, bots: Sequence[BotSpec], measures: Sequence[int] = ()) -> tuple[array[int], array[int]]:
    """The job, and the networks of its bots."""
    low, high = seed_halves(seed)
    networks, starts, words = _NO_CELLS, dict[int, int](), list[int]()
    for bot in [*bots, *[_RANDOM] * (limits.SEATS - len(bots))]:
        if bot.network is not None and id(bot.network) not in starts:
            starts[id(bot.network)] = len(networks) if starts else 0
            networks = bot.network if networks is _NO_CELLS else networks + bot.network
        words += bot.kind, bot.effort, bot.standing, bot.preferences, starts.get(id(bot.network), 0)
    header = [task, high, low, *[0] * (Job.BOTS - Job.GAMES)]
    return array("i", [*header, *words, len(measures), *measures]), networks


def _network_arrays(
    ruleset: Ruleset, cells: array[int], plan: array[int] | None, networks: array[int], memories: array[int] | None,
    samples: array[int], imagined_log: array[int],
) -> list[array[int]]:  # fmt: skip
    if plan is None or memories is None:
        return [_NO_CELLS, _NO_CELLS, _NO_MEMORIES, _NO_CELLS, samples, _NO_CELLS, _NO_CELLS, _NO_CELLS]
    buffer, masked = new_buffer(ruleset.program.code, cells, plan), memory.zeros(len(cells) + FORMULA_CELLS)
    return [plan, networks, memories, buffer, samples, masked, memories[:], imagined_log]


def _mode(ruleset: Ruleset, is_seeded: bool) -> int:
    """How worlds are made for a player who is choosing. `is_seeded` says that the seed made every shuffle so far."""
    secrets = ruleset.secrets
    if secrets.of_pieces:
        return RERUN
    return REDEAL if not secrets.of_choices else REAL_SHUFFLES if is_seeded and secrets.shuffles else RERUN


def _mode_at(position: Position, task: int, seat: int) -> int:
    ruleset, cells = position.ruleset, position.cells
    if position.past is None:
        return REDEAL
    if position.player != seat and ruleset.span_at(cells[Cell.PC]) in ruleset.secrets.held_at:
        return RERUN
    return _mode(ruleset, task == batch.CHOOSE and not position.past and not cells[Cell.MANUAL])


def _start_of(ruleset: Ruleset, cells: array[int]) -> array[int]:
    """The state before the game began, with the same room as this one, which may have to grow for that."""
    start, code, roots = ruleset.empty_table(0), ruleset.program.code, ruleset.program.image.roots
    memory.grow_like(code, cells, start, roots)
    memory.grow_like(code, start, cells, roots)
    start[Cell.FIRST_COPIES] = cells[Cell.FIRST_COPIES]
    return start


def _scratch(ruleset: Ruleset, cells: array[int], playouts: int, mode: int) -> list[array[int]]:
    """The workspace, the world, and two rollouts."""
    workspace = new_workspace(ruleset.program.code, cells, playouts, mode)
    workspace[Work.BY_PAYOFF] = ruleset.model.special("payoff") is not None
    workspace[Work.RIVALS] = ruleset.program.has_rivals()
    workspace[Work.HORIZON], workspace[Work.EXPLORATION], workspace[Work.MARGIN] = _HORIZON, _EXPLORATION, _MARGIN
    return [workspace, cells[:], cells[:], cells[:]]


def _rerun_arrays(cells: array[int], mode: int, *logs: array[int]) -> tuple[array[int], array[int]]:
    """Its log is as long as the real and the imagined ones together, so it grows when either does."""
    return (memory.new_log(sum(map(len, logs))), cells[:]) if mode != REDEAL else (_NO_CELLS, _NO_CELLS)


def _grow(ruleset: Ruleset, cells: array[int], log: array[int], needy: array[int]) -> bool:
    """Gives `cells` the room that another state of this game has stopped for. False if that is past a limit."""
    if not ruleset.make_room(needy, log):
        return False
    memory.grow_like(ruleset.program.code, cells, needy, ruleset.program.image.roots)
    return True


def _abandon(job: array[int], workspace: array[int]) -> None:
    job[Job.TASK] = batch.ABANDONED
    if workspace is not _NO_CELLS:
        workspace[Work.ABANDONED] = 1


def _work(job: array[int], workspace: array[int], arrays: Sequence[array[int]], is_long: bool) -> int:
    """Compiled code does not notice Ctrl-C, so the main thread hands a long job to another, and waits for it."""
    _UNDER_WAY[id(job)] = job, workspace
    try:
        if not is_long or threading.current_thread() is not threading.main_thread():
            return RUNTIME.work(job, *arrays)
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
    job, networks = _job(task, seed, [bot] * ruleset.model.seats)
    job[Job.SEAT] = seat
    plan, imagined_log = plan_of(ruleset) if bot.kind == LEARNED else None, ruleset.empty_log[:]
    if plan and position.memories is None:
        position.memories = new_memories(ruleset)
    mode = _mode_at(position, task, seat) if bot.imagines or task == batch.RESAMPLE else REDEAL
    belief, start, history = position.beliefs.setdefault(seat, memory.zeros(0)), _NO_CELLS, position.history()
    if mode != REDEAL:
        belief, cells = position.guesses.get((seat, mode), _NO_CELLS)[:], cells[:]
    while True:
        code = ruleset.program.code
        start = _start_of(ruleset, cells) if mode != REDEAL else start
        belief.extend(memory.zeros(belief_size(code, cells, mode) - len(belief)))
        scratch = _scratch(ruleset, cells, bot.effort if bot.kind == SEARCH else 0, mode)
        network = _network_arrays(ruleset, cells, plan, networks, position.memories, new_samples(), imagined_log)
        arrays = _NO_CELLS, start, code, cells, position.log, no_log, belief, *scratch, *network, history
        arrays += _rerun_arrays(cells, mode, history, imagined_log)
        pick = _work(job, scratch[0], arrays, bot.plays_out or mode != REDEAL)
        if job[Job.TASK] == batch.ABANDONED:
            return Thought(batch.ROLLOUT_NEEDS_ROOM, scratch[-1], network[3])
        if mode != REDEAL and not cells[Cell.UNSHUFFLED]:
            position.guesses[seat, mode] = belief[: Guesses.FIRST + Guess.SIZE * belief[Guesses.COUNT]]
        is_lost = scratch[0][Work.LOST] != 0
        if pick == batch.ROLLOUT_NEEDS_ROOM:
            cells = cells[:]
        if pick != batch.ROLLOUT_NEEDS_ROOM or is_lost or not _grow(ruleset, cells, imagined_log, scratch[-1]):
            return Thought(pick, scratch[-1], network[3], arrays[-2] if mode == RERUN else None, is_lost)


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


class Batch:
    """Plays whole games between bots, without coming back to Python."""

    def __init__(
        self, ruleset: Ruleset, bots: Sequence[BotSpec], measures: Sequence[str] = (), keeps_stats: bool = False
    ) -> None:
        """With `keeps_stats`, the records tell what became of each card, and who led."""
        self._ruleset, self.bots, self._start = ruleset, bots, ruleset.empty_table(0)
        self._log, self.samples, self.plan = ruleset.empty_log[:], new_samples(), ruleset.input_plan
        self._measures = [ruleset.entry_point(ruleset.question(each)) for each in measures]
        self._logs: Sequence[array[int]] = ()
        self._stats = stats_size(ruleset.program.code) if keeps_stats else 0
        self.record_size = batch.stats_offset(ruleset.program.code, len(measures)) + self._stats

    def stop_after(self, choices: int) -> None:
        self._start[Cell.MAX_CHOICES] = choices

    def reached(self) -> list[bool]:
        """For each of a covered game's sites, whether any game so far has."""
        return [self._start[mark] != 0 for mark in self._ruleset.program.plan.marks.values()]

    def running(self) -> Span | None:
        """For another thread to ask during `play`: the line that is running, in the game or in a bot's trials."""
        pc = max((log[Log.RUNNING] for log in self._logs), default=STOP)
        return None if pc == STOP else self._ruleset.span_at(pc)

    def play(self, seeds: range) -> array[int]:
        """The record of each game. The seeds differ only in their low halves."""
        ruleset, start, no_log = self._ruleset, self._start, memory.new_log(0)
        (job, networks), marks = _job(batch.PLAY, seeds.start, self.bots, self._measures), ruleset.program.plan.marks
        imagines, learns = any(bot.imagines for bot in self.bots), networks is not _NO_CELLS
        playouts = max(bot.effort if bot.kind == SEARCH else 0 for bot in self.bots)
        plan, memories = (self.plan or plan_of(ruleset), new_memories(ruleset)) if learns else (None, None)
        if self._stats and (standing := ruleset.model.special("standing")):
            job[Job.STANDING] = ruleset.entry_point(standing)
        job[Job.GAMES], job[Job.STATS] = len(seeds), self._stats
        job[Job.COVERAGE], job[Job.COVERAGE_END] = min(marks.values(), default=0), max(marks.values(), default=-1) + 1
        records, log = memory.zeros(len(seeds) * self.record_size), self._log if imagines or learns else no_log
        imagined_log, mode = (ruleset.empty_log[:], _mode(ruleset, True)) if imagines else (no_log, REDEAL)
        while True:
            code, cells = ruleset.program.code, start[:]
            job[Job.BELIEF_SIZE] = belief_size(code, cells, mode) if imagines else 0
            beliefs = memory.zeros(job[Job.BELIEF_SIZE] * ruleset.model.seats + 1)
            scratch = _scratch(ruleset, cells, playouts, mode) if imagines else [_NO_CELLS] * 4
            network = _network_arrays(ruleset, cells, plan, networks, memories, self.samples, imagined_log)
            arrays = records, start, code, cells, log, no_log, beliefs, *scratch, *network, log
            arrays += _rerun_arrays(cells, mode, log, imagined_log)
            self._logs = log, no_log, imagined_log, arrays[-2] if mode != REDEAL else no_log
            need = _work(job, scratch[0], arrays, imagines)
            if need == 0 or job[Job.TASK] == batch.ABANDONED:
                return records
            if need == SAMPLES_NEED_ROOM:
                has_room = grow_samples(self.samples)
            elif need == batch.ROLLOUT_NEEDS_ROOM:
                has_room = _grow(ruleset, start, imagined_log, scratch[-1])
            else:
                has_room = _grow(ruleset, start, log, cells)
            if not has_room:
                records[job[Job.DONE] * self.record_size + Record.STATUS] = Status.FAILED
                job[Job.DONE] += 1


def abandon_all() -> None:
    """Makes every `Batch.play` in this process return at once, with records that are not to be read."""
    for job, workspace in list(_UNDER_WAY.values()):
        _abandon(job, workspace)
