"""Estimates with their 95% intervals. docs/balance-reference.md gives the methods.

Every figure is one total over another, such as wins over games. Deals are independent of each other, but the games
played on one deal are not, so errors are worked out from what each deal adds to the totals.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from statistics import NormalDist
from typing import TypeVar

import attrs
import numpy as np

from interpreter.game.records import Numbers

ALPHA = 0.05

_Key = TypeVar("_Key")
_NORMAL = NormalDist()
_Z = _NORMAL.inv_cdf(1 - ALPHA / 2)
_EXACT_T = {1: 12.7062, 2: 4.3027, 3: 3.1824}  # where the series is too rough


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
    return _by_student(sums, *sums.weighed({0: 1})) if sums.totals[1] else None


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
    deals = _counted_deals(sums)
    if not of_shares:
        around = _by_student(sums, value, variance)
        error = math.inf if around.high is None else (around.high - value) / _Z
        return Difference(value, around.low, around.high, p_value(value, error))
    # Bonett and Price: one more deal each way keeps the interval honest where the two seldom differ.
    centre = value * deals / (deals + 2)
    squares = variance * deals**2 + deals * value**2 + 2
    error = math.sqrt((squares / (deals + 2) - centre**2) / (deals + 2))
    low, high = max(-1.0, centre - _Z * error), min(1.0, centre + _Z * error)
    return Difference(value, min(low, value), max(high, value), p_value(centre, error))


def normal_difference(value: float, error: float) -> Difference:
    return Difference(value, value - _Z * error, value + _Z * error, p_value(value, error))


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


def _counted_deals(sums: Sums) -> float:
    """How many deals count towards the first pair, if all that do count alike."""
    return float(sums.totals[1] ** 2 / sums.products[1, 1])


def _by_student(sums: Sums, value: float, variance: float) -> Estimate:
    deals = round(_counted_deals(sums))
    if deals < 2:
        return Estimate(value, None, None)
    reach = student(deals - 1) * math.sqrt(variance * deals / (deals - 1))
    return Estimate(value, value - reach, value + reach)


def student(freedom: int) -> float:
    """Student's t for a 95% interval, by the Cornish-Fisher series. SciPy takes longer to import than most runs."""
    z = _Z
    terms = (z, (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96, (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384)
    return _EXACT_T.get(freedom) or sum(term / freedom**power for power, term in enumerate(terms))
