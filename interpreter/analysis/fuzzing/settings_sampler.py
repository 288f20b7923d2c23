"""Chooses the settings to try next."""

import random
from collections import deque
from collections.abc import Iterator
from itertools import count
from typing import Any

from interpreter.analysis.fuzzing.deck_lists import new_list
from interpreter.analysis.fuzzing.settings_space import Changes, Knob, Space
from interpreter.language.model.declarations import DeckList

_TRIES_FOR_SOMETHING_NEW = 30
_LISTS_KEPT = 20


class Wanderer:
    def __init__(self, space: Space, seed: int) -> None:
        self._space = space
        self._random = random.Random(seed)
        self._tried: set[int] = set()
        self._promising: list[Changes] = []
        self._legal_lists: dict[str, deque[DeckList]] = {knob.name: deque(maxlen=_LISTS_KEPT) for knob in space.knobs}

    def __iter__(self) -> Iterator[Changes]:
        """The game as written, often; each variant and each far value alone; and combinations, for ever."""
        alone = deque(self._space.changes({knob: knob.values[-1]}) for knob in self._space.knobs if knob.values)
        for turn in count():
            if turn % 8 == 0 or not self._space.knobs:
                changes: Changes = ()
            elif turn % 2 and alone:
                changes = alone.popleft()
            elif turn % 4 == 1 and self._promising:
                changes = self._near(self._random.choice(self._promising))
            else:
                changes = self._untried()
            self._tried.add(hash(changes))
            yield changes

    def learn(self, changes: Changes, reached_more: bool) -> None:
        """Of settings that the rules accepted."""
        if reached_more:
            self._promising.append(changes)
        for knob, value in changes:
            if isinstance(value, DeckList):
                self._legal_lists[knob.name].append(value)

    def _near(self, changes: Changes) -> Changes:
        knob = self._random.choice(self._space.knobs)
        return self._space.changes(dict(changes) | ({knob: self._value(knob)} if self._random.random() < 0.5 else {}))

    def _untried(self) -> Changes:
        for _ in range(_TRIES_FOR_SOMETHING_NEW):
            # None gives every combination the same chance; the others favour those with few changes.
            share = self._random.choice([None, None, 0.5, 0.2])
            turned = [
                knob
                for knob in self._space.knobs
                if self._random.random() < (share or max(0.5, 1 - 1 / (len(knob.values) + 1)))
            ]
            changes = self._space.changes({knob: self._value(knob) for knob in turned})
            if hash(changes) not in self._tried:
                break
        return changes

    def _value(self, knob: Knob) -> Any:
        if knob.sort == "deck" and (not knob.values or self._random.random() < 0.6):
            return new_list(self._space.game._model, knob, self._random, self._legal_lists[knob.name])
        if isinstance(knob.usual, int) and self._random.random() < 0.25:
            return self._random.choice([min(knob.values), max(knob.values)])
        return self._random.choice(knob.values)
