"""Trains `learned` in the background, so that people can start to play."""

import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from interpreter.bots.names import LEARNED, needs_training
from interpreter.game.game import Game, ruleset_of
from interpreter.support.threads import HAS_THREADS
from interpreter.support.watchers import Watcher

_STOPPING_SECONDS = 2.0
_LOOKED_FOR: "weakref.WeakSet[Game]" = weakref.WeakSet()


def is_ready(game: Game) -> bool:
    """Whether `learned` is trained for this game. The cache is looked in once."""
    ruleset = ruleset_of(game)
    if game not in _LOOKED_FOR and LEARNED not in ruleset.trained and needs_training(game, LEARNED):
        from interpreter.bots.training.cache import Shelf

        _LOOKED_FOR.add(game)
        if bot := Shelf([ruleset]).ready():
            ruleset.trained[LEARNED] = bot
    return LEARNED in ruleset.trained


class _Background:
    """One game at a time: when the rules are edited, the training for the old ones is dropped."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._game: Game | None = None
        self._thread: threading.Thread | None = None
        self._stop = threading.Event()

    def start(self, game: Game) -> None:
        with self._lock:
            if HAS_THREADS and game is not self._game and not is_ready(game):
                _LOOKED_FOR.add(game)
                self._stop.set()
                self._game, self._stop = game, threading.Event()
                self._thread = threading.Thread(target=_train, args=(game, self._stop), daemon=True)
                self._thread.start()

    @contextmanager
    def stopping(self) -> Iterator[None]:
        try:
            yield
        finally:
            self._stop.set()
            if self._thread:
                self._thread.join(_STOPPING_SECONDS)


def _train(game: Game, stop: threading.Event) -> None:
    from interpreter.bots.training.cache import Shelf

    def watch(*_: object) -> None:
        watcher.stopped = stop.is_set()

    watcher = Watcher()
    watcher.on_progress, watcher.tell = watch, lambda _: None
    with suppress(RuntimeError):  # a program that is ending starts no more threads
        bot = Shelf([ruleset_of(game)]).bot(watcher)
        if bot.finished == 1:
            ruleset_of(game).trained[LEARNED] = bot


BACKGROUND = _Background()
