"""Shuffling a zone: by the seed, or with manual chance one piece at a time from the top down."""

from interpreter.engine.machine.accessors import offer_at
from interpreter.engine.machine.basics import copy_cells, fail, room, stop, value
from interpreter.engine.machine.chance import bits, game_stream, zone_stream
from interpreter.engine.machine.codes import Event, Fault, Status
from interpreter.engine.machine.events import begin, finish, log_room, recording, write_zone
from interpreter.engine.machine.groups import position_in
from interpreter.engine.machine.instructions import Op, instruction
from interpreter.engine.machine.knowledge import forget, show_top
from interpreter.engine.machine.layout import (
    ALL_SEATS,
    BY_SEED,
    CHANCE,
    MANUAL,
    NOTHING,
    O_VALUE,
    OFFER_SIZE,
    OFFERS,
    P_APPARENT_OWNER,
    P_ARRIVED,
    P_FACE_DOWN,
    P_SERIAL,
    PICK,
    PLAYER,
    SHUFFLE_ENTRY,
    SP,
    STOP,
    UNSHUFFLED,
    WAITING,
    Z_GROUP,
)
from interpreter.engine.machine.offers import add_offers
from interpreter.engine.machine.sorting import insertion_sort
from interpreter.engine.machine.subset import Cells, helper
from interpreter.engine.machine.zones import holder_of, tick, viewers


@helper
def _scramble(cells: Cells, group: int, count: int, rng: int) -> None:
    """Orders the first pieces of a group by a random key for each, so the order they came in does not matter."""
    pieces = cells[SP]
    keys, sorted_keys, starts = pieces + count, pieces + 2 * count, pieces + 3 * count
    for i in range(count + 1):
        cells[starts + i] = 0
    for i in range(count):
        piece = cells[pieces + i] = cells[group + 1 + i]
        key = cells[keys + i] = bits(rng, cells[piece + P_SERIAL]) >> 1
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
    group, blind = cells[zone + Z_GROUP], code[ALL_SEATS] & ~viewers(code, cells, zone)
    holder = holder_of(code, cells, zone)
    for i in range(1, cells[group] + 1):
        piece = cells[group + i]
        forget(code, cells, log, piece, code[ALL_SEATS] if cells[piece + P_FACE_DOWN] != 0 else blind)
        cells[piece + P_APPARENT_OWNER] = holder
    if recording(log):
        event = begin(log, Event.SHUFFLED, pc)
        write_zone(code, cells, log, zone)
        finish(log, event)
    cells[UNSHUFFLED] = cells[group] + 1


@instruction(Op.SHUFFLE)
def shuffle(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    zone, pick = value(code, cells, pc + 1), cells[PICK]
    if zone == NOTHING:
        return fail(cells, pc, Fault.NO_ZONE, 0)
    group = cells[zone + Z_GROUP]
    if not log_room(code, cells, log, pc, 1):
        return STOP
    if cells[UNSHUFFLED] == 0:
        if not room(cells, pc, (OFFER_SIZE + 1) * cells[group] + 2):
            return STOP
        _begin_shuffle(code, cells, log, pc, zone)
    else:
        cells[SP] = cells[OFFERS]
    left = cells[UNSHUFFLED] - 1
    cells[PICK] = WAITING
    if pick >= 0:
        piece = cells[offer_at(cells, pick) + O_VALUE]
        place = position_in(cells, group, piece)
        copy_cells(cells, group + place, group + place + 1, left - place)
        cells[group + left] = piece
        cells[UNSHUFFLED] = left
        left -= 1
    if cells[MANUAL] == 0 or pick == BY_SEED:
        _scramble(cells, group, left, game_stream(cells, zone_stream(code, cells, zone)))
    else:
        offers = cells[OFFERS] = cells[SP]
        cells[offers] = 0
        cells[PLAYER] = CHANCE
        add_offers(code, cells, code[SHUFFLE_ENTRY], NOTHING, group, left, True)
        if cells[offers] > 1:
            cells[SP] = offer_at(cells, cells[offers])
            return stop(cells, pc, Status.CHOOSING, 0)
    cells[UNSHUFFLED] = 0
    for i in range(1, cells[group] + 1):
        cells[cells[group + i] + P_ARRIVED] = tick(cells)
    show_top(code, cells, log, zone)
    return pc + 2
