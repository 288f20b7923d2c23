"""Makes the game that shows a fault as small as it can: the fewest changed settings, and then the fewest choices."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any

import hypothesis
from hypothesis import Phase, strategies
from hypothesis.database import InMemoryExampleDatabase

from interpreter.analysis.fuzzing import runner
from interpreter.analysis.fuzzing.faults import Case, fault_in, fault_in_loading, play
from interpreter.analysis.fuzzing.settings_space import Changes
from interpreter.diagnostics import RulesError, UsageError
from interpreter.game.game import Game
from interpreter.game.replays.replays import choices_made
from interpreter.game.state import State, position_of

Loader = Callable[[Changes], Game]

_LONGEST_FOR_HYPOTHESIS = 500  # choices; it has room for only so many draws
_MOST_ATTEMPTS = 1_500
_SEEDS = 1_000_000  # for each policy; all of them stay short enough to type


class _Enough(BaseException):
    """Hypothesis lets this pass, where it would take an Exception for a finding."""


class Shrinker:
    def __init__(self, case: Case, load: Loader, effort: int, deadline: float) -> None:
        self.best = case
        self._load, self._effort, self._deadline = load, effort, deadline
        self._sweeps = 0

    def shrink(self) -> None:
        """Hypothesis cuts down one game. The machine then looks for a smaller one among other deals, and so on."""
        before = None
        while self.best.size != before and time.monotonic() < self._deadline:
            before = self.best.size
            self._drop_settings()
            if self.best.fault == "unfinished":  # it is as long as the limit, whatever is chosen
                continue
            for _ in range(3):
                if self.best.labels:
                    self._sweep(self.best.changes, len(self.best.labels) - 1)
            if len(self.best.labels) <= _LONGEST_FOR_HYPOTHESIS:
                self._by_hypothesis(self.best)

    def _drop_settings(self) -> None:
        """The same choices seldom fit under other settings, so the fault is also looked for afresh."""
        for search in (False, True):
            for changes in self._with_fewer():
                if time.monotonic() > self._deadline:
                    return
                if not self._try(changes, self.best.seed, self.best.labels) and search:
                    self._sweep(changes, None)

    def _with_fewer(self) -> Iterator[Changes]:
        if len(self.best.changes) > 1:
            yield ()
        for parameter, _ in self.best.changes:
            fewer = tuple(change for change in self.best.changes if change[0] is not parameter)
            if len(fewer) < len(self.best.changes):
                yield fewer

    def _sweep(self, changes: Changes, longest: int | None) -> None:
        with suppress(RulesError, UsageError):
            game = self._load(changes)
            for policy in runner.POLICIES:
                if time.monotonic() > self._deadline:
                    return
                self._sweeps += 1
                seeds = range(self._sweeps * _SEEDS, (self._sweeps + 1) * _SEEDS)
                for suspect in runner.sweep(game, policy, seeds, self._effort, self._deadline, longest).suspects:
                    is_smaller = (len(changes), suspect.choices) < self.best.size
                    is_alike = suspect.unfinished == (self.best.fault == "unfinished")
                    if is_smaller and is_alike and (state := runner.follow_up(game, suspect)):
                        self._consider(changes, state)

    def _try(self, changes: Changes, seed: int, labels: Sequence[str]) -> bool:
        """Passes over labels that are not on offer, and takes the first choice once they run out."""
        waiting, longest = iter(labels), len(self.best.labels)

        def pick(state: State) -> int | None:
            offered = [choice.label for choice in state.choices]
            wanted = next((offered.index(label) for label in waiting if label in offered), None)
            # A bot that always takes the first choice may well stall a sound game.
            if wanted is None and (len(position_of(state).picks) >= longest or self.best.fault == "unfinished"):
                return None
            return wanted or 0

        try:
            return self._consider(changes, play(self._load(changes), seed, pick))
        except UsageError:
            return False
        except RulesError as error:
            failure = fault_in_loading(error)
            return failure is not None and self._take(Case((failure.id, failure.span), changes, 0, ()))

    def _consider(self, changes: Changes, state: State) -> bool:
        if fault_in(state) != self.best.fault:
            return False
        return self._take(Case(self.best.fault, changes, state.seed, tuple(label for _, label in choices_made(state))))

    def _take(self, case: Case) -> bool:
        if case.fault == self.best.fault and (case.size, _distance(case)) <= (self.best.size, _distance(self.best)):
            self.best = case
        return case.fault == self.best.fault

    def _by_hypothesis(self, case: Case) -> None:
        """A game is a list of numbers: one for each changed setting, where 0 undoes it, and one for each label."""
        words = list(dict.fromkeys(case.labels))
        ladders = [[parameter.usual, *_up_to(parameter.values, value)] for parameter, value in case.changes]
        attempts = iter(range(_MOST_ATTEMPTS))

        def fails(numbers: list[int]) -> bool:
            if next(attempts, None) is None or time.monotonic() > self._deadline:
                raise _Enough
            steps = zip(case.changes, ladders, numbers, strict=False)
            changes = tuple((parameter, ladder[step]) for (parameter, _), ladder, step in steps if step)
            return self._try(changes, case.seed, [words[number - 1] for number in numbers[len(ladders) :]])

        highest = [len(ladder) - 1 for ladder in ladders]
        with suppress(_Enough):
            shrink_numbers(highest, [words.index(label) + 1 for label in case.labels], fails)


def shrink_numbers(fixed: list[int], rest: list[int], fails: Callable[[list[int]], bool]) -> None:
    """Lowers the fixed numbers, as far as 0, and lowers and takes out the rest, which are above 0.

    Hypothesis shrinks only what it has found itself. So one run is given no other list to find, and a second takes
    that list from the first one's database.
    """

    @strategies.composite
    def only_this(draw: strategies.DrawFn) -> list[int]:
        # With one number too many, it does not count as shrunk already.
        return [draw(strategies.integers(number, number)) for number in (*fixed, *rest, 0, 0)]

    @strategies.composite
    def any_smaller(draw: strategies.DrawFn) -> list[int]:
        numbers = [draw(strategies.integers(0, highest)) for highest in fixed]
        while number := draw(strategies.integers(0, max(rest, default=0))):
            numbers.append(number)
        return numbers

    shared = hypothesis.settings(
        database=InMemoryExampleDatabase(),
        derandomize=False,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    first, second = (
        hypothesis.settings(shared, phases=each) for each in ([Phase.generate], [Phase.reuse, Phase.shrink])
    )
    hypothesis.find(only_this(), lambda _: True, settings=first, database_key=b"game")
    with suppress(hypothesis.errors.NoSuchExample):
        hypothesis.find(any_smaller(), fails, settings=second, database_key=b"game")


def _up_to(values: Sequence[Any], value: Any) -> Sequence[Any]:
    return values[: values.index(value) + 1] if value in values else (*values, value)


def _distance(case: Case) -> int:
    return sum(len(_up_to(parameter.values, value)) for parameter, value in case.changes)
