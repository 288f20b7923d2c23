"""Where a zone lies in its row or grid, and which lie beside it."""

from interpreter.engine.machine.instructions.instruction_set import Op, instruction
from interpreter.engine.machine.state.basics import cut, fail, new_group, put, value
from interpreter.engine.machine.state.codes import Fault
from interpreter.engine.machine.state.layout import NOTHING, STOP, Zone, ZonePlan
from interpreter.engine.machine.subset import Cells, helper

ABOVE, LEFT, RIGHT, BELOW, SIDES = range(5)


@helper
def beside(code: Cells, cells: Cells, zone: int, side: int) -> int:
    """NOTHING past an edge. A row of one player's zones runs through its family, so its sides are ABOVE and BELOW."""
    plan = cells[zone + Zone.PLAN]
    if not LEFT <= side <= RIGHT:
        distance = code[plan + (ZonePlan.BEFORE if side == ABOVE else ZonePlan.AFTER)]
        return zone + distance if distance != 0 else NOTHING
    other, first = zone + (Zone.SIZE if side == RIGHT else -Zone.SIZE), code[plan + ZonePlan.FIRST]
    is_within = first <= other < first + Zone.SIZE * code[plan + ZonePlan.COUNT]
    return other if code[plan + ZonePlan.RUNS_ALONG] != 0 and is_within else NOTHING


@instruction(Op.NEIGHBOURS)
def neighbours(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    zone, count = value(code, cells, pc + 2), 0
    if zone == NOTHING:
        return fail(cells, pc, Fault.NO_ZONE, 0)
    group = new_group(cells, pc, SIDES)
    if group == STOP:
        return STOP
    for side in range(SIDES):
        cells[group + count + 1] = beside(code, cells, zone, side)
        count += int(cells[group + count + 1] != NOTHING)
    cut(code, cells, pc, group, count)
    return pc + 3


@instruction(Op.COORDINATE)
def coordinate(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    zone = value(code, cells, pc + 2)
    if zone == NOTHING:
        return fail(cells, pc, Fault.NO_ZONE, 0)
    plan = cells[zone + Zone.PLAN]
    is_by_key = code[pc + 3] == ZonePlan.COLUMN and code[plan + ZonePlan.RUNS_ALONG] != 0
    put(code, cells, pc, code[plan + code[pc + 3]] + (cells[zone + Zone.KEY] if is_by_key else 0))
    return pc + 4
