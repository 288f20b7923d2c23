"""Stops for a choice, and takes the answer."""

from interpreter.engine.machine.instructions.endings import record_ending
from interpreter.engine.machine.instructions.instruction_set import Op, instruction
from interpreter.engine.machine.instructions.tuples import is_out_of_sight, place_seen, shape_at, tuple_of
from interpreter.engine.machine.state.accessors import offer_at, offer_count, offer_shape, row_of, seat_bit
from interpreter.engine.machine.state.basics import put, stop, value
from interpreter.engine.machine.state.chance import below, game_stream, signed
from interpreter.engine.machine.state.codes import Outcome, Status
from interpreter.engine.machine.state.event_layout import Event, Sighting
from interpreter.engine.machine.state.events import (
    begin,
    finish,
    identifiers,
    log_room,
    recording,
    write,
    write_piece_for,
    write_value,
)
from interpreter.engine.machine.state.layout import (
    CHANCE,
    NOTHING,
    PIECE,
    STOP,
    TUPLE,
    WAITING,
    Cell,
    Code,
    Entry,
    Log,
    Offer,
    Piece,
)
from interpreter.engine.machine.state.lookalikes import chooser_knows
from interpreter.engine.machine.subset import Cells, helper

_MOST_SIDES = 1000  # a bigger roll goes the long way, where the limits are


@helper
def _draw(cells: Cells, stream: int, counter: int, bound: int) -> int:
    cells[counter] = signed(cells[counter] + 1)
    return below(game_stream(cells, stream), cells[counter], bound)


@helper
def _pick_by_seed(code: Cells, cells: Cells, pc: int) -> int:
    weight = 0
    for index in range(offer_count(cells)):
        weight += cells[offer_at(cells, index) + Offer.WEIGHT]
    left = _draw(cells, code[pc + 4], code[pc + 5], weight)
    pick = -1
    while left >= 0:
        pick += 1
        left -= cells[offer_at(cells, pick) + Offer.WEIGHT]
    return pick


@helper
def _name_of(code: Cells, cells: Cells, piece: int) -> int:
    """Equal for two pieces that the chooser calls the same."""
    if piece == NOTHING or (piece >= 0 and cells[piece + Piece.ROW] >= code[Code.ROWS]):
        return NOTHING
    return row_of(code, cells, piece) if chooser_knows(cells, piece) else -piece


@helper
def _namesakes_before(code: Cells, cells: Cells, pick: int) -> int:
    chosen, count = offer_at(cells, pick), 0
    entry, item = cells[chosen + Offer.ENTRY], cells[chosen + Offer.VALUE]
    pieces = code[entry + Entry.SHAPE] == PIECE
    name, source = _name_of(code, cells, item) if pieces else item, _name_of(code, cells, cells[chosen + Offer.SOURCE])
    for other in range(offer_at(cells, 0), chosen, Offer.SIZE):
        if cells[other + Offer.ENTRY] == entry:
            other_name = _name_of(code, cells, cells[other + Offer.VALUE]) if pieces else cells[other + Offer.VALUE]
            count += int(other_name == name and _name_of(code, cells, cells[other + Offer.SOURCE]) == source)
    return count


@helper
def _write_chosen(code: Cells, cells: Cells, log: Cells, shape: int, item: int) -> None:
    if shape != PIECE or item < 0:
        write_value(code, cells, log, shape, item)
    elif cells[item + Piece.ROW] >= code[Code.ROWS]:
        write(log, NOTHING)
    else:
        seats = identifiers(code, cells, item) | (cells[item + Piece.KNOWN] & seat_bit(cells[Cell.PLAYER]))
        write_piece_for(code, cells, log, item, seats, seats != code[Code.ALL_SEATS])


@helper
def write_member(code: Cells, cells: Cells, log: Cells, shape: int, item: int) -> None:
    """Of a tuple."""
    sighting = log[Log.END]
    _write_chosen(code, cells, log, shape, item)
    if shape == PIECE and is_out_of_sight(code, cells, item) and not chooser_knows(cells, item):
        log[sighting + Sighting.PLACE] = place_seen(code, cells, item)


