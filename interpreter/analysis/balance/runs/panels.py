"""The same games, played by several bots that were trained apart, so that no finding rests on one training."""

from collections.abc import Callable, Sequence
from functools import reduce
from operator import add
from typing import TypeVar

import attrs

from interpreter.analysis.balance.runs.seatings import Player, Seating
from interpreter.analysis.balance.runs.strength import strengths
from interpreter.analysis.balance.runs.trust import Trust, trust_in
from interpreter.analysis.balance.statistics.intervals import Estimate, Sums
from interpreter.analysis.balance.statistics.training_spread import widened
from interpreter.analysis.worker_pool import WorkerPool
from interpreter.bots.names import check_name, is_file, needs_training, trained_bot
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
        named = [(each.game, player) for each in seatings for player in each.players if isinstance(player, str)]
        for game, name in named:
            check_name(game, name)
        if games := dict.fromkeys(game for game, name in named if needs_training(game, name)):
            return cls.trained(Shelf([ruleset_of(game) for game in games], is_panel=True).bot(watcher))
        return cls(None, min((len(trained_bot(*x).networks) or 1 for x in named if is_file(x[1])), default=1))

    @classmethod
    def trained(cls, bot: Trained) -> "Panel":
        return cls(bot, len(bot.networks) or 1)

    def seated(self, seatings: Sequence[Seating]) -> list[list[Seating]]:
        """For each member."""
        bot = self.learned
        alone = [attrs.evolve(bot, networks=bot.networks[at : at + 1]) for at in range(self.size)] if bot else []

        def player(seating: Seating, name: Player, member: int) -> Player:
            if isinstance(name, str) and is_file(name):
                return NetworkBot(name, trained_bot(seating.game, name), 0 if alone else member)
            is_learned = isinstance(name, str) and needs_training(seating.game, name)
            return NetworkBot(name, alone[member]) if is_learned and isinstance(name, str) else name

        return [
            [
                attrs.evolve(each, players=tuple(player(each, name, member) for name in each.players))
                for each in seatings
            ]
            for member in range(self.size)
        ]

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
