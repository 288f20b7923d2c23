"""Plays a network's training games, and hands back the samples of its choices."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from interpreter.engine.machine.layout import NOTHING
from interpreter.engine.machine.network.layout import Samples
from interpreter.game.batches import Batch
from interpreter.game.bot_specs import learned_bot
from interpreter.game.network_arrays import new_samples
from interpreter.game.ruleset import Ruleset

_FIRST_SAMPLE_CELLS = 1 << 18


class Nudge(NamedTuple):
    """Sets a seat for or against a few offers, such as the buying of one card, for a whole game."""

    logits: int
    seats: int  # one in so many
    offers: int


class Experience(NamedTuple):
    samples: NDArray[np.int32]
    choices: int  # how many samples there are
    steps: int  # that the machine took
    has_rivals: bool
    # By game, and then by seat. Among rivals, their mean is taken off.
    payoffs: NDArray[Any]
    standings: NDArray[Any]  # at the end; all 0 unless they were asked for
    # By game
    lengths: NDArray[Any]
    unfinished: NDArray[Any]
    failed: NDArray[Any]


class SelfPlay:
    """For one thread at a time. It keeps the room that its games turn out to need."""

    def __init__(self, ruleset: Ruleset, plan: array[int]) -> None:
        self._seats, standing = ruleset.model.seats, ruleset.model.special("standing")
        self._measures = [f"standing(seat({seat}))" for seat in range(1, self._seats + 1) if standing]
        self._standing = ruleset.entry_point(standing) if standing else 0
        self._batch = Batch(ruleset, (), self._measures)
        self._batch.plan, self._batch.samples = plan, new_samples(_FIRST_SAMPLE_CELLS)
        self._has_rivals, self._most_choices = ruleset.program.has_rivals(), ruleset.limits.choices

    def play(
        self,
        networks: Sequence[array[int]],
        seeds: range,
        most_choices: int,
        nudge: Nudge | None = None,
        rated: bool = False,
    ) -> Experience:
        """With a network for each seat. If `rated`, the samples have the game's `standing`."""
        batch, samples, rated = self._batch, self._batch.samples, rated and self._standing != 0
        batch.bots = [learned_bot(network) for network in networks]
        batch.stop_after(min(most_choices, self._most_choices))
        settled = slice(Samples.SETTLED, Samples.SETTLED + 3)
        samples[settled] = array("i", [Samples.HEADER_SIZE, 0, 0])
        samples[Samples.NUDGE], samples[Samples.NUDGED_SEATS], samples[Samples.NUDGED_OFFERS] = nudge or (0, 1, 1)
        samples[Samples.STANDING] = self._standing * rated
        played = batch.records(seeds)
        (end, count, steps), failed = samples[settled], ~played.completed[0]
        payoffs = played.payoffs[:, 0].T * ~failed[:, None] * 1.0
        standings = played.measures[:, 0].T * 1.0 if rated else np.zeros_like(payoffs)
        standings[(standings == NOTHING).any(axis=1)] = 0
        return Experience(
            np.frombuffer(samples, np.int32)[Samples.HEADER_SIZE : end].copy(),
            count,
            steps,
            self._has_rivals,
            payoffs - payoffs.mean(axis=1, keepdims=True) * self._has_rivals,
            standings - standings.mean(axis=1, keepdims=True) * self._has_rivals,
            lengths=played.choices[0],
            unfinished=played.ended("unfinished")[0],
            failed=failed,
        )
