"""Offers that name several values: a card and a place, or a whole group.

A tuple is a group with the value of each part in turn. A part that is a group has its length, and then its members.
"""

from interpreter.engine.machine.instructions.instruction_set import Op, instruction
from interpreter.engine.machine.state.accessors import append_offer, offer_at, offer_count, offer_shape, row_of, zone_of
from interpreter.engine.machine.state.basics import copy_cells, fail, put, room, value
from interpreter.engine.machine.state.chance import mix
from interpreter.engine.machine.state.codes import Fault
from interpreter.engine.machine.state.copies import ANYWHERE, in_anothers_hand
from interpreter.engine.machine.state.layout import (
    CHANCE,
    EMPTY,
    GROUP_OF,
    NO_VALUE,
    NOTHING,
    PIECE,
    STOP,
    TUPLE,
    UNSET,
    ZONE,
    Cell,
    Entry,
    Offer,
    Part,
    Zone,
)
from interpreter.engine.machine.state.lookalikes import (
    chooser_knows,
    interchangeable,
    merge_reach,
    place_key,
    told_apart,
    zone_order,
)
from interpreter.engine.machine.state.sorting import sort_by_keys
from interpreter.engine.machine.state.zones import place_in_zone
from interpreter.engine.machine.subset import Cells, helper
from interpreter.limits import GROUP_SIZE, LARGEST_NUMBER


