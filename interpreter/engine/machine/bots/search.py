"""Information-set Monte Carlo tree search: one tree of choices, walked in a newly dealt world each time.

Each node keeps its worth to the seat that chose it, so any number of players and any teams need nothing more. Only
square roots and the four operations touch floats, since those round alike on every machine.
"""

from math import sqrt

from interpreter.engine.machine.basics import row_of
from interpreter.engine.machine.bots.determinize import deal, substream
from interpreter.engine.machine.bots.rollouts import (
    NEEDS_ROOM,
    best_liking,
    liking,
    play_out,
    rate_standings,
    verdict_for,
)
from interpreter.engine.machine.bots.workspace import (
    M_BY_PAYOFF,
    M_DOUBT,
    M_EXPLORATION,
    M_HORIZON,
    M_RIVALS,
    M_SCRATCH,
    M_SEAT,
    M_TREE,
    M_VALUES,
    NO_AVAILABLE,
    NO_CHILD,
    NO_HIGH,
    NO_KEY,
    NO_LOW,
    NO_MOVER,
    NO_PARENT,
    NO_SIBLING,
    NO_VISITS,
    NODE_SIZE,
)
from interpreter.engine.machine.chance import below, mix
from interpreter.engine.machine.codes import Status
from interpreter.engine.machine.dispatch import run
from interpreter.engine.machine.layout import (
    E_SHAPE,
    NOTHING,
    O_ENTRY,
    O_SOURCE,
    O_VALUE,
    OFFERS,
    P_ROW,
    P_SERIAL,
    P_ZONE,
    PAYOFFS,
    PIECE,
    PIECES,
    PLAYER,
    ROWS,
    SEATS,
    STATUS,
    Z_KEY,
    Z_PLAN,
    ZONE,
)
from interpreter.engine.machine.offers import chooser_knows, offer_at
from interpreter.engine.machine.subset import Cells, helper
from interpreter.engine.machine.zones import place_in_zone

_UNIT = 1 << 12  # a win, or one point of payoff
_PILOTS = 6
_SHORT_GAME = 64  # choices left, within which a game's own payoffs are a better guide than `standing`
_LONGEST_PLAYOUT = 1000
_OVERDUE = 1e12


@helper
def _name(code: Cells, trial: Cells, piece: int) -> int:
    if piece < 0:
        return piece if piece == NOTHING else row_of(code, trial, piece)
    zone = trial[piece + P_ZONE]
    if trial[piece + P_ROW] >= code[ROWS]:
        return trial[piece + P_ROW]
    which = trial[piece + P_ROW] if chooser_knows(trial, piece) else -place_in_zone(trial, piece)
    return which * 8191 + (zone if zone < code[PIECES] else trial[trial[zone + Z_KEY] + P_SERIAL])


@helper
def _key(code: Cells, trial: Cells, index: int) -> int:
    """The same for the same offer in any world."""
    offer = offer_at(trial, index)
    entry, item = trial[offer + O_ENTRY], trial[offer + O_VALUE]
    if code[entry + E_SHAPE] == PIECE:
        item = _name(code, trial, item)
    elif code[entry + E_SHAPE] == ZONE and item >= code[PIECES]:
        item = trial[item + Z_PLAN] * 8191 + trial[trial[item + Z_KEY] + P_SERIAL]
    return mix(mix(item) + entry * 32 + trial[PLAYER] + _name(code, trial, trial[offer + O_SOURCE]) * 524287) >> 1


@helper
def _mean(mind: Cells, node: int) -> float:
    return ((mind[node + NO_HIGH] << 30) + mind[node + NO_LOW]) / max(1, mind[node + NO_VISITS])


