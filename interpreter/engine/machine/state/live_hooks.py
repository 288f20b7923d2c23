"""Keeps track of the pieces and lasting effects whose hooks count, so that a hooked routine need not look for them.

They are linked from `Cell.LIVE`, the latest first, so those that come and go are found before those that lie there all
game. Each hooked routine also has a count of its own.
"""

from interpreter.engine.machine.state.accessors import zone_of
from interpreter.engine.machine.state.basics import charge
from interpreter.engine.machine.state.layout import FREE, LAST_LIVE, Cell, Code, Piece, Zone
from interpreter.engine.machine.subset import Cells, helper, inlined


@helper
def is_active(code: Cells, cells: Cells, piece: int) -> bool:
    row = cells[piece + Piece.ROW]
    if row >= code[Code.ROWS] or row == FREE:
        return row != FREE
    plans, plan = code[code[Code.ROW_ACTIVE] + row], cells[zone_of(cells, piece) + Zone.PLAN]
    for at in range(plans + 1, plans + 1 + code[plans]):
        if code[at] == plan:
            return cells[piece + Piece.FACE_DOWN] == 0
    return False


@helper
def _toggle(code: Cells, cells: Cells, piece: int) -> None:
    link, passed, change = Cell.LIVE, 0, 1 if cells[piece + Piece.NEXT_LIVE] == 0 else -1
    while change == -1 and cells[link] != piece:
        link, passed = cells[link] + Piece.NEXT_LIVE, passed + 1
    charge(cells, passed)
    if change == 1:
        cells[link], cells[piece + Piece.NEXT_LIVE] = piece, cells[link]
    else:
        cells[link], cells[piece + Piece.NEXT_LIVE] = cells[piece + Piece.NEXT_LIVE], 0
    counts = code[code[Code.ROW_COUNTS] + cells[piece + Piece.ROW]]
    for at in range(counts + 1, counts + 1 + code[counts]):
        cells[code[at]] += change


@helper
@inlined
def update_live(code: Cells, cells: Cells, piece: int) -> None:
    """For a piece that is new, or has moved or turned over."""
    has_hooks = code[code[Code.ROW_COUNTS] + cells[piece + Piece.ROW]] != 0
    if has_hooks and is_active(code, cells, piece) != (cells[piece + Piece.NEXT_LIVE] != 0):
        _toggle(code, cells, piece)


@helper
@inlined
def change_row(code: Cells, cells: Cells, piece: int, row: int) -> None:
    if cells[piece + Piece.NEXT_LIVE] != 0:
        _toggle(code, cells, piece)
    cells[piece + Piece.ROW] = row
    if row != FREE:
        update_live(code, cells, piece)


@helper
def list_live(code: Cells, cells: Cells, table: int, group: int, most: int) -> int:
    """Writes those that have a hook in this table as the members of a group, and gives how many they are."""
    piece, count, passed = cells[Cell.LIVE], 0, 0
    while piece != LAST_LIVE and count < most:
        if code[table + cells[piece + Piece.ROW]] != 0:
            count += 1
            cells[group + count] = piece
        piece, passed = cells[piece + Piece.NEXT_LIVE], passed + 1
    charge(cells, passed)
    return count
