"""Instructions on single values: arithmetic, and reading parts of the state."""

from interpreter.engine.machine.instructions.instruction_set import Op, instruction
from interpreter.engine.machine.state.accessors import row_of
from interpreter.engine.machine.state.basics import fail, not_on_the_table, put, put_number, value
from interpreter.engine.machine.state.codes import Fault
from interpreter.engine.machine.state.layout import NOTHING
from interpreter.engine.machine.subset import Cells


@instruction(Op.COPY)
def copy(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    put(code, cells, pc, value(code, cells, pc + 2))
    return pc + 3


@instruction(Op.READ)
def read(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    put(code, cells, pc, code[value(code, cells, pc + 2) + code[pc + 3]])
    return pc + 4


@instruction(Op.POKE)
def poke(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    cells[code[pc + 1]] = value(code, cells, pc + 2)
    return pc + 3


@instruction(Op.ADD, Op.SUBTRACT)
def add(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    a, b = value(code, cells, pc + 2), value(code, cells, pc + 3)
    return put_number(code, cells, pc, a, b, a + b if code[pc] == Op.ADD else a - b)


@instruction(Op.MULTIPLY)
def multiply(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    a, b = value(code, cells, pc + 2), value(code, cells, pc + 3)
    return put_number(code, cells, pc, a, b, a * b)


@instruction(Op.DIVIDE, Op.MODULO)
def divide(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    a, b = value(code, cells, pc + 2), value(code, cells, pc + 3)
    if b == 0:
        return fail(cells, pc, Fault.DIVISION_BY_ZERO, 0)
    return put_number(code, cells, pc, a, b, a % b if code[pc] == Op.MODULO else a // b)


@instruction(Op.LOAD)
def load(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    address = value(code, cells, pc + 2)
    if address == NOTHING:
        return fail(cells, pc, Fault.NO_ZONE, 0)
    put(code, cells, pc, cells[address])
    return pc + 3


@instruction(Op.INDEX, Op.INDEX_LOAD)
def index(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    key = value(code, cells, pc + 2)
    offset = key - code[pc + 5]
    if offset < 0 or offset >= code[pc + 6]:
        return fail(cells, pc, Fault.NOTHING_HAS_NO_PARTS if key == NOTHING else Fault.NO_SUCH_INDEX, key)
    address = code[pc + 3] + offset * code[pc + 4]
    put(code, cells, pc, cells[address] if code[pc] == Op.INDEX_LOAD else address)
    return pc + 7


@instruction(Op.PART, Op.PART_LOAD)
def part(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    piece = value(code, cells, pc + 2)
    if piece < 0:
        return not_on_the_table(cells, pc, piece)
    address = piece + code[pc + 3]
    put(code, cells, pc, cells[address] if code[pc] == Op.PART_LOAD else address)
    return pc + 4


@instruction(Op.LOOKUP)
def lookup(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    piece = value(code, cells, pc + 2)
    if piece == NOTHING:
        return not_on_the_table(cells, pc, piece)
    put(code, cells, pc, code[code[pc + 3] + row_of(code, cells, piece)])
    return pc + 4
