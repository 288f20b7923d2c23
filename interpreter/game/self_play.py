"""Lets networks play, and teaches one by the samples of its games. bots/training.py decides how much of each."""

from __future__ import annotations

import threading
from array import array
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from interpreter import limits
from interpreter.engine.learning import ppo
from interpreter.engine.learning.ppo import Parameters
from interpreter.engine.machine.network.forward import LOGIT_BITS
from interpreter.engine.machine.network.layout import WIDTH, Rows, Sample, Samples
from interpreter.engine.machine.runtime import RUNTIME
from interpreter.game.bot_specs import learned_bot
from interpreter.game.jobs import Batch
from interpreter.game.network_arrays import new_samples, plan_of
from interpreter.game.networks import WEIGHT_UNIT, KeyTable, Network
from interpreter.game.records import Records
from interpreter.game.ruleset import Ruleset

Floats = NDArray[Any]

_FIRST_SAMPLE_CELLS = 1 << 18
_UNKNOWN_KEYS = 1 << 16  # that are looked at in a round
_COMPILING = threading.Lock()


class Experience(NamedTuple):
    samples: NDArray[np.int32]
    count: int
    rewards: Floats  # by game and then by seat; less their mean, among rivals
    standings: Floats  # the same, at the end
    has_rivals: bool
    unfinished: Floats  # by game
    failed: Floats
    choices: int
    steps: int


class Table:
    """Where one thread's games are played. It keeps the room that they turn out to need."""

    def __init__(self, ruleset: Ruleset, settings: Collection[str]) -> None:
        self._seats, standing = ruleset.model.seats, ruleset.model.special("standing")
        self._measures = [f"standing(seat({seat}))" for seat in range(1, self._seats + 1) if standing]
        self._batch, self._standing = (
            Batch(ruleset, (), self._measures),
            ruleset.entry_point(standing) if standing else 0,
        )
        self._batch.plan, self._batch.samples = plan_of(ruleset, settings), new_samples(_FIRST_SAMPLE_CELLS)
        self._has_rivals = ruleset.program.has_rivals()

    def play(
        self, networks: Sequence[array[int]], seeds: range, most_choices: int, nudge: int = 0, rated: bool = False
    ) -> Experience:
        """With a network for each seat. The samples last until the next call."""
        batch, samples = self._batch, self._batch.samples
        batch.bots = [learned_bot(network) for network in networks]
        batch.stop_after(most_choices)
        samples[Samples.SETTLED_END], samples[Samples.SETTLED_COUNT] = Samples.HEADER_SIZE, 0
        samples[Samples.STEPS], samples[Samples.NUDGE] = 0, nudge
        samples[Samples.STANDING] = self._standing * rated
        played = Records(self._seats, seeds, [batch.play(seeds)], batch.record_size, len(self._measures))
        standings = (
            played.measures[:, 0].T.astype(np.float64) if self._standing * rated else 0.0 * played.payoffs[:, 0].T
        )
        rewards = played.payoffs[:, 0].T.astype(np.float64)
        return Experience(
            np.frombuffer(samples, np.int32)[Samples.HEADER_SIZE : samples[Samples.SETTLED_END]].copy(),
            samples[Samples.SETTLED_COUNT],
            rewards - rewards.mean(axis=1, keepdims=True) * self._has_rivals,
            standings - standings.mean(axis=1, keepdims=True) * self._has_rivals,
            self._has_rivals,
            played.ended("unfinished")[0],
            ~played.completed[0],
            int(played.choices.sum()),
            samples[Samples.STEPS],
        )


class Lesson(NamedTuple):
    """How one round of samples is learned from."""

    rate: float
    entropy_weight: float
    fade: float  # GAE's lambda
    passes: int
    step_size: int  # samples
    new_weights: float  # the spread of the weights that a new input starts with
    floor: float
    least: float
    dense: float
    vw: float
    shaping: float
    final: float


