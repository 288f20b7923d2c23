"""Searches a game's options for the values that come closest to some targets."""

import itertools
import math
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import attrs

from interpreter.analysis.balance.runs.experiments import Experiment
from interpreter.analysis.balance.runs.simulation import Simulation, simulate
from interpreter.analysis.balance.runs.trained_bots import learned_for, with_networks
from interpreter.analysis.balance.tuning.targets import Target
from interpreter.analysis.parameters import Parameter, settings_for
from interpreter.analysis.worker_pool import WorkerPool
from interpreter.bots.training.trained import Trained
from interpreter.diagnostics import RulesError, UsageError
from interpreter.game.game import Game, with_settings
from interpreter.language.model.declarations import Settings
from interpreter.support import extras

_CONFIRMING = 4  # times the games of a trial
_TRAINED_ON = 24  # settings, at most
_ASKS_A_TRIAL = 10  # Optuna may suggest a setting again

Values = tuple[Any, ...]  # one for each knob


@attrs.frozen
class Trial:
    settings: Settings
    figures: tuple[float, ...] = ()  # one for each target
    miss: float = math.inf
    fault: str = ""  # why it is out of the running


@attrs.frozen
class Tuning:
    targets: tuple[Target, ...]
    parameters: tuple[Parameter, ...]
    trials: tuple[Trial, ...]  # the best first
    confirmed: Simulation | None = None  # the best, on fresh deals
    untuned: Simulation | None = None  # on the same


@attrs.frozen
class Tuner:
    game: Game
    arrange: Callable[[Game], Experiment]
    targets: tuple[Target, ...]
    parameters: tuple[Parameter, ...]
    games: int
    seed: int
    pool: WorkerPool

    def tune(self, most_trials: int) -> Tuning:
        """Every trial plays the same deals. The winner owes something to their luck, so it is measured again."""
        extras.require("tune", "tune", "optuna")
        tried: dict[Values, Trial] = {}
        space = math.prod(len(parameter.values) for parameter in self.parameters)
        grid = itertools.product(*(parameter.values for parameter in self.parameters)) if space <= most_trials else None
        learned = self._learned(space)
        for values in grid or self._suggestions(tried, most_trials):
            trial = self._try(values, learned, f"Trial {len(tried) + 1} of {min(space, most_trials)}")
            if self.pool.stopped:
                break
            tried[values] = trial
        trials = tuple(sorted(tried.values(), key=lambda trial: trial.miss))
        if self.pool.stopped or not trials or trials[0].fault:
            return Tuning(self.targets, self.parameters, trials)
        finalists = [self.arrange(game) for game in (with_settings(self.game, trials[0].settings), self.game)]
        if space > _TRAINED_ON:  # then the best may be a setting that the bot has never played
            learned = learned_for(finalists, self.pool)
        best, untuned = (
            simulate(with_networks(each, learned), _CONFIRMING * self.games, self.seed, self.pool, "Confirming", True)
            for each in finalists
        )
        return Tuning(self.targets, self.parameters, trials, *(() if self.pool.stopped else (best, untuned)))

    def _learned(self, space: int) -> Trained | None:
        """One bot for all trials, trained alike on settings from all over the search."""
        experiments, each = [self.arrange(self.game)], [parameter.values for parameter in self.parameters]
        if not experiments[0].seatings[0].learns:
            return None
        draw = random.Random(0).choice
        sample = (tuple(map(draw, each)) for _ in range(_TRAINED_ON))
        for values in itertools.product(*each) if space <= _TRAINED_ON else sample:
            with suppress(RulesError, UsageError):
                experiments.append(self.arrange(with_settings(self.game, settings_for(self.parameters, values))))
        return learned_for(experiments, self.pool)

    def _try(self, values: Values, learned: Trained | None, task: str) -> Trial:
        settings = settings_for(self.parameters, values)
        try:
            experiment = self.arrange(with_settings(self.game, settings))
        except RulesError as error:
            return Trial(settings, fault=error.diagnostics[0].message)
        except UsageError as error:
            return Trial(settings, fault=str(error))
        run = simulate(with_networks(experiment, learned), self.games, self.seed, self.pool, task)
        if run.failures:
            return Trial(settings, fault=f"the rules failed in {run.failures:,} of {run.games:,} games")
        figures = [target.figure_in(run) for target in self.targets]
        if None in figures:
            return Trial(settings, fault=f"no game gave a figure for {self.targets[figures.index(None)].metric.name}")
        known = [figure.value for figure in figures if figure]
        return Trial(settings, tuple(known), math.hypot(*map(Target.miss, self.targets, known)))

    def _suggestions(self, tried: Mapping[Values, Trial], most_trials: int) -> Iterator[Values]:
        import optuna

        optuna.logging.set_verbosity(optuna.logging.ERROR)
        study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=self.seed % 2**32))
        at_random = optuna.samplers.RandomSampler(seed=self.seed % 2**32)
        guided = study.sampler
        if all(parameter.usual in parameter.values for parameter in self.parameters):
            study.enqueue_trial(
                {parameter.label: parameter.values.index(parameter.usual) for parameter in self.parameters}
            )
        for _ in range(_ASKS_A_TRIAL * most_trials):
            asked = study.ask()
            values = tuple(
                parameter.values[_suggest(asked, parameter.label, parameter.values)] for parameter in self.parameters
            )
            # A repeat teaches nothing, so the next suggestion looks elsewhere.
            study.sampler = at_random if values in tried else guided
            if values not in tried:
                yield values
            study.tell(asked, tried[values].miss)
            if len(tried) == most_trials:
                return


def _suggest(asked: Any, label: str, values: Sequence[Any]) -> int:
    is_ordered = type(values[0]) is int
    last = len(values) - 1
    return int(asked.suggest_int(label, 0, last) if is_ordered else asked.suggest_categorical(label, range(last + 1)))
