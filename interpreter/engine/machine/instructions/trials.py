"""Experiments on one card or action for one seat. A game is as usual until its trial first bites.

`Cell.TRIAL_ROW` is the card. `Cell.TRIAL_OTHER` is a second card that is barred with it, or the card that takes its
place, or NOTHING. For an action, the row is NOTHING, and the other is a group of menu entries in the program.
"""

from interpreter.engine.machine.instructions.at_once import choices_seen
from interpreter.engine.machine.instructions.tuples import named_count, named_piece, part_at, tuple_of
from interpreter.engine.machine.state.accessors import offer_at, offer_count, offer_shape, row_of
from interpreter.engine.machine.state.basics import copy_cells
from interpreter.engine.machine.state.layout import NOTHING, TUPLE, Cell, Offer, Piece
from interpreter.engine.machine.state.live_hooks import change_row
from interpreter.engine.machine.state.lookalikes import chooser_knows
from interpreter.engine.machine.subset import Cells, helper, offsets, rare


@offsets
class Way:
    NONE = 0
    BARRED = 1  # it may not be gained, unless nothing else is on offer
    FORCED = 2  # it must be gained, the first time that it can be
    SWAPPED = 3  # each copy turns into the other card as it becomes the seat's


# In the program, a group of these: the offers by which a player gains a card
@offsets
class Gain:
    ENTRY = 0
    WHICH = 1  # with a row, the offer's value; otherwise the part of a tuple that names the card, or 0
    ROW = 2  # NOTHING for the card that the offer names
    SIZE = 3


@helper
def row_gained(code: Cells, cells: Cells, offer: int, index: int) -> int:
    """Through one of the values that it names, from 1. Negative for none."""
    gains, entry = cells[Cell.GAINS], cells[offer + Offer.ENTRY]
    for at in range(gains + 1, gains + 1 + code[gains], Gain.SIZE):
        if code[at + Gain.ENTRY] != entry:
            continue
        if code[at + Gain.ROW] != NOTHING:
            if code[at + Gain.WHICH] == cells[offer + Offer.VALUE]:
                return code[at + Gain.ROW]
            continue
        is_tuple, piece = offer_shape(code, cells, offer) == TUPLE, named_piece(code, cells, offer, index)
        part = part_at(code, cells, entry, tuple_of(cells, offer), index) if is_tuple else 0
        if piece != NOTHING and part == code[at + Gain.WHICH] and chooser_knows(cells, piece):
            return row_of(code, cells, piece)
    return -1


@helper
def _is_tried(code: Cells, cells: Cells, offer: int) -> bool:
    found, other = False, cells[Cell.TRIAL_OTHER]
    if cells[Cell.TRIAL_ROW] == NOTHING:
        for at in range(other + 1, other + 1 + code[other]):
            found = found or code[at] == cells[offer + Offer.ENTRY]
        return found
    for index in range(1, named_count(code, cells, offer) + 1):
        row = row_gained(code, cells, offer, index)
        found = found or row == cells[Cell.TRIAL_ROW] or (row >= 0 and row == other)
    return found


@helper
def _allowed(code: Cells, cells: Cells) -> int:
    count = 0
    for index in range(offer_count(cells)):
        count += int(_is_tried(code, cells, offer_at(cells, index)) == (cells[Cell.TRIAL_WAY] == Way.FORCED))
    return count


@helper
def limit_offers(code: Cells, cells: Cells) -> None:
    """Once the trial has bitten."""
    since, way = choices_seen(cells) + 1 - cells[Cell.TRIAL_FROM], cells[Cell.TRIAL_WAY]
    is_due = since >= 0 if way == Way.BARRED else since == 0 and way == Way.FORCED
    if not is_due or cells[Cell.PLAYER] != cells[Cell.TRIAL_SEAT] or _allowed(code, cells) == 0:
        return
    kept = 0
    for index in range(offer_count(cells)):
        if _is_tried(code, cells, offer_at(cells, index)) == (way == Way.FORCED):
            copy_cells(cells, offer_at(cells, kept), offer_at(cells, index), Offer.SIZE)
            kept += 1
    cells[cells[Cell.OFFERS]] = kept


@helper
def overrules(code: Cells, cells: Cells, pick: int) -> bool:
    """Whether this is the first pick that the trial does not allow. If so, the bot must pick again."""
    way = cells[Cell.TRIAL_WAY]
    if way > Way.FORCED or cells[Cell.TRIAL_FROM] != 0 or cells[Cell.PLAYER] != cells[Cell.TRIAL_SEAT]:
        return False
    if _allowed(code, cells) == 0:
        return False
    is_allowed = _is_tried(code, cells, offer_at(cells, pick)) == (way == Way.FORCED)
    if way == Way.FORCED or not is_allowed:
        cells[Cell.TRIAL_FROM] = choices_seen(cells) + 1
    if not is_allowed:
        limit_offers(code, cells)
    return not is_allowed


@helper
@rare
def swap(code: Cells, cells: Cells, piece: int, holder: int) -> None:
    """Of a piece that has just come to a zone. One that was captured from another player stays as it is."""
    is_its = holder == cells[Cell.TRIAL_SEAT] and cells[piece + Piece.OWNER] == holder
    if is_its and cells[piece + Piece.ROW] == cells[Cell.TRIAL_ROW]:
        change_row(code, cells, piece, cells[Cell.TRIAL_OTHER])
        cells[Cell.TRIAL_FROM] = 1
