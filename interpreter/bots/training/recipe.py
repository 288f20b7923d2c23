"""Trains a network by self-play. All is counted in games and work, never in time, so a seed gives one result."""

from __future__ import annotations

import functools
import threading
from array import array
from collections.abc import Collection, Sequence
from concurrent.futures import Executor

import attrs
import numpy as np

from interpreter import limits
from interpreter.bots.training.learner import Learner, Lesson
from interpreter.bots.training.self_play import Experience, Guide, Nudge, SelfPlay, guide_from_endings, room_for_samples
from interpreter.game.ruleset import Ruleset
from interpreter.game.thinking.network_arrays import plan_of
from interpreter.game.thinking.networks import Network, for_machine

_NUDGE = Nudge(logits=3, seats=4, offers=8)


@attrs.define
class Settings:
    """One set serves all games. A pair runs from the start of training to its end."""

    most_work: float = 90.0  # in seconds of one core, on the computer of docs/performance.md
    work_an_input: float = 0.2  # a small game has few inputs, and gets less
    most_games: int = 200_000  # of a game that is only won or lost; payoffs of many sizes take more to tell apart
    least_part: float = 0.25  # of a small game's training, that any one network gets
    round_size: int = 4096  # samples
    passes: int = 2  # over each round
    step_size: int = 512  # samples
    rate: tuple[float, float] = (4e-3, 1e-4)
    state_rate: float = 0.35  # as a share of that, for the state's inputs, which are many
    decay: float = 0.1  # of the inputs' weights, as a share of the rate
    # The next three keep play mixed. They count for less in a longer game, over whose choices they add up.
    entropy_weight: tuple[float, float] = (0.2, 0.03)
    curiosity: tuple[float, float] = (0.04, 0.015)  # a pull on offers that have almost been given up
    pull: float = 0.07  # of the weights towards their average in each round, which stops them circling
    fade: float = 0.85  # how much of a later surprise is put down to a choice
    shaping: tuple[float, float] = (1.0, -1.5)  # the reward for a gain in `standing`, while this is above 0
    nudge: Nudge = _NUDGE  # so that other plans get tried, and met
    nudged_until: float = 0.8
    averaged_over: float = 0.2  # the share of training that the final weights are an average of
    new_weights: float = 0.05  # the spread of those that inputs start with, in the first rounds
    # In a long game, much of what is left of mixing is doubt, and not bluff. So the odds are raised to a power.
    sharpened_from: int = 12  # choices a seat
    sharpest: float = 2.5
    worst_loss: float = 0.2  # over the second half of training, beyond which that half is thrown away
    restart_at: float = 0.5  # where a network that has a parent joins these schedules


SETTINGS = Settings()

_BATCHES = 4  # in a round, however many workers there are
_FIRST_ROUNDS = 3
_FEWEST_TO_JUDGE = 50  # games in each seat
_FEWEST_CHOICES = 500  # before a game is cut off
_MOST_GAMES_A_BATCH = 10_000
_PATIENCE = 0.25  # the share of a training after which it ends, if no game has had anything to teach
_LONGEST_GAME = 1.0  # in work
_TRIAL_GAMES, _TRIAL_BATCH, _TRIAL_SHARE = 2_000, 16, 0.03  # of untrained play; the last is of the work
_FEW_WINS = 0.02
_TRAINING_SEEDS = 1 << 62  # no run's seeds reach this far


def work_of(played: Experience, inputs: int) -> float:
    """What a batch costs to play and to learn from, as fitted to the shipped games."""
    samples = played.choices * (3.6 + inputs / 5000) + (len(played.samples) + played.lost_cells) * 0.027
    return (samples + played.steps * 0.04 + int((played.lengths + 1).sum()) * 0.5 + 500) / 1e6


