"""Instructions that ask about zones."""

from interpreter.engine.machine.instructions.instruction_set import Op, instruction
from interpreter.engine.machine.state.accessors import is_piece, zone_of, zone_size
from interpreter.engine.machine.state.basics import cut, fail, new_group, not_on_the_table, put, spend, value
from interpreter.engine.machine.state.codes import Fault
from interpreter.engine.machine.state.layout import NOTHING, STOP, Cell, Code, Per, Zone, ZonePlan
from interpreter.engine.machine.state.zones import (
    PIECE_CELLS_PER_WORK,
    add_zone,
    holder_of,
    host_of,
    list_pieces,
    piece_count,
)
from interpreter.engine.machine.subset import Cells, helper


@helper
def _any_carries(code: Cells, cells: Cells, offset: int) -> bool:
    piece = code[Code.PIECES]
    while piece < cells[Cell.PIECES_END]:
        if is_piece(code, cells, piece) and zone_size(cells, piece + offset) > 0:
            return True
        piece += code[Code.PIECE_SIZE]
    return False


@instruction(Op.EVERY)
def every(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    plan, kind = code[pc + 2], code[pc + 3]
    group = new_group(cells, pc, piece_count(code, cells))
    if group == STOP:
        return STOP
    kept = 0
    if plan != NOTHING and code[plan + ZonePlan.PER] != Per.PIECE:
        for i in range(code[plan + ZonePlan.COUNT]):
            kept = add_zone(cells, group + kept, code[plan + ZonePlan.FIRST] + i * Zone.SIZE) - group
    elif plan == NOTHING or _any_carries(code, cells, code[plan + ZonePlan.FIRST]):
        list_pieces(code, cells, group)
        kept = cells[group] if kind == NOTHING else 0
        for i in range(kept + 1, cells[group] + 1):
            piece = cells[group + kept + 1] = cells[group + i]
            found = cells[zone_of(cells, piece) + Zone.PLAN]
            kept += int(found == plan if plan != NOTHING else code[found + ZonePlan.KIND] == kind)
    cut(code, cells, pc, group, kept)
    return pc + 4 if spend(cells, pc, cells[Cell.PIECES_END] // PIECE_CELLS_PER_WORK) else STOP


@instruction(Op.HOLDER, Op.HOST)
def keeper(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    piece = value(code, cells, pc + 2)
    if piece < 0:
        return not_on_the_table(cells, pc, piece)
    zone = zone_of(cells, piece)
    put(code, cells, pc, holder_of(code, cells, zone) if code[pc] == Op.HOLDER else host_of(code, cells, zone))
    return pc + 3


@instruction(Op.REFILL_OF)
def refill_of(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    zone = value(code, cells, pc + 2)
    if zone == NOTHING:
        return fail(cells, pc, Fault.NO_ZONE, 0)
    plan = cells[zone + Zone.PLAN]
    refill = code[plan + ZonePlan.REFILL]
    put(code, cells, pc, refill if refill == NOTHING or code[plan + ZonePlan.REFILL_SHARED] != 0 else zone + refill)
    return pc + 3
