"""Makes, copies and grows the machine's arrays. How much room a state has never changes how it plays."""

from array import array
from collections.abc import Iterator, Mapping, Sequence

from interpreter import limits
from interpreter.engine.machine.basics import fail
from interpreter.engine.machine.codes import Fault, Status
from interpreter.engine.machine.layout import (
    B_ROOM,
    B_ZONE,
    BLOCK_HEADER,
    DETAIL,
    EMPTY,
    F_CALLER,
    F_DEPTH,
    F_FLOOR,
    F_LOCALS,
    F_RETURN,
    F_TURN,
    FP,
    LOG_END,
    LOG_HEADER_SIZE,
    LOG_SIZE,
    NOTHING,
    OFFERS,
    PC,
    PICK,
    PIECE_SIZE,
    PIECES,
    PIECES_END,
    POOL,
    POOL_END,
    SIZE,
    SP,
    STACK,
    STATUS,
    WAITING,
    Z_GROUP,
)
from interpreter.engine.machine.subset import Cells, helper
from interpreter.engine.machine.zones import POOL_CELLS_PER_PIECE, POOL_SPARE_CELLS, piece_count

# For each instruction at which a state may be given room for pieces, and each address that a call returns to: the
# registers that hold groups there, and whether each holds groups of groups.
Roots = Mapping[int, Sequence[tuple[int, bool]]]

_FIRST_PIECES = 16
_FIRST_STACK = 512
_FIRST_LOG = 4096


def zeros(count: int) -> "array[int]":
    return array("i", [0]) * count


def _pool_size(pieces: int) -> int:
    return POOL_CELLS_PER_PIECE * pieces + POOL_SPARE_CELLS


def new_state(code: Cells, fixed: Sequence[int]) -> "array[int]":
    """An empty table, from the cells that come before the pieces."""
    pool = code[PIECES] + _FIRST_PIECES * code[PIECE_SIZE]
    stack = pool + _pool_size(_FIRST_PIECES)
    cells = array("i", fixed) + zeros(stack + _FIRST_STACK - len(fixed))
    cells[SIZE], cells[PIECES_END], cells[POOL], cells[POOL_END] = len(cells), code[PIECES], pool, pool
    cells[STACK] = cells[FP] = stack
    cells[SP] = cells[stack + F_FLOOR] = stack + F_LOCALS
    cells[stack + F_TURN] = NOTHING
    cells[PICK] = WAITING
    return cells


def new_log(size: int = _FIRST_LOG) -> "array[int]":
    """With a size of 0, a log that records nothing."""
    log = zeros(max(size, LOG_HEADER_SIZE))
    log[LOG_END], log[LOG_SIZE] = LOG_HEADER_SIZE, size
    return log


@helper
def copy_state(target: Cells, source: Cells) -> None:
    """Copies the live parts into an array that is at least as long."""
    for i in range(source[PIECES_END]):
        target[i] = source[i]
    for i in range(source[POOL], source[POOL_END]):
        target[i] = source[i]
    for i in range(source[STACK], source[SP]):
        target[i] = source[i]


def frames(cells: Cells) -> Iterator[tuple[int, int]]:
    """Each frame from the innermost out, with the instruction that it is at or the address that it goes on from."""
    frame, pc = cells[FP], cells[PC]
    while cells[frame + F_DEPTH] > 0:
        yield frame, pc
        frame, pc = cells[frame + F_CALLER], cells[frame + F_RETURN]


def make_room(code: Cells, cells: "array[int]", log: "array[int]", roots: Roots) -> bool:
    """Grows whatever the machine stopped for, in place. Past a limit, it fails the game instead."""
    needed = cells[DETAIL]
    if cells[STATUS] == Status.NEEDS_LOG:
        size = min(2 * len(log) + needed, limits.LOG_CELLS)
        if log[LOG_END] + needed <= size:
            log.extend(zeros(size - len(log)))
            log[LOG_SIZE] = size
            return True
    elif cells[STATUS] == Status.NEEDS_STACK:
        if cells[SP] - cells[STACK] + needed <= limits.STATE_CELLS:
            grow_stack(cells, min(2 * (cells[SIZE] - cells[STACK]) + needed, limits.STATE_CELLS))
            return True
    elif (piece_count(code, cells) + needed) * code[PIECE_SIZE] <= limits.STATE_CELLS:
        grow_pieces(code, cells, piece_count(code, cells) * 5 // 4 + needed, roots)
        return True
    fail(cells, cells[PC], Fault.OUT_OF_MEMORY, 0)
    return False


def grow_like(code: Cells, cells: "array[int]", grown: Cells, roots: Roots) -> None:
    """Gives a state as much room as another of the same game turned out to need."""
    grow_pieces(code, cells, (grown[POOL] - code[PIECES]) // code[PIECE_SIZE], roots)
    grow_stack(cells, grown[SIZE] - grown[STACK])


def grow_stack(cells: "array[int]", size: int) -> None:
    cells.extend(zeros(cells[STACK] + size - len(cells)))
    cells[SIZE] = len(cells)


def grow_pieces(code: Cells, cells: "array[int]", pieces: int, roots: Roots) -> None:
    """The pool and the stack move up, so every address in them moves too."""
    pool, stack = cells[POOL], cells[STACK]
    pool_shift = code[PIECES] + pieces * code[PIECE_SIZE] - pool
    if pool_shift <= 0:
        return
    stack_shift = pool + pool_shift + _pool_size(pieces) - stack
    zones, group = set(), pool + BLOCK_HEADER
    while group < cells[POOL_END]:
        zones.add(cells[group + B_ZONE])
        group += cells[group + B_ROOM] + 1 + BLOCK_HEADER
    for zone in zones:
        if cells[zone + Z_GROUP] != EMPTY:
            cells[zone + Z_GROUP] += pool_shift
    pointers = {FP, SP, STACK, SIZE, OFFERS, stack + F_FLOOR}
    for frame, pc in frames(cells):
        pointers |= {frame + F_CALLER, frame + F_FLOOR}
        for register, nested in roots[pc]:
            group = cells[frame + register]
            pointers.add(frame + register)
            pointers.update(range(group + 1, group + 1 + cells[group]) if nested else ())
    for pointer in pointers:
        if cells[pointer] != EMPTY:
            cells[pointer] += stack_shift
    cells[POOL] += pool_shift
    cells[POOL_END] += pool_shift
    cells[stack:stack] = zeros(stack_shift - pool_shift)
    cells[pool:pool] = zeros(pool_shift)
