"""Works out what a choice offers: copies merged, and in an order that gives nothing away."""

from interpreter.engine.machine.instructions.instruction_set import Op, instruction
from interpreter.engine.machine.instructions.trials import limit_offers
from interpreter.engine.machine.instructions.tuples import add_tuples
from interpreter.engine.machine.state.accessors import (
    append_offer,
    fill_offer,
    offer_at,
    offer_count,
    row_of,
    seat_bit,
    zone_of,
)
from interpreter.engine.machine.state.basics import copy_cells, fail, room, spend, value
from interpreter.engine.machine.state.codes import Fault, Offering
from interpreter.engine.machine.state.copies import (
    ANYWHERE,
    NEIGHBOURS,
    NEVER,
    in_anothers_hand,
    lies_beside,
    none_is_singled_out,
    place_near,
)
from interpreter.engine.machine.state.layout import CHANCE, NOTHING, PIECE, STOP, Cell, Code, Entry, Offer, Piece, Zone
from interpreter.engine.machine.state.lookalikes import (
    chooser_knows,
    interchangeable,
    merge_reach,
    place_key,
    told_apart,
)
from interpreter.engine.machine.state.sorting import sort_by_keys
from interpreter.engine.machine.subset import Cells, helper, inlined

_ANY_OFFER, _NO_OFFER = -1, -2
_UNASKED = -1


@helper
def _move_last_offer(cells: Cells, index: int) -> None:
    for at in range(offer_at(cells, offer_count(cells)) - 1, offer_at(cells, index + 1) - 1, -1):
        cells[at], cells[at - Offer.SIZE] = cells[at - Offer.SIZE], cells[at]


@helper
def _merge_or_add(code: Cells, cells: Cells, entry: int, source: int, item: int, allowed: int, may_differ: bool) -> int:
    """Adds to the weight of an offer that is the same as this one, or else adds this one. Gives its index.

    `allowed` is the index of the one offer that it may be merged with, or _ANY_OFFER or _NO_OFFER. Without
    `may_differ`, the rules are known to single out no piece.
    """
    pieces, fate, source_fate = (
        code[entry + Entry.SHAPE] == PIECE,
        code[entry + Entry.FATE],
        code[entry + Entry.SOURCE_FATE],
    )
    twin = -1
    for index in range(offer_count(cells) - 1, -1, -1):
        offer = offer_at(cells, index)
        other, other_source = cells[offer + Offer.VALUE], cells[offer + Offer.SOURCE]
        if cells[offer + Offer.ENTRY] != entry or not (
            interchangeable(code, cells, item, other) if pieces else item == other
        ):
            continue
        # A piece that targets itself differs from one that targets its copy.
        alike_aim = not pieces or (item == source) == (other == other_source)
        if not (alike_aim and interchangeable(code, cells, source, other_source)):
            continue
        twin = max(twin, index)
        is_allowed = allowed == _ANY_OFFER if allowed < 0 else allowed == index
        if source != other_source and merge_reach(code, cells, source_fate, source) == NEVER:
            is_allowed = False
        if is_allowed and may_differ:
            is_allowed = not (
                told_apart(code, cells, fate, item, other) or told_apart(code, cells, source_fate, source, other_source)
            )
        if is_allowed:
            cells[offer + Offer.WEIGHT] += 1
            return index
        if source == NOTHING and allowed == _NO_OFFER:
            break
    append_offer(cells, entry, source, item)
    if twin < 0 or cells[Cell.PLAYER] != CHANCE:
        return offer_count(cells) - 1
    # Chance's copies stay together, so that a seed picks the same name whether or not they are merged.
    _move_last_offer(cells, twin + 1)
    return twin + 1


