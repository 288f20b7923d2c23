"""What a card is worth, and the verdict that this allows. docs/card-reference.md gives the method."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import Literal, NamedTuple

import attrs

from interpreter.analysis.balance.runs.panels import Panel, together
from interpreter.analysis.balance.runs.scores import Scale
from interpreter.analysis.balance.statistics import intervals
from interpreter.analysis.balance.statistics.intervals import ALPHA, Estimate, Sums
from interpreter.language.model.declarations import Row

Verdict = Literal["needed", "underrated", "harmful", "no difference", "unsure"]
Doubt = Literal["", "not needed", "never tried", "breaks", "one-sided", "both ways"]
How = Literal["barred", "swapped"]

_CLEARANCE = 1.5  # errors, by which a figure must be on one side of the margin
_MOST_BROKEN = 0.02  # of a card's trials
# As shares of the margin: the error by luck that will do for a card with a verdict, and for one that still has none
_FOR_A_FIGURE, _FOR_A_DOUBT = 0.4, 0.1
_NORMAL = NormalDist()


@attrs.frozen
class Advice:
    verb: Literal["weaken", "strengthen"]
    excess: float  # of its merit over that of the middle one of the cards that it is set beside
    beside: tuple[Row, ...]  # the most ordinary first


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
    error: float = 0.0  # of its merit
    reach: float = 0.0  # the share of all deals that count towards it
    chances: int = 0  # the choices at which it could be gained
    stand_ins: tuple[Row, ...] = ()  # that it was swapped for
    twin: Row | None = None  # which is taken in its place, if a player cannot do without both
    together: Estimate | None = None  # without both
    advice: Advice | None = None

    @property
    def is_spare(self) -> bool:
        """Whether a player was shown to do all right without it."""
        return self.verdict not in ("needed", "unsure") or self.doubt == "not needed"

    @property
    def merit(self) -> float | None:
        """How much better a player does by taking it than by leaving it. That hardly depends on the bots' tastes."""
        without = self.together or self.without
        return (self.forced.value if self.forced else 0.0) - without.value if without else None


class Evidence(NamedTuple):
    sums: Sequence[Sequence[Sums]]  # without it, and perhaps made to take it; each by member of the panel
    broke: int = 0  # trials
    taken: float | None = None


class Change(NamedTuple):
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


def changes_in(evidence: Evidence, panel: Panel, scale: Scale, tests: int) -> list[Change]:
    """None of them, if too many trials broke or none counted. `tests` is how many intervals must hold together."""
    changes = [change for each in evidence.sums if (change := _change(each, panel, scale, tests))]
    return changes if len(changes) == len(evidence.sums) and not _breaks(evidence) else []


def _breaks(evidence: Evidence) -> bool:
    return evidence.broke > _MOST_BROKEN * (sum(each.deals for each in evidence.sums[0]) + evidence.broke)


def with_twin(card: Worth, twin: Row, evidence: Evidence, panel: Panel, scale: Scale, tests: int) -> Worth:
    """The evidence is from barring both. It counts if that costs clearly more than barring this one."""
    both = next(iter(changes_in(evidence, panel, scale, tests)), None)
    if not (both and both.falls(scale.margin - min(0, card.without.value if card.without else 0))):
        return card
    error = math.hypot(card.error, both.error)
    return attrs.evolve(card, verdict="needed", doubt="", twin=twin, together=both.firm, error=error)


def worth(
    row: Row, how: How, evidence: Evidence, panel: Panel, scale: Scale, tests: int, may_always_win: bool = False
) -> Worth:
    """If all that is asked is whether a deck wins without the card, the player `may_always_win`."""
    (sums, broke, taken), margin = evidence, scale.margin
    deals, changes = sum(each.deals for each in sums[0]), changes_in(evidence, panel, scale, tests)
    if not changes:
        return Worth(
            row,
            how,
            deals,
            doubt="breaks" if _breaks(evidence) else "never tried",
            is_settled=broke >= 10 and _breaks(evidence),
        )
    verdict, shares = _verdict(changes, margin), [together(sums[0]).ratio(pair) or 0 for pair in (0, 1)]
    doubt: Doubt = "not needed" if verdict == "unsure" and changes[0].holds_up(margin) else ""
    # With so few wins, or so few losses, a card has no room to show what it does.
    has_no_room = scale.is_share and (max(shares) < 2 * margin or (min(shares) > 1 - 2 * margin and not may_always_win))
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
        math.hypot(*(change.error for change in changes)),
    )


def _verdict(changes: Sequence[Change], margin: float) -> Verdict:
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


def _change(sums: Sequence[Sums], panel: Panel, scale: Scale, tests: int) -> Change | None:
    own, *members = (intervals.difference(each, scale.is_share) for each in (together(sums), *sums))
    if own is None or own.low is None or own.high is None:
        return None
    stretch, (least, most) = (
        _NORMAL.inv_cdf(ALPHA / 2 / tests) / _NORMAL.inv_cdf(ALPHA / 2),
        scale.limits or (-math.inf, math.inf),
    )
    low, high = (min(most, max(least, own.value + (end - own.value) * stretch)) for end in (own.low, own.high))
    firm, usual = (panel.widened(each, members, scale.limits) for each in (Estimate(own.value, low, high), own))
    return Change(firm, intervals.error_of(usual), intervals.error_of(own))
