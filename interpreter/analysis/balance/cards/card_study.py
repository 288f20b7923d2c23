"""Tries every card, in rounds that double. Each round plays only for the cards whose verdict is still open."""

from collections.abc import Collection, Sequence
from operator import add

import attrs
import numpy as np

from interpreter.analysis.balance.cards.card_trials import FORCED, WITHOUT, CardTrials, Subject, Test, TrialTally
from interpreter.analysis.balance.cards.card_verdicts import Evidence, How, Worth, margin_for, worth
from interpreter.analysis.balance.runs.commands import Commands
from interpreter.analysis.balance.runs.panels import Panel, by_member, cost_of_a_choice, together
from interpreter.analysis.balance.runs.played_games import play_one
from interpreter.analysis.balance.runs.seatings import Seating
from interpreter.analysis.balance.runs.trust import Trust
from interpreter.analysis.worker_pool import MOST_GAMES, WorkerPool, deals
from interpreter.game.batches.batches import Way
from interpreter.game.game import Game, model_of
from interpreter.game.state import RuleFailure
from interpreter.language.model.declarations import Row
from interpreter.support.english import counted

_USUAL_WORK = 18_000_000  # choices by the learned bot
_ROUNDS, _ROUNDS_TO_TURN_UP = 10, 3
_SURVEY_DEALS, _FIRST_DEALS = 120, 360  # by all members together
_COST_OF_A_GAME = 10  # besides its choices
_HOW: dict[Way, How] = {Way.BARRED: "barred", Way.REMOVED: "removed", Way.UNDRAWN: "not drawn"}


@attrs.frozen
class Budget:
    """So many games; or, with none, so much work."""

    games: int | None = None
    work: float = _USUAL_WORK

    def share(self, part: float) -> "Budget":
        return Budget(self.games and max(1, int(self.games * part)), self.work * part)


@attrs.frozen
class CardStudy:
    game: Game
    bots: tuple[str, ...]
    seed: int
    cards: tuple[Worth, ...]
    games: int
    trainings: int  # whose differences the intervals allow for; 0 for bots that are not trained
    failures: int  # of the games that were played as usual
    failure: RuleFailure | None  # the first
    trust: Trust = attrs.Factory(Trust)
    commands: Commands = attrs.Factory(Commands)
    # In place of `cards`: one card, at each value of one of its cells
    cell: str = ""
    by_value: tuple[tuple[object, Worth], ...] = ()

    @property
    def margin(self) -> float:
        return margin_for(self.game.players)


def every_seat(seating: Seating) -> list[Subject]:
    return [Subject(seating, seat) for seat in range(1, seating.game.players + 1)]


def study(
    subjects: Sequence[Subject], panel: Panel, budget: Budget, seed: int, pool: WorkerPool,
    only: Collection[str] | None = None, studies: int = 1,
) -> CardStudy:  # fmt: skip
    """Of all cards, or `only` those named. The intervals of so many `studies` hold together."""
    first = subjects[0].seating
    rows = [row for row in model_of(first.game).rows.values() if only is None or row.name in only]
    run = _Run(subjects, panel, budget, seed, pool)
    tests, found = run.first_tests(rows), dict[int, Worth]()
    size, at_once = _FIRST_DEALS, studies * 2 * _ROUNDS * max(1, int(np.count_nonzero(run.total.seen[list(tests)])))
    for number in range(1, _ROUNDS + 1):
        waiting = [test for row, test in tests.items() if row not in found or not found[row].is_settled]
        are_absent = number > _ROUNDS_TO_TURN_UP and all(found[test.row].doubt == "never tried" for test in waiting)
        task = f"Round {number}: {counted(len(waiting), 'card')} to judge"
        if not waiting or are_absent or not run.play(waiting, size, task):
            break
        for row in rows:
            if (test := tests[row.index]) in waiting:
                found[row.index] = worth(
                    row, _HOW[test.way], run.evidence(test), panel, margin_for(first.game.players), at_once
                )
                if found[row.index].doubt == "never tried" and test.way != Way.BARRED:
                    tests[row.index] = Test(row.index, Way.BARRED)  # which costs nothing until it is on offer
        size = run.total.deals
    cards = tuple(found.get(row.index, Worth(row, _HOW[tests[row.index].way])) for row in rows)
    if model_of(first.game).special("payoff"):
        cards = tuple(card.in_a_game_of_payoffs() for card in cards)
    total, trainings = run.total, panel.size * (panel.size > 1)
    return CardStudy(first.game, first.bots, seed, cards, total.games, trainings, total.failures, run.failure())


