"""Makes the arrays that a learned bot works on."""

from __future__ import annotations

from array import array
from collections.abc import Collection
from typing import Any

from interpreter import limits
from interpreter.engine.bots.lookahead import MOST_TRIED, Score
from interpreter.engine.compiler.input_plan import input_plan
from interpreter.engine.machine.state import memory
from interpreter.engine.machine.state.layout import Code, Offer
from interpreter.engine.network.layout import Buffer, Lost, Memory, Plan, Samples
from interpreter.game.ruleset import Ruleset
from interpreter.language.model.declarations import Variant

_MOST_LOST = 512  # names that a seat keeps count of


def settings_of(ruleset: Ruleset) -> dict[str, Any]:
    """What may set one version of a game apart from another, as a network is told it."""
    variants = {each.name: each.on for each in ruleset.model.every(Variant)}
    return ruleset.options() | variants | {"the rules": ruleset.source.fingerprint}


def plan_of(ruleset: Ruleset, settings: Collection[str] | None = None) -> array[int]:
    """With all settings, or only these. A network takes no notice of those that it was not trained with."""
    ruleset.compile_play()
    if settings is not None:
        return input_plan(ruleset.program, {name: v for name, v in settings_of(ruleset).items() if name in settings})
    if ruleset.input_plan is None:
        ruleset.input_plan = input_plan(ruleset.program, settings_of(ruleset))
    return ruleset.input_plan


def new_memories(ruleset: Ruleset) -> array[int]:
    seats = ruleset.model.seats
    each = Memory.LOST + 1 + Lost.SIZE * min(len(ruleset.model.rows) * (seats + 1), _MOST_LOST)
    memories = memory.zeros(Memory.FIRST + each * seats)
    memories[Memory.EACH] = each
    return memories


def new_buffer(code: array[int], cells: array[int], plan: array[int]) -> array[int]:
    rows, traits = code[Code.ROWS] + 1, plan[plan[Plan.TRAITS]] + 1
    sizes = {
        Buffer.COPIES: rows,
        Buffer.ROWS: rows,
        Buffer.SUMS: traits,
        Buffer.TRAITS: traits,
        Buffer.ODDS: len(cells) // Offer.SIZE,
        Buffer.SCORES: MOST_TRIED * Score.SIZE,
    }
    buffer, start = memory.zeros(Buffer.HEADER_SIZE + sum(sizes.values())), Buffer.HEADER_SIZE
    for part, size in sizes.items():
        buffer[part] = start
        start += size
    return buffer


def new_samples(size: int = 0) -> array[int]:
    """With a size of 0, none are kept."""
    samples = memory.zeros(max(size, Samples.HEADER_SIZE))
    samples[Samples.SIZE] = size
    samples[Samples.END] = samples[Samples.SETTLED] = Samples.HEADER_SIZE
    return samples


def grow_samples(samples: array[int]) -> bool:
    """False if that is past the limit."""
    if 2 * len(samples) > limits.SAMPLE_CELLS:
        return False
    samples.extend(memory.zeros(len(samples)))
    samples[Samples.SIZE] = len(samples)
    return True
