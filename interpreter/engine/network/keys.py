"""Makes inputs out of numbers and names, and lists them in the buffer."""

from math import sqrt

from interpreter.engine.machine.state.layout import NOTHING, Cell, Code, Per, Zone, ZonePlan
from interpreter.engine.machine.subset import Cells, helper, offsets
from interpreter.engine.network.layout import ONE, Buffer, Coding, Plan, RowPlan


# Stored networks depend on these numbers, and on the functions below.
@offsets
class Tag:
    SIZE, BAND, TOP, BOTTOM, PLACE, HELD, UNKNOWN, FACE_DOWN, TOLD, SEAT, TURN, OUT = range(1, 13)
    PROGRESS, OFFERED, OFFER, QUESTION, RECENT, SECRET, EARLIER, WHERE, SOURCE, RANK, SUBJECT, LATEST = range(13, 25)
    RELATED, TOTAL, BELOW, ABOVE, EXACT, LEAD, BESIDE, EDGE, EMPTY = range(25, 34)


@helper
def joined(key: int, more: int) -> int:
    """31 bits, and never 0."""
    mixed = ((key ^ (key >> 15)) & 0x7FFFFFFF) * 0x2C1B3C6D + (more & 0x7FFFFFFF) * 0x297A2D39
    return ((mixed ^ (mixed >> 31)) & 0x7FFFFFFF) | 1


@helper
def add_input(buffer: Cells, key: int, amount: int) -> None:
    end = buffer[Buffer.END]
    if end < Buffer.INPUTS_END and amount != 0:
        buffer[end], buffer[end + 1], buffer[Buffer.END] = key, amount, end + 2


@helper
def root_of(number: int) -> float:
    """Grows ever more slowly, so that no one number drowns the rest."""
    size = abs(number)
    root = sqrt(size) if size <= 64 else min(sqrt(8.0 * sqrt(size)), 32.0)
    return root if number >= 0 else -root


@helper
def add_amount(buffer: Cells, key: int, number: int) -> None:
    add_input(buffer, key, int(root_of(number) * (ONE // 2)))


@helper
def add_sum(buffer: Cells, key: int, number: int) -> None:
    """In proportion while it is small, so that the network can add and compare such numbers exactly."""
    add_input(buffer, key, number * (ONE // 4) if abs(number) <= 16 else int(root_of(number) * ONE))


@helper
def add_number(buffer: Cells, key: int, number: int) -> None:
    """As an amount, and as one of many bands, which are single numbers up to 16."""
    add_amount(buffer, key, number)
    add_input(buffer, joined(joined(key, Tag.BAND), number if abs(number) <= 16 else int(4.25 * root_of(number))), ONE)


@helper
def relative(code: Cells, cells: Cells, seat: int) -> int:
    """1 for the chooser, 2 for the next player, and so on; 0 for nobody."""
    ahead = seat - cells[Cell.PLAYER]
    return 0 if seat <= 0 else ahead + 1 if ahead >= 0 else ahead + 1 + code[Code.SEATS]


@helper
def row_plan(plan: Cells, row: int) -> int:
    return plan[plan[Plan.ROWS] + row]


@helper
def row_key(plan: Cells, row: int) -> int:
    return plan[row_plan(plan, row) + RowPlan.KEY]


@helper
def zone_key(code: Cells, cells: Cells, plan: Cells, zone: int) -> int:
    """For a piece's own zone, only its name counts, and its player if it has one."""
    zone_plan = cells[zone + Zone.PLAN]
    if zone >= code[Code.PIECES]:
        name, holder = code[zone_plan + ZonePlan.STREAM], code[zone_plan + ZonePlan.HOLDER]
        return joined(name, relative(code, cells, holder)) if holder != 0 else name
    key = plan[plan[Plan.ZONES] + (zone - code[Code.ZONES]) // Zone.SIZE]
    is_held = code[zone_plan + ZonePlan.PER] == Per.PLAYER
    return joined(key, relative(code, cells, cells[zone + Zone.KEY])) if is_held else key


@helper
def value_key(code: Cells, cells: Cells, plan: Cells, coding: int, value: int) -> int:
    """A piece is given as its row, or as minus its place if the seat cannot tell which it is."""
    if value == NOTHING or coding == Coding.IGNORED:
        return -1
    if coding == Coding.PLAYER:
        return relative(code, cells, value)
    if coding == Coding.PIECE and value >= 0:
        return row_key(plan, value)
    return plan[coding + 1 + value] if coding > 0 and 0 <= value < plan[coding] else value


@helper
def add_value(code: Cells, cells: Cells, plan: Cells, buffer: Cells, key: int, coding: int, value: int) -> None:
    if coding == Coding.NUMBER and value != NOTHING:
        add_number(buffer, key, value)
    else:
        add_input(buffer, joined(key, value_key(code, cells, plan, coding, value)), ONE)
