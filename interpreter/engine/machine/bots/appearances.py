"""What one seat sees of an event or of the table, as numbers that can be compared. It mirrors narration and views.

An event's appearance is a list of (form, number) pairs in the workspace. Addresses are left out, since two lines of
the rules may look the same.
"""

from interpreter.engine.machine.accessors import has_seat, kind_of, offer_at, offer_count, row_of, zone_of
from interpreter.engine.machine.bots.workspace import MOST_SIGNS, Guess, Look, Work
from interpreter.engine.machine.chance import mix
from interpreter.engine.machine.codes import Event, Status
from interpreter.engine.machine.layout import (
    GROUP_OF,
    NOTHING,
    PIECE,
    PLAIN,
    TUPLE,
    ZONE,
    Cell,
    Code,
    Entry,
    EventAt,
    Frame,
    Offer,
    Part,
    Per,
    Piece,
    Seen,
    Text,
    TrackPlan,
    Zone,
    ZonePlan,
)
from interpreter.engine.machine.subset import Cells, helper
from interpreter.engine.machine.zones import holder_of, list_pieces, visibility

SAME = -1


@helper
def _folded(total: int, number: int) -> int:
    return mix(total * 31 + number) >> 1


@helper
def _add(workspace: Cells, signs: int, form: int, number: int) -> None:
    last = signs + 2 * workspace[signs]
    if workspace[signs] == MOST_SIGNS:
        workspace[last] = _folded(workspace[last], number)
    else:
        workspace[signs] += 1
        workspace[last + 1], workspace[last + 2] = form, number


@helper
def _add_value(code: Cells, log: Cells, at: int, shape: int, workspace: Cells, signs: int, also: int) -> int:
    """Gives the address after it. `also` holds seats that see a piece although its sighting does not say so."""
    if shape != PIECE and shape != ZONE:
        _add(workspace, signs, Guess.NUMBER, log[at])
        return at + 1
    while log[at] != NOTHING:
        if shape == PIECE:
            if has_seat(log[at + 1] | also, workspace[Work.SEAT]):
                _add(workspace, signs, Guess.ROW, log[at])
            else:
                _add(workspace, signs, Guess.ANY, -1 - kind_of(code, log[at]))
            is_buried = log[at + 3] == NOTHING or code[log[at + 3] + ZonePlan.VISIBILITY] == Seen.HIDDEN
            _add(workspace, signs, Guess.ANY, 0 if is_buried else log[at + 2])
            at, shape, also = at + 3, ZONE, 0
        else:
            _add(workspace, signs, Guess.ANY, log[at])
            if code[log[at] + ZonePlan.PER] != Per.PIECE:
                _add(workspace, signs, Guess.ANY, log[at + 1])
                return at + 2
            at, shape = at + 1, PIECE
    _add(workspace, signs, Guess.ANY, NOTHING)
    return at + 1


@helper
def is_seen(code: Cells, log: Cells, event: int, seat: int) -> bool:
    kind, data = log[event + EventAt.KIND], event + EventAt.DATA
    if kind == Event.TOLD:
        return code[log[data] + Text.IS_PUBLIC] != 0
    if kind != Event.STORED:
        return kind != Event.KNEW
    is_on_unknown = code[log[data] + TrackPlan.PER] == Per.PIECE and not has_seat(log[data + 3], seat)
    if is_on_unknown and (log[data + 4] == 0 or code[log[data + 5] + ZonePlan.VISIBILITY] == Seen.HIDDEN):
        return False
    return has_seat(log[data + 1], seat)


@helper
def _describe(code: Cells, log: Cells, event: int, workspace: Cells, signs: int) -> None:
    kind, at, pc = log[event + EventAt.KIND], event + EventAt.DATA, log[event + EventAt.PC]
    seat, end = workspace[Work.SEAT], event + log[event + EventAt.LENGTH]
    # An event is a heading, and then values: the first of one shape, and any more of another.
    heading, first, rest, also = 0, PLAIN, PLAIN, 0
    shapes = 0  # if each value has its own: where the program lists those, two cells apart
    if kind == Event.TOLD:
        heading, at, shapes = code[log[at] + Text.KEY], at + 1, pc + 3
    elif kind == Event.CHOSE:
        heading, first, rest = log[at], PIECE, code[log[at + 3] + Entry.SHAPE]
        shapes = code[log[at + 3] + Entry.PARTS] + 1 - Part.SIZE if rest == TUPLE else 0
        if has_seat(log[at + 1], seat):
            heading = _folded(heading, code[log[at + 3] + Entry.LABEL])
        else:
            end = at
        if log[at] == seat:
            is_placed = rest == PIECE and log[at + 5] == NOTHING and log[at + 6] != NOTHING
            place = log[at + 8] if is_placed and not has_seat(log[at + 7], seat) else 0
            heading = _folded(_folded(_folded(heading, log[at + 2]), log[at + 4]), place)
        at += 5
    elif kind == Event.CREATED:
        at, first = at + 2, PIECE
    elif kind == Event.MOVED:
        heading, at, first, rest = 2 * log[at + 2] + log[at + 3], at + 4, PIECE, ZONE
    elif kind == Event.SHUFFLED:
        first = ZONE
    elif kind == Event.REVEALED:
        heading, also = _folded(log[at], log[at + 1]), log[at] if log[at + 1] == 0 else 0
        if log[at + 1] != 0 and has_seat(log[at] | log[at + 3], seat):
            table = code[code[Code.REVEALED_FIELDS] + 1 + code[pc + 3] - code[Code.FIELD_MASKS]]
            heading = _folded(heading, code[table + log[at + 2]])
        at, first = at + 2, PIECE
    elif kind == Event.STORED:
        heading, rest = log[at], code[log[at] + TrackPlan.SHAPE]
        at, first = at + 2, PIECE if code[log[at] + TrackPlan.PER] == Per.PIECE else PLAIN
    else:
        end = min(end, at + 2)
    workspace[signs] = 0
    _add(workspace, signs, Guess.ANY, _folded(heading, kind))
    part = groups = members = 0
    while at < end:
        shape = first if part == 0 else rest
        if shapes != 0 and (part > 0 or kind == Event.TOLD):
            shape = code[shapes + 2 * part]
            if members > 0:
                shape, members = shape % GROUP_OF, members - 1
            elif groups > 0 or GROUP_OF <= shape < 2 * GROUP_OF:
                shape, members, groups = PLAIN, log[at], max(0, groups - 1)
            elif shape >= 2 * GROUP_OF:
                shape, groups = PLAIN, log[at]
        at = _add_value(code, log, at, shape, workspace, signs, also)
        part += int(members + groups == 0)


