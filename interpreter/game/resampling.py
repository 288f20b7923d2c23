"""Makes a state that one seat cannot tell from another. docs/bots.md says what it keeps to, and its limits."""

from __future__ import annotations

from array import array

from interpreter.engine.machine import memory
from interpreter.engine.machine.batch import RESAMPLE
from interpreter.engine.machine.bots.workspace import Belief
from interpreter.engine.machine.codes import Event
from interpreter.engine.machine.layout import EventAt, Log, Secret
from interpreter.engine.machine.network.layout import Memory
from interpreter.engine.machine.network.recall import imagine_memories, remember
from interpreter.game import jobs
from interpreter.game.failures import failure_of
from interpreter.game.narration import events
from interpreter.game.network_arrays import new_memories, plan_of
from interpreter.game.position import Position


def resampled(real: Position, seat: int, seed: int) -> Position:
    """Its log starts afresh, since the real one names hidden pieces; what the seats have seen is kept as text."""
    done, cells, _ = jobs.think(real, RESAMPLE, seat, seed)
    if done < 0:
        raise failure_of(real.ruleset.program, cells, real.log)
    twin = Position(real.ruleset, cells, _secret_records(real))
    end, bystander = twin.log[Log.END], real.observations(0)[1:]
    for each in range(real.ruleset.model.seats + 1):
        twin.observed[each] = end, real.observations(seat) if each == seat else (f"You are Player {each}", *bystander)
    twin.beliefs[seat] = real.beliefs[seat][:]
    twin.beliefs[seat][Belief.READ] = end
    twin.memories = _memories(real, seat, end)
    result = real.result(seat)
    twin.told = result.reason if result else real.question() if real.player == seat else ""
    return twin


def _memories(real: Position, seat: int, read: int) -> array[int]:
    """For a learned bot, which may be asked about this state although none has played so far."""
    ruleset, plan = real.ruleset, plan_of(real.ruleset)
    real.memories = real.memories or new_memories(ruleset)
    remember(ruleset.program.code, real.cells, real.log, plan, real.memories)
    memories = real.memories[:]
    imagine_memories(ruleset.program.code, memories, real.memories, seat)
    memories[Memory.READ] = read
    return memories


def _secret_records(real: Position) -> array[int]:
    """A log of just the records that say which cells hold secrets. They hold no values."""
    old, log = real.log, real.ruleset.empty_log[: Log.HEADER_SIZE]
    moved = {0: 0}
    for event in events(old) if old[Log.LAST_SECRET] else ():
        if old[event + EventAt.KIND] == Event.SECRET:
            record = moved[event] = len(log)
            log += old[event : event + old[event + EventAt.LENGTH]]
            log[record + Secret.PREVIOUS] = moved[old[event + Secret.PREVIOUS]]
            if log[record + Secret.SITE] < 0:
                log[record + Secret.ABOUT] = moved[old[event + Secret.ABOUT]]
    log[Log.END], log[Log.LAST_SECRET] = len(log), moved[old[Log.LAST_SECRET]]
    log += memory.zeros(len(real.ruleset.empty_log))
    log[Log.SIZE] = len(log)
    return log
