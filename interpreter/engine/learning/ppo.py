"""Proximal policy optimisation, with backpropagation written out. It mirrors network/forward.py in floats.

Rows lie one after another in flat arrays. A name that ends in `_ROW`, or is `row` or `into`, is where one starts.
"""

from math import log as constant_log
from math import sqrt
from typing import NamedTuple

from interpreter.engine.learning.logarithms import exp, log
from interpreter.engine.machine.subset import Cells, Reals, Single, Singles, by_hand, helper, inlined
from interpreter.engine.network.forward import LOGIT_BITS
from interpreter.engine.network.layout import CERTAIN, HALF, ONE, WIDTH, Rows, Sample

CLIP = 0.2
VALUE_WEIGHT = 0.5
_LARGEST_RATIO = 4.0
_COMMON_RATE = 0.4  # for the rows that every sample uses, as a share of that for inputs
_FAST_DECAY, _SLOW_DECAY = 0.9, 0.99  # Adam's
_LOG_OF_FAST, _LOG_OF_SLOW = constant_log(_FAST_DECAY), constant_log(_SLOW_DECAY)
_NEGLIGIBLE = 1e-4  # an offer that would change the loss by less is left out of the gradient
_UNIT = 1 << LOGIT_BITS
_FIRST_BIAS_ROW, _SECOND_BIAS_ROW, _VALUE_ROW = (x * WIDTH for x in (Rows.FIRST_BIAS, Rows.SECOND_BIAS, Rows.VALUE))

# The rows of `Scratch.work`. Each offer's follows.
WORK_ROWS = 5
_FIRST, _SECOND, _FIRST_SLOPE, _SECOND_SLOPE, _OFFER_SLOPE, _OFFERS = range(0, (WORK_ROWS + 1) * WIDTH, WIDTH)


class Parameters(NamedTuple):
    """The first four have a row for each of the network's, and the rest have a number."""

    weights: Singles
    gradient: Singles
    momentum: Singles
    variance: Singles
    totals: Singles  # of the row's input, over the samples in the gradient
    uses: Singles
    updates: Singles


class Scratch(NamedTuple):
    """With room for as many offers as any sample has."""

    work: Singles
    logits: Singles
    places: Cells


@helper
def find_samples(samples: Cells, starts: Cells, count: int, unknown: Cells, most: int) -> int:
    """Notes where each begins. Lists some of the keys that have no row, and gives how many."""
    at = found = 0
    for index in range(count):
        starts[index], inputs = at, at + Sample.INPUTS
        for _ in range(samples[at + Sample.OFFERS] + 1):
            for pair in range(inputs + 1, inputs + 1 + 2 * samples[inputs], 2):
                if samples[pair] < 0 and found < most:
                    unknown[found] = -samples[pair]
                    found += 1
            inputs += 2 + 2 * samples[inputs]
        at += samples[at + Sample.LENGTH]
    return found


@helper
def estimate_advantages(seats: Cells, count: int, values: Reals, later: Reals, fade: float, out: Reals) -> int:
    """Generalised advantage estimation, along each seat's own choices.

    `seats` indexes the seats of all games. `later` has two numbers for each: at first its reward, and 0.
    """
    for index in range(count - 1, -1, -1):
        seat = 2 * seats[index]
        out[index] = later[seat + 1] = later[seat] - values[index] + fade * later[seat + 1]
        later[seat] = values[index]
    return count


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
def _sum_inputs(samples: Cells, at: int, weights: Singles, sums: Singles, into: int) -> int:
    """Gives the address after them."""
    end = at + 1 + 2 * samples[at]
    sum_rows(sums, into, weights, samples, at + 1, end)
    return end


@helper
def _spread(samples: Cells, at: int, gradient: Singles, uses: Singles, slopes: Singles, row: int) -> None:
    for pair in range(at + 1, at + 1 + 2 * samples[at], 2):
        if samples[pair] > 0:
            add_row(gradient, samples[pair] * WIDTH, slopes, row, Single(samples[pair + 1]) / ONE)
            uses[samples[pair]] = 1


@helper
@inlined
def _rectify(work: Singles, row: int) -> None:
    for i in range(HALF):
        work[row + i] = max(Single(0), work[row + i])


