"""How well a game went for one player, as one number."""

import math
from typing import NamedTuple

import numpy as np

from interpreter.analysis.balance.statistics.intervals import Sums
from interpreter.game.batches.records import Numbers, Records
from interpreter.game.game import Game, model_of, ruleset_of


class Scale(NamedTuple):
    """Shares of wins, in which a tie is half a win; or payoffs, in a game that has a `payoff`."""

    margin: float  # the least change that matters
    is_share: bool = True

    @classmethod
    def of_wins(cls, players: int) -> "Scale":
        """A tenth of an even share."""
        return cls(0.1 / max(2, players))

    @classmethod
    def of(cls, game: Game, usual: Sums) -> "Scale":
        """For payoffs, a tenth of how far they lie from their mean, in these games."""
        if not model_of(game).special("payoff"):
            return cls.of_wins(game.players)
        return cls(0.1 * (math.sqrt(usual.weighed({0: 1})[1] * usual.deals) if usual.deals else 0) or 0.1, False)

    @property
    def limits(self) -> tuple[float, float] | None:
        """Of a change."""
        return (-1, 1) if self.is_share else None


def scores(game: Game, played: Records, seat: int) -> tuple[Numbers, int]:
    """For each game of the first batch, and what to divide by. Among rivals, a payoff counts from the table's mean."""
    payoffs = played.payoffs[:, 0].astype(np.int64)
    if not model_of(game).special("payoff"):
        return payoffs[seat - 1] + 1, 2
    if ruleset_of(game).has_rivals():
        return game.players * payoffs[seat - 1] - payoffs.sum(axis=0), game.players
    return payoffs[seat - 1], 1
