"""Calls, returns, and reclaiming the groups that a frame no longer needs."""

from interpreter.engine.machine.basics import copy_cells, fail, put, room, step, value
from interpreter.engine.machine.codes import Fault
from interpreter.engine.machine.hooks import expire
from interpreter.engine.machine.instructions import Op, instruction
from interpreter.engine.machine.layout import (
    F_CALLER,
    F_DEPTH,
    F_FLOOR,
    F_LOCALS,
    F_RETURN,
    F_ROUTINE,
    F_TURN,
    FP,
    MAX_DEPTH,
    R_LANDING,
    R_SIZE,
    R_START,
    SP,
    STOP,
)
from interpreter.engine.machine.subset import Cells, helper


@instruction(Op.CALL)
def call(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    routine, count = value(code, cells, pc + 1), code[pc + 2]
    after = pc + count + 4
    if routine == 0:
        return after
    caller, frame = cells[FP], cells[SP]
    if cells[caller + F_DEPTH] > cells[MAX_DEPTH]:
        return fail(cells, pc, Fault.TOO_DEEP, cells[MAX_DEPTH])
    if not room(cells, pc, code[routine + R_SIZE]) or step(cells, pc, after) == STOP:
        return STOP
    for i in range(count):
        cells[frame + F_LOCALS + i] = value(code, cells, pc + 3 + i)
    cells[frame + F_RETURN] = after
    cells[frame + F_CALLER] = caller
    cells[frame + F_ROUTINE] = routine
    cells[frame + F_DEPTH] = cells[caller + F_DEPTH] + 1
    cells[frame + F_TURN] = cells[caller + F_TURN]
    cells[frame + F_FLOOR] = cells[SP] = frame + code[routine + R_SIZE]
    cells[FP] = frame
    return code[routine + R_START]


@helper
def leave(code: Cells, cells: Cells, result: int) -> int:
    frame = cells[FP]
    after, caller = cells[frame + F_RETURN], cells[frame + F_CALLER]
    cells[caller + code[after - 1]] = result
    cells[FP] = caller
    cells[SP] = frame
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
    copy = cells[SP]
    cells[SP] += cells[group] + 1
    copy_cells(cells, copy, group, cells[group] + 1)
    if nested:
        for i in range(1, cells[group] + 1):
            inner = cells[group + i]
            if inner >= settled:
                copy_cells(cells, cells[SP], inner, cells[inner] + 1)
                cells[copy + i] = cells[SP] - drop
                cells[SP] += cells[inner] + 1
    return copy - drop


@instruction(Op.RETURN_GROUP)
def leave_with_group(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    group, frame = value(code, cells, pc + 1), cells[FP]
    if group < frame:
        return leave(code, cells, group)
    size = cells[group] + 1
    if code[pc + 2] != 0:
        size = _size_from(cells, group, True, frame)
        if not room(cells, pc, size):
            return STOP
        top = cells[SP]
        _lift(cells, group, True, frame, top - frame)
        group = top
    after = leave(code, cells, frame)
    copy_cells(cells, frame, group, size)
    cells[SP] = frame + size
    return after


@instruction(Op.KEEP)
def keep(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    """Packs the groups that locals hold right above the frame, and drops all others."""
    frame = cells[FP]
    after = pc + 2 + 2 * code[pc + 1]
    settled = frame + code[cells[frame + F_ROUTINE] + R_SIZE]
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
        top = cells[SP]
        for at in range(pc + 2, after, 2):
            register = frame + code[at]
            if cells[register] >= settled:
                cells[register] = _lift(cells, cells[register], code[at + 1] != 0, settled, top - settled)
        copy_cells(cells, settled, top, size)
    cells[frame + F_FLOOR] = cells[SP] = settled + size
    return after


@instruction(Op.UNWIND)
def unwind(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    routine, target = code[pc + 1], cells[FP]
    while cells[target + F_ROUTINE] != routine:
        if cells[target + F_DEPTH] == 0:
            return fail(cells, pc, Fault.NOT_RUNNING, routine)
        target = cells[target + F_CALLER]
    while cells[FP] != target:
        expire(code, cells)
        cells[FP] = cells[cells[FP] + F_CALLER]
    cells[SP] = cells[target + F_FLOOR]
    cells[target + F_TURN] = cells[cells[target + F_CALLER] + F_TURN]
    return code[routine + R_LANDING]


@instruction(Op.RETURN)
def leave_with_value(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    return leave(code, cells, value(code, cells, pc + 1))


@instruction(Op.RELEASE)
def release(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    cells[SP] = cells[cells[FP] + F_FLOOR]
    return pc + 1


@instruction(Op.MARK)
def mark(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    put(code, cells, pc, cells[SP])
    return pc + 2


@instruction(Op.RESTORE)
def restore(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    cells[SP] = value(code, cells, pc + 1)
    return pc + 2


@instruction(Op.EXPIRE)
def expire_effects(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    expire(code, cells)
    return pc + 1
