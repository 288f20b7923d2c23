"""Proximal policy optimisation, with backpropagation written out. It mirrors network/forward.py in floats."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from interpreter.engine.network.forward import LOGIT_BITS
from interpreter.engine.network.layout import CERTAIN, HALF, ONE, WIDTH, Rows, Sample

Floats = NDArray[Any]
Reals = NDArray[np.float64]
Ints = NDArray[np.int32]

CLIP = 0.2
VALUE_WEIGHT = 0.5
_LARGEST_RATIO = 4.0
_COMMON_RATE = 0.4  # for the rows that every sample uses, as a share of that for inputs
_DECAYS = 0.9, 0.99  # Adam's
_NEGLIGIBLE = 1e-4  # an offer that would change the loss by less is left out of the gradient
_UNIT = 1 << LOGIT_BITS


class Parameters(NamedTuple):
    """By row."""

    weights: Floats
    gradient: Floats
    momentum: Floats
    variance: Floats
    totals: Floats  # of the row's input, over the samples in the gradient
    uses: Floats
    updates: Floats


def find_samples(samples: Ints, starts: Ints, unknown: Ints) -> int:
    """Notes where each begins. Lists some of the keys that have no row, and gives how many."""
    at = found = 0
    for index in range(len(starts)):
        starts[index], inputs = at, at + Sample.INPUTS
        for _ in range(samples[at + Sample.OFFERS] + 1):
            for pair in range(inputs + 1, inputs + 1 + 2 * samples[inputs], 2):
                if samples[pair] < 0 and found < len(unknown):
                    unknown[found] = -samples[pair]
                    found += 1
            inputs += 2 + 2 * samples[inputs]
        at += samples[at + Sample.LENGTH]
    return found


def estimate_advantages(seats: Ints, values: Reals, rewards: Reals, fade: float, out: Reals) -> None:
    """Generalised advantage estimation, along each seat's own choices. `seats` indexes the rewards of all games."""
    following, running = rewards.copy(), np.zeros_like(rewards)
    for index in range(len(seats) - 1, -1, -1):
        seat = seats[index]
        out[index] = running[seat] = following[seat] - values[index] + fade * running[seat]
        following[seat] = values[index]


def add_row(target: Floats, into: int, source: Floats, row: int, times: float) -> None:
    for i in range(WIDTH):
        target[into, i] += source[row, i] * times


def sum_rows(sums: Floats, into: int, weights: Floats, samples: Ints, first: int, end: int) -> None:
    for pair in range(first, end, 2):
        if samples[pair] > 0:
            add_row(sums, into, weights, samples[pair], samples[pair + 1] / ONE)


def _sum_inputs(samples: Ints, at: int, weights: Floats, sums: Floats, into: int) -> int:
    """Gives the address after them."""
    end: int = at + 1 + 2 * samples[at]
    sum_rows(sums, into, weights, samples, at + 1, end)
    return end


def _spread(samples: Ints, at: int, gradient: Floats, uses: Floats, slopes: Floats, row: int) -> None:
    for pair in range(at + 1, at + 1 + 2 * samples[at], 2):
        if samples[pair] > 0:
            add_row(gradient, samples[pair], slopes, row, samples[pair + 1] / ONE)
            uses[samples[pair]] = 1


# The rows of `work`. Each offer's follows.
_FIRST, _SECOND, _FIRST_SLOPE, _SECOND_SLOPE, _OFFER_SLOPE, _OFFERS = range(6)


