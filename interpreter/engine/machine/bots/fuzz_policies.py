"""Bots with one-track minds. They reach corners that even-handed random play almost never does."""

from enum import IntEnum

from interpreter.engine.machine.basics import row_of
from interpreter.engine.machine.chance import below, bits, stream
from interpreter.engine.machine.layout import (
    CHOICES,
    E_SHAPE,
    NO_VALUE,
    NOTHING,
    O_ENTRY,
    O_VALUE,
    OFFERS,
    PIECE,
    PLAYER,
)
from interpreter.engine.machine.offers import offer_at
from interpreter.engine.machine.subset import Cells, helper


class Habit(IntEnum):
    NONE = 0
    FIRST = 1
    LAST = 2
    ONE_ENTRY = 3  # its favourite entry of each menu, with any candidate
    ONE_CHOICE = 4  # the same candidate too
    LEANING = 5  # likes some entries better than others
    BUSY = 6  # takes no plain entry, such as "Pass", while there is one with a candidate
    MIXED = 7  # each seat has one of the others


_WHIM_BITS = 24


@helper
def _liking(code: Cells, cells: Cells, habit: int, taste: int, offer: int) -> int:
    """On a scale where a whim has _WHIM_BITS bits."""
    entry, item = cells[offer + O_ENTRY], cells[offer + O_VALUE]
    if habit == Habit.BUSY:
        return int(code[entry + E_SHAPE] != NO_VALUE) << _WHIM_BITS
    if habit == Habit.LEANING:
        return bits(taste, entry) >> (32 - _WHIM_BITS)
    if habit == Habit.ONE_ENTRY:
        return bits(taste, entry) << _WHIM_BITS
    if code[entry + E_SHAPE] == PIECE and item != NOTHING:
        item = row_of(code, cells, item)
    return bits(taste, bits(taste, entry) + item) << _WHIM_BITS


@helper
def habit_pick(code: Cells, cells: Cells, habit: int, source: int) -> int:
    """`source` is the game's own, and settles which entries are the favourites, and how often the habit is broken."""
    count, mixed = cells[cells[OFFERS]], habit == Habit.MIXED
    taste = stream(source, source >> 31, -cells[PLAYER] if mixed else 0)
    whims = stream(source, source >> 31, cells[CHOICES] + 1)
    if mixed:
        habit = below(taste, -1, Habit.MIXED.value)
    lapses = (1 << 3 * below(taste, -2, 3)) >> 2  # 0, 2 or 16 choices in 64
    if habit == Habit.NONE or below(whims, -1, 64) < lapses:
        return below(whims, -2, count)
    if habit == Habit.FIRST:
        return 0
    if habit == Habit.LAST:
        return count - 1
    pick, best = 0, -1
    for index in range(count):
        liking = _liking(code, cells, habit, taste, offer_at(cells, index)) + (bits(whims, index) >> (32 - _WHIM_BITS))
        if liking > best:
            pick, best = index, liking
    return pick
