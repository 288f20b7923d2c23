"""Instructions that decide where to go next, or that stop."""

from interpreter.engine.machine.instructions.instruction_set import Op, instruction
from interpreter.engine.machine.state.basics import fail, put, step, stop, value
from interpreter.engine.machine.state.codes import Fault, Status
from interpreter.engine.machine.state.layout import NOTHING, Cell
from interpreter.engine.machine.subset import Cells


@instruction(Op.JUMP)
def jump(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    return code[pc + 1]


@instruction(Op.LOOP)
def loop(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    return step(cells, pc, code[pc + 1])


@instruction(Op.JUMP_EQUAL)
def jump_if_equal(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    return code[pc + 3] if value(code, cells, pc + 1) == value(code, cells, pc + 2) else pc + 4


@instruction(Op.JUMP_UNEQUAL)
def jump_if_unequal(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    return code[pc + 3] if value(code, cells, pc + 1) != value(code, cells, pc + 2) else pc + 4


@instruction(Op.JUMP_LESS, Op.JUMP_AT_LEAST)
def jump_by_order(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    a, b = value(code, cells, pc + 1), value(code, cells, pc + 2)
    if a == NOTHING or b == NOTHING:
        return fail(cells, pc, Fault.NOTHING_IS_NO_NUMBER, 0)
    return code[pc + 3] if (a < b) == (code[pc] == Op.JUMP_LESS) else pc + 4


@instruction(Op.JUMP_COUNT)
def jump_by_count(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    count, wanted = cells[value(code, cells, pc + 1)], code[pc + 3]
    return code[pc + 4] if (code[pc + 2] >> (int(count >= wanted) + int(count > wanted))) & 1 else pc + 5


@instruction(Op.JUMP_UNCHANGED)
def jump_if_unchanged(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    return pc + 3 if cells[Cell.CHECKING] == 1 and cells[Cell.CHANGED] & code[pc + 1] != 0 else code[pc + 2]


@instruction(Op.ENTER)
def first_member(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    group, frame = value(code, cells, pc + 2), cells[Cell.FP]
    if cells[group] == 0:
        return code[pc + 5]
    cells[frame + code[pc + 3]], cells[frame + code[pc + 4]] = 1, cells[Cell.SP]
    put(code, cells, pc, cells[group + 1])
    return step(cells, pc, pc + 6)


@instruction(Op.NEXT)
def next_member(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    group, counter = value(code, cells, pc + 2), cells[Cell.FP] + code[pc + 3]
    index = cells[counter] + 1
    if index > cells[group]:
        return pc + 5
    cells[counter] = index
    put(code, cells, pc, cells[group + index])
    return step(cells, pc, code[pc + 4])


@instruction(Op.COUNT_UP)
def count_up(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    counter = value(code, cells, pc + 1)
    if counter >= value(code, cells, pc + 2):
        return pc + 4
    put(code, cells, pc, counter + 1)
    return step(cells, pc, code[pc + 3])


@instruction(Op.FAIL)
def fail_here(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    return fail(cells, pc, code[pc + 1], value(code, cells, pc + 2))


@instruction(Op.CUE)
def cue(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    return stop(cells, pc + 2, Status.CUE, code[pc + 1])


@instruction(Op.HALT)
def halt(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    return stop(cells, pc, Status.RETURNED, 0)
