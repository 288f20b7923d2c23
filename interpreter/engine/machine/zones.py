"""Zones: whose they are, who sees into them, and the pool that holds their groups."""

from interpreter.engine.machine.accessors import is_piece, outer_zone, seat_bit, zone_of, zone_size
from interpreter.engine.machine.basics import copy_cells, cut, fail, new_group, not_on_the_table, put, spend, value
from interpreter.engine.machine.codes import Fault
from interpreter.engine.machine.instructions import Op, instruction
from interpreter.engine.machine.layout import EMPTY, NOTHING, STOP, Block, Cell, Code, Per, Seen, Zone, ZonePlan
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
def _add_zone(cells: Cells, end: int, zone: int) -> int:
    """Writes its pieces after `end`, and gives the address of the last."""
    members = cells[zone + Zone.GROUP]
    copy_cells(cells, end + 1, members + 1, cells[members])
    return end + cells[members]


@helper
def list_pieces(code: Cells, cells: Cells, group: int) -> None:
    """Writes a group of all pieces in the order of their places, which gives away nothing of what they are."""
    done = end = group
    for zone in range(code[Code.ZONES], code[Code.PIECES], Zone.SIZE):
        end = _add_zone(cells, end, zone)
    while code[Code.HOSTED] < code[Code.HOSTED_END] and done < end:
        done += 1
        for offset in range(code[Code.HOSTED], code[Code.HOSTED_END], Zone.SIZE):
            end = _add_zone(cells, end, cells[done] + offset)
    cells[group] = end - group


@helper
def _any_carries(code: Cells, cells: Cells, offset: int) -> bool:
    piece = code[Code.PIECES]
    while piece < cells[Cell.PIECES_END]:
        if is_piece(code, cells, piece) and zone_size(cells, piece + offset) > 0:
            return True
        piece += code[Code.PIECE_SIZE]
    return False


@instruction(Op.EVERY)
def every(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    plan, kind = code[pc + 2], code[pc + 3]
    group = new_group(cells, pc, piece_count(code, cells))
    if group == STOP:
        return STOP
    kept = 0
    if plan != NOTHING and code[plan + ZonePlan.PER] != Per.PIECE:
        for i in range(code[plan + ZonePlan.COUNT]):
            kept = _add_zone(cells, group + kept, code[plan + ZonePlan.FIRST] + i * Zone.SIZE) - group
    elif plan == NOTHING or _any_carries(code, cells, code[plan + ZonePlan.FIRST]):
        list_pieces(code, cells, group)
        kept = cells[group] if kind == NOTHING else 0
        for i in range(kept + 1, cells[group] + 1):
            piece = cells[group + kept + 1] = cells[group + i]
            found = cells[zone_of(cells, piece) + Zone.PLAN]
            kept += int(found == plan if plan != NOTHING else code[found + ZonePlan.KIND] == kind)
    cut(code, cells, pc, group, kept)
    return pc + 4 if spend(cells, pc, cells[Cell.PIECES_END] // PIECE_CELLS_PER_WORK) else STOP


@instruction(Op.HOLDER, Op.HOST)
def keeper(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    piece = value(code, cells, pc + 2)
    if piece < 0:
        return not_on_the_table(cells, pc, piece)
    zone = zone_of(cells, piece)
    put(code, cells, pc, holder_of(code, cells, zone) if code[pc] == Op.HOLDER else host_of(code, cells, zone))
    return pc + 3


@instruction(Op.REFILL_OF)
def refill_of(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    zone = value(code, cells, pc + 2)
    if zone == NOTHING:
        return fail(cells, pc, Fault.NO_ZONE, 0)
    plan = cells[zone + Zone.PLAN]
    refill = code[plan + ZonePlan.REFILL]
    put(code, cells, pc, refill if refill == NOTHING or code[plan + ZonePlan.REFILL_SHARED] != 0 else zone + refill)
    return pc + 3
