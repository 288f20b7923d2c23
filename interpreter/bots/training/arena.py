"""Where networks play while they train. All is counted in games and work, never in time, so a seed gives one result."""

from __future__ import annotations

import functools
import threading
from collections.abc import Collection, Sequence
from typing import Any

import attrs
import numpy as np

from interpreter import limits
from interpreter.bots.training.learner import Learner
from interpreter.bots.training.self_play import Experience, SelfPlay, guide_for, room_for_samples
from interpreter.bots.training.settings import SETTINGS, STYLES, Measure, Style
from interpreter.game import parcels
from interpreter.game.ruleset import Ruleset
from interpreter.game.thinking.network_arrays import plan_of
from interpreter.game.thinking.networks import Network, for_machine
from interpreter.language.model.goals import ways_to_win
from interpreter.language.model.relations import tells_seats_apart

_LONGEST_GAME = 1.0  # in work
_TRIAL_GAMES, _TRIAL_BATCH, _TRIAL_SHARE = 2_000, 16, 0.03  # of untrained play; the last is of the work


def work_of(played: Experience, inputs: int) -> float:
    """What a batch costs to play and to learn from: about a second of one core for each 1."""
    samples = played.choices * (3.6 + inputs / 5000) + (len(played.samples) + played.lost_cells) * 0.027
    return (samples + played.steps * 0.04 + int((played.lengths + 1).sum()) * 0.5 + 500) / 1e6


class Arena:
    """The versions of a game that networks are trained on. They are told the `settings`, in which those differ."""

    def __init__(self, rulesets: Sequence[Ruleset], settings: Collection[str]) -> None:
        self.rulesets, self.seats, self._idle = rulesets, rulesets[0].model.seats, threading.local()
        self._settings, self._compiling = tuple(settings), threading.Lock()
        both: tuple[Measure, ...] = ("standing", "goal")
        self._guides = [{each: guide_for(ruleset, each) for each in both} for ruleset in rulesets]
        self._plans = [plan_of(ruleset, settings) for ruleset in rulesets]
        self._measures = [each for each in both if any(guides[each] for guides in self._guides)]
        # This also compiles what each version needs, before any thread plays.
        self.most_choices = [
            min(self._affordable(version, each) for each in (None, *self._measures)) for version in range(len(rulesets))
        ]
        self.is_barren = any(map(self._always_ends_alike, range(len(rulesets))))
        self.has_payoffs = any(each.model.special("payoff") for each in rulesets)
        self.has_rivals = rulesets[0].program.has_rivals()
        self.tells_seats_apart = any(tells_seats_apart(each.model) for each in rulesets)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, self._parcel

    @functools.cached_property
    def _parcel(self) -> tuple[bytes, tuple[str, ...]]:
        return parcels.all_packed(self.rulesets), self._settings

    def styles(self) -> list[Style]:
        """Each with the one measure that it goes by here, or none. Results alone teach nothing in a barren game."""
        found = []
        for style in STYLES:
            wanted = (*style.measures, *self._measures * self.is_barren)
            found.append(attrs.evolve(style, measures=tuple(each for each in wanted if each in self._measures)[:1]))
        return found

    def worth_chasing(self, network: Network, games: int, most_choices: int) -> list[Measure]:
        """The file's `standing`, and the ways to win that this network never takes."""
        ruleset, seats = self.rulesets[0], [for_machine(network)] * self.rulesets[0].model.seats
        played = self.table(0).play(seats, range(games), min(most_choices, self.most_choices[0]))
        met = set(map(ruleset.span_at, np.unique(played.stopped_at).tolist()))
        unmet = [span for span in ways_to_win(ruleset.model) if span not in met]
        return [*(each for each in self._measures if each == "standing"), *unmet]

    def table(self, version: int, measure: Measure | None = None) -> SelfPlay:
        """This thread's own."""
        own = self._idle
        if not vars(own):
            own.tables, own.samples = {}, room_for_samples()
        tables: dict[tuple[int, Measure | None], SelfPlay] = own.tables
        if (version, measure) not in tables:
            with self._compiling:
                guides = self._guides[version]
                if measure and measure not in guides:
                    guides[measure] = guide_for(self.rulesets[version], measure)
                guide = guides[measure] if measure else None
                tables[version, measure] = SelfPlay(self.rulesets[version], self._plans[version], own.samples, guide)
        return tables[version, measure]

    def _affordable(self, version: int, measure: Measure | None) -> int:
        """The choices after which a game is cut off, so that no one game can use up a training."""
        ruleset, untrained, choices = self.rulesets[version], Learner([0]).for_machine(), 16
        while choices < ruleset.limits.choices:
            played = self.table(version, measure).play([untrained] * ruleset.model.seats, range(1), choices)
            if work_of(played, 0) > _LONGEST_GAME or 2 * len(played.samples) + played.lost_cells > limits.SAMPLE_CELLS:
                return choices
            if not played.unfinished[0]:
                break
            choices *= 2
        return ruleset.limits.choices

    def _always_ends_alike(self, version: int) -> bool:
        """Whether untrained play gets one result nearly every time."""
        untrained = [Learner([0]).for_machine()] * self.rulesets[version].model.seats
        games, work, results = 0, 0.0, set[bytes]()
        while len(results) < 2 and games < _TRIAL_GAMES and work < SETTINGS.most_work * _TRIAL_SHARE:
            seeds = range(games, games + min(games + 1, _TRIAL_BATCH))
            played = self.table(version).play(untrained, seeds, self.most_choices[version])
            results.update(each.tobytes() for each in played.payoffs[~played.failed])
            games, work = seeds.stop, work + work_of(played, 0)
        return len(results) < 2


@functools.lru_cache(maxsize=2)  # a worker is sent the same arena with every stint
def _unpickled(rulesets: bytes, settings: tuple[str, ...]) -> Arena:
    return Arena(parcels.all_unpacked(rulesets), settings)
