"""The inputs for a state and for each of its offers, as the chooser knows them. Seats are counted from the chooser."""

from interpreter.engine.machine.instructions.at_once import choices_seen
from interpreter.engine.machine.instructions.tuples import named_count, part_at, tuple_of
from interpreter.engine.machine.state.accessors import (
    has_seat,
    offer_at,
    offer_count,
    offer_shape,
    row_of,
    zone_of,
    zone_size,
)
from interpreter.engine.machine.state.layout import (
    NOTHING,
    TUPLE,
    Cell,
    Code,
    Entry,
    Frame,
    Offer,
    Part,
    Piece,
    Seen,
    Zone,
)
from interpreter.engine.machine.state.zones import holder_of, lies_in_a_row, piece_count, place_in_zone, visibility
from interpreter.engine.machine.subset import Cells, helper
from interpreter.engine.network.formula_inputs import add_fittings, add_formulas, add_tallies
from interpreter.engine.network.grid_inputs import add_neighbours, cell_at
from interpreter.engine.network.keys import (
    Tag,
    add_input,
    add_number,
    add_value,
    joined,
    relative,
    row_key,
    value_key,
    zone_key,
)
from interpreter.engine.network.layout import (
    ONE,
    RECENT,
    SECRETS,
    SUBJECTS,
    Buffer,
    Coding,
    Lost,
    Memory,
    NetworkArrays,
    Note,
    Plan,
    TrackInput,
)
from interpreter.engine.network.piece_inputs import (
    add_attachments,
    add_comparison,
    add_marks,
    add_row,
    add_tally,
    add_track,
    add_zone,
    is_known,
    tally_known,
    tally_row,
)
from interpreter.engine.network.recall import fixed_holder, memory_of
from interpreter.engine.network.related_inputs import add_pointed_out, add_relations, rank_of

_IN_ORDER = 6  # of the recent notes; the order of those before is dropped
_PLACES = 8
_RELATED_PARTS = 3  # of an offer
_LARGEST_EXACT = 300


@helper
def _add_table(code: Cells, cells: Cells, network: NetworkArrays, no_log: Cells) -> None:
    plan, buffer = network.plan, network.buffer
    for zone in range(code[Code.ZONES], code[Code.PIECES], Zone.SIZE):
        group, key = cells[zone + Zone.GROUP], zone_key(code, cells, plan, zone)
        add_zone(code, cells, plan, buffer, key, zone)
        for at in range(group + 1, group + 1 + cells[group] if code[Code.HOSTED] < code[Code.HOSTED_END] else 0):
            add_attachments(code, cells, plan, buffer, key, cells[at])
        # Only here does a seat know more of a hand than its holder, and so have something to tell them.
        for place in range(1, min(cells[group], _PLACES) + 1 if visibility(code, cells, zone) == Seen.OTHERS else 0):
            if is_known(cells, cells[group + place]):
                add_formulas(
                    code, cells, plan, buffer, network.masked, no_log, joined(key, place), cells[group + place], key
                )
    tracks = plan[Plan.TRACKS]
    for track in range(tracks + 1, tracks + 1 + plan[tracks], TrackInput.SIZE):
        owner, value = plan[track + TrackInput.SEAT], cells[plan[track + TrackInput.ADDRESS]]
        if plan[track + TrackInput.PRIVATE] == 0 or owner == cells[Cell.PLAYER]:
            key = joined(plan[track + TrackInput.KEY], relative(code, cells, owner))
            add_track(code, cells, plan, buffer, key, plan[track + TrackInput.CODING], value)


