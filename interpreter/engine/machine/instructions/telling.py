"""The instruction that writes a text, with its values, to the log."""

from interpreter.engine.machine.instructions.instruction_set import Op, instruction
from interpreter.engine.machine.state.basics import value
from interpreter.engine.machine.state.event_layout import Event
from interpreter.engine.machine.state.events import (
    SIGHTING_CELLS,
    begin,
    finish,
    is_full,
    log_has,
    recording,
    write,
    write_value,
)
from interpreter.engine.machine.state.layout import CHANCE, GROUP_OF, STOP, Cell, Log
from interpreter.engine.machine.subset import Cells, helper
from interpreter.limits import TEXT_LENGTH


@helper
def _write_group(code: Cells, cells: Cells, log: Cells, shape: int, group: int, most: int) -> int:
    """Gives how many of its members it wrote."""
    count = min(cells[group], most)
    write(log, count)
    for i in range(1, count + 1):
        write_value(code, cells, log, shape, cells[group + i])
    return count


@helper
def _values_in(cells: Cells, shape: int, item: int) -> int:
    count = 1 if shape < GROUP_OF else 1 + cells[item]
    if shape >= 2 * GROUP_OF:
        for i in range(1, min(cells[item], TEXT_LENGTH) + 1):
            count += cells[cells[item + i]]
    return count


@helper
def _will_be_shown(code: Cells, cells: Cells, after: int) -> bool:
    """Whether the text before this instruction is a reason, or a question that someone will answer."""
    if code[after] == Op.LOOP and code[after + 1] == after + 2:  # it only counts a step of a long routine
        after += 2
    if code[after] == Op.ASK:
        return cells[Cell.PLAYER] != CHANCE or cells[Cell.MANUAL] != 0
    return code[after] == Op.END or code[after] == Op.FAIL


@instruction(Op.TELL)
def tell(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    """It costs no steps, as a game with no log skips it. What bounds its work is the size of the story."""
    after = pc + 3 + 2 * code[pc + 2]
    if not recording(log) or (is_full(log) and not _will_be_shown(code, cells, after)):
        return after
    count, left = 1, TEXT_LENGTH  # a line is cut off before it has named so many members of groups
    for at in range(pc + 3, after, 2):
        count += _values_in(cells, code[at], value(code, cells, at + 1))
    if not log_has(cells, log, pc, min(count, 1 + code[pc + 2] + left) * SIGHTING_CELLS):
        return STOP
    event = log[Log.LAST_TOLD] = begin(log, Event.TOLD, pc)
    write(log, code[pc + 1])
    for at in range(pc + 3, after, 2):
        shape, item = code[at], value(code, cells, at + 1)
        if shape < GROUP_OF:
            write_value(code, cells, log, shape, item)
        elif shape < 2 * GROUP_OF:
            left -= _write_group(code, cells, log, shape % GROUP_OF, item, left)
        else:
            length, groups = log[Log.END], 0
            write(log, 0)
            while groups < cells[item] and left > 0:
                groups += 1
                left -= 1 + _write_group(code, cells, log, shape % GROUP_OF, cells[item + groups], left - 1)
            log[length] = groups
    finish(log, event)
    return after
