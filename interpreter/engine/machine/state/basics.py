"""What every instruction needs: its operands, room, and ways to stop.

An instruction that stops for lack of room has changed nothing, so it runs again once Python has made room.
"""

from interpreter.engine.machine.state.codes import Fault, Status
from interpreter.engine.machine.state.layout import NOTHING, STOP, Cell
from interpreter.engine.machine.subset import Cells, by_hand, helper, inlined, rare
from interpreter.limits import GROUP_SIZE, LARGEST_NUMBER

CELLS_PER_STEP = 64


@helper
@by_hand
@inlined
def value(code: Cells, cells: Cells, at: int) -> int:
    operand = code[at]
    return cells[cells[Cell.FP] + operand] if operand >= 0 else code[-operand]


@helper
def put(code: Cells, cells: Cells, pc: int, result: int) -> None:
    """Writes to the register that is the first operand of the instruction at `pc`."""
    cells[cells[Cell.FP] + code[pc + 1]] = result


@helper
@rare
def stop(cells: Cells, pc: int, status: int, detail: int) -> int:
    cells[Cell.PC] = pc
    cells[Cell.STATUS] = status
    cells[Cell.DETAIL] = detail
    return STOP


@helper
@rare
def fail(cells: Cells, pc: int, fault: int, detail: int) -> int:
    cells[Cell.FAULT] = fault
    return stop(cells, pc, Status.FAILED, detail)


@helper
def step(cells: Cells, pc: int, target: int) -> int:
    """Counts one loop pass or call on the way to `target`."""
    cells[Cell.STEPS] += 1
    if cells[Cell.STEPS] > cells[Cell.MAX_STEPS]:
        return fail(cells, pc, Fault.TOO_MANY_STEPS, cells[Cell.MAX_STEPS])
    return target


@helper
def spend(cells: Cells, pc: int, work: int) -> bool:
    """Counts work on big groups as steps, so that an endless loop over them is caught as soon as any other."""
    if work >= CELLS_PER_STEP:
        steps = cells[Cell.STEPS] + work // CELLS_PER_STEP
        if steps > cells[Cell.MAX_STEPS]:
            fail(cells, pc, Fault.TOO_MANY_STEPS, cells[Cell.MAX_STEPS])
            return False
        cells[Cell.STEPS] = steps
    return True


@helper
def charge(cells: Cells, work: int) -> None:
    """The same, where the machine cannot stop. The next step sees whether this has passed the limit."""
    cells[Cell.STEPS] = min(cells[Cell.STEPS] + work // CELLS_PER_STEP, LARGEST_NUMBER)


@helper
def room(cells: Cells, pc: int, needed: int) -> bool:
    """Whether the stack has this many free cells. Ask last: a yes counts as work."""
    if cells[Cell.SP] + needed > cells[Cell.SIZE]:
        stop(cells, pc, Status.NEEDS_STACK, min(needed, LARGEST_NUMBER))
        return False
    return spend(cells, pc, needed)


@helper
def new_group(cells: Cells, pc: int, length: int) -> int:
    """A group on top of the stack, with its members yet to be written; or STOP."""
    if length > GROUP_SIZE:
        return fail(cells, pc, Fault.GROUP_TOO_BIG, GROUP_SIZE)
    if not room(cells, pc, length + 1):
        return STOP
    group = cells[Cell.SP]
    cells[group] = length
    cells[Cell.SP] = group + length + 1
    return group


@helper
def cut(code: Cells, cells: Cells, pc: int, group: int, length: int) -> None:
    """Gives the newest group as the result, at the length that it turned out to have."""
    cells[group] = length
    cells[Cell.SP] = group + length + 1
    put(code, cells, pc, group)


@helper
def copy_cells(cells: Cells, target: int, source: int, count: int) -> None:
    """The two may overlap only if the target is the lower."""
    for i in range(count):
        cells[target + i] = cells[source + i]


@helper
def put_number(code: Cells, cells: Cells, pc: int, a: int, b: int, result: int) -> int:
    if a == NOTHING or b == NOTHING:
        return fail(cells, pc, Fault.NOTHING_IS_NO_NUMBER, 0)
    if abs(result) > LARGEST_NUMBER:
        return fail(cells, pc, Fault.OVERFLOW, LARGEST_NUMBER)
    put(code, cells, pc, result)
    return pc + 4


@helper
@rare
def not_on_the_table(cells: Cells, pc: int, piece: int) -> int:
    return fail(cells, pc, Fault.NOTHING_HAS_NO_PARTS if piece == NOTHING else Fault.ONLY_LISTED, 0)
