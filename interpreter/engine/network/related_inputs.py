"""Inputs that relate an offer to the table, under keys that do not say which colour, lane or player it is about.

So what is learned of one holds for the others. A *topic* is a key for a named value, a number or a seat.
"""

from interpreter.engine.machine.state.accessors import row_of, zone_of
from interpreter.engine.machine.state.layout import NOTHING, Cell, Code, Piece, Seen, Zone
from interpreter.engine.machine.state.zones import visibility
from interpreter.engine.machine.subset import Cells, helper
from interpreter.engine.network.formula_inputs import add_formulas
from interpreter.engine.network.keys import Tag, add_input, add_number, add_sum, joined, relative, value_key, zone_key
from interpreter.engine.network.layout import ONE, SUITS, Coding, Keyed, NetworkArrays, Plan, Relation
from interpreter.engine.network.piece_inputs import add_track, is_known

_MOST_COUNTED = 8


@helper
def _relation(plan: Cells, row: int) -> int:
    return plan[Plan.RELATIONS] + (row + 1) * Relation.SIZE


@helper
def rank_of(plan: Cells, row: int) -> int:
    return plan[_relation(plan, row) + Relation.RANK] if row >= 0 else NOTHING


@helper
def _topic(code: Cells, cells: Cells, plan: Cells, coding: int, value: int) -> int:
    """Of a number or a named value."""
    return joined(Tag.BAND, value) if coding == Coding.NUMBER else value_key(code, cells, plan, coding, value)


@helper
def _add_kin(
    code: Cells, cells: Cells, plan: Cells, buffer: Cells, key: int, zone: int, suit: int, topic: int, rank: int
) -> None:
    """The zone's known pieces that have this topic in this suit, or all if it is 0, and how they stand to a rank."""
    group, seen, count, total, top = cells[zone + Zone.GROUP], visibility(code, cells, zone), 0, 0, NOTHING
    lower = below = above = 0
    for at in range(group + 1, group + 1 + cells[group]):
        relation = _relation(plan, cells[cells[at] + Piece.ROW])
        if is_known(cells, cells[at]) and (topic == 0 or plan[relation + suit] == topic):
            count, own = count + 1, plan[relation + Relation.RANK]
            total += own if own != NOTHING else 0
            if seen == Seen.PUBLIC or (seen == Seen.TOP_ONLY and at == group + cells[group]):
                top = own
            if own != NOTHING and rank != NOTHING and own < rank:
                lower, below = lower + 1, rank - own if below == 0 else min(below, rank - own)
            elif own != NOTHING and rank != NOTHING and own > rank:
                above = own - rank if above == 0 else min(above, own - rank)
    if count == 0:
        return
    add_input(buffer, joined(joined(key, Tag.SIZE), min(count, _MOST_COUNTED)), ONE)
    add_sum(buffer, joined(key, Tag.TOTAL), total)
    if rank != NOTHING and top != NOTHING:
        add_number(buffer, joined(key, Tag.TOP), rank - top)
    if top == NOTHING or (below != rank - top and above != top - rank):
        add_input(buffer, joined(joined(key, Tag.RANK), min(lower, _MOST_COUNTED)), ONE * int(lower > 0))
        add_input(buffer, joined(joined(key, Tag.BELOW), min(below, _MOST_COUNTED)), ONE * int(below > 0))
        add_input(buffer, joined(joined(key, Tag.ABOVE), min(above, _MOST_COUNTED)), ONE * int(above > 0))


@helper
def _add_topic(code: Cells, cells: Cells, plan: Cells, buffer: Cells, key: int, topic: int, rank: int) -> None:
    """The zones and tracks that there is one of for this topic."""
    parts = plan[Plan.KEYED]
    for part in range(parts + 1, parts + 1 + plan[parts], Keyed.SIZE):
        if plan[part + Keyed.TOPIC] != topic:
            continue
        address, owner, coding = plan[part + Keyed.ADDRESS], plan[part + Keyed.SEAT], plan[part + Keyed.CODING]
        own = joined(joined(key, plan[part + Keyed.KEY]), relative(code, cells, owner))
        if plan[part + Keyed.IS_ZONE] != 0:
            if visibility(code, cells, address) != Seen.PUBLIC:
                add_sum(buffer, joined(own, Tag.HELD), cells[cells[address + Zone.GROUP]])
            _add_kin(code, cells, plan, buffer, own, address, 0, 0, rank)
        elif plan[part + Keyed.PRIVATE_TO] == 0 or plan[part + Keyed.PRIVATE_TO] == cells[Cell.PLAYER]:
            add_track(code, cells, plan, buffer, own, coding, cells[address])
            if coding == Coding.NUMBER and rank != NOTHING and cells[address] != NOTHING:
                add_number(buffer, joined(own, Tag.TOP), rank - cells[address])


