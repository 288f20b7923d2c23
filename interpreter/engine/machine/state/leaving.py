"""What ends when a piece leaves some zones: its counters, and the lasting effects that watch it."""

from interpreter.engine.machine.state.accessors import zone_of
from interpreter.engine.machine.state.basics import charge
from interpreter.engine.machine.state.layout import FREE, LAST_LIVE, Cell, Code, Lasting, Piece, Zone
from interpreter.engine.machine.state.live_hooks import change_row
from interpreter.engine.machine.subset import Cells, helper


@helper
def count_reference(cells: Cells, piece: int, change: int) -> None:
    if piece >= 0:
        cells[piece + Piece.REFERENCES] += change


@helper
def end_effect(code: Cells, cells: Cells, effect: int) -> None:
    change_row(code, cells, effect, FREE)
    cells[Cell.LASTING] -= 1
    for i in range(cells[effect + Lasting.PIECES]):
        count_reference(cells, cells[effect + Piece.EXTRA + i], -1)


@helper
def is_among(code: Cells, cells: Cells, zone: int, plans: int) -> bool:
    found = False
    for at in range(plans + 1, plans + 1 + code[plans]):
        found = found or code[at] == cells[zone + Zone.PLAN]
    return found


@helper
def _leaves(code: Cells, cells: Cells, piece: int, target: int, plans: int) -> bool:
    return is_among(code, cells, zone_of(cells, piece), plans) and not is_among(code, cells, target, plans)


@helper
def note_leaving(code: Cells, cells: Cells, piece: int, target: int) -> None:
    """Just before it arrives there."""
    resets = code[Code.LEAVING_RESETS]
    for at in range(resets + 1, resets + 1 + code[resets], 2):
        if _leaves(code, cells, piece, target, code[at + 1]):
            cells[piece + code[at]] = code[code[Code.PIECE_TEMPLATE] + code[at]]
    following = cells[Cell.LIVE] if cells[piece + Piece.REFERENCES] > 0 else LAST_LIVE
    while following != LAST_LIVE:
        effect, following = following, cells[following + Piece.NEXT_LIVE]
        charge(cells, 1)
        row = cells[effect + Piece.ROW]
        is_watching = row >= code[Code.ROWS] and cells[effect + Piece.EXTRA] == piece
        if is_watching and _leaves(code, cells, piece, target, code[code[Code.ROW_ACTIVE] + row]):
            end_effect(code, cells, effect)
