"""Finds the `learned` bot for a game in the user's cache, or trains it and keeps it there."""

from __future__ import annotations

import hashlib
import threading
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from pathlib import Path

import attrs

from interpreter.bots import trained
from interpreter.bots.trained import Trained
from interpreter.bots.trainer import Recipe, train
from interpreter.bots.training import SETTINGS
from interpreter.diagnostics import UsageError
from interpreter.game.network_arrays import settings_of
from interpreter.game.ruleset import Ruleset
from interpreter.support import folders
from interpreter.support.watchers import Watcher

_AFTER_AN_EDIT = 0.18  # of the usual training
_KEPT = 12  # bots for one rule file
_TRAINING = threading.Lock()


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode(errors="replace")).hexdigest()[:16]


class Shelf:
    """The place in the cache for one bot, which is for all of these versions of a game."""

    def __init__(self, rulesets: Sequence[Ruleset], impartial: bool = False, is_panel: bool = False) -> None:
        """An impartial bot is to judge between the versions, so it never starts from one that knows only some.

        Nor does a panel, which is to judge the cards as they are now.
        """
        versions = {_digest(each.source.fingerprint, _settings(each)): each for each in rulesets}
        self.rulesets = [versions[key] for key in sorted(versions)]
        self._impartial, self._fresh = impartial and len(versions) > 1, Recipe(is_panel=is_panel)
        files = sorted({str(each.source.paths[:1]) for each in rulesets})
        purpose = "panel" if is_panel else self._impartial
        self._family = _digest(files, purpose, len(versions), trained.VERSION, attrs.astuple(SETTINGS))
        self._folder = folders.cache("bots")
        self._path = self._folder and self._folder / f"{self._family}-{_digest(*sorted(versions))}{trained.SUFFIX}"

    def ready(self) -> Trained | None:
        """The bot, if it has had all its training."""
        bot = _read(self._path)
        return bot if bot and bot.finished == 1 else None

    def bot(self, watcher: Watcher, retrain: bool = False) -> Trained:
        """If the watcher stops the training, this is the bot as far as it got."""
        if not retrain and (bot := self.ready()):
            return bot
        import filelock

        with _TRAINING, filelock.FileLock(f"{self._path}.lock") if self._path else nullcontext():
            bot = None if retrain else self.ready()  # another may have trained it meanwhile
            return bot or self.train(self._fresh if retrain else self.recipe(), watcher)

    def recipe(self) -> Recipe:
        """It starts from the last bot for the same file, if that fits."""
        model = self.rulesets[0].model
        for path in [self._path, *([] if self._impartial or self._fresh.is_panel else self._relatives())]:
            if (parent := _read(path)) and not parent.misfit(model):
                unknown = 1 - parent.likeness(model)
                share = max(1 - parent.finished, unknown, _AFTER_AN_EDIT * (path != self._path))
                return attrs.evolve(self._fresh, parent=parent, share=share) if share else self._fresh
        return self._fresh

    def train(self, recipe: Recipe, watcher: Watcher, keeps: bool = True) -> Trained:
        title, parent = self.rulesets[0].model.title, recipe.parent
        if recipe.is_panel:
            watcher.tell(f"Training several bots for {title}.{' They are kept for next time.' * bool(self._path)}")
        elif parent is None:
            both = f", on {len(self.rulesets)} versions of the rules alike" * self._impartial
            kept = " It is kept for next time." * bool(keeps and self._path)
            watcher.tell(f"Training a bot for {title}{both}.{kept}")
        else:
            start = "the last bot for this file" if parent.finished == 1 else "where the last training was stopped"
            watcher.tell(f"Training a bot for {title}, starting from {start}. To start afresh, add --retrain.")
        bot = train(self.rulesets, recipe, watcher, self._keep if keeps else lambda _: None)
        if bot.finished < 1 and keeps and self._path and bot.games and not self.ready():
            watcher.tell("The training was stopped. What it has learned is kept, and the next use goes on from there.")
        return bot

    def _keep(self, bot: Trained) -> None:
        """A bot that was stopped does not replace a finished one."""
        if self._path and bot.games and (bot.finished == 1 or not self.ready()):
            with suppress(UsageError, OSError):
                trained.write(bot, self._path)
                for old in self._relatives()[_KEPT:]:
                    old.unlink()

    def _relatives(self) -> list[Path]:
        """The newest first."""
        with suppress(OSError):
            found = self._folder.glob(f"{self._family}-*{trained.SUFFIX}") if self._folder else ()
            return sorted(found, key=lambda path: path.stat().st_mtime_ns, reverse=True)
        return []


def _settings(ruleset: Ruleset) -> object:
    lists = [
        [(row.name, copies) for row, copies in (*deck.rows, *deck.sideboard)] for deck in ruleset.model.deck_lists()
    ]
    return ruleset.model.seats, settings_of(ruleset), lists, ruleset.limits.choices


def _read(path: Path | None) -> Trained | None:
    with suppress(UsageError):
        return trained.read(path) if path else None
    return None
