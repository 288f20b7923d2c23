"""Who takes part in a tournament, and how two of them are seated."""

from collections.abc import Sequence
from typing import NamedTuple

import attrs

from interpreter.analysis.balance.runs.seatings import Seating, deck_options
from interpreter.diagnostics import UsageError
from interpreter.game.batches.seater import Seater
from interpreter.game.game import Game, model_of, ruleset_of
from interpreter.language.model.declarations import Deck, DeckList, Option


@attrs.frozen
class Contender:
    name: str
    bot: str
    deck: str | DeckList | None = None  # with none, it plays whichever its seat has


class Side(NamedTuple):
    """A seating of two contenders."""

    seating: Seating
    seats: tuple[bool, ...]  # those of the first


def deck_option(game: Game, decks: Sequence[str] = ()) -> Option:
    """The option that gives each seat its deck. Of several, it is the first of the kind of these decks."""
    model, options = model_of(game), deck_options(game)
    if not options:
        hint = 'add a line such as "option list per player = starter", or set bots against each other with --bots A,B'
        raise UsageError(f"the players of this game do not bring decks of their own; {hint}")
    kinds = {deck.kind.name for name in decks if isinstance(deck := model.names.get(name), Deck) and deck.kind}
    return next((option for option in options if option.type.name in kinds), options[0])


def usual_decks(game: Game) -> list[str]:
    """Those that the file lists for its deck option, and those that the run sets it to."""
    option = deck_option(game)
    listed = [deck for deck in option.allowed or option.default if isinstance(deck, Deck)]
    return list(dict.fromkeys(deck.name for deck in (*listed, *option.value)))


def arrangements(players: int) -> list[tuple[bool, ...]]:
    """The two take every other seat, starting from each seat in turn."""
    alternate = [seat % 2 == 0 for seat in range(players)]
    turned = [tuple(alternate[places:] + alternate[:places]) for places in range(players)]
    return list(dict.fromkeys([*turned, *(tuple(not seat for seat in seats) for seats in turned)]))


def seater_for(game: Game, contenders: Sequence[Contender]) -> Seater:
    return Seater(game, [each.deck for each in contenders if each.deck])


def sides(seater: Seater, first: Contender, second: Contender, turn: int | None = None) -> list[Side]:
    """In every arrangement; or only in the one whose `turn` it is."""
    game = seater.game
    if not ruleset_of(game).has_rivals():
        hint = 'to set two decks side by side, use "compare" with --before-set and --set'
        raise UsageError(f"a tournament needs players who can beat each other, and this game has none; {hint}")
    found, every = [], arrangements(game.players)
    for seats in every if turn is None else [every[turn % len(every)]]:
        seated = [first if is_first else second for is_first in seats]
        table, bots = game, tuple(each.bot for each in seated)
        if first.deck and second.deck:
            option = deck_option(game, [each.name for each in seated])
            table = seater.game_with(option.name, [first.deck if is_first else second.deck for is_first in seats])
        found.append(Side(Seating(table, bots, bots, tuple(each.name * bool(each.deck) for each in seated)), seats))
    return found
