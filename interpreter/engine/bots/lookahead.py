"""Betters the learned bot's pick by short playouts, in which the network plays every seat and judges where they stop.

The likeliest offers are tried on the same deals, and after each round the worse half are dropped.
"""

from math import sqrt

from interpreter.engine.machine.dispatch import run
from interpreter.engine.machine.state.accessors import has_seat, is_piece, offer_count, zone_of
from interpreter.engine.machine.state.chance import bits
from interpreter.engine.machine.state.codes import Outcome, Status
from interpreter.engine.machine.state.layout import NOTHING, Cell, Code, Log, Piece
from interpreter.engine.machine.state.memory import copy_state
from interpreter.engine.machine.subset import Cells, helper, offsets
from interpreter.engine.network.forward import LOGIT_BITS, draw_pick, judge_state, score_offers
from interpreter.engine.network.layout import CERTAIN, Buffer, Memory, Net, NetworkArrays
from interpreter.engine.network.recall import count_lost, fixed_holder, imagine_memories, memory_of, remember
from interpreter.engine.worlds.determinize import deal, substream
from interpreter.engine.worlds.rollouts import NEEDS_ROOM
from interpreter.engine.worlds.workspace import Arrays, Work

MOST_TRIED = 8

_DEPTH = 8  # choices; the playout then goes on to the seat's next one
_LONGEST = 200
_TRUST = 0.02  # in units of value, for each logit that the network prefers an offer by
_FAILED = NOTHING + 1


@offsets
class Score:
    PICK, PRIOR, TOTAL, PLAYOUTS, SIZE = range(5)


@helper
def _payoff(code: Cells, rollout: Cells, workspace: Cells, networks: Cells, net: int) -> int:
    """On the network's own scale, as in training."""
    if rollout[Cell.OUTCOME] == Outcome.UNFINISHED:
        return -(1 << LOGIT_BITS)
    mean = 0.0
    for seat in range(1, code[Code.SEATS] + 1 if workspace[Work.RIVALS] != 0 else 0):
        mean += rollout[Cell.PAYOFFS + seat] / code[Code.SEATS]
    worth = (rollout[Cell.PAYOFFS + workspace[Work.SEAT]] - mean) * 16 / networks[net + Net.SCALE]
    return int(max(-64.0, min(worth, 64.0)) * (1 << LOGIT_BITS))


@helper
def _play_on(arrays: Arrays, network: NetworkArrays, net: int, pick: int, rng: int) -> int:
    """What the pick turns out to be worth in the rollout. NOTHING if that needs room."""
    code, rollout, seat = arrays.code, arrays.rollout, arrays.workspace[Work.SEAT]
    plan, networks, imagined, log = network.plan, network.networks, network.imagined, network.imagined_log
    supposed = NetworkArrays(plan, networks, imagined, network.buffer, network.samples, network.masked, imagined, log)
    imagine_memories(code, imagined, network.memories, seat)
    for piece in range(code[Code.PIECES], rollout[Cell.PIECES_END], code[Code.PIECE_SIZE]):
        if is_piece(code, rollout, piece) and not has_seat(rollout[piece + Piece.KNOWN], seat):
            for other in range(1, code[Code.SEATS] + 1):
                if has_seat(rollout[piece + Piece.KNOWN], other):
                    holder = fixed_holder(code, rollout, zone_of(rollout, piece))
                    count_lost(imagined, memory_of(imagined, other), rollout[piece + Piece.ROW], holder, -1)
    for depth in range(_LONGEST):
        log[Log.END], imagined[Memory.READ] = Log.HEADER_SIZE, 0
        status = run(code, rollout, log, pick)
        if status == Status.OVER:
            return _payoff(code, rollout, arrays.workspace, networks, net)
        if status != Status.CHOOSING:
            return NOTHING if status >= Status.NEEDS_STACK else _FAILED
        remember(code, rollout, log, plan, imagined)
        pick = 0
        if offer_count(rollout) > 1:
            value = judge_state(code, rollout, supposed, arrays.no_log, net)
            if depth + 1 >= _DEPTH and rollout[Cell.PLAYER] == seat:
                return max(-(64 << LOGIT_BITS), min(value, 64 << LOGIT_BITS))
            score_offers(code, rollout, supposed, arrays.no_log, net, 0)
            pick = draw_pick(network.buffer, offer_count(rollout), bits(rng, depth))
    return _FAILED


