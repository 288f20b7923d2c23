"""Changing a track or an owner."""

from interpreter.engine.machine.instructions.instruction_set import Op, instruction
from interpreter.engine.machine.state.accessors import seat_bit, zone_of
from interpreter.engine.machine.state.basics import not_on_the_table, value
from interpreter.engine.machine.state.event_layout import Event
from interpreter.engine.machine.state.events import begin, finish, log_room, recording, write, write_value
from interpreter.engine.machine.state.layout import EVERYTHING, PIECE, PLAIN, STOP, Cell, Code, Per, Piece, TrackPlan
from interpreter.engine.machine.state.leaving import count_reference
from interpreter.engine.machine.state.zones import holder_of
from interpreter.engine.machine.subset import Cells, helper


@helper
def track_viewers(code: Cells, cells: Cells, plan: int, key: int) -> int:
    if code[plan + TrackPlan.PRIVATE] == 0:
        return code[Code.ALL_SEATS]
    if code[plan + TrackPlan.PER] == Per.PIECE:
        return seat_bit(holder_of(code, cells, zone_of(cells, key)))
    return seat_bit(key) if code[plan + TrackPlan.PER] == Per.PLAYER else 0


@instruction(Op.STORE)
def store(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    plan, key, new = value(code, cells, pc + 1), value(code, cells, pc + 3), value(code, cells, pc + 4)
    address, shape = value(code, cells, pc + 2) + key, code[plan + TrackPlan.SHAPE]
    if recording(log):
        if not log_room(code, cells, log, pc, 2):
            return STOP
        viewers = track_viewers(code, cells, plan, key)
        # That a piece is the one already there might be news to someone, so it is logged even then.
        if cells[address] != new or shape != PLAIN:
            event = begin(log, Event.STORED, pc)
            write(log, plan)
            write(log, viewers)
            write_value(code, cells, log, PIECE if code[plan + TrackPlan.PER] == Per.PIECE else PLAIN, key)
            write_value(code, cells, log, shape, new)
            finish(log, event)
    if shape == PIECE and code[plan + TrackPlan.PRIVATE] == 0:
        count_reference(cells, cells[address], -1)
        count_reference(cells, new, 1)
    cells[Cell.CHANGED] |= code[plan + TrackPlan.READERS] * int(cells[address] != new)
    cells[address] = new
    return pc + 5


@instruction(Op.SET_OWNER)
def set_owner(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    piece = value(code, cells, pc + 1)
    if piece < 0:
        return not_on_the_table(cells, pc, piece)
    cells[piece + Piece.OWNER] = cells[piece + Piece.APPARENT_OWNER] = value(code, cells, pc + 2)
    cells[Cell.CHANGED] = EVERYTHING
    return pc + 3
