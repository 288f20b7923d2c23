"""Creating pieces and moving them."""

from interpreter.engine.machine.instructions.instruction_set import Op, instruction
from interpreter.engine.machine.instructions.trials import Way, swap
from interpreter.engine.machine.state.accessors import is_piece, kind_of, outer_zone, zone_of, zone_size
from interpreter.engine.machine.state.basics import fail, new_group, not_on_the_table, put, room, spend, stop, value
from interpreter.engine.machine.state.chance import mix, zone_stream
from interpreter.engine.machine.state.codes import Fault, Status
from interpreter.engine.machine.state.event_layout import Event
from interpreter.engine.machine.state.events import (
    begin,
    finish,
    log_room,
    recording,
    shown_to,
    write,
    write_piece_for,
    write_zone,
)
from interpreter.engine.machine.state.knowledge import (
    forget,
    is_just_shuffled,
    learn,
    learn_from_private,
    mark_pieces,
    show_attachments,
    show_top,
    spend_on_searches,
)
from interpreter.engine.machine.state.layout import (
    EVERYTHING,
    NOTHING,
    STOP,
    Cell,
    Code,
    Listing,
    Piece,
    Seen,
    Zone,
    ZonePlan,
)
from interpreter.engine.machine.state.leaving import note_leaving
from interpreter.engine.machine.state.live_hooks import update_live
from interpreter.engine.machine.state.zones import (
    carriers,
    holder_of,
    note_change,
    piece_count,
    tick,
    viewers,
    visibility,
    widen,
)
from interpreter.engine.machine.subset import Cells, helper, inlined
from interpreter.limits import ATTACHMENT_NESTING
from interpreter.limits import PIECES as MOST_PIECES

LEAVES, LANDS, _WHOLE = range(3)  # how much of a move is made


@helper
def piece_room(code: Cells, cells: Cells, pc: int, count: int) -> bool:
    if piece_count(code, cells) + count > MOST_PIECES:
        fail(cells, pc, Fault.TOO_MANY_PIECES, MOST_PIECES)
        return False
    if cells[Cell.PIECES_END] + count * code[Code.PIECE_SIZE] > cells[Cell.POOL]:
        stop(cells, pc, Status.NEEDS_PIECES, count)
        return False
    return True


@helper
def _shows_faces(code: Cells, cells: Cells, zone: int) -> bool:
    """Only where a piece could be seen does it mean anything to lie face down."""
    seen = visibility(code, cells, zone)
    return seen != Seen.PRIVATE and seen != Seen.HIDDEN and seen != Seen.OTHERS


@helper
def _new_piece(code: Cells, cells: Cells, row: int) -> int:
    piece, template = cells[Cell.PIECES_END], code[Code.PIECE_TEMPLATE]
    cells[Cell.PIECES_END] += code[Code.PIECE_SIZE]
    for i in range(code[Code.PIECE_SIZE]):
        cells[piece + i] = code[template + i]
    for offset in range(code[Code.HOSTED], code[Code.HOSTED_END], Zone.SIZE):
        cells[piece + offset + Zone.KEY] = piece
    cells[piece + Piece.ROW] = row
    return piece


