"""Creating pieces and moving them."""

from interpreter.engine.machine.accessors import is_piece, kind_of, outer_zone, zone_of, zone_size
from interpreter.engine.machine.basics import fail, new_group, not_on_the_table, put, room, spend, stop, value
from interpreter.engine.machine.chance import mix, zone_stream
from interpreter.engine.machine.codes import Event, Fault, Status
from interpreter.engine.machine.events import (
    begin,
    finish,
    log_room,
    recording,
    shown_to,
    write,
    write_piece_for,
    write_zone,
)
from interpreter.engine.machine.instructions import Op, instruction
from interpreter.engine.machine.knowledge import (
    forget,
    learn,
    learn_from_private,
    mark_pieces,
    show_attachments,
    show_top,
    spend_on_searches,
)
from interpreter.engine.machine.layout import (
    ALL_SEATS,
    HIDDEN,
    HOSTED,
    HOSTED_END,
    LISTING_ROW,
    LISTING_SERIAL,
    NOTHING,
    OTHERS,
    P_APPARENT_OWNER,
    P_ARRIVED,
    P_FACE_DOWN,
    P_KNOWN,
    P_MARK,
    P_OWNER,
    P_ROW,
    P_SERIAL,
    P_SHOWN,
    P_ZONE,
    PIECE_SIZE,
    PIECE_TEMPLATE,
    PIECES,
    PIECES_END,
    POOL,
    PRIVATE,
    RESETS,
    SP,
    STOP,
    TOP_ONLY,
    Z_GROUP,
    Z_KEY,
    Z_LEAVING,
    Z_LOST,
    Z_PLAN,
    ZONE_SIZE,
    ZP_KIND,
)
from interpreter.engine.machine.subset import Cells, helper, inlined
from interpreter.engine.machine.zones import carriers, holder_of, piece_count, tick, viewers, visibility, widen
from interpreter.limits import ATTACHMENT_NESTING
from interpreter.limits import PIECES as MOST_PIECES


@helper
def piece_room(code: Cells, cells: Cells, pc: int, count: int) -> bool:
    if piece_count(code, cells) + count > MOST_PIECES:
        fail(cells, pc, Fault.TOO_MANY_PIECES, MOST_PIECES)
        return False
    if cells[PIECES_END] + count * code[PIECE_SIZE] > cells[POOL]:
        stop(cells, pc, Status.NEEDS_PIECES, count)
        return False
    return True


@helper
def _shows_faces(code: Cells, cells: Cells, zone: int) -> bool:
    """Only where a piece could be seen does it mean anything to lie face down."""
    seen = visibility(code, cells, zone)
    return seen != PRIVATE and seen != HIDDEN and seen != OTHERS


