"""Calls, returns, and reclaiming the groups that a frame no longer needs."""

from interpreter.engine.machine.instructions.hooks import expire
from interpreter.engine.machine.instructions.instruction_set import Op, instruction
from interpreter.engine.machine.state.basics import copy_cells, fail, room, step, value
from interpreter.engine.machine.state.codes import Fault
from interpreter.engine.machine.state.layout import STOP, Cell, Frame, Routine
from interpreter.engine.machine.subset import Cells, helper

_SPARE_CELLS = 48


@instruction(Op.CALL)
def call(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    routine, count = value(code, cells, pc + 1), code[pc + 2]
    after = pc + count + 4
    if routine == 0:
        return after
    caller, frame = cells[Cell.FP], cells[Cell.SP]
    if cells[caller + Frame.DEPTH] > cells[Cell.MAX_DEPTH]:
        return fail(cells, pc, Fault.TOO_DEEP, cells[Cell.MAX_DEPTH])
    if not room(cells, pc, code[routine + Routine.SIZE]) or step(cells, pc, after) == STOP:
        return STOP
    for i in range(count):
        cells[frame + Frame.LOCALS + i] = value(code, cells, pc + 3 + i)
    cells[frame + Frame.RETURN] = after
    cells[frame + Frame.CALLER] = caller
    cells[frame + Frame.ROUTINE] = routine
    cells[frame + Frame.DEPTH] = cells[caller + Frame.DEPTH] + 1
    cells[frame + Frame.TURN] = cells[caller + Frame.TURN]
    cells[frame + Frame.FLOOR] = cells[Cell.SP] = frame + code[routine + Routine.SIZE]
    cells[Cell.FP] = frame
    return code[routine + Routine.START]


@helper
def leave(code: Cells, cells: Cells, result: int) -> int:
    frame = cells[Cell.FP]
    after, caller = cells[frame + Frame.RETURN], cells[frame + Frame.CALLER]
    cells[caller + code[after - 1]] = result
    cells[Cell.FP] = caller
    cells[Cell.SP] = frame
    return after


@helper
def _size_from(cells: Cells, group: int, nested: bool, settled: int) -> int:
    """How many cells of a group lie at or above `settled`."""
    if group < settled:
        return 0
    size = cells[group] + 1
    if nested:
        for i in range(1, cells[group] + 1):
            if cells[group + i] >= settled:
                size += cells[cells[group + i]] + 1
    return size


@helper
def _lift(cells: Cells, group: int, nested: bool, settled: int, drop: int) -> int:
    """Copies a group to the top of the stack, and gives its address once the copies have moved down by `drop`."""
    copy = cells[Cell.SP]
    cells[Cell.SP] += cells[group] + 1
    copy_cells(cells, copy, group, cells[group] + 1)
    if nested:
        for i in range(1, cells[group] + 1):
            inner = cells[group + i]
            if inner >= settled:
                copy_cells(cells, cells[Cell.SP], inner, cells[inner] + 1)
                cells[copy + i] = cells[Cell.SP] - drop
                cells[Cell.SP] += cells[inner] + 1
    return copy - drop


@instruction(Op.RETURN_GROUP)
def leave_with_group(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    group, frame = value(code, cells, pc + 1), cells[Cell.FP]
    if group < frame:
        return leave(code, cells, group)
    size = cells[group] + 1
    if code[pc + 2] != 0:
        size = _size_from(cells, group, True, frame)
        if not room(cells, pc, size):
            return STOP
        top = cells[Cell.SP]
        _lift(cells, group, True, frame, top - frame)
        group = top
    after = leave(code, cells, frame)
    copy_cells(cells, frame, group, size)
    cells[Cell.SP] = frame + size
    return after


@instruction(Op.KEEP)
def keep(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    """Packs the groups that locals hold right above the frame, and drops all others, if that is worth it."""
    frame = cells[Cell.FP]
    after = pc + 2 + 2 * code[pc + 1]
    settled = frame + code[cells[frame + Frame.ROUTINE] + Routine.SIZE]
    if cells[Cell.SP] - settled <= _SPARE_CELLS:
        cells[frame + Frame.FLOOR] = cells[Cell.SP]
        return after
    size = 0
    for at in range(pc + 2, after, 2):
        group = cells[frame + code[at]]
        if group == settled and size == 0 and code[at + 1] == 0:
            settled += cells[group] + 1
        else:
            size += _size_from(cells, group, code[at + 1] != 0, settled)
    if size > 0:
        if not room(cells, pc, size):
            return STOP
        top = cells[Cell.SP]
        for at in range(pc + 2, after, 2):
            register = frame + code[at]
            if cells[register] >= settled:
                cells[register] = _lift(cells, cells[register], code[at + 1] != 0, settled, top - settled)
        copy_cells(cells, settled, top, size)
    cells[frame + Frame.FLOOR] = cells[Cell.SP] = settled + size
    return after


@instruction(Op.UNWIND)
def unwind(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    routine, target = code[pc + 1], cells[Cell.FP]
    while cells[target + Frame.ROUTINE] != routine:
        if cells[target + Frame.DEPTH] == 0:
            return fail(cells, pc, Fault.NOT_RUNNING, routine)
        target = cells[target + Frame.CALLER]
    while cells[Cell.FP] != target:
        expire(code, cells)
        cells[Cell.FP] = cells[cells[Cell.FP] + Frame.CALLER]
    cells[Cell.SP] = cells[target + Frame.FLOOR]
    cells[target + Frame.TURN] = cells[cells[target + Frame.CALLER] + Frame.TURN]
    return code[routine + Routine.LANDING]


@instruction(Op.RETURN)
def leave_with_value(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    return leave(code, cells, value(code, cells, pc + 1))


@instruction(Op.RELEASE)
def release(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    cells[Cell.SP] = cells[cells[Cell.FP] + Frame.FLOOR]
    return pc + 1


@instruction(Op.RESTORE)
def restore(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    cells[Cell.SP] = value(code, cells, pc + 1)
    return pc + 2


@instruction(Op.EXPIRE)
def expire_effects(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    expire(code, cells)
    return pc + 1