class _Run:
    def __init__(self, subjects: Sequence[Subject], panel: Panel, budget: Budget, seed: int, pool: WorkerPool) -> None:
        self._members = [
            [Subject(seating, subject.seat) for seating, subject in zip(member, subjects, strict=True)]
            for member in panel.seated([subject.seating for subject in subjects])
        ]
        self._budget, self._pool, self._seeds = budget, pool, deals(seed, MOST_GAMES, 1)
        self._cost = cost_of_a_choice(self._members[0][0].seating)
        self.tallies = [CardTrials(member, ())(range(0)) for member in self._members]

    @property
    def total(self) -> TrialTally:
        return together(self.tallies)

    def first_tests(self, rows: Sequence[Row]) -> dict[int, Test]:
        """A few games show which cards can be taken, and which are in whose deck."""
        subjects = len(self._members[0])
        self.play((), _SURVEY_DEALS, "Looking at the cards", 0.1)
        total = self.total
        held = [row.index for row in rows if total.seen[row.index] and not total.tempted[row.index]]
        self.play([Test(row, Way.REMOVED) for row in held], subjects * len(self._members), "Looking at the decks", 0.2)
        tests = {row.index: Test(row.index, Way.BARRED) for row in rows}
        for row, tried in zip(held, self.total.tried[held], strict=True):
            holders = frozenset(np.flatnonzero(tried).tolist())
            tests[row] = Test(row, Way.REMOVED, holders) if holders else Test(row, Way.UNDRAWN)
        return tests

    def play(self, tests: Sequence[Test], wanted: int, task: str, share: float = 1.0) -> bool:
        """So many deals, or as many as this share of what is left of the budget pays for. False for none."""
        members, subjects, total = len(self._members), len(self._members[0]), self.total
        affordable = share * self._games_left() / self._games_a_deal(tests)
        each = int(min(wanted, affordable)) // (members * subjects) * subjects
        if not each and not (share < 1 or not total.outcomes.any()):
            return False
        each = max(each, subjects) * members
        seeds, self._seeds = self._seeds[:each], self._seeds[each:]
        played = by_member([CardTrials(member, tests) for member in self._members], seeds, self._pool, task)
        self._pool.games += sum(tally.games - tally.deals for tally in played)
        self.tallies = list(map(add, self.tallies, played))
        return any(tally.deals for tally in played)

    def evidence(self, test: Test) -> Evidence:
        row, sides = test.row, [WITHOUT, FORCED] if test.way == Way.BARRED else [WITHOUT]
        tempted, took = (sum(int(getattr(each, part)[row]) for each in self.tallies) for part in ("tempted", "took"))
        sums = [[tally.sums(row, side) for tally in self.tallies] for side in sides]
        return Evidence(sums, sum(tally.broke(row) for tally in self.tallies), took / tempted if tempted else None)

    def _games_left(self) -> float:
        total = self.total
        if self._budget.games:
            return self._budget.games - total.games
        cost = _COST_OF_A_GAME + self._cost * (total.choices / total.games if total.games else 100)
        return self._budget.work / cost - total.games

    def _games_a_deal(self, tests: Sequence[Test]) -> float:
        """About the most that it will take."""
        total, subjects, games = self.total, len(self._members[0]), 1.0
        for row, way, holders in tests:
            if way == Way.BARRED:
                games += (total.tempted[row] + total.took[row]) / max(1, total.deals)
            else:
                games += len(holders) / subjects if holders else 1
        return games

    def failure(self) -> RuleFailure | None:
        for member, tally in zip(self._members, self.tallies, strict=True):
            if tally.first_failure:
                seed, subject = tally.first_failure
                return play_one(member[subject].seating, seed)[1]
        return None
