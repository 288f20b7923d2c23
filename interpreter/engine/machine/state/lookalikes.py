"""What a chooser can tell of pieces: which look the same, and an order for them that gives nothing away."""

from interpreter.engine.machine.state.accessors import is_piece, row_of, seat_bit, zone_of, zone_size
from interpreter.engine.machine.state.copies import ANYWHERE, in_anothers_hand, one_is_singled_out, reach
from interpreter.engine.machine.state.layout import CHANCE, NOTHING, Cell, Code, Fate, Piece, Seen, Zone
from interpreter.engine.machine.state.zones import holder_of, place_in_zone, visibility
from interpreter.engine.machine.subset import Cells, helper


@helper
def chooser_knows(cells: Cells, piece: int) -> bool:
    return piece < 0 or cells[Cell.PLAYER] == CHANCE or cells[piece + Piece.KNOWN] & seat_bit(cells[Cell.PLAYER]) != 0


@helper
def _owners_differ(code: Cells, cells: Cells, a: int, b: int) -> bool:
    """As far as the chooser can tell. If the rules never ask, owners count only in a public zone."""
    if code[Code.OWNERS_MATTER] != 0 and cells[Cell.PLAYER] == CHANCE:
        return cells[a + Piece.OWNER] != cells[b + Piece.OWNER]
    if cells[a + Piece.APPARENT_OWNER] == cells[b + Piece.APPARENT_OWNER]:
        return False
    return code[Code.OWNERS_MATTER] != 0 or visibility(code, cells, zone_of(cells, a)) == Seen.PUBLIC


@helper
def _look_alike(code: Cells, cells: Cells, a: int, b: int) -> bool:
    if cells[a + Piece.ROW] != cells[b + Piece.ROW] or not (chooser_knows(cells, a) and chooser_knows(cells, b)):
        return False
    if _owners_differ(code, cells, a, b) or cells[a + Piece.FACE_DOWN] != cells[b + Piece.FACE_DOWN]:
        return False
    if cells[a + Piece.REFERENCES] + cells[b + Piece.REFERENCES] > 0:
        return False
    # Merging by a track that the chooser cannot see would show it.
    secretive = code[Code.PRIVATE_PIECE_TRACKS] != 0 and cells[Cell.PLAYER] != CHANCE
    if secretive and holder_of(code, cells, zone_of(cells, a)) != cells[Cell.PLAYER]:
        return False
    offset = Piece.EXTRA
    while offset < code[Code.FIELD_MASKS] and cells[a + offset] == cells[b + offset]:
        offset += 1
    return offset == code[Code.FIELD_MASKS]


@helper
def _attachments(code: Cells, cells: Cells, piece: int) -> int:
    count = 0
    for offset in range(code[Code.HOSTED], code[Code.HOSTED_END], Zone.SIZE):
        count += zone_size(cells, piece + offset)
    return count


@helper
def interchangeable(code: Cells, cells: Cells, a: int, b: int) -> bool:
    if a == b or min(a, b) == NOTHING:
        return a == b
    if a < 0 or b < 0:
        return a < 0 and b < 0 and row_of(code, cells, a) == row_of(code, cells, b)
    if not is_piece(code, cells, a) or zone_of(cells, a) != zone_of(cells, b) or not _look_alike(code, cells, a, b):
        return False
    for offset in range(code[Code.HOSTED], code[Code.HOSTED_END], Zone.SIZE):
        on_a, on_b = cells[a + offset + Zone.GROUP], cells[b + offset + Zone.GROUP]
        if cells[on_a] != cells[on_b]:
            return False
        for i in range(1, cells[on_a] + 1):
            x, y = cells[on_a + i], cells[on_b + i]
            if not _look_alike(code, cells, x, y) or _attachments(code, cells, x) + _attachments(code, cells, y) > 0:
                return False
    return True


@helper
def told_apart(code: Cells, cells: Cells, fate: int, a: int, b: int) -> bool:
    if fate == Fate.READ or a == b or a < 0 or cells[Cell.EDITION] == 1:
        return False
    return one_is_singled_out(code, cells, a, b)


@helper
def merge_reach(code: Cells, cells: Cells, fate: int, piece: int) -> int:
    return ANYWHERE if piece < 0 or cells[Cell.EDITION] == 1 else reach(code, cells, fate, piece)


@helper
def place_key(code: Cells, cells: Cells, piece: int, by_zone: bool) -> int:
    """To sort by, first without `by_zone`. In another's private zone, the pieces that the chooser knows lead."""
    if piece < 0:
        return NOTHING
    if by_zone:
        return zone_order(code, cells, zone_of(cells, piece))
    is_named = chooser_knows(cells, piece) and in_anothers_hand(code, cells, piece)
    return cells[piece + Piece.ROW] - code[Code.ROWS] if is_named else place_in_zone(cells, piece)


@helper
def zone_order(code: Cells, cells: Cells, zone: int) -> int:
    """Unlike the address of a piece's own zone, it does not tell which piece that is."""
    return zone if zone < code[Code.PIECES] else code[Code.PIECES] + cells[cells[zone + Zone.KEY] + Piece.ARRIVED]
