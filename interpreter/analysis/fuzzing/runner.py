"""Plays many games under one set of settings, and picks out those that went wrong."""

import time
from array import array
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from interpreter.analysis.fuzzing.faults import play
from interpreter.diagnostics import Span
from interpreter.engine.machine.batch import G_CHOICES, G_OUTCOME, G_STATUS, G_STOPPED_AT
from interpreter.engine.machine.bots.fuzz_policies import Habit, habit_pick
from interpreter.engine.machine.bots.picks import bot_stream
from interpreter.engine.machine.bots.workspace import HABIT
from interpreter.engine.machine.chance import seed_halves
from interpreter.engine.machine.codes import Outcome, Status
from interpreter.engine.machine.layout import CHOICES, MAX_CHOICES
from interpreter.game import jobs
from interpreter.game.game import Game
from interpreter.game.state import State

# Even-handed play is best at finding a few particular choices, so it has the largest share.
HABITS = (*Habit, Habit.NONE, Habit.NONE, Habit.NONE)

# Effort is counted in choices, and not in seconds, so that a seed gives the same search on any computer.
_EFFORT_OF_A_DEAL = 2
_EFFORT_OF_A_FAILURE = 50
_GROWTH = 20  # of one batch over all those before it
_PART_SECONDS = 0.2


class Lead(NamedTuple):
    """A game of a batch that failed, or was cut off."""

    choices: int
    seed: int
    habit: Habit
    span: Span
    unfinished: bool


class Hunt(NamedTuple):
    games: int
    effort: int
    leads: list[Lead]  # the shortest for each place
    marks: list[int]


def hunt(game: Game, habit: Habit, seeds: range, effort: int, deadline: float, longest: int | None = None) -> Hunt:
    """Plays until the seeds, the effort or the time run out. `longest` cuts games off after so many choices."""
    start, spans = game._table(0)._cells, game._program.image.spans
    start[MAX_CHOICES] = start[MAX_CHOICES] if longest is None else longest
    leads: dict[tuple[Span, bool], Lead] = {}
    games = spent = 0
    parts = _Parts(game, habit, start, deadline)
    while games < len(seeds) and spent < effort and (not games or time.monotonic() < deadline):
        size = min(_GROWTH * games, (effort - spent) * games // spent) + 1 if games else 1
        for batch, records in parts.play(seeds[games : games + size]):
            failed = records[:, G_STATUS] != Status.OVER
            cut_off = ~failed & (records[:, G_OUTCOME] == Outcome.UNFINISHED) & (longest is None)
            games += len(batch)
            spent += int(records[:, G_CHOICES].sum() + _EFFORT_OF_A_FAILURE * failed.sum())
            spent += _EFFORT_OF_A_DEAL * len(batch)
            for index in np.flatnonzero(failed | cut_off).tolist():
                record = records[index]
                span = spans.get(int(record[G_STOPPED_AT]), game._model.span)
                lead = Lead(int(record[G_CHOICES]), batch[index], habit, span, not failed[index])
                leads[span, lead.unfinished] = min(lead, leads.get((span, lead.unfinished), lead))
    return Hunt(games, spent, list(leads.values()), [start[mark] for mark in game._program.plan.marks.values()])


class _Parts:
    """Plays a batch in parts that are short enough for the clock, and Ctrl-C, to be heeded."""

    def __init__(self, game: Game, habit: Habit, start: "array[int]", deadline: float) -> None:
        self._game, self._start, self._deadline = game, start, deadline
        self._bots = [jobs.Seated(HABIT, habit)] * game.players
        self._size = 1

    def play(self, seeds: range) -> Iterator[tuple[range, np.ndarray]]:
        while seeds:
            began, part, seeds = time.monotonic(), seeds[: self._size], seeds[self._size :]
            records = jobs.play(self._game, part, self._bots, (), self._start)
            now = time.monotonic()
            self._size = max(1, int(_PART_SECONDS * len(part) / max(now - began, 1e-6)))
            yield part, np.frombuffer(records, np.int32).reshape(len(part), -1)
            if now > self._deadline:
                return


def follow_up(game: Game, lead: Lead) -> State | None:
    """Plays a lead's game again. Gives None if it went on for ever only because every player insisted.

    A game that a habit made endless is at fault if one player kept all the choices, or if random play from halfway
    does not end it either.
    """
    source, half = bot_stream(*seed_halves(lead.seed)), lead.choices // 2
    later_players: set[int | None] = set()

    def by_habit(habit_later: Habit) -> Callable[[State], int]:
        def pick(state: State) -> int:
            is_later = state._cells[CHOICES] >= half
            if is_later:
                later_players.add(state.player)
            return habit_pick(game._program.code, state._cells, habit_later if is_later else lead.habit, source)

        return pick

    state = play(game, lead.seed, by_habit(lead.habit))
    if not lead.unfinished or lead.habit == Habit.NONE or len(later_players) == 1 < game.players:
        return state
    state = play(game, lead.seed, by_habit(Habit.NONE))
    return state if state._fault() else None