@instruction(Op.CREATE)
def create(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    deck, times, zone = value(code, cells, pc + 2), value(code, cells, pc + 3), value(code, cells, pc + 4)
    if deck == NOTHING or zone == NOTHING:
        return fail(cells, pc, Fault.NO_DECK if deck == NOTHING else Fault.NO_ZONE, 0)
    if times == NOTHING:
        return fail(cells, pc, Fault.NOTHING_IS_NO_NUMBER, 0)
    count = max(0, times) * code[deck]
    if count > 0 and carriers(code, cells, zone) > ATTACHMENT_NESTING:
        return fail(cells, pc, Fault.CARRIED_TOO_DEEP, ATTACHMENT_NESTING)
    if not piece_room(code, cells, pc, count) or not log_room(code, cells, log, pc, count):
        return STOP
    made = new_group(cells, pc, count)
    if made == STOP:
        return STOP
    face_down = value(code, cells, pc + 5) != 0 and _shows_faces(code, cells, zone)
    seats, holder = 0 if face_down else viewers(code, cells, zone), holder_of(code, cells, zone)
    cells[Cell.CHANGED] = EVERYTHING
    batch = zone_stream(code, cells, zone)
    group = widen(cells, zone, count)
    for i in range(count):
        listing = -code[deck + 1 + i % code[deck]]
        row = code[listing + Listing.ROW]
        if kind_of(code, row) != code[cells[zone + Zone.PLAN] + ZonePlan.KIND]:
            return fail(cells, pc, Fault.WRONG_KIND, row)
        piece = cells[made + 1 + i] = _new_piece(code, cells, row)
        cells[piece + Piece.SERIAL] = mix(code[listing + Listing.SERIAL] + batch + i // code[deck]) >> 1
        cells[piece + Piece.ZONE] = zone
        cells[piece + Piece.OWNER] = cells[piece + Piece.APPARENT_OWNER] = holder
        cells[piece + Piece.FACE_DOWN] = int(face_down)
        cells[piece + Piece.KNOWN] = seats
        cells[piece + Piece.ARRIVED] = tick(cells)
        if cells[Cell.TRIAL_WAY] == Way.SWAPPED:
            swap(code, cells, piece, holder)
        update_live(code, cells, piece)
        cells[group] += 1
        cells[group + cells[group]] = piece
        if recording(log):
            event = begin(log, Event.CREATED, pc)
            write(log, zone)
            write(log, holder)
            write_piece_for(code, cells, log, piece, seats, False)
            finish(log, event)
    show_top(code, cells, log, zone)
    put(code, cells, pc, made)
    return pc + 6


@instruction(Op.DRAWN)
def drawn(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    source, wanted = value(code, cells, pc + 2), value(code, cells, pc + 3)
    if source == NOTHING or wanted == NOTHING:
        return fail(cells, pc, Fault.NO_ZONE if source == NOTHING else Fault.NOTHING_IS_NO_NUMBER, 0)
    pile = cells[source + Zone.GROUP]
    length = max(0, min(wanted, cells[pile]))
    group = new_group(cells, pc, length)
    if group == STOP:
        return STOP
    for i in range(length):
        cells[group + 1 + i] = cells[pile + cells[pile] - i]
    put(code, cells, pc, group)
    return pc + 4


@helper
def _leave_shuffled(code: Cells, cells: Cells, log: Cells, piece: int, zone: int, watchers: int) -> None:
    """It is dealt face down. Only one who gives a piece from their own hand to another's sees which it is."""
    origin = zone_of(cells, piece)
    if visibility(code, cells, origin) == Seen.PRIVATE and visibility(code, cells, zone) == Seen.PRIVATE:
        watchers |= viewers(code, cells, origin)
    if cells[Cell.EDITION] >= 3:
        forget(code, cells, log, piece, code[Code.ALL_SEATS] & ~watchers)


@helper
@inlined
def _depart(code: Cells, cells: Cells, log: Cells, pc: int, piece: int, zone: int, watchers: int) -> None:
    """Settles who follows a piece as it leaves, while its zone still stands as it did."""
    origin = zone_of(cells, piece)
    face_down = (code[pc + 4] != 0 or cells[piece + Piece.FACE_DOWN] != 0) and _shows_faces(code, cells, zone)
    cells[piece + Piece.FACE_DOWN] = int(face_down)
    if face_down:
        watchers = 0
    if is_just_shuffled(cells, piece) and cells[piece + Piece.KNOWN] & ~watchers != 0:
        _leave_shuffled(code, cells, log, piece, zone, watchers)
    if visibility(code, cells, origin) != Seen.PRIVATE:
        learn(cells, log, piece, watchers)
        return
    learn_from_private(code, cells, log, piece, watchers, False)
    group = cells[origin + Zone.GROUP]
    lost = code[Code.ALL_SEATS] & ~(viewers(code, cells, origin) | watchers | shown_to(cells, piece))
    if lost != 0 and cells[origin + Zone.LEAVING] < cells[group]:
        forget(code, cells, log, piece, lost)
        for i in range(1, cells[group] + 1 if lost & ~cells[origin + Zone.LOST] != 0 else 0):
            if cells[cells[group + i] + Piece.MARK] == 0:
                forget(code, cells, log, cells[group + i], lost)
        cells[origin + Zone.LOST] |= lost


@helper
def _record_move(code: Cells, cells: Cells, log: Cells, pc: int, piece: int, zone: int) -> None:
    origin, event = zone_of(cells, piece), begin(log, Event.MOVED, pc)
    write(log, origin)
    write(log, zone)
    write(log, cells[piece + Piece.FACE_DOWN])
    write(log, code[pc + 3])
    write_piece_for(code, cells, log, piece, cells[piece + Piece.KNOWN], visibility(code, cells, origin) == Seen.OTHERS)
    write_zone(code, cells, log, zone)
    finish(log, event)


@helper
@inlined
def _remove_marked(code: Cells, cells: Cells, log: Cells, zone: int) -> None:
    group = cells[zone + Zone.GROUP]
    # Most pieces leave from the top, so look no further down than the last of them.
    start, left = cells[group] + 1, cells[zone + Zone.LEAVING]
    while left > 0:
        start -= 1
        left -= cells[cells[group + start] + Piece.MARK]
    kept = start - 1
    for i in range(start + 1, cells[group] + 1 if kept + cells[zone + Zone.LEAVING] < cells[group] else 0):
        piece = cells[group + kept + 1] = cells[group + i]
        kept += 1 - cells[piece + Piece.MARK]
    cells[group] = kept
    cells[zone + Zone.LEAVING] = cells[zone + Zone.LOST] = 0
    note_change(code, cells, zone)
    show_top(code, cells, log, zone)


@helper
@inlined
def _arrive(code: Cells, cells: Cells, piece: int, zone: int, holder: int) -> None:
    if zone_of(cells, piece) != zone:
        for i in range(code[Code.RESETS] + 1, code[Code.RESETS] + 1 + code[code[Code.RESETS]]):
            cells[piece + code[i]] = code[code[Code.PIECE_TEMPLATE] + code[i]]
        if code[Code.WATCHES_LEAVING] != 0:
            note_leaving(code, cells, piece, zone)
    is_dealt_anew = cells[piece + Piece.APPARENT_OWNER] == NOTHING and holder != NOTHING and cells[Cell.EDITION] >= 3
    if cells[piece + Piece.OWNER] == NOTHING or is_dealt_anew:
        cells[piece + Piece.OWNER] = holder
    if cells[piece + Piece.APPARENT_OWNER] == NOTHING:
        cells[piece + Piece.APPARENT_OWNER] = holder
    cells[piece + Piece.ZONE] = zone
    cells[piece + Piece.ARRIVED] = tick(cells)
    cells[piece + Piece.MARK] = cells[piece + Piece.SHOWN] = cells[piece + Piece.SHOWN_AT] = 0
    if cells[Cell.TRIAL_WAY] == Way.SWAPPED:
        swap(code, cells, piece, holder)
    update_live(code, cells, piece)


@instruction(Op.MOVE)
def move(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    moving = value(code, cells, pc + 1)
    pieces = mark_pieces(cells, pc, moving) if log_room(code, cells, log, pc, cells[moving]) else STOP
    if pieces != STOP and cells[pieces] == 1:  # a copy with no loops
        return _move_marked(code, cells, log, pc, pieces, 1, _WHOLE)
    return STOP if pieces == STOP else _move_marked(code, cells, log, pc, pieces, cells[pieces], _WHOLE)


@instruction(Op.MOVE_ONE)
def move_one(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    piece = value(code, cells, pc + 1)
    if piece < 0:
        return pc + 6 if piece == NOTHING else not_on_the_table(cells, pc, piece)
    if not log_room(code, cells, log, pc, 1) or not room(cells, pc, 2):
        return STOP
    cells[cells[Cell.SP]], cells[cells[Cell.SP] + 1], cells[piece + Piece.MARK] = 1, piece, 1
    return _move_marked(code, cells, log, pc, cells[Cell.SP], 1, _WHOLE)


@instruction(Op.HALF_MOVE)
def half_move(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    """For moves at once: all the pieces leave before any lands, so a hand that is passed on is passed whole."""
    moving = value(code, cells, pc + 1)
    pieces = mark_pieces(cells, pc, moving) if log_room(code, cells, log, pc, cells[moving]) else STOP
    if pieces == STOP or _move_marked(code, cells, log, pc, pieces, cells[pieces], code[pc + 6]) == STOP:
        return STOP
    for i in range(1, cells[pieces] + 1):
        cells[cells[pieces + i] + Piece.MARK] = 0
    if cells[pieces] > 0:
        show_top(code, cells, log, value(code, cells, pc + 2))
    return pc + 7


@helper
@inlined
def _move_marked(code: Cells, cells: Cells, log: Cells, pc: int, pieces: int, count: int, half: int) -> int:
    zone, bottom = value(code, cells, pc + 2), code[pc + 3] != 0
    if count == 0:
        return pc + 6
    if zone == NOTHING:
        return fail(cells, pc, Fault.NO_ZONE, 0)
    outer, work = zone, 0
    while outer >= code[Code.PIECES]:
        if cells[cells[outer + Zone.KEY] + Piece.MARK] != 0:
            return fail(cells, pc, Fault.INSIDE_ITSELF, 0)
        outer = outer_zone(cells, outer)
        work += 1
    if work > ATTACHMENT_NESTING:
        return fail(cells, pc, Fault.CARRIED_TOO_DEEP, ATTACHMENT_NESTING)
    if count > 1 and not spend_on_searches(code, cells, pc, pieces):
        return STOP
    leaving = 0 if half == LANDS else count
    for i in range(1, leaving + 1):
        cells[zone_of(cells, cells[pieces + i]) + Zone.LEAVING] += 1
    watchers, holder = viewers(code, cells, zone), holder_of(code, cells, zone)
    lands_on_top = visibility(code, cells, zone) == Seen.TOP_ONLY and (not bottom or zone_size(cells, zone) == 0)
    for i in range(1, leaving + 1):
        _depart(
            code,
            cells,
            log,
            pc,
            cells[pieces + i],
            zone,
            code[Code.ALL_SEATS] if lands_on_top and i == count else watchers,
        )
    for i in range(1, leaving + 1 if recording(log) else 0):
        _record_move(code, cells, log, pc, cells[pieces + i], zone)
    for i in range(1, leaving + 1):
        origin = zone_of(cells, cells[pieces + i])
        if cells[origin + Zone.LEAVING] > 0:
            work += zone_size(cells, origin) // 8
            _remove_marked(code, cells, log, origin)
    if half == LEAVES:
        return pc + 6
    note_change(code, cells, zone)
    group = widen(cells, zone, count)
    below = cells[group]
    if bottom:
        work += below
        for i in range(below, 0, -1):
            cells[group + i + count] = cells[group + i]
        below = 0
    cells[group] += count
    carries = False
    for i in range(1, count + 1):
        piece = cells[group + below + i] = cells[pieces + i]
        _arrive(code, cells, piece, zone, holder)
        for offset in range(code[Code.HOSTED], code[Code.HOSTED_END], Zone.SIZE):
            carries = carries or zone_size(cells, piece + offset) > 0
    if carries:
        work += piece_count(code, cells)
        for piece in range(code[Code.PIECES], cells[Cell.PIECES_END], code[Code.PIECE_SIZE]):
            if is_piece(code, cells, piece) and carriers(code, cells, zone_of(cells, piece)) > ATTACHMENT_NESTING:
                return fail(cells, pc, Fault.CARRIED_TOO_DEEP, ATTACHMENT_NESTING)
        show_attachments(code, cells, log)
    return pc + 6 if spend(cells, pc, work) else STOP