@helper
def _select(code: Cells, trial: Cells, mind: Cells, node: int, likings: int, spread: float, start: int) -> int:
    """The offer to take. Its node is left in the scratch cell; or, if it has none yet, minus one minus its key."""
    count, at_root = trial[trial[OFFERS]], node == mind[M_TREE]
    wanted = best_liking(code, trial, likings) if likings != 0 else 0
    best, most = -1, 0.0
    for offset in range(count):
        index = start + offset if start + offset < count else start + offset - count
        if likings != 0 and liking(code, trial, likings, index) != wanted:
            continue
        key, child = index if at_root else _key(code, trial, index), mind[node + NO_CHILD]
        while child != 0 and mind[child + NO_KEY] != key:
            child = mind[child + NO_SIBLING]
        if child == 0:
            mind[mind[M_SCRATCH]] = -1 - key
            return index
        mind[child + NO_AVAILABLE] += 1
        nearly_log = 16.0 * (sqrt(sqrt(sqrt(sqrt(mind[child + NO_AVAILABLE])))) - 1.0)
        worth = _mean(mind, child) + spread * sqrt(nearly_log / (mind[child + NO_VISITS] + 1e-6))
        # Half the playouts are shared evenly at the root, where a poor try spoils no other node's mean.
        if at_root and 2 * count * mind[child + NO_VISITS] < mind[child + NO_AVAILABLE]:
            worth += _OVERDUE
        if best < 0 or worth > most:
            best, most = index, worth
            mind[mind[M_SCRATCH]] = child
    return best


@helper
def _judge(code: Cells, trial: Cells, quiet: Cells, mind: Cells, standing: int, centre: float, scale: float) -> int:
    """Leaves each seat's worth in the mind: its payoff, or its standing squeezed in between a loss and a win."""
    status, by_standing = trial[STATUS], standing != 0 and (trial[STATUS] != Status.OVER or mind[M_BY_PAYOFF] != 0)
    if by_standing:
        status = rate_standings(code, trial, quiet, mind, standing)
    for seat in range(1, code[SEATS] + 1):
        worth = max(-(1 << 17), min(trial[PAYOFFS + seat], 1 << 17)) * _UNIT
        if by_standing:
            lead, verdict = mind[M_VALUES + seat] - centre, verdict_for(trial, seat)
            worth = int(_UNIT * lead / (abs(lead) + scale))
            worth = worth if verdict == 0 else verdict * _UNIT + worth // 4
        mind[M_VALUES + seat] = worth
    return status


@helper
def _back_up(mind: Cells, node: int) -> None:
    while node != mind[M_TREE]:
        total = (mind[node + NO_HIGH] << 30) + mind[node + NO_LOW] + mind[M_VALUES + mind[node + NO_MOVER]]
        mind[node + NO_HIGH], mind[node + NO_LOW] = total >> 30, total & ((1 << 30) - 1)
        mind[node + NO_VISITS] += 1
        node = mind[node + NO_PARENT]


@helper
def _new_node(mind: Cells, node: int, parent: int, key: int, mover: int) -> None:
    for cell in range(node, node + NODE_SIZE):
        mind[cell] = 0
    mind[node + NO_KEY], mind[node + NO_PARENT], mind[node + NO_MOVER] = key, parent, mover
    mind[node + NO_AVAILABLE] = 1
    if parent != 0:
        mind[node + NO_SIBLING], mind[parent + NO_CHILD] = mind[parent + NO_CHILD], node


@helper
def _most_visited(mind: Cells) -> int:
    best = child = mind[mind[M_TREE] + NO_CHILD]
    while child != 0:
        lead = mind[child + NO_VISITS] - mind[best + NO_VISITS]
        if lead > 0 or (lead == 0 and _mean(mind, child) > _mean(mind, best)):
            best = child
        child = mind[child + NO_SIBLING]
    return best


@helper
def _unless_in_doubt(mind: Cells, best: int, hunch: int, variance: float) -> int:
    """The hunch stands unless the playouts clearly refute it: their noise drowns the small gains that it sees."""
    rival = mind[mind[M_TREE] + NO_CHILD]
    while rival != 0 and mind[rival + NO_KEY] != hunch:
        rival = mind[rival + NO_SIBLING]
    if rival == 0 or mind[rival + NO_VISITS] == 0:
        return hunch
    error = sqrt(variance / mind[rival + NO_VISITS] + variance / mind[best + NO_VISITS])
    return mind[best + NO_KEY] if _mean(mind, best) - _mean(mind, rival) > error * mind[M_DOUBT] / 10 else hunch


