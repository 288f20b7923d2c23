"""One run of the fuzzer: saved faults, then breadth, then shrinking."""

import functools
import math
import time
from collections.abc import Hashable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import suppress

from interpreter.analysis.fuzzing import runner, saved_faults
from interpreter.analysis.fuzzing.faults import Case, fault_in, fault_in_loading
from interpreter.analysis.fuzzing.findings import Findings, explained
from interpreter.analysis.fuzzing.settings_sampler import SettingsSampler
from interpreter.analysis.fuzzing.settings_space import Changes, SettingsSpace
from interpreter.analysis.fuzzing.shrinker import Shrinker
from interpreter.analysis.parameters import Parameter
from interpreter.diagnostics import RulesError, Span, UsageError
from interpreter.game import Site
from interpreter.game.game import Game, model_of, ruleset_of
from interpreter.game.replays.replays import choices_made, follow
from interpreter.game.seeds import scrambled
from interpreter.game.state import State
from interpreter.game.thinking import jobs
from interpreter.support.threads import executor

_SHARE_FOR_SHRINKING = 0.4  # of the time, once there is a fault
_LEAST_SHRINKING_SECONDS = 1.0  # for each of the first few faults, however late they were found
_MOST_SHRINKING_SECONDS = 30.0
_FEWEST_VISITS = 200  # so that a limit on games is spread over many settings
_FEWEST_GAMES_A_VISIT = 55  # but not so thinly that loading them takes all the time
_WARMING_VISITS = 200
_GAMES_KEPT_LOADED = 32
_SEEDS = 1_000_000_000  # so that they are short enough to type
_EFFORT_BETWEEN_STALLS = 5_000_000  # telling a stall from a fault takes a whole game at Python's speed


