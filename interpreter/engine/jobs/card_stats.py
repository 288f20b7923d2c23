"""Notes what becomes of each card and who leads, while a batch plays. It never changes the game."""

from interpreter.engine.machine.instructions.trials import row_gained
from interpreter.engine.machine.instructions.tuples import named_count, named_piece
from interpreter.engine.machine.state.accessors import is_piece, offer_at, offer_count, row_of, seat_bit, zone_of
from interpreter.engine.machine.state.layout import NOTHING, UNSET, Cell, Code, Offer, Piece, Seen
from interpreter.engine.machine.state.lookalikes import chooser_knows
from interpreter.engine.machine.state.zones import holder_of, visibility
from interpreter.engine.machine.subset import Cells, helper, offsets
from interpreter.engine.worlds.rollouts import evaluate


# What is noted of one game. Leaders are sets of seats, and none while all are level.
@offsets
class Stats:
    LEADERS = 0  # those who took the lead last, and have not been passed since
    LEAD_CHANGES = 1
    TURNS = 2
    HALVINGS = 3  # the trace has the leaders as every turn begins, then every second one, every fourth…
    STARTED = 4  # the seats that have made a choice
    TRACE = 5
    TRACE_SIZE = 64
    CARDS = TRACE + TRACE_SIZE  # for each row


# Of one row. Choices are counted in two `Picks`: those at which it could be gained, and the others that named it.
@offsets
class Card:
    SEEN = 0  # this and the next five are sets of seats
    HAD = 1
    OPENED = 2  # had it by their first choice
    TEMPTED = 3  # could have gained it
    TOOK = 4
    DECLINED = 5  # the first time that they could have
    GAINING = 6
    PLAYING = 10
    SIZE = 14


@offsets
class Picks:
    OFFERED, CHOSEN, LAST_OFFERED, LAST_CHOSEN = range(4)


def stats_size(code: Cells) -> int:
    return Stats.CARDS + Card.SIZE * code[Code.ROWS]


@helper
def _note_table(code: Cells, cells: Cells, stats: Cells, start: int) -> None:
    for piece in range(code[Code.PIECES], cells[Cell.PIECES_END], code[Code.PIECE_SIZE]):
        if is_piece(code, cells, piece):
            card, zone = start + Stats.CARDS + Card.SIZE * cells[piece + Piece.ROW], zone_of(cells, piece)
            holder = holder_of(code, cells, zone)
            stats[card + Card.SEEN] |= cells[piece + Piece.KNOWN]
            # A card that was captured from another player is a result of play, and no help in it.
            if holder == cells[piece + Piece.OWNER] or visibility(code, cells, zone) == Seen.PRIVATE:
                stats[card + Card.HAD] |= seat_bit(holder) & cells[piece + Piece.KNOWN]
                stats[card + Card.OPENED] |= stats[card + Card.HAD] & ~stats[start + Stats.STARTED]


@helper
def _count(stats: Cells, picks: int, now: int, is_chosen: bool) -> None:
    stats[picks + Picks.OFFERED] += int(stats[picks + Picks.LAST_OFFERED] != now)
    stats[picks + Picks.LAST_OFFERED] = now
    if is_chosen:
        stats[picks + Picks.CHOSEN] += int(stats[picks + Picks.LAST_CHOSEN] != now)
        stats[picks + Picks.LAST_CHOSEN] = now


@helper
def _note_offer(code: Cells, cells: Cells, stats: Cells, start: int, offer: int, is_chosen: bool) -> None:
    seat, now = seat_bit(cells[Cell.PLAYER]), cells[Cell.CHOICES] + 1
    for part in range(named_count(code, cells, offer) + 1):
        piece = named_piece(code, cells, offer, part) if part > 0 else cells[offer + Offer.SOURCE]
        gained = row_gained(code, cells, offer, part) if part > 0 else -1
        if gained >= 0:
            card = start + Stats.CARDS + Card.SIZE * gained
            _count(stats, card + Card.GAINING, now, is_chosen)
            stats[card + Card.DECLINED] |= 0 if is_chosen else seat & ~stats[card + Card.TEMPTED]
            stats[card + Card.TEMPTED] |= seat
            stats[card + Card.TOOK] |= seat if is_chosen else 0
        elif piece != NOTHING and row_of(code, cells, piece) < code[Code.ROWS] and chooser_knows(cells, piece):
            card = start + Stats.CARDS + Card.SIZE * row_of(code, cells, piece)
            _count(stats, card + Card.PLAYING, now, is_chosen)
        else:
            continue
        stats[card + Card.SEEN] |= seat
        if is_chosen and (gained >= 0 or piece < 0 or holder_of(code, cells, zone_of(cells, piece)) == NOTHING):
            stats[card + Card.HAD] |= seat


@helper
def _note_offers(code: Cells, cells: Cells, stats: Cells, start: int, pick: int) -> None:
    """The chosen one comes first, since others may gain the same card."""
    stats[start + Stats.STARTED] |= seat_bit(cells[Cell.PLAYER])
    for index in range(-1, offer_count(cells)):
        _note_offer(code, cells, stats, start, offer_at(cells, pick if index < 0 else index), index < 0)


@helper
def _leaders(code: Cells, cells: Cells, no_log: Cells, standing: int) -> int:
    """The winners, once there are any. None if a `standing` fails, and UNSET if the state needs room."""
    if cells[Cell.WINNERS] != 0:
        return cells[Cell.WINNERS]
    leaders, best = 0, NOTHING
    for seat in range(1, code[Code.SEATS] + 1):
        worth = evaluate(code, cells, no_log, standing, seat)
        if worth == UNSET:
            return UNSET
        if worth == NOTHING:
            return 0
        if worth >= best:
            leaders, best = (leaders if worth == best else 0) | seat_bit(seat), worth
    return leaders


@helper
def _note_turn(stats: Cells, start: int, leaders: int) -> None:
    turn, trace = stats[start + Stats.TURNS], start + Stats.TRACE
    if turn >> stats[start + Stats.HALVINGS] == Stats.TRACE_SIZE:
        stats[start + Stats.HALVINGS] += 1
        for i in range(Stats.TRACE_SIZE // 2):
            stats[trace + i] = stats[trace + 2 * i]
    if turn % (1 << stats[start + Stats.HALVINGS]) == 0:
        stats[trace + (turn >> stats[start + Stats.HALVINGS])] = leaders
    stats[start + Stats.TURNS] += 1


@helper
def _note_lead(code: Cells, cells: Cells, no_log: Cells, stats: Cells, start: int, standing: int, pick: int) -> bool:
    leaders, earlier = _leaders(code, cells, no_log, standing), stats[start + Stats.LEADERS]
    if leaders == UNSET:
        return False
    if leaders == code[Code.ALL_SEATS]:
        leaders = 0
    if leaders & earlier != 0:
        stats[start + Stats.LEADERS] = leaders & earlier
    elif leaders != 0:
        stats[start + Stats.LEADERS] = leaders
        stats[start + Stats.LEAD_CHANGES] += int(earlier != 0)
    if pick >= 0:
        _note_turn(stats, start, leaders)
    return True


@helper
def update_stats(code: Cells, cells: Cells, no_log: Cells, stats: Cells, start: int, standing: int, pick: int) -> bool:
    """Before each pick, and with a negative one at the end. With a `standing`, it looks at the lead too.

    False if the state needs room first.
    """
    _note_table(code, cells, stats, start)
    if pick >= 0:
        _note_offers(code, cells, stats, start, pick)
    return standing == 0 or _note_lead(code, cells, no_log, stats, start, standing, pick)
