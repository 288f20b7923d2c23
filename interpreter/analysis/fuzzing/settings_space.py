"""The settings that may be searched, and the ways to change them."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

import attrs

from interpreter.game.game import Game
from interpreter.game.replays import portable_options
from interpreter.language.model.declarations import Deck, Option, Settings, Variant
from interpreter.limits import LARGEST_NUMBER

_MOST_NUMBERS = 2_000


@attrs.frozen(eq=False)
class Knob:
    sort: Literal["players", "variant", "option", "deck"]
    name: str
    usual: Any
    values: tuple[Any, ...]  # the others, the nearest first
    seat: int = 0  # of an option that is per player


# Only the knobs that are turned, in the order of `Space.knobs`.
Changes = tuple[tuple[Knob, Any], ...]


class Space:
    """All that can be changed in a game, but for what it was loaded with."""

    def __init__(self, game: Game) -> None:
        self.game = game
        model, asked = game._model, game._settings
        self._pinned = portable_options(game)
        seats = model.seat_range if asked.players is None else [game.players]
        knobs = [Knob("players", "players", game.players, tuple(seats[1:]))]
        knobs += [Knob("variant", each.name, False, (True,)) for each in model.every(Variant) if not each.on]
        for option in model.every(Option):
            # A variant that is pinned pins what it sets.
            if option.name not in asked.options and option.value == option.default:
                knobs += [_knob(game, option, seat) for seat in (range(1, seats[-1] + 1) if option.per_player else [0])]
        self.knobs = [knob for knob in knobs if knob.values or knob.sort == "deck"]

    def changes(self, turned: Mapping[Knob, Any]) -> Changes:
        """Leaves out what changes nothing."""
        players = next((value for knob, value in turned.items() if knob.sort == "players"), self.game.players)
        pairs = ((knob, turned[knob]) for knob in self.knobs if knob in turned and knob.seat <= players)
        return tuple((knob, value) for knob, value in pairs if value != knob.usual)

    def changes_to(self, settings: Settings) -> Changes:
        """As near to these settings as the pins allow."""
        turned: dict[Knob, Any] = {}
        for knob in self.knobs:
            if knob.sort == "players":
                turned[knob] = settings.players
            elif knob.sort == "variant":
                turned[knob] = knob.name in settings.variants
            elif (value := settings.options.get(knob.name)) is not None:
                values = value if isinstance(value, list) and value else [value]
                turned[knob] = values[(knob.seat - 1) % len(values)]
        return self.changes(turned)

    def settings(self, changes: Changes) -> Settings:
        players = next((value for knob, value in changes if knob.sort == "players"), self.game.players)
        variants = self.game.variants + tuple(knob.name for knob, _ in changes if knob.sort == "variant")
        options, turned = dict(self._pinned), dict(changes)
        for knob, value in changes:
            if knob.seat:
                seats = [each for each in self.knobs if each.name == knob.name and 0 < each.seat <= players]
                options[knob.name] = [turned.get(each, each.usual) for each in seats]
            elif knob.sort in ("option", "deck"):
                options[knob.name] = value
        for name, values in self._pinned.items():
            if isinstance(values, list):
                options[name] = [values[seat % len(values)] for seat in range(players)]
        return Settings(players, variants, options, reads_files=False)

    def load(self, changes: Changes, covered: bool = False) -> Game:
        return Game(self.game._source, self.settings(changes), self.game._limits, covered=covered)


def _knob(game: Game, option: Option, seat: int) -> Knob:
    model, form = game._model, option.type.form
    usual = option.value[(seat - 1) % len(option.value)]
    values: Iterable[Any] = option.allowed or ()
    if form == "number":
        values = sorted(_numbers(option.allowed, usual), key=lambda number: (abs(number - usual), number))
    elif option.allowed is None and form == "deck":
        values = [deck for deck in model.every(Deck) if deck.kind and deck.kind.name == option.type.name]
    elif option.allowed is None and form != "text":
        values = range(len(model.values[option.type.name].members) if form == "value" else 2)
    others = tuple(model.plain(value, option.type) for value in values if value != usual)
    return Knob("deck" if form == "deck" else "option", option.name, model.plain(usual, option.type), others, seat)


def _numbers(allowed: range | tuple[int, ...] | None, usual: int) -> set[int]:
    if allowed is None:
        # With no range to go by, numbers of the same sign and about the same size.
        near = {usual - 1, usual + 1, usual // 2, usual * 2}
        return {n for n in near if abs(n) <= LARGEST_NUMBER and (n * usual > 0 or (usual == 0 and n > 0))}
    if len(allowed) <= _MOST_NUMBERS:
        return set(allowed)
    share = _MOST_NUMBERS // 8
    around = [number for number in range(usual - share, usual + share) if number in allowed]
    return {*allowed[:share], *allowed[-share:], *around, *allowed[:: len(allowed) // (4 * share)]}
