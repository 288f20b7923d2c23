"""Plays deck lists against a field, all on the same deals."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import attrs
import numpy as np

from interpreter.analysis.balance.decks.contenders import arrangements, seater_for, sides
from interpreter.analysis.balance.decks.deck_breeding import Copies
from interpreter.analysis.balance.decks.deck_field import Field
from interpreter.analysis.balance.decks.tournaments import points
from interpreter.analysis.balance.runs.panels import Panel
from interpreter.analysis.balance.runs.played_games import batch_for, play_one
from interpreter.analysis.balance.runs.seatings import Player, Seating
from interpreter.analysis.worker_pool import MOST_GAMES, WorkerPool, deals
from interpreter.game.batches.records import Numbers
from interpreter.game.state import RuleFailure

Pilots = tuple[Player, Player]  # of the list, and of the field
Entry = tuple[Copies, Sequence[Pilots]]


class Score(NamedTuple):
    """By pair of pilots, and then by deal."""

    points: Numbers
    possible: Numbers
    choices: int
    failures: int
    first_failure: tuple[int, int, int] | None  # its table, its pair of pilots and its seed


class Breakage(NamedTuple):
    """The games in which the rules broke, and the first of them."""

    games: int
    copies: Copies
    rival: str
    failure: RuleFailure | None


class Bench:
    """Tries lists, each time on deals that it has not used."""

    def __init__(self, field: Field, pool: WorkerPool) -> None:
        self.field, self.pool, self._failures = field, pool, 0
        self._first_failure: tuple[Copies, Pilots, int, int] | None = None  # with its table and its seed
        self.start(0)

    def start(self, seed: int) -> None:
        """Afresh, but for the games that broke."""
        self.breeder, self._deals = self.field.breeder(seed + 1), deals(seed, MOST_GAMES, 1)
        self.games = self.choices = 0

    def players(self, panel: Panel) -> list[Player]:
        """One for each member."""
        return [member[0].players[0] for member in panel.seated([self.field.seating()])]

    def scores(self, entries: Sequence[Entry], games: float, task: str) -> list[Score]:
        """Of about so many games for each. Fewer than the entries, if it is stopped."""
        pairs = len(entries[0][1]) if entries else 1
        count = max(1, round(games / len(self.field.tables()) / pairs)) * pairs
        job, self._deals = _ListTrials(self.field, entries, self._deals[:count]), self._deals[count:]
        scores = self.pool.total(job, range(len(entries)), task)
        self.games += len(scores) * job.games_a_deal
        for (copies, pilots), score in zip(entries, scores, strict=False):
            self.choices += score.choices
            self._failures += score.failures
            if score.first_failure and not self._first_failure:
                table, pair, seed = score.first_failure
                self._first_failure = copies, pilots[pair], table, seed
        return scores

    def breakage(self) -> Breakage | None:
        if not self._first_failure:
            return None
        (copies, pilots, table, seed), field = self._first_failure, self.field
        rival, turn = divmod(table, len(arrangements(field.game.players)))
        pair = field.contender(copies), field.rivals[rival]
        seating, seats = sides(seater_for(field.game, pair), *pair, turn)[0]
        failure = play_one(attrs.evolve(seating, players=_seated(pilots, seats)), seed)[1]
        return Breakage(self._failures, copies, field.rivals[rival].name, failure)


def _seated(pilots: Pilots, seats: Sequence[bool]) -> tuple[Player, ...]:
    return tuple(pilots[not is_new] for is_new in seats)


class _ListTrials:
    """What a pool hands it as seeds are the numbers of its lists. Each pair of pilots has its share of the deals."""

    largest_batch = 16

    def __init__(self, field: Field, entries: Sequence[Entry], deals: range) -> None:
        self._field, self._entries, self._deals = field, entries, deals
        self.games_a_deal = len(deals) * len(field.tables())

    def __call__(self, seeds: range) -> list[Score]:
        return [self._score(*self._entries[number]) for number in seeds]

    def _score(self, copies: Copies, pilots: Sequence[Pilots]) -> Score:
        share, choices, broken = len(self._deals) // len(pilots), 0, list[tuple[int, int, int]]()
        won, possible = np.zeros((2, len(pilots), share), int)
        for number, (table, seats) in enumerate(self._field.tables()):
            for index, pair in enumerate(pilots):
                batch = batch_for(Seating(table.game, _seated(pair, seats), (), ()))
                batch.edit = functools.partial(table.code_with, copies)
                played = batch.records(self._deals[index * share :][:share])
                won[index] += points(played, [seats])[0]
                possible[index] += 2 * played.completed[0]
                choices += int(played.choices.sum())
                broken += [(number, index, played.seeds[at]) for at in np.flatnonzero(~played.completed[0])]
        return Score(won, possible, choices, len(broken), next(iter(broken), None))