class Fuzzer:
    """Searches all the settings that the game was not loaded with."""

    def __init__(self, game: Game, seed: int, varied: Sequence[Parameter] = ()) -> None:
        ruleset_of(game).compile_play()
        self._space = SettingsSpace(game, varied)
        self._sampler = SettingsSampler(self._space, seed)
        self._load = functools.lru_cache(_GAMES_KEPT_LOADED)(functools.partial(self._space.load, covered=True))
        self._next_seed = scrambled(seed) % _SEEDS
        # Enough that playing, and not loading, takes most of the time.
        self._effort = 2_000 + 2 * ruleset_of(game).size
        self._cases: dict[Hashable, Case] = {}
        self._followed: dict[tuple[Span, bool], tuple[int, int]] = {}
        self._reached: dict[Site, bool] = {}
        self._stalls: dict[Span, None] = {}
        self._games = self._visits = 0
        self._stall_allowance = 2 * _EFFORT_BETWEEN_STALLS
        self._tried: dict[int, bool] = {}  # whether each of the settings was legal

    def run(self, seconds: float = math.inf, games: float = math.inf, workers: int = 1) -> Iterator[tuple[int, int]]:
        """Gives the games and faults so far, now and then."""
        began = time.monotonic()
        self._try_saved()
        with executor(workers) as pool:
            for changes in self._sampler:
                deadline = began + seconds * (1 - _SHARE_FOR_SHRINKING * bool(self._cases))
                if self._tried and (time.monotonic() >= deadline or self._games >= games):
                    break
                a_visit = max(games / _FEWEST_VISITS, _FEWEST_GAMES_A_VISIT)
                self._visit(changes, pool, deadline, min(games - self._games, a_visit))
                yield self._games, len(self._cases)
        for done, case in enumerate(list(self._cases.values())):
            share = min((began + seconds - time.monotonic()) / (len(self._cases) - done), _MOST_SHRINKING_SECONDS)
            self._shrink(case, max(share, _LEAST_SHRINKING_SECONDS / max(1, len(self._cases) / 3)))
            yield self._games, len(self._cases)

    def findings(self) -> Findings:
        """So far; the faults are saved."""
        cases = sorted(self._cases.values(), key=lambda case: case.size)
        return Findings(
            faults=tuple(explained(self._space, case) for case in cases),
            games=self._games,
            settings=sum(self._tried.values()),
            refused=len(self._tried) - sum(self._tried.values()),
            reached=dict(self._reached),
            stalls=tuple(self._stalls),
        )

    def _try_saved(self) -> None:
        for replay in saved_faults.recalled(self._space.game):
            changes = self._space.changes_to(replay.settings)
            with suppress(UsageError):  # an option that no longer takes that value
                if game := self._loaded(changes, is_saved=True):
                    self._consider(changes, follow(game, replay.seed, replay.labels).state)

    def _loaded(self, changes: Changes, is_saved: bool = False) -> Game | None:
        try:
            game = self._load(changes)
            ruleset_of(game).compile_play()
        except RulesError as error:
            failure = fault_in_loading(error)
            # A saved deck list may name a card that has since been taken out.
            if failure and not (is_saved and failure.id == "unknown-piece"):
                self._keep(Case((failure.id, failure.span), changes, 0, ()))
            return None
        return game

    def _visit(self, changes: Changes, pool: Executor, deadline: float, games: float) -> None:
        game = self._loaded(changes)
        self._tried[hash(changes)] = game is not None
        if game is None:
            return
        # The first visits are brief, so that even a short run sees every variant.
        self._visits += 1
        effort = self._effort * min(self._visits + _WARMING_VISITS // 10, _WARMING_VISITS) // _WARMING_VISITS
        size, first = min(effort, math.ceil(min(games, _SEEDS) / len(runner.POLICIES))), self._next_seed
        self._next_seed = (first + size * len(runner.POLICIES)) % _SEEDS

        def sweep(index: int) -> runner.Sweep:
            seeds = range(first + index * size, first + (index + 1) * size)
            return runner.sweep(game, runner.POLICIES[index], seeds, effort, deadline)

        try:
            sweeps = list(pool.map(sweep, range(len(runner.POLICIES))))
        except KeyboardInterrupt:
            deadline = 0
            jobs.abandon_all()
            raise
        self._games += sum(each.games for each in sweeps)
        self._stall_allowance += sum(each.effort for each in sweeps)
        reached_more = False
        for site, *marks in zip(ruleset_of(game).sites, *(each.reached for each in sweeps), strict=True):
            if not self._reached.setdefault(site, False) and any(marks):
                self._reached[site] = reached_more = True
        self._sampler.learn(changes, reached_more)
        for suspect in sorted(suspect for each in sweeps for suspect in each.suspects):
            if not (suspect.unfinished and suspect.policy and time.monotonic() > deadline):
                self._follow_up(game, changes, suspect)

    def _follow_up(self, game: Game, changes: Changes, suspect: runner.Suspect) -> None:
        place = (model_of(game).span if suspect.unfinished else suspect.span, suspect.unfinished)
        size = (len(changes), suspect.choices)
        if place in self._followed and self._followed[place] <= size:
            return
        if suspect.unfinished and suspect.policy and suspect.span in self._stalls:
            if self._stall_allowance < _EFFORT_BETWEEN_STALLS:
                return
            self._stall_allowance -= _EFFORT_BETWEEN_STALLS
        state = runner.follow_up(game, suspect)
        if state is None:
            self._stalls[suspect.span] = None
        else:
            self._consider(changes, state)
            if (fault_in(state) == "unfinished") == suspect.unfinished:
                self._followed[place] = size

    def _consider(self, changes: Changes, state: State) -> None:
        if fault := fault_in(state):
            self._keep(Case(fault, changes, state.seed, tuple(label for _, label in choices_made(state))))

    def _keep(self, case: Case) -> None:
        self._cases[case.fault] = min(self._cases.get(case.fault, case), case, key=lambda each: each.size)

    def _shrink(self, case: Case, seconds: float) -> None:
        shrinker = Shrinker(case, self._load, self._effort, time.monotonic() + seconds)
        try:
            shrinker.shrink()
        finally:
            self._cases[case.fault] = shrinker.best