@helper
def is_identical(history: Cells, real: int, log: Cells, event: int) -> bool:
    length, same = history[real + EventAt.LENGTH], 0
    while same < length and history[real + same] == log[event + same]:
        same += 1
    return same == length


@helper
def difference(code: Cells, history: Cells, real: int, log: Cells, event: int, workspace: Cells) -> int:
    """How far two events look the same, or SAME. Where they part, `Work.SIGNS` tells what each has."""
    if is_identical(history, real, log, event):
        return SAME
    wanted = workspace[Work.SIGNS]
    found = wanted + 1 + 2 * MOST_SIGNS
    for side in range(2):
        _describe(code, log if side else history, event if side else real, workspace, found if side else wanted)
    for index in range(min(workspace[wanted], workspace[found])):
        sign, other = wanted + 1 + 2 * index, found + 1 + 2 * index
        if workspace[sign] != workspace[other] or workspace[sign + 1] != workspace[other + 1]:
            workspace[Work.HINT_FORM], workspace[Work.HINT] = workspace[sign], workspace[sign + 1]
            workspace[Work.WRONG_ROW] = workspace[other + 1] if workspace[other] == Guess.ROW else NOTHING
            return index
    return SAME if workspace[wanted] == workspace[found] else min(workspace[wanted], workspace[found])


@helper
def _marks(code: Cells, cells: Cells, piece: int, seat: int) -> int:
    """All that the seat sees of a piece but its name."""
    zone = zone_of(cells, piece)
    total = _folded(zone if zone < code[Code.PIECES] else cells[zone + Zone.PLAN], cells[piece + Piece.FACE_DOWN])
    for index in range(code[Code.HOSTED] - code[Code.FIELD_MASKS]):
        if has_seat(cells[piece + code[Code.FIELD_MASKS] + index], seat):
            total = _folded(total, code[code[code[Code.REVEALED_FIELDS] + 1 + index] + cells[piece + Piece.ROW]])
    if has_seat(cells[piece + Piece.KNOWN], seat) or not Seen.PRIVATE <= visibility(code, cells, zone) <= Seen.HIDDEN:
        for index in range(code[code[Code.PIECE_TRACKS]]):
            plan = code[code[Code.PIECE_TRACKS] + 1 + index]
            if code[plan + TrackPlan.PRIVATE] == 0 or holder_of(code, cells, zone) == seat:
                held = cells[piece + Piece.EXTRA + index]
                total = _folded(total, held if code[plan + TrackPlan.SHAPE] == PLAIN else int(held == NOTHING))
    return total


@helper
def _asked(code: Cells, cells: Cells, seat: int) -> int:
    total = cells[Cell.STATUS]
    for each in range(1, code[Code.SEATS] + 1):
        total = _folded(total, cells[Cell.PAYOFFS + each])
    if cells[Cell.STATUS] != Status.CHOOSING:
        return total
    for index in range(offer_count(cells) if cells[Cell.PLAYER] == seat else 0):
        offer = offer_at(cells, index)
        entry, item = cells[offer + Offer.ENTRY], cells[offer + Offer.VALUE]
        if code[entry + Entry.SHAPE] == PIECE and item != NOTHING:
            item = row_of(code, cells, item) if item < 0 or has_seat(cells[item + Piece.KNOWN], seat) else -1
        elif code[entry + Entry.SHAPE] == ZONE and item >= code[Code.PIECES]:
            item = cells[item + Zone.PLAN]
        total = _folded(_folded(total, code[entry + Entry.LABEL]), item)
    return _folded(_folded(total, cells[Cell.PLAYER]), cells[cells[Cell.FP] + Frame.TURN])


@helper
def describe_table(code: Cells, cells: Cells, workspace: Cells, looks: int) -> int:
    """Writes a `Look` for each piece that has a place, and one for all else. Gives their end. It uses the stack."""
    seat, pieces, unplaced = workspace[Work.SEAT], cells[Cell.SP], 0
    list_pieces(code, cells, pieces)
    for i in range(1, cells[pieces] + 1):
        piece = cells[pieces + i]
        zone, marks = zone_of(cells, piece), _marks(code, cells, piece, seat)
        row = cells[piece + Piece.ROW] if has_seat(cells[piece + Piece.KNOWN], seat) else NOTHING
        if visibility(code, cells, zone) == Seen.PRIVATE and holder_of(code, cells, zone) != seat:
            unplaced += _folded(marks, row)
        else:
            workspace[looks + Look.ROW], workspace[looks + Look.MARKS] = row, marks
            workspace[looks + Look.PIECE] = piece
            looks += Look.SIZE
    workspace[looks + Look.ROW] = NOTHING + 1
    workspace[looks + Look.MARKS] = _folded(unplaced, _asked(code, cells, seat))
    return looks + Look.SIZE
