"""A network in floats, and how it learns from the samples of its games."""

from __future__ import annotations

import copy
from array import array
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from interpreter import limits
from interpreter.bots.training.self_play import Experience
from interpreter.engine.learning.ppo import WORK_ROWS, Scratch
from interpreter.engine.learning.rows import Parameters
from interpreter.engine.learning.runs import RUN
from interpreter.engine.machine.state.layout import NOTHING
from interpreter.engine.native.runtime import RUNTIME
from interpreter.engine.network.forward import LOGIT_BITS
from interpreter.engine.network.keys import Tag, joined
from interpreter.engine.network.layout import MOST_INPUTS, WIDTH, Rows, Sample
from interpreter.game.thinking.networks import BIAS_ROWS, WEIGHT_UNIT, KeyTable, Network

_UNKNOWN_KEYS = 1 << 14  # that are looked at in each batch of games
_LARGEST_WEIGHT = 32767 / WEIGHT_UNIT
_LARGEST_BIAS = 512.0  # it has to make up for the mean of every input

Floats = NDArray[Any]
Ints = NDArray[np.int32]


class Lesson(NamedTuple):
    """How one round of samples is learned from. bots/training/settings.py explains most."""

    rate: float
    entropy_weight: float
    curiosity: float
    value_weight: float
    shaping: float
    haste: float  # for each choice
    dragged_from: float  # among rivals, each choice past so many costs something
    fade: float
    passes: int
    step_size: int
    new_weights: float
    state_rate: float
    decay: float


