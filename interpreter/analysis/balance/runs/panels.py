"""The same games, played by several bots that were trained apart, so that no finding rests on one training."""

from collections.abc import Callable, Sequence
from functools import reduce
from operator import add
from typing import TypeVar

import attrs

from interpreter.analysis.balance.runs.seatings import Seating
from interpreter.analysis.balance.runs.strength import strengths
from interpreter.analysis.balance.runs.trust import Trust, trust_in
from interpreter.analysis.balance.statistics.intervals import Estimate, Sums
from interpreter.analysis.balance.statistics.training_spread import widened
from interpreter.analysis.worker_pool import WorkerPool
from interpreter.bots.players import Named, NetworkBot, spec_for
from interpreter.bots.training.cache import Shelf
from interpreter.bots.training.trained import Trained
from interpreter.game.game import ruleset_of
from interpreter.support.watchers import Watcher

_Estimate = TypeVar("_Estimate", bound=Estimate)
_COST_OF_LOOKING_AHEAD, _COST_OF_A_PLAYOUT = 4, 20  # in choices by the learned bot


@attrs.frozen
class Panel:
    """With `learned`, its members are equals. With only `.bot` files, the first counts; the rest are its controls."""

    learned: Trained | None = None
    size: int = 1

    @classmethod
    def of(cls, seatings: Sequence[Seating], watcher: Watcher) -> "Panel":
        """It trains on every game in which `learned` has a seat."""
        for seating in seatings:
            seating.check_names()
        if games := dict.fromkeys(seating.game for seating in seatings if seating.learns):
            return cls.trained(Shelf([ruleset_of(game) for game in games], is_panel=True).bot(watcher))
        files = (bot for each in seatings for bot in each.with_networks(None).players if isinstance(bot, NetworkBot))
        return cls(None, min((len(bot.trained.networks) or 1 for bot in files), default=1))

    @classmethod
    def trained(cls, bot: Trained) -> "Panel":
        return cls(bot, len(bot.networks) or 1)

    def seated(self, seatings: Sequence[Seating]) -> list[list[Seating]]:
        """For each member."""
        if not (bot := self.learned):
            return [[each.with_networks(None, member) for each in seatings] for member in range(self.size)]
        members = [attrs.evolve(bot, networks=bot.networks[at : at + 1]) for at in range(self.size)]
        return [[each.with_networks(member) for each in seatings] for member in members]

    def trust(self, seatings: Sequence[Seating], seed: int, pool: WorkerPool) -> Trust:
        """The first member speaks for all, in the first seating."""
        seated = self.seated(seatings)[0]
        rated = list({each.name: each for each in seated[0].players if isinstance(each, NetworkBot)}.values())
        return trust_in(seated, strengths(seated[0].game, rated, seed, pool))

    def counted(self, sums: Sequence[Sums]) -> Sums:
        """Of each member's games, those that the figures rest on."""
        return reduce(add, sums) if self.learned else sums[0]

    def widened(
        self, own: _Estimate, sums: Sequence[Sums], of: Callable[[Sums], Estimate | None], limits: tuple[float, float]
    ) -> _Estimate:
        """`own` is from the counted games."""
        others = sums if self.learned else sums[1:]
        return widened(own, list(map(of, others)), limits, self.size if self.learned else 1)


def cost_of_a_choice(seating: Seating) -> float:
    """Roughly, in choices by the learned bot. Work is budgeted so, and not in time, so that a seed gives one result."""
    specs = [spec_for(seating.game, player) for player in seating.players if isinstance(player, Named)]
    costs = [
        _COST_OF_A_PLAYOUT * max(1, each.effort) * each.plays_out + _COST_OF_LOOKING_AHEAD * each.imagines
        for each in specs
    ]
    return 1 + sum(costs) / len(costs)
