"""Plays many games, and counts what happened. Every total is a whole number, so the order of adding does not matter."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import attrs
import numpy as np

from interpreter.bots import bot
from interpreter.game.game import Game
from interpreter.game.records import RuleFailure
from interpreter.lab import batches
from interpreter.machine.batch import G_CHOICES, G_OUTCOME, G_PAYOFFS, G_STATUS, G_WINNERS
from interpreter.machine.codes import Outcome, Status
from interpreter.machine.engine import ENGINE, is_cached

_FEW_GAMES = 20  # not worth compiling the machine for


@attrs.frozen
class Tally:
    wins: tuple[int, ...]
    payoffs: tuple[int, ...]
    games: int = 0
    ties: int = 0
    losses: int = 0
    unfinished: int = 0
    failures: int = 0
    choices: int = 0
    first_failure: int | None = None  # its seed

    def __add__(self, later: Tally) -> Tally:
        def each(mine: Sequence[int], theirs: Sequence[int]) -> tuple[int, ...]:
            return tuple(a + b for a, b in zip(mine, theirs, strict=True))

        names = ("games", "ties", "losses", "unfinished", "failures", "choices")
        counts = {name: getattr(self, name) + getattr(later, name) for name in names}
        failure = later.first_failure if self.first_failure is None else self.first_failure
        return Tally(each(self.wins, later.wins), each(self.payoffs, later.payoffs), first_failure=failure, **counts)

    def mean(self, total: int) -> float | None:
        """Over the games that did not fail."""
        return total / (self.games - self.failures) if self.games > self.failures else None


def simulate(game: Game, games: int, seed: int, workers: int) -> Iterator[Tally]:
    """The tally so far: once the machine is ready, and then after each batch."""
    game._table(0)
    if games > _FEW_GAMES or is_cached():
        ENGINE.compile()
    first, tally = batches.first_seed(seed), Tally((0,) * game.players, (0,) * game.players)
    yield tally
    for batch in batches.in_batches(lambda seeds: _tally(game, seeds), range(first, first + games), workers):
        tally += batch
        yield tally


def failure_in(game: Game, seed: int) -> RuleFailure | None:
    """Plays one game of a batch again, this time with a log to explain it by."""
    try:
        state, player = game.start(seed), bot("random", seed)
        while not state.over:
            state.choose(player.choose(state))
    except RuleFailure as failure:
        return failure
    return None


def _tally(game: Game, seeds: range) -> Tally:
    records = np.frombuffer(batches.play_randomly(game, seeds), np.int32).reshape(len(seeds), -1)
    failed = records[:, G_STATUS] != Status.OVER
    played = records[~failed]
    outcomes = np.bincount(played[:, G_OUTCOME], minlength=len(Outcome))
    return Tally(
        wins=tuple(int((played[:, G_WINNERS] >> seat & 1).sum()) for seat in range(1, game.players + 1)),
        payoffs=tuple(played[:, G_PAYOFFS:].sum(axis=0, dtype=np.int64).tolist()),
        games=len(seeds),
        ties=int(outcomes[Outcome.TIE]),
        losses=int(outcomes[Outcome.LOSS]),
        unfinished=int(outcomes[Outcome.UNFINISHED]),
        failures=int(failed.sum()),
        choices=int(played[:, G_CHOICES].sum(dtype=np.int64)),
        first_failure=seeds[int(failed.argmax())] if failed.any() else None,
    )
