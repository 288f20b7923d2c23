"""Information-set Monte Carlo tree search: one tree of choices, walked in a newly dealt world each time.

Each node keeps its worth to the seat that chose it, so any number of players and any teams need nothing more. Only
square roots and the four operations touch floats, since those round alike on every machine.
"""

from math import sqrt

from interpreter.engine.bots.offer_keys import offer_key
from interpreter.engine.bots.preferences import best_preference, preference
from interpreter.engine.bots.simultaneous import SECRET, chooses_blind, cover_of
from interpreter.engine.machine.dispatch import run
from interpreter.engine.machine.state.accessors import offer_count
from interpreter.engine.machine.state.chance import below
from interpreter.engine.machine.state.codes import Outcome, Status
from interpreter.engine.machine.state.layout import Cell, Code
from interpreter.engine.machine.subset import Cells, helper
from interpreter.engine.worlds.determinize import deal, substream
from interpreter.engine.worlds.rollouts import NEEDS_ROOM, play_out, rate_standings, verdict_for
from interpreter.engine.worlds.workspace import Arrays, Node, Work

_UNIT = 1 << 12  # a win, or one point of payoff
_PILOTS = 6
_SHORT_GAME = 64  # choices left, within which a game's own payoffs are a better guide than `standing`
_LONGEST_PLAYOUT = 1000
_OVERDUE = 1e12


@helper
def _mean(workspace: Cells, node: int) -> float:
    return ((workspace[node + Node.HIGH] << 30) + workspace[node + Node.LOW]) / max(1, workspace[node + Node.VISITS])


@helper
def _select(
    code: Cells, rollout: Cells, no_log: Cells, workspace: Cells, node: int, preferences: int, spread: float, start: int
) -> int:
    """The offer to take. Its node is left in the scratch cell; or, if it has none yet, minus one minus its key."""
    count, at_root = offer_count(rollout), node == workspace[Work.TREE]
    wanted = best_preference(code, rollout, rollout, no_log, preferences) if preferences != 0 else 0
    best, most = -1, 0.0
    for offset in range(count):
        index = start + offset if start + offset < count else start + offset - count
        if preferences != 0 and preference(code, rollout, rollout, no_log, preferences, index) != wanted:
            continue
        key, child = index if at_root else offer_key(code, rollout, index), workspace[node + Node.CHILD]
        while child != 0 and workspace[child + Node.KEY] != key:
            child = workspace[child + Node.SIBLING]
        if child == 0:
            workspace[workspace[Work.SCRATCH]] = -1 - key
            return index
        workspace[child + Node.AVAILABLE] += 1
        nearly_log = 16.0 * (sqrt(sqrt(sqrt(sqrt(workspace[child + Node.AVAILABLE])))) - 1.0)
        worth = _mean(workspace, child) + spread * sqrt(nearly_log / (workspace[child + Node.VISITS] + 1e-6))
        # Half the playouts are shared evenly at the root, where a poor try spoils no other node's mean.
        if at_root and 2 * count * workspace[child + Node.VISITS] < workspace[child + Node.AVAILABLE]:
            worth += _OVERDUE
        if best < 0 or worth > most:
            best, most = index, worth
            workspace[workspace[Work.SCRATCH]] = child
    return best


@helper
def _judge(
    code: Cells, rollout: Cells, no_log: Cells, workspace: Cells, standing: int, centre: float, scale: float
) -> int:
    """Leaves each seat's worth in the workspace: its payoff, or its standing squeezed in between a loss and a win."""
    status = rollout[Cell.STATUS]
    by_standing = standing != 0 and (rollout[Cell.STATUS] != Status.OVER or workspace[Work.BY_PAYOFF] != 0)
    if by_standing:
        status = rate_standings(code, rollout, no_log, workspace, standing)
    for seat in range(1, code[Code.SEATS] + 1):
        worth = max(-(1 << 17), min(rollout[Cell.PAYOFFS + seat], 1 << 17)) * _UNIT
        if by_standing:
            lead, verdict = workspace[Work.VALUES + seat] - centre, verdict_for(rollout, seat)
            worth = int(_UNIT * lead / (abs(lead) + scale))
            worth = worth if verdict == 0 else verdict * _UNIT + worth // 4
        workspace[Work.VALUES + seat] = worth
    return status


