"""Proximal policy optimisation, with backpropagation written out. It mirrors network/forward.py in floats."""

from typing import NamedTuple

from interpreter.engine.learning.logarithms import exp, log
from interpreter.engine.learning.rows import (
    FIRST_BIAS_ROW,
    SECOND_BIAS_ROW,
    VALUE_ROW,
    Parameters,
    add_row,
    dot,
    spread,
    sum_rows,
    sum_units,
)
from interpreter.engine.learning.runs import RUN, WHOLE, inputs_end
from interpreter.engine.machine.subset import Cells, Reals, Single, Singles, helper, inlined
from interpreter.engine.network.forward import LOGIT_BITS
from interpreter.engine.network.layout import CERTAIN, HALF, ONE, WIDTH, Rows, Sample

CLIP = 0.2
_LARGEST_RATIO = 4.0
_NEGLIGIBLE = 1e-4  # an offer that would change the loss by less is left out of the gradient
_UNIT = 1 << LOGIT_BITS

# The rows of `Scratch.work`: three, then the first layer's slopes for each sample of a run, and then each offer's own.
WORK_ROWS = 3 + RUN
_FIRST, _SECOND, _SECOND_SLOPE, _FIRST_SLOPES = range(0, 4 * WIDTH, WIDTH)
_OFFERS = WORK_ROWS * WIDTH


class Scratch(NamedTuple):
    work: Singles
    units: Cells  # those of the first layer that are above 0; the last cell counts them
    # For as many offers as any sample has
    logits: Singles
    odds: Singles
    places: Cells  # of its inputs


@helper
def _layers(samples: Cells, at: int, weights: Singles, work: Singles, units: Cells) -> float:
    """Gives the value. A sample that has only changes must come right after the one before it."""
    for i in range(WIDTH):
        work[_SECOND + i] = weights[SECOND_BIAS_ROW + i]
    if samples[at + Sample.CHANGES] == WHOLE:
        for i in range(WIDTH):
            work[_FIRST + i] = weights[FIRST_BIAS_ROW + i]
    sum_rows(work, _FIRST, weights, samples, at + Sample.INPUTS + 1, inputs_end(samples, at))
    count = 0
    for unit in range(WIDTH):  # with no branch, which the processor could not predict
        units[count] = unit
        count += work[_FIRST + unit] > 0
    units[WIDTH] = count
    sum_units(work, _SECOND, _FIRST, weights, units, count)
    for i in range(_SECOND + HALF, _SECOND + WIDTH):
        work[i] = max(Single(0), work[i])
    return weights[VALUE_ROW] + dot(work, _SECOND + HALF, weights, VALUE_ROW + HALF, HALF)


@helper
def _score_offers(samples: Cells, at: int, weights: Singles, work: Singles, logits: Singles, places: Cells) -> None:
    count = samples[at + Sample.OFFERS]
    at += Sample.INPUTS + 1 + 2 * samples[at + Sample.INPUTS]
    for offer in range(count):
        row, end, places[offer] = _OFFERS + offer * WIDTH, at + 2 + 2 * samples[at + 1], at + 1
        for i in range(HALF):
            work[row + i] = work[_SECOND + i]
        for i in range(HALF):
            work[row + HALF + i] = 0
        sum_rows(work, row, weights, samples, at + 2, end)
        for i in range(HALF):
            work[row + i] = max(Single(0), work[row + i])
        logits[offer], at = Single(samples[at]) / _UNIT + dot(work, row, work, row + HALF, HALF), end


@helper
def _softmax(logits: Singles, odds: Singles, count: int) -> None:
    highest, total = logits[0], 0.0
    for offer in range(count):
        highest = max(highest, logits[offer])
    for offer in range(count):
        odds[offer] = exp(logits[offer] - highest)
        total += odds[offer]
    shift, scale = highest + log(total), 1 / total
    for offer in range(count):
        logits[offer] -= shift
        odds[offer] *= scale


@helper
@inlined
def forward(samples: Cells, at: int, weights: Singles, scratch: Scratch) -> float:
    """Gives the value, and leaves each offer's odds, and their logarithms in `logits`."""
    value = _layers(samples, at, weights, scratch.work, scratch.units)
    _score_offers(samples, at, weights, scratch.work, scratch.logits, scratch.places)
    _softmax(scratch.logits, scratch.odds, samples[at + Sample.OFFERS])
    return value


@helper
def _from_value(weights: Singles, gradient: Singles, work: Singles, error: Single) -> None:
    gradient[VALUE_ROW] += error
    for i in range(HALF):
        unit, slope = work[_SECOND + HALF + i], error * weights[VALUE_ROW + HALF + i]
        gradient[VALUE_ROW + HALF + i] += error * unit
        work[_SECOND_SLOPE + i], work[_SECOND_SLOPE + HALF + i] = 0, slope if unit > 0 else 0


