"""How often each card is seen, offered and chosen, and how those who had it fared."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction

import attrs
import numpy as np

from interpreter.analysis.balance.runs.panels import Panel
from interpreter.analysis.balance.runs.seatings import Seating
from interpreter.analysis.balance.runs.tallies import Summed
from interpreter.analysis.balance.statistics import intervals
from interpreter.analysis.balance.statistics.intervals import Difference, Sums
from interpreter.game.batches.records import Numbers, Records
from interpreter.language.model.declarations import Row

FEWEST_CASES = 30  # with a card, and without, for the two to be tested


@attrs.frozen
class Card:
    """Seen, offered and chosen count games. Had and wins count players, one for each seat of each game."""

    name: str
    seen: int
    offered: int
    chosen: int
    had: int
    take_rate: float | None = None  # of the choices at which it could be gained
    play_rate: float | None = None  # of the other choices that named it
    wins_with: float | None = None
    wins_without: float | None = None
    edge: Difference | None = None
    by_opening: bool = False  # "with" means by their first choice, since too few never had it
    is_flagged: bool = False  # the edge is beyond luck, with the number of cards allowed for

    @property
    def pick_rate(self) -> float | None:
        return self.play_rate if self.take_rate is None else self.take_rate


@attrs.frozen(eq=False)
class CardTally(Summed):
    """By row; `totals` and `products` go on by having it at all, and by the first choice.

    Their columns, for each side, are wins and players without the card, and then with it.
    """

    games: Numbers  # in which it was seen, offered and chosen
    picks: Numbers  # times that it could be gained, and was; and the same for other offers
    totals: Numbers
    products: Numbers

    @classmethod
    def of(cls, played: Records, seatings: Sequence[Seating]) -> CardTally:
        """A side is a deck and a bot. Players are set only against others of their side, to keep those out of it."""
        cards = played.cards()
        had = np.moveaxis(played.by_seat(np.stack([cards.had, cards.opened], axis=1)), 0, 2)
        sides = [list(zip(each.decks, each.bots, strict=True)) for each in seatings]
        columns = []
        for side in dict.fromkeys(side for seating in sides for side in seating):
            on_side = (
                np.array([[each == side for each in seating] for seating in sides]).T[:, :, None] & played.completed
            )
            for players in (on_side & ~had, on_side & had):
                columns += [(players & played.won).sum(axis=(2, 3)), players.sum(axis=(2, 3))]
        by_deal = np.stack(columns, axis=2)
        counts = np.stack([cards.seen, cards.for_taking + cards.for_playing, cards.taken + cards.played], axis=1)
        games = np.count_nonzero(counts, axis=(2, 3))
        picks = np.stack([cards.for_taking, cards.taken, cards.for_playing, cards.played], axis=1).sum(axis=(2, 3))
        return cls(games, picks, by_deal.sum(axis=3), np.einsum("...id,...jd->...ij", by_deal, by_deal))

    def cards(self, rows: Sequence[Row], deals: int, panel: Panel, members: Sequence[Sequence[Card]]) -> list[Card]:
        found = [self._card(row, deals) for row in rows]
        for index, card in enumerate(found if members else ()):
            others = [each[index].edge for each in members if each[index].by_opening == card.by_opening]
            found[index] = attrs.evolve(card, edge=card.edge and panel.widened(card.edge, others, (-1, 1)))
        flagged = intervals.significant({card.name: card.edge for card in found if card.edge})
        return [attrs.evolve(card, is_flagged=card.name in flagged) for card in found]

    def _card(self, row: Row, deals: int) -> Card:
        games, picks = self.games[row.index].tolist(), self.picks[row.index].reshape(2, 2).tolist()
        take_rate, play_rate = (chosen / offered if offered else None for offered, chosen in picks)
        had = int(self.totals[row.index, 0, 3::4].sum())
        card = Card(row.name, games[0], games[1], games[2], had, take_rate, play_rate)
        for by_opening in (False, True):
            at = row.index, int(by_opening)
            sums = Sums(deals, self.totals[at].astype(object), self.products[at].astype(object))
            if found := _with_and_without(sums):
                having, without, edge = found
                return attrs.evolve(card, wins_with=having, wins_without=without, edge=edge, by_opening=by_opening)
        return card


def _with_and_without(sums: Sums) -> tuple[float, float, Difference] | None:
    """By Cochran, Mantel and Haenszel's weights; and never surer than their variance for a card that does nothing."""
    sides = sums.totals.reshape(-1, 4).tolist()
    sizes = {at: Fraction(n * m, n + m) for at, (_, n, _, m) in enumerate(sides) if n and m}
    if sum(min(side[1], side[3]) for side in sides) < FEWEST_CASES:
        return None
    weights = {at: size / sum(sizes.values()) for at, size in sizes.items()}
    without, having = ({2 * at + had: weight for at, weight in weights.items()} for had in (0, 1))
    edge, variance = sums.weighed(having | {pair: -weight for pair, weight in without.items()})
    rates = {at: (sides[at][0] + sides[at][2] + 1) / (sides[at][1] + sides[at][3] + 2) for at in sizes}
    by_luck = sum(weights[at] ** 2 * rates[at] * (1 - rates[at]) / sizes[at] for at in sizes)
    difference = intervals.normal_difference(edge, math.sqrt(max(variance, by_luck)))
    return sums.weighed(having)[0], sums.weighed(without)[0], difference
