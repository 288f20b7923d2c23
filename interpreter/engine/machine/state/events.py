"""Writes what happens to the log, as integers that the game layer puts into words for one seat or another."""

from interpreter.engine.machine.state.accessors import row_of, zone_of
from interpreter.engine.machine.state.basics import stop
from interpreter.engine.machine.state.codes import Status
from interpreter.engine.machine.state.event_layout import Chose, Event, EventAt, Knew
from interpreter.engine.machine.state.layout import (
    CHANCE,
    NOTHING,
    ONLY_A_FIELD,
    PIECE,
    ZONE,
    Cell,
    Code,
    Log,
    Piece,
    Seen,
    Zone,
)
from interpreter.engine.machine.state.zones import piece_count, place_in_zone, viewers, visibility
from interpreter.engine.machine.subset import Cells, helper, rare
from interpreter.limits import LARGEST_NUMBER

_DEEPEST_SIGHTING = 4
SIGHTING_CELLS = 4 * _DEEPEST_SIGHTING + 4
_EVENT_CELLS = 10 + 2 * SIGHTING_CELLS


@helper
@rare
def recording(log: Cells) -> bool:
    return log[Log.SIZE] > 0


@helper
def log_has(cells: Cells, log: Cells, pc: int, needed: int) -> bool:
    if log[Log.END] + needed > log[Log.SIZE]:
        stop(cells, pc, Status.NEEDS_LOG, min(needed, LARGEST_NUMBER))
        return False
    return True


@helper
def log_room(code: Cells, cells: Cells, log: Cells, pc: int, events: int) -> bool:
    """Whether the log has room for so many events, and for all that seats could learn or forget by them."""
    if not recording(log):
        return True
    changes = (events + piece_count(code, cells)) * 2 + events * code[Code.SEATS]
    return log_has(cells, log, pc, events * _EVENT_CELLS + changes * Knew.SIZE)


@helper
def write(log: Cells, number: int) -> None:
    log[log[Log.END]] = number
    log[Log.END] += 1


@helper
def begin(log: Cells, kind: int, pc: int) -> int:
    event = log[Log.END]
    log[event + EventAt.KIND] = kind
    log[event + EventAt.PC] = pc
    log[Log.END] = event + EventAt.DATA
    return event


@helper
def is_full(log: Cells) -> bool:
    """A game that is played with no log has no such limit, so passing it must not end the game."""
    return log[Log.END] >= log[Log.STORY_END]


@helper
def _ends_with_text(log: Cells, end: int) -> bool:
    return log[Log.LAST_TOLD] != 0 and log[Log.LAST_TOLD] + log[log[Log.LAST_TOLD] + EventAt.LENGTH] == end


@helper
def _is_needed(log: Cells, event: int) -> bool:
    """A text may be a question or a reason, and a choice ends its question."""
    kind = log[event + EventAt.KIND]
    if kind == Event.CHOSE:
        return log[event + Chose.SEAT] != CHANCE or _ends_with_text(log, event)
    return event == log[Log.LAST_TOLD]


@helper
def finish(log: Cells, event: int) -> None:
    log[event + EventAt.LENGTH] = log[Log.END] - event
    if event >= log[Log.STORY_END] and not _is_needed(log, event):
        log[Log.END] = event


@helper
def shown_to(cells: Cells, piece: int) -> int:
    """The seats that it was revealed to just before."""
    is_whole = cells[piece + Piece.SHOWN] & ONLY_A_FIELD == 0
    return cells[piece + Piece.SHOWN] if is_whole and cells[piece + Piece.SHOWN_AT] == cells[Cell.MOMENT] else 0


@helper
def identifiers(code: Cells, cells: Cells, piece: int) -> int:
    """To know that a card is in someone's hand is not to see which of those cards it is."""
    zone = zone_of(cells, piece)
    if visibility(code, cells, zone) == Seen.PRIVATE:
        return viewers(code, cells, zone) | shown_to(cells, piece)
    return cells[piece + Piece.KNOWN]


@helper
def _write_face(code: Cells, cells: Cells, log: Cells, piece: int, seats: int, placed: bool) -> None:
    seen = visibility(code, cells, zone_of(cells, piece))
    in_a_row = seen != Seen.PRIVATE and (placed or seen != Seen.HIDDEN)
    write(log, cells[piece + Piece.ROW])
    write(log, seats)
    write(log, place_in_zone(cells, piece) if in_a_row and (placed or seats != code[Code.ALL_SEATS]) else 0)


@helper
def write_zone(code: Cells, cells: Cells, log: Cells, zone: int) -> None:
    for _ in range(_DEEPEST_SIGHTING):
        if zone == NOTHING:
            break
        write(log, cells[zone + Zone.PLAN])
        key = cells[zone + Zone.KEY]
        if zone < code[Code.PIECES]:
            write(log, key)
            return
        _write_face(code, cells, log, key, identifiers(code, cells, key), False)
        zone = zone_of(cells, key)
    write(log, NOTHING)


@helper
def write_piece_for(code: Cells, cells: Cells, log: Cells, piece: int, seats: int, placed: bool) -> None:
    """A sighting by these seats. With `placed` it has its place even in a hidden zone, or where all know it."""
    _write_face(code, cells, log, piece, seats, placed)
    write_zone(code, cells, log, zone_of(cells, piece))


@helper
def write_value(code: Cells, cells: Cells, log: Cells, shape: int, item: int) -> None:
    if shape == ZONE:
        write_zone(code, cells, log, item)
    elif shape != PIECE or item == NOTHING:
        write(log, item)
    elif item >= 0:
        write_piece_for(code, cells, log, item, identifiers(code, cells, item), False)
    else:
        write(log, row_of(code, cells, item))
        write(log, code[Code.ALL_SEATS])
        write(log, 0)
        write(log, NOTHING)
