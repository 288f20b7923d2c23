"""Who is in the game, and in what order."""

from interpreter.engine.machine.instructions.instruction_set import Op, instruction
from interpreter.engine.machine.state.accessors import seat_bit
from interpreter.engine.machine.state.basics import cut, fail, new_group, put, spend, value
from interpreter.engine.machine.state.codes import Fault, Who
from interpreter.engine.machine.state.event_layout import Event, Sat
from interpreter.engine.machine.state.events import begin, finish, log_room, recording, write
from interpreter.engine.machine.state.layout import EVERYTHING, NOTHING, STOP, Cell, Code
from interpreter.engine.machine.subset import Cells, helper
from interpreter.limits import LARGEST_NUMBER


@helper
def _playing(code: Cells, cells: Cells) -> int:
    """Those who lose together stay until their loop ends, so that each is judged among the same players."""
    return code[Code.ALL_SEATS] & (~cells[Cell.LOST] | cells[Cell.LOSING]) & ~cells[Cell.SITTING_OUT]


@helper
def _wrapped(code: Cells, seat: int) -> int:
    return 1 if seat > code[Code.SEATS] else code[Code.SEATS] if seat < 1 else seat


@instruction(Op.SEATS)
def list_seats(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    seat, who = value(code, cells, pc + 2), code[pc + 3]
    if seat == NOTHING:
        return fail(cells, pc, Fault.NO_PLAYER, 0)
    group = new_group(cells, pc, code[Code.SEATS])
    if group == STOP:
        return STOP
    wanted = cells[Cell.WINNERS] if who == Who.WINNERS else _playing(code, cells)
    if who == Who.OTHERS:
        wanted &= ~seat_bit(seat)
    count = 0
    for _ in range(code[Code.SEATS]):
        cells[group + 1 + count] = seat
        count += (wanted >> seat) & 1
        seat = _wrapped(code, seat + 1)
    cut(code, cells, pc, group, count)
    return pc + 4


@instruction(Op.NEIGHBOUR)
def neighbour(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    seat, direction, playing = value(code, cells, pc + 2), code[pc + 3], _playing(code, cells)
    if seat == NOTHING:
        return fail(cells, pc, Fault.NO_PLAYER, 0)
    seat = _wrapped(code, seat + direction)
    while playing != 0 and playing & seat_bit(seat) == 0:
        seat = _wrapped(code, seat + (direction if direction != 0 else 1))
    put(code, cells, pc, seat if playing != 0 else NOTHING)
    return pc + 4


@instruction(Op.BEGIN_TURN)
def begin_turn(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    cells[Cell.TURNS] = min(cells[Cell.TURNS] + 1, LARGEST_NUMBER)
    return pc + 1


@instruction(Op.MASK)
def mask(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    group, seats = value(code, cells, pc + 2), 0
    for i in range(1, cells[group] + 1):
        seats |= seat_bit(cells[group + i])
    put(code, cells, pc, seats)
    return pc + 3 if spend(cells, pc, cells[group]) else STOP


@helper
def record_seating(log: Cells, pc: int, seats: int, change: int, note: int) -> None:
    if recording(log) and seats != 0:
        event = begin(log, Event.SAT, pc)
        write(log, seats)
        write(log, change)
        write(log, note)
        finish(log, event)


@instruction(Op.SIT)
def sit(code: Cells, cells: Cells, log: Cells, pc: int) -> int:
    if not log_room(code, cells, log, pc, 1):
        return STOP
    change = code[pc + 2]
    seats = value(code, cells, pc + 1) & (_playing(code, cells) if change == Sat.SITS_OUT else cells[Cell.SITTING_OUT])
    cells[Cell.SITTING_OUT] ^= seats
    cells[Cell.CHANGED] = EVERYTHING
    record_seating(log, pc, seats & ~cells[Cell.LOST], change, 0)
    return pc + 3
