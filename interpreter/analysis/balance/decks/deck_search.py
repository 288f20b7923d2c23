"""Breeds legal deck lists for the one that does best against a field. docs/card-reference.md gives the method."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import attrs

from interpreter.analysis.balance.decks.deck_breeding import Breeder, Copies, Synergy
from interpreter.analysis.balance.decks.list_trials import Bench
from interpreter.analysis.balance.runs.panels import Panel, cost_of_a_choice
from interpreter.analysis.balance.runs.seatings import Player

_POPULATION, _PARENTS, _GAMES_EACH = 64, 16, 48
_PROBES = 12  # in each generation
_FINALISTS, _FINAL_SHARE = 12, 0.15


@attrs.frozen
class Search:
    best: Copies  # empty if it was stopped before any list had been tried
    lists: int  # that were tried
    games: int


class _Candidate(NamedTuple):
    """It keeps its pilot, or a list that only one bot knows how to play would die out under the others."""

    copies: Copies
    pilot: int


def search(bench: Bench, panel: Panel, synergies: Sequence[Synergy], games: int | None, work: float) -> Search:
    """For so many games; or, with none, so much work. In each generation, the next of the bots plays the field."""
    breeder, starts = bench.breeder, bench.field.starts()
    players = bench.players(panel)
    lists = [*starts, *(breeder.stranger(breeder.random.choice(starts), synergies) for _ in range(2 * _POPULATION))]
    population = [_Candidate(copies, index % len(players)) for index, copies in enumerate(lists)]
    ranked, tried, generation, spent = list[_Candidate](), set[int](), 0, 0.0
    cost = cost_of_a_choice(panel.seated([bench.field.seating()])[0][0])

    def rank(some: Sequence[_Candidate], rivals: Sequence[Player], each: float, task: str) -> list[_Candidate]:
        scores = bench.scores([(x.copies, [(players[x.pilot], rival) for rival in rivals]) for x in some], each, task)
        tried.update(hash(frozenset(x.copies.items())) for x in some[: len(scores)])
        order = sorted(range(len(scores)), key=lambda at: -scores[at].points.sum())
        return ranked if ranked and bench.pool.stopped else [some[at] for at in order]

    while spent < 1 - _FINAL_SHARE and not bench.pool.stopped:
        generation += 1
        task = f"Breeding decks: generation {generation}, {spent:.0%} done"
        ranked = rank(population, [players[generation % len(players)]], _GAMES_EACH * (1 + int(3 * spent)), task)
        population = _bred(breeder, ranked[:_PARENTS], len(players), synergies) if ranked else []
        spent = bench.games / games if games else bench.choices * cost / work
    ranked = rank(ranked[:_FINALISTS], players, bench.games * _FINAL_SHARE / _FINALISTS, "Choosing among the best")
    return Search(ranked[0].copies if ranked else Counter(), len(tried), bench.games)


def _bred(
    breeder: Breeder, parents: Sequence[_Candidate], pilots: int, synergies: Sequence[Synergy]
) -> list[_Candidate]:
    """The parents must prove themselves again, so that no list lives on one stroke of luck."""
    random, found = breeder.random, list(parents[: _PARENTS // 2])
    found += [
        _Candidate(breeder.probe(random.choice(parents).copies, synergies), random.randrange(pilots))
        for _ in range(_PROBES)
    ]
    while len(found) < _POPULATION:
        mother, father = random.choice(parents), random.choice(parents)
        child = breeder.mutant(breeder.child(mother.copies, father.copies), random.choice([0, 1, 1, 2, 4]))
        found.append(_Candidate(child, random.choice([mother.pilot] * 5 + [random.randrange(pilots)])))
    return list({(frozenset(each.copies.items()), each.pilot): each for each in found}.values())