class Learner:
    """A network in floats, with its optimiser."""

    def __init__(self, seed: Sequence[int], parent: Network | None = None) -> None:
        self._random, self._kernels, self._table = np.random.default_rng(seed), _kernels(), KeyTable()
        self.scale = parent.scale if parent else 0
        if parent:
            self._table.add(parent.keys.tolist())
            weights = parent.weights / WEIGHT_UNIT
        else:
            weights = np.zeros((Rows.INPUTS, WIDTH))
            weights[Rows.SECOND_LAYER :] = self._random.normal(0, WIDTH**-0.5, (WIDTH, WIDTH))
            weights[[Rows.FIRST_BIAS, Rows.SECOND_BIAS]] = 0.1
        self._net = _parameters(weights)
        self._average = self._net.weights.copy()

    @property
    def inputs(self) -> int:
        return len(self._table.keys)

    def for_machine(self, averaged: bool = False) -> array[int]:
        return self._table.with_weights(self._rounded(averaged), max(1, self.scale))

    def network(self) -> Network:
        """Its weights are the running average."""
        return Network(np.array(self._table.keys, np.int32), self._rounded(True).astype(np.int16), max(1, self.scale))

    def _rounded(self, averaged: bool) -> Floats:
        rounded: Floats = np.rint((self._average if averaged else self._net.weights) * WEIGHT_UNIT)
        return np.clip(rounded, -32767, 32767, out=rounded)

    def average(self, share: float) -> None:
        """Moves the running average of the weights this share of the way to the present ones."""
        self._average += np.float32(share) * (self._net.weights - self._average)

    def learn(self, played: Sequence[Experience], lesson: Lesson) -> None:
        samples, code = np.concatenate([each.samples for each in played]), self._kernels
        starts, unknown = np.empty(sum(each.count for each in played), np.int32), np.empty(_UNKNOWN_KEYS, np.int32)
        unknown = unknown[: code.find_samples(samples, starts, unknown)]
        firsts = np.cumsum([0, *(len(each.rewards) for each in played[:-1])])
        games = (samples[starts + Sample.GAME] + np.repeat(firsts, [each.count for each in played])).astype(np.int32)
        advantages, failed = np.empty(len(starts)), np.concatenate([each.failed for each in played])
        rewards, values = self._rewards(played), samples[starts + Sample.VALUE] / (1 << LOGIT_BITS)
        seats = games * rewards.shape[1] + samples[starts + Sample.SEAT] - 1
        ends = np.concatenate([each.standings for each in played]).ravel()
        shaping = np.zeros(len(starts))
        if ends.any():
            shaping = (
                samples[starts + Sample.STANDING] - played[0].has_rivals * 1.0 * samples[starts + Sample.MEAN_STANDING]
            )
            self._spread = getattr(self, "_spread", None) or ends.std() + 1e-9
            self._spread += 0.1 * (ends.std() - self._spread)
            shaping, ends = (each * lesson.shaping / self._spread for each in (shaping, ends))
        code.estimate_advantages(seats, values, shaping, rewards.ravel(), ends * lesson.final, lesson.fade, advantages)
        starts, advantages = starts[~failed[games]], advantages[~failed[games]]
        targets = advantages + samples[starts + Sample.VALUE] / (1 << LOGIT_BITS)
        if len(starts):
            advantages = (advantages - advantages.mean()) / (advantages.std() + 0.02)
        for _ in range(lesson.passes if len(starts) else 0):
            for some in np.array_split(self._random.permutation(len(starts)), -(-len(starts) // lesson.step_size)):
                some.sort()
                code.add_gradient(
                    samples,
                    starts[some],
                    advantages[some],
                    targets[some],
                    lesson.entropy_weight,
                    lesson.floor,
                    lesson.vw,
                    self._net,
                )
                code.take_step(self._net, len(some), lesson.rate, lesson.least, lesson.dense)
        np.clip(self._net.weights, -8, 8, out=self._net.weights)
        self._admit(unknown, lesson.new_weights)

    def _rewards(self, played: Sequence[Experience]) -> Floats:
        """Scaled to a size of about 1. Nobody gains by dragging a game out until it is cut off."""
        rewards = np.concatenate([each.rewards for each in played])
        unfinished = np.concatenate([each.unfinished for each in played])
        size = 16 * float(np.sqrt(np.mean(rewards**2)))
        if not self.scale / 2 <= size <= self.scale * 2 and size > 0:
            scale = round(min(max(size, 4.0), 2.0**30))
            for weights in (self._net.weights, self._average):
                weights[Rows.VALUE] *= self.scale / scale
            self.scale = scale
        scaled: Floats = np.where(unfinished[:, None], -1.0, np.clip(rewards * 16 / max(1, self.scale), -10, 10))
        return scaled

    def _admit(self, unknown: NDArray[np.int32], spread: float) -> None:
        """Gives rows to the commonest new keys."""
        keys, counts = np.unique(unknown, return_counts=True)
        keys = keys[np.argsort(-counts, kind="stable")][: min((counts > 2).sum(), limits.NETWORK_INPUTS - self.inputs)]
        if len(keys):
            self._table.add(keys.tolist())
            more = _parameters(self._random.normal(0, spread, (len(keys), WIDTH)))
            self._net = Parameters(*(_aligned(np.concatenate(pair)) for pair in zip(self._net, more, strict=True)))
            self._average = np.concatenate([self._average, more.weights])


def _kernels() -> Any:
    """What has the entry points of `ppo`: compiled if the machine is."""
    RUNTIME.compile()
    if not RUNTIME.compiled:
        return ppo
    with _COMPILING:
        from interpreter.engine.learning import native

        return native.compile_entry_points()


def _aligned(values: Floats) -> Floats:
    """A copy that starts on a cache line, where vectors are stored twice as fast."""
    room = np.empty(values.size + 16, np.float32)
    copy = room[-room.ctypes.data % 64 // 4 :][: values.size].reshape(values.shape)
    copy[...] = values
    return copy


def _parameters(weights: Floats) -> Parameters:
    wide, narrow = np.zeros_like(weights), np.zeros(len(weights))
    return Parameters(*map(_aligned, (weights, wide, narrow, narrow, narrow, wide, wide, narrow)))
