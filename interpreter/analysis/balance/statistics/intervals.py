"""Estimates with their 95% intervals. docs/balance-reference.md gives the methods.

Every figure is one total over another, such as wins over games. Deals are independent of each other, but the games
played on one deal are not, so errors are worked out from what each deal adds to the totals.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from statistics import NormalDist
from typing import TypeVar

import attrs
import numpy as np

from interpreter.game.batches.records import Numbers

ALPHA = 0.05

_Key = TypeVar("_Key")
_NORMAL = NormalDist()
_Z = _NORMAL.inv_cdf(1 - ALPHA / 2)
_MOST_FREEDOM = 10**9  # past this, rounding costs more than further degrees would change
_MOST_ERRORS = 13.0  # that an interval reaches, with one degree of freedom
# To integrate from 0 to 1 by the tanh rule, whose points crowd at the ends
_PLACES = (1 + np.tanh(np.linspace(-18, 18, 400))) / 2
_WEIGHTS = _PLACES * (1 - _PLACES)


@attrs.frozen
class Estimate:
    value: float
    low: float | None  # one deal gives a mean no interval
    high: float | None


@attrs.frozen
class Difference(Estimate):
    p: float  # the chance of one at least as large, were there none


@attrs.frozen(eq=False)
class Sums:
    """Columns in pairs, each an amount and then its count. All is in whole numbers, so order cannot matter."""

    deals: int
    totals: Numbers
    products: Numbers  # of every two columns

    @classmethod
    def of(cls, by_deal: Sequence[Numbers]) -> Sums:
        columns = np.array(by_deal, np.int64)
        deals = columns.shape[1]
        if deals * int(np.abs(columns).max(initial=0)) ** 2 < 2**63:
            products = np.einsum("id,jd->ij", columns, columns).astype(object)
        else:
            products = columns.astype(object) @ columns.astype(object).T
        return cls(deals, columns.sum(axis=1).astype(object), products)

    def __add__(self, other: Sums) -> Sums:
        return Sums(self.deals + other.deals, self.totals + other.totals, self.products + other.products)

    def ratio(self, pair: int) -> float | None:
        amount, count = self.totals[2 * pair : 2 * pair + 2]
        return amount / count if count else None

    def weighed(self, weights: Mapping[int, Fraction | int]) -> tuple[float, float]:
        """A weighted sum of the pairs' ratios, and its variance by the delta method."""
        value, slopes = Fraction(), {}
        for pair, weight in weights.items():
            amount, count = self.totals[2 * pair : 2 * pair + 2]
            value += Fraction(weight * amount, count)
            slopes[2 * pair], slopes[2 * pair + 1] = Fraction(weight, count), Fraction(-weight * amount, count**2)
        return float(value), float(sum(slopes[i] * slopes[j] * self.products[i, j] for i in slopes for j in slopes))


def mean(sums: Sums) -> Estimate | None:
    if not sums.totals[1]:
        return None
    found = _by_student(*sums.weighed({0: 1}), _counted_deals(sums))
    return Estimate(found.value, found.low, found.high)


def share(sums: Sums) -> Estimate | None:
    """Wilson's interval, for as many independent trials as would give the same variance."""
    if not sums.totals[1]:
        return None
    rate, variance = sums.weighed({0: 1})
    # With no spread to go by, each deal is taken to be one trial.
    trials = min(rate * (1 - rate) / variance, sums.totals[1]) if variance else _counted_deals(sums)
    centre = rate + _Z**2 / (2 * trials)
    reach = _Z * math.sqrt(rate * (1 - rate) / trials + _Z**2 / (4 * trials**2))
    low, high = ((centre + sign * reach) / (1 + _Z**2 / trials) for sign in (-1, 1))
    return Estimate(rate, max(0.0, low) if rate else 0.0, min(1.0, high) if rate < 1 else 1.0)


