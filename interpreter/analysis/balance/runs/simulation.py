"""Plays many games, and says what they came to."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from math import inf

import attrs

from interpreter.analysis.balance.runs.card_stats import Card
from interpreter.analysis.balance.runs.experiments import Experiment, Tally
from interpreter.analysis.balance.runs.metrics import Metric, Topic
from interpreter.analysis.balance.runs.panels import Panel, by_member, together
from interpreter.analysis.balance.runs.seatings import Seating
from interpreter.analysis.balance.runs.trained_bots import members
from interpreter.analysis.balance.statistics import intervals
from interpreter.analysis.balance.statistics.intervals import Difference, Estimate
from interpreter.analysis.balance.statistics.training_spread import differ
from interpreter.analysis.worker_pool import WorkerPool, deals
from interpreter.game.game import model_of

_SIDES: tuple[Topic, ...] = ("seat", "first", "deck", "bot")
_BY_PAYOFF: tuple[Topic, ...] = ("payoff",)


@attrs.frozen
class Figure:
    metric: Metric
    amount: int
    count: int
    estimate: Estimate | None  # None if no game counts towards it
    edge: Difference | None = None  # of wins or payoffs: how far they are above those of the other seats
    is_uneven: bool = False  # whether that edge is beyond luck
    is_disputed: bool = False  # whether the panel's members differ on it by more than luck


class Simulation:
    def __init__(self, experiment: Experiment, seed: int, tallies: Sequence[Tally]) -> None:
        """With a tally for each member of its panel."""
        self.members = [Simulation(experiment, seed, [each]) for each in tallies if tallies[1:] and each.deals]
        self.experiment, self.game, self.seed, self.tally = experiment, experiment.game, seed, together(tallies)
        self.panel, tally = Panel.at(experiment.seatings), self.tally
        self.games = tally.deals * experiment.games_a_deal
        self.figures = {name: self._figure(metric) for name, metric in experiment.metrics.items()}
        self.failures = self.figures["failures"].amount
        rows, others = list(model_of(self.game).rows.values()), [each.cards for each in self.members]
        self.cards: list[Card] = tally.cards.cards(rows, tally.deals, self.panel, others) if tally.cards else []
        for topic in (*_SIDES, *_BY_PAYOFF):
            edges = {each.metric.name: each.edge for each in self.about(topic) if each.edge}
            # Two sides make one test, since each one's edge is the other's turned round.
            tests = dict(list(edges.items())[:1]) if len(edges) == 2 else edges
            uneven = intervals.significant(tests, intervals.ALPHA / len(_SIDES))
            for name in edges if uneven and len(edges) == 2 else uneven:
                self.figures[name] = attrs.evolve(self.figures[name], is_uneven=True)

    def about(self, *topics: Topic) -> list[Figure]:
        return [figure for figure in self.figures.values() if figure.metric.topic in topics]

    def value(self, name: str) -> float | None:
        figure = self.figures.get(name)
        return figure.estimate.value if figure and figure.estimate else None

    def length_at(self, fraction: float) -> int | None:
        """The number of choices that this share of the games do not go beyond."""
        lengths = sorted(self.tally.lengths)
        running = list(accumulate(self.tally.lengths[length] for length in lengths))
        return lengths[bisect_left(running, fraction * running[-1])] if lengths else None

    def _figure(self, metric: Metric) -> Figure:
        sums = self.tally.sums[metric.name]
        estimate = intervals.share(sums) if metric.is_share else intervals.mean(sums)
        edge = intervals.difference(sums, metric.is_share, first=1, second=0) if len(sums.totals) > 2 else None
        others, least = [each.figures[metric.name] for each in self.members], 0 if metric.topic == "length" else -inf
        limits = (0, 1) if metric.is_share else (least, inf)
        apart = [each.estimate for each in others]
        estimate = estimate and self.panel.widened(estimate, apart, limits)
        edge = edge and self.panel.widened(edge, [each.edge for each in others], (-1, 1) if metric.is_share else None)
        return Figure(metric, sums.totals[0], sums.totals[1], estimate, edge, is_disputed=differ(apart))


def simulate_with(
    panel: Panel,
    seatings: Sequence[Seating],
    games: int,
    seed: int,
    pool: WorkerPool,
    task: str,
    keeps_stats: bool = False,
) -> Simulation:
    """With this panel wherever `learned` is named."""
    return simulate(Experiment(panel.seated(seatings)[0], (), keeps_stats), games, seed, pool, task)


def simulate(
    experiment: Experiment, games: int, seed: int, pool: WorkerPool, task: str = "Playing", fresh: bool = False
) -> Simulation:
    seeds = deals(seed, games, experiment.games_a_deal, fresh)
    return Simulation(
        experiment, seed, by_member(members(experiment, Panel.at(experiment.seatings)), seeds, pool, task)
    )