@helper
def _back_up(workspace: Cells, node: int) -> None:
    while node != workspace[Work.TREE]:
        total = (
            (workspace[node + Node.HIGH] << 30)
            + workspace[node + Node.LOW]
            + workspace[Work.VALUES + workspace[node + Node.MOVER]]
        )
        workspace[node + Node.HIGH], workspace[node + Node.LOW] = total >> 30, total & ((1 << 30) - 1)
        workspace[node + Node.VISITS] += 1
        node = workspace[node + Node.PARENT]


@helper
def _new_node(workspace: Cells, node: int, parent: int, key: int, mover: int) -> None:
    for cell in range(node, node + Node.SIZE):
        workspace[cell] = 0
    workspace[node + Node.KEY], workspace[node + Node.PARENT], workspace[node + Node.MOVER] = key, parent, mover
    workspace[node + Node.AVAILABLE] = 1
    if parent != 0:
        workspace[node + Node.SIBLING], workspace[parent + Node.CHILD] = workspace[parent + Node.CHILD], node


@helper
def _most_visited(workspace: Cells) -> int:
    best = child = workspace[workspace[Work.TREE] + Node.CHILD]
    while child != 0:
        lead = workspace[child + Node.VISITS] - workspace[best + Node.VISITS]
        if lead > 0 or (lead == 0 and _mean(workspace, child) > _mean(workspace, best)):
            best = child
        child = workspace[child + Node.SIBLING]
    return best


@helper
def _unless_within_noise(workspace: Cells, best: int, greedy_choice: int, variance: float) -> int:
    """The greedy choice stands unless playouts clearly refute it: their noise drowns the small gains that it sees."""
    rival = workspace[workspace[Work.TREE] + Node.CHILD]
    while rival != 0 and workspace[rival + Node.KEY] != greedy_choice:
        rival = workspace[rival + Node.SIBLING]
    if rival == 0 or workspace[rival + Node.VISITS] == 0:
        return greedy_choice
    error = sqrt(variance / workspace[rival + Node.VISITS] + variance / workspace[best + Node.VISITS])
    return (
        workspace[best + Node.KEY]
        if _mean(workspace, best) - _mean(workspace, rival) > error * workspace[Work.MARGIN] / 10
        else greedy_choice
    )


