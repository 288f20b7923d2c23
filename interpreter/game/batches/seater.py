"""Gives a game for any seating of some decks. The rules are checked and compiled once, and not for each seating."""

import functools
from collections.abc import Sequence
from typing import Any

from interpreter.diagnostics import RulesError, UsageError
from interpreter.game import legality, parcels
from interpreter.game.game import Game, ruleset_of, settings_with
from interpreter.game.ruleset import Ruleset
from interpreter.language.model.declarations import DeckList, Option, Settings
from interpreter.language.model.nodes import Unseated

Listed = str | DeckList


class _Shared:
    """A game whose deck option is `Unseated`."""

    def __init__(self, ruleset: Ruleset, option: str) -> None:
        self.ruleset, self.option = ruleset, option
        decks = next(each.value for each in ruleset.model.every(Option) if each.name == option)
        assert isinstance(decks, Unseated)
        self.decks = decks
        ruleset.compile_play()

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (parcels.packed(self.ruleset), self.option)


@functools.lru_cache(maxsize=2)
def _unpickled(parcel: bytes, option: str) -> _Shared:
    return _Shared(Ruleset(*parcels.unpacked(parcel), covered=False), option)


class _Seated(Game):
    def __init__(self, shared: _Shared, places: Sequence[int]) -> None:
        self._shared, self._places = shared, places
        self._ruleset = shared.ruleset.seated(shared.option, places)
        self._model = self._ruleset.model

    def __reduce__(self) -> tuple[Any, ...]:
        return _Seated, (self._shared, self._places)


class Seater:
    """Each game plays exactly as if it had been loaded by itself. Where that is in doubt, it is so loaded."""

    def __init__(self, game: Game, decks: Sequence[Listed]) -> None:
        self.game, self._decks = game, tuple(dict.fromkeys(decks))
        self._loaded = functools.cache(self._load)

    def game_with(self, option: str, seats: Sequence[Listed], needs_to_be_legal: bool = True) -> Game:
        shared, decks = self._loaded(option, self._decks)
        # Where no list has a sideboard, `sideboard(D)` is a constant, and so cannot give away a secret D.
        bare = [each for at, each in enumerate(decks) if shared and not shared.decks[at].sideboard]
        if all(deck in bare for deck in seats):
            shared, decks = self._loaded(option, tuple(bare))
        if shared and all(deck in decks for deck in seats):
            game = _Seated(shared, [decks.index(deck) for deck in seats])
            if not (needs_to_be_legal and legality.errors(ruleset_of(game))):
                return game
        own, settings = ruleset_of(self.game), settings_with(self.game, Settings(options={option: list(seats)}))
        return Game(own.source, settings, own.limits, needs_to_be_legal=needs_to_be_legal)

    def _load(self, option: str, decks: tuple[Listed, ...]) -> tuple[_Shared | None, tuple[Listed, ...]]:
        """With those of the decks that can share it."""
        own, settings = ruleset_of(self.game), settings_with(self.game, Settings(options={option: Unseated(decks)}))
        try:
            shared = _Shared(Ruleset(own.source, settings, own.limits, covered=False), option)
        except (RulesError, UsageError):  # it is told by the first seating that has it
            return None, ()
        # A list that brings pieces of its own makes it another game.
        homes = {row.deck for row in shared.ruleset.model.rows.values()}
        plain = tuple(each for each, deck in zip(decks, shared.decks, strict=True) if not (deck.file and deck in homes))
        if plain and plain != decks:
            return self._loaded(option, plain)
        return (shared, decks) if plain and not shared.decks.is_needed_early else (None, ())
