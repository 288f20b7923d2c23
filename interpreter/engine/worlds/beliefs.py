"""Where each piece that a seat does not know might be, gathered from what that seat saw of the log.

A token stands for one such piece: its row, and the zones that it may be in. An unseen move adds the zone that it goes
to; a zone with no unknown pieces left is struck from all. Tokens are not tied to real pieces, so they tell no more.
"""

from interpreter.engine.machine.state.accessors import has_seat
from interpreter.engine.machine.state.basics import copy_cells
from interpreter.engine.machine.state.event_layout import Created, Event, EventAt, Knew, Moved, Sighting
from interpreter.engine.machine.state.events import is_full
from interpreter.engine.machine.state.layout import Log
from interpreter.engine.machine.subset import Cells, helper
from interpreter.engine.worlds.workspace import SLOTS, Belief, Token


@helper
def slot_of(beliefs: Cells, belief: int, zone: int, taking: bool) -> int:
    for slot in range(SLOTS - 1):
        if beliefs[belief + Belief.ZONES + slot] == zone:
            return slot
    for slot in range(SLOTS - 1 if taking and beliefs[belief + Belief.UNKNOWN + SLOTS - 1] == 0 else 0):
        if beliefs[belief + Belief.ZONES + slot] == 0:
            beliefs[belief + Belief.ZONES + slot] = zone
            return slot
    return SLOTS - 1


@helper
def _tokens_end(beliefs: Cells, belief: int) -> int:
    return belief + Belief.TOKENS + Token.SIZE * beliefs[belief + Belief.COUNT]


@helper
def _one_fewer(beliefs: Cells, belief: int, slot: int) -> None:
    beliefs[belief + Belief.UNKNOWN + slot] = max(0, beliefs[belief + Belief.UNKNOWN + slot] - 1)
    if beliefs[belief + Belief.UNKNOWN + slot] == 0:
        beliefs[belief + Belief.ZONES + slot] = 0
        for token in range(belief + Belief.TOKENS, _tokens_end(beliefs, belief), Token.SIZE):
            beliefs[token + Token.ZONES] &= ~(1 << slot)


@helper
def _lose(beliefs: Cells, belief: int, row: int, zone: int, owner: int) -> None:
    slot, token = slot_of(beliefs, belief, zone, True), _tokens_end(beliefs, belief)
    beliefs[belief + Belief.UNKNOWN + slot] += 1
    beliefs[belief + Belief.COUNT] += 1
    beliefs[token + Token.ROW], beliefs[token + Token.ZONES], beliefs[token + Token.OWNER] = row, 1 << slot, owner


@helper
def _find(beliefs: Cells, belief: int, row: int, zone: int) -> None:
    """It is taken to be the copy that has the fewest other places to be; the rest may then be where that one might."""
    slot, end = slot_of(beliefs, belief, zone, False), _tokens_end(beliefs, belief)
    found, fewest = -1, 0
    for token in range(belief + Belief.TOKENS, end, Token.SIZE):
        if beliefs[token + Token.ROW] == row:
            zones = rest = beliefs[token + Token.ZONES]
            count = 0 if (zones >> slot) & 1 else SLOTS + 1
            while rest != 0:
                rest &= rest - 1
                count += 1
            if found < 0 or (count << 32 | zones) < fewest:
                found, fewest = token, count << 32 | zones
    if found >= 0:
        for token in range(belief + Belief.TOKENS, end, Token.SIZE):
            if beliefs[token + Token.ROW] == row and (beliefs[token + Token.ZONES] >> slot) & 1:
                beliefs[token + Token.ZONES] |= beliefs[found + Token.ZONES]
        copy_cells(beliefs, found, end - Token.SIZE, Token.SIZE)
        beliefs[belief + Belief.COUNT] -= 1
    _one_fewer(beliefs, belief, slot)


@helper
def _follow(code: Cells, beliefs: Cells, belief: int, origin: int, target: int, possible: int) -> None:
    left, entered = slot_of(beliefs, belief, origin, False), slot_of(beliefs, belief, target, True)
    for token in range(belief + Belief.TOKENS, _tokens_end(beliefs, belief), Token.SIZE):
        if possible == 0 or code[possible + beliefs[token + Token.ROW]] != 0:
            beliefs[token + Token.ZONES] |= ((beliefs[token + Token.ZONES] >> left) & 1) << entered
    beliefs[belief + Belief.UNKNOWN + entered] += 1
    _one_fewer(beliefs, belief, left)


@helper
def catch_up(code: Cells, log: Cells, beliefs: Cells, belief: int, seat: int) -> None:
    event = max(beliefs[belief + Belief.READ], Log.HEADER_SIZE)
    while event < min(log[Log.END], log[Log.STORY_END]):
        kind = log[event + EventAt.KIND]
        if kind == Event.KNEW:
            row, zone = log[event + Knew.ROW], log[event + Knew.ZONE]
            if has_seat(log[event + Knew.GAINED], seat):
                _find(beliefs, belief, row, zone)
            elif has_seat(log[event + Knew.LOST], seat):
                _lose(beliefs, belief, row, zone, log[event + Knew.OWNER])
        elif kind == Event.CREATED and not has_seat(log[event + Created.PIECE + Sighting.SEATS], seat):
            row = log[event + Created.PIECE + Sighting.ROW]
            _lose(beliefs, belief, row, log[event + Created.ZONE], log[event + Created.HOLDER])
        elif kind == Event.MOVED and not has_seat(log[event + Moved.PIECE + Sighting.SEATS], seat):
            possible = code[log[event + EventAt.PC] + 5]
            _follow(code, beliefs, belief, log[event + Moved.FROM], log[event + Moved.TO], possible)
        event += log[event + EventAt.LENGTH]
    beliefs[belief + Belief.READ] = event
    if is_full(log):
        beliefs[belief + Belief.COUNT] = 0  # moves have gone unrecorded, so `match` must guess loosely
