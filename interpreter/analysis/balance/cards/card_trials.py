"""Plays a deal as usual, and then again for each card or action, with one change for one player."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import attrs
import numpy as np

from interpreter.analysis.balance.runs.played_games import batch_for, record_size
from interpreter.analysis.balance.runs.scores import scores
from interpreter.analysis.balance.runs.seatings import Seating
from interpreter.analysis.balance.runs.tallies import GameId, Summed
from interpreter.analysis.balance.statistics.intervals import Sums
from interpreter.game.batches.actions import entries_called
from interpreter.game.batches.batches import Trial, Way
from interpreter.game.batches.records import Numbers, Records
from interpreter.game.game import model_of, ruleset_of

_BATCH_CELLS = 200_000
NO_DEALS = Sums.of([np.zeros(0, int)] * 4)


class Subject(NamedTuple):
    """The player who is experimented on."""

    seating: Seating
    seat: int


class Test(NamedTuple):
    """What is barred is also forced. With `stand_ins` the card is swapped for one of those, and is not barred."""

    rows: tuple[int, ...] = ()  # one card, or two that are barred together
    action: str = ""
    stand_ins: tuple[int, ...] = ()
    subjects: frozenset[int] | None = None  # to try it on, if not on all

    @property
    def bars_one_card(self) -> bool:
        """Then the usual game shows whether a trial would bite."""
        return len(self.rows) == 1 and not self.stand_ins

    @property
    def ways(self) -> tuple[Way, ...]:
        return (Way.SWAPPED,) if self.stand_ins else (Way.BARRED, Way.FORCED)


@attrs.frozen(eq=False)
class TrialTally(Summed):
    """A deal counts towards a test only if the player could have taken the card or action, or got the card."""

    deals: int
    games: int
    choices: int
    usual: Sums  # the player's score
    sums: dict[tuple[Test, Way], Sums]  # the score as usual, and then in the trial
    broke: Counter[Test]
    counted: Counter[tuple[Test, int]]  # deals, by subject
    took: Counter[Test]
    shifts: dict[Test, Numbers]  # by row: how much more often it was taken in the games in which this was barred
    # By row
    seen: Numbers
    tempted: Numbers
    chances: Numbers  # the choices at which it could be gained
    failures: int  # of the games that were played as usual
    first_failure: GameId | None


class CardTrials:
    games_a_deal = 1  # and as many more as its tests need

    def __init__(
        self, subjects: Sequence[Subject], tests: Sequence[Test], most_choices: int = 0, follows_shifts: bool = False
    ) -> None:
        """The subjects take the deals in turn. A trial that passes `most_choices` has broken the game."""
        self._subjects, self._tests, game = subjects, tests, subjects[0].seating.game
        self._rows, self._most_choices, self._follows_shifts = len(model_of(game).rows), most_choices, follows_shifts
        self.largest_batch = max(1, _BATCH_CELLS // record_size(game, (), True) // (len(tests) * follows_shifts or 1))

    def __call__(self, seeds: range) -> TrialTally:
        total, size = self._empty(), len(self._subjects)
        for index in range(size):
            if deals := range((index - seeds.start // seeds.step) % size, len(seeds), size):
                total += self._play(index, seeds, deals)
        return total

    def _empty(self) -> TrialTally:
        none = np.zeros(self._rows, np.int64)
        return TrialTally(0, 0, 0, NO_DEALS, {}, Counter(), Counter(), Counter(), {}, none, none, none, 0, None)

    def _play(self, index: int, seeds: range, deals: range) -> TrialTally:
        (seating, seat), tally = self._subjects[index], self._empty()
        usual = _played(seating, seeds, [Trial(deal) for deal in deals], keeps_stats=True)
        cards, is_sound, (before, unit) = usual.cards(), usual.completed[0], scores(seating.game, usual, seat)
        tempted, took, declined = (each[:, 0] >> seat & 1 == 1 for each in (cards.tempted, cards.took, cards.declined))
        tests = [each for each in self._tests if each.subjects is None or index in each.subjects]
        # On the deals that are not due, the trial would be the same game.
        differs = {Way.BARRED: took, Way.FORCED: declined}
        due = {
            (test, way): np.flatnonzero(differs[way][test.rows[0]] if test.bars_one_card else is_sound)
            for test in tests
            for way in test.ways
        }
        trials = [
            each
            for (test, way), at in due.items()
            for each in _trials(self._subjects[index], test, way, seeds, deals, at)
        ]
        again = _played(seating, seeds, trials, self._follows_shifts, self._most_choices)
        after, has_broken = scores(seating.game, again, seat)[0], ~again.completed[0]
        if self._most_choices:
            has_broken |= again.ended("unfinished")[0] & (again.choices[0] < ruleset_of(seating.game).limits.choices)
        places = dict(zip(due, np.split(np.arange(len(trials)), np.cumsum(list(map(len, due.values())))), strict=False))
        taken = again.cards().taken[:, 0] if self._follows_shifts else None

        def spread(values: Numbers, otherwise: Numbers, test: Test, way: Way) -> Numbers:
            by_deal = otherwise.copy()
            by_deal[due[test, way]] = values[places[test, way]]
            return by_deal

        never = np.zeros_like(is_sound)
        for test in tests:
            has_bitten = [spread(again.tried[0], never, test, way) for way in test.ways]
            counts = tempted[test.rows[0]] if test.bars_one_card else has_bitten[-1]
            tally.counted[test, index] = int(counts.sum())
            tally.took[test] = int((took[test.rows[0]] if test.bars_one_card else has_bitten[0]).sum())
            for way in test.ways:
                is_broken = spread(has_broken, never, test, way) & counts
                kept, units = counts & ~is_broken, np.full(len(deals), unit)
                tally.broke[test] += int(is_broken.sum())
                tally.sums[test, way] = Sums.of(
                    [x[kept] for x in (before, units, spread(after, before, test, way), units)]
                )
            if taken is not None and not test.stand_ins:
                barred = test, Way.BARRED
                tally.shifts[test] = (taken[:, places[barred]] - cards.taken[:, 0, due[barred]]).sum(axis=1)
        broken, sound = np.flatnonzero(~is_sound).tolist(), before[is_sound]
        return attrs.evolve(
            tally,
            deals=len(deals),
            games=len(deals) + len(trials),
            choices=int(usual.choices.sum() + again.choices.sum()),
            usual=Sums.of([sound, np.full_like(sound, unit)] * 2),
            seen=np.count_nonzero(cards.seen[:, 0], axis=1),
            tempted=tempted.sum(axis=1),
            chances=cards.for_taking[:, 0].sum(axis=1),
            failures=len(broken),
            first_failure=GameId(seeds[deals[broken[0]]], index) if broken else None,
        )


def _trials(subject: Subject, test: Test, way: Way, seeds: range, deals: range, due: Numbers) -> Iterator[Trial]:
    entries = entries_called(ruleset_of(subject.seating.game), test.action) if test.action else 0
    for deal in (deals[at] for at in due.tolist()):
        if test.action:
            yield Trial(deal, way, subject.seat, other=entries)
        elif test.stand_ins:  # by a number that has nothing in common with the turns of subjects and members
            stand_in = test.stand_ins[seeds[deal] * 2654435761 % 1000003 % len(test.stand_ins)]
            yield Trial(deal, way, subject.seat, test.rows[0], stand_in)
        else:
            yield Trial(deal, way, subject.seat, *test.rows)


def _played(
    seating: Seating, seeds: range, trials: Sequence[Trial], keeps_stats: bool, most_choices: int = 0
) -> Records:
    batch = batch_for(seating, (), keeps_stats)
    batch.follows_lead = False
    if most_choices:
        batch.stop_after(min(most_choices, ruleset_of(seating.game).limits.choices))
    return batch.records(seeds, trials)