class Arena:
    """The versions of a game that networks are trained on. They are told the `settings`, in which those differ."""

    def __init__(self, rulesets: Sequence[Ruleset], settings: Collection[str]) -> None:
        self.rulesets, self._plans = rulesets, [plan_of(ruleset, settings) for ruleset in rulesets]
        self._idle, self._guides = threading.local(), dict[int, Guide | None]()
        # This also compiles what each version needs, before any thread plays.
        self.most_choices = [self._affordable(version) for version in range(len(rulesets))]
        self.barren = {version for version in range(len(rulesets)) if self._always_ends_alike(version)}
        for version in sorted(self.barren):
            if not (ruleset := rulesets[version]).model.special("standing"):
                self._guides[version] = guide_from_endings(ruleset)
                del self._idle.tables[version]
                self.most_choices[version] = self._affordable(version)
        self.has_payoffs = any(each.model.special("payoff") for each in rulesets)

    def table(self, version: int) -> SelfPlay:
        """This thread's own."""
        own = self._idle
        if not vars(own):
            own.tables, own.samples = {}, room_for_samples()
        tables: dict[int, SelfPlay] = own.tables
        if version not in tables:
            guide = self._guides.get(version)
            tables[version] = SelfPlay(self.rulesets[version], self._plans[version], own.samples, guide)
        return tables[version]

    def _affordable(self, version: int) -> int:
        """The choices after which a game is cut off, so that no one game can use up a training."""
        ruleset, untrained, choices = self.rulesets[version], Learner([0]).for_machine(), 16
        while choices < ruleset.limits.choices:
            played = self.table(version).play([untrained] * ruleset.model.seats, range(1), choices, rated=True)
            if work_of(played, 0) > _LONGEST_GAME or 2 * len(played.samples) + played.lost_cells > limits.SAMPLE_CELLS:
                return choices
            if not played.unfinished[0]:
                break
            choices *= 2
        return ruleset.limits.choices

    def _always_ends_alike(self, version: int) -> bool:
        """Whether untrained play gets one result every time, so that results alone would teach it nothing."""
        untrained, results = [Learner([0]).for_machine()] * self.rulesets[version].model.seats, set[bytes]()
        games, work, most_work = 0, 0.0, SETTINGS.most_work * _TRIAL_SHARE
        while len(results) < 2 and games < _TRIAL_GAMES and work < most_work:
            seeds = range(games, games + min(games + 1, _TRIAL_BATCH))
            played = self.table(version).play(untrained, seeds, self.most_choices[version])
            results.update(each.tobytes() for each in played.payoffs[~played.failed])
            games, work = seeds.stop, work + work_of(played, 0)
        return len(results) < 2


