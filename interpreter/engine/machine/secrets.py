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
    ALL_SEATS,
    CLOCK,
    F_CALLER,
    F_DEPTH,
    F_LOCALS,
    F_RETURN,
    F_ROUTINE,
    FP,
    HIDDEN,
    LAST_SECRET,
    MEMBER,
    N_FORM,
    N_FROM,
    N_REGISTER,
    N_SITE,
    N_TO,
    NOTHING,
    O_ENTRY,
    O_VALUE,
    PIECE,
    PLAIN,
    PLAYER,
    PRIVATE,
    R_PARAMETERS,
    R_SECRETS,
    S_ABOUT,
    S_FORM,
    S_KNOWERS,
    S_PREVIOUS,
    S_SITE,
    SECRET_NOTE_SIZE,
    TP_ALTERNATIVES,
    TP_PRIVATE,
    TP_SHAPE,
    WHOLE,
)
from interpreter.engine.machine.subset import Cells, helper
from interpreter.engine.machine.zones import visibility


@helper
def _begin_record(cells: Cells, log: Cells, pc: int, site: int, knowers: int, about: int, form: int, shape: int) -> int:
    record = begin(log, Event.SECRET, pc)
    write(log, log[LAST_SECRET])
    write(log, site)
    write(log, knowers)
    write(log, about)
    write(log, cells[CLOCK])
    write(log, form)
    write(log, shape)
    log[LAST_SECRET] = record
    return record


@helper
def record_choice(code: Cells, cells: Cells, log: Cells, pc: int, pick: int, audience: int) -> None:
    chooser, first, chosen = seat_bit(cells[PLAYER]), offer_at(cells, 0), offer_at(cells, pick)
    shape, zone = offer_shape(code, cells, first), NOTHING
    piece = cells[chosen + O_VALUE] if cells[chosen + O_ENTRY] == cells[first + O_ENTRY] else NOTHING
    sample = piece if audience == code[ALL_SEATS] else cells[first + O_VALUE]
    if shape == PIECE and sample >= 0:
        # In a hand, or by chance in a deck, it could be any piece there: a list would tell which passed a filter.
        seen = visibility(code, cells, zone_of(cells, sample))
        if seen == PRIVATE or (seen == HIDDEN and chooser == 0):
            zone = zone_of(cells, sample)
            audience = audience & identifiers(code, cells, piece) | chooser if piece >= 0 else audience
    if shape == PIECE or audience != code[ALL_SEATS]:
        record = _begin_record(cells, log, pc, pc, audience, zone, WHOLE, shape)
        if zone == NOTHING and audience != code[ALL_SEATS]:
            for index in range(offer_count(cells)):
                write(log, cells[offer_at(cells, index) + O_VALUE])
        finish(log, record)


@helper
def origin_of(code: Cells, cells: Cells, frame: int, pc: int, register: int) -> int:
    """The address of the compiler's note on the choice that this register's value comes from, or 0."""
    while register >= F_LOCALS and cells[frame + F_DEPTH] > 0:
        routine = cells[frame + F_ROUTINE]
        notes = code[routine + R_SECRETS]
        for note in range(notes + 1, notes + 1 + code[notes], SECRET_NOTE_SIZE):
            if code[note + N_REGISTER] == register and code[note + N_FROM] <= pc <= code[note + N_TO]:
                return note
        if register >= F_LOCALS + code[routine + R_PARAMETERS]:
            break
        # A parameter is as secret as the operand that the call passed for it.
        pc = cells[frame + F_RETURN]
        register = code[pc - 1 - code[routine + R_PARAMETERS] + register - F_LOCALS]
        frame = cells[frame + F_CALLER]
    return 0


@helper
def latest_record(log: Cells, site: int) -> int:
    """A choice's site is its instruction; a track's is minus its address."""
    record = log[LAST_SECRET]
    while record != 0 and log[record + S_SITE] != site:
        record = log[record + S_PREVIOUS]
    return record


@helper
def record_store(code: Cells, cells: Cells, log: Cells, pc: int, viewers: int) -> None:
    plan = code[pc + 1]
    note = origin_of(code, cells, cells[FP], pc, code[pc + 4])
    choice = latest_record(log, code[note + N_SITE]) if note != 0 else 0
    if code[plan + TP_PRIVATE] == 0 and code[plan + TP_SHAPE] != PIECE:
        if choice != 0 and code[note + N_FORM] == WHOLE:
            log[choice + S_KNOWERS] = code[ALL_SEATS]
        return
    others = code[plan + TP_ALTERNATIVES]
    if others != 0:
        choice = _begin_record(cells, log, pc, pc, 0, NOTHING, WHOLE, PLAIN)
        for i in range(1, code[others] + 1):
            write(log, code[others + i])
        finish(log, choice)
    knowers = 0 if code[plan + TP_SHAPE] == PIECE else viewers
    site, form = -value(code, cells, pc + 2), code[note + N_FORM] if note != 0 else WHOLE
    finish(log, _begin_record(cells, log, pc, site, knowers, choice, form, code[plan + TP_SHAPE]))


@instruction(Op.DISCLOSE)
def disclose(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    """Everyone has been told a local's value, or that of the track at an address."""
    if not recording(log):
        return pc + 3
    record = 0
    if code[pc + 2] != 0:
        record = latest_record(log, -value(code, cells, pc + 1))
        if record != 0:
            log[record + S_KNOWERS] = code[ALL_SEATS]
            record = log[record + S_ABOUT] if log[record + S_FORM] == WHOLE else 0
    else:
        note = origin_of(code, cells, cells[FP], pc, code[pc + 1])
        record = latest_record(log, code[note + N_SITE]) if note != 0 and code[note + N_FORM] != MEMBER else 0
    if record != 0:
        log[record + S_KNOWERS] = code[ALL_SEATS]
    return pc + 3