@instruction(Op.TUPLES)
def tuples(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    """Puts each value in front of each of the tuples that go with it."""
    values, rests, are_groups = value(code, cells, pc + 2), value(code, cells, pc + 3), code[pc + 4] != 0
    group, count, size = cells[Cell.SP], 0, 0
    for is_writing in range(2):
        end, made = group + 1 + count, 0
        for i in range(1, cells[values] + 1):
            item, endings = cells[values + i], cells[rests + i] if rests != EMPTY else EMPTY
            for k in range(0 if item == NOTHING else cells[endings] if rests != EMPTY else 1):
                rest, own = cells[endings + 1 + k] if rests != EMPTY else EMPTY, 1 + cells[item] if are_groups else 1
                made += 1
                if is_writing:
                    cells[group + made], cells[end], cells[end + 1] = end, own + cells[rest], item
                    copy_cells(cells, end + 1, item if are_groups else end + 1, own)
                    copy_cells(cells, end + 1 + own, rest + 1, cells[rest])
                end += 1 + own + cells[rest]
        if not is_writing:
            count, size = made, end - group + made
            if count > GROUP_SIZE:
                return fail(cells, pc, Fault.GROUP_TOO_BIG, GROUP_SIZE)
            if not room(cells, pc, min(size, LARGEST_NUMBER)):
                return STOP
    cells[group], cells[Cell.SP] = count, group + size
    put(code, cells, pc, group)
    return pc + 5


@helper
def tuple_of(cells: Cells, offer: int) -> int:
    return cells[Cell.FP] + cells[offer + Offer.TUPLE]


@helper
def part_at(code: Cells, cells: Cells, entry: int, items: int, index: int) -> int:
    """The record of the part that this member of a tuple belongs to; 0 for the length of a group."""
    part, at = code[entry + Entry.PARTS] + 1, 1
    while True:
        if code[part + Part.SHAPE] >= GROUP_OF:
            if index == at:
                return 0
            at += cells[items + at]
        if index <= at:
            return part
        part, at = part + Part.SIZE, at + 1


@helper
def shape_at(code: Cells, cells: Cells, entry: int, items: int, index: int) -> int:
    part = part_at(code, cells, entry, items, index)
    return code[part + Part.SHAPE] % GROUP_OF if part != 0 else NO_VALUE


@helper
def named_count(code: Cells, cells: Cells, offer: int) -> int:
    """How many values any offer names."""
    return cells[tuple_of(cells, offer)] if offer_shape(code, cells, offer) == TUPLE else 1


@helper
def named_piece(code: Cells, cells: Cells, offer: int, index: int) -> int:
    """One of those, from 1; or NOTHING if it is no piece."""
    shape, item = offer_shape(code, cells, offer), cells[offer + Offer.VALUE]
    if shape == TUPLE:
        items = tuple_of(cells, offer)
        shape, item = shape_at(code, cells, cells[offer + Offer.ENTRY], items, index), cells[items + index]
    return item if shape == PIECE else NOTHING


@helper
def is_out_of_sight(code: Cells, cells: Cells, piece: int) -> bool:
    """Whether it lies in a private zone whose order the chooser cannot see."""
    return piece >= 0 and cells[Cell.PLAYER] != CHANCE and in_anothers_hand(code, cells, piece)


@helper
def place_seen(code: Cells, cells: Cells, piece: int) -> int:
    """Of a piece that the chooser does not know. In another's hand, only such pieces are counted."""
    place, group = place_in_zone(cells, piece), cells[zone_of(cells, piece) + Zone.GROUP]
    for i in range(1, place if is_out_of_sight(code, cells, piece) else 0):
        place -= int(chooser_knows(cells, cells[group + i]))
    return place


@helper
def with_name(key: int, name: int) -> int:
    """The key of a tuple starts at 0, and takes in each member: a plain value, or a known piece's row."""
    return mix(key * 31 + name + 1) >> 1


@helper
def _name(code: Cells, cells: Cells, shape: int, item: int) -> int:
    if item == NOTHING or (shape != PIECE and shape != ZONE):
        return item
    if shape == ZONE:
        return with_name(zone_order(code, cells, item), cells[item + Zone.PLAN])
    if chooser_knows(cells, item):
        return row_of(code, cells, item)
    return with_name(zone_order(code, cells, zone_of(cells, item)), place_seen(code, cells, item))


@helper
def _counterpart(code: Cells, cells: Cells, entry: int, one: int, other: int, index: int) -> int:
    """The member of the other tuple that this one stands for: in an unordered group, the same namesake in turn."""
    part, start = part_at(code, cells, entry, one, index), index
    if part == 0 or code[part + Part.IS_UNORDERED] == 0:
        return cells[other + index]
    shape = code[part + Part.SHAPE] % GROUP_OF
    name, earlier = _name(code, cells, shape, cells[one + index]), 0
    while part_at(code, cells, entry, one, start - 1) != 0:
        start -= 1
        earlier += int(_name(code, cells, shape, cells[one + start]) == name)
    for at in range(other + start, other + start + cells[one + start - 1]):
        if _name(code, cells, shape, cells[at]) == name:
            if earlier == 0:
                return cells[at]
            earlier -= 1
    return UNSET


@helper
def _are_alike(code: Cells, cells: Cells, entry: int, one: int, other: int) -> bool:
    if cells[one] != cells[other]:
        return False
    for i in range(1, cells[one] + 1):
        a, b = cells[one + i], _counterpart(code, cells, entry, one, other, i)
        part = part_at(code, cells, entry, one, i)
        is_piece = part != 0 and code[part + Part.SHAPE] % GROUP_OF == PIECE
        if a != b:
            if not is_piece or b == UNSET or _name(code, cells, PIECE, a) != _name(code, cells, PIECE, b):
                return False
            if not interchangeable(code, cells, a, b):
                return False
            fate = code[part + Part.FATE]
            if merge_reach(code, cells, fate, a) != ANYWHERE or told_apart(code, cells, fate, a, b):
                return False
        # A piece that is named twice differs from a piece and its copy.
        for k in range(1, i if is_piece else 0):
            is_again = _counterpart(code, cells, entry, one, other, k) == b
            if shape_at(code, cells, entry, one, k) == PIECE and (cells[one + k] == a) != is_again:
                return False
    return True


@helper
def _rank(code: Cells, cells: Cells, piece: int) -> int:
    return (place_key(code, cells, piece, True) << 31) + place_key(code, cells, piece, False)


@helper
def _hide_order(code: Cells, cells: Cells, entry: int, items: int) -> bool:
    """Sorts each group in it that has a piece from another's hand. True if the tuple's place may tell something."""
    tells, start = False, 1
    for i in range(1, cells[items] + 1):
        shape, piece = shape_at(code, cells, entry, items, i), cells[items + i]
        start = i if shape == NO_VALUE else start
        tells = tells or (shape == PIECE and (not chooser_knows(cells, piece) or is_out_of_sight(code, cells, piece)))
        is_member = shape_at(code, cells, entry, items, start) == NO_VALUE and i <= start + cells[items + start]
        if shape == PIECE and is_member and is_out_of_sight(code, cells, piece):
            first = items + start + 1
            for done in range(first + 1, first + cells[items + start]):
                at = done
                while at > first and _rank(code, cells, cells[at - 1]) > _rank(code, cells, cells[at]):
                    cells[at - 1], cells[at] = cells[at], cells[at - 1]
                    at -= 1
    return tells


@helper
def _sort(code: Cells, cells: Cells, entry: int, group: int) -> None:
    longest, keys = 0, cells[Cell.SP]
    for i in range(1, cells[group] + 1):
        longest = max(longest, cells[cells[group + i]])
    for step in range(2 * longest):
        index = longest - step // 2
        for i in range(cells[group]):
            items, key = cells[group + 1 + i], NOTHING
            if index <= cells[items]:
                shape, key = shape_at(code, cells, entry, items, index), cells[items + index]
                if shape == PIECE:
                    key = place_key(code, cells, key, step % 2 == 1)
                elif shape == ZONE and key != NOTHING:
                    key = zone_order(code, cells, key)
            cells[keys + i] = key
        sort_by_keys(cells, group + 1, keys, cells[group])


@helper
def add_tuples(code: Cells, cells: Cells, entry: int, group: int) -> None:
    """As for single pieces, copies are merged, and the order gives nothing away."""
    tells, first = False, offer_count(cells)
    for i in range(1, cells[group] + 1):
        tells = _hide_order(code, cells, entry, cells[group + i]) or tells
    if tells:
        _sort(code, cells, entry, group)
    # A hash table of the offers so far, by their names in any order. Each links to the next in its slot.
    slots, count = cells[Cell.SP], cells[group]
    for i in range(2 * count):
        cells[slots + i] = 0
    for i in range(1, count + 1):
        items, key, names, is_hidden = cells[group + i], 0, 0, False
        for index in range(1, cells[items] + 1):
            part = part_at(code, cells, entry, items, index)
            shape = code[part + Part.SHAPE] % GROUP_OF if part != 0 else NO_VALUE
            name = _name(code, cells, shape, cells[items + index])
            key, names = with_name(key, name), names + with_name(part, name)
            is_hidden = is_hidden or (shape == PIECE and is_out_of_sight(code, cells, cells[items + index]))
        link = slots + names % count
        while cells[link] != 0 and not _are_alike(code, cells, entry, items, tuple_of(cells, cells[link])):
            link = slots + count + (cells[link] - offer_at(cells, first)) // Offer.SIZE
        if cells[link] != 0:
            cells[cells[link] + Offer.WEIGHT] += 1
        else:
            offer = cells[link] = offer_at(cells, offer_count(cells))
            append_offer(cells, entry, NOTHING, key)
            cells[offer + Offer.PLACE], cells[offer + Offer.TUPLE] = int(is_hidden), items - cells[Cell.FP]