@helper
def forward(samples: Cells, at: int, weights: Singles, work: Singles, logits: Singles, places: Cells) -> float:
    """Gives the value, and leaves the logarithm of each offer's odds in `logits`."""
    count = samples[at + Sample.OFFERS]
    for i in range(WIDTH):
        work[_FIRST + i], work[_SECOND + i] = weights[_FIRST_BIAS_ROW + i], weights[_SECOND_BIAS_ROW + i]
    at = _sum_inputs(samples, at + Sample.INPUTS, weights, work, _FIRST)
    for i in range(WIDTH):
        if work[_FIRST + i] > 0:
            add_row(work, _SECOND, weights, (Rows.SECOND_LAYER + i) * WIDTH, work[_FIRST + i])
    _rectify(work, _SECOND + HALF)
    value = weights[_VALUE_ROW] + dot(work, _SECOND + HALF, weights, _VALUE_ROW + HALF, HALF)
    for offer in range(count):
        row, nudge, places[offer] = _OFFERS + offer * WIDTH, Single(samples[at] / _UNIT), at + 1
        for i in range(HALF):
            work[row + i], work[row + HALF + i] = work[_SECOND + i], 0
        at = _sum_inputs(samples, at + 1, weights, work, row)
        _rectify(work, row)
        logits[offer] = nudge + dot(work, row, work, row + HALF, HALF)
    highest, total = logits[0], 0.0
    for offer in range(count):
        highest = max(highest, logits[offer])
    for offer in range(count):
        total += exp(logits[offer] - highest)
    shift = highest + log(total)
    for offer in range(count):
        logits[offer] -= shift
    return value


@helper
def _to_second_layer(samples: Cells, at: int, net: Parameters, work: Singles, slopes: Singles, places: Cells) -> None:
    for offer in range(samples[at + Sample.OFFERS]):
        row, slope = _OFFERS + offer * WIDTH, slopes[offer]
        if slope != 0:
            for i in range(HALF):
                work[_OFFER_SLOPE + i] = slope * work[row + HALF + i] * (work[row + i] > 0)
                work[_OFFER_SLOPE + HALF + i] = slope * work[row + i]
                work[_SECOND_SLOPE + i] += work[_OFFER_SLOPE + i]
            _spread(samples, places[offer], net.gradient, net.uses, work, _OFFER_SLOPE)


@helper
def _to_first_layer(weights: Singles, gradient: Singles, totals: Singles, work: Singles) -> None:
    add_row(gradient, _SECOND_BIAS_ROW, work, _SECOND_SLOPE, 1)
    for unit in range(WIDTH):
        slope, row = Single(0), (Rows.SECOND_LAYER + unit) * WIDTH
        if work[_FIRST + unit] > 0:
            slope = dot(weights, row, work, _SECOND_SLOPE, WIDTH)
            add_row(gradient, row, work, _SECOND_SLOPE, work[_FIRST + unit])
            totals[Rows.SECOND_LAYER + unit] += work[_FIRST + unit]
        work[_FIRST_SLOPE + unit] = slope
    add_row(gradient, _FIRST_BIAS_ROW, work, _FIRST_SLOPE, 1)


@helper
def _from_value(weights: Singles, gradient: Singles, work: Singles, error: Single) -> None:
    gradient[_VALUE_ROW] += error
    for i in range(HALF):
        gradient[_VALUE_ROW + HALF + i] += error * work[_SECOND + HALF + i]
        work[_SECOND_SLOPE + i] = 0
        work[_SECOND_SLOPE + HALF + i] = error * weights[_VALUE_ROW + HALF + i] * (work[_SECOND + HALF + i] > 0)


@helper
def _backward(
    samples: Cells, at: int, net: Parameters, work: Singles, slopes: Singles, places: Cells, error: float
) -> None:
    """`slopes` are those of the loss by each logit, and `error` is that by the value."""
    _from_value(net.weights, net.gradient, work, error)
    _to_second_layer(samples, at, net, work, slopes, places)
    _to_first_layer(net.weights, net.gradient, net.totals, work)
    at += Sample.INPUTS
    _spread(samples, at, net.gradient, net.uses, work, _FIRST_SLOPE)
    for pair in range(at + 1, at + 1 + 2 * samples[at], 2):
        if samples[pair] > 0:
            net.totals[samples[pair]] += Single(samples[pair + 1]) / ONE


@helper
def _drop_small_slopes(slopes: Singles, count: int, pick: int) -> None:
    """They must still add up to 0. Adam would follow the least steady drift of all logits until they overflowed."""
    for offer in range(count):
        if offer != pick and abs(slopes[offer]) < _NEGLIGIBLE:
            slopes[pick] += slopes[offer]
            slopes[offer] = 0


