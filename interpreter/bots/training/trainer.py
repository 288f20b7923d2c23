"""Trains a bot: tries each style, gives the best to a panel of equal networks, and then trains their challengers."""

from __future__ import annotations

import json
from collections.abc import Sequence
from concurrent.futures import Executor, wait

import attrs

from interpreter.bots.training.arena import Arena
from interpreter.bots.training.judging import Gain, gain, is_passive
from interpreter.bots.training.self_play import has_choices
from interpreter.bots.training.settings import CHASER, EXPLORER, SETTINGS, Style
from interpreter.bots.training.trained import Trained, names_in, settings_in_words
from interpreter.bots.training.training import Training
from interpreter.game.ruleset import Ruleset
from interpreter.game.seeds import seed_halves
from interpreter.game.thinking.network_arrays import settings_of
from interpreter.game.thinking.networks import Network
from interpreter.support.threads import HAS_THREADS, executor
from interpreter.support.watchers import Watcher

_POLL_SECONDS = 0.1
_CLEARLY_BETTER, _NO_GAIN = 0.05, 0.03
_HURRIED = 1 / 3  # of the second half, if the second quarter gained nothing
_LONGEST_CHALLENGE, _EXPLORING, _CHASING = 0.3, 0.5, 0.3  # of a small game's training
_MOST_CHASERS, _MOST_TRIES = 3, 5


@attrs.frozen
class Recipe:
    seed: int = 0
    games: int | None = None  # for each network; with none, as many as the usual work comes to
    parent: Trained | None = None  # whose first network is gone on from
    share: float = 1.0  # of the usual work


def train(rulesets: Sequence[Ruleset], recipe: Recipe, watcher: Watcher) -> Trained:
    """One bot for all these versions of a game. It has no network if there is nothing to learn."""
    model = rulesets[0].model
    blank = Trained(
        networks=(),
        title=model.title,
        players=model.seats,
        names=names_in(model),
        fingerprints=tuple(dict.fromkeys(ruleset.source.fingerprint for ruleset in rulesets)),
        settings=(),
        seed=recipe.seed,
        games=0,
        finished=float(not watcher.stopped),
        late_gain=None,
        trained_with=tuple(map(settings_in_words, rulesets)),
    )
    if watcher.stopped or not any(map(has_choices, rulesets)):
        return blank
    parent, told = recipe.parent, [settings_of(ruleset) for ruleset in rulesets]
    differing = {name for each in told for name in each if len({json.dumps(other.get(name)) for other in told}) > 1}
    watcher.on_progress("Preparing to train", 0, 1)
    arena = Arena(rulesets, settings := tuple(sorted(differing.union(parent.settings if parent else ()))))
    with executor(watcher.local_workers) as workers, executor(1) as driver:
        course = _Course(arena, recipe, watcher, workers)
        run = driver.submit(course.run, attrs.evolve(blank, settings=settings))
        try:
            while wait([run], _POLL_SECONDS).not_done:
                watcher.on_progress(course.stage, int(100 * course.done()), 100)
        except BaseException:
            watcher.stopped = True
            raise
    return run.result()


