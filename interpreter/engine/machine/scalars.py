"""Instructions on single values: arithmetic, jumps, and reading parts of the state."""

from interpreter.engine.machine.basics import fail, not_on_the_table, put, put_number, row_of, step, value
from interpreter.engine.machine.codes import Fault
from interpreter.engine.machine.layout import FP, NOTHING
from interpreter.engine.machine.subset import Cells, helper


@helper
def jump_by_order(code: Cells, cells: Cells, pc: int, if_less: bool) -> int:
    a, b = value(code, cells, pc + 1), value(code, cells, pc + 2)
    if a == NOTHING or b == NOTHING:
        return fail(cells, pc, Fault.NOTHING_IS_NO_NUMBER, 0)
    return code[pc + 3] if (a < b) == if_less else pc + 4


@helper
def jump_by_count(code: Cells, cells: Cells, pc: int) -> int:
    count, wanted = cells[value(code, cells, pc + 1)], code[pc + 3]
    return code[pc + 4] if (code[pc + 2] >> (int(count >= wanted) + int(count > wanted))) & 1 else pc + 5


@helper
def next_member(code: Cells, cells: Cells, pc: int) -> int:
    group, counter = value(code, cells, pc + 2), cells[FP] + code[pc + 3]
    index = cells[counter] + 1
    if index > cells[group]:
        return pc + 5
    cells[counter] = index
    put(code, cells, pc, cells[group + index])
    return step(cells, pc, code[pc + 4])


@helper
def count_up(code: Cells, cells: Cells, pc: int) -> int:
    counter = value(code, cells, pc + 1)
    if counter >= value(code, cells, pc + 2):
        return pc + 4
    put(code, cells, pc, counter + 1)
    return step(cells, pc, code[pc + 3])


@helper
def add(code: Cells, cells: Cells, pc: int, sign: int) -> int:
    a, b = value(code, cells, pc + 2), value(code, cells, pc + 3)
    return put_number(code, cells, pc, a, b, a + sign * b)


@helper
def multiply(code: Cells, cells: Cells, pc: int) -> int:
    a, b = value(code, cells, pc + 2), value(code, cells, pc + 3)
    return put_number(code, cells, pc, a, b, a * b)


@helper
def divide(code: Cells, cells: Cells, pc: int, remainder: bool) -> int:
    a, b = value(code, cells, pc + 2), value(code, cells, pc + 3)
    if b == 0:
        return fail(cells, pc, Fault.DIVISION_BY_ZERO, 0)
    return put_number(code, cells, pc, a, b, a % b if remainder else a // b)


@helper
def load(code: Cells, cells: Cells, pc: int) -> int:
    address = value(code, cells, pc + 2)
    if address == NOTHING:
        return fail(cells, pc, Fault.NO_ZONE, 0)
    put(code, cells, pc, cells[address])
    return pc + 3


@helper
def index(code: Cells, cells: Cells, pc: int, loading: bool) -> int:
    key = value(code, cells, pc + 2)
    offset = key - code[pc + 5]
    if offset < 0 or offset >= code[pc + 6]:
        return fail(cells, pc, Fault.NOTHING_HAS_NO_PARTS if key == NOTHING else Fault.NO_SUCH_INDEX, key)
    address = code[pc + 3] + offset * code[pc + 4]
    put(code, cells, pc, cells[address] if loading else address)
    return pc + 7


@helper
def part(code: Cells, cells: Cells, pc: int, loading: bool) -> int:
    piece = value(code, cells, pc + 2)
    if piece < 0:
        return not_on_the_table(cells, pc, piece)
    address = piece + code[pc + 3]
    put(code, cells, pc, cells[address] if loading else address)
    return pc + 4


@helper
def lookup(code: Cells, cells: Cells, pc: int) -> int:
    piece = value(code, cells, pc + 2)
    if piece == NOTHING:
        return not_on_the_table(cells, pc, piece)
    put(code, cells, pc, code[code[pc + 3] + row_of(code, cells, piece)])
    return pc + 4
