"""Who knows which piece is which."""

from interpreter.engine.machine.accessors import is_piece, seat_bit, zone_of, zone_size
from interpreter.engine.machine.basics import not_on_the_table, put, room, spend, value
from interpreter.engine.machine.codes import Event
from interpreter.engine.machine.events import (
    begin,
    finish,
    identifiers,
    log_room,
    recording,
    shown_to,
    write,
    write_piece_for,
)
from interpreter.engine.machine.instructions import Op, instruction
from interpreter.engine.machine.layout import EVERYTHING, NOTHING, STOP, Cell, Code, Piece, Seen, Zone
from interpreter.engine.machine.live_hooks import update_live
from interpreter.engine.machine.subset import Cells, helper
from interpreter.engine.machine.zones import lies_in_a_row, viewers, visibility


@helper
def _record(cells: Cells, log: Cells, piece: int, gained: int, lost: int) -> None:
    event = begin(log, Event.KNEW, 0)
    write(log, cells[piece + Piece.ROW])
    write(log, zone_of(cells, piece))
    write(log, gained)
    write(log, lost)
    write(log, cells[piece + Piece.OWNER])
    write(log, piece)
    finish(log, event)


@helper
def learn(cells: Cells, log: Cells, piece: int, seats: int) -> None:
    gained = seats & ~cells[piece + Piece.KNOWN]
    cells[piece + Piece.KNOWN] |= seats
    if recording(log) and gained != 0:
        _record(cells, log, piece, gained, 0)


@helper
def forget(code: Cells, cells: Cells, log: Cells, piece: int, seats: int) -> None:
    lost = seats & cells[piece + Piece.KNOWN]
    cells[piece + Piece.KNOWN] &= ~seats
    cells[piece + Piece.SHOWN] &= ~seats
    for field_mask in range(piece + code[Code.FIELD_MASKS], piece + code[Code.HOSTED]):
        cells[field_mask] &= ~seats
    if recording(log) and lost != 0:
        _record(cells, log, piece, 0, lost)


@helper
def learn_from_private(code: Cells, cells: Cells, log: Cells, piece: int, seats: int) -> None:
    """Whoever knew of a copy in that zone, other than the marked ones, takes this to be that copy."""
    learners = seats & ~cells[piece + Piece.KNOWN]
    if learners == 0:
        return
    group, row = cells[zone_of(cells, piece) + Zone.GROUP], cells[piece + Piece.ROW]
    for i in range(1, cells[group] + 1):
        other = cells[group + i]
        if cells[other + Piece.ROW] == row and cells[other + Piece.MARK] == 0:
            mistaken = learners & cells[other + Piece.KNOWN]
            forget(code, cells, log, other, mistaken)
            learners &= ~mistaken
    learn(cells, log, piece, seats)


@helper
def show_top(code: Cells, cells: Cells, log: Cells, zone: int) -> None:
    group = cells[zone + Zone.GROUP]
    if visibility(code, cells, zone) == Seen.TOP_ONLY and cells[group] > 0:
        top = cells[group + cells[group]]
        if cells[top + Piece.FACE_DOWN] == 0:
            learn(cells, log, top, code[Code.ALL_SEATS])


@helper
def show_attachments(code: Cells, cells: Cells, log: Cells) -> None:
    """A piece that changes hands takes its private zones with it."""
    for piece in range(code[Code.PIECES], cells[Cell.PIECES_END], code[Code.PIECE_SIZE]):
        if is_piece(code, cells, piece) and cells[piece + Piece.FACE_DOWN] == 0:
            learn(cells, log, piece, viewers(code, cells, zone_of(cells, piece)))


@helper
def mark_pieces(cells: Cells, pc: int, group: int) -> int:
    """Marks the pieces of a group, and lists each once above the stack. Gives that list, or STOP."""
    if not room(cells, pc, cells[group] + 1):
        return STOP
    marked, count = cells[Cell.SP], 0
    for i in range(1, cells[group] + 1):
        piece = cells[group + i]
        if piece >= 0 and cells[piece + Piece.MARK] == 0:
            cells[piece + Piece.MARK] = 1
            count += 1
            cells[marked + count] = piece
        elif NOTHING < piece < 0:
            return not_on_the_table(cells, pc, piece)
    cells[marked] = count
    return marked


@helper
def spend_on_searches(code: Cells, cells: Cells, pc: int, pieces: int) -> bool:
    """Each of these pieces may be looked for in its zone, unless that is hidden."""
    work = 0
    for i in range(1, cells[pieces] + 1):
        zone = zone_of(cells, cells[pieces + i])
        if visibility(code, cells, zone) != Seen.HIDDEN:
            work += zone_size(cells, zone) // 16
    return spend(cells, pc, work)


@instruction(Op.REVEAL)
def reveal(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    group, seats, field_mask = value(code, cells, pc + 1), value(code, cells, pc + 2), code[pc + 3]
    pieces = mark_pieces(cells, pc, group) if log_room(code, cells, log, pc, cells[group]) else STOP
    if pieces == STOP or not spend_on_searches(code, cells, pc, pieces):
        return STOP
    for i in range(1, cells[pieces] + 1):
        piece = cells[pieces + i]
        if field_mask != 0:
            cells[piece + field_mask] |= seats
        else:
            if visibility(code, cells, zone_of(cells, piece)) == Seen.PRIVATE:
                learn_from_private(code, cells, log, piece, seats)
            learn(cells, log, piece, seats)
            cells[piece + Piece.SHOWN] = shown_to(cells, piece) | seats
            cells[piece + Piece.SHOWN_AT] = cells[Cell.MOMENT]
            if seats == code[Code.ALL_SEATS]:
                cells[piece + Piece.FACE_DOWN] = 0
                update_live(code, cells, piece)
        if recording(log):
            event = begin(log, Event.REVEALED, pc)
            write(log, seats)
            write(log, code[pc + 4])
            has_a_place = lies_in_a_row(code, cells, zone_of(cells, piece))
            write_piece_for(code, cells, log, piece, identifiers(code, cells, piece), has_a_place)
            finish(log, event)
    for i in range(1, cells[pieces] + 1):
        cells[cells[pieces + i] + Piece.MARK] = 0
    cells[Cell.CHANGED] = EVERYTHING
    return pc + 5


@instruction(Op.KNOWS)
def knows(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    seat, group = seat_bit(value(code, cells, pc + 2)), value(code, cells, pc + 3)
    known = seat
    for i in range(1, cells[group] + 1):
        if cells[group + i] >= 0:
            known &= cells[cells[group + i] + Piece.KNOWN]
    put(code, cells, pc, 1 if known != 0 and cells[group] > 0 else 0)
    return pc + 4 if spend(cells, pc, cells[group]) else STOP
