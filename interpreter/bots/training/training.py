"""Trains one network, by self-play or against a rival that stays as it is."""

from __future__ import annotations

import copy
import functools
import pickle
import time
from array import array
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from typing import Any

import attrs
import numpy as np

from interpreter import limits
from interpreter.bots.training.arena import Arena, work_of
from interpreter.bots.training.learner import Learner, Lesson, seat_inputs
from interpreter.bots.training.self_play import Experience
from interpreter.bots.training.settings import SETTINGS, STYLES, Style
from interpreter.game.thinking.networks import Network, for_machine
from interpreter.support.threads import executor
from interpreter.support.watchers import cores

State = dict[str, Any]

_BATCHES = 4  # in a round, however many workers there are
_FIRST_ROUNDS = 3
_FEWEST_CHOICES = 500  # before a game is cut off
_LONG_GAME, _DRAGGED = 250, 3  # choices, and times the usual length: past both, rivals are dragging a game out
_MOST_GAMES_A_BATCH = 10_000
_PATIENCE = 0.25  # the share of a training after which it ends, if no game has had anything to teach
_FEW_WINS = 0.02
_TRAINING_SEEDS = 1 << 62  # no run's seeds reach this far
_STINT_SECONDS = 3  # so that progress shows, and a worker that dies loses little
_PLAIN = attrs.evolve(STYLES[0], measures=())


