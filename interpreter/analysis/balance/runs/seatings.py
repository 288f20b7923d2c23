"""Who sits where, with which deck. Every deal is played once in each seating."""

from collections.abc import Sequence
from typing import TypeVar

import attrs

from interpreter.bots import Bot
from interpreter.bots.names import check_name, is_file, needs_training, trained_bot
from interpreter.bots.players import Named, NetworkBot
from interpreter.bots.training.trained import Trained
from interpreter.diagnostics import UsageError
from interpreter.game.game import Game, model_of, with_settings
from interpreter.language.model.declarations import Option, Settings

Player = Named | Bot

_Item = TypeVar("_Item")


@attrs.frozen
class Seating:
    game: Game
    players: tuple[Player, ...]
    bots: tuple[str, ...]  # what each player is called
    decks: tuple[str, ...]  # "" where seats have no deck of their own

    @property
    def is_compiled(self) -> bool:
        """Whether whole games can be played without coming back to Python."""
        return all(isinstance(player, Named) for player in self.players)

    @property
    def learns(self) -> bool:
        """Whether `learned` has a seat, and is yet to be given its network."""
        return any(isinstance(player, str) and needs_training(self.game, player) for player in self.players)

    def check_names(self) -> None:
        for player in self.players:
            if isinstance(player, str):
                check_name(self.game, player)

    def with_networks(self, learned: Trained | None, network: int = 0) -> "Seating":
        """In place of the names of learned bots. Each of these bots plays by its network of that number."""

        def seat(player: Player) -> Player:
            if isinstance(player, NetworkBot):
                return attrs.evolve(player, network=network)
            if isinstance(player, str) and is_file(player):
                return NetworkBot(player, trained_bot(self.game, player), network)
            if isinstance(player, str) and learned and needs_training(self.game, player):
                return NetworkBot(player, learned, network)
            return player

        return attrs.evolve(self, players=tuple(map(seat, self.players)))


def seatings(game: Game, players: Sequence[Player], rotate: bool = False, rotate_decks: bool = False) -> list[Seating]:
    if len(players) not in (1, game.players):
        raise UsageError(f"give one bot for all seats, or one for each of the {game.players}")
    players = list(players) * (game.players // len(players))
    bots, decks = _names(players), decks_of(game)
    if rotate_decks and not any(decks):
        raise UsageError('there are no decks to rotate: this game has no deck option that is "per player"')
    found = []
    for deck_turn in range(_period(decks) if rotate_decks else 1):
        moved = {each.name: _turned(game.options[each.name], deck_turn) for each in deck_options(game) if deck_turn}
        table = with_settings(game, Settings(options=moved))
        found += [
            Seating(table, _turned(players, turn), _turned(bots, turn), _turned(decks, deck_turn))
            for turn in range(_period(bots) if rotate else 1)
        ]
    return found


def name_of(player: Player) -> str:
    return _names([player])[0]


def _names(players: Sequence[Player]) -> list[str]:
    """An object goes by its class, and is numbered if a different player has that name already."""
    taken, names = {player for player in players if isinstance(player, str)}, {}
    for player in players:
        if not isinstance(player, Named) and id(player) not in names:
            name, number = type(player).__name__, 1
            if not callable(getattr(player, "choose", None)):
                raise UsageError(f'a bot is a name, or an object with a "choose" method; {player!r} is neither')
            while name in taken:
                number += 1
                name = f"{type(player).__name__} ({number})"
            taken.add(name)
            names[id(player)] = name
    names |= {id(player): player.name for player in players if isinstance(player, NetworkBot)}
    return [player if isinstance(player, str) else names[id(player)] for player in players]


def deck_options(game: Game) -> list[Option]:
    return [option for option in model_of(game).every(Option) if option.per_player and option.type.form == "deck"]


def decks_of(game: Game) -> list[str]:
    options = [game.options[each.name] for each in deck_options(game)]
    return [" + ".join(decks[seat] for decks in options) for seat in range(game.players)]


def _turned(items: Sequence[_Item], places: int) -> tuple[_Item, ...]:
    return tuple(items[(seat - places) % len(items)] for seat in range(len(items)))


def _period(names: Sequence[str]) -> int:
    return next(places for places in range(1, len(names) + 1) if _turned(names, places) == tuple(names))
