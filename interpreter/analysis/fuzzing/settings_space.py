"""The settings that may be searched, and the ways to change them."""

from collections.abc import Mapping, Sequence
from typing import Any

import attrs

from interpreter.analysis.parameters import Parameter, allowed_values
from interpreter.game.game import Game, model_of, ruleset_of
from interpreter.language.model.declarations import Deck, Option, Settings, Variant
from interpreter.limits import LARGEST_NUMBER

_MOST_NUMBERS = 2_000


# Only the parameters that are changed, in the order of `SettingsSpace.parameters`.
Changes = tuple[tuple[Parameter, Any], ...]


class SettingsSpace:
    """All that can be changed in a game, but for what it was loaded with."""

    def __init__(self, game: Game, varied: Sequence[Parameter] = ()) -> None:
        """`varied` take the place of the usual parameters of those names."""
        self.game = game
        model, asked = model_of(game), ruleset_of(game).settings
        self._pinned = ruleset_of(game).portable_options()
        seats = model.seat_range if asked.players is None else [game.players]
        parameters = [Parameter("players", "players", game.players, tuple(seats[1:]))]
        parameters += [Parameter("variant", each.name, False, (True,)) for each in model.every(Variant) if not each.on]
        for option in model.every(Option):
            # A variant that is pinned pins what it sets.
            if option.name not in asked.options and option.value == option.default:
                parameters += [
                    _parameter(game, option, seat) for seat in (range(1, seats[-1] + 1) if option.per_player else [0])
                ]
        names = {each.name for each in varied if each.sort == "option"}
        parameters = [each for each in parameters if each.name not in names] + [
            attrs.evolve(each, values=tuple(value for value in _some(each) if value != each.usual))
            for each in varied
            if each.name in names
        ]
        self.parameters = [parameter for parameter in parameters if parameter.values or parameter.sort == "deck"]

    def changes(self, turned: Mapping[Parameter, Any]) -> Changes:
        """Leaves out what changes nothing."""
        players = next((value for parameter, value in turned.items() if parameter.sort == "players"), self.game.players)
        pairs = (
            (parameter, turned[parameter])
            for parameter in self.parameters
            if parameter in turned and parameter.seat <= players
        )
        return tuple((parameter, value) for parameter, value in pairs if value != parameter.usual)

    def changes_to(self, settings: Settings) -> Changes:
        """As near to these settings as the pins allow."""
        turned: dict[Parameter, Any] = {}
        for parameter in self.parameters:
            if parameter.sort == "players":
                turned[parameter] = settings.players
            elif parameter.sort == "variant":
                turned[parameter] = parameter.name in settings.variants
            elif (value := settings.options.get(parameter.name)) is not None:
                values = value if isinstance(value, list) and value else [value]
                turned[parameter] = values[(parameter.seat - 1) % len(values)]
        return self.changes(turned)

    def settings(self, changes: Changes) -> Settings:
        players = next((value for parameter, value in changes if parameter.sort == "players"), self.game.players)
        variants = self.game.variants + tuple(parameter.name for parameter, _ in changes if parameter.sort == "variant")
        options, turned = dict(self._pinned), dict(changes)
        for parameter, value in changes:
            if parameter.seat:
                seats = [each for each in self.parameters if each.name == parameter.name and 0 < each.seat <= players]
                options[parameter.name] = [turned.get(each, each.usual) for each in seats]
            elif parameter.sort in ("option", "deck"):
                options[parameter.name] = value
        options = {
            name: [values[seat % len(values)] for seat in range(players)] if isinstance(values, list) else values
            for name, values in options.items()
        }
        return Settings(players, variants, options, reads_files=False)

    def load(self, changes: Changes, covered: bool = False) -> Game:
        return Game(ruleset_of(self.game).source, self.settings(changes), ruleset_of(self.game).limits, covered=covered)


def _some(parameter: Parameter) -> Sequence[Any]:
    values = parameter.values
    return sorted(_numbers(values, values[0])) if isinstance(values, range) else values


def _parameter(game: Game, option: Option, seat: int) -> Parameter:
    """Its values are those other than the usual one, the nearest first."""
    model, form = model_of(game), option.type.form
    usual, values = model.plain(option.value[(seat - 1) % len(option.value)], option.type), allowed_values(game, option)
    if form == "number":
        values = sorted(_numbers(option.allowed, usual), key=lambda number: (abs(number - usual), number))
    elif option.allowed is None and form == "deck":
        values = [deck.name for deck in model.every(Deck) if deck.kind and deck.kind.name == option.type.name]
    others = tuple(value for value in values if value != usual)
    return Parameter("deck" if form == "deck" else "option", option.name, usual, others, seat)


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
