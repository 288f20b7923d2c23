"""Plays one network against another, and goes by the true result."""

from typing import NamedTuple

import numpy as np

from interpreter.bots.training.arena import Arena, work_of
from interpreter.bots.training.learner import Floats
from interpreter.bots.training.settings import Measure
from interpreter.bots.training.training import Training
from interpreter.game.thinking.networks import Network, for_machine

_FIRST_SEED = 1 << 62  # training's own seeds are above these
_FEW_GAMES, _NEARLY_ALL = 30, 0.9


class Gain(NamedTuple):
    """In units of the usual payoff, so that a win in place of a loss is 2."""

    value: float
    error: float

    @property
    def least(self) -> float:
        return self.value - 2 * self.error

    @property
    def size(self) -> float:
        """The most that it may be, either way."""
        return abs(self.value) + 2 * self.error


def is_passive(arena: Arena, training: Training) -> bool:
    """Whether rivals have settled on doing nothing. Once they have, any first try at more is punished."""
    if arena.is_barren or not arena.has_rivals:
        return False
    seats = [for_machine(training.network())] * arena.rulesets[0].model.seats
    seeds = range(_FIRST_SEED, _FIRST_SEED + min(_FEW_GAMES, 4 * training.games_a_batch))
    played = arena.table(0).play(seats, seeds, min(training.most_choices, arena.most_choices[0]))
    return bool((~played.payoffs.any(axis=1)).mean() >= _NEARLY_ALL)


def gain(arena: Arena, new: Network, old: Network, like: Training, work: float) -> Gain:
    """What a seat gains by playing as `new` at a table of `old`, on the same deals.

    Partners have to agree on what their moves mean, so there all seats change together. If next to no game is won
    either way, it goes by the measure of progress.
    """
    styles, networks = arena.styles(), (for_machine(old), for_machine(new))
    measure: Measure | None = styles[0].measures[0] if arena.is_barren and styles[0].measures else None
    results, progress, spent, games = list[Floats](), list[Floats](), 0.0, 0
    while spent < work:
        version = len(results) % len(arena.rulesets)
        table, seats = arena.table(version, measure), range(arena.rulesets[version].model.seats)
        seeds = range(_FIRST_SEED + games, _FIRST_SEED + games + like.games_a_batch)
        seatings = [[each == seat for each in seats] for seat in seats] if arena.has_rivals else [[True] * len(seats)]
        most_choices = min(like.most_choices, arena.most_choices[version])
        before, *after = (
            table.play([networks[is_new] for is_new in seating], seeds, most_choices)
            for seating in ([False] * len(seats), *seatings)
        )
        changed = list(enumerate(after))
        results.append(np.mean([(each.payoffs - before.payoffs)[:, seat] for seat, each in changed], axis=0))
        progress.append(np.mean([(each.standings - before.standings)[:, seat] for seat, each in changed], axis=0))
        spent, games = spent + sum(work_of(each, 0) for each in (before, *after)) / 2, games + len(seeds)
    by_deal = np.concatenate(results) * 16 / max(16 if not old.scale else 1, old.scale, new.scale)
    if measure and np.count_nonzero(by_deal) < len(by_deal) / 10:
        by_deal = np.concatenate(progress)
        by_deal = by_deal / max(float(by_deal.std()), 1.0)
    # One more deal each way, since a few that happen to agree show little
    spread = np.sqrt((by_deal.var() * len(by_deal) + 2) / len(by_deal))
    return Gain(float(by_deal.mean()), float(spread / np.sqrt(len(by_deal))))
