"""Tries each offer in a few worlds, and takes the one that leaves its seat standing best.

Where an offer leads straight on to another choice of the same move, the best way to go on is found in a world of its
own. Finding it anew in each world would be to count on knowing that world's secrets.
"""

from interpreter.engine.bots.offer_keys import offer_key
from interpreter.engine.bots.preferences import best_preference, needs_world, preference
from interpreter.engine.bots.simultaneous import chooses_blind, cover_of
from interpreter.engine.machine.dispatch import run
from interpreter.engine.machine.state.accessors import has_seat, offer_at, offer_count
from interpreter.engine.machine.state.chance import below
from interpreter.engine.machine.state.codes import Status
from interpreter.engine.machine.state.layout import NOTHING, Cell, Entry, Frame, Offer
from interpreter.engine.machine.state.memory import copy_state
from interpreter.engine.machine.subset import Cells, helper
from interpreter.engine.worlds.determinize import deal, substream
from interpreter.engine.worlds.rollouts import NEEDS_ROOM, play_out, rate_standings, verdict_for
from interpreter.engine.worlds.workspace import MOST_WEIGHED, Arrays, Work

_WORLDS = 3
_WORLDS_PLAYED_OUT = 6
_LONGEST_PLAYOUT = 200
_FORCED_CHOICES = 4
_MOST_REPLIES = 32
_MOST_SEQUELS = 32
_MOST_BLIND = 64  # choices that are made at once

# For each offer that is weighed
_PICK = 0
_VERDICTS = 1
_TOTAL = 2
_SAMPLES = 3
_CHECKED = 4  # for a reply that beats it
_SEQUEL = 5  # the key of the offer that goes on with it
_SIZE = 6


@helper
def _take(code: Cells, rollout: Cells, no_log: Cells, pick: int) -> int:
    """Takes an offer, and then the choices that have only one, unless they are made along with it."""
    seat, asked_at, cover = rollout[Cell.PLAYER], rollout[Cell.PC], cover_of(code, rollout, pick)
    status = run(code, rollout, no_log, pick)
    for _ in range(_FORCED_CHOICES):
        if status != Status.CHOOSING or offer_count(rollout) > 1:
            break
        if rollout[Cell.PLAYER] != seat and chooses_blind(code, rollout, seat, asked_at, cover):
            break
        status = run(code, rollout, no_log, 0)
    return status


@helper
def _goes_on(code: Cells, before: Cells, after: Cells, pick: int) -> bool:
    """Whether the same player is now asked something that follows from the pick, rather than for a new move."""
    if after[Cell.STATUS] != Status.CHOOSING or after[Cell.PLAYER] != before[Cell.PLAYER]:
        return False
    frame, pc = after[Cell.FP], after[Cell.PC]
    if pc == before[Cell.PC]:
        return code[before[offer_at(before, pick) + Offer.ENTRY] + Entry.FORM] == Entry.SEVERAL
    while frame > before[Cell.FP]:
        frame, pc = after[frame + Frame.CALLER], after[frame + Frame.RETURN]
    if frame == before[Cell.FP] and after[frame + Frame.ROUTINE] == before[frame + Frame.ROUTINE]:
        return pc > before[Cell.PC]
    return code[before[offer_at(before, pick) + Offer.ENTRY] + Entry.FORM] != Entry.IN_MENU


@helper
def _finish_round(code: Cells, rollout: Cells, no_log: Cells, seat: int, asked_at: int, cover: int, rng: int) -> int:
    """Makes the choices that come before a hidden pick is shown, so that the first seat sees as far as the last."""
    chosen, last = 1 << seat, seat
    for index in range(_MOST_BLIND):
        player = rollout[Cell.PLAYER]
        if not chooses_blind(code, rollout, seat, asked_at, cover) or (player != last and has_seat(chosen, player)):
            break
        chosen, last = chosen | 1 << player, player
        run(code, rollout, no_log, below(rng, index, offer_count(rollout)))
    return rollout[Cell.STATUS]


