"""Instructions that ask something of a group."""

from interpreter.engine.machine.instructions.instruction_set import Op, instruction
from interpreter.engine.machine.state.accessors import position_in
from interpreter.engine.machine.state.basics import copy_cells, cut, fail, new_group, put, room, spend, value
from interpreter.engine.machine.state.codes import Fault
from interpreter.engine.machine.state.layout import NOTHING, STOP, Cell
from interpreter.engine.machine.state.sorting import sort_by_keys
from interpreter.engine.machine.subset import Cells, helper
from interpreter.limits import LARGEST_NUMBER


@instruction(Op.COUNT)
def count_members(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    after, count = pc + 3 + code[pc + 2], 0
    for at in range(pc + 3, after):
        count += cells[value(code, cells, at)]
    put(code, cells, pc, min(count, LARGEST_NUMBER))
    return after


@instruction(Op.FIRST, Op.LAST)
def end_member(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    group = value(code, cells, pc + 2)
    place = cells[group] if code[pc] == Op.LAST else 1
    put(code, cells, pc, cells[group + place] if cells[group] > 0 else value(code, cells, pc + 3))
    return pc + 4


@instruction(Op.POSITION)
def position(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    group = value(code, cells, pc + 2)
    put(code, cells, pc, position_in(cells, group, value(code, cells, pc + 3)))
    return pc + 4 if spend(cells, pc, cells[group]) else STOP


@instruction(Op.SAME)
def same(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    a, b = value(code, cells, pc + 2), value(code, cells, pc + 3)
    i = 0
    while i <= cells[a] and cells[a + i] == cells[b + i]:
        i += 1
    put(code, cells, pc, 1 if i > cells[a] else 0)
    return pc + 4 if spend(cells, pc, i) else STOP


@instruction(Op.SUM)
def total(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    group, result = value(code, cells, pc + 2), 0
    for i in range(1, cells[group] + 1):
        if cells[group + i] == NOTHING:
            return fail(cells, pc, Fault.NOTHING_IS_NO_NUMBER, 0)
        result += cells[group + i]
    if abs(result) > LARGEST_NUMBER:
        return fail(cells, pc, Fault.OVERFLOW, LARGEST_NUMBER)
    put(code, cells, pc, result)
    return pc + 3 if spend(cells, pc, cells[group]) else STOP


@helper
def _extreme_of(cells: Cells, keys: int, sign: int) -> int:
    """NOTHING if any key is. There must be a key."""
    best = sign * cells[keys + 1]
    for i in range(1, cells[keys] + 1):
        if cells[keys + i] == NOTHING:
            return NOTHING
        best = max(best, sign * cells[keys + i])
    return sign * best


@instruction(Op.EXTREME)
def extreme(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    keys = value(code, cells, pc + 2)
    if cells[keys] == 0:
        return fail(cells, pc, Fault.NO_MEMBERS, 0)
    found = _extreme_of(cells, keys, code[pc + 3])
    if found == NOTHING:
        return fail(cells, pc, Fault.NOTHING_IS_NO_NUMBER, 0)
    put(code, cells, pc, found)
    return pc + 4 if spend(cells, pc, cells[keys]) else STOP


@instruction(Op.BEST)
def best(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    source, keys = value(code, cells, pc + 2), value(code, cells, pc + 3)
    length = cells[source]
    wanted = _extreme_of(cells, keys, code[pc + 4]) if length > 0 and code[pc + 4] != 0 else 1
    if wanted == NOTHING:
        return fail(cells, pc, Fault.NOTHING_IS_NO_NUMBER, 0)
    group = new_group(cells, pc, length)
    if group == STOP:
        return STOP
    kept = 0
    for i in range(1, length + 1):
        cells[group + 1 + kept] = cells[source + i]
        kept += int(cells[keys + i] == wanted)
    cut(code, cells, pc, group, kept)
    return pc + 5


@instruction(Op.SORT)
def sort(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    source, keys = value(code, cells, pc + 2), value(code, cells, pc + 3)
    length = cells[source]
    if position_in(cells, keys, NOTHING) > 0:
        return fail(cells, pc, Fault.NOTHING_IS_NO_NUMBER, 0)
    if not room(cells, pc, 4 * length + 1):
        return STOP
    group = cells[Cell.SP]
    copy_cells(cells, group + 1, source + 1, length)
    copy_cells(cells, group + 1 + length, keys + 1, length)
    sort_by_keys(cells, group + 1, group + 1 + length, length)
    cut(code, cells, pc, group, length)
    return pc + 4


@instruction(Op.DISTINCT)
def distinct(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    source = value(code, cells, pc + 2)
    group = new_group(cells, pc, cells[source])
    if group == STOP:
        return STOP
    cells[group] = 0
    for i in range(1, cells[source] + 1):
        if i > 1 and cells[source + i] == cells[source + i - 1]:
            continue
        if not spend(cells, pc, cells[group] // 8):
            return STOP
        if position_in(cells, group, cells[source + i]) == 0:
            cells[group] += 1
            cells[group + cells[group]] = cells[source + i]
    cut(code, cells, pc, group, cells[group])
    return pc + 3
