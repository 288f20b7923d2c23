"""Plays many games under one set of settings, and picks out those that went wrong."""

import time
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from interpreter.analysis.fuzzing.faults import play
from interpreter.diagnostics import Span
from interpreter.game import FuzzPolicy
from interpreter.game.batches.batches import Batch
from interpreter.game.batches.records import Records
from interpreter.game.game import Game, ruleset_of
from interpreter.game.state import State, fault_of, position_of
from interpreter.game.thinking import jobs
from interpreter.game.thinking.bot_specs import fuzzing_bot

# Even-handed play is best at finding a few particular choices, so it has the largest share.
POLICIES = (*FuzzPolicy, FuzzPolicy.NONE, FuzzPolicy.NONE, FuzzPolicy.NONE)

# Effort is counted in choices, and not in seconds, so that a seed gives the same search on any computer.
_EFFORT_OF_A_DEAL = 2
_EFFORT_OF_A_FAILURE = 50
_GROWTH = 20  # of one batch over all those before it
_PART_SECONDS = 0.2


class Suspect(NamedTuple):
    """A game of a batch that failed, or was cut off."""

    choices: int
    seed: int
    policy: FuzzPolicy
    span: Span
    unfinished: bool


class Sweep(NamedTuple):
    games: int
    effort: int
    suspects: list[Suspect]  # the shortest for each place
    reached: list[bool]  # for each site


def sweep(
    game: Game, policy: FuzzPolicy, seeds: range, effort: int, deadline: float, longest: int | None = None
) -> Sweep:
    """Plays until the seeds, the effort or the time run out. `longest` cuts games off after so many choices."""
    ruleset = ruleset_of(game)
    batch = Batch(ruleset, [fuzzing_bot(policy)] * game.players)
    batch.stop_after(ruleset.limits.choices if longest is None else longest)
    suspects: dict[tuple[Span, bool], Suspect] = {}
    games = spent = 0
    parts = _Parts(batch, game.players, deadline)
    while games < len(seeds) and spent < effort and (not games or time.monotonic() < deadline):
        size = min(_GROWTH * games, (effort - spent) * games // spent) + 1 if games else 1
        for records in parts.play(seeds[games : games + size]):
            failed, choices = ~records.completed[0], records.choices[0]
            games += len(records.seeds)
            spent += int(choices.sum() + _EFFORT_OF_A_FAILURE * failed.sum()) + _EFFORT_OF_A_DEAL * len(records.seeds)
            for index in np.flatnonzero(failed | (records.ended("unfinished")[0] & (longest is None))).tolist():
                span = ruleset.span_at(int(records.stopped_at[0, index]))
                suspect = Suspect(int(choices[index]), records.seeds[index], policy, span, not failed[index])
                suspects[span, suspect.unfinished] = min(suspect, suspects.get((span, suspect.unfinished), suspect))
    return Sweep(games, spent, list(suspects.values()), batch.reached())


class _Parts:
    """Plays a batch in parts that are short enough for the clock, and Ctrl-C, to be heeded."""

    def __init__(self, batch: Batch, seats: int, deadline: float) -> None:
        self._batch, self._seats, self._deadline, self._size = batch, seats, deadline, 1

    def play(self, seeds: range) -> Iterator[Records]:
        while seeds:
            began, part, seeds = time.monotonic(), seeds[: self._size], seeds[self._size :]
            played = self._batch.play(part)
            now = time.monotonic()
            self._size = max(1, int(_PART_SECONDS * len(part) / max(now - began, 1e-6)))
            yield Records(self._seats, part, [played], self._batch.record_size)
            if now > self._deadline:
                return


def follow_up(game: Game, suspect: Suspect) -> State | None:
    """Plays a suspect's game again. Gives None if it went on for ever only because every player insisted.

    A game that a policy made endless is at fault if one player kept all the choices, or if random play from halfway
    does not end it either.
    """
    half = suspect.choices // 2
    later_players: set[int | None] = set()

    def pick(later_policy: FuzzPolicy, state: State) -> int:
        is_later = position_of(state).choices_so_far >= half
        if is_later:
            later_players.add(state.player)
        bot = fuzzing_bot(later_policy if is_later else suspect.policy)
        return jobs.choose(position_of(state), bot, suspect.seed) or 0

    state = play(game, suspect.seed, partial(pick, suspect.policy))
    if not suspect.unfinished or suspect.policy == FuzzPolicy.NONE or len(later_players) == 1 < game.players:
        return state
    state = play(game, suspect.seed, partial(pick, FuzzPolicy.NONE))
    return state if fault_of(state) else None
