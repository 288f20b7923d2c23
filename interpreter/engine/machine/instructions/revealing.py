"""Instructions that show pieces, and ask who knows them."""

from interpreter.engine.machine.instructions.instruction_set import Op, instruction
from interpreter.engine.machine.state.accessors import seat_bit, zone_of
from interpreter.engine.machine.state.basics import put, spend, value
from interpreter.engine.machine.state.event_layout import Event
from interpreter.engine.machine.state.events import (
    begin,
    finish,
    identifiers,
    log_room,
    recording,
    shown_to,
    write,
    write_piece_for,
)
from interpreter.engine.machine.state.knowledge import (
    learn,
    learn_from_private,
    mark_pieces,
    spend_on_searches,
    tell_field,
)
from interpreter.engine.machine.state.layout import EVERYTHING, STOP, Cell, Code, Piece, Seen
from interpreter.engine.machine.state.live_hooks import update_live
from interpreter.engine.machine.state.zones import lies_in_a_row, visibility
from interpreter.engine.machine.subset import Cells


@instruction(Op.REVEAL)
def reveal(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    group, seats, field_mask = value(code, cells, pc + 1), value(code, cells, pc + 2), code[pc + 3]
    pieces = mark_pieces(cells, pc, group) if log_room(code, cells, log, pc, cells[group]) else STOP
    if pieces == STOP or not spend_on_searches(code, cells, pc, pieces):
        return STOP
    for i in range(1, cells[pieces] + 1):
        piece = cells[pieces + i]
        if field_mask != 0:
            tell_field(code, cells, piece, field_mask, seats)
        else:
            if visibility(code, cells, zone_of(cells, piece)) == Seen.PRIVATE:
                learn_from_private(code, cells, log, piece, seats, True)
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