class Training:
    """Of one network: for so many games, or else for a `share` of its `part` of the usual work."""

    def __init__(
        self, arena: Arena, seed: Sequence[int], parent: Network | None, share: float, part: float, games: int | None
    ) -> None:
        self.progress, self.games, self.choices = 0.0, 0, 0
        self.has_learned = parent is not None  # whether any game with a choice in it has ended, or shown a lead
        self._arena, self._learner, self._share, self._wanted = arena, Learner(seed, parent), share, games
        self._part, self._waited = part, 0.0  # the share of training in which results taught next to nothing
        self._start = SETTINGS.restart_at * (1 - share) / 0.8 if parent else 0.0
        self._first_seed = _TRAINING_SEEDS + (int(np.random.default_rng(seed).integers(1 << 30)) << 32)
        self._rounds, self._games_a_batch, self._has_parent = 0, 1, parent is not None
        self._most_choices = max(ruleset.limits.choices for ruleset in arena.rulesets)
        self._half_way, self._choices_a_seat, self._got_worse = self._learner.network(), 1.0, False

    def network(self) -> Network:
        sharpness = min(max(1.0, self._choices_a_seat / SETTINGS.sharpened_from), SETTINGS.sharpest)
        return attrs.evolve(
            self._half_way if self._got_worse else self._learner.network(), sharpness=round(16 * sharpness)
        )

    def play_round(self, workers: Executor) -> None:
        at, network = self._start + (1 - self._start) * self.progress, self._learner.for_machine()
        games = _BATCHES * self._games_a_batch
        games = min(games, self._wanted - self.games) if self._wanted else games
        ends = [self._first_seed + self.games + games * batch // _BATCHES for batch in range(_BATCHES + 1)]
        batches = [(self._rounds * _BATCHES + batch, range(*ends[batch : batch + 2])) for batch in range(_BATCHES)]
        play = functools.partial(self._play, network, at)
        played = list(workers.map(play, *zip(*(batch for batch in batches if batch[1]), strict=True)))
        choices, seats = sum(each.choices for each in played), sum(each.payoffs.size for each in played)
        self._choices_a_seat = max(1.0, choices / seats)
        workers.submit(self._learner.learn, played, self._lesson(at)).result()

        work = sum(work_of(each, self._learner.inputs) for each in played)
        usual = min(SETTINGS.most_work, SETTINGS.work_an_input * (self._learner.inputs + 10))
        self.games, self.choices, self._rounds = self.games + games, self.choices + choices, self._rounds + 1
        before = self.progress
        # In a small game a small part is too little to learn anything, and a larger one costs next to nothing.
        own = self._share * min(max(self._part, SETTINGS.least_part), self._part * SETTINGS.most_work / usual)
        part = max(work / usual, 0 if self._arena.has_payoffs else games / SETTINGS.most_games) / own
        self.has_learned = self.has_learned or any(map(_has_a_lesson, played))
        self.progress = min(1.0, self.games / self._wanted if self._wanted else before + part)
        if self.progress >= _PATIENCE and not self.has_learned:
            self.progress = 1.0
        if self._arena.barren and _end_alike(played):
            self._waited += (1 - self._start) * (self.progress - before)
        share = max((self.progress - before) / SETTINGS.averaged_over, 1 / self._rounds)
        self._learner.average(min(1.0, share), SETTINGS.pull / self._choices_a_seat**2)
        if before < 0.5 <= self.progress:
            self._half_way = self._learner.network()
        # Rounds are as long as they should be in samples, but short in work and memory if there are few to be had.
        cells = max(len(each.samples) + each.lost_cells for each in played)
        growth = min(SETTINGS.round_size / max(1, choices), 0.5 / work, limits.SAMPLE_CELLS / 2 / max(1, cells), 4)
        self._games_a_batch = max(1, min(round(self._games_a_batch * growth), _MOST_GAMES_A_BATCH))
        lengths = np.concatenate([each.lengths[~each.unfinished & ~each.failed] for each in played])
        if len(lengths):
            self._most_choices = max(_FEWEST_CHOICES, 3 * int(lengths.max()))

    def _play(self, network: array[int], at: float, number: int, seeds: range) -> Experience:
        version = number % len(self._arena.rulesets)
        networks = [network] * self._arena.rulesets[version].model.seats
        nudge = SETTINGS.nudge if at < SETTINGS.nudged_until else None
        most_choices = min(self._most_choices, self._arena.most_choices[version])
        return self._arena.table(version).play(networks, seeds, most_choices, nudge, self._shaping(at) > 0)

    def _shaping(self, at: float) -> float:
        """It fades only once results can take over, or the network would forget all that it had learned."""
        return _at(SETTINGS.shaping, at - self._waited)

    def _lesson(self, at: float) -> Lesson:
        first, last = SETTINGS.entropy_weight
        return Lesson(
            rate=_at(SETTINGS.rate, at),
            entropy_weight=first * (last / first) ** at / self._choices_a_seat**0.5,
            curiosity=_at(SETTINGS.curiosity, at) / self._choices_a_seat,
            shaping=self._shaping(at),
            state_rate=SETTINGS.state_rate,
            decay=SETTINGS.decay,
            fade=SETTINGS.fade,
            passes=SETTINGS.passes,
            step_size=SETTINGS.step_size,
            new_weights=SETTINGS.new_weights * (self._rounds < _FIRST_ROUNDS and not self._has_parent),
        )

    def late_gain(self) -> float:
        """How much better the network does than it did half way through, where a win for a loss is 2.

        If it does much worse, the earlier one is kept.
        """
        earlier = for_machine(self._half_way)
        last, table, seats = self._learner.for_machine(True), self._arena.table(0), self._arena.rulesets[0].model.seats
        games, gains = max(1, min(self.games // 25, 20_000) // (2 * seats)), []
        seeds = range(self._first_seed + self.games, self._first_seed + self.games + games)
        most_choices = min(self._most_choices, self._arena.most_choices[0])
        for seat in range(seats):
            for start in range(0, games, self._games_a_batch):
                some = seeds[start : start + self._games_a_batch]
                before = table.play([earlier] * seats, some, most_choices)
                # Partners have to agree on what their moves mean, so there all seats change together.
                changed = [last if other == seat or not before.has_rivals else earlier for other in range(seats)]
                gains.append((table.play(changed, some, most_choices).payoffs - before.payoffs)[:, seat])
        gain = float(np.concatenate(gains).mean() * 16 / max(1, self._learner.scale))
        self._got_worse = gain < -SETTINGS.worst_loss and games >= _FEWEST_TO_JUDGE
        return gain


def _end_alike(played: Sequence[Experience]) -> bool:
    counts = np.unique(np.concatenate([each.payoffs[:, 0] for each in played]), return_counts=True)[1]
    return bool(counts.max() >= (1 - _FEW_WINS) * counts.sum())


def _has_a_lesson(played: Experience) -> bool:
    return played.choices > 0 and bool((~played.unfinished & ~played.failed).any() or played.standings.any())


def _at(pair: tuple[float, float], at: float) -> float:
    return max(0.0, pair[0] + (pair[1] - pair[0]) * at)