@helper
def _run_of_copies(code: Cells, cells: Cells, group: int, first: int, last: int, place: int) -> int:
    """How many candidates after the first, which is known, are the same to the last cell that merging looks at.

    With the `place` of the first, they must also follow it in its zone.
    """
    model, end, seat = cells[group + first], first, seat_bit(cells[Cell.PLAYER])
    row = cells[zone_of(cells, model) + Zone.GROUP]
    last = min(last, first + cells[row] - place) if place > 0 else last
    while end < last and cells[group + end + 1] >= 0:
        piece = cells[group + end + 1]
        differs = cells[piece + Piece.REFERENCES] | (seat & ~cells[piece + Piece.KNOWN])
        for offset in range(Piece.FACE_DOWN + 1):
            differs |= cells[piece + offset] ^ cells[model + offset]
        differs |= cells[piece + Piece.APPARENT_OWNER] ^ cells[model + Piece.APPARENT_OWNER]
        if differs != 0 or (place > 0 and cells[row + place + end + 1 - first] != piece):
            break
        if code[Code.HOSTED_END] > Piece.EXTRA and not interchangeable(code, cells, piece, model):
            break
        end += 1
    return end - first


@helper
def add_offers(code: Cells, cells: Cells, entry: int, source: int, group: int, count: int, merging: bool) -> None:
    pieces = code[entry + Entry.SHAPE] == PIECE
    # One bit for each row or value met, folded into a word: most candidates need no search for a twin.
    met = 0 if source == NOTHING else -1
    latest = offset = 0  # the offer that the last candidate became; a place in the zone, less that in the group
    in_runs = _UNASKED if pieces and source == NOTHING and code[Code.MERGES_RUNS] != 0 else 0
    i = 0
    while i < count:
        i += 1
        item = cells[group + i]
        if item == NOTHING:
            continue
        bit = 1 << ((row_of(code, cells, item) if pieces else item) & 63)
        if merging and met & bit != 0:
            merges = merge_reach(code, cells, code[entry + Entry.FATE], item) if pieces else ANYWHERE
            allowed, place = _ANY_OFFER if merges == ANYWHERE else _NO_OFFER, 0
            if merges == NEIGHBOURS and i > 1:
                place = place_near(cells, item, i + offset)
                offset = place - i
                allowed = latest if lies_beside(cells, item, place, cells[group + i - 1]) else _NO_OFFER
            in_runs = int(none_is_singled_out(code, cells)) if in_runs == _UNASKED else in_runs
            latest = _merge_or_add(code, cells, entry, source, item, allowed, in_runs == 0)
            weight = offer_at(cells, latest) + Offer.WEIGHT
            if in_runs != 0 and item >= 0 and cells[weight] > 1 and cells[item + Piece.REFERENCES] == 0:
                run = _run_of_copies(code, cells, group, i, count, place) if chooser_knows(cells, item) else 0
                cells[weight] += run
                i += run
        else:
            latest = offer_count(cells)
            append_offer(cells, entry, source, item)
        met |= bit


@helper
def _order_tells(code: Cells, cells: Cells, group: int) -> bool:
    """Whether the order of these candidates may depend on something that the chooser does not know."""
    seat, checked = seat_bit(cells[Cell.PLAYER]), NOTHING
    for i in range(1, cells[group] + 1):
        piece = cells[group + i]
        if piece >= 0:
            if cells[piece + Piece.KNOWN] & seat == 0:
                return True
            if zone_of(cells, piece) != checked and in_anothers_hand(code, cells, piece):
                return True
            checked = zone_of(cells, piece)
    return False


@helper
def _by_place(code: Cells, cells: Cells, group: int) -> int:
    """A copy above the stack, by zone and place."""
    copy, count = cells[Cell.SP], cells[group]
    keys = copy + 1 + count
    copy_cells(cells, copy, group, count + 1)
    for by_zone in range(2):
        for i in range(count):
            cells[keys + i] = place_key(code, cells, cells[copy + 1 + i], by_zone == 1)
        sort_by_keys(cells, copy + 1, keys, count)
    return copy


