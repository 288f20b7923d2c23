"""Instructions that build groups. A finished group is never changed, so any number of registers may share it."""

from interpreter.engine.machine.instructions.instruction_set import Op, instruction
from interpreter.engine.machine.state.accessors import position_in
from interpreter.engine.machine.state.basics import copy_cells, cut, fail, new_group, put, room, spend, value
from interpreter.engine.machine.state.codes import End, Fault
from interpreter.engine.machine.state.layout import EMPTY, NOTHING, STOP, Cell
from interpreter.engine.machine.subset import Cells, helper
from interpreter.limits import GROUP_SIZE


@instruction(Op.RESERVE)
def reserve(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    group = new_group(cells, pc, cells[value(code, cells, pc + 2)])
    if group == STOP:
        return STOP
    cells[group] = 0
    put(code, cells, pc, group)
    return pc + 3


@instruction(Op.APPEND)
def append(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    group = value(code, cells, pc + 1)
    cells[group] += 1
    cells[group + cells[group]] = value(code, cells, pc + 2)
    return pc + 3


@instruction(Op.LIST)
def make_list(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    length = code[pc + 2]
    group = new_group(cells, pc, length)
    if group == STOP:
        return STOP
    for i in range(1, length + 1):
        cells[group + i] = value(code, cells, pc + 2 + i)
    put(code, cells, pc, group)
    return pc + 3 + length


@instruction(Op.SINGLE)
def single(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    member = value(code, cells, pc + 2)
    group = EMPTY
    if member != NOTHING:
        group = new_group(cells, pc, 1)
        if group == STOP:
            return STOP
        cells[group + 1] = member
    put(code, cells, pc, group)
    return pc + 3


@instruction(Op.CONSTANTS)
def constants(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    source = value(code, cells, pc + 2)
    if source == NOTHING:
        return fail(cells, pc, Fault.NO_DECK, 0)
    group = new_group(cells, pc, code[source])
    if group == STOP:
        return STOP
    for i in range(1, code[source] + 1):
        cells[group + i] = code[source + i]
    put(code, cells, pc, group)
    return pc + 3


@instruction(Op.RANGE)
def make_range(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    low, high = value(code, cells, pc + 2), value(code, cells, pc + 3)
    if low == NOTHING or high == NOTHING:
        return fail(cells, pc, Fault.NOTHING_IS_NO_NUMBER, 0)
    group = new_group(cells, pc, max(0, high - low + 1))
    if group == STOP:
        return STOP
    for i in range(cells[group]):
        cells[group + 1 + i] = low + i
    put(code, cells, pc, group)
    return pc + 4


@instruction(Op.JOIN)
def join(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    after, length = pc + 3 + code[pc + 2], 0
    for at in range(pc + 3, after):
        length += cells[value(code, cells, at)]
    group = end = new_group(cells, pc, length)
    if group == STOP:
        return STOP
    for at in range(pc + 3, after):
        part = value(code, cells, at)
        copy_cells(cells, end + 1, part + 1, cells[part])
        end += cells[part]
    put(code, cells, pc, group)
    return after


@instruction(Op.WITHOUT)
def without(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    """Each member of the second group takes out one equal member of the first."""
    a, b = value(code, cells, pc + 2), value(code, cells, pc + 3)
    length = cells[a]
    group = new_group(cells, pc, length)
    if group == STOP or not spend(cells, pc, length * cells[b] // 8):
        return STOP
    copy_cells(cells, group + 1, a + 1, length)
    for i in range(1, cells[b] + 1):
        found = position_in(cells, group, cells[b + i])
        if found > 0:
            copy_cells(cells, group + found, group + found + 1, cells[group] - found)
            cells[group] -= 1
    cut(code, cells, pc, group, cells[group])
    return pc + 4


@instruction(Op.SLICE)
def take_slice(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    source, wanted = value(code, cells, pc + 2), value(code, cells, pc + 3)
    if wanted == NOTHING:
        return fail(cells, pc, Fault.NOTHING_IS_NO_NUMBER, 0)
    length = max(0, min(wanted, cells[source]))
    group = new_group(cells, pc, length)
    if group == STOP:
        return STOP
    if code[pc + 4] == End.TOP:
        for i in range(length):
            cells[group + 1 + i] = cells[source + cells[source] - i]
    else:
        skipped = 0 if code[pc + 4] == End.FIRST else cells[source] - length
        copy_cells(cells, group + 1, source + 1 + skipped, length)
    put(code, cells, pc, group)
    return pc + 5


@helper
def _ways(length: int, size: int) -> int:
    """To take so many members. Past the limit on groups it is only too large."""
    count, i = 1, 0
    while i < min(size, length - size) and count <= GROUP_SIZE:
        count = count * (length - i) // (i + 1)
        i += 1
    return count


@helper
def _add_subsets(cells: Cells, group: int, source: int, size: int, subset: int) -> int:
    """Writes them from `subset` on, and gives their end."""
    length = cells[source]
    count = _ways(length, size)
    places = subset + count * (size + 1)
    for i in range(size):
        cells[places + i] = i + 1
    for _ in range(count):
        cells[group] += 1
        cells[group + cells[group]] = subset
        cells[subset] = size
        for i in range(size):
            cells[subset + 1 + i] = cells[source + cells[places + i]]
        subset += size + 1
        moving = size - 1
        while moving >= 0 and cells[places + moving] == length - size + moving + 1:
            moving -= 1
        if moving >= 0:
            first = cells[places + moving] + 1
            for i in range(moving, size):
                cells[places + i] = first + i - moving
    return subset


@instruction(Op.SUBSETS)
def subsets(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    source, least, most = value(code, cells, pc + 2), value(code, cells, pc + 3), value(code, cells, pc + 4)
    if least == NOTHING or most == NOTHING:
        return fail(cells, pc, Fault.NOTHING_IS_NO_NUMBER, 0)
    least, most = max(least, 0), min(most, cells[source])
    if least > most:
        put(code, cells, pc, EMPTY)
        return pc + 5
    count, needed = 0, 1 + most
    for size in range(least, most + 1):
        ways = _ways(cells[source], size)
        count, needed = count + ways, needed + ways * (size + 2)
        if count > GROUP_SIZE:
            return fail(cells, pc, Fault.GROUP_TOO_BIG, GROUP_SIZE)
    if not room(cells, pc, needed):
        return STOP
    group = cells[Cell.SP]
    cells[group], end = 0, group + 1 + count
    for size in range(least, most + 1):
        end = _add_subsets(cells, group, source, size, end)
    cells[Cell.SP] = end
    put(code, cells, pc, group)
    return pc + 5
