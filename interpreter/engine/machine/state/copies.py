"""Whether two pieces that look alike must still be offered apart. `flow/copies.py` supplies what the rules do."""

from interpreter.engine.machine.state.accessors import position_in, zone_of
from interpreter.engine.machine.state.layout import (
    CHANCE,
    Cell,
    Code,
    Fate,
    Frame,
    Held,
    Ordering,
    Piece,
    Routine,
    Seen,
    Zone,
    ZonePlan,
)
from interpreter.engine.machine.state.zones import holder_of, visibility
from interpreter.engine.machine.subset import Cells, helper

ANYWHERE, NEIGHBOURS, NEVER = range(3)  # which copies of a zone may be merged


@helper
def _is_private(code: Cells, cells: Cells, piece: int) -> bool:
    return visibility(code, cells, zone_of(cells, piece)) == Seen.PRIVATE


@helper
def in_anothers_hand(code: Cells, cells: Cells, piece: int) -> bool:
    return _is_private(code, cells, piece) and holder_of(code, cells, zone_of(cells, piece)) != cells[Cell.PLAYER]


@helper
def _has(cells: Cells, group: int, start: int, piece: int) -> bool:
    found = False
    for i in range(start + 1, cells[group] + 1):
        found = found or cells[group + i] == piece
    return found


@helper
def _holds_one(code: Cells, cells: Cells, frame: int, note: int, a: int, b: int) -> bool:
    held, form = cells[frame + code[note + Held.REGISTER]], code[note + Held.FORM]
    if form == Held.PIECE:
        return (held == a) != (held == b)
    if form == Held.GROUPS:
        differs = False
        for i in range(1, cells[held] + 1):
            differs = differs or _has(cells, cells[held + i], 0, a) != _has(cells, cells[held + i], 0, b)
        return differs
    start = 0 if form == Held.GROUP else cells[frame + form]
    return _has(cells, held, start, a) != _has(cells, held, start, b)


@helper
def _local_tells(code: Cells, cells: Cells, pc: int, a: int, b: int) -> bool:
    frame, after, followers = cells[Cell.FP], pc + 1, Held.NOBODY
    if cells[Cell.PLAYER] != CHANCE:
        is_own = holder_of(code, cells, zone_of(cells, a)) == cells[Cell.PLAYER]
        followers = Held.HOLDER if is_own and _is_private(code, cells, a) else Held.EVERYONE
    while cells[frame + Frame.DEPTH] > 0:
        notes = code[cells[frame + Frame.ROUTINE] + Routine.HELD]
        for note in range(notes + 1, notes + 1 + code[notes], Held.SIZE):
            counts = code[note + Held.FROM] < after <= code[note + Held.TO] and code[note + Held.FOLLOWERS] <= followers
            if counts and _holds_one(code, cells, frame, note, a, b):
                return True
        frame, after = cells[frame + Frame.CALLER], cells[frame + Frame.RETURN]
    return False


@helper
def _private_track_tells(code: Cells, cells: Cells, a: int, b: int) -> bool:
    """Only one that the chooser can see."""
    tracks, offsets, chooser = code[Code.PRIVATE_HOLDERS], code[Code.PRIVATE_HOLDERS_ON_PIECES], cells[Cell.PLAYER]
    for at in range(tracks + 1, tracks + 1 + code[tracks], 2):
        if (cells[code[at]] == a) != (cells[code[at]] == b) and (chooser == CHANCE or chooser == code[at + 1]):
            return True
    for at in range(offsets + 1, offsets + 1 + code[offsets] if chooser == CHANCE else 0):
        for cell in range(code[Code.PIECES] + code[at], cells[Cell.PIECES_END], code[Code.PIECE_SIZE]):
            if (cells[cell] == a) != (cells[cell] == b):
                return True
    return False


