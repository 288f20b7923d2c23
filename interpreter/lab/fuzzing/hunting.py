"""Plays many games under one set of settings, and picks out those that went wrong."""

import time
from array import array
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from interpreter.diagnostics import Span
from interpreter.game import jobs
from interpreter.game.game import Game
from interpreter.game.state import State
from interpreter.lab.fuzzing.faults import play
from interpreter.machine.batch import G_CHOICES, G_OUTCOME, G_STATUS, G_STOPPED_AT
from interpreter.machine.chance import seed_halves
from interpreter.machine.codes import Outcome, Status
from interpreter.machine.habits import Habit, habit_pick
from interpreter.machine.layout import (
    CHOICES,
    MAX_CHOICES,
)
from interpreter.machine.thinking.deciding import bot_stream
from interpreter.machine.thinking.mind import HABIT

# Even-handed play is best at finding a few particular choices, so it has the largest share.
HABITS = (*Habit, Habit.NONE, Habit.NONE, Habit.NONE)

# Effort is counted in choices, and not in seconds, so that a seed gives the same search on any computer.
_EFFORT_OF_A_DEAL = 2
_EFFORT_OF_A_FAILURE = 50
_BATCH_SECONDS = 0.2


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
    while games < len(seeds) and spent < effort and (not games or time.monotonic() < deadline):
        size = min(4 * games, (effort - spent) * games // spent) + 1 if games else 1
        for batch, records in _in_parts(game, habit, start, seeds[games : games + size], deadline):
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


def _in_parts(
    game: Game, habit: Habit, start: "array[int]", seeds: range, deadline: float
) -> Iterator[tuple[range, np.ndarray]]:
    """Parts that are short enough for the clock, and Ctrl-C, to be heeded."""
    size, bots = 16, [jobs.Seated(HABIT, habit)] * game.players
    while seeds:
        began, batch = time.monotonic(), seeds[:size]
        yield batch, np.frombuffer(jobs.play(game, batch, bots, (), start), np.int32).reshape(len(batch), -1)
        now, seeds = time.monotonic(), seeds[size:]
        if now > deadline:
            return
        size = max(1, min(16 * size, int(_BATCH_SECONDS * size / max(now - began, 1e-6))))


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
