"""Plays trials in rounds, each on new deals, until a budget is spent."""

from collections.abc import Sequence
from operator import add

import attrs

from interpreter.analysis.balance.cards.card_trials import NO_DEALS, CardTrials, Subject, Test, TrialTally
from interpreter.analysis.balance.cards.card_verdicts import Evidence
from interpreter.analysis.balance.runs.panels import Panel, by_member, cost_of_a_choice, together
from interpreter.analysis.balance.runs.played_games import play_one
from interpreter.analysis.balance.runs.scores import Scale
from interpreter.analysis.balance.runs.seatings import Seating
from interpreter.analysis.worker_pool import MOST_GAMES, WorkerPool, deals
from interpreter.game.game import model_of
from interpreter.game.state import RuleFailure

_USUAL_WORK = 18_000_000  # choices by the learned bot
_COST_OF_A_GAME = 10  # besides its choices
_SURVEY_DEALS = 120  # by all members together
_DRAGGED, _SHORT_GAME = 10, 100  # times the usual choices, and the fewest that are taken as usual


@attrs.frozen
class Budget:
    """So many games; or, with none, so much work."""

    games: int | None = None
    work: float = _USUAL_WORK

    def share(self, part: float) -> "Budget":
        return Budget(self.games and max(1, int(self.games * part)), self.work * part)


def every_seat(*seatings: Seating) -> list[Subject]:
    """Trials go by the cards' places in the game, so a seating whose lists bring other cards is left out."""
    alike = [each for each in seatings if list(model_of(each.game).rows) == list(model_of(seatings[0].game).rows)]
    return [Subject(seating, seat) for seating in alike for seat in range(1, seating.game.players + 1)]


class TrialRun:
    """It begins with a few games as usual."""

    def __init__(self, subjects: Sequence[Subject], panel: Panel, budget: Budget, seed: int, pool: WorkerPool) -> None:
        self._members = [
            [Subject(seating, subject.seat) for seating, subject in zip(member, subjects, strict=True)]
            for member in panel.seated([subject.seating for subject in subjects])
        ]
        self._budget, self._pool, self._seeds = budget, pool, deals(seed, MOST_GAMES, 1)
        self._cost, self._most_choices = cost_of_a_choice(self._members[0][0].seating), 0
        self.tallies = [CardTrials(member, ())(range(0)) for member in self._members]
        self.total: TrialTally = together(self.tallies)
        self.panel, self.subjects, self._dealt = panel, len(subjects), dict[Test, int]()
        self.play((), _SURVEY_DEALS, "Looking at the game", 0.1)
        self._most_choices = _DRAGGED * max(_SHORT_GAME, self.total.choices // max(1, self.total.games))
        self.scale = Scale.of(subjects[0].seating.game, self.total.usual)

    def play(
        self, tests: Sequence[Test], wanted: int, task: str, share: float = 1.0, follows_shifts: bool = False
    ) -> bool:
        """So many deals, or as many as this share of what is left of the budget pays for. False for none."""
        members, affordable = len(self._members), share * self._games_left() / self._games_a_deal(tests)
        each = int(min(wanted, affordable)) // (members * self.subjects) * self.subjects
        if not each and all(test in self._dealt for test in tests) and self.total.deals:
            return False
        each = max(each, self.subjects) * members
        seeds, self._seeds = self._seeds[:each], self._seeds[each:]
        jobs = [CardTrials(member, tests, self._most_choices, follows_shifts) for member in self._members]
        played = by_member(jobs, seeds, self._pool, task)
        self._pool.games += sum(tally.games - tally.deals for tally in played)
        self.tallies, dealt = list(map(add, self.tallies, played)), sum(tally.deals for tally in played)
        self.total = together(self.tallies)
        self._dealt |= {test: self.dealt(test) + dealt for test in tests}
        return dealt > 0

    def dealt(self, test: Test) -> int:
        """The deals on which it was set up, whether or not they count."""
        return self._dealt.get(test, 0)

    def counted(self, test: Test) -> list[int]:
        """Deals, by subject."""
        return [self.total.counted[test, subject] for subject in range(self.subjects)]

    def evidence(self, test: Test) -> Evidence:
        sums = [[tally.sums.get((test, way), NO_DEALS) for tally in self.tallies] for way in test.ways]
        counted = 0 if test.stand_ins else sum(self.counted(test))
        return Evidence(sums, self.total.broke[test], self.total.took[test] / counted if counted else None)

    def _games_left(self) -> float:
        total = self.total
        if self._budget.games:
            return self._budget.games - total.games
        cost = _COST_OF_A_GAME + self._cost * (total.choices / total.games if total.games else 100)
        return self._budget.work / cost - total.games

    def _games_a_deal(self, tests: Sequence[Test]) -> float:
        """About the most that it will take."""
        games, total = 1.0, self.total
        for test in tests:
            if test.stand_ins:
                games += len(test.subjects) / self.subjects if test.subjects else 1
            elif test.bars_one_card:
                taken = total.took[test] / self.dealt(test) if self.dealt(test) else 0.5
                games += total.tempted[test.rows[0]] / max(1, total.deals) + taken
            else:
                games += 2
        return games

    def failure(self) -> RuleFailure | None:
        for member, tally in zip(self._members, self.tallies, strict=True):
            if tally.first_failure:
                seed, subject = tally.first_failure
                return play_one(member[subject].seating, seed)[1]
        return None
