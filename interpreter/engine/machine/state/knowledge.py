"""Who knows which piece is which."""

from interpreter.engine.machine.state.accessors import has_seat, is_piece, seat_bit, zone_of, zone_size
from interpreter.engine.machine.state.basics import not_on_the_table, room, spend
from interpreter.engine.machine.state.event_layout import Event
from interpreter.engine.machine.state.events import begin, finish, recording, shown_to, write
from interpreter.engine.machine.state.layout import NOTHING, ONLY_A_FIELD, STOP, Cell, Code, Piece, Seen, Zone
from interpreter.engine.machine.state.zones import viewers, visibility
from interpreter.engine.machine.subset import Cells, helper


@helper
def _record(cells: Cells, log: Cells, piece: int, gained: int, lost: int) -> None:
    event = begin(log, Event.KNEW, 0)
    write(log, cells[piece + Piece.ROW])
    write(log, zone_of(cells, piece))
    write(log, gained)
    write(log, lost)
    write(log, cells[piece + Piece.OWNER])
    write(log, piece)
    finish(log, event)


@helper
def learn(cells: Cells, log: Cells, piece: int, seats: int) -> None:
    gained = seats & ~cells[piece + Piece.KNOWN]
    cells[piece + Piece.KNOWN] |= seats
    if recording(log) and gained != 0:
        _record(cells, log, piece, gained, 0)


@helper
def forget(code: Cells, cells: Cells, log: Cells, piece: int, seats: int) -> None:
    lost = seats & cells[piece + Piece.KNOWN]
    cells[piece + Piece.KNOWN] &= ~seats
    cells[piece + Piece.SHOWN] &= ~seats
    for field_mask in range(piece + code[Code.FIELD_MASKS], piece + code[Code.HOSTED]):
        cells[field_mask] &= ~seats
    if recording(log) and lost != 0:
        _record(cells, log, piece, 0, lost)


@helper
def mark_shuffled(cells: Cells, piece: int) -> None:
    """Nobody looks at the new order until a player is next asked. The mark is no MOMENT, since it is negative."""
    cells[piece + Piece.SHOWN_AT] = -1 - cells[Cell.CHOICES]


@helper
def is_just_shuffled(cells: Cells, piece: int) -> bool:
    return cells[piece + Piece.SHOWN_AT] == -1 - cells[Cell.CHOICES]


@helper
def _held_up_to(cells: Cells, piece: int) -> int:
    """The seats that were shown some of it just before. They can see that the next piece to be shown is another."""
    is_now = cells[piece + Piece.SHOWN_AT] == cells[Cell.MOMENT] and cells[Cell.EDITION] >= 3
    return cells[piece + Piece.SHOWN] & ~ONLY_A_FIELD if is_now else 0


@helper
def _same_field(code: Cells, cells: Cells, offset: int, a: int, b: int) -> bool:
    table = code[code[Code.REVEALED_FIELDS] + 1 + offset - code[Code.FIELD_MASKS]]
    return code[table + cells[a + Piece.ROW]] == code[table + cells[b + Piece.ROW]]


@helper
def _fitting_fields(code: Cells, cells: Cells, other: int, seat: int, piece: int) -> int:
    """How many fields of the other the seat has been told, if this piece agrees with them all; otherwise 0."""
    count = 0
    for offset in range(code[Code.FIELD_MASKS], code[Code.HOSTED]):
        if cells[other + offset] & seat != 0:
            if not _same_field(code, cells, offset, other, piece):
                return 0
            count += 1
    return count


@helper
def _was_told_all(code: Cells, cells: Cells, seat: int, piece: int, other: int) -> bool:
    """Whether each field that the seat was told of the other, it was also told of this piece."""
    missing = 0
    for offset in range(code[Code.FIELD_MASKS], code[Code.HOSTED]):
        missing |= cells[other + offset] & ~cells[piece + offset] & seat
    return missing == 0


@helper
def _trade_fields(code: Cells, cells: Cells, a: int, b: int, seats: int) -> None:
    for offset in range(code[Code.FIELD_MASKS], code[Code.HOSTED]):
        differing = (cells[a + offset] ^ cells[b + offset]) & seats
        cells[a + offset] ^= differing
        cells[b + offset] ^= differing


@helper
def _take_for_told(code: Cells, cells: Cells, piece: int, seat: int) -> None:
    """The seat takes this piece to be the one in its zone that it was told most about, of those that it could be.

    If no one of them covers all the others, it can no longer place what it was told of any.
    """
    group, best, most = (
        cells[zone_of(cells, piece) + Zone.GROUP],
        piece,
        _fitting_fields(code, cells, piece, seat, piece),
    )
    is_covered = True
    for sweep in range(3):
        for i in range(1, cells[group] + 1):
            other = cells[group + i]
            is_open = other == piece or (cells[other + Piece.MARK] == 0 and cells[other + Piece.KNOWN] & seat == 0)
            count = _fitting_fields(code, cells, other, seat, piece) if is_open else 0
            if sweep == 0 and count > most:
                best, most = other, count
            elif sweep == 1 and count > 0:
                is_covered = is_covered and _was_told_all(code, cells, seat, best, other)
            elif sweep == 2 and count > 0 and not is_covered:
                for offset in range(code[Code.FIELD_MASKS], code[Code.HOSTED]):
                    cells[other + offset] &= ~seat
    _trade_fields(code, cells, piece, best, seat)


