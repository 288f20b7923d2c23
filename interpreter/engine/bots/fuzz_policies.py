"""Bots with one-track minds. They reach corners that even-handed random play almost never does."""

from enum import IntEnum

from interpreter.engine.machine.state.accessors import offer_at, offer_count, row_of
from interpreter.engine.machine.state.chance import below, bits, stream
from interpreter.engine.machine.state.layout import NO_VALUE, NOTHING, PIECE, Cell, Entry, Offer
from interpreter.engine.machine.subset import Cells, helper


class FuzzPolicy(IntEnum):
    NONE = 0
    FIRST = 1
    LAST = 2
    ONE_ENTRY = 3  # its favourite entry of each menu, with any candidate
    ONE_CHOICE = 4  # the same candidate too
    LEANING = 5  # likes some entries better than others
    BUSY = 6  # takes no plain entry, such as "Pass", while there is one with a candidate
    MIXED = 7  # each seat has one of the others


_NOISE_BITS = 24


@helper
def _liking(code: Cells, cells: Cells, policy: int, favourites: int, offer: int) -> int:
    """On a scale where a unit of noise has _NOISE_BITS bits."""
    entry, item = cells[offer + Offer.ENTRY], cells[offer + Offer.VALUE]
    if policy == FuzzPolicy.BUSY:
        return int(code[entry + Entry.SHAPE] != NO_VALUE) << _NOISE_BITS
    if policy == FuzzPolicy.LEANING:
        return bits(favourites, entry) >> (32 - _NOISE_BITS)
    if policy == FuzzPolicy.ONE_ENTRY:
        return bits(favourites, entry) << _NOISE_BITS
    if code[entry + Entry.SHAPE] == PIECE and item != NOTHING:
        item = row_of(code, cells, item)
    return bits(favourites, bits(favourites, entry) + item) << _NOISE_BITS


@helper
def policy_pick(code: Cells, cells: Cells, policy: int, rng: int) -> int:
    """`rng` is the game's own, and settles which entries are the favourites, and how often the policy is broken."""
    count, mixed = offer_count(cells), policy == FuzzPolicy.MIXED
    favourites = stream(rng, rng >> 31, -cells[Cell.PLAYER] if mixed else 0)
    noise = stream(rng, rng >> 31, cells[Cell.CHOICES] + 1)
    if mixed:
        policy = below(favourites, -1, FuzzPolicy.MIXED.value)
    lapses = (1 << 3 * below(favourites, -2, 3)) >> 2  # 0, 2 or 16 choices in 64
    if policy == FuzzPolicy.NONE or below(noise, -1, 64) < lapses:
        return below(noise, -2, count)
    if policy == FuzzPolicy.FIRST:
        return 0
    if policy == FuzzPolicy.LAST:
        return count - 1
    pick, best = 0, -1
    for index in range(count):
        preference = _liking(code, cells, policy, favourites, offer_at(cells, index)) + (
            bits(noise, index) >> (32 - _NOISE_BITS)
        )
        if preference > best:
            pick, best = index, preference
    return pick
