"""What one seat sees of an event. Bots compare this, and the story and the observations put it into words.

A redacted event has the event's own layout, with a form before each number. Seat 0 is a bystander, who sees only what
all the seats do. A piece that the seat cannot tell has the first row that fits what it saw, and no seats.
"""

from interpreter.engine.machine.state.accessors import seat_bit
from interpreter.engine.machine.state.chance import mix
from interpreter.engine.machine.state.event_layout import (
    Chose,
    Created,
    Ended,
    Event,
    EventAt,
    Moved,
    Revealed,
    Sighting,
    Stored,
    Told,
)
from interpreter.engine.machine.state.layout import (
    GROUP_OF,
    NOTHING,
    PIECE,
    PLAIN,
    TUPLE,
    ZONE,
    Code,
    Entry,
    Part,
    Per,
    Seen,
    Text,
    TrackPlan,
    ZonePlan,
)
from interpreter.engine.machine.subset import Cells, helper, offsets


@offsets
class Signs:
    """A redacted event. Once it is full, its last sign stands for all the rest."""

    ROOM = 0
    COUNT = 1
    FIRST = 2
    FORM, NUMBER, SIZE = range(3)  # of each sign


@offsets
class Form:
    DETAIL = 0
    VALUE = 1
    ROW = 2  # of a piece that the seat can tell
    NOTE = 3
    ENTRY = 4
    UNSEEN = 5  # the line of the rules, for instance: two lines may look the same


@helper
def look_of(code: Cells, form: int, number: int) -> int:
    """Equal for signs that the seat cannot tell apart."""
    if form == Form.NOTE:
        return code[number + Text.KEY]
    if form == Form.ENTRY:
        return code[number + Entry.LABEL]
    return 0 if form == Form.UNSEEN else number


@helper
def folded(total: int, number: int) -> int:
    return mix(total * 31 + number) >> 1


@helper
def _add(code: Cells, out: Cells, signs: int, form: int, number: int) -> None:
    sign = signs + Signs.FIRST + Signs.SIZE * out[signs + Signs.COUNT]
    if out[signs + Signs.COUNT] < out[signs + Signs.ROOM]:
        out[signs + Signs.COUNT] += 1
    else:
        sign -= Signs.SIZE
        form, number = Form.DETAIL, folded(out[sign + Signs.NUMBER], look_of(code, form, number))
    out[sign + Signs.FORM], out[sign + Signs.NUMBER] = form, number


@helper
def _is_among(code: Cells, seats: int, seat: int) -> bool:
    return seats & seat_bit(seat) != 0 if seat != 0 else seats == code[Code.ALL_SEATS]


@helper
def _is_buried(code: Cells, log: Cells, piece: int) -> bool:
    zone = log[piece + Sighting.ZONE]
    return zone == NOTHING or code[zone + ZonePlan.VISIBILITY] == Seen.HIDDEN


@helper
def _add_face(code: Cells, log: Cells, at: int, seat: int, out: Cells, signs: int, stand_in: int, points: bool) -> None:
    """Whoever `points` at a piece that they do not know sees its place even in a hidden zone."""
    is_known = _is_among(code, log[at + Sighting.SEATS], seat)
    has_place = not _is_buried(code, log, at) or (points and not is_known)
    _add(code, out, signs, Form.ROW if is_known else Form.DETAIL, log[at + Sighting.ROW] if is_known else stand_in)
    _add(code, out, signs, Form.UNSEEN, code[Code.ALL_SEATS] * int(is_known))
    _add(code, out, signs, Form.DETAIL, log[at + Sighting.PLACE] * int(has_place))


@helper
def _add_single(code: Cells, log: Cells, at: int, shape: int, seat: int, out: Cells, signs: int, points: bool) -> int:
    """Gives the address after it."""
    if shape != PIECE and shape != ZONE:
        _add(code, out, signs, Form.VALUE, log[at])
        return at + 1
    while log[at] != NOTHING:
        if shape == PIECE:
            _add_face(code, log, at, seat, out, signs, code[code[Code.FIRST_OF_KIND] + log[at]], points)
            at, shape, points = at + Sighting.ZONE, ZONE, False
        else:
            _add(code, out, signs, Form.DETAIL, log[at])
            if code[log[at] + ZonePlan.PER] != Per.PIECE:
                _add(code, out, signs, Form.DETAIL, log[at + 1])
                return at + 2
            at, shape = at + 1, PIECE
    _add(code, out, signs, Form.DETAIL, NOTHING)
    return at + 1


@helper
def _add_value(code: Cells, log: Cells, at: int, shape: int, seat: int, out: Cells, signs: int, points: bool) -> int:
    """Also a group, or a group of groups."""
    groups = 1
    if shape >= 2 * GROUP_OF:
        groups, at = log[at], _add_single(code, log, at, PLAIN, seat, out, signs, False)
    for _ in range(groups):
        members = 1
        if shape >= GROUP_OF:
            members, at = log[at], _add_single(code, log, at, PLAIN, seat, out, signs, False)
        for _ in range(members):
            at = _add_single(code, log, at, shape % GROUP_OF, seat, out, signs, points)
    return at


