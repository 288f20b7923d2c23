"""Experiments on one card for one seat, whatever the rules are. A game is as usual until its trial first bites."""

from interpreter.engine.machine.instructions.at_once import choices_seen
from interpreter.engine.machine.instructions.tuples import named_count, named_piece, part_at, tuple_of
from interpreter.engine.machine.state.accessors import offer_at, offer_count, offer_shape, row_of
from interpreter.engine.machine.state.basics import copy_cells
from interpreter.engine.machine.state.layout import NOTHING, TUPLE, Cell, Offer, Piece, Zone
from interpreter.engine.machine.state.lookalikes import chooser_knows
from interpreter.engine.machine.state.zones import holder_of
from interpreter.engine.machine.subset import Cells, helper, offsets


@offsets
class Way:
    NONE = 0
    BARRED = 1  # it may not be gained, unless nothing else is on offer
    FORCED = 2  # it must be gained, the first time that it can be
    REMOVED = 3  # it is left out of the seat's deck
    UNDRAWN = 4  # the seat draws another in its place from a shared pile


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
def _gains_it(code: Cells, cells: Cells, offer: int) -> bool:
    found = False
    for index in range(1, named_count(code, cells, offer) + 1):
        found = found or row_gained(code, cells, offer, index) == cells[Cell.TRIAL_ROW]
    return found


@helper
def _allowed(code: Cells, cells: Cells) -> int:
    count = 0
    for index in range(offer_count(cells)):
        count += int(_gains_it(code, cells, offer_at(cells, index)) == (cells[Cell.TRIAL_WAY] == Way.FORCED))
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
        if _gains_it(code, cells, offer_at(cells, index)) == (way == Way.FORCED):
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
    is_allowed = _gains_it(code, cells, offer_at(cells, pick)) == (way == Way.FORCED)
    if way == Way.FORCED or not is_allowed:
        cells[Cell.TRIAL_FROM] = choices_seen(cells) + 1
    if not is_allowed:
        limit_offers(code, cells)
    return not is_allowed


@helper
def is_left_out(cells: Cells, row: int, holder: int, deck_size: int) -> bool:
    """Not a single piece that is made during play, since the rules may count on it."""
    is_its = cells[Cell.TRIAL_WAY] == Way.REMOVED and row == cells[Cell.TRIAL_ROW] and holder == cells[Cell.TRIAL_SEAT]
    if not is_its or (deck_size == 1 and cells[Cell.CHOICES] > 0):
        return False
    cells[Cell.TRIAL_FROM] = 1
    return True


@helper
def bury(code: Cells, cells: Cells, source: int, count: int, target: int) -> None:
    """Before a draw: each copy that the seat would get changes places with the lowest other card that nobody knows."""
    if holder_of(code, cells, source) != NOTHING or holder_of(code, cells, target) != cells[Cell.TRIAL_SEAT]:
        return
    group, low = cells[source + Zone.GROUP], 1
    first = max(1, cells[group] - count + 1)
    for at in range(group + first, group + cells[group] + 1):
        if _is_it(cells, cells[at]) and cells[cells[at] + Piece.KNOWN] == 0:
            while low < first and (_is_it(cells, cells[group + low]) or cells[cells[group + low] + Piece.KNOWN] != 0):
                low += 1
            if low < first:
                cells[at], cells[group + low] = cells[group + low], cells[at]
                cells[Cell.TRIAL_FROM] = 1


@helper
def _is_it(cells: Cells, piece: int) -> bool:
    return cells[piece + Piece.ROW] == cells[Cell.TRIAL_ROW]
