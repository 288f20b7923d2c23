"""Shuffling a zone: by the seed, or with manual chance one piece at a time from the top down."""

from interpreter.engine.machine.instructions.instruction_set import Op, instruction
from interpreter.engine.machine.instructions.offers import add_offers
from interpreter.engine.machine.state.accessors import offer_at, position_in
from interpreter.engine.machine.state.basics import copy_cells, fail, room, stop, value
from interpreter.engine.machine.state.chance import bits, game_stream, zone_stream
from interpreter.engine.machine.state.codes import Fault, Shuffling, Status
from interpreter.engine.machine.state.event_layout import Event
from interpreter.engine.machine.state.events import begin, finish, log_room, recording, write_zone
from interpreter.engine.machine.state.knowledge import forget, mark_shuffled, show_top
from interpreter.engine.machine.state.layout import (
    ARRANGED,
    BY_SEED,
    CHANCE,
    GUESSED,
    NOTHING,
    STOP,
    WAITING,
    Cell,
    Code,
    Offer,
    Piece,
    Zone,
)
from interpreter.engine.machine.state.sorting import insertion_sort
from interpreter.engine.machine.state.zones import holder_of, note_change, tick, viewers
from interpreter.engine.machine.subset import Cells, helper


@helper
def shuffled_count(code: Cells, cells: Cells, pc: int) -> int:
    whole = cells[cells[value(code, cells, pc + 1) + Zone.GROUP]]
    return whole if code[pc + 2] == Shuffling.ALL else value(code, cells, pc + 3)


@helper
def shuffled_run(code: Cells, cells: Cells, pc: int) -> int:
    """The cell just before the pieces that this instruction shuffles."""
    group = cells[value(code, cells, pc + 1) + Zone.GROUP]
    return group + cells[group] - shuffled_count(code, cells, pc) if code[pc + 2] == Shuffling.TOP else group


@helper
def _scramble(cells: Cells, group: int, count: int, rng: int) -> None:
    """Orders the first pieces of a group by a random key for each, so the order they came in does not matter."""
    pieces = cells[Cell.SP]
    keys, sorted_keys, starts = pieces + count, pieces + 2 * count, pieces + 3 * count
    for i in range(count + 1):
        cells[starts + i] = 0
    for i in range(count):
        piece = cells[pieces + i] = cells[group + 1 + i]
        key = cells[keys + i] = bits(rng, cells[piece + Piece.SERIAL]) >> 1
        cells[starts + 1 + ((key * count) >> 31)] += 1
    for i in range(count):
        cells[starts + i + 1] += cells[starts + i]
    # The keys are spread evenly, so dealing them into buckets leaves the sort next to nothing to do.
    for i in range(count):
        bucket = starts + ((cells[keys + i] * count) >> 31)
        cells[group + 1 + cells[bucket]] = cells[pieces + i]
        cells[sorted_keys + cells[bucket]] = cells[keys + i]
        cells[bucket] += 1
    insertion_sort(cells, group + 1, sorted_keys, count)


@helper
def _begin_shuffle(code: Cells, cells: Cells, log: Cells, pc: int, zone: int) -> None:
    group, blind = shuffled_run(code, cells, pc), code[Code.ALL_SEATS] & ~viewers(code, cells, zone)
    holder, count = holder_of(code, cells, zone), shuffled_count(code, cells, pc)
    for i in range(1, count + 1):
        piece = cells[group + i]
        forget(code, cells, log, piece, code[Code.ALL_SEATS] if cells[piece + Piece.FACE_DOWN] != 0 else blind)
        cells[piece + Piece.APPARENT_OWNER] = holder
    if recording(log):
        event = begin(log, Event.SHUFFLED, pc)
        write_zone(code, cells, log, zone)
        finish(log, event)
    cells[Cell.UNSHUFFLED] = count + 1


@instruction(Op.SHUFFLE)
def shuffle(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    zone, pick = value(code, cells, pc + 1), cells[Cell.PICK]
    if zone == NOTHING:
        return fail(cells, pc, Fault.NO_ZONE, 0)
    whole, group, count = cells[zone + Zone.GROUP], shuffled_run(code, cells, pc), shuffled_count(code, cells, pc)
    if not log_room(code, cells, log, pc, 1):
        return STOP
    if cells[Cell.UNSHUFFLED] == 0:
        if not room(cells, pc, (Offer.SIZE + 1) * cells[whole] + 2):
            return STOP
        _begin_shuffle(code, cells, log, pc, zone)
    else:
        cells[Cell.SP] = cells[Cell.OFFERS]
    left = cells[Cell.UNSHUFFLED] - 1
    cells[Cell.PICK] = WAITING
    if pick >= 0:
        piece = cells[offer_at(cells, pick) + Offer.VALUE]
        place = position_in(cells, whole, piece) - (group - whole)
        copy_cells(cells, group + place, group + place + 1, left - place)
        cells[group + left] = piece
        cells[Cell.UNSHUFFLED] = left
        left -= 1
    if cells[Cell.MANUAL] == 0 or pick == BY_SEED:
        _scramble(cells, group, left, game_stream(cells, zone_stream(code, cells, zone)))
    elif pick != ARRANGED:
        is_guessed = cells[Cell.MANUAL] == GUESSED and left > 1
        offers = cells[Cell.OFFERS] = cells[Cell.SP]
        cells[offers] = 0
        cells[Cell.PLAYER], cells[Cell.PC] = CHANCE, pc
        add_offers(code, cells, code[Code.SHUFFLE_ENTRY], NOTHING, group, 1 if is_guessed else left, True)
        if cells[offers] > 1 or is_guessed:
            cells[Cell.SP] = offer_at(cells, cells[offers])
            return stop(cells, pc, Status.CHOOSING, 0)
    cells[Cell.UNSHUFFLED] = 0
    note_change(code, cells, zone)
    for i in range(1, count + 1):
        cells[cells[group + i] + Piece.ARRIVED] = tick(cells)
        mark_shuffled(cells, cells[group + i])
    show_top(code, cells, log, zone)
    return pc + 4