@helper
def _new_piece(code: Cells, cells: Cells, row: int) -> int:
    piece, template = cells[PIECES_END], code[PIECE_TEMPLATE]
    cells[PIECES_END] += code[PIECE_SIZE]
    for i in range(code[PIECE_SIZE]):
        cells[piece + i] = code[template + i]
    for offset in range(code[HOSTED], code[HOSTED_END], ZONE_SIZE):
        cells[piece + offset + Z_KEY] = piece
    cells[piece + P_ROW] = row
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
    face_down = code[pc + 5] != 0 and _shows_faces(code, cells, zone)
    seats, holder = 0 if face_down else viewers(code, cells, zone), holder_of(code, cells, zone)
    batch = zone_stream(code, cells, zone)
    group = widen(cells, zone, count)
    for i in range(count):
        listing = -code[deck + 1 + i % code[deck]]
        row = code[listing + LISTING_ROW]
        if kind_of(code, row) != code[cells[zone + Z_PLAN] + ZP_KIND]:
            return fail(cells, pc, Fault.WRONG_KIND, row)
        piece = cells[made + 1 + i] = _new_piece(code, cells, row)
        cells[piece + P_SERIAL] = mix(code[listing + LISTING_SERIAL] + batch + i // code[deck]) >> 1
        cells[piece + P_ZONE] = zone
        cells[piece + P_OWNER] = cells[piece + P_APPARENT_OWNER] = holder
        cells[piece + P_FACE_DOWN] = int(face_down)
        cells[piece + P_KNOWN] = seats
        cells[piece + P_ARRIVED] = tick(cells)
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


@helper
@inlined
def _depart(code: Cells, cells: Cells, log: Cells, pc: int, piece: int, zone: int, watchers: int) -> None:
    """Settles who follows a piece as it leaves, while its zone still stands as it did."""
    origin = zone_of(cells, piece)
    face_down = (code[pc + 4] != 0 or cells[piece + P_FACE_DOWN] != 0) and _shows_faces(code, cells, zone)
    cells[piece + P_FACE_DOWN] = int(face_down)
    if face_down:
        watchers = 0
    if visibility(code, cells, origin) != PRIVATE:
        learn(cells, log, piece, watchers)
        return
    learn_from_private(code, cells, log, piece, watchers)
    group = cells[origin + Z_GROUP]
    lost = code[ALL_SEATS] & ~(viewers(code, cells, origin) | watchers | shown_to(cells, piece))
    if lost != 0 and cells[origin + Z_LEAVING] < cells[group]:
        forget(code, cells, log, piece, lost)
        for i in range(1, cells[group] + 1 if lost & ~cells[origin + Z_LOST] != 0 else 0):
            if cells[cells[group + i] + P_MARK] == 0:
                forget(code, cells, log, cells[group + i], lost)
        cells[origin + Z_LOST] |= lost


@helper
def _record_move(code: Cells, cells: Cells, log: Cells, pc: int, piece: int, zone: int) -> None:
    origin, event = zone_of(cells, piece), begin(log, Event.MOVED, pc)
    write(log, origin)
    write(log, zone)
    write(log, cells[piece + P_FACE_DOWN])
    write(log, code[pc + 3])
    write_piece_for(code, cells, log, piece, cells[piece + P_KNOWN], visibility(code, cells, origin) == OTHERS)
    write_zone(code, cells, log, zone)
    finish(log, event)


@helper
@inlined
def _remove_marked(code: Cells, cells: Cells, log: Cells, zone: int) -> None:
    group = cells[zone + Z_GROUP]
    # Most pieces leave from the top, so look no further down than the last of them.
    start, left = cells[group] + 1, cells[zone + Z_LEAVING]
    while left > 0:
        start -= 1
        left -= cells[cells[group + start] + P_MARK]
    kept = start - 1
    for i in range(start, cells[group] + 1):
        piece = cells[group + kept + 1] = cells[group + i]
        kept += 1 - cells[piece + P_MARK]
    cells[group] = kept
    cells[zone + Z_LEAVING] = cells[zone + Z_LOST] = 0
    show_top(code, cells, log, zone)


@helper
@inlined
def _arrive(code: Cells, cells: Cells, piece: int, zone: int, holder: int) -> None:
    if zone_of(cells, piece) != zone:
        for i in range(code[RESETS] + 1, code[RESETS] + 1 + code[code[RESETS]]):
            cells[piece + code[i]] = code[code[PIECE_TEMPLATE] + code[i]]
    if cells[piece + P_OWNER] == NOTHING:
        cells[piece + P_OWNER] = holder
    if cells[piece + P_APPARENT_OWNER] == NOTHING:
        cells[piece + P_APPARENT_OWNER] = holder
    cells[piece + P_ZONE] = zone
    cells[piece + P_ARRIVED] = tick(cells)
    cells[piece + P_MARK] = cells[piece + P_SHOWN] = 0


@instruction(Op.MOVE)
def move(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    moving = value(code, cells, pc + 1)
    pieces = mark_pieces(cells, pc, moving) if log_room(code, cells, log, pc, cells[moving]) else STOP
    return STOP if pieces == STOP else _move_marked(code, cells, log, pc, pieces, cells[pieces])


@instruction(Op.MOVE_ONE)
def move_one(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    piece = value(code, cells, pc + 1)
    if piece < 0:
        return pc + 6 if piece == NOTHING else not_on_the_table(cells, pc, piece)
    if not log_room(code, cells, log, pc, 1) or not room(cells, pc, 2):
        return STOP
    cells[cells[SP]], cells[cells[SP] + 1], cells[piece + P_MARK] = 1, piece, 1
    return _move_marked(code, cells, log, pc, cells[SP], 1)


@helper
@inlined
def _move_marked(code: Cells, cells: Cells, log: Cells, pc: int, pieces: int, count: int) -> int:
    zone, bottom = value(code, cells, pc + 2), code[pc + 3] != 0
    if count == 0:
        return pc + 6
    if zone == NOTHING:
        return fail(cells, pc, Fault.NO_ZONE, 0)
    outer, work = zone, 0
    while outer >= code[PIECES]:
        if cells[cells[outer + Z_KEY] + P_MARK] != 0:
            return fail(cells, pc, Fault.INSIDE_ITSELF, 0)
        outer = outer_zone(cells, outer)
        work += 1
    if work > ATTACHMENT_NESTING:
        return fail(cells, pc, Fault.CARRIED_TOO_DEEP, ATTACHMENT_NESTING)
    if count > 1 and not spend_on_searches(code, cells, pc, pieces):
        return STOP
    for i in range(1, count + 1):
        cells[zone_of(cells, cells[pieces + i]) + Z_LEAVING] += 1
    watchers, holder = viewers(code, cells, zone), holder_of(code, cells, zone)
    lands_on_top = visibility(code, cells, zone) == TOP_ONLY and (not bottom or zone_size(cells, zone) == 0)
    for i in range(1, count + 1):
        _depart(
            code, cells, log, pc, cells[pieces + i], zone, code[ALL_SEATS] if lands_on_top and i == count else watchers
        )
    for i in range(1, count + 1 if recording(log) else 0):
        _record_move(code, cells, log, pc, cells[pieces + i], zone)
    for i in range(1, count + 1):
        origin = zone_of(cells, cells[pieces + i])
        if cells[origin + Z_LEAVING] > 0:
            work += zone_size(cells, origin) // 8
            _remove_marked(code, cells, log, origin)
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
        for offset in range(code[HOSTED], code[HOSTED_END], ZONE_SIZE):
            carries = carries or zone_size(cells, piece + offset) > 0
    if carries:
        work += piece_count(code, cells)
        for piece in range(code[PIECES], cells[PIECES_END], code[PIECE_SIZE]):
            if is_piece(code, cells, piece) and carriers(code, cells, zone_of(cells, piece)) > ATTACHMENT_NESTING:
                return fail(cells, pc, Fault.CARRIED_TOO_DEEP, ATTACHMENT_NESTING)
        show_attachments(code, cells, log)
    return pc + 6 if spend(cells, pc, work) else STOP