def _forward(samples: Ints, at: int, weights: Floats, work: Floats, logits: Floats, places: Ints) -> float:
    """Gives the value, and leaves the logarithm of each offer's odds in `logits`."""
    count, zero = samples[at + Sample.OFFERS], weights.dtype.type(0)
    for i in range(WIDTH):
        work[_FIRST, i], work[_SECOND, i] = weights[Rows.FIRST_BIAS, i], weights[Rows.SECOND_BIAS, i]
    at = _sum_inputs(samples, at + Sample.INPUTS, weights, work, _FIRST)
    for i in range(WIDTH):
        if work[_FIRST, i] > 0:
            add_row(work, _SECOND, weights, Rows.SECOND_LAYER + i, work[_FIRST, i])
    value = weights[Rows.VALUE, 0]
    for i in range(HALF, WIDTH):
        value += max(zero, work[_SECOND, i]) * weights[Rows.VALUE, i]
    for offer in range(count):
        row, logit, places[offer] = _OFFERS + offer, weights.dtype.type(samples[at] / _UNIT), at + 1
        for i in range(HALF):
            work[row, i], work[row, HALF + i] = work[_SECOND, i], zero
        at = _sum_inputs(samples, at + 1, weights, work, row)
        for i in range(HALF):
            logit += max(zero, work[row, i]) * work[row, HALF + i]
        logits[offer] = logit
    highest, total = logits[0], 0.0
    for offer in range(count):
        highest = max(highest, logits[offer])
    for offer in range(count):
        total += math.exp(logits[offer] - highest)
    for offer in range(count):
        logits[offer] -= highest + math.log(total)
    return float(value)


def _backward(
    samples: Ints, at: int, net: Parameters, work: Floats, slopes: Floats, places: Ints, error: float
) -> None:
    """`slopes` are those of the loss by each logit, and `error` is that by the value."""
    weights, gradient, totals, uses = net.weights, net.gradient, net.totals, net.uses
    zero, one, off = weights.dtype.type(0), weights.dtype.type(1), weights.dtype.type(error)
    gradient[Rows.VALUE, 0] += off
    for i in range(HALF):
        gradient[Rows.VALUE, HALF + i] += off * max(zero, work[_SECOND, HALF + i])
        work[_SECOND_SLOPE, i] = zero
        work[_SECOND_SLOPE, HALF + i] = off * weights[Rows.VALUE, HALF + i] if work[_SECOND, HALF + i] > 0 else zero
    for offer in range(samples[at + Sample.OFFERS]):
        row, slope = _OFFERS + offer, slopes[offer]
        if slope != 0:
            for i in range(HALF):
                work[_OFFER_SLOPE, i] = slope * work[row, HALF + i] if work[row, i] > 0 else zero
                work[_OFFER_SLOPE, HALF + i] = slope * max(zero, work[row, i])
            for i in range(HALF):
                work[_SECOND_SLOPE, i] += work[_OFFER_SLOPE, i]
            _spread(samples, places[offer], gradient, uses, work, _OFFER_SLOPE)
    add_row(gradient, Rows.SECOND_BIAS, work, _SECOND_SLOPE, one)
    for unit in range(WIDTH):
        slope, row = zero, Rows.SECOND_LAYER + unit
        if work[_FIRST, unit] > 0:
            for i in range(WIDTH):
                slope += weights[row, i] * work[_SECOND_SLOPE, i]
            add_row(gradient, row, work, _SECOND_SLOPE, work[_FIRST, unit])
            totals[row] += work[_FIRST, unit]
        work[_FIRST_SLOPE, unit] = slope
    add_row(gradient, Rows.FIRST_BIAS, work, _FIRST_SLOPE, one)
    at += Sample.INPUTS
    _spread(samples, at, gradient, uses, work, _FIRST_SLOPE)
    for pair in range(at + 1, at + 1 + 2 * samples[at], 2):
        if samples[pair] > 0:
            totals[samples[pair]] += samples[pair + 1] / ONE


def _drop_small_slopes(slopes: Floats, count: int, pick: int) -> None:
    """They must still add up to 0. Adam would follow the least steady drift of all logits until they overflowed."""
    for offer in range(count):
        if offer != pick and abs(slopes[offer]) < _NEGLIGIBLE:
            slopes[pick] += slopes[offer]
            slopes[offer] = 0


