"""Several equally trained networks share out the deals, so that no finding rests on the luck of one training."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import add
from typing import Generic, TypeVar

import attrs

from interpreter.analysis.balance.runs.seatings import Seating
from interpreter.analysis.balance.runs.tallies import Summed
from interpreter.analysis.balance.statistics.intervals import Estimate, Sums
from interpreter.analysis.balance.statistics.training_spread import widened
from interpreter.analysis.worker_pool import Job, Total, WorkerPool
from interpreter.bots.names import LEARNED
from interpreter.bots.players import Named, NetworkBot, spec_for
from interpreter.bots.training.cache import Shelf
from interpreter.bots.training.trained import Trained
from interpreter.bots.training.trainer import Recipe, train
from interpreter.game.game import ruleset_of
from interpreter.support.watchers import Watcher

_Estimate = TypeVar("_Estimate", bound=Estimate)
_Added = TypeVar("_Added")
_FURTHER_TRAINING = 0.12  # of the usual, for each member
_COST_OF_LOOKING_AHEAD, _COST_OF_A_PLAYOUT = 4, 20  # in choices by the learned bot


@attrs.frozen
class Panel:
    """In each of its members, every learned bot and `.bot` file plays by its network of that number."""

    learned: Trained | None = None  # to seat where `learned` is named
    size: int = 1
    shared: float = 0.0  # how much of their training the members have in common

    @classmethod
    def of(cls, seatings: Sequence[Seating], watcher: Watcher) -> "Panel":
        """It trains one bot on every game in which `learned` has a seat."""
        for seating in seatings:
            seating.check_names()
        if not (games := dict.fromkeys(seating.game for seating in seatings if seating.learns)):
            return cls.at(seatings)
        shelf = Shelf([ruleset_of(game) for game in games])
        known = {} if shelf.rulesets[1:] else shelf.rulesets[0].trained
        bot: Trained = known[LEARNED] if LEARNED in known else shelf.bot(watcher)
        known.update({LEARNED: bot} if bot.finished == 1 else {})
        return cls.at(seatings, bot)

    @classmethod
    def at(cls, seatings: Iterable[Seating], learned: Trained | None = None) -> "Panel":
        players = (player for each in seatings for player in each.with_networks(learned).players)
        bots = [each.trained for each in players if isinstance(each, NetworkBot)]
        size = min((len(each.networks) or 1 for each in bots), default=1)
        return cls(learned, size, max((each.shared for each in bots), default=0.0))

    def adapted(self, seatings: Sequence[Seating], watcher: Watcher) -> "Panel":
        """With its learned bot trained a little further, on these other versions of the game."""
        if not (self.learned and self.learned.networks):
            return self
        rulesets = [ruleset_of(game) for game in dict.fromkeys(seating.game for seating in seatings)]
        return Panel.at(seatings, train(rulesets, Recipe(parent=self.learned, share=_FURTHER_TRAINING), watcher))

    def seated(self, seatings: Sequence[Seating]) -> list[list[Seating]]:
        """For each member."""
        return [[each.with_networks(self.learned, member) for each in seatings] for member in range(self.size)]

    def playing(self, seating: Seating, seed: int) -> Seating:
        """With the member that this deal falls to."""
        return seating.with_networks(self.learned, seed % self.size)

    def widened(
        self, own: _Estimate, members: Sequence[Estimate | None], limits: tuple[float, float] | None
    ) -> _Estimate:
        """`own` is from the games of all of them."""
        return widened(own, members, limits, self.shared)

    def figure(
        self, sums: Sequence[Sums], of: Callable[[Sums], _Estimate | None], limits: tuple[float, float] | None
    ) -> _Estimate | None:
        """From each member's sums."""
        own = of(together(sums))
        return own and self.widened(own, list(map(of, sums)), limits)


def together(totals: Sequence[_Added]) -> _Added:
    return reduce(add, totals)


def by_member(jobs: Sequence[Job[Total]], seeds: range, pool: WorkerPool, task: str) -> list[Total]:
    """The totals of a job for each member of a panel. They take the deals in turn."""
    return pool.total(_InTurn(jobs), seeds, task).totals if jobs[1:] else [pool.total(jobs[0], seeds, task)]


@attrs.frozen
class _Totals(Summed, Generic[Total]):
    totals: list[Total]


class _InTurn(Generic[Total]):
    def __init__(self, jobs: Sequence[Job[Total]]) -> None:
        self._jobs, self.games_a_deal, self.largest_batch = jobs, jobs[0].games_a_deal, jobs[0].largest_batch

    def __call__(self, seeds: range) -> _Totals[Total]:
        size = len(self._jobs)
        return _Totals([job(seeds[(at - seeds.start) % size :: size]) for at, job in enumerate(self._jobs)])


def cost_of_a_choice(seating: Seating) -> float:
    """Roughly, in choices by the learned bot. Work is budgeted so, and not in time, so that a seed gives one result."""
    specs = [spec_for(seating.game, player) for player in seating.players if isinstance(player, Named)]
    costs = [
        _COST_OF_A_PLAYOUT * max(1, each.effort) * each.plays_out + _COST_OF_LOOKING_AHEAD * each.imagines
        for each in specs
    ]
    return 1 + sum(costs) / len(costs)
