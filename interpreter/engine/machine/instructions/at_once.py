"""Players who choose at once take their passes one after another, with nothing changing and nothing told between.

So the passes may come in any order. In a world that a seat imagines, the others simply have yet to take theirs.
"""

from interpreter.engine.machine.instructions.instruction_set import Op, instruction
from interpreter.engine.machine.state.accessors import has_seat, position_in, seat_bit
from interpreter.engine.machine.state.basics import cut, new_group, spend, value
from interpreter.engine.machine.state.event_layout import Chose, Event, EventAt
from interpreter.engine.machine.state.events import begin, finish, log_room, recording
from interpreter.engine.machine.state.layout import STOP, Cell, Frame
from interpreter.engine.machine.state.lookalikes import interchangeable
from interpreter.engine.machine.subset import Cells, helper


@instruction(Op.BEGIN_AT_ONCE)
def begin_at_once(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    cells[Cell.AT_ONCE] = cells[Cell.UNASKED] = value(code, cells, pc + 1)
    cells[Cell.CHOICES_BEFORE] = cells[Cell.CHOICES]
    return pc + 2


@instruction(Op.BEGIN_PASS)
def begin_pass(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    seat = seat_bit(value(code, cells, pc + 1))
    if cells[Cell.UNASKED] & seat == 0:
        return code[pc + 2]
    cells[Cell.UNASKED] &= ~seat
    cells[Cell.PASS], cells[Cell.CHOICES_BEFORE_PASS] = pc, cells[Cell.CHOICES]
    return pc + 3


@instruction(Op.END_AT_ONCE)
def end_at_once(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    if cells[Cell.UNASKED] != 0:
        return code[pc + 1]
    if recording(log):
        if not log_room(code, cells, log, pc, 1):
            return STOP
        finish(log, begin(log, Event.UNVEILED, pc))
    cells[Cell.AT_ONCE] = cells[Cell.PASS] = cells[Cell.CHOICES_BEFORE] = cells[Cell.CHOICES_BEFORE_PASS] = 0
    return pc + 2


@helper
def _spare_copy(code: Cells, cells: Cells, piece: int, offered: int, claimed: int, wanted: int, given: int) -> int:
    """The piece itself, if there is none."""
    for i in range(1, cells[offered] + 1 if position_in(cells, offered, piece) != 0 else 0):
        other = cells[offered + i]
        if other >= 0 and interchangeable(code, cells, piece, other):
            is_spoken_for = position_in(cells, claimed, other) + position_in(cells, wanted, other) != 0
            if not is_spoken_for and position_in(cells, given, other) == 0:
                return other
    return piece


@instruction(Op.STAND_INS)
def stand_ins(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    pieces, wanted = value(code, cells, pc + 2), value(code, cells, pc + 4)
    offered, claimed = value(code, cells, pc + 5), value(code, cells, pc + 6)
    work = cells[wanted] * cells[offered] * (1 + cells[claimed] + cells[wanted])
    group = new_group(cells, pc, cells[pieces] + 1 + cells[wanted]) if spend(cells, pc, work // 8) else STOP
    if group == STOP:
        return STOP
    given = group + cells[pieces] + 1  # for each of the wanted
    cells[given], cells[Cell.PLAYER] = 0, value(code, cells, pc + 3)
    for i in range(1, cells[wanted] + 1):
        piece = cells[wanted + i]
        if piece >= 0 and position_in(cells, claimed, piece) != 0:
            piece = _spare_copy(code, cells, piece, offered, claimed, wanted, given)
        cells[given], cells[given + i] = i, piece
    for i in range(1, cells[pieces] + 1):
        place = position_in(cells, wanted, cells[pieces + i])
        cells[group + i] = cells[given + place] if place != 0 else cells[pieces + i]
    cut(code, cells, pc, group, cells[pieces])
    return pc + 7


@helper
def is_veiled(code: Cells, log: Cells, event: int, seat: int) -> bool:
    """Whether it is a choice that this seat learns of only at the next UNVEILED event."""
    is_choice = log[event + EventAt.KIND] == Event.CHOSE
    return is_choice and code[log[event + EventAt.PC] + 6] != 0 and log[event + Chose.SEAT] != seat


@helper
def choices_seen(cells: Cells) -> int:
    """How many the present chooser knows of."""
    return cells[Cell.CHOICES] - cells[Cell.CHOICES_BEFORE_PASS] + cells[Cell.CHOICES_BEFORE]


@helper
def choice_key(cells: Cells) -> int:
    """For a bot's random numbers: new at each choice of a game, yet no clue to the picks of the others."""
    return choices_seen(cells) + (cells[Cell.PLAYER] << 26 if cells[Cell.AT_ONCE] != 0 else 0)


@helper
def _go_to(cells: Cells, pc: int) -> None:
    cells[Cell.PC], cells[Cell.SP] = pc, cells[cells[Cell.FP] + Frame.FLOOR]


@helper
def make_way_for(code: Cells, cells: Cells, seat: int) -> bool:
    """Puts off a pass that has only just begun, if this seat's is still to come. If so, the state must be run."""
    if not has_seat(cells[Cell.UNASKED], seat) or cells[Cell.CHOICES] != cells[Cell.CHOICES_BEFORE_PASS]:
        return False
    cells[Cell.UNASKED] |= seat_bit(cells[Cell.PLAYER])
    _go_to(cells, code[cells[Cell.PASS] + 2])
    return True


@helper
def undo_other_passes(cells: Cells, seat: int) -> bool:
    """True if the present pass is among them. The state must then be run, to come to that player's first choice."""
    is_own = cells[Cell.PLAYER] == seat
    cells[Cell.UNASKED] |= cells[Cell.AT_ONCE] & ~(seat_bit(seat) | seat_bit(cells[Cell.PLAYER]))
    cells[Cell.CHOICES] = choices_seen(cells) if is_own else cells[Cell.CHOICES_BEFORE]
    cells[Cell.CHOICES_BEFORE_PASS] = cells[Cell.CHOICES_BEFORE]
    if not is_own:
        _go_to(cells, cells[Cell.PASS] + 3)
    return not is_own
