"""Runs a network on the state that waits for a choice: what it is worth to the chooser, and the odds of each offer.

The state's inputs go through two layers. The second half of the second gives the value. An offer's inputs give a row
whose first half is added to the first half of that layer, and whose second half then weighs it into the offer's logit.
"""

from interpreter.engine.machine.state.accessors import offer_count
from interpreter.engine.machine.state.chance import bits, signed
from interpreter.engine.machine.subset import Cells, by_hand, helper, long_loops
from interpreter.engine.network.inputs import list_offer_inputs, list_state_inputs, offer_name
from interpreter.engine.network.layout import (
    CERTAIN,
    HALF,
    MOST_INPUTS,
    ONE,
    SUM_BITS,
    WEIGHT_BITS,
    WIDTH,
    Buffer,
    Net,
    NetworkArrays,
    Rows,
    Sample,
    Samples,
)

LOGIT_BITS = 16  # after the point
_LARGEST_LOGIT = 1 << 29


@helper
def _weight(networks: Cells, weights: int, row: int, i: int) -> int:
    """Of a row that is not a bias."""
    pair = networks[weights + (row + Rows.VALUE) * HALF + i % HALF]
    return pair >> 16 if i >= HALF else ((pair & 0xFFFF) ^ 0x8000) - 0x8000


@helper
@by_hand
def sum_rows(buffer: Cells, sums: int, networks: Cells, weights: int, end: int) -> None:
    """Adds those that the inputs name."""
    for i in range(WIDTH):
        total = buffer[sums + i]
        for at in range(Buffer.INPUTS, end, 2):
            if buffer[at] >= 0:
                total += _weight(networks, weights, buffer[at], i) * buffer[at + 1]
        buffer[sums + i] = signed(total)


@helper
def _fill_layer(buffer: Cells, sums: int, networks: Cells, weights: int, end: int, bias: int) -> None:
    """`bias` is a row, or negative for none."""
    for i in range(WIDTH):
        buffer[sums + i] = signed(networks[weights + bias * WIDTH + i] * ONE) if bias >= 0 else 0
    sum_rows(buffer, sums, networks, weights, end)


@helper
def slot_for(networks: Cells, net: int, key: int) -> int:
    """The one that holds the key, or else the free one where it belongs."""
    mask = networks[net + Net.MASK]
    index = (key >> 1) & mask
    while networks[net + Net.SLOTS + 2 * index] != key and networks[net + Net.SLOTS + 2 * index] != 0:
        index = (index + 1) & mask
    return net + Net.SLOTS + 2 * index


@helper
@long_loops
def _sum_inputs(buffer: Cells, sums: int, networks: Cells, net: int, samples: Cells, bias: int) -> None:
    """It also adds them to the samples, if any are wanted."""
    weights, end = net + networks[net + Net.WEIGHTS], buffer[Buffer.END]
    for at in range(Buffer.INPUTS, end, 2):
        slot = slot_for(networks, net, buffer[at])
        buffer[at] = networks[slot + 1] if networks[slot] != 0 else -buffer[at]
    _fill_layer(buffer, sums, networks, weights, end, bias)
    if has_sample_room(samples):
        start = samples[Samples.END]
        samples[start], samples[Samples.END] = (end - Buffer.INPUTS) // 2, start + 1 + end - Buffer.INPUTS
        for i in range(end - Buffer.INPUTS):
            samples[start + 1 + i] = buffer[Buffer.INPUTS + i]


@helper
def has_sample_room(samples: Cells) -> bool:
    return samples[Samples.END] + Sample.INPUTS + 2 * MOST_INPUTS + 2 <= samples[Samples.SIZE]


@helper
def judge_state(code: Cells, cells: Cells, network: NetworkArrays, no_log: Cells, net: int) -> int:
    """Gives its value, with LOGIT_BITS after the point, and leaves the second layer ready for the offers."""
    networks, buffer, samples = network.networks, network.buffer, network.samples
    weights = net + networks[net + Net.WEIGHTS]
    list_state_inputs(code, cells, network, no_log)
    _sum_inputs(buffer, Buffer.FIRST_LAYER, networks, net, samples, Rows.FIRST_BIAS)
    end = Buffer.INPUTS
    for i in range(WIDTH):
        buffer[end], buffer[end + 1] = Rows.SECOND_LAYER + i, buffer[Buffer.FIRST_LAYER + i] >> WEIGHT_BITS
        end += 2 * int(buffer[end + 1] > 0)
    _fill_layer(buffer, Buffer.SECOND_LAYER, networks, weights, end, Rows.SECOND_BIAS)
    value = _weight(networks, weights, Rows.VALUE, 0) << SUM_BITS
    for i in range(HALF, WIDTH):
        value += max(0, buffer[Buffer.SECOND_LAYER + i]) * _weight(networks, weights, Rows.VALUE, i)
    return max(-_LARGEST_LOGIT, min(value >> (SUM_BITS + WEIGHT_BITS - LOGIT_BITS), _LARGEST_LOGIT))


@helper
def score_offers(code: Cells, cells: Cells, network: NetworkArrays, no_log: Cells, net: int, nudges: int) -> None:
    """Leaves each offer's logit among the odds. In training, `nudges` may be a stream that shifts a few of them."""
    plan, networks, buffer, samples = network.plan, network.networks, network.buffer, network.samples
    for index in range(offer_count(cells)):
        logit = 0
        if nudges != 0:
            drawn = bits(nudges, offer_name(code, cells, plan, index))
            size = samples[Samples.NUDGE] << LOGIT_BITS
            logit = 0 if (drawn >> 1) % samples[Samples.NUDGED_OFFERS] != 0 else size if drawn & 1 != 0 else -size
        if has_sample_room(samples):
            samples[samples[Samples.END]] = logit
            samples[Samples.END] += 1
        list_offer_inputs(code, cells, network, no_log, index)
        _sum_inputs(buffer, Buffer.OFFER, networks, net, samples, -1)
        total = 0
        for i in range(HALF):
            unit = max(0, buffer[Buffer.SECOND_LAYER + i] + buffer[Buffer.OFFER + i])
            total += (unit >> 8) * buffer[Buffer.OFFER + HALF + i]
        logit += (total >> (2 * SUM_BITS - 8 - LOGIT_BITS)) * networks[net + Net.SHARPNESS] >> 4
        buffer[buffer[Buffer.ODDS] + index] = max(-_LARGEST_LOGIT, min(logit, _LARGEST_LOGIT))


@helper
def _decay(gap: int) -> float:
    """e to the minus this logit, by the four operations alone."""
    small = min(gap, 32 << LOGIT_BITS) / (256 << LOGIT_BITS)
    result = 1.0 - small * (1.0 - small * (0.5 - small / 6.0))
    for _ in range(8):
        result *= result
    return result


@helper
def draw_pick(buffer: Cells, count: int, drawn: int) -> int:
    """Turns the logits into odds, and picks by them with 32 random bits."""
    odds, best, total = buffer[Buffer.ODDS], 0, 0.0
    for index in range(count):
        best = index if buffer[odds + index] > buffer[odds + best] else best
    highest = buffer[odds + best]
    for index in range(count):
        buffer[odds + index] = int(CERTAIN * _decay(highest - buffer[odds + index]))
        total += buffer[odds + index]
    left, pick = drawn >> 2, -1
    for index in range(count):
        buffer[odds + index] = int(CERTAIN * (buffer[odds + index] / total))
        left -= buffer[odds + index]
        pick = index if pick < 0 and left < 0 else pick
    return pick if pick >= 0 else best
