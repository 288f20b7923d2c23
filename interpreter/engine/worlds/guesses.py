"""Turns guesses into what a seat did not see: the picks of others, secret rolls, and the order of each shuffle.

Guesses are numbered in the order that the game needs them. The seat sees how many each stop takes, so a guess keeps
its number whatever the earlier ones are.
"""

from interpreter.engine.machine.instructions.choices import write_choice
from interpreter.engine.machine.instructions.tuples import named_piece, tuple_of
from interpreter.engine.machine.state.accessors import has_seat, offer_at, offer_count, row_of, zone_of
from interpreter.engine.machine.state.chance import below, bits, mix, stream
from interpreter.engine.machine.state.event_layout import Chose, Event, EventAt, Moved, Revealed, Sighting
from interpreter.engine.machine.state.layout import (
    CHANCE,
    NOTHING,
    PIECE,
    TUPLE,
    ZONE,
    Cell,
    Entry,
    Log,
    Offer,
    Piece,
    Zone,
)
from interpreter.engine.machine.state.sorting import sort_by_keys
from interpreter.engine.machine.subset import Cells, helper
from interpreter.engine.worlds.appearances import SAME, difference, is_identical
from interpreter.engine.worlds.workspace import REAL_SHUFFLES, Guess, Guesses, Work

NOT_OFFERED = -1


@helper
def guess_at(workspace: Cells, index: int) -> int:
    guesses = workspace[Work.GUESSES]
    while workspace[guesses + Guesses.COUNT] <= index:
        new = guesses + Guesses.FIRST + Guess.SIZE * workspace[guesses + Guesses.COUNT]
        workspace[guesses + Guesses.COUNT] += 1
        workspace[new + Guess.KEY] = mix(workspace[guesses + Guesses.COUNT]) >> 1
        workspace[new + Guess.FORM], workspace[new + Guess.WANTED] = Guess.ANY, 0
    return guesses + Guesses.FIRST + Guess.SIZE * index


@helper
def is_guessed(code: Cells, history: Cells, event: int, workspace: Cells) -> bool:
    """Of a CHOSE event. Even an open choice of a piece may not show which it is, but a redeal takes care of that."""
    seat, entry = workspace[Work.SEAT], history[event + Chose.ENTRY]
    is_open = has_seat(history[event + Chose.AUDIENCE], seat)
    may_be_piece = code[entry + Entry.SHAPE] == PIECE or code[entry + Entry.PARTS] != 0
    is_in_doubt = not is_open or (may_be_piece and workspace[Work.MODE] != REAL_SHUFFLES)
    return history[event + Chose.SEAT] != seat and is_in_doubt


@helper
def _shown_next(history: Cells, event: int, seat: int) -> int:
    """The first sighting that names a piece to the seat, between this choice and the next; or 0."""
    event += history[event + EventAt.LENGTH]
    while event < history[Log.END] and history[event + EventAt.KIND] != Event.CHOSE:
        kind = history[event + EventAt.KIND]
        sighting = event + (Moved.PIECE if kind == Event.MOVED else Revealed.PIECE)
        if (kind == Event.MOVED or kind == Event.REVEALED) and has_seat(history[sighting + Sighting.SEATS], seat):
            return sighting
        event += history[event + EventAt.LENGTH]
    return 0


@helper
def _could_be(code: Cells, cells: Cells, offer: int, history: Cells, event: int, seat: int) -> bool:
    """A quick first test of an offer against a choice that the seat saw."""
    entry, item, seen = cells[offer + Offer.ENTRY], cells[offer + Offer.VALUE], event + Chose.VALUE
    shape = code[history[event + Chose.ENTRY] + Entry.SHAPE]
    if (
        code[entry + Entry.LABEL] != code[history[event + Chose.ENTRY] + Entry.LABEL]
        or code[entry + Entry.SHAPE] != shape
    ):
        return False
    if history[event + Chose.SOURCE] != NOTHING or shape == ZONE or code[entry + Entry.PARTS] != 0:
        return True
    if shape != PIECE or item == NOTHING or history[seen] == NOTHING:
        return shape == PIECE or item == history[seen]
    return not has_seat(history[seen + Sighting.SEATS], seat) or row_of(code, cells, item) == history[seen]


@helper
def _names_wanted(code: Cells, cells: Cells, offer: int, workspace: Cells, guess: int, shown: int) -> int:
    """How well a tuple fits: 2 if it has what the guess wants, and 1 more if it has the row that is shown next."""
    items, form, fit = tuple_of(cells, offer), workspace[guess + Guess.FORM] if guess != 0 else Guess.ANY, 0
    for index in range(1, cells[items] + 1):
        piece = named_piece(code, cells, offer, index)
        item = row_of(code, cells, piece) if piece != NOTHING else cells[items + index]
        is_wanted = (
            form == (Guess.ROW if piece != NOTHING else Guess.NUMBER) and item == workspace[guess + Guess.WANTED]
        )
        fit |= 2 * int(is_wanted) + int(piece != NOTHING and item == shown)
    return fit


