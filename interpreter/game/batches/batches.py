"""Plays whole games between bots, without coming back to Python."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import NamedTuple

from interpreter.diagnostics import Span
from interpreter.engine.jobs import batch
from interpreter.engine.jobs.batch import Job, Record
from interpreter.engine.jobs.card_stats import stats_size
from interpreter.engine.machine.instructions import trials
from interpreter.engine.machine.state import memory
from interpreter.engine.machine.state.codes import Status
from interpreter.engine.machine.state.layout import NOTHING, STOP, Cell, Log
from interpreter.engine.network.policy import SAMPLES_NEED_ROOM
from interpreter.engine.worlds.workspace import REDEAL, SEARCH, belief_size
from interpreter.game.batches.gains import gains_of
from interpreter.game.batches.records import Records
from interpreter.game.ruleset import Ruleset
from interpreter.game.thinking.bot_specs import BotSpec
from interpreter.game.thinking.jobs import (
    NO_CELLS,
    grow_for,
    mode_for,
    network_arrays,
    new_job,
    rerun_arrays,
    run_job,
    scratch_arrays,
)
from interpreter.game.thinking.network_arrays import grow_samples, new_memories, new_samples, plan_of
from interpreter.language.model.declarations import Routine


class Way(IntEnum):
    """Of trying a card or an action. `instructions/trials.py` says what each does."""

    NONE, BARRED, FORCED = trials.Way.NONE, trials.Way.BARRED, trials.Way.FORCED
    SWAPPED = trials.Way.SWAPPED


class Trial(NamedTuple):
    deal: int  # its place among the batch's seeds
    way: int = Way.NONE
    seat: int = 0
    row: int = NOTHING
    other: int = NOTHING


class Batch:
    def __init__(
        self,
        ruleset: Ruleset,
        bots: Sequence[BotSpec],
        measures: Sequence[str | Routine] = (),
        keeps_stats: bool = False,
    ) -> None:
        """With `keeps_stats`, the records tell what became of each card, and who led."""
        self._ruleset, self.bots, self._start = ruleset, bots, ruleset.empty_table(0)
        self._log, self.samples, self.plan = ruleset.empty_log[:], new_samples(), ruleset.input_plan
        self.follows_lead = True
        formulas = (ruleset.question(each) if isinstance(each, str) else each for each in measures)
        self._measures = list(map(ruleset.entry_point, formulas))
        self.edit: Callable[[array[int]], array[int]] = lambda code: code  # gives the program to play by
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

    def records(self, seeds: range, tried: Sequence[Trial] | None = None) -> Records:
        """Plays the games. With trials, the records are by their places, and not by seed."""
        games, played = seeds if tried is None else range(len(tried)), self.play(seeds, tried)
        return Records(self._ruleset.model.seats, games, [played], self.record_size, len(self._measures))

    def play(self, seeds: range, tried: Sequence[Trial] | None = None) -> array[int]:
        """The record of each game: one for each seed, or for each trial. The seeds differ only in their low halves."""
        ruleset, start, no_log = self._ruleset, self._start, memory.new_log(0)
        (job, networks), marks = new_job(batch.PLAY, seeds.start, self.bots, self._measures), ruleset.program.plan.marks
        imagines, learns = any(bot.imagines for bot in self.bots), networks is not NO_CELLS
        playouts = max(bot.effort if bot.kind == SEARCH else 0 for bot in self.bots)
        plan, memories = (self.plan or plan_of(ruleset), new_memories(ruleset)) if learns else (None, None)
        if self._stats and self.follows_lead and (standing := ruleset.lead):
            job[Job.STANDING] = ruleset.entry_point(standing)
        job[Job.GAMES], job[Job.STATS] = len(seeds if tried is None else tried), self._stats
        job[Job.STEP] = seeds.step
        if tried:
            job[Job.TRIALS] = len(job)
            job.extend(word for trial in tried for word in trial)
        if job[Job.GAMES] and (self._stats or any(trial.way for trial in tried or ())):
            start[Cell.GAINS] = gains_of(ruleset)
        job[Job.COVERAGE], job[Job.COVERAGE_END] = min(marks.values(), default=0), max(marks.values(), default=-1) + 1
        records, log = memory.zeros(job[Job.GAMES] * self.record_size), self._log if imagines or learns else no_log
        imagined_log, mode = (ruleset.empty_log[:], mode_for(ruleset, True)) if imagines else (no_log, REDEAL)
        while True:
            code, cells = self.edit(ruleset.program.code), start[:]
            job[Job.BELIEF_SIZE] = belief_size(code, cells, mode) if imagines else 0
            beliefs = memory.zeros(job[Job.BELIEF_SIZE] * ruleset.model.seats + 1)
            scratch = scratch_arrays(ruleset, cells, playouts, mode) if imagines else [NO_CELLS] * 4
            network = network_arrays(ruleset, cells, plan, networks, memories, self.samples, imagined_log)
            arrays = records, start, code, cells, log, no_log, beliefs, *scratch, *network, log
            arrays += rerun_arrays(cells, mode, log, imagined_log)
            self._logs = log, no_log, imagined_log, arrays[-2] if mode != REDEAL else no_log
            need = run_job(job, scratch[0], arrays, imagines)
            if need == 0 or job[Job.TASK] == batch.ABANDONED:
                return records
            if need == SAMPLES_NEED_ROOM:
                has_room = grow_samples(self.samples)
            elif need == batch.ROLLOUT_NEEDS_ROOM:
                has_room = grow_for(ruleset, start, imagined_log, scratch[-1])
            else:
                has_room = grow_for(ruleset, start, log, cells)
            if not has_room:
                records[job[Job.DONE] * self.record_size + Record.STATUS] = Status.FAILED
                job[Job.DONE] += 1