@helper
def search_pick(
    code: Cells, cells: Cells, log: Cells, quiet: Cells, mind: Cells, world: Cells, trial: Cells,
    standing: int, likings: int, playouts: int, hunch: int, source: int,
) -> int:  # fmt: skip
    """`hunch` is the greedy bot's pick. It counts only where playouts are judged by `standing`."""
    seat, root, horizon, exploration = mind[M_SEAT], mind[M_TREE], mind[M_HORIZON], mind[M_EXPLORATION] / 100
    # A few playouts first, to learn how big this game's standings are, and whether it is nearly over.
    total = size = finished = 0
    for pilot in range(_PILOTS if standing != 0 else 0):
        if not deal(code, cells, log, quiet, mind, world, trial, source):
            return NEEDS_ROOM
        status = play_out(code, trial, quiet, substream(source, -1 - pilot), horizon)
        if status <= Status.OVER:
            status = rate_standings(code, trial, quiet, mind, standing)
        if status <= Status.OVER:
            total += mind[M_VALUES + seat]
            size += abs(mind[M_VALUES + seat] - (0 if mind[M_RIVALS] != 0 else total // (pilot + 1)))
            status = play_out(code, trial, quiet, source, (_SHORT_GAME - horizon) * mind[M_BY_PAYOFF])
        if status >= Status.NEEDS_STACK:
            return NEEDS_ROOM
        finished += int(status == Status.OVER)
    standing = 0 if finished == _PILOTS and mind[M_BY_PAYOFF] != 0 else standing
    centre, scale = 0.0 if mind[M_RIVALS] != 0 else total / _PILOTS, 1.0 + 2.0 * size / _PILOTS
    _new_node(mind, root, 0, 0, 0)
    free, judged, mean, squares = root + NODE_SIZE, 0, 0.0, 0.0
    lowest = highest = 0
    for playout in range(playouts):
        if not deal(code, cells, log, quiet, mind, world, trial, source):
            return NEEDS_ROOM
        # The range keeps the spread up where one dull offer has had nearly all the playouts.
        spread = exploration * max(sqrt(squares / (judged + 1)), (highest - lowest) / 4) + 1.0
        drawn = substream(source, -100 - playout)
        node, depth, status, is_new = root, 0, trial[STATUS], False
        while status == Status.CHOOSING and not is_new:
            pick = 0
            if trial[trial[OFFERS]] > 1:
                start = below(drawn, -1 - depth, trial[trial[OFFERS]])
                pick = _select(code, trial, mind, node, likings if trial[PLAYER] == seat else 0, spread, start)
                child = mind[mind[M_SCRATCH]]
                if child < 0:
                    _new_node(mind, free, node, -1 - child, trial[PLAYER])
                    child, free, is_new = free, free + NODE_SIZE, True
                node = child
            depth += 1
            is_new = is_new or depth >= _LONGEST_PLAYOUT
            status = run(code, trial, quiet, pick)
        status = play_out(code, trial, quiet, drawn, max(0, horizon - depth) if standing != 0 else _LONGEST_PLAYOUT)
        if status <= Status.OVER:
            status = _judge(code, trial, quiet, mind, standing, centre, scale)
        if status >= Status.NEEDS_STACK:
            return NEEDS_ROOM
        if status <= Status.OVER:  # a playout that fails in an imagined world counts for nothing
            _back_up(mind, node)
            lowest = min(lowest, mind[M_VALUES + seat]) if judged > 0 else mind[M_VALUES + seat]
            highest = max(highest, mind[M_VALUES + seat]) if judged > 0 else mind[M_VALUES + seat]
            judged += 1
            change = mind[M_VALUES + seat] - mean
            mean += change / judged
            squares += change * (mind[M_VALUES + seat] - mean)
    best = _most_visited(mind)
    return _unless_in_doubt(mind, best, hunch, squares / (judged + 1)) if standing != 0 else mind[best + NO_KEY]
