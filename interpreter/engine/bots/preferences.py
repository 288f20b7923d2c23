"""Narrows the offers down by a strategy's `prefer` and `avoid` lines.

Their conditions are worked out only in a world that has been dealt for the chooser, so they can tell it no secret.
"""

from interpreter.engine.machine.instructions.tuples import part_at, tuple_of
from interpreter.engine.machine.state.accessors import offer_at, offer_count, row_of
from interpreter.engine.machine.state.chance import bits
from interpreter.engine.machine.state.codes import Status
from interpreter.engine.machine.state.layout import GROUP_OF, NOTHING, PIECE, UNSET, Cell, Entry, Offer, Part
from interpreter.engine.machine.state.lookalikes import chooser_knows
from interpreter.engine.machine.subset import Cells, helper, offsets
from interpreter.engine.worlds.determinize import deal
from interpreter.engine.worlds.rollouts import NEEDS_ROOM, evaluate
from interpreter.engine.worlds.workspace import Arrays

AVOIDED = -1  # the rank of an `avoid` line; that of a `prefer` line is from 1
SEVERAL = -2  # in place of a pick


# In the program: one label of a strategy, for one entry. A bot's preferences are a group of these.
@offsets
class Line:
    ENTRY = 0
    VALUE = 1  # a value or a row; NOTHING for any
    RANK = 2
    CONDITION = 3  # its entry point, or 0
    PART = 4  # the record of the part of a tuple that the value is for; 0 if it is the offer's own
    SIZE = 5


@helper
def _matches(code: Cells, cells: Cells, line: int, index: int) -> bool:
    offer = offer_at(cells, index)
    entry, item = cells[offer + Offer.ENTRY], cells[offer + Offer.VALUE]
    if code[line + Line.ENTRY] != entry or code[line + Line.VALUE] == NOTHING:
        return code[line + Line.ENTRY] == entry
    if code[line + Line.PART] == 0:
        return _is_called(code, cells, code[entry + Entry.SHAPE], item, code[line + Line.VALUE])
    items, part, found = tuple_of(cells, offer), code[line + Line.PART], False
    for member in range(1, cells[items] + 1):
        if part_at(code, cells, entry, items, member) == part:
            shape = code[part + Part.SHAPE] % GROUP_OF
            found = found or _is_called(code, cells, shape, cells[items + member], code[line + Line.VALUE])
    return found


@helper
def _is_called(code: Cells, cells: Cells, shape: int, item: int, wanted: int) -> bool:
    if shape == PIECE and item != NOTHING:
        item = row_of(code, cells, item) if chooser_knows(cells, item) else UNSET
    return item == wanted


@helper
def _holds(code: Cells, world: Cells, no_log: Cells, condition: int) -> bool:
    if condition == 0 or world[Cell.STATUS] >= Status.NEEDS_STACK:
        return condition == 0
    return evaluate(code, world, no_log, condition, world[Cell.PLAYER]) == 1


@helper
def preference(code: Cells, cells: Cells, world: Cells, no_log: Cells, preferences: int, index: int) -> int:
    """The rank of an offer of `cells`. It means nothing if `world` then needs room."""
    rank = preferred = avoided = 0
    for line in range(preferences + 1, preferences + 1 + code[preferences], Line.SIZE):
        if _matches(code, cells, line, index) and _holds(code, world, no_log, code[line + Line.CONDITION]):
            precision = 1 + 2 * int(code[line + Line.VALUE] != NOTHING) + int(code[line + Line.CONDITION] != 0)
            if code[line + Line.RANK] == AVOIDED:
                avoided = max(avoided, precision)
            else:
                rank, preferred = max(rank, code[line + Line.RANK]), max(preferred, precision)
    return AVOIDED if avoided > preferred else rank


@helper
def best_preference(code: Cells, cells: Cells, world: Cells, no_log: Cells, preferences: int) -> int:
    best = AVOIDED
    for index in range(offer_count(cells)):
        best = max(best, preference(code, cells, world, no_log, preferences, index))
    return best


@helper
def needs_world(code: Cells, cells: Cells, preferences: int) -> bool:
    for line in range(preferences + 1, preferences + 1 + code[preferences], Line.SIZE):
        for index in range(offer_count(cells) if code[line + Line.CONDITION] != 0 else 0):
            if _matches(code, cells, line, index):
                return True
    return False


@helper
def only_preferred(arrays: Arrays, preferences: int, rng: int) -> int:
    """The pick, if the lines leave just one offer; otherwise SEVERAL, or NEEDS_ROOM."""
    code, cells, rollout = arrays.code, arrays.cells, arrays.rollout
    is_dealt = needs_world(code, cells, preferences)
    if is_dealt and not deal(arrays, rng):
        return NEEDS_ROOM
    pick, best = SEVERAL, AVOIDED - 1
    for index in range(offer_count(cells)):
        rank = preference(code, cells, rollout, arrays.no_log, preferences, index)
        if rank >= best:
            pick, best = index if rank > best else SEVERAL, rank
    return NEEDS_ROOM if is_dealt and rollout[Cell.STATUS] >= Status.NEEDS_STACK else pick


@helper
def any_preferred(arrays: Arrays, preferences: int, rng: int) -> int:
    """A random pick by the lines that have no condition."""
    pick, most = 0, -1
    arrays.rollout[Cell.STATUS] = Status.NEEDS_STACK  # so that no condition holds
    for index in range(offer_count(arrays.cells)):
        rank = preference(arrays.code, arrays.cells, arrays.rollout, arrays.no_log, preferences, index) - AVOIDED
        if (rank << 32) + bits(rng, index) > most:
            pick, most = index, (rank << 32) + bits(rng, index)
    return pick
