"""Plays the same deals under two versions of a game, and says what differs."""

import attrs
import numpy as np

from interpreter.analysis.balance.comparing.card_edits import card_edits
from interpreter.analysis.balance.runs.commands import Commands
from interpreter.analysis.balance.runs.experiments import Experiment, Tally, by_deal
from interpreter.analysis.balance.runs.metrics import Metric
from interpreter.analysis.balance.runs.panels import Panel, by_member, together
from interpreter.analysis.balance.runs.simulation import Simulation
from interpreter.analysis.balance.runs.strength import Strength, strengths
from interpreter.analysis.balance.runs.tallies import Summed
from interpreter.analysis.balance.runs.trained_bots import members, network_bots
from interpreter.analysis.balance.runs.trust import Trust, trust_in
from interpreter.analysis.balance.statistics import intervals
from interpreter.analysis.balance.statistics.intervals import Difference, Sums
from interpreter.analysis.balance.statistics.training_spread import differ
from interpreter.analysis.worker_pool import WorkerPool, deals
from interpreter.game.game import model_of

_MOST_CARDS = 12  # that get figures of their own


@attrs.frozen
class Change:
    metric: Metric
    before: float
    after: float
    difference: Difference
    is_clear: bool  # beyond the luck of the deals, with the number of figures allowed for, and of the training
    is_disputed: bool = False  # the bots that were trained apart are most of why it is not


@attrs.frozen
class Comparison:
    before: Simulation
    after: Simulation
    changes: tuple[Change, ...]
    differing: int  # deals on which any figure differs
    edits: dict[str, str]  # the cards that differ, and how
    strengths: tuple[Strength, ...] = ()  # of its learned bots, under the second version
    commands: Commands = attrs.Factory(Commands)

    @property
    def trust(self) -> Trust:
        runs = self.before, self.after
        return trust_in([each for run in runs for each in run.experiment.seatings], self.strengths, runs)


@attrs.frozen
class _Tallies(Summed):
    before: Tally
    after: Tally
    paired: dict[str, Sums]
    differing: int


class _Pair:
    def __init__(self, before: Experiment, after: Experiment) -> None:
        self.versions = before, after
        self.games_a_deal = before.games_a_deal + after.games_a_deal
        self.largest_batch = max(1, min(before.largest_batch, after.largest_batch) // 2)

    def metrics(self) -> list[Metric]:
        """Those of both versions. An ending that only one has is one that the other never reaches."""
        before, after = (version.metrics for version in self.versions)
        both = [
            each for name, each in (before | after).items() if each.topic == "ending" or name in before.keys() & after
        ]
        topics = list(dict.fromkeys(metric.topic for metric in both))
        return sorted(both, key=lambda metric: topics.index(metric.topic))

    def __call__(self, seeds: range) -> _Tallies:
        tallies, sides, metrics = [], [], self.metrics()
        for version in self.versions:
            played = version.play(seeds)
            columns, never = version.columns(played), (np.zeros(len(seeds), int), by_deal(played.completed))
            tallies.append(version.tally(played, columns))
            sides.append([columns.get(metric.name, never)[:2] for metric in metrics])
        paired, differs = {}, np.zeros(len(seeds), bool)
        for metric, before, after in zip(metrics, *sides, strict=True):
            paired[metric.name] = Sums.of(before + after)
            differs |= (before[0] != after[0]) | (before[1] != after[1])
        return _Tallies(tallies[0], tallies[1], paired, int(differs.sum()))


def compare(before: Experiment, after: Experiment, games: int, seed: int, pool: WorkerPool) -> Comparison:
    """Plays about `games` games of each."""
    edits = card_edits(model_of(before.game), model_of(after.game))
    before, after = (each.but(cards=list(edits)[:_MOST_CARDS]) for each in (before, after))
    pair, seeds = _Pair(before, after), deals(seed, games, max(before.games_a_deal, after.games_a_deal))
    checked = strengths(after.game, network_bots(after), seed, pool)
    panel = Panel.at([*before.seatings, *after.seatings])
    parts = by_member(list(map(_Pair, members(before, panel), members(after, panel))), seeds, pool, "Playing")
    tallies, by_luck = together(parts), dict[Metric, Difference]()
    for metric in pair.metrics():
        if found := intervals.difference(tallies.paired[metric.name], metric.is_share):
            by_luck[metric] = found
    beyond_luck, changes = set[Metric](), []
    for of_cards in (False, True):
        beyond_luck |= intervals.significant(
            {x: each for x, each in by_luck.items() if each.value and (x.topic == "card") == of_cards}
        )
    for metric, own in by_luck.items():
        others = [intervals.difference(each.paired[metric.name], metric.is_share) for each in parts]
        difference, sums = panel.widened(own, others, (-1, 1) if metric.is_share else None), tallies.paired[metric.name]
        is_clear = metric in beyond_luck and not (difference.low or 0) <= 0 <= (difference.high or 0)
        is_disputed = not is_clear and differ(others) and intervals.error_of(difference) > 2 * intervals.error_of(own)
        changes.append(Change(metric, sums.ratio(0) or 0.0, sums.ratio(1) or 0.0, difference, is_clear, is_disputed))
    first = Simulation(before, seed, [each.before for each in parts])
    second = Simulation(after, seed, [each.after for each in parts])
    return Comparison(first, second, tuple(changes), tallies.differing, edits, checked)
