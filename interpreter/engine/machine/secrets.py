"""Follows secret values from the choice that made them, so that a resampled state can draw them afresh.

The compiler lists, for each routine, the registers that hold what a choice gave. The log keeps a chain of records: one
for each such choice, with its candidates, and one for each track that takes or loses such a value. No record holds the
value itself.
"""

from interpreter.engine.machine.accessors import offer_at, offer_count, offer_shape, seat_bit, zone_of
from interpreter.engine.machine.basics import value
from interpreter.engine.machine.codes import Event
from interpreter.engine.machine.events import begin, finish, identifiers, recording, write
from interpreter.engine.machine.instructions import Op, instruction
from interpreter.engine.machine.layout import (
    NOTHING,
    PIECE,
    PLAIN,
    Cell,
    Code,
    Frame,
    Log,
    Offer,
    Routine,
    Secret,
    SecretNote,
    Seen,
    TrackPlan,
)
from interpreter.engine.machine.subset import Cells, helper
from interpreter.engine.machine.zones import visibility


@helper
def _begin_record(cells: Cells, log: Cells, pc: int, site: int, knowers: int, about: int, form: int, shape: int) -> int:
    record = begin(log, Event.SECRET, pc)
    write(log, log[Log.LAST_SECRET])
    write(log, site)
    write(log, knowers)
    write(log, about)
    write(log, cells[Cell.CLOCK])
    write(log, form)
    write(log, shape)
    log[Log.LAST_SECRET] = record
    return record


@helper
def record_choice(code: Cells, cells: Cells, log: Cells, pc: int, pick: int, audience: int) -> None:
    chooser, first, chosen = seat_bit(cells[Cell.PLAYER]), offer_at(cells, 0), offer_at(cells, pick)
    shape, zone = offer_shape(code, cells, first), NOTHING
    piece = cells[chosen + Offer.VALUE] if cells[chosen + Offer.ENTRY] == cells[first + Offer.ENTRY] else NOTHING
    sample = piece if audience == code[Code.ALL_SEATS] else cells[first + Offer.VALUE]
    if shape == PIECE and sample >= 0:
        # In a hand, or by chance in a deck, it could be any piece there: a list would tell which passed a filter.
        seen = visibility(code, cells, zone_of(cells, sample))
        if seen == Seen.PRIVATE or (seen == Seen.HIDDEN and chooser == 0):
            zone = zone_of(cells, sample)
            audience = audience & identifiers(code, cells, piece) | chooser if piece >= 0 else audience
    if shape == PIECE or audience != code[Code.ALL_SEATS]:
        record = _begin_record(cells, log, pc, pc, audience, zone, SecretNote.WHOLE, shape)
        if zone == NOTHING and audience != code[Code.ALL_SEATS]:
            for index in range(offer_count(cells)):
                write(log, cells[offer_at(cells, index) + Offer.VALUE])
        finish(log, record)


@helper
def origin_of(code: Cells, cells: Cells, frame: int, pc: int, register: int) -> int:
    """The address of the compiler's note on the choice that this register's value comes from, or 0."""
    while register >= Frame.LOCALS and cells[frame + Frame.DEPTH] > 0:
        routine = cells[frame + Frame.ROUTINE]
        notes = code[routine + Routine.SECRETS]
        for note in range(notes + 1, notes + 1 + code[notes], SecretNote.SIZE):
            if (
                code[note + SecretNote.REGISTER] == register
                and code[note + SecretNote.FROM] <= pc <= code[note + SecretNote.TO]
            ):
                return note
        if register >= Frame.LOCALS + code[routine + Routine.PARAMETERS]:
            break
        # A parameter is as secret as the operand that the call passed for it.
        pc = cells[frame + Frame.RETURN]
        register = code[pc - 1 - code[routine + Routine.PARAMETERS] + register - Frame.LOCALS]
        frame = cells[frame + Frame.CALLER]
    return 0


@helper
def latest_record(log: Cells, site: int) -> int:
    """A choice's site is its instruction; a track's is minus its address."""
    record = log[Log.LAST_SECRET]
    while record != 0 and log[record + Secret.SITE] != site:
        record = log[record + Secret.PREVIOUS]
    return record


@helper
def record_store(code: Cells, cells: Cells, log: Cells, pc: int, viewers: int) -> None:
    plan = code[pc + 1]
    note = origin_of(code, cells, cells[Cell.FP], pc, code[pc + 4])
    choice = latest_record(log, code[note + SecretNote.SITE]) if note != 0 else 0
    if code[plan + TrackPlan.PRIVATE] == 0 and code[plan + TrackPlan.SHAPE] != PIECE:
        if choice != 0 and code[note + SecretNote.FORM] == SecretNote.WHOLE:
            log[choice + Secret.KNOWERS] = code[Code.ALL_SEATS]
        return
    others = code[plan + TrackPlan.ALTERNATIVES]
    if others != 0:
        choice = _begin_record(cells, log, pc, pc, 0, NOTHING, SecretNote.WHOLE, PLAIN)
        for i in range(1, code[others] + 1):
            write(log, code[others + i])
        finish(log, choice)
    knowers = 0 if code[plan + TrackPlan.SHAPE] == PIECE else viewers
    site, form = -value(code, cells, pc + 2), code[note + SecretNote.FORM] if note != 0 else SecretNote.WHOLE
    finish(log, _begin_record(cells, log, pc, site, knowers, choice, form, code[plan + TrackPlan.SHAPE]))


@instruction(Op.DISCLOSE)
def disclose(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    """Everyone has been told a local's value, or that of the track at an address."""
    if not recording(log):
        return pc + 3
    record = 0
    if code[pc + 2] != 0:
        record = latest_record(log, -value(code, cells, pc + 1))
        if record != 0:
            log[record + Secret.KNOWERS] = code[Code.ALL_SEATS]
            record = log[record + Secret.ABOUT] if log[record + Secret.FORM] == SecretNote.WHOLE else 0
    else:
        note = origin_of(code, cells, cells[Cell.FP], pc, code[pc + 1])
        record = (
            latest_record(log, code[note + SecretNote.SITE])
            if note != 0 and code[note + SecretNote.FORM] != SecretNote.MEMBER
            else 0
        )
    if record != 0:
        log[record + Secret.KNOWERS] = code[Code.ALL_SEATS]
    return pc + 3
