"""Asks a bot for its pick."""

from interpreter.engine.machine.bots.determinize import imagine, substream
from interpreter.engine.machine.bots.fuzz_policies import habit_pick
from interpreter.engine.machine.bots.greedy import greedy_pick
from interpreter.engine.machine.bots.rollouts import NEEDS_ROOM
from interpreter.engine.machine.bots.search import search_pick
from interpreter.engine.machine.bots.workspace import (
    BOT_EFFORT,
    BOT_KIND,
    BOT_LIKINGS,
    BOT_STANDING,
    GREEDY,
    HABIT,
    RANDOM,
)
from interpreter.engine.machine.chance import below, stream
from interpreter.engine.machine.layout import CHECKING, CHOICES, IN_EXAMPLE, MANUAL, OFFERS, PAYOFFS_ONLY, PLAYER
from interpreter.engine.machine.memory import copy_state
from interpreter.engine.machine.subset import Cells, helper

_BOT_KEY = 0x5EED0B07


@helper
def bot_stream(low: int, high: int) -> int:
    return stream(low, high, _BOT_KEY)


@helper
def decide(
    code: Cells, cells: Cells, log: Cells, quiet: Cells, job: Cells, bot: int, beliefs: Cells, belief: int, mind: Cells,
    world: Cells, dealt: Cells, trial: Cells, source: int,
) -> int:  # fmt: skip
    """`bot` is the address of a bot in the job. With NEEDS_ROOM, the trial says what it needs."""
    offers = cells[cells[OFFERS]]
    if job[bot + BOT_KIND] == RANDOM or offers == 1:
        return below(source, cells[CHOICES], offers)
    if job[bot + BOT_KIND] == HABIT:
        return habit_pick(code, cells, job[bot + BOT_EFFORT], source)
    if not imagine(code, cells, log, beliefs, belief, cells[PLAYER], mind, world):
        copy_state(trial, world)
        return NEEDS_ROOM
    world[CHECKING], world[MANUAL], world[IN_EXAMPLE] = PAYOFFS_ONLY, 0, 0
    standing, likings, source = job[bot + BOT_STANDING], job[bot + BOT_LIKINGS], substream(source, cells[CHOICES])
    hunch, playouts = 0, job[bot + BOT_EFFORT]
    if job[bot + BOT_KIND] == GREEDY or standing != 0:
        hunch = greedy_pick(code, cells, log, quiet, mind, world, dealt, trial, standing, likings, source)
    if job[bot + BOT_KIND] == GREEDY or hunch == NEEDS_ROOM:
        return hunch
    return search_pick(code, cells, log, quiet, mind, world, trial, standing, likings, playouts, hunch, source)