@helper
def learn_from_private(code: Cells, cells: Cells, log: Cells, piece: int, seats: int, is_shown: bool) -> None:
    """Whoever knew of a copy in that zone, other than the marked ones, takes this to be that copy.

    The same goes for a piece of which they knew some fields, or what stays behind would tell them which this is.
    """
    learners = seats & ~cells[piece + Piece.KNOWN]
    if learners == 0:
        return
    group, row = cells[zone_of(cells, piece) + Zone.GROUP], cells[piece + Piece.ROW]
    has_fields = code[Code.FIELD_MASKS] < code[Code.HOSTED] and cells[Cell.EDITION] >= 3
    for i in range(1, cells[group] + 1):
        other = cells[group + i]
        if (cells[other + Piece.ROW] ^ row) | cells[other + Piece.MARK] == 0:  # one test, which is easy to predict
            mistaken = learners & cells[other + Piece.KNOWN] & ~(_held_up_to(cells, other) if is_shown else 0)
            forget(code, cells, log, other, mistaken)
            if has_fields:
                _trade_fields(code, cells, piece, other, mistaken)
            learners &= ~mistaken
    for seat in range(1, code[Code.SEATS] + 1 if has_fields else 0):
        if has_seat(learners, seat):
            _take_for_told(code, cells, piece, seat_bit(seat))
    learn(cells, log, piece, seats)


@helper
def tell_field(code: Cells, cells: Cells, piece: int, offset: int, seats: int) -> None:
    """In a private zone, a seat that was told the same of another piece there takes this to be that piece."""
    zone = zone_of(cells, piece)
    is_private = visibility(code, cells, zone) == Seen.PRIVATE and cells[Cell.EDITION] >= 3
    group, learners = cells[zone + Zone.GROUP], seats & ~(cells[piece + offset] | cells[piece + Piece.KNOWN])
    for i in range(1, cells[group] + 1 if is_private else 0):
        other = cells[group + i]
        if cells[other + Piece.MARK] == 0 and _same_field(code, cells, offset, piece, other):
            mistaken = learners & cells[other + offset] & ~(cells[other + Piece.KNOWN] | _held_up_to(cells, other))
            cells[other + offset] &= ~mistaken
            learners &= ~mistaken
    cells[piece + offset] |= seats
    if is_private and shown_to(cells, piece) == 0:
        cells[piece + Piece.SHOWN] = _held_up_to(cells, piece) | seats | ONLY_A_FIELD
        cells[piece + Piece.SHOWN_AT] = cells[Cell.MOMENT]


@helper
def show_top(code: Cells, cells: Cells, log: Cells, zone: int) -> None:
    group = cells[zone + Zone.GROUP]
    if visibility(code, cells, zone) == Seen.TOP_ONLY and cells[group] > 0:
        top = cells[group + cells[group]]
        if cells[top + Piece.FACE_DOWN] == 0:
            learn(cells, log, top, code[Code.ALL_SEATS])


@helper
def show_attachments(code: Cells, cells: Cells, log: Cells) -> None:
    """A piece that changes hands takes its private zones with it."""
    for piece in range(code[Code.PIECES], cells[Cell.PIECES_END], code[Code.PIECE_SIZE]):
        if is_piece(code, cells, piece) and cells[piece + Piece.FACE_DOWN] == 0:
            learn(cells, log, piece, viewers(code, cells, zone_of(cells, piece)))


@helper
def mark_pieces(cells: Cells, pc: int, group: int) -> int:
    """Marks the pieces of a group, and lists each once above the stack. Gives that list, or STOP."""
    if not room(cells, pc, cells[group] + 1):
        return STOP
    marked, count = cells[Cell.SP], 0
    for i in range(1, cells[group] + 1):
        piece = cells[group + i]
        if piece >= 0 and cells[piece + Piece.MARK] == 0:
            cells[piece + Piece.MARK] = 1
            count += 1
            cells[marked + count] = piece
        elif NOTHING < piece < 0:
            return not_on_the_table(cells, pc, piece)
    cells[marked] = count
    return marked


@helper
def spend_on_searches(code: Cells, cells: Cells, pc: int, pieces: int) -> bool:
    """Each of these pieces may be looked for in its zone, unless that is hidden."""
    work = 0
    for i in range(1, cells[pieces] + 1):
        zone = zone_of(cells, cells[pieces + i])
        if visibility(code, cells, zone) != Seen.HIDDEN:
            work += zone_size(cells, zone) // 16
    return spend(cells, pc, work)
