"""A network's rows in floats, and sums of them. They lie one after another in flat arrays.

A name that ends in `_ROW`, or is `row` or `into`, is where one starts. An input is a row's number and an amount.
"""

from typing import NamedTuple

from interpreter.engine.machine.subset import Cells, Single, Singles, by_hand, helper, inlined
from interpreter.engine.network.layout import ONE, WIDTH, Rows

FIRST_BIAS_ROW, SECOND_BIAS_ROW, VALUE_ROW = (x * WIDTH for x in (Rows.FIRST_BIAS, Rows.SECOND_BIAS, Rows.VALUE))


class Parameters(NamedTuple):
    """The first four have a row for each of the network's, and the rest have a number."""

    weights: Singles
    gradient: Singles
    momentum: Singles
    variance: Singles
    totals: Singles  # of the row's input, over the samples in the gradient
    uses: Singles
    updates: Singles


@helper
@by_hand
@inlined
def add_row(target: Singles, into: int, source: Singles, row: int, times: Single) -> None:
    for i in range(WIDTH):
        target[into + i] += source[row + i] * times


@helper
@by_hand
def sum_rows(sums: Singles, into: int, weights: Singles, samples: Cells, first: int, end: int) -> None:
    for pair in range(first, end, 2):
        if samples[pair] > 0:
            add_row(sums, into, weights, samples[pair] * WIDTH, samples[pair + 1] / ONE)


@helper
@by_hand
@inlined
def dot(left: Singles, row: int, right: Singles, other: int, length: int) -> Single:
    """The length is HALF or WIDTH."""
    return sum(left[row + i] * right[other + i] for i in range(length))


@helper
@by_hand
def spread(gradient: Singles, uses: Singles, slopes: Singles, row: int, samples: Cells, first: int, end: int) -> None:
    """Adds a row of slopes to that of each input."""
    for pair in range(first, end, 2):
        if samples[pair] > 0:
            add_row(gradient, samples[pair] * WIDTH, slopes, row, samples[pair + 1] / ONE)
            uses[samples[pair]] = 1


@helper
@by_hand
def sum_units(work: Singles, into: int, row: int, weights: Singles, units: Cells, count: int) -> None:
    """Adds the second layer's rows for these units, each times its amount in `row`."""
    for index in range(count):
        add_row(work, into, weights, (Rows.SECOND_LAYER + units[index]) * WIDTH, work[row + units[index]])
