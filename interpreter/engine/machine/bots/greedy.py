"""Tries each offer in a few worlds, and takes the one that leaves its seat standing best."""

from interpreter.engine.machine.bots.determinize import deal, substream
from interpreter.engine.machine.bots.rollouts import (
    NEEDS_ROOM,
    best_liking,
    liking,
    play_out,
    rate_standings,
    verdict_for,
)
from interpreter.engine.machine.bots.workspace import M_BY_PAYOFF, M_SEAT, M_TREE, M_VALUES, MOST_WEIGHED
from interpreter.engine.machine.chance import below
from interpreter.engine.machine.codes import Status
from interpreter.engine.machine.dispatch import run
from interpreter.engine.machine.layout import OFFERS, PAYOFFS, PLAYER, STATUS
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
_TRIALS = 3
_CHECKED = 4  # for a reply that beats it
_SIZE = 5


@helper
def _take(code: Cells, trial: Cells, quiet: Cells, pick: int) -> int:
    """Takes an offer, and then the choices that have only one."""
    status = run(code, trial, quiet, pick)
    for _ in range(_FORCED_CHOICES):
        if status == Status.CHOOSING and trial[trial[OFFERS]] == 1:
            status = run(code, trial, quiet, 0)
    return status


@helper
def _weigh(code: Cells, quiet: Cells, mind: Cells, trial: Cells, standing: int, score: int, source: int) -> bool:
    seat, status = mind[M_SEAT], _take(code, trial, quiet, mind[score + _PICK])
    if mind[M_BY_PAYOFF] == 0 or standing != 0:
        mind[score + _VERDICTS] += verdict_for(trial, seat)
    if standing == 0:
        status = play_out(code, trial, quiet, source, _LONGEST_PLAYOUT)
        mind[M_VALUES + seat] = max(-(1 << 27), min(trial[PAYOFFS + seat], 1 << 27))
    elif status <= Status.OVER:
        status = rate_standings(code, trial, quiet, mind, standing)
    if status <= Status.OVER:
        mind[score + _TOTAL] += max(-(1 << 27), min(mind[M_VALUES + seat], 1 << 27))
        mind[score + _TRIALS] += 1
    return status < Status.NEEDS_STACK


@helper
def _best(mind: Cells, count: int) -> int:
    best, most = -1, 0.0
    for score in range(mind[M_TREE], mind[M_TREE] + count * _SIZE, _SIZE):
        mean = mind[score + _TOTAL] / mind[score + _TRIALS] if mind[score + _TRIALS] > 0 else -1e9
        worth = mind[score + _VERDICTS] * 4e9 + mean
        if best < 0 or worth > most:
            best, most = score, worth
    return best


@helper
def _loses_to_a_reply(code: Cells, quiet: Cells, seat: int, dealt: Cells, trial: Cells) -> int:
    """1 or 0; or NEEDS_ROOM."""
    asked = dealt[STATUS] == Status.CHOOSING and dealt[PLAYER] != seat
    for reply in range(min(dealt[dealt[OFFERS]], _MOST_REPLIES) if asked else 0):
        copy_state(trial, dealt)
        if _take(code, trial, quiet, reply) >= Status.NEEDS_STACK:
            return NEEDS_ROOM
        if verdict_for(trial, seat) < 0 and verdict_for(trial, dealt[PLAYER]) >= 0:
            return 1
    return 0


@helper
def greedy_pick(
    code: Cells, cells: Cells, log: Cells, quiet: Cells, mind: Cells, world: Cells, dealt: Cells, trial: Cells,
    standing: int, likings: int, source: int,
) -> int:  # fmt: skip
    offers, count, wanted = cells[cells[OFFERS]], 0, best_liking(code, cells, likings)
    for pick in range(offers):
        if liking(code, cells, likings, pick) == wanted:
            # They are weighed in a random order, so that ties, and the cut if there are too many, favour none.
            at = below(source, pick, count + 1)
            if count < MOST_WEIGHED:
                mind[mind[M_TREE] + count * _SIZE + _PICK] = mind[mind[M_TREE] + at * _SIZE + _PICK]
            if at < MOST_WEIGHED:
                mind[mind[M_TREE] + at * _SIZE + _PICK] = pick
            count += 1
    count = min(count, MOST_WEIGHED)
    for cell in range(count * _SIZE):
        if cell % _SIZE != _PICK:
            mind[mind[M_TREE] + cell] = 0
    for index in range(_WORLDS if standing != 0 else _WORLDS_PLAYED_OUT):
        if not deal(code, cells, log, quiet, mind, world, trial, source):
            return NEEDS_ROOM
        copy_state(dealt, trial)
        for score in range(mind[M_TREE], mind[M_TREE] + count * _SIZE, _SIZE):
            copy_state(trial, dealt)
            if not _weigh(code, quiet, mind, trial, standing, score, substream(source, -1 - index)):
                return NEEDS_ROOM
    best = _best(mind, count)
    while mind[best + _CHECKED] == 0 and (mind[M_BY_PAYOFF] == 0 or standing != 0):
        mind[best + _CHECKED] = 1
        if not deal(code, cells, log, quiet, mind, world, trial, source):
            return NEEDS_ROOM
        if _take(code, trial, quiet, mind[best + _PICK]) >= Status.NEEDS_STACK:
            return NEEDS_ROOM
        copy_state(dealt, trial)
        beaten = _loses_to_a_reply(code, quiet, mind[M_SEAT], dealt, trial)
        if beaten == NEEDS_ROOM:
            return NEEDS_ROOM
        mind[best + _VERDICTS] -= beaten
        best = _best(mind, count)
    return mind[best + _PICK]
