"""Instructions that go through a group of pieces with a table, which has a value for each row."""

from interpreter.engine.machine.instructions.instruction_set import Op, instruction
from interpreter.engine.machine.state.accessors import row_of
from interpreter.engine.machine.state.basics import cut, fail, new_group, not_on_the_table, put, room, spend, value
from interpreter.engine.machine.state.codes import Fault, Order
from interpreter.engine.machine.state.layout import NOTHING, STOP, Cell, Code
from interpreter.engine.machine.subset import Cells, helper
from interpreter.limits import LARGEST_NUMBER

_LESS, _EQUAL, _GREATER = int(Order.LESS), int(Order.EQUAL), int(Order.GREATER)


@helper
def _passes(found: int, orders: int, wanted: int) -> int:
    """1 or 0, with no branch on the cards themselves, which the processor could not predict."""
    return (orders >> (int(found >= wanted) + int(found > wanted))) & 1


@helper
def _cannot_compare(orders: int, wanted: int) -> bool:
    return wanted == NOTHING and orders != _EQUAL and orders != _LESS | _GREATER


@instruction(Op.FILTER)
def filter_by_table(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    source, table, orders, wanted = value(code, cells, pc + 2), code[pc + 3], code[pc + 4], value(code, cells, pc + 5)
    length = cells[source]
    if length > 0 and _cannot_compare(orders, wanted):
        return fail(cells, pc, Fault.NOTHING_IS_NO_NUMBER, 0)
    group = new_group(cells, pc, length)
    if group == STOP:
        return STOP
    kept = 0
    for i in range(1, length + 1):
        piece = cells[group + 1 + kept] = cells[source + i]
        if piece == NOTHING:
            return not_on_the_table(cells, pc, piece)
        kept += _passes(code[table + row_of(code, cells, piece)], orders, wanted)
    cut(code, cells, pc, group, kept)
    return pc + 6


@instruction(Op.FILTER_ANY)
def filter_by_tables(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    source, after = value(code, cells, pc + 2), pc + 4 + 3 * code[pc + 3]
    length = cells[source]
    group = new_group(cells, pc, length)
    if group == STOP:
        return STOP
    kept = 0
    for i in range(1, length + 1):
        piece = cells[group + 1 + kept] = cells[source + i]
        if piece == NOTHING:
            return not_on_the_table(cells, pc, piece)
        row, passes = row_of(code, cells, piece), 0
        for test in range(pc + 4, after, 3):
            passes |= _passes(code[code[test] + row], code[test + 1], value(code, cells, test + 2))
        kept += passes
    cut(code, cells, pc, group, kept)
    return after


@instruction(Op.TALLY, Op.FIND)
def scan(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    """How many pass, or the first that does."""
    table, orders, wanted = code[pc + 2], code[pc + 3], value(code, cells, pc + 4)
    after, count, work = pc + 6 + code[pc + 5], 0, 0
    for at in range(pc + 6, after):
        group = value(code, cells, at)
        if cells[group] > 0 and _cannot_compare(orders, wanted):
            return fail(cells, pc, Fault.NOTHING_IS_NO_NUMBER, 0)
        for i in range(1, cells[group] + 1):
            if cells[group + i] == NOTHING:
                return not_on_the_table(cells, pc, NOTHING)
            passes = _passes(code[table + row_of(code, cells, cells[group + i])], orders, wanted)
            if code[pc] == Op.FIND and passes != 0:
                put(code, cells, pc, cells[group + i])
                return after if spend(cells, pc, work + i) else STOP
            count += passes
        work += cells[group]
    put(code, cells, pc, NOTHING if code[pc] == Op.FIND else count)
    return after if spend(cells, pc, work) else STOP


@instruction(Op.MAP)
def map_by_table(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    source, table = value(code, cells, pc + 2), code[pc + 3]
    group = new_group(cells, pc, cells[source])
    if group == STOP:
        return STOP
    for i in range(1, cells[source] + 1):
        piece = cells[source + i]
        if piece == NOTHING:
            return not_on_the_table(cells, pc, piece)
        cells[group + i] = code[table + row_of(code, cells, piece)]
    put(code, cells, pc, group)
    return pc + 4


@instruction(Op.SUM_LOOKUP)
def sum_by_table(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    table, after, total, work = code[pc + 2], pc + 4 + code[pc + 3], 0, 0
    for at in range(pc + 4, after):
        group = value(code, cells, at)
        for i in range(1, cells[group] + 1):
            if cells[group + i] == NOTHING:
                return not_on_the_table(cells, pc, NOTHING)
            term = code[table + row_of(code, cells, cells[group + i])]
            if term == NOTHING:
                return fail(cells, pc, Fault.NOTHING_IS_NO_NUMBER, 0)
            total += term
        work += cells[group]
    if abs(total) > LARGEST_NUMBER:
        return fail(cells, pc, Fault.OVERFLOW, LARGEST_NUMBER)
    put(code, cells, pc, total)
    return after if spend(cells, pc, work) else STOP


@helper
def _row_or_spare(code: Cells, cells: Cells, piece: int) -> int:
    return code[Code.ROWS] if piece == NOTHING else row_of(code, cells, piece)


@instruction(Op.ONE_OF_EACH)
def one_of_each_row(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    """The first piece of each row; and, in the second register, each member's place among those."""
    source = value(code, cells, pc + 3)
    length = cells[source]
    if not room(cells, pc, 2 * length + 3 + code[Code.ROWS]):
        return STOP
    places = cells[Cell.SP]
    firsts, count = places + length + 1, 0
    by_row = firsts + length + 1  # not cleared, so what it says is checked
    for i in range(1, length + 1):
        row = _row_or_spare(code, cells, cells[source + i])
        place = cells[by_row + row]
        if place < 1 or place > count or _row_or_spare(code, cells, cells[firsts + place]) != row:
            place = count = count + 1
            cells[by_row + row], cells[firsts + place] = place, cells[source + i]
        cells[places + i] = place
    cells[places] = length
    cells[cells[Cell.FP] + code[pc + 2]] = places
    cut(code, cells, pc, firsts, count)
    return pc + 4


@instruction(Op.SPREAD)
def spread(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    """Turns the places that ONE_OF_EACH gave into the keys at those places."""
    places, keys = value(code, cells, pc + 1), value(code, cells, pc + 2)
    for i in range(1, cells[places] + 1):
        cells[places + i] = cells[keys + cells[places + i]]
    return pc + 3
