"""Notes what becomes of each card and who leads, while a batch plays. It never changes the game."""

from interpreter.engine.machine.basics import row_of
from interpreter.engine.machine.bots.rollouts import evaluate
from interpreter.engine.machine.layout import (
    ALL_SEATS,
    CHOICES,
    E_SHAPE,
    NOTHING,
    O_ENTRY,
    O_SOURCE,
    O_VALUE,
    OFFERS,
    P_KNOWN,
    P_OWNER,
    P_ROW,
    P_ZONE,
    PIECE,
    PIECE_SIZE,
    PIECES,
    PIECES_END,
    PLAYER,
    PRIVATE,
    ROWS,
    SEATS,
    UNSET,
)
from interpreter.engine.machine.offers import chooser_knows, offer_at
from interpreter.engine.machine.subset import Cells, helper
from interpreter.engine.machine.zones import holder_of, seat_bit, visibility

# What is noted of one game. Leaders are sets of seats, and none while all are level.
W_LEADERS = 0  # the latest that there were
W_LEAD_CHANGES = 1
W_TURNS = 2
W_HALVINGS = 3  # the trace has every turn, then every second one, every fourth…
W_STARTED = 4  # the seats that have made a choice
W_TRACE = 5
TRACE_SIZE = 64
W_CARDS = W_TRACE + TRACE_SIZE  # for each row

# Of one row: the seats that saw it, that had it, and that had it by their first choice; at how many choices it was
# offered and chosen, and the last of each
C_SEEN, C_HAD, C_OPENED, C_OFFERED, C_CHOSEN, C_LAST_OFFERED, C_LAST_CHOSEN, CARD_SIZE = range(8)


def notes_size(code: Cells) -> int:
    return W_CARDS + CARD_SIZE * code[ROWS]


@helper
def _watch_table(code: Cells, cells: Cells, notes: Cells, start: int) -> None:
    for piece in range(code[PIECES], cells[PIECES_END], code[PIECE_SIZE]):
        if 0 <= cells[piece + P_ROW] < code[ROWS]:
            card, zone = start + W_CARDS + CARD_SIZE * cells[piece + P_ROW], cells[piece + P_ZONE]
            holder = holder_of(code, cells, zone)
            notes[card + C_SEEN] |= cells[piece + P_KNOWN]
            # A card that was captured from another player is a result of play, and no help in it.
            if holder == cells[piece + P_OWNER] or visibility(code, cells, zone) == PRIVATE:
                notes[card + C_HAD] |= seat_bit(holder) & cells[piece + P_KNOWN]
                notes[card + C_OPENED] |= notes[card + C_HAD] & ~notes[start + W_STARTED]


@helper
def _watch_offers(code: Cells, cells: Cells, notes: Cells, start: int, pick: int) -> None:
    seat, now = seat_bit(cells[PLAYER]), cells[CHOICES] + 1
    notes[start + W_STARTED] |= seat
    for index in range(cells[cells[OFFERS]]):
        offer = offer_at(cells, index)
        for part in range(O_VALUE if code[cells[offer + O_ENTRY] + E_SHAPE] == PIECE else O_SOURCE, O_SOURCE + 1):
            piece = cells[offer + part]
            if piece != NOTHING and row_of(code, cells, piece) < code[ROWS] and chooser_knows(cells, piece):
                card = start + W_CARDS + CARD_SIZE * row_of(code, cells, piece)
                notes[card + C_SEEN] |= seat
                notes[card + C_OFFERED] += int(notes[card + C_LAST_OFFERED] != now)
                notes[card + C_LAST_OFFERED] = now
                if index == pick:
                    notes[card + C_CHOSEN] += int(notes[card + C_LAST_CHOSEN] != now)
                    notes[card + C_LAST_CHOSEN] = now
                    if piece < 0 or holder_of(code, cells, cells[piece + P_ZONE]) == NOTHING:
                        notes[card + C_HAD] |= seat


@helper
def _watch_lead(code: Cells, cells: Cells, quiet: Cells, notes: Cells, start: int, standing: int) -> bool:
    leaders, best = 0, NOTHING
    for seat in range(1, code[SEATS] + 1):
        worth = evaluate(code, cells, quiet, standing, seat)
        if worth == UNSET:
            return False
        if worth >= best:
            leaders, best = (leaders if worth == best else 0) | seat_bit(seat), worth
    if leaders == code[ALL_SEATS]:
        leaders = 0
    else:
        notes[start + W_LEAD_CHANGES] += int(notes[start + W_LEADERS] != 0 and notes[start + W_LEADERS] & leaders == 0)
        notes[start + W_LEADERS] = leaders
    turn, trace = notes[start + W_TURNS], start + W_TRACE
    if turn >> notes[start + W_HALVINGS] == TRACE_SIZE:
        notes[start + W_HALVINGS] += 1
        for i in range(TRACE_SIZE // 2):
            notes[trace + i] = notes[trace + 2 * i + 1]
    notes[trace + (turn >> notes[start + W_HALVINGS])] = leaders
    notes[start + W_TURNS] += 1
    return True


@helper
def watch(code: Cells, cells: Cells, quiet: Cells, notes: Cells, start: int, standing: int, pick: int) -> bool:
    """Before each pick, and with a negative one at the end. With a `standing`, it looks at the lead too.

    False if the state needs room first.
    """
    _watch_table(code, cells, notes, start)
    if pick >= 0:
        _watch_offers(code, cells, notes, start, pick)
    return standing == 0 or _watch_lead(code, cells, quiet, notes, start, standing)
