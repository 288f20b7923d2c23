"""Plays a network's training games, and hands back the samples of its choices."""

from __future__ import annotations

import weakref
from array import array
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from interpreter import limits
from interpreter.bots.training.settings import Measure, Nudge
from interpreter.engine.machine.state.layout import NOTHING
from interpreter.engine.network.layout import Samples
from interpreter.game.batches.batches import Batch
from interpreter.game.ruleset import Ruleset
from interpreter.game.thinking.bot_specs import BotSpec, learned_bot
from interpreter.game.thinking.network_arrays import new_samples
from interpreter.language.model.declarations import Routine
from interpreter.language.model.goals import goal
from interpreter.language.model.nodes import Chooser, walk

_FIRST_SAMPLE_CELLS = 1 << 18
# Of the search for a choice: the length of its first game, its games in all, and the steps that it may take.
_FIRST_LOOK, _LOOKED_AT, _MOST_STEPS = 16, 10_000, 50_000_000
_STEPS_A_CHOICE = 12
_HAS_CHOICES: weakref.WeakKeyDictionary[Ruleset, bool] = weakref.WeakKeyDictionary()


class Experience(NamedTuple):
    samples: NDArray[np.int32]
    choices: int  # how many samples there are
    steps: int  # that the machine took
    lost_cells: int  # of samples, written for games that then ran out of room
    has_rivals: bool
    is_relative: bool  # whether it is the lead in the measure that counts
    # By game, and then by seat. Among rivals, their mean is taken off.
    payoffs: NDArray[Any]
    standings: NDArray[Any]  # at the end; all 0 without a guide
    # By game
    lengths: NDArray[Any]
    unfinished: NDArray[Any]
    failed: NDArray[Any]
    stopped_at: NDArray[Any]
    learning: int = 0  # the one seat whose choices are to be learned from, or 0 for all


class Guide(NamedTuple):
    """A measure of progress: of any player, and of each seat."""

    formula: Routine
    by_seat: Sequence[Routine | str]
    is_own: bool = False  # each seat goes by its own alone, since one ending may read a track that all share


def guide_for(ruleset: Ruleset, measure: Measure) -> Guide | None:
    seats = range(1, ruleset.model.seats + 1)
    if measure == "standing":
        formula = ruleset.model.special("standing")
        return Guide(formula, [f"standing(seat({seat}))" for seat in seats]) if formula else None
    only = None if measure == "goal" else measure
    formula, *by_seat = (goal(ruleset.model, seat, only) for seat in (None, *seats))
    return Guide(formula, list(filter(None, by_seat)), only is not None) if formula else None


def room_for_samples() -> array[int]:
    return new_samples(_FIRST_SAMPLE_CELLS)


class SelfPlay:
    """For one thread at a time. It keeps the room that its games turn out to need."""

    def __init__(
        self, ruleset: Ruleset, plan: array[int], samples: array[int] | None = None, guide: Guide | None = None
    ) -> None:
        """The tables of one thread may share their `samples`. With a guide, each sample has its measure."""
        standing, measures, self._is_own = guide or (None, (), False)
        self._standing, self._samples = ruleset.entry_point(standing) if standing else 0, samples or room_for_samples()
        self._batch = Batch(ruleset, (), measures)
        self._batch.plan, self._batch.samples = plan, self._samples
        self._has_rivals, self._most_choices = ruleset.program.has_rivals(), ruleset.limits.choices

    def play(
        self, networks: Sequence[array[int]], seeds: range, most_choices: int, nudge: Nudge | None = None
    ) -> Experience:
        """With a network for each seat."""
        samples, batch = self._samples, self._batch
        batch.bots = [learned_bot(network) for network in networks]
        batch.stop_after(min(most_choices, self._most_choices))
        settled = slice(Samples.SETTLED, Samples.SETTLED + 3)
        samples[settled] = array("i", [Samples.HEADER_SIZE, 0, 0])
        samples[Samples.NUDGE], samples[Samples.NUDGED_SEATS], samples[Samples.NUDGED_OFFERS] = nudge or (0, 1, 1)
        samples[Samples.STANDING] = self._standing
        played = batch.records(seeds)
        (end, count, steps), failed = samples[settled], ~played.completed[0]
        payoffs = played.payoffs[:, 0].T * ~failed[:, None] * 1.0
        standings = played.measures[:, 0].T * 1.0 if self._standing else np.zeros_like(payoffs)
        standings[(standings == NOTHING).any(axis=1)] = 0
        abandoned = int(np.count_nonzero(failed & (played.stopped_at[0] == 0)))
        return Experience(
            np.frombuffer(samples, np.int32)[Samples.HEADER_SIZE : end].copy(),
            count,
            steps,
            abandoned * (limits.SAMPLE_CELLS - end),
            self._has_rivals,
            is_relative := self._has_rivals and not self._is_own,
            payoffs - payoffs.mean(axis=1, keepdims=True) * self._has_rivals,
            standings - standings.mean(axis=1, keepdims=True) * is_relative,
            lengths=played.choices[0],
            unfinished=played.ended("unfinished")[0],
            failed=failed,
            stopped_at=played.stopped_at[0],
        )


def has_choices(ruleset: Ruleset) -> bool:
    """Whether a player is ever offered more than one thing. If not, all bots play the game alike."""
    if ruleset not in _HAS_CHOICES:
        _HAS_CHOICES[ruleset] = _meets_a_choice(ruleset)
    return _HAS_CHOICES[ruleset]


def _meets_a_choice(ruleset: Ruleset) -> bool:
    code = walk(*(each.body for each in ruleset.model.routines if each.form != "example"))
    may_ask = ruleset.model.hooks_go_by_choice or any(isinstance(node, Chooser) and node.player for node in code)
    batch, games, steps = Batch(ruleset, [BotSpec()] * ruleset.model.seats), 0, 0
    while may_ask and games < _LOOKED_AT and steps < _MOST_STEPS:
        # Most games show a choice at once, so the first few are cut short.
        batch.stop_after(min(_FIRST_LOOK * (games + 1) ** 2, ruleset.limits.choices))
        batch.samples = new_samples()
        played = batch.records(range(games, min(2 * games + 1, _LOOKED_AT)))
        if (played.offered > played.choices).any():
            return True
        games += len(played.seeds)
        steps += batch.samples[Samples.STEPS] + _STEPS_A_CHOICE * int(played.choices.sum())
    return may_ask and games < _LOOKED_AT  # fewer games do not rule a choice out
