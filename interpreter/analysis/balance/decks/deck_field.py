"""The decks that a search must beat, and the games in which any list can meet them."""

from __future__ import annotations

import functools
import threading
from collections import Counter
from collections.abc import Sequence
from itertools import cycle, islice
from random import Random
from typing import Any

from interpreter.analysis.balance.decks.contenders import Contender, arrangements, deck_option, seater_for, sides
from interpreter.analysis.balance.decks.deck_breeding import Breeder, Copies, Synergy
from interpreter.analysis.balance.runs.seatings import Seating
from interpreter.diagnostics import UsageError
from interpreter.game.batches.open_decks import OpenDeck, most_copies
from interpreter.game.batches.seater import Seater
from interpreter.game.game import Game, model_of
from interpreter.language.model.declarations import Deck, DeckList

NAME = "new deck"

_TRAINING_LISTS = 40
_OPENING = threading.Lock()


class Field:
    """Sent to a worker, it has only its `tables`."""

    def __init__(self, game: Game, rivals: Sequence[Contender]) -> None:
        self.game, self.rivals, model = game, rivals, model_of(game)
        self.option = deck_option(game, [each.name for each in rivals])
        self._seater = seater_for(game, rivals)
        self.mirrors = mirrors = [sides(self._seater, each, each, 0)[0].seating.game for each in rivals]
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

    def seating(self) -> Seating:
        return sides(self._seater, self.rivals[0], self.rivals[0], 0)[0].seating

    def training_seatings(self, synergies: Sequence[Synergy]) -> list[Seating]:
        """With lists of all sorts, so that the bots learn every card. They are the same whatever the run's seed."""
        breeder, starts = self.breeder(0), islice(cycle(self.starts()), _TRAINING_LISTS)
        strangers = [self.contender(breeder.stranger(start, synergies)) for start in starts]
        seater, found = seater_for(self.game, [*strangers, *self.rivals]), []
        for index, stranger in enumerate(strangers):
            rival, turn = self.rivals[index % len(self.rivals)], index // len(self.rivals)
            found.append(sides(seater, stranger, rival, turn)[0].seating)
        return found


@functools.lru_cache(maxsize=1)
def _opened(
    game: Game, option: str, rivals: tuple[str | DeckList, ...], whole: DeckList
) -> list[tuple[OpenDeck, tuple[bool, ...]]]:
    seater = Seater(game, [whole, *rivals])
    return [
        (OpenDeck(seater, option, [whole if is_new else rival for is_new in seats], whole), seats)
        for rival in rivals
        for seats in arrangements(game.players)
    ]
