"""Makes, copies and grows the machine's arrays. How much room a state has never changes how it plays."""

from array import array
from collections.abc import Iterator, Mapping, Sequence

from interpreter import limits
from interpreter.engine.machine.state.basics import fail
from interpreter.engine.machine.state.codes import Fault, Status
from interpreter.engine.machine.state.layout import (
    EMPTY,
    EVERYTHING,
    LAST_LIVE,
    NOTHING,
    WAITING,
    Block,
    Cell,
    Code,
    Frame,
    Log,
    Zone,
)
from interpreter.engine.machine.state.zones import POOL_CELLS_PER_PIECE, POOL_SPARE_CELLS, piece_count
from interpreter.engine.machine.subset import Cells, helper, long_loops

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
    pool = code[Code.PIECES] + _FIRST_PIECES * code[Code.PIECE_SIZE]
    stack = pool + _pool_size(_FIRST_PIECES)
    cells = array("i", fixed) + zeros(stack + _FIRST_STACK - len(fixed))
    cells[Cell.SIZE], cells[Cell.PIECES_END], cells[Cell.POOL] = len(cells), code[Code.PIECES], pool
    cells[Cell.POOL_END] = pool
    cells[Cell.STACK] = cells[Cell.FP] = stack
    cells[Cell.SP] = cells[stack + Frame.FLOOR] = stack + Frame.LOCALS
    cells[stack + Frame.TURN] = NOTHING
    cells[Cell.PICK], cells[Cell.LIVE], cells[Cell.CHANGED] = WAITING, LAST_LIVE, EVERYTHING
    return cells


def new_log(size: int = _FIRST_LOG) -> "array[int]":
    """With a size of 0, a log that records nothing."""
    log = zeros(max(size, Log.HEADER_SIZE))
    log[Log.END], log[Log.SIZE], log[Log.STORY_END] = Log.HEADER_SIZE, size, limits.LOG_CELLS
    return log


@helper
@long_loops
def _copy_part(target: Cells, source: Cells, start: int, end: int) -> None:
    """Its bounds are 64-bit, unlike cells, which lets the compiler make it one block copy."""
    for i in range(start, end):
        target[i] = source[i]


@helper
def copy_state(target: Cells, source: Cells) -> None:
    """Copies the live parts into an array that is at least as long."""
    _copy_part(target, source, 0, source[Cell.PIECES_END])
    _copy_part(target, source, source[Cell.POOL], source[Cell.POOL_END])
    _copy_part(target, source, source[Cell.STACK], source[Cell.SP])


def frames(cells: Cells) -> Iterator[tuple[int, int]]:
    """Each frame from the innermost out, with the instruction that it is at or the address that it goes on from."""
    frame, pc = cells[Cell.FP], cells[Cell.PC]
    while cells[frame + Frame.DEPTH] > 0:
        yield frame, pc
        frame, pc = cells[frame + Frame.CALLER], cells[frame + Frame.RETURN]


def make_room(code: Cells, cells: "array[int]", log: "array[int]", roots: Roots) -> bool:
    """Grows whatever the machine stopped for, in place. Past a limit, it fails the game instead."""
    needed = cells[Cell.DETAIL]
    if cells[Cell.STATUS] == Status.NEEDS_LOG:
        size = min(2 * len(log) + needed, 2 * limits.LOG_CELLS)
        if log[Log.END] + needed <= size:
            log.extend(zeros(size - len(log)))
            log[Log.SIZE] = size
            return True
    elif cells[Cell.STATUS] == Status.NEEDS_STACK:
        if cells[Cell.SP] - cells[Cell.STACK] + needed <= limits.STATE_CELLS:
            grow_stack(cells, min(2 * (cells[Cell.SIZE] - cells[Cell.STACK]) + needed, limits.STATE_CELLS))
            return True
    elif (piece_count(code, cells) + needed) * code[Code.PIECE_SIZE] <= limits.STATE_CELLS:
        grow_pieces(code, cells, piece_count(code, cells) * 5 // 4 + needed, roots)
        return True
    fail(cells, cells[Cell.PC], Fault.OUT_OF_MEMORY, int(cells[Cell.STATUS] == Status.NEEDS_LOG))
    return False


def grow_like(code: Cells, cells: "array[int]", grown: Cells, roots: Roots) -> None:
    """Gives a state as much room as another of the same game turned out to need."""
    grow_pieces(code, cells, (grown[Cell.POOL] - code[Code.PIECES]) // code[Code.PIECE_SIZE], roots)
    grow_stack(cells, grown[Cell.SIZE] - grown[Cell.STACK])


def grow_stack(cells: "array[int]", size: int) -> None:
    cells.extend(zeros(cells[Cell.STACK] + size - len(cells)))
    cells[Cell.SIZE] = len(cells)


def grow_pieces(code: Cells, cells: "array[int]", pieces: int, roots: Roots) -> None:
    """The pool and the stack move up, so every address in them moves too."""
    pool, stack = cells[Cell.POOL], cells[Cell.STACK]
    pool_shift = code[Code.PIECES] + pieces * code[Code.PIECE_SIZE] - pool
    if pool_shift <= 0:
        return
    stack_shift = pool + pool_shift + _pool_size(pieces) - stack
    zones, group = set(), pool + Block.HEADER
    while group < cells[Cell.POOL_END]:
        zones.add(cells[group + Block.ZONE])
        group += cells[group + Block.ROOM] + 1 + Block.HEADER
    for zone in zones:
        if cells[zone + Zone.GROUP] != EMPTY:
            cells[zone + Zone.GROUP] += pool_shift
    pointers = {Cell.FP, Cell.SP, Cell.STACK, Cell.SIZE, Cell.OFFERS, stack + Frame.FLOOR}
    for frame, pc in frames(cells):
        pointers |= {frame + Frame.CALLER, frame + Frame.FLOOR}
        for register, nested in roots[pc]:
            group = cells[frame + register]
            pointers.add(frame + register)
            pointers.update(range(group + 1, group + 1 + cells[group]) if nested else ())
    for pointer in pointers:
        if cells[pointer] != EMPTY:
            cells[pointer] += stack_shift
    cells[Cell.POOL] += pool_shift
    cells[Cell.POOL_END] += pool_shift
    cells[stack:stack] = zeros(stack_shift - pool_shift)
    cells[pool:pool] = zeros(pool_shift)