class _Course:
    def __init__(self, arena: Arena, recipe: Recipe, watcher: Watcher, workers: Executor) -> None:
        self._arena, self._recipe, self._watcher, self._workers = arena, recipe, watcher, workers
        self._parent = recipe.parent.networks[0] if recipe.parent else None
        self._start = self._parent  # of each new network; it may come to be an explorer's
        self.stage, self._started = "Trying ways to learn", 0
        self._under_way: list[tuple[Training, float, float]] = []  # each with where its stage begins and ends
        self._snapshots: dict[Training, list[Network]] = {}  # at a quarter, and at half way

    def done(self) -> float:
        """The share of this stage."""
        parts = [(min(each.progress, end) - start, end - start) for each, start, end in self._under_way]
        return sum(done for done, _ in parts) / max(1e-9, sum(whole for _, whole in parts))

    def run(self, blank: Trained) -> Trained:
        styles = self._arena.styles()
        first, *others = [self._new(styles[0])] if self._parent else self._tried(styles)
        shared = 0.0 if self._parent else self._shared(first)
        self._advance("Training", [first], shared)
        other_ways = others[:1]
        if not (shared or self._parent):
            first, loser = self._after_exploring(first)
            other_ways.append(loser)
        members = [first]
        while len(members) < SETTINGS.members and (first.has_learned or first.progress < 1):
            members.append(first.fork(self._seed()) if shared else self._new(first.style))
        self._snapshots |= {each: self._snapshots.get(first, [])[:] for each in members if shared}
        self._advance(f"Training {len(members)} bots apart", members, 1.0)
        if not (members := [each for each in members if each.has_learned]):
            return attrs.evolve(blank, games=first.games, finished=first.progress * (not self._watcher.stopped))
        first, networks = members[0], tuple(each.network() for each in members)
        challengers = [self._new(first.style, networks[0], self._challenge(first))] * self._arena.has_rivals
        self._advance("Training a bot to beat them", challengers, 1.0)
        half_way = self._snapshots.get(first, [])[1:]
        late_gain = self._gain(networks[0], half_way[0], first) if half_way else None
        return attrs.evolve(
            blank,
            networks=networks,
            challengers=tuple(each.network() for each in (*challengers, *other_ways) if each.has_learned),
            shared=1.0 if self._parent else SETTINGS.restart_at if self._start else shared,
            games=first.games + (self._recipe.parent.games if self._recipe.parent else 0),
            finished=min(0.99 if self._watcher.stopped else 1.0, *(each.progress for each in members)),
            late_gain=late_gain.value if late_gain and not self._watcher.stopped else None,
        )

    def _seed(self) -> list[int]:
        """With its parent's games in the seed, a bot that is trained again meets new deals."""
        self._started += 1
        earlier = self._recipe.parent.games if self._recipe.parent else 0
        return [*(half % 2**32 for half in seed_halves(self._recipe.seed)), self._started, earlier]

    def _new(self, style: Style, rival: Network | None = None, share: float = 1.0) -> Training:
        recipe = self._recipe
        return Training(
            self._arena, self._seed(), style, recipe.games, recipe.share * share, rival or self._start, rival
        )

    def _tried(self, styles: Sequence[Style]) -> list[Training]:
        """The best first. Doing nothing beats a half-learned plan, so a trial that has come to that does not count."""
        for _ in range(_MOST_TRIES):
            lively = trials = [self._new(style) for style in styles]
            for until in (SETTINGS.trial / 3, SETTINGS.trial):
                self._advance(self.stage, lively, until)
                lively = [each for each in lively if self._watcher.stopped or not is_passive(self._arena, each)]
            if lively:
                return [*self._best_first(lively), *(each for each in trials if each not in lively)]
        return trials

    def _best_first(self, trials: list[Training]) -> list[Training]:
        best, losers = trials[-1], list[Training]()
        for earlier in reversed(trials[:-1]):
            is_better = self._gain(best.network(), earlier.network(), earlier).least > _CLEARLY_BETTER
            best, losers = (best, [earlier, *losers]) if is_better else (earlier, [best, *losers])
        return [best, *losers]

    def _after_exploring(self, first: Training) -> tuple[Training, Training]:
        """The panel's first, and a challenger. Only a small game can afford to see several ways through."""
        best, explorers = first, [self._new(EXPLORER, share=_EXPLORING)]
        self._advance("Looking for other plans", [first, *explorers], 1.0)
        if first.has_learned and not self._watcher.stopped:
            measures = self._arena.worth_chasing(first.network(), first.games_a_batch, first.most_choices)
            styles = (attrs.evolve(CHASER, measures=(each,)) for each in measures[:_MOST_CHASERS])
            explorers += [self._new(style, share=_CHASING) for style in styles]
            self._advance("Trying other ways to win", explorers[1:], 1.0)
        for each in explorers:
            if each.has_learned and self._gain(each.network(), best.network(), first).least > _CLEARLY_BETTER:
                best = each
        if best is first:
            return first, explorers[0]
        self._start = best.network()
        return self._new(attrs.evolve(first.style, measures=())), first

    def _shared(self, first: Training) -> float:
        """How much of their training the members must have in common, for all of it to be affordable."""
        others, most = SETTINGS.members - 1, 1 - SETTINGS.least_own
        affordable = SETTINGS.most_work * (1 + others * SETTINGS.least_own) / first.usual_work
        if affordable >= SETTINGS.members + _EXPLORING:
            return 0.0
        return min(max(first.progress, (SETTINGS.members - affordable) / others), most)

    def _challenge(self, first: Training) -> float:
        return min(_LONGEST_CHALLENGE, SETTINGS.challenge * SETTINGS.most_work / first.usual_work)

    def _gain(self, new: Network, old: Network, like: Training) -> Gain:
        if self._watcher.stopped:
            return Gain(0.0, 1.0)
        work = min(SETTINGS.judging * SETTINGS.most_work, like.work / 10)
        return self._workers.submit(gain, self._arena, new, old, like, work).result()

    def _advance(self, stage: str, trainings: Sequence[Training], until: float) -> None:
        self.stage, self._under_way = stage, [(each, min(each.progress, until), until) for each in trainings]
        with executor(max(1, len(trainings))) as drivers:
            for run in [drivers.submit(self._drive, each, until) for each in trainings]:
                run.result()

    def _drive(self, training: Training, until: float) -> None:
        kept = self._snapshots.setdefault(training, [])
        while training.progress < until and not self._watcher.stopped:
            next_snapshot = (len(kept) + 1) / 4 if len(kept) < 2 else 1.0
            if self._watcher.remote:
                training.take_up(self._watcher.remote(training.stint(min(until, next_snapshot))))
            else:
                training.play_round(self._workers)
            if not HAS_THREADS:  # so nothing else can tell
                self._watcher.on_progress(self.stage, int(100 * self.done()), 100)
            if len(kept) < 2 and training.progress >= next_snapshot:
                kept.append(training.network())
                takes_it_all = self._recipe.games or self._arena.has_payoffs or training.style.takes_long
                if kept[1:] and not takes_it_all and self._gain(kept[1], kept[0], training).size < _NO_GAIN:
                    training.share *= _HURRIED