def add_gradient(
    samples: Ints,
    starts: Ints,
    advantages: Reals,
    targets: Reals,
    entropy_weight: float,
    curiosity: float,
    net: Parameters,
) -> float:
    """Adds that of the loss over the samples at these starts, and gives the loss."""
    most, loss = 1, 0.0
    for at in starts:
        most = max(most, samples[at + Sample.OFFERS])
    work = np.empty((_OFFERS + most, WIDTH), net.weights.dtype)
    logits, places = np.empty(most, net.weights.dtype), np.empty(most, np.int32)
    for index, at in enumerate(starts):
        count, pick, advantage = samples[at + Sample.OFFERS], samples[at + Sample.PICK], advantages[index]
        error = _forward(samples, at, net.weights, work, logits, places) - targets[index]
        ratio = math.exp(logits[pick]) * CERTAIN / max(1, samples[at + Sample.ODDS])
        clipped, entropy = min(max(ratio, 1 - CLIP), 1 + CLIP), 0.0
        pull = advantage * ratio if ratio * advantage <= clipped * advantage and ratio < _LARGEST_RATIO else 0.0
        for offer in range(count):
            entropy -= math.exp(logits[offer]) * logits[offer]
        loss += (
            VALUE_WEIGHT * error**2 / 2
            - min(min(ratio, _LARGEST_RATIO) * advantage, clipped * advantage)
            - entropy_weight * entropy
        )
        for offer in range(count):
            odds = math.exp(logits[offer])
            loss -= curiosity * logits[offer] / count
            logits[offer] = pull * (odds - (offer == pick)) + entropy_weight * odds * (logits[offer] + entropy)
            logits[offer] += curiosity * (odds - 1 / count)
        _drop_small_slopes(logits, count, pick)
        _backward(samples, at, net, work, logits, places, VALUE_WEIGHT * error)
    return loss


def _adam(net: Parameters, row: int, bias: int, mean: float, rate: float, decay: float, shifts: Floats) -> None:
    """Steps as if the row's input had this mean taken off, so that inputs that seldom vary do not swing every unit."""
    real, weights, gradient, momentum, variance = np.float32, net.weights, net.gradient, net.momentum, net.variance
    net.updates[row] += 1
    fast, slow, centre = real(_DECAYS[0]), real(_DECAYS[1]), real(mean)
    step = real(rate * math.sqrt(1 - slow ** net.updates[row]) / (1 - fast ** net.updates[row]))
    for i in range(WIDTH):
        slope = gradient[row, i] - centre * shifts[2 + bias, i] + real(1e-12)  # denormal numbers are slow
        momentum[row, i] = fast * momentum[row, i] + (real(1) - fast) * slope
        variance[row, i] = slow * variance[row, i] + (real(1) - slow) * slope * slope
        change = (
            step * momentum[row, i] / (np.sqrt(variance[row, i]) + real(1e-2)) + real(decay * rate) * weights[row, i]
        )
        weights[row, i] -= change
        shifts[bias, i] += centre * change
        gradient[row, i] = real(0)
    net.totals[row] = net.uses[row] = 0


def take_step(net: Parameters, count: int, rate: float, state_rate: float, decay: float) -> None:
    """By the gradient of so many samples, which it clears. Rows that none of them used stay as they are."""
    shifts = np.zeros((4, WIDTH), net.weights.dtype)  # of the two biases; then their gradients
    for i in range(WIDTH):
        shifts[2, i], shifts[3, i] = net.gradient[Rows.FIRST_BIAS, i], net.gradient[Rows.SECOND_BIAS, i]
    for row in range(len(net.weights)):
        if row < Rows.INPUTS or net.uses[row] != 0:
            bias = Rows.SECOND_BIAS if row < Rows.INPUTS else Rows.FIRST_BIAS
            share = _COMMON_RATE if row < Rows.INPUTS else state_rate if net.totals[row] != 0 else 1.0
            _adam(net, row, bias, net.totals[row] / count, rate * share, decay * (row >= Rows.INPUTS), shifts)
    for bias in (Rows.FIRST_BIAS, Rows.SECOND_BIAS):
        add_row(net.weights, bias, shifts, bias, net.weights.dtype.type(1))


ENTRY_POINTS = (find_samples, estimate_advantages, add_gradient, take_step)
HELPERS = (add_row, sum_rows, _sum_inputs, _spread, _forward, _backward, _drop_small_slopes, _adam)
