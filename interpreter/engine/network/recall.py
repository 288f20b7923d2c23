"""What each seat remembers, gathered from what it saw of the log: recent choices, and pieces now out of sight."""

from interpreter.engine.machine.instructions.at_once import is_veiled
from interpreter.engine.machine.state.accessors import has_seat
from interpreter.engine.machine.state.basics import copy_cells
from interpreter.engine.machine.state.event_layout import Chose, Event, EventAt, Knew, Sighting, Told
from interpreter.engine.machine.state.layout import (
    GROUP_OF,
    NOTHING,
    PIECE,
    ZONE,
    Code,
    Entry,
    Log,
    Per,
    Seen,
    Zone,
    ZonePlan,
)
from interpreter.engine.machine.subset import Cells, helper
from interpreter.engine.network.keys import joined
from interpreter.engine.network.layout import RECENT, SECRETS, SUBJECTS, Coding, Lost, Memory, Note, Plan


@helper
def memory_of(memories: Cells, seat: int) -> int:
    return Memory.FIRST + (seat - 1) * memories[Memory.EACH]


@helper
def forget_all(code: Cells, memories: Cells) -> None:
    memories[Memory.READ] = 0
    for seat in range(1, code[Code.SEATS] + 1):
        memory = memory_of(memories, seat)
        memories[memory + Memory.QUESTION] = memories[memory + Memory.SUBJECTS] = memories[memory + Memory.LOST] = 0
        memories[memory + Memory.RECENT] = memories[memory + Memory.SECRETS] = 0


@helper
def count_lost(memories: Cells, memory: int, row: int, holder: int, change: int) -> None:
    """A copy that turns up is taken to be one that its holder had, if there is such a one."""
    first = memory + Memory.LOST + 1
    end, found = first + Lost.SIZE * memories[memory + Memory.LOST], 0
    for lost in range(first, end, Lost.SIZE):
        if memories[lost + Lost.ROW] == row:
            if memories[lost + Lost.HOLDER] == holder:
                found = lost
                break
            if change < 0 and (found == 0 or memories[lost + Lost.HOLDER] < memories[found + Lost.HOLDER]):
                found = lost
    if found != 0:
        memories[found + Lost.COPIES] += change
        if memories[found + Lost.COPIES] == 0:
            copy_cells(memories, found, end - Lost.SIZE, Lost.SIZE)
            memories[memory + Memory.LOST] -= 1
    elif change > 0 and end + Lost.SIZE <= memory + memories[Memory.EACH]:
        memories[end + Lost.ROW], memories[end + Lost.HOLDER], memories[end + Lost.COPIES] = row, holder, 1
        memories[memory + Memory.LOST] += 1


@helper
def fixed_holder(code: Cells, cells: Cells, zone: int) -> int:
    """0 for a shared zone, and for a piece's own, which may since have changed hands."""
    return cells[zone + Zone.KEY] if code[cells[zone + Zone.PLAN] + ZonePlan.PER] == Per.PLAYER else 0


@helper
def _past(code: Cells, log: Cells, at: int, shape: int) -> int:
    """The address after a value in the log."""
    if (shape != PIECE and shape != ZONE) or log[at] == NOTHING:
        return at + 1
    at += Sighting.ZONE if shape == PIECE else 0
    while log[at] != NOTHING and code[log[at] + ZonePlan.PER] == Per.PIECE:
        at += 1 + Sighting.ZONE
    return at + (1 if log[at] == NOTHING else 2)


@helper
def _zone_seen(code: Cells, log: Cells, at: int, seat: int) -> int:
    """A key for a zone's sighting."""
    if log[at] == NOTHING:
        return NOTHING
    key, per = log[at + 1], code[log[at] + ZonePlan.PER]
    if per == Per.PLAYER:
        key = (key - seat) % code[Code.SEATS]
    elif per == Per.PIECE:
        key = 0
    return joined(code[log[at] + ZonePlan.STREAM], key)


@helper
def _new_note(memories: Cells, ring: int, length: int, seat: int, key: int) -> int:
    note = ring + 1 + memories[ring] % length * Note.SIZE
    memories[ring] += 1
    memories[note + Note.SEAT], memories[note + Note.KEY], memories[note + Note.IS_OPEN] = seat, key, 1
    memories[note + Note.CODING], memories[note + Note.VALUE], memories[note + Note.WHERE] = Coding.IGNORED, 0, 0
    return note


