"""Names for what would otherwise be subscripts inside subscripts. Compiled, they cost nothing."""

from interpreter.engine.machine.state.layout import Cell, Code, Entry, Offer, Piece, Zone
from interpreter.engine.machine.subset import Cells, helper


@helper
def row_of(code: Cells, cells: Cells, piece: int) -> int:
    """Both a piece and a listing start with their row."""
    return cells[piece] if piece >= 0 else code[-piece]


@helper
def kind_of(code: Cells, row: int) -> int:
    return code[code[Code.ROW_KINDS] + row]


@helper
def is_piece(code: Cells, cells: Cells, record: int) -> bool:
    """The other records among the pieces are lasting effects, or are free."""
    return 0 <= cells[record + Piece.ROW] < code[Code.ROWS]


@helper
def zone_of(cells: Cells, piece: int) -> int:
    return cells[piece + Piece.ZONE]


@helper
def zone_size(cells: Cells, zone: int) -> int:
    return cells[cells[zone + Zone.GROUP]]


@helper
def outer_zone(cells: Cells, zone: int) -> int:
    """The zone of the piece that carries this one."""
    return zone_of(cells, cells[zone + Zone.KEY])


@helper
def offer_count(cells: Cells) -> int:
    return cells[cells[Cell.OFFERS]]


@helper
def offer_at(cells: Cells, index: int) -> int:
    return cells[Cell.OFFERS] + 1 + index * Offer.SIZE


@helper
def append_offer(cells: Cells, entry: int, source: int, item: int) -> None:
    offer = offer_at(cells, offer_count(cells))
    cells[cells[Cell.OFFERS]] += 1
    fill_offer(cells, offer, entry, source, item)


@helper
def fill_offer(cells: Cells, offer: int, entry: int, source: int, item: int) -> None:
    cells[offer + Offer.ENTRY] = entry
    cells[offer + Offer.VALUE] = item
    cells[offer + Offer.SOURCE] = source
    cells[offer + Offer.WEIGHT] = 1
    cells[offer + Offer.PLACE] = 0


@helper
def offer_shape(code: Cells, cells: Cells, offer: int) -> int:
    return code[cells[offer + Offer.ENTRY] + Entry.SHAPE]


@helper
def seat_bit(seat: int) -> int:
    return 1 << seat if seat > 0 else 0


@helper
def has_seat(seats: int, seat: int) -> bool:
    return (seats >> seat) & 1 != 0


@helper
def position_in(cells: Cells, group: int, member: int) -> int:
    for i in range(1, cells[group] + 1):
        if cells[group + i] == member:
            return i
    return 0
