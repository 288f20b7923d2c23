"""Notes what becomes of each card and who leads, while a batch plays. It never changes the game."""

from interpreter.engine.machine.accessors import is_piece, offer_at, offer_count, offer_shape, row_of, seat_bit, zone_of
from interpreter.engine.machine.bots.rollouts import evaluate
from interpreter.engine.machine.layout import (
    ALL_SEATS,
    CHOICES,
    NOTHING,
    O_SOURCE,
    O_VALUE,
    P_KNOWN,
    P_OWNER,
    P_ROW,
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
from interpreter.engine.machine.offers import chooser_knows
from interpreter.engine.machine.subset import Cells, helper
from interpreter.engine.machine.zones import holder_of, visibility

# What is noted of one game. Leaders are sets of seats, and none while all are level.
ST_LEADERS = 0  # the latest that there were
ST_LEAD_CHANGES = 1
ST_TURNS = 2
ST_HALVINGS = 3  # the trace has every turn, then every second one, every fourth…
ST_STARTED = 4  # the seats that have made a choice
ST_TRACE = 5
TRACE_SIZE = 64
ST_CARDS = ST_TRACE + TRACE_SIZE  # for each row

# Of one row: the seats that saw it, that had it, and that had it by their first choice; at how many choices it was
# offered and chosen, and the last of each
C_SEEN, C_HAD, C_OPENED, C_OFFERED, C_CHOSEN, C_LAST_OFFERED, C_LAST_CHOSEN, CARD_SIZE = range(8)


def stats_size(code: Cells) -> int:
    return ST_CARDS + CARD_SIZE * code[ROWS]


@helper
def _note_table(code: Cells, cells: Cells, stats: Cells, start: int) -> None:
    for piece in range(code[PIECES], cells[PIECES_END], code[PIECE_SIZE]):
        if is_piece(code, cells, piece):
            card, zone = start + ST_CARDS + CARD_SIZE * cells[piece + P_ROW], zone_of(cells, piece)
            holder = holder_of(code, cells, zone)
            stats[card + C_SEEN] |= cells[piece + P_KNOWN]
            # A card that was captured from another player is a result of play, and no help in it.
            if holder == cells[piece + P_OWNER] or visibility(code, cells, zone) == PRIVATE:
                stats[card + C_HAD] |= seat_bit(holder) & cells[piece + P_KNOWN]
                stats[card + C_OPENED] |= stats[card + C_HAD] & ~stats[start + ST_STARTED]


@helper
def _note_offers(code: Cells, cells: Cells, stats: Cells, start: int, pick: int) -> None:
    seat, now = seat_bit(cells[PLAYER]), cells[CHOICES] + 1
    stats[start + ST_STARTED] |= seat
    for index in range(offer_count(cells)):
        offer = offer_at(cells, index)
        for part in range(O_VALUE if offer_shape(code, cells, offer) == PIECE else O_SOURCE, O_SOURCE + 1):
            piece = cells[offer + part]
            if piece != NOTHING and row_of(code, cells, piece) < code[ROWS] and chooser_knows(cells, piece):
                card = start + ST_CARDS + CARD_SIZE * row_of(code, cells, piece)
                stats[card + C_SEEN] |= seat
                stats[card + C_OFFERED] += int(stats[card + C_LAST_OFFERED] != now)
                stats[card + C_LAST_OFFERED] = now
                if index == pick:
                    stats[card + C_CHOSEN] += int(stats[card + C_LAST_CHOSEN] != now)
                    stats[card + C_LAST_CHOSEN] = now
                    if piece < 0 or holder_of(code, cells, zone_of(cells, piece)) == NOTHING:
                        stats[card + C_HAD] |= seat


@helper
def _note_lead(code: Cells, cells: Cells, no_log: Cells, stats: Cells, start: int, standing: int) -> bool:
    leaders, best = 0, NOTHING
    for seat in range(1, code[SEATS] + 1):
        worth = evaluate(code, cells, no_log, standing, seat)
        if worth == UNSET:
            return False
        if worth >= best:
            leaders, best = (leaders if worth == best else 0) | seat_bit(seat), worth
    if leaders == code[ALL_SEATS]:
        leaders = 0
    else:
        stats[start + ST_LEAD_CHANGES] += int(
            stats[start + ST_LEADERS] != 0 and stats[start + ST_LEADERS] & leaders == 0
        )
        stats[start + ST_LEADERS] = leaders
    turn, trace = stats[start + ST_TURNS], start + ST_TRACE
    if turn >> stats[start + ST_HALVINGS] == TRACE_SIZE:
        stats[start + ST_HALVINGS] += 1
        for i in range(TRACE_SIZE // 2):
            stats[trace + i] = stats[trace + 2 * i + 1]
    stats[trace + (turn >> stats[start + ST_HALVINGS])] = leaders
    stats[start + ST_TURNS] += 1
    return True


@helper
def update_stats(code: Cells, cells: Cells, no_log: Cells, stats: Cells, start: int, standing: int, pick: int) -> bool:
    """Before each pick, and with a negative one at the end. With a `standing`, it looks at the lead too.

    False if the state needs room first.
    """
    _note_table(code, cells, stats, start)
    if pick >= 0:
        _note_offers(code, cells, stats, start, pick)
    return standing == 0 or _note_lead(code, cells, no_log, stats, start, standing)