@helper
def add_gradient(
    samples: Cells, starts: Cells, size: int, advantages: Reals, targets: Reals, entropy_weight: float,
    curiosity: float, net: Parameters, scratch: Scratch,
) -> float:  # fmt: skip
    """Adds that of the loss over the samples at so many starts, and gives the loss."""
    loss, logits = 0.0, scratch.logits
    for index in range(size):
        at = starts[index]
        count, pick, advantage = samples[at + Sample.OFFERS], samples[at + Sample.PICK], advantages[index]
        error = forward(samples, at, net.weights, scratch.work, logits, scratch.places) - targets[index]
        ratio = exp(logits[pick]) * CERTAIN / max(1, samples[at + Sample.ODDS])
        clipped, entropy = min(max(ratio, 1 - CLIP), 1 + CLIP), 0.0
        pull = advantage * ratio if ratio * advantage <= clipped * advantage and ratio < _LARGEST_RATIO else 0.0
        for offer in range(count):
            entropy -= exp(logits[offer]) * logits[offer]
        gain = min(min(ratio, _LARGEST_RATIO) * advantage, clipped * advantage)
        loss += VALUE_WEIGHT * error * error / 2 - gain - entropy_weight * entropy
        for offer in range(count):
            odds = exp(logits[offer])
            loss -= curiosity * logits[offer] / count
            logits[offer] = pull * (odds - (offer == pick)) + entropy_weight * odds * (logits[offer] + entropy)
            logits[offer] += curiosity * (odds - 1 / count)
        _drop_small_slopes(logits, count, pick)
        _backward(samples, at, net, scratch.work, logits, scratch.places, VALUE_WEIGHT * error)
    return loss


@helper
def _adam(
    weights: Singles, gradient: Singles, momentum: Singles, variance: Singles, shifts: Singles, row: int, bias: int,
    centre: Single, step: Single, decay: Single,
) -> None:  # fmt: skip
    """Steps as if `centre` were taken off the row's input, so that inputs that seldom vary do not swing every unit."""
    fast, slow = Single(_FAST_DECAY), Single(_SLOW_DECAY)
    for i in range(WIDTH):
        slope = gradient[row + i] - centre * shifts[2 * WIDTH + bias + i] + Single(1e-12)  # denormal numbers are slow
        momentum[row + i] = fast * momentum[row + i] + (1 - fast) * slope
        variance[row + i] = slow * variance[row + i] + (1 - slow) * slope * slope
        change = step * momentum[row + i] / (sqrt(variance[row + i]) + Single(1e-2)) + decay * weights[row + i]
        weights[row + i] -= change
        shifts[bias + i] += centre * change
        gradient[row + i] = 0


@helper
def take_step(
    net: Parameters, rows: int, count: int, rate: float, state_rate: float, decay: float, shifts: Singles
) -> int:
    """By the gradient of so many samples, which it clears. Rows that none of them used stay as they are.

    `shifts` has four rows: for those of the two biases, and then for their gradients.
    """
    for i in range(2 * WIDTH):
        shifts[i], shifts[2 * WIDTH + i] = 0, net.gradient[i]
    for index in range(rows):
        is_common = index < Rows.INPUTS
        if is_common or net.uses[index] != 0:
            net.updates[index] += 1
            own = rate * (_COMMON_RATE if is_common else state_rate if net.totals[index] != 0 else 1.0)
            step = own * sqrt(1 - exp(_LOG_OF_SLOW * net.updates[index])) / (1 - exp(_LOG_OF_FAST * net.updates[index]))
            bias, mean = _SECOND_BIAS_ROW if is_common else _FIRST_BIAS_ROW, net.totals[index] / count
            shrinking = 0.0 if is_common else decay * own
            _adam(
                net.weights,
                net.gradient,
                net.momentum,
                net.variance,
                shifts,
                index * WIDTH,
                bias,
                mean,
                step,
                shrinking,
            )
            net.totals[index] = net.uses[index] = 0
    add_row(net.weights, _FIRST_BIAS_ROW, shifts, _FIRST_BIAS_ROW, 1)
    add_row(net.weights, _SECOND_BIAS_ROW, shifts, _SECOND_BIAS_ROW, 1)
    return rows