@helper
def _knowledge_tells(code: Cells, cells: Cells, a: int, b: int) -> bool:
    """In a private zone it does not, as a seat takes whichever copy it sees to be the one that it knew of."""
    differs = cells[a + Piece.KNOWN] != cells[b + Piece.KNOWN]
    for offset in range(code[Code.FIELD_MASKS], code[Code.HOSTED]):
        differs = differs or cells[a + offset] != cells[b + offset]
    return differs and not _is_private(code, cells, a)


@helper
def _singled_out(code: Cells, cells: Cells, a: int, b: int) -> bool:
    if cells[Cell.PLAYER] == CHANCE and _knowledge_tells(code, cells, a, b):
        return True
    if cells[Cell.PLAYER] != CHANCE and in_anothers_hand(code, cells, a):
        return False
    return _local_tells(code, cells, cells[Cell.PC], a, b) or _private_track_tells(code, cells, a, b)


@helper
def none_is_singled_out(code: Cells, cells: Cells) -> bool:
    """True only if that holds for any two pieces, at a player's choice."""
    frame, after = cells[Cell.FP], cells[Cell.PC] + 1
    while cells[frame + Frame.DEPTH] > 0:
        notes = code[cells[frame + Frame.ROUTINE] + Routine.HELD]
        for note in range(notes + 1, notes + 1 + code[notes], Held.SIZE):
            if code[note + Held.FROM] < after <= code[note + Held.TO]:
                return False
        frame, after = cells[frame + Frame.CALLER], cells[frame + Frame.RETURN]
    return cells[Cell.PLAYER] != CHANCE and code[Code.PRIVATE_HOLDERS] == 0


@helper
def one_is_singled_out(code: Cells, cells: Cells, a: int, b: int) -> bool:
    """Or a piece that lies on one. `Cell.PC` must be at the instruction that makes the offers."""
    for offset in range(code[Code.HOSTED], code[Code.HOSTED_END], Zone.SIZE):
        on_a, on_b = cells[a + offset + Zone.GROUP], cells[b + offset + Zone.GROUP]
        for i in range(1, cells[on_a] + 1):
            if _singled_out(code, cells, cells[on_a + i], cells[on_b + i]):
                return True
    return _singled_out(code, cells, a, b)


@helper
def reach(code: Cells, cells: Cells, fate: int, piece: int) -> int:
    """Which other copies in its zone a candidate may be merged with, as far as their places go."""
    zone = zone_of(cells, piece)
    order = code[cells[zone + Zone.PLAN] + ZonePlan.ORDERING]
    if cells[Cell.PLAYER] == CHANCE:
        # All see which place of a row chance picks, so always to pick the first copy would hint at what it is.
        in_a_row = cells[piece + Piece.FACE_DOWN] != 0 or visibility(code, cells, zone) == Seen.OTHERS
        if fate == Fate.KEPT or (in_a_row and cells[Cell.UNSHUFFLED] == 0):
            return NEVER
        return NEIGHBOURS if fate == Fate.MOVED and order != Ordering.UNREAD else ANYWHERE
    if fate == Fate.READ or order < Ordering.READ or in_anothers_hand(code, cells, piece):  # whose order is a secret
        return ANYWHERE
    if order == Ordering.SECRET or fate == Fate.KEPT:
        return NEVER
    return NEIGHBOURS if fate == Fate.MOVED else ANYWHERE


@helper
def place_near(cells: Cells, piece: int, guess: int) -> int:
    """Its place in its zone, from 1. Candidates mostly come in their zone's order, so a guess saves the search."""
    group = cells[zone_of(cells, piece) + Zone.GROUP]
    return guess if 1 <= guess <= cells[group] and cells[group + guess] == piece else position_in(cells, group, piece)


@helper
def lies_beside(cells: Cells, piece: int, place: int, other: int) -> bool:
    group = cells[zone_of(cells, piece) + Zone.GROUP]
    return (place > 1 and cells[group + place - 1] == other) or (
        place < cells[group] and cells[group + place + 1] == other
    )
