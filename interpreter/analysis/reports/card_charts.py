"""Lays out a card's worth against each of its number fields, and by each field that sorts cards into groups."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean, median

import attrs

from interpreter.analysis.balance.cards.card_peers import number_of
from interpreter.analysis.balance.cards.card_verdicts import Worth
from interpreter.language.model.declarations import Field, Model, format_value

_MOST_GROUPS = 12
_MOST_LABELS = 5
_LINE = 0.07  # the height of a label, as a share of a chart's


@attrs.frozen
class Dot:
    """Places are shares of the chart's width and height."""

    card: Worth
    number: int
    x: float
    y: float
    low: float
    high: float
    is_named: bool = False


@attrs.frozen
class Scatter:
    title: str
    dots: list[Dot]
    columns: list[tuple[float, int]]  # the place and number of each mark along the bottom
    levels: list[tuple[float, float]]  # and up the side
    usual: list[tuple[float, float]]  # the median at each number


@attrs.frozen
class Group:
    name: str
    cards: list[Worth]

    @property
    def mean(self) -> float:
        return fmean(map(worth_of, self.cards))


def worth_of(card: Worth) -> float:
    return card.merit or 0.0


def _ends(card: Worth) -> tuple[float, float]:
    """Its worth very likely lies between them."""
    return worth_of(card) - 2 * card.error, worth_of(card) + 2 * card.error


def round_step(span: float, most: int) -> float:
    """1, 2 or 5 times a power of ten, of which so many cover the span."""
    power = 10 ** math.floor(math.log10(span / most)) if span > 0 else 1
    return float(next(power * each for each in (1, 2, 5, 10) if span <= most * power * each))


def _fields(cards: Sequence[Worth]) -> Iterator[tuple[Field, list[Worth]]]:
    """Taken and held cards are not on one scale, so those that are held are drawn only if few are taken."""
    for kind in dict.fromkeys(card.row.kind for card in cards):
        tried = [card for card in cards if card.row.kind is kind and card.without]
        taken = [card for card in tried if card.forced]
        some = taken if 3 * len(taken) >= len(tried) else [card for card in tried if not card.forced]
        yield from ((field, some) for field in kind.fields.values())


def scatters(cards: Sequence[Worth], first: str = "cost") -> list[Scatter]:
    found = []
    for field, some in _fields(cards):
        pairs = [(n, card) for card in some if (n := number_of(card.row, field)) is not None]
        if len({number for number, _ in pairs}) > 1:
            found.append(scatter(field.name, pairs))
    return sorted(found, key=lambda each: each.title != first)


def scatter(title: str, pairs: Sequence[tuple[int, Worth]], names_cards: bool = True) -> Scatter:
    """The cards that lie furthest from what is usual at their number are named."""
    ends = [0.0, *(end for _, card in pairs for end in _ends(card))]
    step = round_step(max(0.1, max(ends) - min(ends)), 6)
    bottom, top = min(ends) // step * step, -(-max(*ends, step) // step) * step
    by_number = defaultdict[int, list[Worth]](list)
    for number, card in sorted(pairs, key=lambda pair: pair[0]):
        by_number[number].append(card)
    least, span = min(by_number), max(by_number) - min(by_number)

    def across(number: float) -> float:
        return (number - least + 0.5) / (span + 1) if span < 20 else 0.03 + 0.94 * (number - least) / span

    def up(worth: float) -> float:
        return (worth - bottom) / (top - bottom)

    dots, middles = [], {number: median(map(worth_of, some)) for number, some in by_number.items()}
    for number, some in by_number.items():
        for place, card in enumerate(some):
            aside = ((place + 0.5) / len(some) - 0.5) * min(0.6, 0.12 * len(some))
            low, high = _ends(card)
            dots.append(Dot(card, number, across(number + aside), up(worth_of(card)), up(low), up(high)))
    overall, named = median(worth_of(dot.card) for dot in dots), list[Dot]()
    for dot in sorted(
        dots, key=lambda dot: (not dot.card.advice, -abs(2 * worth_of(dot.card) - middles[dot.number] - overall))
    ):
        is_clear = all(abs(dot.y - other.y) > _LINE or abs(dot.x - other.x) > 0.35 for other in named)
        named += [dot] * (names_cards and is_clear and len(named) < _MOST_LABELS and not dot.low <= up(0) <= dot.high)
    levels = [bottom + step * index for index in range(round((top - bottom) / step) + 1)]
    return Scatter(
        title,
        [attrs.evolve(dot, is_named=dot in named) for dot in dots],
        [(across(number), number) for number in list(by_number)[:: 1 + len(by_number) // 14]],
        [(up(level), level) for level in levels],
        [(across(number), up(middle)) for number, middle in middles.items()],
    )


def groupings(model: Model, cards: Sequence[Worth]) -> Iterator[tuple[str, list[Group]]]:
    for field, some in _fields(cards):
        groups = defaultdict[str, list[Worth]](list)
        for card in some if field.form == "value" and field.type.form != "number" else ():
            plain = model.plain(field.column.values[card.row.index], field.type)
            for value in plain if isinstance(plain, list) else [plain]:
                groups[format_value(value) or "none"].append(card)
        if 1 < len(groups) <= min(_MOST_GROUPS, len(some) / 2) and field.name != "text":
            yield field.name, sorted((Group(*each) for each in groups.items()), key=lambda group: -group.mean)
