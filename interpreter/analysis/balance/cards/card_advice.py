"""Which cards to weaken and which to strengthen. docs/card-reference.md gives the method."""

import math
from collections.abc import Collection, Sequence
from statistics import median

import attrs

from interpreter.analysis.balance.cards.card_peers import Peers, cost_field, number_of, value_of
from interpreter.analysis.balance.cards.card_verdicts import Advice, Worth

_CLEARANCE = 2.5  # errors
# A gap that sets cards apart: so many of the usual steps between the others, and so much of their spread
_STEPS, _OF_THE_SPREAD, _MOST_APART = 2.5, 0.4, 4
_GLARING = 4  # margins; a card with a cost then needs no gap, since its cost is meant to even it out
_AS_OFTEN = 0.9  # on offer, for a higher cost to be no bar
_FEWEST_OTHERS, _MOST_NAMED = 2, 4


def advised(cards: Sequence[Worth], peers: Peers, margin: float) -> list[Worth]:
    """Cards that are too good make the rest look poor, so they are no yardstick for those."""
    judged = [card for card in cards if card.merit is not None and card.doubt not in ("breaks", "one-sided")]
    strong = {card.row: found for card in judged if (found := _advice(card, 1, judged, peers, margin))}
    rest = [card for card in judged if card.row not in strong]
    weak = {card.row: found for card in rest if (found := _advice(card, -1, rest, peers, margin))}
    return [attrs.evolve(card, advice=strong.get(card.row) or weak.get(card.row)) for card in cards]


def excess(card: Worth, others: Collection[Worth]) -> float:
    """How much better it is than the middle one of them.

    That shows by being made to take it if they lie side by side, and by doing without it if they seldom do. If the
    two disagree, they offset each other.
    """
    taking, having = (part(card) - median(map(part, others)) for part in (_by_taking, _by_having))
    return max(taking, having, key=abs) if taking * having > 0 else taking + having


def _by_taking(card: Worth) -> float:
    return card.forced.value if card.forced else 0.0


def _by_having(card: Worth) -> float:
    return (card.merit or 0) - _by_taking(card)


def _advice(card: Worth, sign: int, cards: Sequence[Worth], peers: Peers, margin: float) -> Advice | None:
    alike = [x for x in cards if x.row.kind is card.row.kind and x.how == card.how and x is not card]
    alike = [each for each in alike if each.row is not card.twin]
    rivals = [each for each in alike if _is_a_yardstick(each, card, sign)]
    if len(alike) < _FEWEST_OTHERS or not rivals:
        return None
    is_glaring = cost_field(card.row) is not None and sign * excess(card, rivals) > _GLARING * margin
    if not (is_glaring or _stands_apart(card, sign, cards)):
        return None
    # A cheap card may be missed only since nothing else can be afforded, so the others must be worse picks too.
    if (
        sign > 0
        and card.forced
        and cost_field(card.row)
        and _by_taking(card) - median(map(_by_taking, rivals)) < margin / 2
    ):
        return None
    least = margin if sign > 0 else margin / 2  # one weak card among many can do only so much harm
    sorts = [[x for x in rivals if value_of(x.row, by) == value_of(card.row, by)] for by in peers.sorts(card.row)]
    for group in filter(None, (rivals, *sorts)):
        error = math.hypot(card.error, median(each.error for each in group) / math.sqrt(len(group)))
        if sign * excess(card, group) - _CLEARANCE * error <= least:
            return None
    nearest = set(peers.nearest(card.row, [each.row for each in rivals]))
    beside = [each for each in rivals if each.row in nearest]
    beside = beside if sign * excess(card, beside) > least else rivals
    size, middle = excess(card, beside), median(each.merit or 0 for each in beside)
    beside.sort(key=lambda each: abs((each.merit or 0) - middle))
    return Advice("weaken" if sign > 0 else "strengthen", size, tuple(each.row for each in beside[:_MOST_NAMED]))


def _stands_apart(card: Worth, sign: int, cards: Sequence[Worth]) -> bool:
    """The top of an even ladder of ranks does not."""
    alike = {each.row: each for each in cards if each.row.kind is card.row.kind and each.how == card.how}

    def level(each: Worth) -> float:
        """Two middling cards that are swapped for each other would have their difference counted twice."""
        others = [alike[row].merit or 0 for row in each.stand_ins if row in alike]
        return sign * ((each.merit or 0) + sum(others) / max(1, 2 * len(others)))

    levels = sorted(map(level, alike.values()), reverse=True)
    for apart in range(levels.index(level(card)) + 1, min(_MOST_APART, len(levels) // 2) + 1):
        rest, gap = levels[apart:], levels[apart - 1] - levels[apart] - card.error
        if rest[1:] and gap > 2 * (rest[0] - median(rest)) * max(_STEPS / (len(rest) - 1), _OF_THE_SPREAD):
            return True
    return False


def _is_a_yardstick(other: Worth, card: Worth, sign: int) -> bool:
    """A card that is bought is meant to be better than those that are easier to afford."""
    dear, cheap = (other, card)[::-sign]
    costs = [number_of(each.row, cost_field(each.row)) for each in (dear, cheap)]
    if card.how != "barred" or costs[0] is None or costs[1] is None or costs[0] <= costs[1]:
        return True
    return _AS_OFTEN * cheap.chances <= dear.chances <= cheap.chances / _AS_OFTEN