@helper
def _weigh(arrays: Arrays, standing: int, score: int, is_first: bool, rng: int) -> bool:
    """Tries an offer in the world that has been dealt. False if that needs room."""
    code, no_log, workspace = arrays.code, arrays.no_log, arrays.workspace
    dealt, rollout = arrays.dealt, arrays.rollout
    seat, pick = workspace[Work.SEAT], workspace[score + _PICK]
    cover, tried, sequels, most = cover_of(code, dealt, pick), 0, 1, -1e18
    while tried < sequels:
        copy_state(rollout, dealt)
        status, key = _take(code, rollout, no_log, pick), NOTHING
        if standing != 0 and _goes_on(code, dealt, rollout, pick):
            count, sequel = offer_count(rollout), -1
            if is_first:
                sequels = min(count, _MOST_SEQUELS)
                sequel = (below(rng, -1, count) + tried * count // sequels) % count
                key = offer_key(code, rollout, sequel) | 1
            for index in range(0 if is_first else count):
                sequel = index if offer_key(code, rollout, index) | 1 == workspace[score + _SEQUEL] else sequel
            if sequel >= 0:
                status = _take(code, rollout, no_log, sequel)
        if status == Status.CHOOSING:
            status = _finish_round(code, rollout, no_log, seat, dealt[Cell.PC], cover, substream(rng, 1))
        verdict = verdict_for(rollout, seat) if workspace[Work.BY_PAYOFF] == 0 or standing != 0 else 0
        if standing == 0:
            status = play_out(code, rollout, no_log, rng, _LONGEST_PLAYOUT)
            workspace[Work.VALUES + seat] = rollout[Cell.PAYOFFS + seat]
        elif status <= Status.OVER:
            status = rate_standings(code, rollout, no_log, workspace, standing)
        if status >= Status.NEEDS_STACK:
            return False
        worth = max(-(1 << 27), min(workspace[Work.VALUES + seat], 1 << 27))
        if key != NOTHING:
            rank = verdict * 4e9 + (worth if status <= Status.OVER else -1e9)
            if rank > most:
                most, workspace[score + _SEQUEL] = rank, key
        else:
            workspace[score + _VERDICTS] += verdict
            if status <= Status.OVER:
                workspace[score + _TOTAL] += worth
                workspace[score + _SAMPLES] += 1
        tried += 1
    return True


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
    code, cells, no_log, workspace = arrays.code, arrays.cells, arrays.no_log, arrays.workspace
    dealt, rollout = arrays.dealt, arrays.rollout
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
    index, worlds = 0, _WORLDS if standing != 0 else _WORLDS_PLAYED_OUT
    while index < worlds:
        if not deal(arrays, rng):
            return NEEDS_ROOM
        copy_state(dealt, rollout)
        for score in range(workspace[Work.TREE], workspace[Work.TREE] + count * _SIZE, _SIZE):
            # The extra world is for the offers that spent the first on finding their sequels.
            if index < _WORLDS or standing == 0 or workspace[score + _SEQUEL] != 0:
                if not _weigh(arrays, standing, score, index == 0, substream(rng, -1 - index)):
                    return NEEDS_ROOM
                worlds = _WORLDS + 1 if workspace[score + _SEQUEL] != 0 else worlds
        index += 1
    best = _best(workspace, count)
    while workspace[best + _CHECKED] == 0 and (workspace[Work.BY_PAYOFF] == 0 or standing != 0):
        workspace[best + _CHECKED] = 1
        if not deal(arrays, rng):
            return NEEDS_ROOM
        seat, cover = workspace[Work.SEAT], cover_of(code, rollout, workspace[best + _PICK])
        if _take(code, rollout, no_log, workspace[best + _PICK]) >= Status.NEEDS_STACK:
            return NEEDS_ROOM
        if chooses_blind(code, rollout, seat, cells[Cell.PC], cover):
            break  # the next player cannot answer what they have not seen
        copy_state(dealt, rollout)
        beaten = _loses_to_a_reply(code, no_log, seat, dealt, rollout)
        if beaten == NEEDS_ROOM:
            return NEEDS_ROOM
        workspace[best + _VERDICTS] -= beaten
        best = _best(workspace, count)
    return workspace[best + _PICK]
