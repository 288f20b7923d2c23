"""The cells and options that may mend a problem, and which of their values to try next."""

from collections.abc import Generator, Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import Any

import attrs

from interpreter.analysis.balance.cards.card_peers import cost_field, number_of
from interpreter.analysis.parameters import allowed_values
from interpreter.game.game import Game, model_of
from interpreter.language.model.declarations import Option, Row

_TRIES = 6  # of one knob
_FAR = 1 << 20
_LONGEST_STRIDE = 4  # times the last
_MOVED = 0.12  # of a problem's size, for a knob to have any bearing on it

Search = Generator[tuple[str, Any], float | None, None]


@attrs.frozen
class Knob:
    """`values` is a range if they are in order. With `seats`, it is one seat's value of an option."""

    name: str
    usual: Any
    first: Any  # to try
    values: Sequence[Any]
    seats: tuple[Any, ...] = ()
    seat: int = 0

    def setting(self, value: Any) -> tuple[str, Any]:
        return self.name, [value if at == self.seat else x for at, x in enumerate(self.seats)] if self.seats else value


def card_knobs(row: Row, beside: Sequence[Row], weakens: bool) -> list[Knob]:
    """Its numbers, from the one that differs most from those of the cards beside it."""
    found, cost = list[tuple[float, Knob]](), cost_field(row)
    for field in row.kind.fields.values():
        usual, others = number_of(row, field), [n for each in beside if (n := number_of(each, field)) is not None]
        if usual is None or not others:
            continue
        every = (number for number in field.column.values.values() if isinstance(number, int))
        values, first = range(-_FAR if min(every, default=0) < 0 else 0, _FAR), round(median(others))
        oddness = abs(usual - first) / (1 + max(abs(usual), abs(first)))
        if field is cost and (first <= usual if weakens else first >= usual):
            first, oddness = usual + max(1, usual // 2) * (1 if weakens else -1), 0.01
        elif first == usual and usual:
            first = usual // 2 if weakens else 2 * usual
        if first != usual and first in values:
            found.append((oddness, Knob(f"{row.name}.{field.name}", usual, first, values)))
    return [knob for _, knob in sorted(found, key=lambda each: -each[0])]


def option_knobs(game: Game) -> list[Knob]:
    """Those that differ between the seats come first, then numbers, and then the rest."""
    found = [knob for option in model_of(game).every(Option) for knob in _of_option(game, option)]
    return sorted(found, key=lambda knob: (len(set(knob.seats)) < 2, not isinstance(knob.values, range)))


def _of_option(game: Game, option: Option) -> Iterator[Knob]:
    values, now = allowed_values(game, option), game.options[option.name]
    if option.type.form == "number" and not values:
        values = range(-_FAR if min(now if option.per_player else [now]) < 0 else 0, _FAR)
    if option.type.form == "deck" or option.type.is_group:
        return
    seats = tuple(now) if option.per_player else ()
    for seat, usual in enumerate(seats or [now]):
        near = [usual + way * max(1, abs(usual) // 3) for way in (-1, 1)] if isinstance(values, range) else values
        firsts = [each for each in (*seats, *near) if each != usual and each in values]
        yield from (Knob(option.name, usual, first, values, seats, seat) for first in firsts[:1])


def search(knobs: Sequence[Knob], size: float) -> Search:
    """Gives each setting to try, and is sent the size of the problem with it; None if it cannot be played."""
    for knob in knobs:
        known, value = {knob.usual: size}, knob.first
        for _ in range(_TRIES):
            found = yield knob.setting(value)
            known[value] = size if found is None else found
            if (value := _next_value(knob, known)) is None:
                break


def _next_value(knob: Knob, known: dict[Any, float]) -> Any:
    if not isinstance(knob.values, range):
        return next((each for each in knob.values if each not in known), None)
    size, points = known[knob.usual], sorted(known)
    for low, high in pairwise(points):
        if known[low] * known[high] < 0:
            # Towards the middle, since a share of wins flattens out near its ends.
            part = (3 * known[low] / (known[low] - known[high]) + 0.5) / 4
            return min(max(round(low + part * (high - low)), low + 1), high - 1) if high - low > 1 else None
    last = max(points, key=lambda each: abs(known[each] - size))
    mended, first = 1 - known[last] / size, knob.first - knob.usual
    if abs(mended) < _MOVED:  # either it has no bearing, or it has yet to come off a plateau
        steps = [-_LONGEST_STRIDE * first, _LONGEST_STRIDE * first]
    else:
        steps = [round((last - knob.usual) * max(-_LONGEST_STRIDE, min(1 / mended, _LONGEST_STRIDE)))]
    values = (min(max(knob.usual + step, knob.values[0]), knob.values[-1]) for step in steps)
    return next((value for value in values if value not in known), None)