def difference(sums: Sums, of_shares: bool, first: int = 0, second: int = 1) -> Difference | None:
    """The second pair's ratio less the first's."""
    if not (sums.totals[2 * first + 1] and sums.totals[2 * second + 1]):
        return None
    value, variance = sums.weighed({first: -1, second: 1})
    if not of_shares:
        return _by_student(value, variance, min(_counted_deals(sums, first), _counted_deals(sums, second)))
    deals = _counted_deals(sums)
    # Bonett and Price: one more deal each way keeps the interval honest where the two seldom differ.
    centre = value * deals / (deals + 2)
    squares = variance * deals**2 + deals * value**2 + 2
    error = math.sqrt((squares / (deals + 2) - centre**2) / (deals + 2))
    low, high = max(-1.0, centre - _Z * error), min(1.0, centre + _Z * error)
    return Difference(value, min(low, value), max(high, value), p_value(centre, error))


def normal_difference(value: float, error: float) -> Difference:
    return Difference(value, value - _Z * error, value + _Z * error, p_value(value, error))


def error_of(estimate: Estimate) -> float:
    """The standard error that its interval stands for."""
    return ((estimate.high or 0) - (estimate.low or 0)) / (2 * _Z)


def furthest(estimates: Iterable[Estimate | None]) -> float:
    """How far from 0 any of their intervals goes."""
    return max((abs(end or 0) for each in estimates if each for end in (each.value, each.low, each.high)), default=0)


def p_value(value: float, error: float) -> float:
    return 2 * _NORMAL.cdf(-abs(value) / error) if error else float(value == 0)


def significant(tests: Mapping[_Key, Difference], alpha: float = ALPHA) -> set[_Key]:
    """Holm's method: however many are tested, the chance that any survives by luck is at most `alpha`."""
    survivors: set[_Key] = set()
    for key in sorted(tests, key=lambda key: tests[key].p):
        if tests[key].p * (len(tests) - len(survivors)) > alpha:
            break
        survivors.add(key)
    return survivors


def _counted_deals(sums: Sums, pair: int = 0) -> float:
    """How many deals count towards a pair, if all that do count alike."""
    count = 2 * pair + 1
    return float(sums.totals[count] ** 2 / sums.products[count, count])


def _by_student(value: float, variance: float, counted_deals: float) -> Difference:
    deals = round(counted_deals)
    if deals < 2:
        return Difference(value, None, None, 1.0)
    error, freedom = math.sqrt(variance * deals / (deals - 1)), deals - 1
    reach = student(freedom) * error
    # With no spread to go by, all that is known is that every case fell on the same side of 0.
    p = 2 * student_tail(abs(value) / error, freedom) if error else 0.5**freedom if value else 1.0
    return Difference(value, value - reach, value + reach, p)


@functools.lru_cache(maxsize=256)
def student(freedom: int) -> float:
    """How many errors the interval reaches. SciPy takes longer to import than most runs."""
    return solve(lambda t: student_tail(t, freedom) > ALPHA / 2, _MOST_ERRORS)


def student_tail(t: float, freedom: int) -> float:
    """The chance that Student's t is above `t`, which is 0 or more."""
    freedom = min(freedom, _MOST_FREEDOM)
    return _area(math.atan2(math.sqrt(freedom), t), freedom) / _area(math.pi / 2, freedom) / 2


@functools.lru_cache(maxsize=8)
def _area(end: float, freedom: int) -> float:
    """With t = √freedom / tan(angle), the density is a power of the sine. Far below `end`, it is next to nothing."""
    width = min(end, 10 / math.sqrt(freedom))
    return width * float((_WEIGHTS * np.sin(end - width * _PLACES) ** (freedom - 1)).sum())


def solve(is_below: Callable[[float], bool], most: float) -> float:
    """The number from 0 to `most` at which `is_below` stops holding, by bisection."""
    low, high = 0.0, most
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (middle, high) if is_below(middle) else (low, middle)
    return high
