"""Hands the machine its long jobs, with the scratch arrays that they need, and makes room when they ask for it."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from interpreter import limits
from interpreter.engine.machine import memory
from interpreter.engine.machine.batch import (
    ABANDONED,
    G_PAYOFFS,
    G_STATUS,
    J_BELIEF_SIZE,
    J_BOTS,
    J_DONE,
    J_GAMES,
    J_MARKS,
    J_MARKS_END,
    J_MEASURES,
    J_NOTES,
    J_SEAT,
    J_STANDING,
    J_TASK,
    PLAY,
    TRIAL_NEEDS_ROOM,
)
from interpreter.engine.machine.bots.workspace import (
    GREEDY,
    M_BY_PAYOFF,
    M_DOUBT,
    M_EXPLORATION,
    M_HORIZON,
    M_RIVALS,
    RANDOM,
    SEARCH,
    belief_size,
    new_mind,
)
from interpreter.engine.machine.card_stats import notes_size
from interpreter.engine.machine.chance import seed_halves
from interpreter.engine.machine.codes import Status
from interpreter.engine.machine.runtime import ENGINE

if TYPE_CHECKING:
    from interpreter.game.game import Game
    from interpreter.game.state import State

_HORIZON = 20
_EXPLORATION = 100
_DOUBT = 20
_NO_CELLS = memory.zeros(1)
_UNDER_WAY: dict[int, array[int]] = {}


class Seated(NamedTuple):
    """A bot as the machine takes it."""

    kind: int = RANDOM
    effort: int = 0
    standing: int = 0
    likings: int = 0


def _job(task: int, seed: int, bots: Sequence[Seated], measures: Sequence[int] = ()) -> array[int]:
    low, high = seed_halves(seed)
    seats = [*bots, *[Seated()] * (limits.SEATS - len(bots))]
    header = [task, high, low, *[0] * (J_BOTS - J_GAMES)]
    return array("i", [*header, *(word for bot in seats for word in bot), len(measures), *measures])


def _scratch(game: Game, cells: array[int], playouts: int) -> list[array[int]]:
    """The mind, the world, and two trials."""
    mind = new_mind(game._program.code, cells, playouts)
    mind[M_BY_PAYOFF], mind[M_RIVALS] = game._model.special("payoff") is not None, game._program.has_rivals()
    mind[M_HORIZON], mind[M_EXPLORATION], mind[M_DOUBT] = _HORIZON, _EXPLORATION, _DOUBT
    return [mind, cells[:], cells[:], cells[:]]


def _grow(game: Game, cells: array[int], log: array[int], needy: array[int]) -> bool:
    """Gives `cells` the room that another state of this game has stopped for. False if that is past a limit."""
    program = game._program
    if not memory.make_room(program.code, needy, log, program.image.roots):
        return False
    memory.grow_like(program.code, cells, needy, program.image.roots)
    game._remember_size(needy, log)
    return True


def think(state: State, task: int, seat: int, seed: int, bot: Seated = Seated()) -> tuple[int, array[int]]:  # noqa: B008
    """Chooses or resamples for a seat. Gives the pick, which is negative if there was no room, and the last trial."""
    game, cells, quiet = state.game, state._cells, memory.new_log(0)
    job = _job(task, seed, [bot] * game.players)
    job[J_SEAT] = seat
    while True:
        code, belief = game._program.code, state._beliefs.setdefault(seat, memory.zeros(0))
        belief.extend(memory.zeros(belief_size(code, cells) - len(belief)))
        scratch = _scratch(game, cells, bot.effort if bot.kind == SEARCH else 0)
        pick = ENGINE.work(code, job, _NO_CELLS, _NO_CELLS, cells, state._log, quiet, belief, *scratch)
        if pick != TRIAL_NEEDS_ROOM:
            return pick, scratch[-1]
        cells = cells[:]
        if not _grow(game, cells, quiet, scratch[-1]):
            return pick, scratch[-1]


def play(
    game: Game,
    seeds: range,
    bots: Sequence[Seated],
    measures: Sequence[int],
    start: array[int] | None = None,
    watches: bool = False,
) -> array[int]:
    """The machine's record of each game. The seeds differ only in their low halves.

    `start` is the empty table to play from. It gathers the marks of a covered game. With `watches`, notes on the
    cards and the lead follow each record.
    """
    start, quiet, job = start or game._table(0)._cells, memory.new_log(0), _job(PLAY, seeds.start, bots, measures)
    thinks = any(bot.kind in (GREEDY, SEARCH) for bot in bots)
    playouts = max(bot.effort if bot.kind == SEARCH else 0 for bot in bots)
    if watches:
        standing = game._model.special("standing")
        job[J_NOTES], job[J_STANDING] = notes_size(game._program.code), game._entrance(standing) if standing else 0
    width = G_PAYOFFS + game.players + job[J_MEASURES] + job[J_NOTES]
    records, log = memory.zeros(len(seeds) * width), game._empty_log[:] if thinks else quiet
    job[J_GAMES], marks = len(seeds), game._program.plan.marks.values()
    job[J_MARKS], job[J_MARKS_END] = min(marks, default=0), max(marks, default=-1) + 1
    while True:
        code, cells = game._program.code, start[:]
        job[J_BELIEF_SIZE] = belief_size(code, cells) if thinks else 0
        beliefs = memory.zeros(job[J_BELIEF_SIZE] * game.players + 1)
        scratch = _scratch(game, cells, playouts) if thinks else [_NO_CELLS] * 4
        _UNDER_WAY[id(job)] = job
        try:
            need = ENGINE.work(code, job, records, start, cells, log, quiet, beliefs, *scratch)
        finally:
            del _UNDER_WAY[id(job)]
        if need == 0:
            return records
        if not _grow(game, start, log, scratch[-1] if need == TRIAL_NEEDS_ROOM else cells):
            records[job[J_DONE] * width + G_STATUS] = Status.FAILED
            job[J_DONE] += 1


def abandon_all() -> None:
    """Makes every `play` in this process return at its next choice, with records that are not to be read."""
    for job in list(_UNDER_WAY.values()):
        job[J_TASK] = ABANDONED
