"""Compares what one seat sees of two events, or of two tables. Of a table it must see no more than a view shows."""

from interpreter.engine.machine.state.accessors import has_seat, offer_at, offer_count, row_of, zone_of
from interpreter.engine.machine.state.codes import Status
from interpreter.engine.machine.state.event_layout import EventAt
from interpreter.engine.machine.state.layout import (
    NOTHING,
    PIECE,
    PLAIN,
    ZONE,
    Cell,
    Code,
    Entry,
    Frame,
    Offer,
    Piece,
    Seen,
    TrackPlan,
    Zone,
)
from interpreter.engine.machine.state.redaction import Form, Signs, folded, look_of, redact
from interpreter.engine.machine.state.zones import holder_of, list_pieces, visibility
from interpreter.engine.machine.subset import Cells, helper
from interpreter.engine.worlds.workspace import MOST_SIGNS, Guess, Look, Work

SAME = -1


@helper
def is_identical(history: Cells, real: int, log: Cells, event: int) -> bool:
    length, same = history[real + EventAt.LENGTH], 0
    while same < length and history[real + same] == log[event + same]:
        same += 1
    return same == length


@helper
def difference(code: Cells, history: Cells, real: int, log: Cells, event: int, workspace: Cells) -> int:
    """How far two events look the same, or SAME. Where they part, `Work.SIGNS` tells what each has."""
    if is_identical(history, real, log, event):
        return SAME
    wanted, found = workspace[Work.SIGNS], workspace[Work.SIGNS] + Signs.FIRST + Signs.SIZE * MOST_SIGNS
    workspace[wanted + Signs.ROOM] = workspace[found + Signs.ROOM] = MOST_SIGNS
    for side in range(2):
        signs = found if side else wanted
        redact(code, log if side else history, event if side else real, workspace[Work.SEAT], workspace, signs)
    count = min(workspace[wanted + Signs.COUNT], workspace[found + Signs.COUNT])
    for index in range(count):
        sign, other = wanted + Signs.FIRST + Signs.SIZE * index, found + Signs.FIRST + Signs.SIZE * index
        form, number = workspace[sign + Signs.FORM], workspace[sign + Signs.NUMBER]
        other_form, other_number = workspace[other + Signs.FORM], workspace[other + Signs.NUMBER]
        if form != other_form or look_of(code, form, number) != look_of(code, other_form, other_number):
            workspace[Work.HINT_FORM] = (
                Guess.ROW if form == Form.ROW else Guess.NUMBER if form == Form.VALUE else Guess.ANY
            )
            workspace[Work.HINT], workspace[Work.WRONG_ROW] = (
                number,
                other_number if other_form == Form.ROW else NOTHING,
            )
            return index
    return SAME if workspace[wanted + Signs.COUNT] == workspace[found + Signs.COUNT] else count


@helper
def _marks(code: Cells, cells: Cells, piece: int, seat: int) -> int:
    """All that the seat sees of a piece but its name."""
    zone = zone_of(cells, piece)
    total = folded(zone if zone < code[Code.PIECES] else cells[zone + Zone.PLAN], cells[piece + Piece.FACE_DOWN])
    for index in range(code[Code.HOSTED] - code[Code.FIELD_MASKS]):
        if has_seat(cells[piece + code[Code.FIELD_MASKS] + index], seat):
            total = folded(total, code[code[code[Code.REVEALED_FIELDS] + 1 + index] + cells[piece + Piece.ROW]])
    if has_seat(cells[piece + Piece.KNOWN], seat) or not Seen.PRIVATE <= visibility(code, cells, zone) <= Seen.HIDDEN:
        for index in range(code[code[Code.PIECE_TRACKS]]):
            plan = code[code[Code.PIECE_TRACKS] + 1 + index]
            if code[plan + TrackPlan.PRIVATE] == 0 or holder_of(code, cells, zone) == seat:
                held = cells[piece + Piece.EXTRA + index]
                total = folded(total, held if code[plan + TrackPlan.SHAPE] == PLAIN else int(held == NOTHING))
    return total


@helper
def _asked(code: Cells, cells: Cells, seat: int) -> int:
    total = cells[Cell.STATUS]
    for each in range(1, code[Code.SEATS] + 1):
        total = folded(total, cells[Cell.PAYOFFS + each])
    if cells[Cell.STATUS] != Status.CHOOSING:
        return total
    for index in range(offer_count(cells) if cells[Cell.PLAYER] == seat else 0):
        offer = offer_at(cells, index)
        entry, item = cells[offer + Offer.ENTRY], cells[offer + Offer.VALUE]
        if code[entry + Entry.SHAPE] == PIECE and item != NOTHING:
            item = row_of(code, cells, item) if item < 0 or has_seat(cells[item + Piece.KNOWN], seat) else -1
        elif code[entry + Entry.SHAPE] == ZONE and item >= code[Code.PIECES]:
            item = cells[item + Zone.PLAN]
        total = folded(folded(total, code[entry + Entry.LABEL]), item)
    return folded(folded(total, cells[Cell.PLAYER]), cells[cells[Cell.FP] + Frame.TURN])


@helper
def describe_table(code: Cells, cells: Cells, workspace: Cells, looks: int) -> int:
    """Writes a `Look` for each piece that has a place, and one for all else. Gives their end. It uses the stack."""
    seat, pieces, unplaced = workspace[Work.SEAT], cells[Cell.SP], 0
    list_pieces(code, cells, pieces)
    for i in range(1, cells[pieces] + 1):
        piece = cells[pieces + i]
        zone, marks = zone_of(cells, piece), _marks(code, cells, piece, seat)
        row = cells[piece + Piece.ROW] if has_seat(cells[piece + Piece.KNOWN], seat) else NOTHING
        if visibility(code, cells, zone) == Seen.PRIVATE and holder_of(code, cells, zone) != seat:
            unplaced += folded(marks, row)
        else:
            workspace[looks + Look.ROW], workspace[looks + Look.MARKS] = row, marks
            workspace[looks + Look.PIECE] = piece
            looks += Look.SIZE
    workspace[looks + Look.ROW] = NOTHING + 1
    workspace[looks + Look.MARKS] = folded(unplaced, _asked(code, cells, seat))
    return looks + Look.SIZE
