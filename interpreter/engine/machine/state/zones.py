"""Zones: whose they are, who sees into them, and the pool that holds their groups."""

from interpreter.engine.machine.state.accessors import outer_zone, seat_bit, zone_of
from interpreter.engine.machine.state.basics import copy_cells
from interpreter.engine.machine.state.layout import EMPTY, NOTHING, Block, Cell, Code, Per, Seen, Zone, ZonePlan
from interpreter.engine.machine.subset import Cells, helper, inlined

PIECE_CELLS_PER_WORK = 64  # for an instruction that looks at every zone or piece
_LEAST_ROOM = 4
POOL_CELLS_PER_PIECE = 6  # packed, a piece takes up to 4 with its zone's header; a new block takes up to 2 more
POOL_SPARE_CELLS = 16


@helper
def visibility(code: Cells, cells: Cells, zone: int) -> int:
    return code[cells[zone + Zone.PLAN] + ZonePlan.VISIBILITY]


@helper
def lies_in_a_row(code: Cells, cells: Cells, zone: int) -> bool:
    """Then all can see the order of its pieces, their counters, and who put them there."""
    return not Seen.PRIVATE <= visibility(code, cells, zone) <= Seen.HIDDEN


@helper
def host_of(code: Cells, cells: Cells, zone: int) -> int:
    return cells[zone + Zone.KEY] if zone >= code[Code.PIECES] else NOTHING


@helper
def holder_of(code: Cells, cells: Cells, zone: int) -> int:
    """A piece's own zones belong to whoever holds that piece, unless it has one for each player."""
    while zone >= code[Code.PIECES]:
        if code[cells[zone + Zone.PLAN] + ZonePlan.HOLDER] != 0:
            return code[cells[zone + Zone.PLAN] + ZonePlan.HOLDER]
        zone = outer_zone(cells, zone)
    return cells[zone + Zone.KEY] if code[cells[zone + Zone.PLAN] + ZonePlan.PER] == Per.PLAYER else NOTHING


@helper
def carriers(code: Cells, cells: Cells, zone: int) -> int:
    """How many pieces, one on another, this zone is on."""
    count = 0
    while zone >= code[Code.PIECES]:
        zone = outer_zone(cells, zone)
        count += 1
    return count


@helper
def viewers(code: Cells, cells: Cells, zone: int) -> int:
    """The seats that see every face-up piece in a zone."""
    seen = visibility(code, cells, zone)
    if seen == Seen.PUBLIC:
        return code[Code.ALL_SEATS]
    if seen == Seen.PRIVATE:
        return seat_bit(holder_of(code, cells, zone))
    if seen == Seen.OTHERS:
        return code[Code.ALL_SEATS] & ~seat_bit(holder_of(code, cells, zone))
    return 0


@helper
def place_in_zone(cells: Cells, piece: int) -> int:
    group = cells[zone_of(cells, piece) + Zone.GROUP]
    place = cells[group]
    while place > 0 and cells[group + place] != piece:
        place -= 1
    return place


@helper
def piece_count(code: Cells, cells: Cells) -> int:
    return (cells[Cell.PIECES_END] - code[Code.PIECES]) // code[Code.PIECE_SIZE]


@helper
def tick(cells: Cells) -> int:
    cells[Cell.CLOCK] = (cells[Cell.CLOCK] + 1) & 0x3FFFFFFF
    return cells[Cell.CLOCK]


@helper
def note_change(code: Cells, cells: Cells, zone: int) -> None:
    cells[Cell.CHANGED] |= code[cells[zone + Zone.PLAN] + ZonePlan.READERS]


@helper
def _pack_pool(cells: Cells) -> None:
    group = packed = cells[Cell.POOL] + Block.HEADER
    while group < cells[Cell.POOL_END]:
        zone, length = cells[group + Block.ZONE], cells[group]
        following = group + cells[group + Block.ROOM] + 1 + Block.HEADER
        if cells[zone + Zone.GROUP] == group:
            cells[zone + Zone.GROUP] = EMPTY
            if length > 0:
                copy_cells(cells, packed, group, length + 1)
                cells[packed + Block.ZONE] = zone
                cells[packed + Block.ROOM] = length
                cells[zone + Zone.GROUP] = packed
                packed += length + 1 + Block.HEADER
        group = following
    cells[Cell.POOL_END] = packed - Block.HEADER


@helper
def widen(cells: Cells, zone: int, more: int) -> int:
    """The zone's group, moved if need be to where it has room for more pieces."""
    group = cells[zone + Zone.GROUP]
    needed = cells[group] + more
    if group != EMPTY and needed <= cells[group + Block.ROOM]:
        return group
    size = max(_LEAST_ROOM, 2 * needed)
    if cells[Cell.POOL_END] + Block.HEADER + size + 1 > cells[Cell.STACK]:
        _pack_pool(cells)
        group = cells[zone + Zone.GROUP]
    moved = cells[Cell.POOL_END] + Block.HEADER
    copy_cells(cells, moved, group, cells[group] + 1)
    cells[moved + Block.ZONE] = zone
    cells[moved + Block.ROOM] = size
    cells[Cell.POOL_END] = moved + size + 1
    cells[zone + Zone.GROUP] = moved
    return moved


@helper
@inlined
def add_zone(cells: Cells, end: int, zone: int) -> int:
    """Writes its pieces after `end`, and gives the address of the last."""
    members = cells[zone + Zone.GROUP]
    copy_cells(cells, end + 1, members + 1, cells[members])
    return end + cells[members]


@helper
def list_pieces(code: Cells, cells: Cells, group: int) -> None:
    """Writes a group of all pieces in the order of their places, which gives away nothing of what they are."""
    done = end = group
    for zone in range(code[Code.ZONES], code[Code.PIECES], Zone.SIZE):
        end = add_zone(cells, end, zone)
    while code[Code.HOSTED] < code[Code.HOSTED_END] and done < end:
        done += 1
        for offset in range(code[Code.HOSTED], code[Code.HOSTED_END], Zone.SIZE):
            end = add_zone(cells, end, cells[done] + offset)
    cells[group] = end - group