@helper
def _log(odds: int) -> float:
    """Nearly the logarithm of a probability, by square roots."""
    root = (odds + 1) / CERTAIN
    for _ in range(8):
        root = sqrt(root)
    return 256.0 * (root - 1.0)


@helper
def _shortlist(buffer: Cells, offers: int, first: int, most: int) -> int:
    """The network's own pick, which keeps its play mixed, and then the likeliest others."""
    odds, scores, pick = buffer[Buffer.ODDS], buffer[Buffer.SCORES], first
    count, own = min(offers, most), _log(buffer[odds + first])
    for score in range(scores, scores + count * Score.SIZE, Score.SIZE):
        buffer[score + Score.PICK], buffer[score + Score.TOTAL], buffer[score + Score.PLAYOUTS] = pick, 0, 0
        prior = min(_log(buffer[odds + pick]) - own, 0.0) - (0.0 if pick == first else 0.5)
        buffer[score + Score.PRIOR], buffer[odds + pick] = int(prior * (1 << LOGIT_BITS)), -1
        for index in range(offers):
            pick = index if buffer[odds + index] > buffer[odds + pick] else pick
    return count


@helper
def _worth(buffer: Cells, score: int) -> float:
    playouts = buffer[score + Score.PLAYOUTS]
    mean = buffer[score + Score.TOTAL] if playouts > 0 else -(64 << LOGIT_BITS)
    return mean + _TRUST * buffer[score + Score.PRIOR]


@helper
def _rank(buffer: Cells, count: int) -> None:
    scores = buffer[Buffer.SCORES]
    for i in range(1, count):
        score = scores + i * Score.SIZE
        while score > scores and _worth(buffer, score) > _worth(buffer, score - Score.SIZE):
            for cell in range(score, score + Score.SIZE):
                buffer[cell], buffer[cell - Score.SIZE] = buffer[cell - Score.SIZE], buffer[cell]
            score -= Score.SIZE


@helper
def lookahead_pick(arrays: Arrays, network: NetworkArrays, net: int, first: int, playouts: int, rng: int) -> int:
    """`first` is the network's own pick, whose odds are still in the buffer."""
    buffer, scores = network.buffer, network.buffer[Buffer.SCORES]
    count = _shortlist(buffer, offer_count(arrays.cells), first, min(MOST_TRIED, max(1, playouts // 8)))
    rounds, deals = 1 + int(count > 2) + int(count > 4), 0
    while count > 1:
        for _ in range(max(1, playouts // (rounds * count))):
            if not deal(arrays, rng):
                return NEEDS_ROOM
            copy_state(arrays.dealt, arrays.rollout)
            deals += 1
            for score in range(scores, scores + count * Score.SIZE, Score.SIZE):
                copy_state(arrays.rollout, arrays.dealt)
                worth = _play_on(arrays, network, net, buffer[score + Score.PICK], substream(rng, -deals))
                if worth == NOTHING:
                    return NEEDS_ROOM
                if worth != _FAILED:  # in an imagined world, that counts for nothing
                    buffer[score + Score.PLAYOUTS] += 1
                    change = (worth - buffer[score + Score.TOTAL]) / buffer[score + Score.PLAYOUTS]
                    buffer[score + Score.TOTAL] += int(change)
        _rank(buffer, count)
        count = (count + 1) // 2
    return buffer[scores + Score.PICK]
