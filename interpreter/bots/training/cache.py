"""The `learned` bot of a game. The user's cache only saves the time of training the same bot again."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import attrs
import numpy as np

from interpreter.bots.training import trained
from interpreter.bots.training.self_play import has_choices
from interpreter.bots.training.settings import SETTINGS
from interpreter.bots.training.trained import Trained, settings_in_words
from interpreter.bots.training.trainer import Recipe, train
from interpreter.diagnostics import UsageError
from interpreter.engine.compiler.optimise.switches import switched_on
from interpreter.game.ruleset import Ruleset
from interpreter.game.thinking.network_arrays import settings_of
from interpreter.support import folders
from interpreter.support.version import version
from interpreter.support.watchers import Watcher

_KEPT = 100  # the most recently used
_POLL_SECONDS = 0.1


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode(errors="replace")).hexdigest()[:16]


class Shelf:
    """The place in the cache for one bot, which is for all of these versions of a game alike."""

    def __init__(self, rulesets: Sequence[Ruleset]) -> None:
        versions = {_version(each): each for each in rulesets}
        self.rulesets, self._recipe = [versions[key] for key in sorted(versions)], Recipe()
        build = version(), np.__version__, switched_on()  # what a training depends on in the program itself
        name = _digest(sorted(versions), self._recipe, attrs.astuple(SETTINGS), build)
        folder = folders.cache("bots")
        self.path = folder and folder / f"{name}{trained.SUFFIX}"

    def ready(self) -> Trained | None:
        """The bot, if it takes no training to get it."""
        if not any(map(has_choices, self.rulesets)):
            return train(self.rulesets, self._recipe, Watcher())
        with suppress(UsageError, OSError):
            if self.path:
                bot = trained.read(self.path)
                os.utime(self.path)
                return bot
        return None

    def bot(self, watcher: Watcher) -> Trained:
        """If the watcher stops the training, this is the bot as far as it got, and it is not kept."""
        if bot := self.ready():
            return bot
        with self.turn(watcher):
            return self.ready() or self._train(watcher)  # another may have trained it meanwhile

    @contextmanager
    def turn(self, watcher: Watcher) -> Iterator[None]:
        """Waits while another program or thread trains this bot, unless the watcher stops."""
        import filelock

        lock, has_told = self.path and filelock.FileLock(f"{self.path}.lock"), False
        while lock and not lock.is_locked and not watcher.stopped:
            try:
                lock.acquire(_POLL_SECONDS)
            except filelock.Timeout:
                if not has_told:
                    watcher.tell("Another run is training the same bot. Waiting for it; Ctrl-C stops.")
                    has_told = True
                watcher.on_progress("Waiting for another run", 0, 1)
        try:
            yield
        finally:
            if lock:
                lock.release()

    def _train(self, watcher: Watcher) -> Trained:
        title, versions = self.rulesets[0].model.title, len(self.rulesets)
        both = f", on {versions} versions of the rules alike" * (versions > 1)
        news = f"Training a bot for {title}{both}.{' It is kept for next time.' * bool(self.path)}"
        if is_begun := not watcher.stopped:
            watcher.tell(news)
        bot = train(self.rulesets, self._recipe, watcher)
        if watcher.stopped and is_begun:
            watcher.tell("The training was stopped, so the next one starts from the beginning.")
        if self.path and not watcher.stopped:
            with suppress(UsageError, OSError):
                trained.write(bot, self.path)
                _prune(self.path.parent)
        return bot


def _version(ruleset: Ruleset) -> str:
    """Of all in a game that bears on its bot."""
    model, rules = ruleset.model, (settings_of(ruleset), settings_in_words(ruleset))
    return _digest(model.title, model.seats, model.edition, [sorted(each.items()) for each in rules], ruleset.limits)


def _prune(folder: Path) -> None:
    for old in sorted(folder.glob(f"*{trained.SUFFIX}"), key=os.path.getmtime)[:-_KEPT]:
        old.unlink()
        Path(f"{old}.lock").unlink(missing_ok=True)