class Learner:
    def __init__(self, seed: Sequence[int], parent: Network | None = None, unseen: Collection[int] = ()) -> None:
        """The inputs whose keys are `unseen` never get a row."""
        self._closed = {*unseen, *(parent.keys.tolist() if parent else ())}
        self._random, self._table = np.random.default_rng(seed), KeyTable()
        self.scale, self._standing_scale = parent.scale if parent else 0, 0.0
        if parent:
            self._table.add(parent.keys.tolist())
            weights = parent.weights / WEIGHT_UNIT
        else:
            weights = np.zeros((Rows.INPUTS, WIDTH))
            weights[Rows.SECOND_LAYER :] = self._random.normal(0, WIDTH**-0.5, (WIDTH, WIDTH))
            weights[[Rows.FIRST_BIAS, Rows.SECOND_BIAS]] = 0.1
        self._net: Any = _parameters(weights)  # of NumPy's arrays, with a line for each row
        self._average = self._net.weights.copy()

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _net=Parameters._make(map(_aligned, state["_net"])))

    def fork(self, seed: Sequence[int]) -> Learner:
        other = copy.deepcopy(self)
        vars(other).update(_random=np.random.default_rng(seed))
        return other

    @property
    def inputs(self) -> int:
        return len(self._table.keys)

    def for_machine(self, averaged: bool = False) -> array[int]:
        return self._table.with_weights(self._rounded(averaged), max(1, self.scale))

    def network(self) -> Network:
        """Its weights are the running average."""
        return Network(np.array(self._table.keys, np.int32), self._rounded(True).astype(np.int32), max(1, self.scale))

    def _rounded(self, averaged: bool) -> Floats:
        rounded: Floats = np.rint((self._average if averaged else self._net.weights) * WEIGHT_UNIT)
        return rounded

    def average(self, share: float, pull: float) -> None:
        """Moves the running average this share of the way to the weights, and them a share of the way back."""
        gap = self._net.weights - self._average
        self._average += np.float32(share) * gap
        self._net.weights[...] -= np.float32(pull) * gap

    def learn(self, played: Sequence[Experience], lesson: Lesson) -> None:
        self._rescale(played)
        found = [self._advantages(each, lesson) for each in played]
        offsets = np.cumsum([0, *(len(each.samples) for each in played)], dtype=np.int32)
        samples = np.concatenate([each.samples for each in played])
        starts = np.concatenate([each[0] + offset for each, offset in zip(found, offsets, strict=False)])
        advantages, unknown = (np.concatenate([each[part] for each in found]) for part in (1, 2))
        if len(starts):
            targets = advantages + samples[starts + Sample.VALUE] / (1 << LOGIT_BITS)
            advantages = (advantages - advantages.mean()) / (advantages.std() + 0.02)
            net, scratch = flat(self._net), new_scratch(samples[starts + Sample.OFFERS].max())
            rows, shifts = len(self._net.weights), np.empty(4 * WIDTH, np.float32)
            runs = in_runs(samples, starts, rows)
            for _ in range(lesson.passes):
                for step in np.array_split(self._random.permutation(len(runs)), -(-len(starts) // lesson.step_size)):
                    some = runs[np.sort(step)].ravel()
                    some = some[some >= 0]
                    weights_of_losses = lesson.entropy_weight, lesson.curiosity, lesson.value_weight
                    chosen = starts[some], len(some), advantages[some], targets[some]
                    RUNTIME.add_gradient(samples, *chosen, *weights_of_losses, net, scratch)
                    RUNTIME.take_step(net, rows, len(some), lesson.rate, lesson.state_rate, lesson.decay, shifts)
        for weights in (self._net.weights, self._average):
            for rows, limit in ((weights[:BIAS_ROWS], _LARGEST_BIAS), (weights[BIAS_ROWS:], _LARGEST_WEIGHT)):
                np.clip(rows, -limit, limit, out=rows)
        self._admit(unknown, lesson.new_weights)

    def _rescale(self, played: Sequence[Experience]) -> None:
        """Keeps rewards to a size of about 1, whatever the game pays."""
        size = 16 * float(np.sqrt(np.mean(np.concatenate([each.payoffs.ravel() for each in played]) ** 2)))
        if size > 0 and not self.scale / 2 <= size <= self.scale * 2:
            scale = round(min(max(size, 4.0), 2.0**30))
            for weights in (self._net.weights, self._average):
                weights[Rows.VALUE] *= min(self.scale / scale, 4)
            self.scale = scale
        spread = float(np.concatenate([each.standings.ravel() for each in played]).std())
        self._standing_scale += (spread - self._standing_scale) * (0.1 if self._standing_scale else 1) * (spread > 0)

    def _advantages(self, played: Experience, lesson: Lesson) -> tuple[Ints, Floats, Ints]:
        """Where the samples start, their advantages, and the keys in them that have no row."""
        samples, starts, unknown = played.samples, np.empty(played.choices, np.int32), np.empty(_UNKNOWN_KEYS, np.int32)
        unknown = unknown[: RUNTIME.find_samples(samples, starts, len(starts), unknown, len(unknown))]
        games, values = samples[starts + Sample.GAME], samples[starts + Sample.VALUE] / (1 << LOGIT_BITS)
        rewards = np.clip(played.payoffs * 16 / max(1, self.scale), -10, 10)
        rewards[played.unfinished] = min(-1.0, rewards.min())  # nobody gains by dragging a game out
        seats = games * rewards.shape[1] + samples[starts + Sample.SEAT] - 1
        if lesson.shaping and self._standing_scale and played.standings.any():
            own, weight = samples[starts + Sample.STANDING], lesson.shaping / self._standing_scale
            lead = (own - samples[starts + Sample.MEAN_STANDING] * float(played.is_relative)) * (own != NOTHING)
            values, rewards = values + weight * lead, rewards + weight * played.standings
            if lesson.haste:
                paid, in_all = _before_and_in_all(seats, lesson.haste * weight * lead, rewards.size)
                values, rewards = values + paid, rewards + in_all.reshape(rewards.shape)
        if played.has_rivals and len(games) > lesson.dragged_from:
            so_far = np.arange(len(games)) - np.searchsorted(games, games), np.bincount(games, minlength=len(rewards))
            paid, in_all = (np.maximum(0, each / lesson.dragged_from - 1) for each in so_far)
            values, rewards = values - paid, rewards - in_all[:, None]
        advantages = np.empty(len(starts))
        later = np.stack([rewards, np.zeros_like(rewards)], axis=-1).ravel()
        RUNTIME.estimate_advantages(seats, len(seats), values, later, lesson.fade, advantages)
        kept = ~played.failed[games] & ((samples[starts + Sample.SEAT] == played.learning) | (played.learning == 0))
        return starts[kept], np.clip(advantages[kept], -10, 10), unknown

    def _admit(self, unknown: NDArray[np.int32], spread: float) -> None:
        """Gives rows to the commonest new keys."""
        found, counts = np.unique(unknown, return_counts=True)
        common = found[np.argsort(-counts, kind="stable")][: (counts > 2).sum()].tolist()
        if keys := [key for key in common if key not in self._closed][: limits.NETWORK_INPUTS - self.inputs]:
            self._table.add(keys)
            self._closed.update(keys)  # a rival's samples may list them as new again
            more = _parameters(self._random.normal(0, spread, (len(keys), WIDTH)))
            self._net = Parameters._make(_aligned(np.concatenate(pair)) for pair in zip(self._net, more, strict=True))
            self._average = np.concatenate([self._average, more.weights])


def seat_inputs(seats: int) -> list[int]:
    """The keys that tell a network which seat it has."""
    return [joined(Tag.SEAT, seat) for seat in range(1, seats + 1)]


def _before_and_in_all(seats: Ints, rewards: Floats, count: int) -> tuple[Floats, Floats]:
    """What its seat has had before each choice, and what each seat has in its whole game."""
    order, in_all, before = np.argsort(seats, kind="stable"), np.bincount(seats, rewards, count), np.empty(len(seats))
    before[order] = np.cumsum(rewards[order]) - rewards[order] - (np.cumsum(in_all) - in_all)[seats[order]]
    return before, in_all


def _aligned(values: Floats) -> Floats:
    """A copy that starts on a cache line, so that no vector straddles two."""
    room = np.empty(values.size + 16, np.float32)
    copy = room[-room.ctypes.data % 64 // 4 :][: values.size].reshape(values.shape)
    copy[...] = values
    return copy


def _parameters(weights: Floats) -> Any:
    wide, narrow = np.zeros_like(weights), np.zeros(len(weights))
    return Parameters._make(map(_aligned, (weights, wide, wide, wide, narrow, narrow, narrow)))


def flat(net: Any) -> Parameters:
    return Parameters._make(each.reshape(-1) for each in net)


def in_runs(samples: Ints, starts: Ints, rows: int) -> NDArray[np.intp]:
    """Rewrites the samples as runs. Gives the places among the starts of each run's; the last is filled up with -1."""
    order = np.argsort(samples[starts + Sample.SEAT], kind="stable")
    amounts, changes = np.zeros(rows, np.int32), np.empty(4 * MOST_INPUTS + 2, np.int32)
    RUNTIME.make_runs(samples, starts[order], len(starts), amounts, changes)
    return np.pad(order, (0, -len(order) % RUN), constant_values=-1).reshape(-1, RUN)


def new_scratch(offers: int) -> Scratch:
    work, units = _aligned(np.zeros((WORK_ROWS + offers) * WIDTH)), np.empty(WIDTH + 1, np.int32)
    return Scratch._make([work, units, *np.empty((2, offers), np.float32), np.empty(offers, np.int32)])