@helper
def search_pick(arrays: Arrays, standing: int, preferences: int, playouts: int, greedy_choice: int, rng: int) -> int:
    """`greedy_choice` is the greedy bot's pick. It counts only where there is a `standing`."""
    code, no_log, workspace, rollout = arrays.code, arrays.no_log, arrays.workspace, arrays.rollout
    seat, root, horizon = workspace[Work.SEAT], workspace[Work.TREE], workspace[Work.HORIZON]
    exploration = workspace[Work.EXPLORATION] / 100
    # A few playouts first, to learn how big this game's standings are, and whether it is nearly over.
    total = size = finished = doomed = varied = payoff = 0
    for pilot in range(_PILOTS if standing != 0 else 0):
        if not deal(arrays, rng):
            return NEEDS_ROOM
        status = play_out(code, rollout, no_log, substream(rng, -1 - pilot), horizon)
        if status <= Status.OVER:
            status = rate_standings(code, rollout, no_log, workspace, standing)
        if status <= Status.OVER:
            total += workspace[Work.VALUES + seat]
            size += abs(workspace[Work.VALUES + seat] - (0 if workspace[Work.RIVALS] != 0 else total // (pilot + 1)))
            status = play_out(code, rollout, no_log, rng, (_SHORT_GAME - horizon) * workspace[Work.BY_PAYOFF])
        if status >= Status.NEEDS_STACK:
            return NEEDS_ROOM
        finished += int(status == Status.OVER)
        doomed += int(status == Status.OVER and rollout[Cell.OUTCOME] == Outcome.LOSS)
        varied += int(pilot > 0 and rollout[Cell.PAYOFFS + seat] != payoff)
        payoff = rollout[Cell.PAYOFFS + seat]
    has_standing = standing != 0
    if 2 * doomed > _PILOTS and varied == 0:
        horizon = 0  # random play throws the game away, so it would make any risk look free
    elif finished == _PILOTS and workspace[Work.BY_PAYOFF] != 0:
        standing = 0
    centre, scale = 0.0 if workspace[Work.RIVALS] != 0 else total / _PILOTS, 1.0 + 2.0 * size / _PILOTS
    _new_node(workspace, root, 0, 0, 0)
    free, judged, mean, squares = root + Node.SIZE, 0, 0.0, 0.0
    lowest = highest = 0
    # Where all choose at once, a tree would let the later seats answer picks that they cannot see.
    root_at, at_once = arrays.cells[Cell.PC], cover_of(code, arrays.cells, 0) == SECRET
    for playout in range(playouts):
        if not deal(arrays, rng):
            return NEEDS_ROOM
        # The range keeps the spread up where one dull offer has had nearly all the playouts.
        spread = exploration * max(sqrt(squares / (judged + 1)), (highest - lowest) / 4) + 1.0
        drawn = substream(rng, -100 - playout)
        node, depth, status, is_new = root, 0, rollout[Cell.STATUS], False
        while status == Status.CHOOSING and not is_new:
            pick = 0
            if offer_count(rollout) > 1:
                start = below(drawn, -1 - depth, offer_count(rollout))
                lines = preferences if rollout[Cell.PLAYER] == seat else 0
                pick = _select(code, rollout, no_log, workspace, node, lines, spread, start)
                if rollout[Cell.STATUS] >= Status.NEEDS_STACK:
                    return NEEDS_ROOM
                child = workspace[workspace[Work.SCRATCH]]
                if child < 0:
                    _new_node(workspace, free, node, -1 - child, rollout[Cell.PLAYER])
                    child, free, is_new = free, free + Node.SIZE, True
                node = child
            depth += 1
            is_new = is_new or depth >= _LONGEST_PLAYOUT
            mover, asked_at, cover = rollout[Cell.PLAYER], rollout[Cell.PC], cover_of(code, rollout, pick)
            status = run(code, rollout, no_log, pick)
            if rollout[Cell.PLAYER] != mover:
                is_blind = chooses_blind(code, rollout, mover, asked_at, cover)
                at_once = at_once or (is_blind and asked_at == root_at)
                is_new = is_new or is_blind or at_once or horizon == 0
        status = play_out(code, rollout, no_log, drawn, max(0, horizon - depth) if standing != 0 else _LONGEST_PLAYOUT)
        if status <= Status.OVER:
            status = _judge(code, rollout, no_log, workspace, standing, centre, scale)
        if status >= Status.NEEDS_STACK:
            return NEEDS_ROOM
        if status <= Status.OVER:  # a playout that fails in an imagined world counts for nothing
            _back_up(workspace, node)
            lowest = min(lowest, workspace[Work.VALUES + seat]) if judged > 0 else workspace[Work.VALUES + seat]
            highest = max(highest, workspace[Work.VALUES + seat]) if judged > 0 else workspace[Work.VALUES + seat]
            judged += 1
            change = workspace[Work.VALUES + seat] - mean
            mean += change / judged
            squares += change * (workspace[Work.VALUES + seat] - mean)
    best = _most_visited(workspace)
    return (
        _unless_within_noise(workspace, best, greedy_choice, squares / (judged + 1))
        if has_standing
        else workspace[best + Node.KEY]
    )