class Training:
    """For so many games, or else for the usual work; or for a `share` of either."""

    def __init__(
        self, arena: Arena, seed: Sequence[int], style: Style = _PLAIN, games: int | None = None, share: float = 1.0,
        parent: Network | None = None, rival: Network | None = None,
    ) -> None:  # fmt: skip
        self.progress, self.games, self.choices, self.work = 0.0, 0, 0, 0.0
        self.has_learned = parent is not None  # whether any game with a choice in it has ended, or shown a lead
        self.style, self.share, self.games_a_batch = style, share, 1
        self.most_choices = max(ruleset.limits.choices for ruleset in arena.rulesets)
        # Where the rules treat all seats alike, a network that knew its seat could make up an edge for one.
        unseen = () if arena.tells_seats_apart or rival else seat_inputs(arena.seats)
        self._arena, self._learner, self._wanted = arena, Learner(seed, parent, unseen), games
        self._rival, self._first_seed = rival and for_machine(rival), _first_seed(seed)
        self._start, self._rounds, self._has_parent = SETTINGS.restart_at if parent else 0.0, 0, parent is not None
        self._waited = 0.0  # the share of training in which results taught next to nothing
        self._choices_a_seat, self._length, self._shortest = 1.0, 0.0, float("inf")

    def fork(self, seed: Sequence[int]) -> Training:
        """A copy that goes on with other luck."""
        other = copy.copy(self)
        vars(other).update(_learner=self._learner.fork(seed), _first_seed=_first_seed(seed))
        return other

    def network(self) -> Network:
        sharpness = min(max(1.0, self._choices_a_seat / SETTINGS.sharpened_from), SETTINGS.sharpest)
        return attrs.evolve(self._learner.network(), sharpness=round(16 * sharpness))

    @property
    def usual_work(self) -> float:
        """Of a whole training of this game, as far as that is known yet."""
        by_inputs = min(SETTINGS.most_work, SETTINGS.work_an_input * (self._learner.inputs + 10))
        if self._arena.has_payoffs or not self.games:
            return by_inputs
        return min(by_inputs, SETTINGS.most_games * self.work / self.games)

    def stint(self, until: float) -> Callable[[], State]:
        """Some rounds, for another computer to play. However many it gets through, the training comes out the same."""
        return functools.partial(_play_stint, self._arena, pickle.dumps(_state_of(self)), until)

    def take_up(self, state: State | None) -> None:
        """Goes on from where a stint ended, if it did."""
        vars(self).update(state or {})

    def play_round(self, workers: Executor) -> None:
        at, network = self._start + (1 - self._start) * self.progress, self._learner.for_machine()
        games, wanted = _BATCHES * self.games_a_batch, self._wanted and max(1, round(self._wanted * self.share))
        games = min(games, max(1, round(wanted * (1 - self.progress)))) if wanted else games
        ends = [self._first_seed + self.games + games * batch // _BATCHES for batch in range(_BATCHES + 1)]
        batches = [(self._rounds * _BATCHES + batch, range(*ends[batch : batch + 2])) for batch in range(_BATCHES)]
        play = functools.partial(self._play, network, at)
        played = list(workers.map(play, *zip(*(batch for batch in batches if batch[1]), strict=True)))
        choices, seats = sum(each.choices for each in played), sum(each.payoffs.size for each in played)
        self._choices_a_seat = max(1.0, choices / seats)
        workers.submit(self._learner.learn, played, self._lesson(at)).result()

        work, before = sum(work_of(each, self._learner.inputs) for each in played), self.progress
        self.games, self.choices, self.work = self.games + games, self.choices + choices, self.work + work
        self.has_learned, self._rounds = self.has_learned or any(map(_has_a_lesson, played)), self._rounds + 1
        self.progress += games / wanted if wanted else work / self.usual_work / self.share
        if self.progress > 1 - 1e-9 or (self.progress >= _PATIENCE and not self.has_learned):
            self.progress = 1.0
        if self._arena.is_barren and _end_alike(played):
            self._waited += (1 - self._start) * (self.progress - before)
        share = max((self.progress - before) / SETTINGS.averaged_over, 1 / self._rounds)
        self._learner.average(min(1.0, share), SETTINGS.pull / self._choices_a_seat**2)
        self._size_up(played, work)

    def _size_up(self, played: Sequence[Experience], work: float) -> None:
        # Rounds are as long as they should be in samples, but short in work and memory if there are few to be had.
        cells, choices = max(len(x.samples) + x.lost_cells for x in played), sum(each.choices for each in played)
        wanted = SETTINGS.round_size / self.style.rounds
        growth = min(wanted / max(1, choices), 0.5 / work, limits.SAMPLE_CELLS / 2 / max(1, cells), 4)
        self.games_a_batch = max(1, min(round(self.games_a_batch * growth), _MOST_GAMES_A_BATCH))
        lengths = np.concatenate([each.lengths[~each.unfinished & ~each.failed] for each in played])
        if len(lengths):
            self.most_choices = max(_FEWEST_CHOICES, 3 * int(lengths.max()))
            self._length += (float(lengths.mean()) - self._length) * (0.2 if self._length else 1)
            self._shortest = min(self._shortest, self._length)

    def _play(self, network: array[int], at: float, number: int, seeds: range) -> Experience:
        turn, version = divmod(number, len(self._arena.rulesets))
        seats = range(1, self._arena.rulesets[version].model.seats + 1)
        learning = seats[turn % len(seats)] if self._rival else 0
        networks = [self._rival if self._rival and seat != learning else network for seat in seats]
        nudge = self.style.nudge if at < SETTINGS.nudged_until else None
        table = self._arena.table(version, self.style.measures[0] if self._shaping(at) else None)
        most_choices = min(self.most_choices, self._arena.most_choices[version])
        return table.play(networks, seeds, most_choices, nudge)._replace(learning=learning)

    def _shaping(self, at: float) -> float:
        """It fades only once results can take over, or the network would forget all that it had learned."""
        first, last = self.style.shaping if any(self.style.shaping) else STYLES[0].shaping
        return _at((first, last), at - self._waited) if self.style.measures else 0.0

    def _lesson(self, at: float) -> Lesson:
        (first, last), style = SETTINGS.entropy_weight, self.style
        return Lesson(
            rate=_at(SETTINGS.rate, at),
            entropy_weight=style.mixing * first * (last / first) ** at / self._choices_a_seat**0.5,
            curiosity=style.mixing * _at(SETTINGS.curiosity, at) / self._choices_a_seat,
            value_weight=min(SETTINGS.value_weight[0] * self._choices_a_seat**0.5, SETTINGS.value_weight[1]),
            shaping=self._shaping(at),
            haste=style.haste / self._choices_a_seat,
            dragged_from=max(_LONG_GAME, _DRAGGED * self._shortest),
            state_rate=SETTINGS.state_rate,
            decay=SETTINGS.decay,
            fade=style.fade,
            passes=SETTINGS.passes,
            step_size=SETTINGS.step_size // style.rounds,
            new_weights=SETTINGS.new_weights * (self._rounds < _FIRST_ROUNDS and not self._has_parent),
        )


def _state_of(training: Training) -> State:
    return {name: value for name, value in vars(training).items() if name != "_arena"}


def _play_stint(arena: Arena, state: bytes, until: float) -> State:
    training, ends = object.__new__(Training), time.monotonic() + _STINT_SECONDS
    training.take_up(pickle.loads(state) | {"_arena": arena})
    with executor(cores()) as workers:
        training.play_round(workers)
        while training.progress < until and time.monotonic() < ends:
            training.play_round(workers)
    return _state_of(training)


def _first_seed(seed: Sequence[int]) -> int:
    return _TRAINING_SEEDS + (int(np.random.default_rng(seed).integers(1, 1 << 30)) << 32)


def _end_alike(played: Sequence[Experience]) -> bool:
    counts = np.unique(np.concatenate([each.payoffs[:, 0] for each in played]), return_counts=True)[1]
    return bool(counts.max() >= (1 - _FEW_WINS) * counts.sum())


def _has_a_lesson(played: Experience) -> bool:
    return played.choices > 0 and bool((~played.unfinished & ~played.failed).any() or played.standings.any())


def _at(pair: tuple[float, float], at: float) -> float:
    return max(0.0, pair[0] + (pair[1] - pair[0]) * at)
