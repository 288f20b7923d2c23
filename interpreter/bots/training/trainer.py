"""Trains a bot's networks side by side, and reports on the way."""

from __future__ import annotations

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait

import attrs

from interpreter.bots.training.recipe import Arena, Training
from interpreter.bots.training.self_play import has_choices
from interpreter.bots.training.trained import Trained, names_in, settings_in_words
from interpreter.game.ruleset import Ruleset
from interpreter.game.seeds import seed_halves
from interpreter.game.thinking.network_arrays import settings_of
from interpreter.support.watchers import Watcher

CONTROLS = 4  # networks that are trained apart from the bot's own
_CONTROL_SHARE = 1 / 12  # of its training, for each
_PANEL, _PANEL_SHARE = 6, 0.27
_POLL_SECONDS = 0.1


@attrs.frozen
class Recipe:
    seed: int = 0
    games: int | None = None  # with none, as many as the usual work comes to
    parent: Trained | None = None  # to go on from
    share: float = 1.0  # of the usual work
    controls: int = CONTROLS
    is_panel: bool = False  # several equal networks, in place of a bot and its controls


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
    trainings = [_training(arena, recipe, index) for index in range(_PANEL if recipe.is_panel else 1 + recipe.controls)]
    main = trainings[0]

    def drive(training: Training) -> float | None:
        while training.progress < 1 and not watcher.stopped:
            training.play_round(workers)
        is_judged = (training is main or recipe.is_panel) and training.has_learned and not watcher.stopped
        return training.late_gain() if is_judged else None

    with ThreadPoolExecutor(watcher.local_workers) as workers, ThreadPoolExecutor(len(trainings)) as drivers:
        runs = [drivers.submit(drive, training) for training in trainings]
        try:
            while wait(runs, _POLL_SECONDS).not_done:
                # Rounded, since a progress bar forgets its pace whenever the total changes.
                total = int(float(f"{main.games / main.progress:.2g}")) if main.progress else 1
                watcher.on_progress("Training", min(main.games, total), total)
        except BaseException:
            watcher.stopped = True
            raise
    has_learned = any(each.has_learned for each in trainings) if recipe.is_panel else main.has_learned
    return attrs.evolve(
        blank,
        networks=tuple(training.network() for training in trainings if has_learned),
        settings=settings,
        games=main.games + (parent.games if parent else 0),
        # A stop that comes after the last round still skips the check on the second half.
        finished=min(0.99 if watcher.stopped else 1.0, *(training.progress for training in trainings)),
        late_gain=[run.result() for run in runs][0],  # noqa: RUF015  (any may hold an error)
    )


def _training(arena: Arena, recipe: Recipe, index: int) -> Training:
    part = _PANEL_SHARE if recipe.is_panel else _CONTROL_SHARE if index else 1
    parents = recipe.parent.networks if recipe.parent else ()
    # With its parent's games in the seed, a bot that is trained again meets new deals.
    seed = [half % 2**32 for half in seed_halves(recipe.seed)] + [index, recipe.parent.games if recipe.parent else 0]
    games = recipe.games and max(1, round(recipe.games * part))
    return Training(arena, seed, parents[index] if index < len(parents) else None, recipe.share, part, games)
