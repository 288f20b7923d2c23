"""Chooses the settings to try next."""

import random
from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import count
from typing import Any

from interpreter.analysis.fuzzing.deck_lists import new_list
from interpreter.analysis.fuzzing.settings_space import Changes, SettingsSpace
from interpreter.analysis.parameters import Parameter
from interpreter.game.game import model_of
from interpreter.language.model.declarations import DeckList

_TRIES_FOR_SOMETHING_NEW = 30
_LISTS_KEPT = 20


class SettingsSampler:
    def __init__(self, space: SettingsSpace, seed: int) -> None:
        self._space = space
        self._random = random.Random(seed)
        self._tried: set[int] = set()
        self._promising: list[Changes] = []
        self._legal_lists = defaultdict[str, deque[DeckList]](lambda: deque(maxlen=_LISTS_KEPT))

    def __iter__(self) -> Iterator[Changes]:
        """The game as written, often; each variant and each far value alone; and combinations, for ever."""
        alone = deque(
            self._space.changes({parameter: parameter.values[-1]})
            for parameter in self._space.parameters
            if parameter.values
        )
        for turn in count():
            if turn % 8 == 0 or not self._space.parameters:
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
        for parameter, value in changes:
            if isinstance(value, DeckList):
                self._legal_lists[parameter.name].append(value)

    def _near(self, changes: Changes) -> Changes:
        parameter = self._random.choice(self._space.parameters)
        return self._space.changes(
            dict(changes) | ({parameter: self._value(parameter)} if self._random.random() < 0.5 else {})
        )

    def _untried(self) -> Changes:
        for _ in range(_TRIES_FOR_SOMETHING_NEW):
            # None gives every combination the same chance; the others favour those with few changes.
            share = self._random.choice([None, None, 0.5, 0.2])
            turned = [
                parameter
                for parameter in self._space.parameters
                if self._random.random() < (share or max(0.5, 1 - 1 / (len(parameter.values) + 1)))
            ]
            changes = self._space.changes({parameter: self._value(parameter) for parameter in turned})
            if hash(changes) not in self._tried:
                break
        return changes

    def _value(self, parameter: Parameter) -> Any:
        if parameter.sort == "deck" and (not parameter.values or self._random.random() < 0.6):
            return new_list(model_of(self._space.game), parameter, self._random, self._legal_lists[parameter.name])
        if isinstance(parameter.usual, int) and self._random.random() < 0.25:
            return self._random.choice([min(parameter.values), max(parameter.values)])
        return self._random.choice(parameter.values)
