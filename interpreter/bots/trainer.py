"""Trains a bot's networks side by side, and reports on the way."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait

import attrs

from interpreter.bots.trained import Trained, names_in
from interpreter.bots.training import Arena, Training
from interpreter.diagnostics import UsageError
from interpreter.game import RUNTIME
from interpreter.game.network_arrays import settings_of
from interpreter.game.ruleset import Ruleset
from interpreter.game.seeds import seed_halves
from interpreter.support.watchers import Watcher

CONTROLS = 4  # networks that are trained apart from the bot's own
_CONTROL_SHARE = 1 / 12  # of its training, for each
_PANEL, _PANEL_SHARE = 6, 0.27
_POLL_SECONDS = 0.1


@attrs.frozen
class Recipe:
    seed: int = 0
    games: int | None = None  # with none, as many as the usual work comes to
    parent: Trained | None = None
    share: float = 1.0  # of the usual work
    controls: int = CONTROLS
    is_panel: bool = False  # several equal networks, in place of a bot and its controls


def train(
    rulesets: Sequence[Ruleset], recipe: Recipe, watcher: Watcher, keep: Callable[[Trained], None] = lambda _: None
) -> Trained:
    """One bot for all these versions of a game. `keep` is given it first, even on a KeyboardInterrupt."""
    RUNTIME.compile()
    if not RUNTIME.compiled and recipe.games is None:
        raise UsageError("training takes far too long as plain Python; use a .bot file made on another computer")
    parent, told = recipe.parent, [settings_of(ruleset) for ruleset in rulesets]
    differing = {name for each in told for name in each if len({json.dumps(other.get(name)) for other in told}) > 1}
    arena = Arena(rulesets, settings := tuple(sorted(differing.union(parent.settings if parent else ()))))
    watcher.on_progress("Preparing to train", 0, 1)
    trainings = [_training(arena, recipe, index) for index in range(_PANEL if recipe.is_panel else 1 + recipe.controls)]
    main, interruption = trainings[0], None

    def drive(training: Training) -> float | None:
        while training.progress < 1 and not watcher.stopped:
            training.play_round(workers)
        return training.late_gain() if (training is main or recipe.is_panel) and not watcher.stopped else None

    with ThreadPoolExecutor(watcher.local_workers) as workers, ThreadPoolExecutor(len(trainings)) as drivers:
        runs = [drivers.submit(drive, training) for training in trainings]
        try:
            while wait(runs, _POLL_SECONDS).not_done:
                # Rounded, since a progress bar forgets its pace whenever the total changes.
                total = int(float(f"{main.games / main.progress:.2g}")) if main.progress else 1
                watcher.on_progress("Training", min(main.games, total), total)
        except BaseException as error:
            watcher.stopped, interruption = True, error
    model, finished = rulesets[0].model, min(training.progress for training in trainings)
    bot = Trained(
        tuple(training.network() for training in trainings),
        model.title,
        model.seats,
        names_in(model),
        tuple(dict.fromkeys(ruleset.source.fingerprint for ruleset in rulesets)),
        settings,
        recipe.seed,
        main.games + (parent.games if parent else 0),
        1 - recipe.share * (1 - finished),
        [run.result() for run in runs][0],  # noqa: RUF015  (any may hold an error)
    )
    keep(bot)
    if interruption:
        raise interruption
    return bot


def _training(arena: Arena, recipe: Recipe, index: int) -> Training:
    part = _PANEL_SHARE if recipe.is_panel else _CONTROL_SHARE if index else 1
    parents = recipe.parent.networks if recipe.parent else ()
    # With its parent's games in the seed, a bot that is trained again meets new deals.
    seed = [half % 2**32 for half in seed_halves(recipe.seed)] + [index, recipe.parent.games if recipe.parent else 0]
    games = recipe.games and max(1, round(recipe.games * part))
    return Training(arena, seed, parents[index] if index < len(parents) else None, recipe.share, part, games)