@helper
def _add_counts(code: Cells, cells: Cells, plan: Cells, buffer: Cells) -> None:
    """Of the tracks that hold numbers: a large one exactly, and how far the chooser's is ahead of each other's."""
    tracks = plan[Plan.TRACKS]
    for track in range(tracks + 1, tracks + 1 + plan[tracks], TrackInput.SIZE):
        owner, address, seat = plan[track + TrackInput.SEAT], plan[track + TrackInput.ADDRESS], cells[Cell.PLAYER]
        is_seen = plan[track + TrackInput.PRIVATE] == 0 or owner == seat
        if plan[track + TrackInput.CODING] == Coding.NUMBER and cells[address] != NOTHING and is_seen:
            key = joined(plan[track + TrackInput.KEY], relative(code, cells, owner))
            if 16 < abs(cells[address]) <= _LARGEST_EXACT:
                add_input(buffer, joined(joined(key, Tag.EXACT), cells[address]), ONE)
            if owner != 0 and owner != seat and cells[address + seat - owner] != NOTHING:
                add_number(buffer, joined(key, Tag.LEAD), cells[address + seat - owner] - cells[address])


@helper
def _add_holdings(code: Cells, cells: Cells, plan: Cells, buffer: Cells, memories: Cells, memory: int) -> None:
    """All that each player is known to have, in sight or out of it; and what has gone back into shared piles."""
    first = memory + Memory.LOST + 1
    for holder in range(code[Code.SEATS] + 1):
        for lost in range(first, first + Lost.SIZE * memories[memory + Memory.LOST], Lost.SIZE):
            if memories[lost + Lost.HOLDER] == holder:
                tally_row(buffer, memories[lost + Lost.ROW], memories[lost + Lost.COPIES])
        for zone in range(code[Code.ZONES], code[Code.PIECES] if holder > 0 else 0, Zone.SIZE):
            if fixed_holder(code, cells, zone) == holder:
                tally_known(cells, buffer, zone)
        add_tally(plan, buffer, joined(Tag.HELD, relative(code, cells, holder)), False)


@helper
def _add_notes(code: Cells, cells: Cells, plan: Cells, buffer: Cells, memories: Cells, memory: int) -> None:
    question, subjects = memories[memory + Memory.QUESTION], memory + Memory.SUBJECTS
    add_input(buffer, joined(Tag.QUESTION, question), ONE)
    buffer[Buffer.SUBJECT] = buffer[Buffer.LATEST] = -1
    for note in range(subjects + 1, subjects + 1 + Note.SIZE * min(memories[subjects], SUBJECTS), Note.SIZE):
        key, coding, value = memories[note + Note.KEY], memories[note + Note.CODING], memories[note + Note.VALUE]
        if coding == Coding.PIECE and value >= 0:
            buffer[Buffer.SUBJECT] = value
            add_row(plan, buffer, key, value)
            add_input(buffer, joined(key, memories[note + Note.WHERE]), ONE)
        else:
            add_value(code, cells, plan, buffer, key, coding, value)
    for is_secret in range(2):
        ring, length = memory + (Memory.SECRETS if is_secret else Memory.RECENT), SECRETS if is_secret else RECENT
        for age in range(min(memories[ring], length)):
            note = ring + 1 + (memories[ring] - 1 - age) % length * Note.SIZE
            coding, value = memories[note + Note.CODING], memories[note + Note.VALUE]
            key = joined(memories[note + Note.KEY], relative(code, cells, memories[note + Note.SEAT]))
            if is_secret == 0 and age < _IN_ORDER:
                add_input(buffer, joined(joined(key, Tag.RECENT), age), ONE)
            if is_secret == 0 and age == 0 and coding == Coding.PIECE:
                buffer[Buffer.LATEST] = max(value, -1)
            if coding != Coding.IGNORED:
                key = joined(key, Tag.SECRET if is_secret != 0 else joined(Tag.EARLIER, min(age, 2)))
                if coding == Coding.NUMBER and age < 2:
                    add_value(code, cells, plan, buffer, key, coding, value)
                else:
                    add_input(buffer, joined(key, value_key(code, cells, plan, coding, value)), ONE)


