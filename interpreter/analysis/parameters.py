"""What a search may vary: options, cells, each seat's value of one, variants, and the number of players."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, Literal

import attrs

from interpreter.diagnostics import RulesError, UsageError, did_you_mean
from interpreter.game.game import Game, changed_cell, model_of, ruleset_of, with_settings
from interpreter.language.model.declarations import Option, Settings, Variant, names_a_cell

_RANGE = re.compile(r"([-+]?\d{1,10})\s*(?:\.\.|to)\s*([-+]?\d{1,10})", re.ASCII)


@attrs.frozen(eq=False)
class Parameter:
    sort: Literal["players", "variant", "option", "deck"]
    name: str
    usual: Any
    values: Sequence[Any]  # to try
    seat: int = 0  # of an option that is per player

    @property
    def label(self) -> str:
        return f"{self.name} of Player {self.seat}" if self.seat else self.name


def parameters(game: Game, asked: Sequence[str]) -> tuple[Parameter, ...]:
    """Each is NAME, NAME=LOW..HIGH or NAME=A,B,C. With none: every option that lists its values and is not set."""
    free = [
        option.name
        for option in model_of(game).every(Option)
        if option.name not in ruleset_of(game).settings.options
        and option.type.form != "deck"
        and allowed_values(game, option)
    ]
    if not asked and not free:
        raise UsageError('there is nothing to vary; give an option a range ("from 3 to 5"), or add --vary NAME=3..5')
    named = {name.strip(): values.strip() for name, _, values in (text.partition("=") for text in asked or free)}
    return tuple(parameter for name, values in named.items() for parameter in _parameters(game, name, values))


def settings_for(parameters: Sequence[Parameter], values: Sequence[Any]) -> Settings:
    variants, options = [], dict[str, Any]()
    for parameter, value in zip(parameters, values, strict=True):
        if parameter.sort == "variant":
            variants += [parameter.name] * value
        else:
            options[parameter.name] = [*options.get(parameter.name, ()), value] if parameter.seat else value
    return Settings(None, tuple(variants), options)


def _parameters(game: Game, name: str, written: str) -> Iterator[Parameter]:
    declared = model_of(game).names.get(name)
    if isinstance(declared, Variant):
        if written or declared.on:
            raise UsageError(f'"{name}" is a variant; to try it off and on, give just --vary {name}')
        yield Parameter("variant", name, False, (False, True))
        return
    if names_a_cell(name):
        yield _cell(game, name, written)
        return
    if not isinstance(declared, Option):
        known = [each.name for each in model_of(game).names.values() if isinstance(each, Option | Variant)]
        hint = did_you_mean(name, known) or (f"there are {', '.join(known)}" if known else "this game has none")
        raise UsageError(f'there is no option or variant called "{name}"; {hint}')
    values = _written(game, declared, written) if written else allowed_values(game, declared)
    if not values:
        raise UsageError(f'say which values of "{name}" to try, as in --vary {name}=1..5 or --vary {name}=2,4,8')
    if declared.per_player:
        yield from (Parameter("option", name, usual, values, seat) for seat, usual in enumerate(game.options[name], 1))
    else:
        yield Parameter("option", name, game.options[name], values)


def _cell(game: Game, name: str, written: str) -> Parameter:
    if not written:
        raise UsageError(f'say which values of "{name}" to try, as in --vary "{name}=1..5" or --vary "{name}=2,4,8"')
    ends = _RANGE.fullmatch(written)
    found: dict[Any, None] = {}
    for text in ends.groups() if ends else written.split(","):
        name, value, usual = changed_cell(game, name, text.strip())
        found[value] = None
    numbers = sorted(map(int, ends.groups())) if ends else []
    return Parameter("option", name, usual, range(numbers[0], numbers[1] + 1) if ends else tuple(found))


def allowed_values(game: Game, option: Option) -> Sequence[Any]:
    """As users write them; none where the file sets no bounds."""
    if isinstance(option.allowed, range):
        return option.allowed
    if option.allowed:
        return tuple(model_of(game).plain(value, option.type) for value in option.allowed)
    if option.type.form == "value":
        return tuple(model_of(game).values[option.type.name].members)
    return (False, True) if option.type.form == "flag" else ()


def _written(game: Game, option: Option, text: str) -> Sequence[Any]:
    def checked(value: str) -> Any:
        with suppress(RulesError):  # it may be legal along with other values
            read = with_settings(game, Settings(options={option.name: value})).options[option.name]
            return read[0] if option.per_player else read
        return int(value) if option.type.form == "number" else value

    if option.type.form == "number" and (ends := _RANGE.fullmatch(text)):
        low, high = sorted(map(checked, ends.groups()))
        return (
            [each for each in option.allowed if low <= each <= high]
            if isinstance(option.allowed, tuple)
            else range(low, high + 1)
        )
    return tuple(dict.fromkeys(checked(value.strip()) for value in text.split(",")))
