"""Hands the machine its long jobs, with the scratch arrays that they need, and makes room when they ask for it."""

from __future__ import annotations

from array import array
from collections.abc import Sequence

from interpreter import limits
from interpreter.engine.machine import batch, memory
from interpreter.engine.machine.batch import Job, Record
from interpreter.engine.machine.bots.fuzz_policies import policy_pick
from interpreter.engine.machine.bots.workspace import FUZZING, GREEDY, SEARCH, Work, belief_size, new_workspace
from interpreter.engine.machine.card_stats import stats_size
from interpreter.engine.machine.codes import Status
from interpreter.engine.machine.layout import Cell
from interpreter.engine.machine.runtime import RUNTIME
from interpreter.game.bot_specs import BotSpec
from interpreter.game.position import Position
from interpreter.game.ruleset import Ruleset
from interpreter.game.seeds import BotStream, seed_halves

_HORIZON = 20
_EXPLORATION = 100
_MARGIN = 20
_RANDOM = BotSpec()
_NO_CELLS = memory.zeros(1)
_UNDER_WAY: dict[int, array[int]] = {}


def _job(task: int, seed: int, bots: Sequence[BotSpec], measures: Sequence[int] = ()) -> array[int]:
    low, high = seed_halves(seed)
    seats = [*bots, *[_RANDOM] * (limits.SEATS - len(bots))]
    header = [task, high, low, *[0] * (Job.BOTS - Job.GAMES)]
    return array("i", [*header, *(word for bot in seats for word in bot), len(measures), *measures])


def _scratch(ruleset: Ruleset, cells: array[int], playouts: int) -> list[array[int]]:
    """The workspace, the world, and two rollouts."""
    workspace = new_workspace(ruleset.program.code, cells, playouts)
    workspace[Work.BY_PAYOFF] = ruleset.model.special("payoff") is not None
    workspace[Work.RIVALS] = ruleset.program.has_rivals()
    workspace[Work.HORIZON], workspace[Work.EXPLORATION], workspace[Work.MARGIN] = _HORIZON, _EXPLORATION, _MARGIN
    return [workspace, cells[:], cells[:], cells[:]]


def _grow(ruleset: Ruleset, cells: array[int], log: array[int], needy: array[int]) -> bool:
    """Gives `cells` the room that another state of this game has stopped for. False if that is past a limit."""
    if not ruleset.make_room(needy, log):
        return False
    memory.grow_like(ruleset.program.code, cells, needy, ruleset.program.image.roots)
    return True


def think(position: Position, task: int, seat: int, seed: int, bot: BotSpec = _RANDOM) -> tuple[int, array[int]]:
    """Chooses or resamples for a seat. Gives the pick, which is negative if there was no room, and the last rollout."""
    ruleset, cells, no_log = position.ruleset, position.cells, memory.new_log(0)
    job = _job(task, seed, [bot] * ruleset.model.seats)
    job[Job.SEAT] = seat
    while True:
        code, belief = ruleset.program.code, position.beliefs.setdefault(seat, memory.zeros(0))
        belief.extend(memory.zeros(belief_size(code, cells) - len(belief)))
        scratch = _scratch(ruleset, cells, bot.effort if bot.kind == SEARCH else 0)
        pick = RUNTIME.work(job, _NO_CELLS, _NO_CELLS, code, cells, position.log, no_log, belief, *scratch)
        if pick != batch.ROLLOUT_NEEDS_ROOM:
            return pick, scratch[-1]
        cells = cells[:]
        if not _grow(ruleset, cells, no_log, scratch[-1]):
            return pick, scratch[-1]


def choose(position: Position, bot: BotSpec, seed: int) -> int | None:
    """The bot's pick; None if there was no room to think."""
    if bot.kind == FUZZING:
        return policy_pick(position.ruleset.program.code, position.cells, bot.effort, BotStream(seed).rng)
    pick, _ = think(position, batch.CHOOSE, position.player or 0, seed, bot)
    return pick if pick >= 0 else None


class Batch:
    """Plays whole games between bots, without coming back to Python."""

    def __init__(
        self, ruleset: Ruleset, bots: Sequence[BotSpec], measures: Sequence[str] = (), keeps_stats: bool = False
    ) -> None:
        """With `keeps_stats`, the records tell what became of each card, and who led."""
        self._ruleset, self._bots, self._start = ruleset, bots, ruleset.empty_table(0)
        self._measures = [ruleset.entry_point(ruleset.question(each)) for each in measures]
        self._stats = stats_size(ruleset.program.code) if keeps_stats else 0
        self.record_size = batch.stats_offset(ruleset.program.code, len(measures)) + self._stats

    def stop_after(self, choices: int) -> None:
        self._start[Cell.MAX_CHOICES] = choices

    def reached(self) -> list[bool]:
        """For each of a covered game's sites, whether any game so far has."""
        return [self._start[mark] != 0 for mark in self._ruleset.program.plan.marks.values()]

    def play(self, seeds: range) -> array[int]:
        """The record of each game. The seeds differ only in their low halves."""
        ruleset, start, no_log = self._ruleset, self._start, memory.new_log(0)
        job, marks = _job(batch.PLAY, seeds.start, self._bots, self._measures), ruleset.program.plan.marks.values()
        thinks = any(bot.kind in (GREEDY, SEARCH) for bot in self._bots)
        playouts = max(bot.effort if bot.kind == SEARCH else 0 for bot in self._bots)
        if self._stats and (standing := ruleset.model.special("standing")):
            job[Job.STANDING] = ruleset.entry_point(standing)
        job[Job.GAMES], job[Job.STATS] = len(seeds), self._stats
        job[Job.COVERAGE], job[Job.COVERAGE_END] = min(marks, default=0), max(marks, default=-1) + 1
        records, log = memory.zeros(len(seeds) * self.record_size), ruleset.empty_log[:] if thinks else no_log
        while True:
            code, cells = ruleset.program.code, start[:]
            job[Job.BELIEF_SIZE] = belief_size(code, cells) if thinks else 0
            beliefs = memory.zeros(job[Job.BELIEF_SIZE] * ruleset.model.seats + 1)
            scratch = _scratch(ruleset, cells, playouts) if thinks else [_NO_CELLS] * 4
            _UNDER_WAY[id(job)] = job
            try:
                need = RUNTIME.work(job, records, start, code, cells, log, no_log, beliefs, *scratch)
            finally:
                del _UNDER_WAY[id(job)]
            if need == 0:
                return records
            if not _grow(ruleset, start, log, scratch[-1] if need == batch.ROLLOUT_NEEDS_ROOM else cells):
                records[job[Job.DONE] * self.record_size + Record.STATUS] = Status.FAILED
                job[Job.DONE] += 1


def abandon_all() -> None:
    """Makes every `Batch.play` in this process return at its next choice, with records that are not to be read."""
    for job in list(_UNDER_WAY.values()):
        job[Job.TASK] = batch.ABANDONED
