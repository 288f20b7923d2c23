"""Breeds legal deck lists for the one that does best against a field. docs/card-reference.md gives the method."""

from collections import Counter
from collections.abc import Sequence

import attrs

from interpreter.analysis.balance.deck_breeding import Breeder, Copies
from interpreter.analysis.balance.deck_field import Field
from interpreter.analysis.balance.list_trials import ListTrials, Score
from interpreter.analysis.balance.panels import Panel, cost_of_a_choice
from interpreter.analysis.balance.seatings import Player
from interpreter.analysis.worker_pool import MOST_GAMES, WorkerPool, deals

_POPULATION, _PARENTS, _GAMES_EACH = 64, 16, 48
_FINALISTS, _FINAL_SHARE = 12, 0.15


@attrs.frozen
class Search:
    best: Copies  # empty if it was stopped before any list had been tried
    lists: int  # that were tried
    games: int


class Bench:
    """Tries lists, each time on deals that it has not used."""

    def __init__(self, field: Field, seed: int, pool: WorkerPool) -> None:
        self.field, self.pool, self.breeder = field, pool, field.breeder(seed + 1)
        self.games = self.choices = 0
        self._deals = deals(seed, MOST_GAMES, 1)

    def players(self, panel: Panel) -> list[Player]:
        """One for each member."""
        return [member[0].players[0] for member in panel.seated([self.field.seating()])]

    def scores(
        self, lists: Sequence[Copies], pilots: Sequence[tuple[Player, Player]], games: float, task: str
    ) -> list[Score]:
        """Of about so many games for each list. Fewer than the lists, if it is stopped."""
        count = max(1, round(games / len(self.field.tables()) / len(pilots))) * len(pilots)
        job, self._deals = ListTrials(self.field, lists, pilots, self._deals[:count]), self._deals[count:]
        scores = self.pool.total(job, range(len(lists)), task)
        self.games += len(scores) * job.games_a_deal
        self.choices += sum(score.choices for score in scores)
        return scores


def search(bench: Bench, panel: Panel, games: int | None, work: float) -> Search:
    """For so many games; or, with none, so much work. Each generation is played by the next of the bots."""
    breeder, starts, players = bench.breeder, bench.field.starts(), bench.players(panel)
    pilots = [(each, each) for each in (players if panel.learned else players[:1])]
    population = [*starts, *(breeder.stranger(breeder.random.choice(starts)) for _ in range(_POPULATION))]
    ranked, tried, generation, spent = list[Copies](), set[int](), 0, 0.0
    cost = cost_of_a_choice(panel.seated([bench.field.seating()])[0][0])
    while spent < 1 - _FINAL_SHARE and not bench.pool.stopped:
        generation += 1
        task = f"Breeding decks: generation {generation}, {spent:.0%} done"
        scores = bench.scores(population, [pilots[generation % len(pilots)]], _GAMES_EACH * (1 + int(3 * spent)), task)
        tried.update(hash(frozenset(copies.items())) for copies in population[: len(scores)])
        ranked = ranked if ranked and bench.pool.stopped else _ranked(population, scores)
        population = _bred(breeder, ranked[:_PARENTS]) if ranked else []
        spent = bench.games / games if games else bench.choices * cost / work
    each = bench.games * _FINAL_SHARE / _FINALISTS
    scores = bench.scores(ranked[:_FINALISTS], pilots, each, "Choosing among the best")
    ranked = ranked if bench.pool.stopped else _ranked(ranked, scores)
    return Search(ranked[0] if ranked else Counter(), len(tried), bench.games)


def _ranked(lists: Sequence[Copies], scores: Sequence[Score]) -> list[Copies]:
    return [lists[at] for at in sorted(range(len(scores)), key=lambda at: -scores[at].points.sum())]


def _bred(breeder: Breeder, parents: Sequence[Copies]) -> list[Copies]:
    """The parents must prove themselves again, so that no list lives on one stroke of luck."""
    random, found = breeder.random, list(parents[: _PARENTS // 2])
    while len(found) < _POPULATION:
        child = breeder.child(random.choice(parents), random.choice(parents))
        found.append(breeder.mutant(child, random.choice([0, 1, 1, 2, 4])))
    return list({frozenset(each.items()): each for each in found}.values())
