"""Breeds legal deck lists for the one that does best against a field. docs/balance-reference.md gives the method."""

from __future__ import annotations

import functools
import threading
from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Any

import attrs

from interpreter.analysis.balance.contenders import Contender, arrangements, deck_option, sides
from interpreter.analysis.balance.deck_breeding import Breeder, Copies
from interpreter.analysis.balance.panels import Panel, cost_of_a_choice
from interpreter.analysis.balance.played_games import batch_for
from interpreter.analysis.balance.seatings import Player, Seating
from interpreter.analysis.balance.tournaments import points
from interpreter.analysis.worker_pool import MOST_GAMES, WorkerPool, deals
from interpreter.diagnostics import UsageError
from interpreter.game.game import Game, model_of
from interpreter.game.open_decks import OpenDeck, most_copies
from interpreter.game.records import Records
from interpreter.language.model.declarations import Deck, DeckList

NAME = "new deck"

_POPULATION, _PARENTS, _GAMES_EACH = 64, 16, 48
_FINALISTS = 12
_TRAINING_LISTS = 40
_OPENING = threading.Lock()


class Field:
    """The decks to beat, and the games in which any list can meet them. Each worker opens those for itself."""

    def __init__(self, game: Game, rivals: Sequence[Contender]) -> None:
        self.game, self.rivals, model = game, rivals, model_of(game)
        self.option = deck_option(game, [each.name for each in rivals])
        self.mirrors = mirrors = [sides(game, each, each, 0)[0].seating.game for each in rivals]
        decks: list[Deck] = [deck_option(mirror, [each.name for each in rivals]).value[0] for mirror in mirrors]
        self.lists = [Counter(row.name for row, copies in deck.rows for _ in range(copies)) for deck in decks]
        self.sideboard = [(row.name, copies) for row, copies in decks[0].sideboard]
        self.pool = [row.name for row in model.rows.values() if row.kind.name == self.option.type.name]
        self._largest = 2 * max(each.total() for each in self.lists)
        held = max(count for each in self.lists for count in (1, *each.values()))
        self._most = max(held, most_copies(self.pool, self._largest) if model.legal else 0)
        self._decks = [DeckList.of(deck) if deck.file else deck.name for deck in decks]
        self._tables: list[tuple[OpenDeck, tuple[bool, ...]]] = []

    def __getstate__(self) -> dict[str, Any]:
        return {"game": self.game, "name": self.option.name, "decks": self._decks, "whole": self._whole()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._tables = _opened(state["game"], state["name"], tuple(state["decks"]), state["whole"])

    def _whole(self) -> DeckList:
        return self.listed(Counter(dict.fromkeys(self.pool, self._most)))

    def tables(self) -> list[tuple[OpenDeck, tuple[bool, ...]]]:
        """Each with the seats of the new deck."""
        with _OPENING:
            self._tables = self._tables or _opened(self.game, self.option.name, tuple(self._decks), self._whole())
        return self._tables

    def listed(self, copies: Copies) -> DeckList:
        cards = [(name, copies[name]) for name in self.pool if copies[name]]
        return DeckList.counting(NAME, cards + [(f"SB: {name}", count) for name, count in self.sideboard])

    def contender(self, copies: Copies) -> Contender:
        return Contender(NAME, self.rivals[0].bot, self.listed(copies))

    def allows(self, copies: Copies) -> bool:
        is_bounded = copies.total() <= self._largest and max(copies.values(), default=0) <= self._most
        return is_bounded and all(table.allows(copies) for table, _ in self.tables())

    def breeder(self, seed: int) -> Breeder:
        return Breeder(self.pool, self.allows, Random(seed), bool(model_of(self.game).legal))

    def starts(self) -> list[Copies]:
        if not (legal := [each for each in self.lists if self.allows(each)]):
            raise UsageError("none of these decks is legal against all the others, so there is no list to start from")
        return legal

    def training_seatings(self) -> list[Seating]:
        """With lists of all sorts, so that the bots learn every card. They are the same whatever the run's seed."""
        breeder, starts, found = self.breeder(0), self.starts(), []
        for index in range(_TRAINING_LISTS):
            stranger = self.contender(breeder.stranger(starts[index % len(starts)]))
            rival, turn = self.rivals[index % len(self.rivals)], index // len(self.rivals)
            found.append(sides(self.game, stranger, rival, turn)[0].seating)
        return found


@functools.lru_cache(maxsize=1)
def _opened(
    game: Game, option: str, rivals: tuple[str | DeckList, ...], whole: DeckList
) -> list[tuple[OpenDeck, tuple[bool, ...]]]:
    return [
        (OpenDeck(game, option, [whole if is_new else rival for is_new in seats], whole), seats)
        for rival in rivals
        for seats in arrangements(game.players)
    ]


@attrs.frozen
class Search:
    best: Copies  # empty if it was stopped before any list had been tried
    lists: int  # that were tried
    games: int


def search(field: Field, panel: Panel, games: int | None, work: float, seed: int, pool: WorkerPool) -> Search:
    """For so many games; or, with none, so much work. Each generation has new deals, and the next of the bots."""
    breeder, starts, seeds = field.breeder(seed + 1), field.starts(), deals(seed, MOST_GAMES, 1)
    seatings = [
        member[0] for member in panel.seated([sides(field.game, field.rivals[0], field.rivals[0], 0)[0].seating])
    ]
    members = [seating.players for seating in (seatings if panel.learned else seatings[:1])]
    population = [*starts, *(breeder.stranger(breeder.random.choice(starts)) for _ in range(_POPULATION))]
    ranked, tried, played, choices = list[Copies](), set[int](), 0, 0
    each, generation = -(-_GAMES_EACH // len(field.tables())), 0

    def rank(lists: Sequence[Copies], bots: Sequence[tuple[Player, ...]], count: int, task: str) -> list[Copies]:
        nonlocal seeds, played, choices
        job, seeds = _Trials(field, lists, bots, seeds[: count * len(bots)]), seeds[count * len(bots) :]
        scores = pool.total(job, range(len(lists)), task)
        played, choices = played + len(scores) * job.games_a_deal, choices + sum(cost for _, cost in scores)
        tried.update(hash(frozenset(copies.items())) for copies in lists[: len(scores)])
        order = sorted(range(len(scores)), key=lambda at: -scores[at][0])
        return [lists[at] for at in order] if len(scores) == len(lists) or not ranked else ranked

    while not pool.stopped:
        spent = played / games if games else choices * cost_of_a_choice(seatings[0]) / work
        if ranked and spent >= 0.85:
            ranked = rank(
                ranked[:_FINALISTS],
                members,
                max(1, played // 6 // _FINALISTS // len(field.tables()) // len(members)),
                "Choosing among the best",
            )
            break
        generation += 1
        task = f"Breeding decks: generation {generation}, {spent:.0%} done"
        ranked = rank(population, [members[generation % len(members)]], each * (1 + int(3 * spent)), task)
        population = _bred(breeder, ranked[:_PARENTS]) if ranked else []
    return Search(ranked[0] if ranked else Counter(), len(tried), played)


def _bred(breeder: Breeder, parents: Sequence[Copies]) -> list[Copies]:
    """The parents must prove themselves again, so that no list lives on one stroke of luck."""
    random, found = breeder.random, list(parents[: _PARENTS // 2])
    while len(found) < _POPULATION:
        child = breeder.child(random.choice(parents), random.choice(parents))
        found.append(breeder.mutant(child, random.choice([0, 1, 1, 2, 4])))
    return list({frozenset(each.items()): each for each in found}.values())


class _Trials:
    """Its "seeds" are the numbers of lists. All lists play the same deals."""

    largest_batch = _POPULATION

    def __init__(self, field: Field, lists: Sequence[Copies], bots: Sequence[tuple[Player, ...]], seeds: range) -> None:
        self._field, self._lists, self._bots, self._seeds = field, lists, bots, seeds
        self.games_a_deal = len(seeds) * len(field.tables())

    def __call__(self, seeds: range) -> list[tuple[int, int]]:
        """Each list's points, and how many choices its games took."""
        return [self._score(self._lists[number]) for number in seeds]

    def _score(self, copies: Copies) -> tuple[int, int]:
        score = choices = 0
        share = len(self._seeds) // len(self._bots)
        for table, seats in self._field.tables():
            for member, players in enumerate(self._bots):
                batch, seeds = batch_for(Seating(table.game, players, (), ())), self._seeds[member * share :][:share]
                batch.edit = functools.partial(table.code_with, copies)
                played = Records(len(seats), seeds, [batch.play(seeds)], batch.record_size)
                score, choices = score + int(points(played, [seats]).sum()), choices + int(played.choices.sum())
        return score, choices
