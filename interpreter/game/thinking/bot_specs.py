"""A bot as the machine takes it."""

import re
from array import array
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from interpreter.engine.bots.fuzz_policies import FuzzPolicy
from interpreter.engine.bots.preferences import AVOIDED
from interpreter.engine.compiler.layout.image import EntryLabel
from interpreter.engine.machine.instructions.tuples import with_name
from interpreter.engine.machine.state.layout import NOTHING, Entry, Part
from interpreter.engine.worlds.workspace import FUZZING, GREEDY, LEARNED, RANDOM, SEARCH
from interpreter.game.ruleset import Ruleset
from interpreter.game.story.log_reader import BETWEEN_MEMBERS, tuple_label
from interpreter.language.model.declarations import Model, Strategy
from interpreter.language.model.types import Type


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
            for value, part in _meanings(ruleset, at, note, line.label):
                words += (at, value, rank, condition, part)
    return words


def _meanings(ruleset: Ruleset, at: int, entry: EntryLabel, label: str) -> Iterator[tuple[int, int]]:
    """Each value of this entry that a label stands for, or NOTHING for any; with the part of a tuple that it is in."""
    model, rest = ruleset.model, label.removeprefix(f"{entry.label} ")
    if label == entry.label:
        yield NOTHING, 0
    elif entry.type and (value := _value(model, entry.type, rest)) is not None:
        yield value, 0
    elif entry.parts:
        first = ruleset.program.image.words[at + Entry.PARTS] + 1
        for index, (_, of) in enumerate(entry.parts):
            if (value := _value(model, of.of or of, rest)) is not None:
                yield value, first + index * Part.SIZE
        yield from ((reduce(with_name, names, 0), 0) for names in _tuples(model, entry.parts, rest))


def _tuples(model: Model, parts: Sequence[tuple[str, Type]], text: str) -> Iterator[list[int]]:
    """The ways to read a whole label."""
    (_, of), *more = parts
    link = tuple_label(["", more[0][0]], ["", ""]) if more else ""
    for end in [found.start() for found in re.finditer(re.escape(link), text)] if more else [len(text)]:
        names = [text[:end]] if not of.is_group else [] if text[:end] == "none" else text[:end].split(BETWEEN_MEMBERS)
        values = [value for name in names if (value := _value(model, of.of or of, name)) is not None]
        if len(values) == len(names):
            rests = _tuples(model, more, text[end + len(link) :]) if more else [[]]
            yield from ([len(values)] * of.is_group + values + rest for rest in rests)


def _value(model: Model, of: Type, text: str) -> int | None:
    if of.form == "piece":
        return model.rows[text].index if text in model.rows else None
    if of.form in ("value", "flag"):
        members = model.values[of.name].members if of.form == "value" else ["no", "yes"]
        return members.index(text) if text in members else None
    number = re.fullmatch(f"{'Player ' * (of.form == 'player')}(-?[0-9]{{1,9}})", text)
    return int(number[1]) if number and of.form in ("player", "number") else None
