"""Makes a state that one seat cannot tell from another. docs/bot-reference.md says what it keeps to, and its limits."""

from __future__ import annotations

from array import array

from interpreter.diagnostics import UsageError
from interpreter.engine.jobs.batch import RESAMPLE
from interpreter.engine.machine.state.layout import Log
from interpreter.engine.network.layout import Memory
from interpreter.engine.network.recall import imagine_memories, remember
from interpreter.engine.worlds.workspace import Belief
from interpreter.game.failures import failure_of
from interpreter.game.position import Position
from interpreter.game.results import Failure
from interpreter.game.thinking import jobs
from interpreter.game.thinking.network_arrays import new_memories, plan_of


def resampled(real: Position, seat: int, seed: int) -> Position | Failure:
    """Its log starts afresh, since the real one names hidden pieces; what the seats have seen is kept as text."""
    thought = jobs.think(real, RESAMPLE, seat, seed)
    if thought.is_lost:
        raise UsageError(f"no way was found to deal out the secrets afresh that fits all that Player {seat} has seen")
    if thought.pick < 0:
        return failure_of(real.ruleset.program, thought.rollout, real.log)
    twin = Position(real.ruleset, thought.rollout, real.ruleset.empty_log[:])
    twin.past = thought.rerun_log and thought.rerun_log[: thought.rerun_log[Log.END]]
    end, bystander = twin.log[Log.END], real.observations(0)[1:]
    for each in range(real.ruleset.model.seats + 1):
        twin.observed[each] = end, real.observations(seat) if each == seat else (f"You are Player {each}", *bystander)
    if twin.past is None:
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
