"""Makes a state that one seat cannot tell from another. docs/bots.md says what it keeps to, and its limits."""

from __future__ import annotations

from array import array

from interpreter.engine.machine import memory
from interpreter.engine.machine.batch import RESAMPLE
from interpreter.engine.machine.bots.workspace import BE_READ
from interpreter.engine.machine.codes import Event
from interpreter.engine.machine.layout import (
    EV_KIND,
    EV_LENGTH,
    LAST_SECRET,
    LOG_END,
    LOG_HEADER_SIZE,
    LOG_SIZE,
    S_ABOUT,
    S_PREVIOUS,
    S_SITE,
)
from interpreter.game import jobs
from interpreter.game.failures import failure_of
from interpreter.game.narration import events
from interpreter.game.position import Position


def resampled(real: Position, seat: int, seed: int) -> Position:
    """Its log starts afresh, since the real one names hidden pieces; what the seats have seen is kept as text."""
    done, cells = jobs.think(real, RESAMPLE, seat, seed)
    if done < 0:
        raise failure_of(real.ruleset.program, cells, real.log)
    twin = Position(real.ruleset, cells, _secret_records(real))
    end, bystander = twin.log[LOG_END], real.observations(0)[1:]
    for each in range(real.ruleset.model.seats + 1):
        twin.observed[each] = end, real.observations(seat) if each == seat else (f"You are Player {each}", *bystander)
    twin.beliefs[seat] = real.beliefs[seat][:]
    twin.beliefs[seat][BE_READ] = end
    result = real.result(seat)
    twin.told = result.reason if result else real.question() if real.player == seat else ""
    return twin


def _secret_records(real: Position) -> array[int]:
    """A log of just the records that say which cells hold secrets. They hold no values."""
    old, log = real.log, real.ruleset.empty_log[:LOG_HEADER_SIZE]
    moved = {0: 0}
    for event in events(old) if old[LAST_SECRET] else ():
        if old[event + EV_KIND] == Event.SECRET:
            record = moved[event] = len(log)
            log += old[event : event + old[event + EV_LENGTH]]
            log[record + S_PREVIOUS] = moved[old[event + S_PREVIOUS]]
            if log[record + S_SITE] < 0:
                log[record + S_ABOUT] = moved[old[event + S_ABOUT]]
    log[LOG_END], log[LAST_SECRET] = len(log), moved[old[LAST_SECRET]]
    log += memory.zeros(len(real.ruleset.empty_log))
    log[LOG_SIZE] = len(log)
    return log