@helper
def write_offer(code: Cells, cells: Cells, log: Cells, pick: int) -> None:
    offer = offer_at(cells, pick)
    entry, is_tuple = cells[offer + Offer.ENTRY], offer_shape(code, cells, offer) == TUPLE
    write(log, entry)
    write(log, cells[offer + (Offer.VALUE if is_tuple else Offer.PLACE)])
    _write_chosen(code, cells, log, PIECE, cells[offer + Offer.SOURCE])
    if not is_tuple:
        _write_chosen(code, cells, log, code[entry + Entry.SHAPE], cells[offer + Offer.VALUE])
        return
    items = tuple_of(cells, offer)
    for index in range(1, cells[items] + 1):
        write_member(code, cells, log, shape_at(code, cells, entry, items, index), cells[items + index])


@helper
def choice_room(code: Cells, cells: Cells, log: Cells, pc: int) -> bool:
    """Whether the log has room for any of the offers."""
    longest = 0
    for index in range(offer_count(cells) if code[pc + 7] != 0 and recording(log) else 0):
        if offer_shape(code, cells, offer_at(cells, index)) == TUPLE:
            longest = max(longest, cells[tuple_of(cells, offer_at(cells, index))])
    return log_room(code, cells, log, pc, 3 + longest)


@helper
def write_choice(code: Cells, cells: Cells, log: Cells, pc: int, pick: int) -> None:
    event = begin(log, Event.CHOSE, pc)
    write(log, cells[Cell.PLAYER])
    write(log, value(code, cells, pc + 2) | seat_bit(cells[Cell.PLAYER]))
    write(log, _namesakes_before(code, cells, pick))
    write_offer(code, cells, log, pick)
    finish(log, event)


@instruction(Op.ASK)
def ask(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    chooser, pick = cells[Cell.PLAYER], cells[Cell.PICK]
    is_asked = cells[Cell.MANUAL] != 0 if chooser == CHANCE else cells[Cell.CHOICES] < cells[Cell.MAX_CHOICES]
    if pick == WAITING and is_asked:
        return stop(cells, pc, Status.CHOOSING, 0)
    if recording(log) and not choice_room(code, cells, log, pc):
        return STOP
    if chooser != CHANCE:
        if pick == WAITING:
            record_ending(cells, log, pc, Outcome.UNFINISHED, 0, 0)
            return stop(cells, pc, Status.OVER, 0)
        if cells[Cell.CHOICES] == 0:
            cells[Cell.FIRST_PLAYER] = chooser
        cells[Cell.CHOICES] += 1
        cells[Cell.STEPS] = 0
    elif pick < 0:
        pick = _pick_by_seed(code, cells, pc)
    if recording(log):
        write_choice(code, cells, log, pc, pick)
    offer, registers = offer_at(cells, pick), cells[Cell.FP] + code[pc + 1]
    for part in range(Offer.SOURCE + 1):
        cells[registers + part] = cells[offer + part]
    if code[pc + 7] != 0:
        cells[registers + Offer.SOURCE + 1] = tuple_of(cells, offer) if offer_shape(code, cells, offer) == TUPLE else 0
    cells[Cell.MOMENT] = signed(cells[Cell.MOMENT] + 1)
    cells[Cell.PICK] = WAITING
    cells[Cell.SP] = cells[Cell.OFFERS]
    return pc + 9


@instruction(Op.ROLL)
def roll(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    """Gives what OFFER and ASK would for a range, if nobody is to be asked or told. Otherwise it leaves it to them."""
    low, high = value(code, cells, pc + 2), value(code, cells, pc + 3)
    if recording(log) or cells[Cell.MANUAL] != 0 or low == NOTHING or not 0 <= high - low < _MOST_SIDES:
        return pc + 7
    put(code, cells, pc, low + _draw(cells, code[pc + 4], code[pc + 5], high - low + 1))
    cells[Cell.PLAYER], cells[Cell.MOMENT] = CHANCE, signed(cells[Cell.MOMENT] + 1)
    return code[pc + 6]