@helper
def _from_offer(
    samples: Cells, at: int, gradient: Singles, uses: Singles, work: Singles, row: int, slope: Single
) -> None:
    for i in range(HALF):
        unit, own = work[row + i], slope * work[row + HALF + i]
        work[row + i], work[row + HALF + i] = own if unit > 0 else 0, slope * unit
    for i in range(HALF):
        work[_SECOND_SLOPE + i] += work[row + i]
    spread(gradient, uses, work, row, samples, at + 1, at + 1 + 2 * samples[at])


@helper
def _to_first_layer(
    weights: Singles, gradient: Singles, totals: Singles, work: Singles, units: Cells, into: int
) -> None:
    add_row(gradient, SECOND_BIAS_ROW, work, _SECOND_SLOPE, 1)
    for i in range(WIDTH):
        work[into + i] = 0
    for index in range(units[WIDTH]):
        unit = units[index]
        row, amount = (Rows.SECOND_LAYER + unit) * WIDTH, work[_FIRST + unit]
        work[into + unit] = dot(weights, row, work, _SECOND_SLOPE, WIDTH)
        add_row(gradient, row, work, _SECOND_SLOPE, amount)
        totals[Rows.SECOND_LAYER + unit] += amount


@helper
def _backward(samples: Cells, at: int, net: Parameters, scratch: Scratch, error: float, into: int) -> None:
    """The scratch has the slope of the loss by each logit, and `error` is that by the value."""
    work, slopes = scratch.work, scratch.logits
    _from_value(net.weights, net.gradient, work, error)
    for offer in range(samples[at + Sample.OFFERS]):
        if slopes[offer] != 0:
            row = _OFFERS + offer * WIDTH
            _from_offer(samples, scratch.places[offer], net.gradient, net.uses, work, row, slopes[offer])
    _to_first_layer(net.weights, net.gradient, net.totals, work, scratch.units, into)


@helper
def _to_inputs(samples: Cells, starts: Cells, first: int, end: int, net: Parameters, work: Singles) -> None:
    """Of a run. A change holds for the samples after it too, so it takes their slopes with its own."""
    lasting = 1
    for index in range(end - 1, first - 1, -1):
        at, row = starts[index], _FIRST_SLOPES + (index - first) * WIDTH
        spread(net.gradient, net.uses, work, row, samples, at + Sample.INPUTS + 1, inputs_end(samples, at))
        for pair in range(at + Sample.INPUTS + 1, inputs_end(samples, at), 2):
            if samples[pair] > 0:
                net.totals[samples[pair]] += Single(samples[pair + 1] * lasting) / ONE
        if samples[at + Sample.CHANGES] == WHOLE:
            add_row(net.gradient, FIRST_BIAS_ROW, work, row, 1)
            lasting = 1
        else:
            add_row(work, row - WIDTH, work, row, 1)
            lasting += 1


@helper
def _drop_small_slopes(slopes: Singles, count: int, pick: int) -> None:
    """They must still add up to 0. Adam would follow the least steady drift of all logits until they overflowed."""
    for offer in range(count):
        if offer != pick and abs(slopes[offer]) < _NEGLIGIBLE:
            slopes[pick] += slopes[offer]
            slopes[offer] = 0


@helper
def _policy_loss(
    samples: Cells, at: int, logits: Singles, odds: Singles, advantage: float, entropy_weight: float, curiosity: float
) -> float:
    """It puts the slope by each logit in its place."""
    count, pick = samples[at + Sample.OFFERS], samples[at + Sample.PICK]
    ratio = odds[pick] * (CERTAIN / max(1, samples[at + Sample.ODDS]))
    clipped, entropy, even = min(max(ratio, 1 - CLIP), 1 + CLIP), 0.0, 1 / count
    pull = advantage * ratio if ratio * advantage <= clipped * advantage and ratio < _LARGEST_RATIO else 0.0
    for offer in range(count):
        entropy -= odds[offer] * logits[offer]
    loss = -min(min(ratio, _LARGEST_RATIO) * advantage, clipped * advantage) - entropy_weight * entropy
    for offer in range(count):
        loss -= curiosity * logits[offer] * even
        slope = pull * (odds[offer] - (offer == pick)) + entropy_weight * odds[offer] * (logits[offer] + entropy)
        logits[offer] = slope + curiosity * (odds[offer] - even)
    _drop_small_slopes(logits, count, pick)
    return loss


@helper
def add_gradient(
    samples: Cells, starts: Cells, size: int, advantages: Reals, targets: Reals, entropy_weight: float,
    curiosity: float, value_weight: float, net: Parameters, scratch: Scratch,
) -> float:  # fmt: skip
    """Adds that of the loss over the samples at so many starts, which are in runs, and gives the loss."""
    loss = 0.0
    for first in range(0, size, RUN):
        for index in range(first, min(first + RUN, size)):
            at = starts[index]
            error = forward(samples, at, net.weights, scratch) - targets[index]
            loss += value_weight * error * error / 2
            loss += _policy_loss(
                samples, at, scratch.logits, scratch.odds, advantages[index], entropy_weight, curiosity
            )
            _backward(samples, at, net, scratch, value_weight * error, _FIRST_SLOPES + (index - first) * WIDTH)
        _to_inputs(samples, starts, first, min(first + RUN, size), net, scratch.work)
    return loss