@helper
def _note_value(code: Cells, log: Cells, memories: Cells, note: int, seat: int, coding: int, at: int) -> None:
    value = log[at]
    if coding == Coding.ZONE:
        value = _zone_seen(code, log, at, seat)
    elif coding == Coding.PIECE and value != NOTHING:
        memories[note + Note.WHERE] = _zone_seen(code, log, at + Sighting.ZONE, seat)
        if not has_seat(log[at + Sighting.SEATS], seat):
            is_buried = code[log[at + Sighting.ZONE] + ZonePlan.VISIBILITY] == Seen.HIDDEN
            value = -1 - (0 if is_buried else log[at + Sighting.PLACE])
        elif log[at + Sighting.SEATS] != code[Code.ALL_SEATS]:
            memories[note + Note.IS_OPEN] = 0
    memories[note + Note.CODING], memories[note + Note.VALUE] = coding, value


@helper
def _note_choice(code: Cells, log: Cells, plan: Cells, memories: Cells, event: int, seat: int) -> None:
    memory, chooser, audience = memory_of(memories, seat), log[event + Chose.SEAT], log[event + Chose.AUDIENCE]
    memories[memory + Memory.QUESTION] = memories[memory + Memory.SUBJECTS] = 0
    name, is_seen = plan[Plan.NAMES] + log[event + Chose.ENTRY], has_seat(audience, seat)
    note = _new_note(memories, memory + Memory.RECENT, RECENT, chooser, plan[name] if is_seen else 0)
    if is_seen:
        chosen = _past(code, log, event + Chose.SOURCE, PIECE)
        _note_value(code, log, memories, note, seat, plan[name + Entry.ROUTINE], chosen)
        if audience != code[Code.ALL_SEATS]:
            memories[note + Note.IS_OPEN] = 0
            copy_cells(memories, _new_note(memories, memory + Memory.SECRETS, SECRETS, 0, 0), note, Note.SIZE)


@helper
def _note_text(code: Cells, log: Cells, plan: Cells, memories: Cells, event: int, seat: int) -> None:
    """The first values that a question or a `say` names."""
    memory, pc, at = memory_of(memories, seat), log[event + EventAt.PC], event + Told.VALUES
    key, is_question = plan[plan[Plan.NAMES] + pc], plan[plan[Plan.NAMES] + pc + 1] != 0
    if is_question:
        memories[memory + Memory.QUESTION], memories[memory + Memory.SUBJECTS] = key, 0
    for index in range(min(code[pc + 2], SUBJECTS) if key != 0 else 0):
        operand = pc + 3 + 2 * index
        if code[operand] >= GROUP_OF:
            break
        ring, length = Memory.SUBJECTS if is_question else Memory.RECENT, SUBJECTS if is_question else RECENT
        note = _new_note(memories, memory + ring, length, -1, joined(key, index))
        _note_value(code, log, memories, note, seat, plan[plan[Plan.NAMES] + operand], at)
        at = _past(code, log, at, code[operand])


@helper
def remember(code: Cells, cells: Cells, log: Cells, plan: Cells, memories: Cells) -> None:
    """Reads what is new in the log."""
    event = max(memories[Memory.READ], Log.HEADER_SIZE)
    while event < min(log[Log.END], log[Log.STORY_END]):
        kind = log[event + EventAt.KIND]
        matters = kind == Event.KNEW or kind == Event.CHOSE or kind == Event.TOLD
        for seat in range(1, code[Code.SEATS] + 1 if matters else 0):
            if kind == Event.CHOSE:
                if not is_veiled(code, log, event, seat):  # what comes of such a choice is on the table
                    _note_choice(code, log, plan, memories, event, seat)
            elif kind == Event.TOLD:
                _note_text(code, log, plan, memories, event, seat)
            elif has_seat(log[event + Knew.GAINED] | log[event + Knew.LOST], seat):
                holder = fixed_holder(code, cells, log[event + Knew.ZONE])
                change = 1 if has_seat(log[event + Knew.LOST], seat) else -1
                count_lost(memories, memory_of(memories, seat), log[event + Knew.ROW], holder, change)
        event += log[event + EventAt.LENGTH]
    memories[Memory.READ] = event


@helper
def imagine_memories(code: Cells, imagined: Cells, memories: Cells, seat: int) -> None:
    """As this seat supposes them: the others remember what it does, less its secrets."""
    own = memory_of(memories, seat)
    size = Memory.LOST + 1 + Lost.SIZE * memories[own + Memory.LOST]
    imagined[Memory.READ], imagined[Memory.EACH] = 0, memories[Memory.EACH]
    for other in range(1, code[Code.SEATS] + 1):
        memory = memory_of(imagined, other)
        for cell in range(size):
            imagined[memory + cell] = memories[own + cell]
        if other != seat:
            imagined[memory + Memory.QUESTION] = imagined[memory + Memory.SUBJECTS] = 0
            imagined[memory + Memory.SECRETS] = 0
            for note in range(memory + Memory.RECENT + 1, memory + Memory.SECRETS, Note.SIZE):
                if imagined[note + Note.IS_OPEN] == 0:
                    imagined[note + Note.KEY] = imagined[note + Note.CODING] = Coding.IGNORED
