"""A bot as the machine takes it."""

import re
from array import array
from collections.abc import Iterator
from typing import NamedTuple

from interpreter.engine.compiler.image import EntryLabel
from interpreter.engine.machine.bots.fuzz_policies import FuzzPolicy
from interpreter.engine.machine.bots.preferences import AVOIDED
from interpreter.engine.machine.bots.workspace import FUZZING, GREEDY, LEARNED, RANDOM, SEARCH
from interpreter.engine.machine.layout import NOTHING
from interpreter.game.ruleset import Ruleset
from interpreter.language.model.declarations import Model, Strategy


class BotSpec(NamedTuple):
    kind: int = RANDOM
    effort: int = 0
    standing: int = 0
    preferences: int = 0
    network: "array[int] | None" = None  # a learned bot's

    @property
    def imagines(self) -> bool:
        """Whether it deals out worlds to try offers in."""
        return self.kind in (GREEDY, SEARCH) or (self.kind == LEARNED and self.effort > 0)

    @property
    def plays_out(self) -> bool:
        """Whether it plays those worlds on, so that one choice may take long."""
        return self.imagines and (self.effort > 0 or self.standing == 0)


def learned_bot(network: "array[int]", playouts: int | None = None) -> BotSpec:
    return BotSpec(LEARNED, playouts or 0, network=network)


def fuzzing_bot(policy: FuzzPolicy) -> BotSpec:
    return BotSpec(FUZZING, policy)


def thinking_bot(ruleset: Ruleset, strategy: Strategy | None, playouts: int | None) -> BotSpec:
    """With playouts it searches; otherwise it is greedy."""
    ruleset.compile_play()
    standing = (strategy and strategy.standing) or ruleset.model.special("standing")
    preferences = ruleset.program.constants(_preferences(ruleset, strategy)) if strategy else 0
    entry_point = ruleset.entry_point(standing) if standing else 0
    return BotSpec(SEARCH if playouts else GREEDY, playouts or 0, entry_point, preferences)


def _preferences(ruleset: Ruleset, strategy: Strategy) -> list[int]:
    entries = {at: note for at, note in ruleset.program.image.meanings.items() if isinstance(note, EntryLabel)}
    words: list[int] = []
    for index, line in enumerate(strategy.preferences):
        rank = len(strategy.preferences) - index if line.verb == "prefer" else AVOIDED
        condition = ruleset.entry_point(line.condition) if line.condition else 0
        for at, note in entries.items():
            for value in _values(ruleset.model, note, line.label):
                words += (at, value, rank, condition)
    return words


def _values(model: Model, entry: EntryLabel, label: str) -> Iterator[int]:
    """The value of this entry that a label stands for: NOTHING for any."""
    rest = label.removeprefix(f"{entry.label} ")
    if label == entry.label:
        yield NOTHING
    elif entry.type and entry.type.form == "piece" and rest in model.rows:
        yield model.rows[rest].index
    elif entry.type and entry.type.form == "value" and rest in model.values[entry.type.name].members:
        yield model.values[entry.type.name].members.index(rest)
    elif entry.type and entry.type.form == "flag" and rest in ("no", "yes"):
        yield int(rest == "yes")
    elif entry.type and (number := re.fullmatch(f"{'Player ' * (entry.type.form == 'player')}(-?[0-9]{{1,9}})", rest)):
        yield from [int(number[1])] * (entry.type.form in ("player", "number"))
