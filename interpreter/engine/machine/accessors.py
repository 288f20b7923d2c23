"""Names for what would otherwise be subscripts inside subscripts. Compiled, they cost nothing."""

from interpreter.engine.machine.layout import (
    E_SHAPE,
    O_ENTRY,
    OFFER_SIZE,
    OFFERS,
    P_ROW,
    P_ZONE,
    ROW_KINDS,
    ROWS,
    Z_GROUP,
    Z_KEY,
)
from interpreter.engine.machine.subset import Cells, helper


@helper
def row_of(code: Cells, cells: Cells, piece: int) -> int:
    """Both a piece and a listing start with their row."""
    return cells[piece] if piece >= 0 else code[-piece]


@helper
def kind_of(code: Cells, row: int) -> int:
    return code[code[ROW_KINDS] + row]


@helper
def is_piece(code: Cells, cells: Cells, record: int) -> bool:
    """The other records among the pieces are lasting effects, or are free."""
    return 0 <= cells[record + P_ROW] < code[ROWS]


@helper
def zone_of(cells: Cells, piece: int) -> int:
    return cells[piece + P_ZONE]


@helper
def zone_size(cells: Cells, zone: int) -> int:
    return cells[cells[zone + Z_GROUP]]


@helper
def outer_zone(cells: Cells, zone: int) -> int:
    """The zone of the piece that carries this one."""
    return zone_of(cells, cells[zone + Z_KEY])


@helper
def offer_count(cells: Cells) -> int:
    return cells[cells[OFFERS]]


@helper
def offer_at(cells: Cells, index: int) -> int:
    return cells[OFFERS] + 1 + index * OFFER_SIZE


@helper
def offer_shape(code: Cells, cells: Cells, offer: int) -> int:
    return code[cells[offer + O_ENTRY] + E_SHAPE]


@helper
def seat_bit(seat: int) -> int:
    return 1 << seat if seat > 0 else 0


@helper
def has_seat(seats: int, seat: int) -> bool:
    return (seats >> seat) & 1 != 0
