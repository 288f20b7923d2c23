"""Inputs for pieces, one at a time or added up over a zone. They hold no more than the chooser's view does."""

from interpreter.engine.machine.state.accessors import has_seat, zone_of
from interpreter.engine.machine.state.events import identifiers
from interpreter.engine.machine.state.layout import NOTHING, Cell, Code, Piece, Seen, Zone
from interpreter.engine.machine.state.zones import holder_of, lies_in_a_row, visibility
from interpreter.engine.machine.subset import Cells, helper
from interpreter.engine.network.keys import (
    Tag,
    add_amount,
    add_input,
    add_number,
    add_sum,
    add_value,
    joined,
    row_key,
    row_plan,
    zone_key,
)
from interpreter.engine.network.layout import ONE, Buffer, Coding, Plan, RowPlan, TrackInput

_LARGEST_SUM = 1 << 30
_COMPARED = 6  # traits of each piece


@helper
def is_known(cells: Cells, piece: int) -> bool:
    return has_seat(cells[piece + Piece.KNOWN], cells[Cell.PLAYER])


@helper
def add_track(code: Cells, cells: Cells, plan: Cells, buffer: Cells, key: int, coding: int, value: int) -> None:
    if coding == Coding.PIECE and value != NOTHING:
        if value < 0:
            value = code[-value]
        else:
            value = cells[value] if has_seat(identifiers(code, cells, value), cells[Cell.PLAYER]) else -1
    elif coding == Coding.ZONE and value != NOTHING:
        value = zone_key(code, cells, plan, value)
    add_value(code, cells, plan, buffer, key, coding, value)


@helper
def tally_row(buffer: Cells, row: int, copies: int) -> None:
    rows, count = buffer[Buffer.ROWS], buffer[Buffer.COPIES] + row
    if buffer[count] == 0:
        buffer[rows] += 1
        buffer[rows + buffer[rows]] = row
    buffer[count] += copies


@helper
def _tally_trait(buffer: Cells, trait: int, amount: int) -> None:
    """A sum is kept doubled, with 1 added once it is listed."""
    traits, total = buffer[Buffer.TRAITS], buffer[Buffer.SUMS] + trait
    if buffer[total] == 0:
        buffer[traits] += 1
        buffer[traits + buffer[traits]] = trait
    buffer[total] = max(-_LARGEST_SUM, min((buffer[total] & -2) + 2 * amount, _LARGEST_SUM)) | 1


@helper
def _add_trait(plan: Cells, buffer: Cells, key: int, trait: int, amount: int) -> None:
    key = joined(key, plan[plan[Plan.TRAITS] + 1 + trait])
    if plan[plan[Plan.FIELDS] + trait] == 0:
        add_sum(buffer, key, amount)
    else:
        add_amount(buffer, key, 2 * amount)


@helper
def add_tally(plan: Cells, buffer: Cells, key: int, in_detail: bool) -> None:
    """Lists the rows and traits that have been tallied, and clears them."""
    rows, traits = buffer[Buffer.ROWS], buffer[Buffer.TRAITS]
    for at in range(rows + 1, rows + 1 + buffer[rows]):
        record, count = row_plan(plan, buffer[at]), buffer[Buffer.COPIES] + buffer[at]
        copies, buffer[count] = buffer[count], 0
        add_amount(buffer, joined(key, plan[record + RowPlan.KEY]), 4 * copies)
        for pair in range(record + RowPlan.TRAITS, plan[record + (RowPlan.END if in_detail else RowPlan.COARSE)], 2):
            _tally_trait(buffer, plan[pair], copies * plan[pair + 1])
    for at in range(traits + 1, traits + 1 + buffer[traits]):
        total = buffer[Buffer.SUMS] + buffer[at]
        _add_trait(plan, buffer, key, buffer[at], buffer[total] >> 1)
        buffer[total] = 0
    buffer[rows] = buffer[traits] = 0


@helper
def add_row(plan: Cells, buffer: Cells, key: int, row: int) -> None:
    record = row_plan(plan, row)
    add_input(buffer, joined(key, plan[record + RowPlan.KEY]), ONE)
    for pair in range(record + RowPlan.TRAITS, plan[record + RowPlan.END], 2):
        _add_trait(plan, buffer, key, plan[pair], plan[pair + 1])