@helper
def _add_suit(
    code: Cells, cells: Cells, plan: Cells, buffer: Cells, key: int, suit: int, topic: int, rank: int
) -> None:
    """Its pieces, in each zone that is not set apart for one value of that field."""
    for zone in range(code[Code.ZONES], code[Code.PIECES], Zone.SIZE):
        is_apart = plan[plan[Plan.SORTED_ZONES] + (zone - code[Code.ZONES]) // Zone.SIZE] >> suit & 1
        if is_apart == 0 and cells[cells[zone + Zone.GROUP]] > 0:
            own = joined(joined(key, plan[plan[Plan.RELATIONS] + suit]), zone_key(code, cells, plan, zone))
            _add_kin(code, cells, plan, buffer, own, zone, suit, topic, rank)


@helper
def _add_place(code: Cells, cells: Cells, plan: Cells, buffer: Cells, key: int, zone: int, rank: int) -> None:
    """What shares a key with a zone, such as the other side of its lane."""
    parts = plan[Plan.KEYED]
    for part in range(parts + 1, parts + 1 + plan[parts], Keyed.SIZE):
        if plan[part + Keyed.ADDRESS] == zone and plan[part + Keyed.IS_PLAYERS] == 0:
            _add_topic(code, cells, plan, buffer, joined(key, plan[part + Keyed.KEY]), plan[part + Keyed.TOPIC], rank)


@helper
def add_relations(
    code: Cells, cells: Cells, plan: Cells, buffer: Cells, key: int, coding: int, value: int, rank: int
) -> None:
    """Of one thing that an offer names. `rank` is that of the piece which the choice is about, or NOTHING."""
    key, fields = joined(key, Tag.RELATED), plan[Plan.RELATIONS]
    if coding == Coding.PIECE:
        if value >= 0:
            _add_place(code, cells, plan, buffer, key, zone_of(cells, value), NOTHING)
        if value < 0 or is_known(cells, value):
            relation = _relation(plan, row_of(code, cells, value))
            rank = plan[relation + Relation.RANK]
            for suit in range(SUITS):
                if plan[relation + suit] != 0:
                    _add_topic(code, cells, plan, buffer, joined(key, plan[fields + suit]), plan[relation + suit], rank)
                    _add_suit(code, cells, plan, buffer, key, suit, plan[relation + suit], rank)
            if plan[relation] == 0 and rank != NOTHING:
                _add_suit(code, cells, plan, buffer, key, Relation.RANK, 0, rank)
    elif coding == Coding.ZONE:
        if value < code[Code.PIECES]:
            _add_kin(code, cells, plan, buffer, key, value, 0, 0, rank)
            _add_place(code, cells, plan, buffer, key, value, rank)
    elif coding == Coding.PLAYER:
        _add_topic(code, cells, plan, buffer, key, joined(Tag.SEAT, value), NOTHING)
    elif coding != Coding.IGNORED:
        topic = _topic(code, cells, plan, coding, value)
        _add_topic(code, cells, plan, buffer, key, topic, rank)
        for suit in range(SUITS):
            if plan[plan[Plan.SUIT_CODINGS] + suit] == coding:
                _add_suit(code, cells, plan, buffer, key, suit, topic, NOTHING)


@helper
def add_pointed_out(
    code: Cells, cells: Cells, network: NetworkArrays, no_log: Cells, key: int, coding: int, value: int
) -> None:
    """Each piece that has the value which an offer names, and that the chooser can see while its holder cannot."""
    plan, buffer = network.plan, network.buffer
    for suit in range(SUITS):
        is_named = coding != Coding.IGNORED and plan[plan[Plan.SUIT_CODINGS] + suit] == coding
        for zone in range(code[Code.ZONES], code[Code.PIECES] if is_named else 0, Zone.SIZE):
            group, own = cells[zone + Zone.GROUP], joined(joined(key, Tag.TOLD), zone_key(code, cells, plan, zone))
            for place in range(1, cells[group] + 1 if visibility(code, cells, zone) == Seen.OTHERS else 0):
                piece = cells[group + place]
                topic = plan[_relation(plan, cells[piece + Piece.ROW]) + suit]
                if is_known(cells, piece) and topic == _topic(code, cells, plan, coding, value):
                    told = joined(own, _told(cells, plan, piece))
                    add_input(buffer, joined(joined(own, Tag.PLACE), place), ONE)
                    add_input(buffer, told, ONE)
                    add_formulas(code, cells, plan, buffer, network.masked, no_log, told, piece, 0)


@helper
def _told(cells: Cells, plan: Cells, piece: int) -> int:
    """A bit for each of its first fields that someone has been shown who does not know the piece."""
    revealed, bits = plan[Plan.REVEALED], 0
    for pair in range(revealed + 1, revealed + 1 + min(plan[revealed], 2 * _MOST_COUNTED), 2):
        bits = 2 * bits + int(cells[piece + plan[pair]] & ~cells[piece + Piece.KNOWN] != 0)
    return bits
