"""A learned bot's networks, as Python holds them and as the machine takes them."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from interpreter.engine.machine.state import memory
from interpreter.engine.network.forward import slot_for
from interpreter.engine.network.layout import HALF, WEIGHT_BITS, WIDTH, Net, Rows

BIAS_ROWS, COMMON_ROWS, ROW_WIDTH, WEIGHT_UNIT = Rows.VALUE, Rows.INPUTS, WIDTH, 1 << WEIGHT_BITS


@attrs.frozen(eq=False)
class Network:
    keys: NDArray[np.int32]  # of its inputs: positive, and all different
    weights: NDArray[np.int32]  # COMMON_ROWS rows, and then one for each key; all but the BIAS_ROWS fit in 16 bits
    scale: int  # the payoff that has a value of 1, in sixteenths
    sharpness: int = 16  # what its logits are multiplied by, in sixteenths


class KeyTable:
    """The start of a network in the machine."""

    def __init__(self) -> None:
        self.keys: list[int] = []
        self._cells = self._empty()

    def _empty(self) -> array[int]:
        slots = 1 << (3 * len(self.keys) + 64).bit_length()
        cells = memory.zeros(Net.SLOTS + 2 * slots)
        cells[Net.MASK], cells[Net.WEIGHTS] = slots - 1, len(cells)
        return cells

    def add(self, keys: Sequence[int]) -> None:
        first = len(self.keys)
        self.keys += keys
        if 3 * len(self.keys) > self._cells[Net.MASK]:
            first, self._cells = 0, self._empty()
        for row, key in enumerate(self.keys[first:], COMMON_ROWS + first):
            slot = slot_for(self._cells, 0, key)
            self._cells[slot], self._cells[slot + 1] = key, row

    def with_weights(self, weights: NDArray[Any], scale: int, sharpness: int = 16) -> array[int]:
        whole = weights.astype(np.int32)
        pairs = whole[BIAS_ROWS:, :HALF] & 0xFFFF | whole[BIAS_ROWS:, HALF:] << 16
        cells = self._cells + array("i", whole[:BIAS_ROWS].tobytes() + pairs.tobytes())
        cells[Net.SCALE], cells[Net.SHARPNESS] = scale, sharpness
        return cells


def for_machine(network: Network) -> array[int]:
    table = KeyTable()
    table.add(network.keys.tolist())
    return table.with_weights(network.weights, network.scale, network.sharpness)
