"""Tries each offer in a few worlds, and takes the one that leaves its seat standing best."""

from interpreter.engine.machine.accessors import offer_count
from interpreter.engine.machine.bots.determinize import deal, substream
from interpreter.engine.machine.bots.preferences import best_preference, needs_world, preference
from interpreter.engine.machine.bots.rollouts import NEEDS_ROOM, play_out, rate_standings, verdict_for
from interpreter.engine.machine.bots.workspace import MOST_WEIGHED, Arrays, Work
from interpreter.engine.machine.chance import below
from interpreter.engine.machine.codes import Status
from interpreter.engine.machine.dispatch import run
from interpreter.engine.machine.layout import Cell
from interpreter.engine.machine.memory import copy_state
from interpreter.engine.machine.subset import Cells, helper

_WORLDS = 3
_WORLDS_PLAYED_OUT = 6
_LONGEST_PLAYOUT = 200
_FORCED_CHOICES = 4
_MOST_REPLIES = 32

# For each offer that is weighed
_PICK = 0
_VERDICTS = 1
_TOTAL = 2
_SAMPLES = 3
_CHECKED = 4  # for a reply that beats it
_SIZE = 5


@helper
def _take(code: Cells, rollout: Cells, no_log: Cells, pick: int) -> int:
    """Takes an offer, and then the choices that have only one."""
    status = run(code, rollout, no_log, pick)
    for _ in range(_FORCED_CHOICES):
        if status == Status.CHOOSING and offer_count(rollout) == 1:
            status = run(code, rollout, no_log, 0)
    return status


@helper
def _weigh(code: Cells, no_log: Cells, workspace: Cells, rollout: Cells, standing: int, score: int, rng: int) -> bool:
    seat, status = workspace[Work.SEAT], _take(code, rollout, no_log, workspace[score + _PICK])
    if workspace[Work.BY_PAYOFF] == 0 or standing != 0:
        workspace[score + _VERDICTS] += verdict_for(rollout, seat)
    if standing == 0:
        status = play_out(code, rollout, no_log, rng, _LONGEST_PLAYOUT)
        workspace[Work.VALUES + seat] = max(-(1 << 27), min(rollout[Cell.PAYOFFS + seat], 1 << 27))
    elif status <= Status.OVER:
        status = rate_standings(code, rollout, no_log, workspace, standing)
    if status <= Status.OVER:
        workspace[score + _TOTAL] += max(-(1 << 27), min(workspace[Work.VALUES + seat], 1 << 27))
        workspace[score + _SAMPLES] += 1
    return status < Status.NEEDS_STACK


@helper
def _best(workspace: Cells, count: int) -> int:
    best, most = -1, 0.0
    for score in range(workspace[Work.TREE], workspace[Work.TREE] + count * _SIZE, _SIZE):
        mean = workspace[score + _TOTAL] / workspace[score + _SAMPLES] if workspace[score + _SAMPLES] > 0 else -1e9
        worth = workspace[score + _VERDICTS] * 4e9 + mean
        if best < 0 or worth > most:
            best, most = score, worth
    return best


@helper
def _loses_to_a_reply(code: Cells, no_log: Cells, seat: int, dealt: Cells, rollout: Cells) -> int:
    """1 or 0; or NEEDS_ROOM."""
    asked = dealt[Cell.STATUS] == Status.CHOOSING and dealt[Cell.PLAYER] != seat
    for reply in range(min(offer_count(dealt), _MOST_REPLIES) if asked else 0):
        copy_state(rollout, dealt)
        if _take(code, rollout, no_log, reply) >= Status.NEEDS_STACK:
            return NEEDS_ROOM
        if verdict_for(rollout, seat) < 0 and verdict_for(rollout, dealt[Cell.PLAYER]) >= 0:
            return 1
    return 0


@helper
def greedy_pick(arrays: Arrays, standing: int, preferences: int, rng: int) -> int:
    code, cells, _, no_log, _, workspace, _, dealt, rollout = arrays
    is_dealt = needs_world(code, cells, preferences)
    if is_dealt and not deal(arrays, rng):
        return NEEDS_ROOM
    offers, count, wanted = offer_count(cells), 0, best_preference(code, cells, rollout, no_log, preferences)
    if is_dealt and rollout[Cell.STATUS] >= Status.NEEDS_STACK:
        return NEEDS_ROOM
    for pick in range(offers):
        if preference(code, cells, rollout, no_log, preferences, pick) == wanted:
            # They are weighed in a random order, so that ties, and the cut if there are too many, favour none.
            at = below(rng, pick, count + 1)
            if count < MOST_WEIGHED:
                workspace[workspace[Work.TREE] + count * _SIZE + _PICK] = workspace[
                    workspace[Work.TREE] + at * _SIZE + _PICK
                ]
            if at < MOST_WEIGHED:
                workspace[workspace[Work.TREE] + at * _SIZE + _PICK] = pick
            count += 1
    count = min(count, MOST_WEIGHED)
    for cell in range(count * _SIZE):
        if cell % _SIZE != _PICK:
            workspace[workspace[Work.TREE] + cell] = 0
    for index in range(_WORLDS if standing != 0 else _WORLDS_PLAYED_OUT):
        if not deal(arrays, rng):
            return NEEDS_ROOM
        copy_state(dealt, rollout)
        for score in range(workspace[Work.TREE], workspace[Work.TREE] + count * _SIZE, _SIZE):
            copy_state(rollout, dealt)
            if not _weigh(code, no_log, workspace, rollout, standing, score, substream(rng, -1 - index)):
                return NEEDS_ROOM
    best = _best(workspace, count)
    while workspace[best + _CHECKED] == 0 and (workspace[Work.BY_PAYOFF] == 0 or standing != 0):
        workspace[best + _CHECKED] = 1
        if not deal(arrays, rng):
            return NEEDS_ROOM
        if _take(code, rollout, no_log, workspace[best + _PICK]) >= Status.NEEDS_STACK:
            return NEEDS_ROOM
        copy_state(dealt, rollout)
        beaten = _loses_to_a_reply(code, no_log, workspace[Work.SEAT], dealt, rollout)
        if beaten == NEEDS_ROOM:
            return NEEDS_ROOM
        workspace[best + _VERDICTS] -= beaten
        best = _best(workspace, count)
    return workspace[best + _PICK]
