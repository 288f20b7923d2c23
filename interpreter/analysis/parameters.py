"""What a search may vary: options, each seat's share of one, and variants."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import attrs

from interpreter.diagnostics import RulesError, UsageError, did_you_mean
from interpreter.game.game import Game
from interpreter.language.model.declarations import Option, Settings, Variant

_RANGE = re.compile(r"([-+]?\d{1,10})\s*(?:\.\.|to)\s*([-+]?\d{1,10})", re.ASCII)


@attrs.frozen
class Knob:
    name: str
    values: Sequence[Any]
    present: Any
    seat: int = 0  # of an option that is per player
    is_variant: bool = False

    @property
    def label(self) -> str:
        return f"{self.name} of Player {self.seat}" if self.seat else self.name


def knobs(game: Game, asked: Sequence[str]) -> tuple[Knob, ...]:
    """Each is NAME, NAME=LOW..HIGH or NAME=A,B,C. With none: every option that lists its values and is not set."""
    free = [
        option.name
        for option in game._model.every(Option)
        if option.name not in game._settings.options and option.type.form != "deck" and _allowed(game, option)
    ]
    if not asked and not free:
        raise UsageError('there is nothing to vary; give an option a range ("from 3 to 5"), or add --vary NAME=3..5')
    named = {name.strip(): values.strip() for name, _, values in (text.partition("=") for text in asked or free)}
    return tuple(knob for name, values in named.items() for knob in _knobs(game, name, values))


def settings_for(knobs: Sequence[Knob], values: Sequence[Any]) -> Settings:
    variants, options = [], dict[str, Any]()
    for knob, value in zip(knobs, values, strict=True):
        if knob.is_variant:
            variants += [knob.name] * value
        else:
            options[knob.name] = [*options.get(knob.name, ()), value] if knob.seat else value
    return Settings(None, tuple(variants), options)


def _knobs(game: Game, name: str, written: str) -> Iterator[Knob]:
    declared = game._model.names.get(name)
    if isinstance(declared, Variant):
        if written or declared.on:
            raise UsageError(f'"{name}" is a variant; to try it off and on, give just --vary {name}')
        yield Knob(name, (False, True), False, is_variant=True)
        return
    if not isinstance(declared, Option):
        known = [each.name for each in game._model.names.values() if isinstance(each, Option | Variant)]
        hint = did_you_mean(name, known) or (f"there are {', '.join(known)}" if known else "this game has none")
        raise UsageError(f'there is no option or variant called "{name}"; {hint}')
    values = _written(game, declared, written) if written else _allowed(game, declared)
    if not values:
        raise UsageError(f'say which values of "{name}" to try, as in --vary {name}=1..5 or --vary {name}=2,4,8')
    if declared.per_player:
        yield from (Knob(name, values, present, seat) for seat, present in enumerate(game.options[name], 1))
    else:
        yield Knob(name, values, game.options[name])


def _allowed(game: Game, option: Option) -> Sequence[Any]:
    if isinstance(option.allowed, range):
        return option.allowed
    if option.allowed:
        return tuple(game._model.plain(value, option.type) for value in option.allowed)
    if option.type.form == "value":
        return tuple(game._model.values[option.type.name].members)
    return (False, True) if option.type.form == "flag" else ()


def _written(game: Game, option: Option, text: str) -> Sequence[Any]:
    def checked(value: str) -> Any:
        with suppress(RulesError):  # it may be legal along with other values
            read = game._with(Settings(options={option.name: value})).options[option.name]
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
