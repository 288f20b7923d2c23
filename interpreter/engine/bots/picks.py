"""Asks a bot for its pick."""

from interpreter.engine.bots.fuzz_policies import policy_pick
from interpreter.engine.bots.greedy import greedy_pick
from interpreter.engine.bots.lookahead import lookahead_pick
from interpreter.engine.bots.preferences import SEVERAL, any_preferred, only_preferred
from interpreter.engine.bots.search import search_pick
from interpreter.engine.machine.instructions.at_once import choice_key
from interpreter.engine.machine.state.accessors import offer_count
from interpreter.engine.machine.state.chance import below, stream
from interpreter.engine.machine.state.layout import Cell
from interpreter.engine.machine.subset import Cells, helper, inlined
from interpreter.engine.network.layout import NetworkArrays
from interpreter.engine.network.policy import network_pick
from interpreter.engine.network.recall import remember
from interpreter.engine.worlds.determinize import begin_dealing, substream
from interpreter.engine.worlds.rollouts import NEEDS_ROOM
from interpreter.engine.worlds.workspace import FUZZING, GREEDY, LEARNED, RANDOM, Arrays, Bot, Work

_BOT_KEY = 0x5EED0B07


@helper
def bot_stream(low: int, high: int) -> int:
    return stream(low, high, _BOT_KEY)


@helper
@inlined
def decide(arrays: Arrays, network: NetworkArrays, job: Cells, bot: int, belief: int, rng: int) -> int:
    """`bot` is the address of a bot in the job. With NEEDS_ROOM, the rollout says what it needs."""
    offers = offer_count(arrays.cells)
    if job[bot + Bot.KIND] == RANDOM or offers == 1:
        return below(rng, choice_key(arrays.cells), offers)
    return _think(arrays, network, job, bot, belief, rng)


@helper
def _think(arrays: Arrays, network: NetworkArrays, job: Cells, bot: int, belief: int, rng: int) -> int:
    code, cells = arrays.code, arrays.cells
    kind, playouts = job[bot + Bot.KIND], job[bot + Bot.EFFORT]
    if kind == FUZZING:
        return policy_pick(code, cells, job[bot + Bot.EFFORT], rng)
    net = pick = 0
    if kind == LEARNED:
        net = job[bot + Bot.NETWORK]
        remember(code, cells, arrays.log, network.plan, network.memories)
        pick = network_pick(code, cells, network, arrays.no_log, net, rng)
        if playouts == 0:
            return pick
    standing, preferences, own = job[bot + Bot.STANDING], job[bot + Bot.PREFERENCES], pick
    rng = substream(rng, choice_key(cells))
    doubt = code[cells[Cell.PC] + 8]
    begin_dealing(arrays.workspace, belief, cells[Cell.PLAYER], True, doubt)
    pick = only_preferred(arrays, preferences, rng) if preferences != 0 else SEVERAL
    if pick == SEVERAL:
        begin_dealing(arrays.workspace, belief, cells[Cell.PLAYER], True, doubt)
        if kind == LEARNED:
            pick = lookahead_pick(arrays, network, net, own, playouts, rng)
        else:
            pick = greedy_pick(arrays, standing, preferences, rng) if kind == GREEDY or standing != 0 else 0
            if kind != GREEDY and pick != NEEDS_ROOM:
                pick = search_pick(arrays, standing, preferences, playouts, pick, rng)
    if arrays.workspace[Work.LOST] == 0:
        return pick
    # With no world to think in, the real one would be the only other choice, and that would be cheating.
    return own if kind == LEARNED else any_preferred(arrays, preferences, rng)