@helper
def _add_choice(code: Cells, log: Cells, event: int, seat: int, out: Cells, signs: int) -> None:
    """Of a secret one, only who made it."""
    is_seen, entry = _is_among(code, log[event + Chose.AUDIENCE], seat), log[event + Chose.ENTRY]
    is_own = seat != 0 and log[event + Chose.SEAT] == seat
    _add(code, out, signs, Form.DETAIL, log[event + Chose.SEAT])
    _add(code, out, signs, Form.UNSEEN, log[event + Chose.AUDIENCE] * int(is_seen))
    if not is_seen:
        return
    _add(code, out, signs, Form.DETAIL, log[event + Chose.NAMESAKES] * int(is_own))
    _add(code, out, signs, Form.ENTRY, entry)
    _add(code, out, signs, Form.DETAIL, log[event + Chose.PLACE] * int(is_own))
    at, parts = _add_single(code, log, event + Chose.SOURCE, PIECE, seat, out, signs, False), code[entry + Entry.PARTS]
    if code[entry + Entry.SHAPE] != TUPLE:
        _add_single(code, log, at, code[entry + Entry.SHAPE], seat, out, signs, is_own)
    for part in range(parts + 1, parts + 1 + code[parts] if parts != 0 else 0, Part.SIZE):
        at = _add_value(code, log, at, code[part + Part.SHAPE], seat, out, signs, is_own)


@helper
def _add_revealing(code: Cells, log: Cells, event: int, seat: int, out: Cells, signs: int) -> None:
    audience, piece, first = log[event + Revealed.AUDIENCE], event + Revealed.PIECE, code[Code.FIRST_OF_KIND]
    row, stand_in = log[piece + Sighting.ROW], code[first + log[piece + Sighting.ROW]]
    if log[event + Revealed.FIELD] != 0 and _is_among(code, audience, seat):
        field = code[log[event + EventAt.PC] + 3] - code[Code.FIELD_MASKS]
        values = code[code[Code.REVEALED_FIELDS] + 1 + field]
        while code[first + stand_in] != code[first + row] or code[values + stand_in] != code[values + row]:
            stand_in += 1
    _add(code, out, signs, Form.DETAIL, audience)
    _add(code, out, signs, Form.DETAIL, log[event + Revealed.FIELD])
    _add_face(code, log, piece, seat, out, signs, stand_in, False)
    _add_single(code, log, piece + Sighting.ZONE, ZONE, seat, out, signs, False)


@helper
def is_seen(code: Cells, log: Cells, event: int, seat: int) -> bool:
    """Whether the seat sees anything of it. A question is not among these, since it is gone once it is answered."""
    kind = log[event + EventAt.KIND]
    if kind == Event.TOLD:
        return code[log[event + Told.NOTE] + Text.IS_PUBLIC] != 0
    if kind != Event.STORED:
        return kind != Event.KNEW
    key, is_on_piece = event + Stored.KEY, code[log[event + Stored.TRACK] + TrackPlan.PER] == Per.PIECE
    is_on_unknown = is_on_piece and not _is_among(code, log[key + Sighting.SEATS], seat)
    if is_on_unknown and (log[key + Sighting.PLACE] == 0 or _is_buried(code, log, key)):
        return False
    return _is_among(code, log[event + Stored.AUDIENCE], seat)


@helper
def redact(code: Cells, log: Cells, event: int, seat: int, out: Cells, signs: int) -> None:
    """Writes the `Signs` at that address of `out`."""
    kind, pc = log[event + EventAt.KIND], log[event + EventAt.PC]
    out[signs + Signs.COUNT] = 0
    _add(code, out, signs, Form.DETAIL, kind)
    _add(code, out, signs, Form.UNSEEN, 0)
    _add(code, out, signs, Form.UNSEEN, pc)
    if kind == Event.TOLD:
        _add(code, out, signs, Form.NOTE, log[event + Told.NOTE])
        at = event + Told.VALUES
        for operand in range(pc + 3, pc + 3 + 2 * code[pc + 2], 2):
            at = _add_value(code, log, at, code[operand], seat, out, signs, False)
    elif kind == Event.CHOSE:
        _add_choice(code, log, event, seat, out, signs)
    elif kind == Event.CREATED or kind == Event.MOVED:
        at = event + (Created.PIECE if kind == Event.CREATED else Moved.PIECE)
        for cell in range(event + EventAt.DATA, at):  # the first two are addresses and the like
            _add(code, out, signs, Form.DETAIL, log[cell] * int(cell >= event + Moved.FACE_DOWN))
        at = _add_single(code, log, at, PIECE, seat, out, signs, False)
        if kind == Event.MOVED:
            _add_single(code, log, at, ZONE, seat, out, signs, False)
    elif kind == Event.SHUFFLED:
        _add_single(code, log, event + EventAt.DATA, ZONE, seat, out, signs, False)
    elif kind == Event.REVEALED:
        _add_revealing(code, log, event, seat, out, signs)
    elif kind == Event.STORED:
        track = log[event + Stored.TRACK]
        _add(code, out, signs, Form.DETAIL, track)
        _add(code, out, signs, Form.UNSEEN, code[Code.ALL_SEATS])
        key_shape = PIECE if code[track + TrackPlan.PER] == Per.PIECE else PLAIN
        at = _add_single(code, log, event + Stored.KEY, key_shape, seat, out, signs, False)
        _add_single(code, log, at, code[track + TrackPlan.SHAPE], seat, out, signs, False)
    else:  # all see who sits out, and who wins; the reason was told before
        for cell in range(EventAt.DATA, log[event + EventAt.LENGTH]):
            _add(code, out, signs, Form.VALUE if cell < Ended.REASON else Form.UNSEEN, log[event + cell])


@helper
def redact_if_seen(code: Cells, log: Cells, event: int, seat: int, signs: Cells) -> int:
    """Gives how many signs it has written."""
    if not is_seen(code, log, event, seat):
        return 0
    redact(code, log, event, seat, signs, 0)
    return signs[Signs.COUNT]
