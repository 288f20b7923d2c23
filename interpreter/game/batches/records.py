"""What the machine writes down of each game in a batch, as NumPy arrays."""

from array import array
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from interpreter.engine.jobs import batch
from interpreter.engine.jobs.batch import Record
from interpreter.engine.jobs.card_stats import Card, Picks, Stats
from interpreter.engine.machine.state import memory
from interpreter.engine.machine.state.codes import Outcome, Status
from interpreter.engine.machine.state.layout import NOTHING, WAITING
from interpreter.game.position import Position
from interpreter.game.ruleset import Ruleset

Numbers = NDArray[Any]


class CardRecords(NamedTuple):
    """By row, and then by game. Sets of seats come first, and then counts of choices."""

    seen: Numbers
    had: Numbers
    opened: Numbers  # had by their first choice
    tempted: Numbers  # could have gained it
    took: Numbers
    declined: Numbers  # at their first chance
    for_taking: Numbers
    taken: Numbers
    for_playing: Numbers  # named by an offer that would not gain it
    played: Numbers


class Records:
    """The same seeds, played in several batches. Each array is by batch and then by seed."""

    def __init__(self, seats: int, seeds: range, batches: Sequence["array[int]"], size: int, measures: int = 0) -> None:
        self.seats, self.seeds = seats, seeds
        by_game = np.reshape([np.frombuffer(each, np.int32) for each in batches], (len(batches), len(seeds), size))
        fields = np.ascontiguousarray(by_game.transpose(2, 0, 1))
        self.completed: Numbers = fields[Record.STATUS] == int(Status.OVER)  # the rules did not break
        self.choices, self.turns, self.offered = fields[[Record.CHOICES, Record.TURNS, Record.OFFERED]]
        self.first_player, self.stopped_at = fields[Record.FIRST_PLAYER], fields[Record.STOPPED_AT]
        self.blind: Numbers = fields[Record.BLIND]  # choices that a bot had to make without thinking ahead
        self.tried: Numbers = fields[Record.TRIED] != 0  # its trial made a difference, or a forced card came up
        self.winners, self._outcome = fields[Record.WINNERS], fields[Record.OUTCOME]
        self.won = self.by_seat(self.winners) & self.completed
        self.payoffs, self.measures, self._stats = np.split(fields[Record.PAYOFFS :], [seats, seats + measures])

    def by_seat(self, masks: Numbers) -> Numbers:
        return np.array([masks & (1 << seat) != 0 for seat in range(1, self.seats + 1)])

    def ended(self, outcome: Literal["win", "tie", "loss", "unfinished"]) -> Numbers:
        found: Numbers = (self._outcome == int(Outcome[outcome.upper()])) & self.completed
        return found

    def has_measure(self, index: int) -> Numbers:
        found: Numbers = self.completed & (self.measures[index] != NOTHING)
        return found

    def lead_changes(self) -> Numbers:
        found: Numbers = self._stats[Stats.LEAD_CHANGES]
        return found

    def leaders_at(self, tenths: int) -> Numbers:
        """The seats that led as the nearest turn to that point began; none if all were level."""
        turns, halvings = self._stats[Stats.TURNS].astype(np.int64), self._stats[Stats.HALVINGS]
        nearest = np.minimum(((turns * tenths >> halvings) + 5) // 10, np.maximum(turns - 1, 0) >> halvings)
        found: Numbers = np.take_along_axis(self._stats, (Stats.TRACE + nearest)[None], 0)[0]
        return found

    def cards(self) -> CardRecords:
        stats, size = self._stats[Stats.CARDS :], Card.SIZE
        cards = stats.reshape(len(stats) // size, size, *self.completed.shape) * self.completed
        picks = (at + part for at in (Card.GAINING, Card.PLAYING) for part in (Picks.OFFERED, Picks.CHOSEN))
        return CardRecords(*(cards[:, part] for part in (*range(Card.GAINING), *picks)))


class Recorder:
    """Writes the same record for a game that is played from Python."""

    def __init__(self, ruleset: Ruleset) -> None:
        self._ruleset, self._record = ruleset, memory.zeros(batch.stats_offset(ruleset.program.code, 0))

    def before_choice(self, position: Position) -> None:
        batch.record_choice(self._ruleset.program.code, position.cells, self._record, 0)

    def finish(self, position: Position, measures: Sequence[str]) -> "array[int]":
        batch.record_result(self._ruleset.program.code, position.cells, self._record, 0)
        for text in measures:
            scratch = position.entering(self._ruleset.question(text))
            self._record.append(scratch.answer if position.result(None) and scratch.advance(WAITING) else NOTHING)
        return self._record