@helper
def guess_pick(code: Cells, cells: Cells, log: Cells, history: Cells, event: int, workspace: Cells, guess: int) -> int:
    """One of the offers that would look as this CHOSE event did, or NOT_OFFERED. `guess` is 0 if none is needed."""
    seat, end = workspace[Work.SEAT], log[Log.END]
    is_open, form = (
        has_seat(history[event + Chose.AUDIENCE], seat),
        workspace[guess + Guess.FORM] if guess != 0 else Guess.ANY,
    )
    rng = stream(workspace[guess + Guess.KEY], 0, 0) if guess != 0 else 0
    shown = _shown_next(history, event, seat) if guess != 0 and form != Guess.UNAIDED else 0
    pick, most = NOT_OFFERED, -1
    for index in range(offer_count(cells)):
        offer = offer_at(cells, index)
        if is_open and not _could_be(code, cells, offer, history, event, seat):
            continue
        entry, item, liking = cells[offer + Offer.ENTRY], cells[offer + Offer.VALUE], 0
        for copy in range(cells[offer + Offer.WEIGHT] if cells[Cell.PLAYER] == CHANCE else 1):
            liking = max(
                liking, bits(rng, mix(mix(item) + cells[offer + Offer.SOURCE]) + code[entry + Entry.KEY] + copy)
            )
        liking += int(is_open and entry == history[event + Chose.ENTRY]) << 32
        if code[entry + Entry.SHAPE] == PIECE and item != NOTHING:
            row = row_of(code, cells, item)
            if shown != 0 and item >= 0 and row == history[shown]:
                liking += int(cells[zone_of(cells, item) + Zone.PLAN] == history[shown + Sighting.ZONE]) << 33
            liking += int(form == Guess.ROW and row == workspace[guess + Guess.WANTED]) << 34
        elif code[entry + Entry.SHAPE] == TUPLE:
            liking += _names_wanted(code, cells, offer, workspace, guess, history[shown] if shown != 0 else -1) << 33
        else:
            liking += int(form == Guess.NUMBER and item == workspace[guess + Guess.WANTED]) << 34
        if guess == 0 or liking > most:
            write_choice(code, cells, log, cells[Cell.PC], index)
            log[Log.END] = end
            if guess == 0 and is_identical(history, event, log, end):
                return index
            if liking > most and difference(code, history, event, log, end, workspace) == SAME:
                pick, most = index, liking
    return pick


@helper
def _is_placed(cells: Cells, workspace: Cells, guess: int, piece: int, form: int) -> bool:
    wants = Guess.ROW <= workspace[guess + Guess.FORM] <= form
    return wants and workspace[guess + Guess.WANTED] == cells[piece + Piece.ROW]


@helper
def guess_order(cells: Cells, pieces: int, count: int, workspace: Cells, first: int) -> None:
    """Shuffles by one guess for each place. Each piece's serial becomes minus one minus the number of its guess."""
    keys = cells[Cell.SP]
    bottom = guess_at(workspace, first + count - 1) - Guess.SIZE * (count - 1)
    for i in range(count):
        cells[keys + i] = cells[pieces + i]
    sort_by_keys(cells, pieces, keys, count)
    for i in range(count - 1, 0, -1):
        other = (mix(workspace[bottom + Guess.SIZE * i + Guess.KEY]) * (i + 1)) >> 32
        cells[pieces + i], cells[pieces + other] = cells[pieces + other], cells[pieces + i]
    # Pins come second, so that they change nothing until the keys do.
    for form in range(Guess.ROW, Guess.PINNED + 1):
        for i in range(count - 1, -1, -1):
            guess = bottom + Guess.SIZE * i
            if workspace[guess + Guess.FORM] != form or _is_placed(cells, workspace, guess, cells[pieces + i], form):
                continue
            other = below(workspace[guess + Guess.KEY], 0, count)
            for _ in range(count):
                other = other + 1 if other + 1 < count else 0
                piece, its_guess = cells[pieces + other], bottom + Guess.SIZE * other
                is_wanted = cells[piece + Piece.ROW] == workspace[guess + Guess.WANTED]
                if is_wanted and not _is_placed(cells, workspace, its_guess, piece, form):
                    cells[pieces + i], cells[pieces + other] = piece, cells[pieces + i]
                    break
    for i in range(count):
        cells[cells[pieces + i] + Piece.SERIAL] = -1 - first - i
