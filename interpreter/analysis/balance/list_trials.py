"""Plays deck lists against a field, all on the same deals."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from interpreter.analysis.balance.deck_breeding import Copies
from interpreter.analysis.balance.deck_field import Field
from interpreter.analysis.balance.played_games import batch_for
from interpreter.analysis.balance.seatings import Player, Seating
from interpreter.analysis.balance.tournaments import points
from interpreter.game.records import Numbers, Records

Pilots = tuple[Player, Player]  # of the list, and of the field
Entry = tuple[Copies, Sequence[Pilots]]


class Score(NamedTuple):
    """By pair of pilots, and then by deal."""

    points: Numbers
    possible: Numbers
    choices: int


class ListTrials:
    """What a pool hands it as seeds are the numbers of its lists. Each pair of pilots has its share of the deals."""

    largest_batch = 16

    def __init__(self, field: Field, entries: Sequence[Entry], deals: range) -> None:
        self._field, self._entries, self._deals = field, entries, deals
        self.games_a_deal = len(deals) * len(field.tables())

    def __call__(self, seeds: range) -> list[Score]:
        return [self._score(*self._entries[number]) for number in seeds]

    def _score(self, copies: Copies, pilots: Sequence[Pilots]) -> Score:
        share, choices = len(self._deals) // len(pilots), 0
        won, possible = np.zeros((2, len(pilots), share), int)
        for table, seats in self._field.tables():
            for index, (own, theirs) in enumerate(pilots):
                batch = batch_for(Seating(table.game, tuple(own if is_new else theirs for is_new in seats), (), ()))
                batch.edit, deals = functools.partial(table.code_with, copies), self._deals[index * share :][:share]
                played = Records(len(seats), deals, [batch.play(deals)], batch.record_size)
                won[index] += points(played, [seats])[0]
                possible[index] += 2 * played.completed[0]
                choices += int(played.choices.sum())
        return Score(won, possible, choices)