@helper
def add_comparison(plan: Cells, buffer: Cells, key: int, row: int, other: int) -> None:
    """Which fields two pieces share, and how each number of one stands to each of the other."""
    one, two, keys, fields = row_plan(plan, row), row_plan(plan, other), plan[Plan.TRAITS] + 1, plan[Plan.FIELDS]
    for a in range(one + RowPlan.TRAITS, min(plan[one + RowPlan.COARSE], one + RowPlan.TRAITS + 2 * _COMPARED), 2):
        for b in range(two + RowPlan.TRAITS, min(plan[two + RowPlan.COARSE], two + RowPlan.TRAITS + 2 * _COMPARED), 2):
            if plan[fields + plan[a]] == 0 and plan[fields + plan[b]] == 0:
                order = int(plan[a + 1] >= plan[b + 1]) + int(plan[a + 1] > plan[b + 1])
                add_input(buffer, joined(joined(key, plan[keys + plan[a]]), plan[keys + plan[b]] + order), ONE)
            elif plan[a] == plan[b]:
                add_input(buffer, joined(key, plan[fields + plan[a]]), ONE)


@helper
def add_marks(code: Cells, cells: Cells, plan: Cells, buffer: Cells, key: int, piece: int, tallying: bool) -> None:
    """A piece's tracks, and the fields that it has shown alone."""
    zone, seat, is_seen = zone_of(cells, piece), cells[Cell.PLAYER], is_known(cells, piece)
    in_a_row, tracks, revealed = lies_in_a_row(code, cells, zone), plan[Plan.PIECE_TRACKS], plan[Plan.REVEALED]
    for track in range(tracks + 1, tracks + 1 + (plan[tracks] if is_seen or in_a_row else 0), TrackInput.SIZE):
        offset, coding = plan[track + TrackInput.ADDRESS], plan[track + TrackInput.CODING]
        value, is_private = cells[piece + offset], plan[track + TrackInput.PRIVATE] != 0
        if value == code[code[Code.PIECE_TEMPLATE] + offset] or (is_private and holder_of(code, cells, zone) != seat):
            continue
        if tallying and coding == Coding.NUMBER and value != NOTHING:
            _tally_trait(buffer, plan[track + TrackInput.SEAT], value)
        else:
            add_track(code, cells, plan, buffer, joined(key, plan[track + TrackInput.KEY]), coding, value)
    for pair in range(revealed + 1, revealed + 1 + plan[revealed], 2):
        told, field = cells[piece + plan[pair]], plan[plan[pair + 1] + cells[piece + Piece.ROW]]
        if not is_seen and has_seat(told, seat):
            add_input(buffer, joined(key, field), ONE)
        elif is_seen and in_a_row and told & ~cells[piece + Piece.KNOWN] != 0:
            add_input(buffer, joined(joined(key, Tag.TOLD), field), ONE)


@helper
def tally_known(cells: Cells, buffer: Cells, zone: int) -> None:
    group, seat = cells[zone + Zone.GROUP], 1 << cells[Cell.PLAYER]
    for at in range(group + 1, group + 1 + cells[group]):
        if cells[cells[at] + Piece.KNOWN] & seat != 0:
            tally_row(buffer, cells[cells[at] + Piece.ROW], 1)


@helper
def add_zone(code: Cells, cells: Cells, plan: Cells, buffer: Cells, key: int, zone: int) -> None:
    group, seen = cells[zone + Zone.GROUP], visibility(code, cells, zone)
    size, has_marks = cells[group], plan[plan[Plan.PIECE_TRACKS]] + plan[plan[Plan.REVEALED]] > 0
    if size == 0:
        return
    add_number(buffer, joined(key, Tag.SIZE), size)
    tally_known(cells, buffer, zone)
    for place in range(1, size + 1 if has_marks or seen == Seen.OTHERS else 0):
        piece, at = cells[group + place], joined(joined(key, Tag.PLACE), place) if seen == Seen.OTHERS else key
        add_marks(code, cells, plan, buffer, at, piece, seen != Seen.OTHERS)
        if seen == Seen.OTHERS and is_known(cells, piece):
            add_row(plan, buffer, at, cells[piece + Piece.ROW])
    add_tally(plan, buffer, key, seen == Seen.PRIVATE)
    if seen != Seen.PRIVATE and size > 1:
        top, bottom = cells[group + size], cells[group + 1]
        if is_known(cells, top):
            add_input(buffer, joined(joined(key, Tag.TOP), row_key(plan, cells[top + Piece.ROW])), ONE)
        if is_known(cells, bottom):
            add_input(buffer, joined(joined(key, Tag.BOTTOM), row_key(plan, cells[bottom + Piece.ROW])), ONE)


@helper
def add_attachments(code: Cells, cells: Cells, plan: Cells, buffer: Cells, key: int, piece: int) -> None:
    if is_known(cells, piece) or lies_in_a_row(code, cells, zone_of(cells, piece)):
        for zone in range(piece + code[Code.HOSTED], piece + code[Code.HOSTED_END], Zone.SIZE):
            if cells[cells[zone + Zone.GROUP]] > 0:
                add_zone(code, cells, plan, buffer, joined(key, zone_key(code, cells, plan, zone)), zone)
