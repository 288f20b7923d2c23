"""What a card is worth, and the verdict that this allows. docs/card-reference.md gives the method."""

from collections.abc import Sequence
from statistics import NormalDist
from typing import Literal, NamedTuple

import attrs

from interpreter.analysis.balance.runs.panels import Panel, together
from interpreter.analysis.balance.statistics import intervals
from interpreter.analysis.balance.statistics.intervals import ALPHA, Difference, Estimate, Sums
from interpreter.language.model.declarations import Row

Verdict = Literal["needed", "underrated", "harmful", "no difference", "unsure"]
Doubt = Literal["", "not needed", "never tried", "breaks", "one-sided", "both ways", "payoff"]
How = Literal["barred", "removed", "not drawn", "swapped"]

_CLEARANCE = 1.5  # errors, by which a figure must be on one side of the margin
_MOST_BROKEN = 0.02  # of a card's trials
# As shares of the margin: the error by luck that will do for a card with a verdict, and for one that still has none
_FOR_A_FIGURE, _FOR_A_DOUBT = 0.4, 0.1
_NORMAL = NormalDist()


@attrs.frozen
class Worth:
    row: Row
    how: How  # the player did without it
    deals: int = 0  # that count towards it
    without: Estimate | None = None
    forced: Estimate | None = None
    verdict: Verdict = "unsure"
    taken: float | None = None  # the share of those deals in which the player took it
    doubt: Doubt = "never tried"  # what is known of a card that has no verdict
    is_settled: bool = False  # more games would add little

    @property
    def is_spare(self) -> bool:
        """Whether a player was shown to do all right without it."""
        return self.verdict not in ("needed", "unsure") or self.doubt == "not needed"

    def in_a_game_of_payoffs(self) -> "Worth":
        """There, a card that leaves the wins as they are may still matter a great deal."""
        is_idle = self.verdict == "no difference" or self.doubt == "not needed"
        return attrs.evolve(self, verdict="unsure", doubt="payoff") if is_idle else self


class Evidence(NamedTuple):
    sums: Sequence[Sequence[Sums]]  # without it, and perhaps made to take it; each by member of the panel
    broke: int = 0  # trials
    taken: float | None = None


class _Change(NamedTuple):
    firm: Estimate  # its interval holds for all cards and looks together
    error: float
    by_luck: float  # the part of the error that more games would narrow

    def is_precise(self, margin: float, has_verdict: bool) -> bool:
        is_mostly_training = self.by_luck < margin / 4 and self.by_luck < self.error / 3
        return is_mostly_training or self.by_luck < margin * (_FOR_A_FIGURE if has_verdict else _FOR_A_DOUBT)

    def is_below(self, level: float) -> bool:
        return self.firm.value + _CLEARANCE * self.error < level

    def is_above(self, level: float) -> bool:
        return self.firm.value - _CLEARANCE * self.error > level

    def falls(self, margin: float) -> bool:
        return self.is_below(-margin) and (self.firm.high or 0) < 0

    def rises(self, margin: float) -> bool:
        return self.is_above(margin) and (self.firm.low or 0) > 0

    def holds_up(self, margin: float) -> bool:
        return self.is_above(-margin) and (self.firm.low or 0) > -2 * margin

    def stays(self, margin: float) -> bool:
        return self.holds_up(margin) and self.is_below(margin) and (self.firm.high or 0) < 2 * margin


def margin_for(players: int) -> float:
    """The least change in a player's share of wins that matters: a tenth of an even share."""
    return 0.1 / max(2, players)


def worth(row: Row, how: How, evidence: Evidence, panel: Panel, margin: float, tests: int) -> Worth:
    """`tests` is how many intervals must hold together."""
    sums, broke, taken = evidence
    deals = sum(each.deals for each in sums[0])
    changes = [change for each in sums if (change := _change(each, panel, tests))]
    if broke > _MOST_BROKEN * (deals + broke):
        return Worth(row, how, deals, doubt="breaks", is_settled=broke >= 10)
    if len(changes) < len(sums):
        return Worth(row, how, deals)
    verdict, shares = _verdict(changes, margin), [together(sums[0]).ratio(pair) or 0 for pair in (0, 1)]
    doubt: Doubt = "not needed" if verdict == "unsure" and changes[0].holds_up(margin) else ""
    # With so few wins, or so few losses, a card has no room to show what it does. But a swap asks only whether a deck
    # wins without it.
    has_no_room = max(shares) < 2 * margin or (min(shares) > 1 - 2 * margin and how != "swapped")
    if has_no_room and (doubt or verdict == "no difference"):
        doubt = "one-sided"
    # As for a blank in a draft, where the player who is barred from it has to take something worse.
    if verdict == "needed" and any(x.falls(margin) and x.firm.value < changes[0].firm.value for x in changes[1:]):
        doubt = "both ways"
    return Worth(
        row,
        how,
        deals,
        changes[0].firm,
        changes[1].firm if changes[1:] else None,
        "unsure" if doubt else verdict,
        taken,
        doubt,
        all(change.is_precise(margin, verdict != "unsure") for change in changes),
    )


def _verdict(changes: Sequence[_Change], margin: float) -> Verdict:
    """Any two verdicts lie on either side of some margin, so that twins get different ones only by rare luck."""
    without, *forced = changes
    if without.falls(margin):
        return "needed"
    if not without.is_above(-margin):
        return "unsure"
    if without.rises(margin) or any(each.falls(margin) for each in forced):
        return "harmful"
    if without.is_below(margin) and any(each.rises(margin) for each in forced):
        return "underrated"
    return "no difference" if all(each.stays(margin) for each in changes) else "unsure"


def _difference(sums: Sums) -> Difference | None:
    return intervals.difference(sums, of_shares=True)


def _change(sums: Sequence[Sums], panel: Panel, tests: int) -> _Change | None:
    own = _difference(together(sums))
    if own is None or own.low is None or own.high is None:
        return None
    stretch = _NORMAL.inv_cdf(ALPHA / 2 / tests) / _NORMAL.inv_cdf(ALPHA / 2)
    low, high = (min(1.0, max(-1.0, own.value + (end - own.value) * stretch)) for end in (own.low, own.high))
    firm, usual = (
        panel.widened(each, list(map(_difference, sums)), (-1, 1)) for each in (Estimate(own.value, low, high), own)
    )
    return _Change(firm, intervals.error_of(usual), intervals.error_of(own))