@helper
def list_state_inputs(code: Cells, cells: Cells, network: NetworkArrays, no_log: Cells) -> None:
    plan, buffer, memories = network.plan, network.buffer, network.memories
    buffer[Buffer.IS_MASKED], buffer[Buffer.STEPS] = 0, piece_count(code, cells) // 8
    seat, frame, settings = cells[Cell.PLAYER], cells[Cell.FP], plan[Plan.SETTINGS]
    buffer[Buffer.END] = Buffer.INPUTS
    add_input(buffer, joined(Tag.SEAT, seat), ONE)
    add_input(buffer, joined(Tag.TURN, relative(code, cells, cells[frame + Frame.TURN])), ONE)
    add_number(buffer, joined(Tag.PROGRESS, 0), choices_seen(cells) // 4)
    for pair in range(settings + 1, settings + 1 + plan[settings], 2):
        add_input(buffer, joined(plan[pair], seat), plan[pair + 1])
    for other in range(1, code[Code.SEATS] + 1):
        if has_seat(cells[Cell.LOST] | cells[Cell.SITTING_OUT], other):
            add_input(buffer, joined(Tag.OUT, relative(code, cells, other)), ONE)
    while cells[frame + Frame.DEPTH] > 0:
        phase = plan[plan[Plan.NAMES] + cells[frame + Frame.ROUTINE]]
        add_input(buffer, phase, ONE if phase != 0 else 0)
        frame = cells[frame + Frame.CALLER]
    first = 0
    for index in range(1, offer_count(cells) + 1):
        entry = cells[offer_at(cells, first) + Offer.ENTRY]
        if index == offer_count(cells) or cells[offer_at(cells, index) + Offer.ENTRY] != entry:
            add_number(buffer, joined(Tag.OFFERED, plan[plan[Plan.NAMES] + entry]), index - first)
            first = index
    _add_notes(code, cells, plan, buffer, memories, memory_of(memories, seat))
    _add_table(code, cells, network, no_log)
    _add_holdings(code, cells, plan, buffer, memories, memory_of(memories, seat))
    _add_counts(code, cells, plan, buffer)
    add_tallies(code, cells, plan, buffer, network.masked, no_log)


@helper
def _add_piece(code: Cells, cells: Cells, plan: Cells, buffer: Cells, key: int, piece: int) -> None:
    if piece < 0 or is_known(cells, piece):
        row = row_of(code, cells, piece)
        add_row(plan, buffer, key, row)
        if buffer[Buffer.SUBJECT] >= 0:
            add_comparison(plan, buffer, joined(key, Tag.SUBJECT), row, buffer[Buffer.SUBJECT])
        elif buffer[Buffer.LATEST] >= 0:
            add_comparison(plan, buffer, joined(key, Tag.LATEST), row, buffer[Buffer.LATEST])
    else:
        add_input(buffer, joined(key, Tag.UNKNOWN), ONE)
    if piece < 0:
        return
    zone = zone_of(cells, piece)
    where = joined(zone_key(code, cells, plan, zone), relative(code, cells, holder_of(code, cells, zone)))
    add_input(buffer, joined(key, where), ONE)
    add_input(buffer, joined(key, Tag.FACE_DOWN), ONE * cells[piece + Piece.FACE_DOWN])
    if lies_in_a_row(code, cells, zone) and zone_size(cells, zone) <= _PLACES:
        add_input(buffer, joined(joined(key, Tag.PLACE), place_in_zone(cells, piece)), ONE)
    add_marks(code, cells, plan, buffer, key, piece, False)
    add_attachments(code, cells, plan, buffer, key, piece)


@helper
def offer_name(code: Cells, cells: Cells, plan: Cells, index: int) -> int:
    """A key for what the offer's label says."""
    offer = offer_at(cells, index)
    name, value = plan[Plan.NAMES] + cells[offer + Offer.ENTRY], cells[offer + Offer.VALUE]
    if plan[name + Entry.ROUTINE] == Coding.PIECE and value != NOTHING and (value < 0 or is_known(cells, value)):
        return joined(plan[name], row_key(plan, row_of(code, cells, value)))
    return plan[name]


@helper
def list_offer_inputs(code: Cells, cells: Cells, network: NetworkArrays, no_log: Cells, index: int) -> None:
    """After those of the state."""
    plan, buffer, offer = network.plan, network.buffer, offer_at(cells, index)
    name, value = plan[Plan.NAMES] + cells[offer + Offer.ENTRY], cells[offer + Offer.VALUE]
    key, coding, source = joined(Tag.OFFER, plan[name]), plan[name + Entry.ROUTINE], cells[offer + Offer.SOURCE]
    buffer[Buffer.END] = Buffer.INPUTS
    add_input(buffer, joined(Tag.OFFER, 0), ONE)
    add_input(buffer, key, ONE)
    if source >= 0 and cells[source + Piece.ROW] < code[Code.ROWS]:
        add_marks(code, cells, plan, buffer, joined(key, Tag.SOURCE), source, False)
    if buffer[Buffer.SUBJECT] >= 0:
        add_row(plan, buffer, joined(key, Tag.SUBJECT), buffer[Buffer.SUBJECT])
    entry, is_tuple, whole = cells[offer + Offer.ENTRY], offer_shape(code, cells, offer) == TUPLE, key
    subject, number = buffer[Buffer.SUBJECT] if buffer[Buffer.SUBJECT] >= 0 else buffer[Buffer.LATEST], NOTHING
    rank, piece, seat, sort, named = rank_of(plan, subject), NOTHING, cells[Cell.PLAYER], Coding.IGNORED, 0
    for member in range(1, named_count(code, cells, offer) + 1):
        if is_tuple:
            part = part_at(code, cells, entry, tuple_of(cells, offer), member)
            # Parts are numbered 1, 3, 5… as stored networks know them; 0 is a group's length.
            key = joined(whole, 1 + 2 * ((part - code[entry + Entry.PARTS]) // Part.SIZE) if part != 0 else 0)
            coding = plan[plan[Plan.NAMES] + part] if part != 0 else Coding.NUMBER
            value = cells[tuple_of(cells, offer) + member]
        if value != NOTHING:
            _add_candidate(code, cells, network, no_log, key, coding, value)
            if member <= _RELATED_PARTS:
                add_relations(code, cells, plan, buffer, key, coding, value, rank)
                add_pointed_out(code, cells, network, no_log, key, coding, value)
            if coding == Coding.PIECE and (value < 0 or is_known(cells, value)):
                subject = row_of(code, cells, value)
                rank, piece = rank_of(plan, subject), value if piece < 0 else piece
            seat = value if coding == Coding.PLAYER else seat
            if coding > 0 and sort == Coding.IGNORED:
                sort, named = coding, value
            if plan[Plan.SEES_NEIGHBOURS] != 0 and member <= _RELATED_PARTS:
                place = _place_named(code, cells, plan, coding, value, number)
                add_neighbours(code, cells, plan, buffer, key, place, subject)
        number = value if coding == Coding.NUMBER else NOTHING
    add_fittings(code, cells, plan, buffer, network.masked, no_log, whole, piece, seat, sort, named)
    if coding == Coding.NUMBER and value != NOTHING and not is_tuple:
        add_input(buffer, joined(key, Tag.RANK), 2 * ONE * index // offer_count(cells) - ONE)


@helper
def _place_named(code: Cells, cells: Cells, plan: Cells, coding: int, value: int, number: int) -> int:
    """A zone; or that of a piece; or the cell that this number makes with the one before."""
    if coding == Coding.PIECE:
        return zone_of(cells, value) if value >= 0 and lies_in_a_row(code, cells, zone_of(cells, value)) else NOTHING
    return value if coding == Coding.ZONE else cell_at(plan, number, value) if coding == Coding.NUMBER else NOTHING


@helper
def _add_candidate(
    code: Cells, cells: Cells, network: NetworkArrays, no_log: Cells, key: int, coding: int, value: int
) -> None:
    plan, buffer = network.plan, network.buffer
    if coding == Coding.PIECE:
        _add_piece(code, cells, plan, buffer, key, value)
        if value >= 0:
            add_formulas(code, cells, plan, buffer, network.masked, no_log, key, value, 0)
    elif coding == Coding.ZONE:
        add_input(buffer, joined(key, zone_key(code, cells, plan, value)), ONE)
        if value < code[Code.PIECES]:
            add_zone(code, cells, plan, buffer, key, value)
    else:
        add_value(code, cells, plan, buffer, key, coding, value)