@helper
@inlined
def _add_plainly(code: Cells, cells: Cells, entry: int, group: int) -> bool:
    """The usual case in one pass: no two candidates are alike, and their order tells nothing. Or else it adds none."""
    pieces, offer = code[entry + Entry.SHAPE] == PIECE, offer_at(cells, offer_count(cells))
    seat, met, checked = seat_bit(cells[Cell.PLAYER]), 0, NOTHING
    for i in range(1, cells[group] + 1):
        item = name = cells[group + i]
        if item == NOTHING:
            return False
        if pieces:
            if item < 0 or cells[item + Piece.KNOWN] & seat == 0:
                return False
            if zone_of(cells, item) != checked and in_anothers_hand(code, cells, item):
                return False
            name, checked = cells[item + Piece.ROW], zone_of(cells, item)
        if met >> (name & 63) & 1 != 0:
            return False
        met |= 1 << (name & 63)
        fill_offer(cells, offer, entry, NOTHING, item)
        offer += Offer.SIZE
    cells[cells[Cell.OFFERS]] += cells[group]
    return True


@helper
def _add_entry(code: Cells, cells: Cells, entry: int, source: int, group: int, merging: bool) -> None:
    if code[entry + Entry.SHAPE] != PIECE or cells[Cell.PLAYER] == CHANCE or not _order_tells(code, cells, group):
        add_offers(code, cells, entry, source, group, cells[group], merging)
        return
    first = offer_count(cells)
    add_offers(code, cells, entry, source, _by_place(code, cells, group), cells[group], merging)
    zone, place = NOTHING, 0
    for index in range(first, offer_count(cells)):
        piece = cells[offer_at(cells, index) + Offer.VALUE]
        if piece >= 0 and in_anothers_hand(code, cells, piece):
            place = place + 1 if zone_of(cells, piece) == zone else 1
            zone = zone_of(cells, piece)
            cells[offer_at(cells, index) + Offer.PLACE] = place


@instruction(Op.OFFER)
def offer(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    chooser, after = value(code, cells, pc + 1), pc + 4 + 3 * code[pc + 3]
    if chooser == NOTHING:
        return fail(cells, pc, Fault.NO_PLAYER, 0)
    most = pairs = 0
    for at in range(pc + 4, after, 3):
        operand = value(code, cells, at + 2)
        if code[at + 1] == Offering.FROM_HOOKS:
            for triple in range(operand + 1, operand + 1 + cells[operand], 3):
                most += cells[cells[triple + 2]]
        else:
            most += 1 if code[at + 1] == Offering.IF_TRUE else cells[operand]
        if code[at + 1] != Offering.EACH_DIFFERENT:
            pairs = most * most
    if not room(cells, pc, (Offer.SIZE + 4) * most + 2) or not spend(cells, pc, pairs // 64):
        return STOP
    offers = cells[Cell.OFFERS] = cells[Cell.SP]
    cells[offers] = 0
    cells[Cell.SP] = offer_at(cells, most)
    cells[Cell.PLAYER], cells[Cell.PC] = chooser, pc
    for at in range(pc + 4, after, 3):
        operand = value(code, cells, at + 2)
        if code[at + 1] == Offering.IF_TRUE:
            if operand == 1:
                append_offer(cells, code[at], NOTHING, NOTHING)
        elif code[at + 1] == Offering.FROM_HOOKS:
            for triple in range(operand + 1, operand + 1 + cells[operand], 3):
                if chooser_knows(cells, cells[triple]):
                    _add_entry(code, cells, cells[triple + 1], cells[triple], cells[triple + 2], True)
        elif code[at + 1] == Offering.EACH_TUPLE:
            add_tuples(code, cells, code[at], operand)
        elif not _add_plainly(code, cells, code[at], operand):
            _add_entry(code, cells, code[at], NOTHING, operand, code[at + 1] == Offering.EACH)
    if cells[Cell.TRIAL_FROM] != 0:
        limit_offers(code, cells)
    cells[Cell.SP] = offer_at(cells, cells[offers])
    return after if cells[offers] > 0 else code[pc + 2]
