"""Plays a deal as usual, and then again for each card with one player made to do without it, or to take it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import attrs
import numpy as np

from interpreter.analysis.balance.runs.played_games import batch_for, record_size
from interpreter.analysis.balance.runs.seatings import Seating
from interpreter.analysis.balance.runs.tallies import GameId, Summed
from interpreter.analysis.balance.statistics.intervals import Sums
from interpreter.game.batches.batches import Trial, Way
from interpreter.game.batches.records import Numbers, Records
from interpreter.game.game import model_of

WITHOUT, FORCED = range(2)
_BROKE = 4  # the counts before it go by whether the player won as usual, plus 2 if they won in the trial
_BATCH_CELLS = 200_000


class Subject(NamedTuple):
    """The player who is experimented on."""

    seating: Seating
    seat: int


class Test(NamedTuple):
    row: int
    way: Way  # of doing without it. A card that is barred is forced too.
    subjects: frozenset[int] | None = None  # to try it on, if not on all


@attrs.frozen(eq=False)
class TrialTally(Summed):
    """By row. A deal counts towards a card only if the player could have taken it, or had it to lose."""

    deals: int
    games: int
    choices: int
    outcomes: Numbers  # and then by WITHOUT or FORCED
    tried: Numbers  # and then by subject
    seen: Numbers
    tempted: Numbers
    took: Numbers
    failures: int  # of the games that were played as usual
    first_failure: GameId | None

    def sums(self, row: int, side: int) -> Sums:
        """Wins as usual, and then in the trial."""
        columns = np.array([[outcome & 1, 1, outcome >> 1, 1] for outcome in range(_BROKE)], object)
        counts = self.outcomes[row, side, :_BROKE].astype(object)
        return Sums(int(counts.sum()), counts @ columns, columns.T @ (columns * counts[:, None]))

    def broke(self, row: int) -> int:
        return int(self.outcomes[row, :, _BROKE].sum())


class CardTrials:
    games_a_deal = 1  # and as many more as its cards need

    def __init__(self, subjects: Sequence[Subject], tests: Sequence[Test]) -> None:
        """The subjects take the deals in turn."""
        self._subjects, self._tests, game = subjects, tests, subjects[0].seating.game
        self._rows = len(model_of(game).rows)
        self.largest_batch = max(1, _BATCH_CELLS // record_size(game, (), True))

    def __call__(self, seeds: range) -> TrialTally:
        total = self._empty()
        for index in range(len(self._subjects)):
            if deals := range(
                (index - seeds.start // seeds.step) % len(self._subjects), len(seeds), len(self._subjects)
            ):
                total += self._play(index, seeds, deals)
        return total

    def _empty(self) -> TrialTally:
        by_row = ((2, _BROKE + 1), (len(self._subjects),), (), (), ())
        outcomes, tried, seen, tempted, took = (np.zeros((self._rows, *shape), np.int64) for shape in by_row)
        return TrialTally(0, 0, 0, outcomes, tried, seen, tempted, took, 0, None)

    def _play(self, index: int, seeds: range, deals: range) -> TrialTally:
        (seating, seat), tally = self._subjects[index], self._empty()
        usual = _played(seating, seeds, [Trial(deal) for deal in deals], keeps_stats=True)
        cards, won, is_sound = usual.cards(), usual.won[seat - 1, 0], usual.completed[0]
        tempted, took, declined = (each[:, 0] >> seat & 1 == 1 for each in (cards.tempted, cards.took, cards.declined))
        trials: list[Trial] = []
        for row, way, subjects in self._tests:
            ways: Mapping[Way, Numbers] = {way: is_sound & (subjects is None or index in subjects)}
            if way == Way.BARRED:
                ways = {way: took[row], Way.FORCED: declined[row]}
                for side, differs in enumerate(ways.values()):  # on the other deals, the trial is the same game
                    np.add.at(tally.outcomes[row, side], 3 * won[tempted[row] & ~differs], 1)
            trials += [Trial(deals[at], each, seat, row) for each, due in ways.items() for at in np.flatnonzero(due)]
        again = _played(seating, seeds, trials)
        at, ways_tried, _, rows = np.array(trials, int).reshape(-1, 4).T
        outcomes = np.where(again.completed[0], won[at // deals.step] + 2 * again.won[seat - 1, 0], _BROKE)
        counts = again.tried[0] | (ways_tried == Way.FORCED) | (ways_tried == Way.BARRED)
        np.add.at(tally.outcomes, (rows[counts], (ways_tried == Way.FORCED)[counts] * 1, outcomes[counts]), 1)
        np.add.at(tally.tried[:, index], rows[counts], 1)
        broken = np.flatnonzero(~is_sound).tolist()
        return attrs.evolve(
            tally,
            deals=len(deals),
            games=len(deals) + len(trials),
            choices=int(usual.choices.sum() + again.choices.sum()),
            seen=np.count_nonzero(cards.seen[:, 0], axis=1),
            tempted=tempted.sum(axis=1),
            took=took.sum(axis=1),
            failures=len(broken),
            first_failure=GameId(seeds[deals[broken[0]]], index) if broken else None,
        )


def _played(seating: Seating, seeds: range, trials: Sequence[Trial], keeps_stats: bool = False) -> Records:
    batch = batch_for(seating, (), keeps_stats)
    batch.follows_lead = False
    return batch.records(seeds, trials)
