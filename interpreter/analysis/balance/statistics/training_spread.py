"""Widens intervals by how much a figure differs between bots that were trained apart.

docs/balance-reference.md gives the method.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean, variance
from typing import TypeVar

import attrs

from interpreter.analysis.balance.statistics.intervals import (
    ALPHA,
    Difference,
    Estimate,
    error_of,
    solve,
    student,
    student_tail,
)

_Estimate = TypeVar("_Estimate", bound=Estimate)
_NORMAL = NormalDist()
# Of the members' own sampling variance. With so few of them, taking it all off leaves the intervals too narrow.
_TAKEN_OFF = 0.5
_FALSE_DISPUTES = 0.002


def widened(
    own: _Estimate, members: Sequence[Estimate | None], limits: tuple[float, float] | None, shared: float = 0.0
) -> _Estimate:
    """`own` is from all the members' games, and cannot pass the `limits`. They had so much training in common."""
    usable = [each for each in members if each and each.low is not None]
    if own.low is None or own.high is None or len(usable) < 2:
        return own
    by_luck, freedom = fmean(error_of(each) ** 2 for each in usable), len(usable) - 1
    among = max(0.0, variance(each.value for each in usable) - _TAKEN_OFF * (1 - shared) * by_luck)
    spread = math.sqrt(among * (1 / len(usable) + shared))  # what they have in common does not average out
    if not spread:
        return own
    least, most = limits or (-math.inf, math.inf)
    low = max(least, own.value - math.hypot(own.value - own.low, student(freedom) * spread))
    high = min(most, own.value + math.hypot(own.high - own.value, student(freedom) * spread))
    if isinstance(own, Difference):
        return attrs.evolve(own, low=low, high=high, p=max(own.p, _p(abs(own.value), error_of(own), spread, freedom)))
    return attrs.evolve(own, low=low, high=high)


def differ(members: Sequence[Estimate | None]) -> bool:
    """Whether they are further apart than luck explains, so that more games would not bring them together."""
    usable = [each for each in members if each and each.low is not None]
    if len(usable) < 2:
        return False
    # Cochran's Q, with Wilson and Hilferty's cube root for its chi-squared tail
    wobble = 2 / (9 * (len(usable) - 1))
    most = (1 - wobble + _NORMAL.inv_cdf(1 - _FALSE_DISPUTES) * math.sqrt(wobble)) ** 3
    # By an interval's longer side, since that of a few games is lopsided
    by_luck = fmean(max(x.value - (x.low or 0), (x.high or 0) - x.value) ** 2 for x in usable)
    return variance(each.value for each in usable) > most * by_luck / _NORMAL.inv_cdf(1 - ALPHA / 2) ** 2


def _p(size: float, error: float, spread: float, freedom: int) -> float:
    """The level at which the widened interval just reaches 0."""

    def tail(t: float) -> float:
        return min(max(student_tail(t, freedom), 1e-300), 0.5)

    return 2 * tail(solve(lambda t: math.hypot(_NORMAL.inv_cdf(tail(t)) * error, t * spread) < size, size / spread))
