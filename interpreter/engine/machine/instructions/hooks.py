"""Finds the pieces and lasting effects whose hooks count, in the order in which they run."""

from interpreter.engine.machine.instructions.instruction_set import Op, instruction
from interpreter.engine.machine.instructions.pieces import piece_room
from interpreter.engine.machine.state.accessors import is_piece, seat_bit, zone_of
from interpreter.engine.machine.state.basics import charge, copy_cells, cut, new_group, put, room, spend, value
from interpreter.engine.machine.state.layout import (
    EMPTY,
    FREE,
    LAST_LIVE,
    NOTHING,
    STOP,
    Cell,
    Code,
    Frame,
    Lasting,
    Piece,
)
from interpreter.engine.machine.state.leaving import count_reference, end_effect, is_among
from interpreter.engine.machine.state.live_hooks import change_row, is_active, list_live
from interpreter.engine.machine.state.sorting import sort_by_keys
from interpreter.engine.machine.state.zones import holder_of, piece_count, tick
from interpreter.engine.machine.subset import Cells, helper


@instruction(Op.ACTIVE)
def active(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    table, counted = code[pc + 2], code[pc + 3]
    group = new_group(cells, pc, cells[counted] if counted != 0 else piece_count(code, cells))
    if group == STOP:
        return STOP
    count = list_live(code, cells, table, group, cells[counted]) if cells[counted] != 0 else 0
    for piece in range(code[Code.PIECES], cells[Cell.PIECES_END] if counted == 0 else 0, code[Code.PIECE_SIZE]):
        if is_active(code, cells, piece) and code[table + cells[piece + Piece.ROW]] != 0:
            count += 1
            cells[group + count] = piece
    cut(code, cells, pc, group, count)
    return pc + 4


@helper
def _player_of(code: Cells, cells: Cells, piece: int) -> int:
    """Whose hooks these are, or NOTHING. A piece that nobody holds goes by its owner."""
    if not is_piece(code, cells, piece):
        return NOTHING
    holder = holder_of(code, cells, zone_of(cells, piece)) if code[Code.HOOKS_BY_HOLDER] != 0 else NOTHING
    return cells[piece + Piece.OWNER] if holder == NOTHING else holder


@instruction(Op.ORDERER)
def orderer(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    piece = value(code, cells, pc + 2)
    player = _player_of(code, cells, piece)
    if code[Code.ONE_ORDERS_ALL] != 0 and is_piece(code, cells, piece):
        player = max(1, cells[cells[Cell.FP] + Frame.TURN])
    may_pick = player != NOTHING and cells[piece + Piece.KNOWN] & ~cells[Cell.LOST] & seat_bit(player) != 0
    if may_pick and cells[Cell.EDITION] >= 3:  # or being asked would give the piece away
        may_pick = cells[piece + Piece.KNOWN] == code[Code.ALL_SEATS]
    put(code, cells, pc, player if may_pick else NOTHING)
    return pc + 3


@helper
def _precedence(code: Cells, cells: Cells, piece: int) -> int:
    """Players round the table from whoever's turn it is; then pieces of nobody's; then lasting effects."""
    if cells[piece + Piece.ROW] >= code[Code.ROWS]:
        return code[Code.SEATS] + 1
    player, first = _player_of(code, cells, piece), max(1, cells[cells[Cell.FP] + Frame.TURN])
    return code[Code.SEATS] if player == NOTHING else (player - first) % code[Code.SEATS]


@helper
def _hooks_of(code: Cells, cells: Cells, table: int, piece: int) -> int:
    """A group, in the program, of routines. Address 0 holds an empty one."""
    return 0 if cells[piece + Piece.ROW] == FREE else code[table + cells[piece + Piece.ROW]]


@instruction(Op.HOOKS)
def order_hooks(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    """Gives each hook as two members: its piece and its routine. A piece that is listed twice counts once."""
    pieces, table, backwards = value(code, cells, pc + 2), code[pc + 3], code[pc + 4] != 0
    count, most = cells[pieces], 0
    if count == 0:
        put(code, cells, pc, EMPTY)
        return pc + 5
    for i in range(1, count + 1):
        most += 2 * code[_hooks_of(code, cells, table, cells[pieces + i])]
    if not room(cells, pc, 1 + most + 4 * count):
        return STOP
    group = cells[Cell.SP]
    items = group + 1 + most
    copy_cells(cells, items, pieces + 1, count)
    for by_owner in range(2 if count > 1 else 0):
        for i in range(count):
            piece = cells[items + i]
            cells[items + count + i] = (
                _precedence(code, cells, piece) if by_owner == 1 else cells[piece + Piece.ARRIVED]
            )
        sort_by_keys(cells, items, items + count, count)
    length, previous = 0, NOTHING
    for i in range(count):
        piece = cells[items + (count - 1 - i if backwards else i)]
        hooks = _hooks_of(code, cells, table, piece)
        if piece != previous:
            for k in range(code[hooks]):
                cells[group + length + 1] = piece
                cells[group + length + 2] = code[hooks + (code[hooks] - k if backwards else k + 1)]
                length += 2
        previous = piece
    cut(code, cells, pc, group, length)
    return pc + 5


@instruction(Op.JUMP_INACTIVE)
def jump_if_inactive(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    piece = value(code, cells, pc + 1)
    return pc + 4 if cells[piece + Piece.ROW] == code[pc + 2] and is_active(code, cells, piece) else code[pc + 3]


@instruction(Op.JUMP_RUNNING)
def jump_if_running(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    """Jumps if this hook of this piece, which is its first local, is already under way."""
    frame = outer = cells[Cell.FP]
    while cells[outer + Frame.DEPTH] > 1:
        outer = cells[outer + Frame.CALLER]
        same_hook = cells[outer + Frame.ROUTINE] == cells[frame + Frame.ROUTINE]
        if same_hook and cells[outer + Frame.LOCALS] == cells[frame + Frame.LOCALS]:
            return code[pc + 1]
    return pc + 2


@helper
def _free_record(code: Cells, cells: Cells) -> int:
    """That of an effect which has ended, or else PIECES_END."""
    effect = code[Code.PIECES]
    while effect < cells[Cell.PIECES_END] and cells[effect + Piece.ROW] != FREE:
        effect += code[Code.PIECE_SIZE]
    return effect


@instruction(Op.BEGIN_LASTING)
def begin_lasting(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    watched = code[code[Code.ROW_ACTIVE] + code[pc + 1]]
    if watched != 0:
        piece = value(code, cells, pc + 5)
        if piece < 0 or not is_among(code, cells, zone_of(cells, piece), watched):
            return pc + 5 + code[pc + 4]
    effect = _free_record(code, cells)
    if effect == cells[Cell.PIECES_END]:
        if not piece_room(code, cells, pc, 1):
            return STOP
        cells[Cell.PIECES_END] += code[Code.PIECE_SIZE]
    for i in range(code[Code.PIECE_SIZE]):
        cells[effect + i] = 0
    change_row(code, cells, effect, code[pc + 1])
    cells[effect + Lasting.UNTIL] = code[pc + 2]
    cells[effect + Lasting.PIECES] = code[pc + 3]
    cells[effect + Piece.KNOWN] = code[Code.ALL_SEATS]
    cells[effect + Piece.ARRIVED] = tick(cells)
    for i in range(code[pc + 4]):
        cells[effect + Piece.EXTRA + i] = value(code, cells, pc + 5 + i)
        if i < code[pc + 3]:
            count_reference(cells, cells[effect + Piece.EXTRA + i], 1)
    cells[Cell.LASTING] += 1
    return pc + 5 + code[pc + 4] if spend(cells, pc, piece_count(code, cells)) else STOP


@helper
def _passes_on(code: Cells, cells: Cells, effect: int, table: int, original: int, copy: int) -> bool:
    """Whether this is an effect on the original, and one that would not end at once on the copy."""
    row, is_on_it = cells[effect + Piece.ROW], False
    subjects = code[table + row] if row >= code[Code.ROWS] else 0
    for at in range(subjects + 1, subjects + 1 + code[subjects]):
        if cells[effect + Piece.EXTRA + code[at]] == original:
            watched = code[code[Code.ROW_ACTIVE] + row] if code[at] == 0 else 0
            if watched != 0 and not is_among(code, cells, zone_of(cells, copy), watched):
                return False
            is_on_it = True
    return is_on_it


@instruction(Op.COPY_EFFECTS)
def copy_effects(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    original, copy, table = value(code, cells, pc + 1), value(code, cells, pc + 2), code[pc + 3]
    end, size, count = cells[Cell.PIECES_END], code[Code.PIECE_SIZE], 0
    for effect in range(code[Code.PIECES], end, size):
        count += int(_passes_on(code, cells, effect, table, original, copy))
    if not piece_room(code, cells, pc, count):
        return STOP
    for effect in range(code[Code.PIECES], end, size):
        if _passes_on(code, cells, effect, table, original, copy):
            twin, row = _free_record(code, cells), cells[effect + Piece.ROW]
            cells[Cell.PIECES_END] = max(cells[Cell.PIECES_END], twin + size)
            copy_cells(cells, twin, effect, size)
            cells[twin + Piece.NEXT_LIVE] = 0
            change_row(code, cells, twin, row)
            for at in range(code[table + row] + 1, code[table + row] + 1 + code[code[table + row]]):
                if cells[twin + Piece.EXTRA + code[at]] == original:
                    cells[twin + Piece.EXTRA + code[at]] = copy
            for i in range(cells[twin + Lasting.PIECES]):
                count_reference(cells, cells[twin + Piece.EXTRA + i], 1)
            cells[Cell.LASTING] += 1
    return pc + 4 if spend(cells, pc, (1 + count) * piece_count(code, cells)) else STOP


@helper
def expire(code: Cells, cells: Cells) -> None:
    """Ends the effects that last until the running routine ends."""
    if cells[Cell.LASTING] == 0:
        return
    charge(cells, piece_count(code, cells))
    routine, following = cells[cells[Cell.FP] + Frame.ROUTINE], cells[Cell.LIVE]
    unmet = cells[Cell.LASTING]
    while unmet > 0 and following != LAST_LIVE:
        effect, following = following, cells[following + Piece.NEXT_LIVE]
        unmet -= int(cells[effect + Piece.ROW] >= code[Code.ROWS])
        if cells[effect + Piece.ROW] >= code[Code.ROWS] and cells[effect + Lasting.UNTIL] == routine:
            end_effect(code, cells, effect)
