"""Moves the weights by their gradient, with Adam."""

from math import log, sqrt

from interpreter.engine.learning.logarithms import exp
from interpreter.engine.learning.rows import FIRST_BIAS_ROW, SECOND_BIAS_ROW, Parameters, add_row
from interpreter.engine.machine.subset import Single, Singles, helper
from interpreter.engine.network.layout import WIDTH, Rows

_COMMON_RATE = 0.4  # for the rows that every sample uses, as a share of that for inputs
_FAST_DECAY, _SLOW_DECAY = 0.9, 0.99
_LOG_OF_FAST, _LOG_OF_SLOW = log(_FAST_DECAY), log(_SLOW_DECAY)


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
            bias, mean = SECOND_BIAS_ROW if is_common else FIRST_BIAS_ROW, net.totals[index] / count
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
    add_row(net.weights, FIRST_BIAS_ROW, shifts, FIRST_BIAS_ROW, 1)
    add_row(net.weights, SECOND_BIAS_ROW, shifts, SECOND_BIAS_ROW, 1)
    return rows
