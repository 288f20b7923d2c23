"""The sitting that all pages share, kept in step with the rule files."""

import threading
from collections.abc import Sequence
from pathlib import Path

from interpreter.diagnostics import RulesError, UsageError
from interpreter.engine.machine.chance import fresh_seed
from interpreter.game.game import Game
from interpreter.game.results import RuleFailure
from interpreter.language.project.loader import read_source
from interpreter.support import file_watch
from interpreter.tabletop.session import Sitting, shortfall


class Desk:
    """Hold `lock` to read or change the sitting, but not while a bot thinks."""

    def __init__(self, sitting: Sitting, allow: Sequence[Path] = ()) -> None:
        self.sitting = sitting
        self.lock = threading.RLock()
        self.revision = fresh_seed()  # so that a page left open sees that the server was started again
        self.pondered = -1  # the revision that a bot last began to think about, so that two pages do not both ask
        self.notice = ""  # about the latest change
        self.errors: list[str] = []  # in the files as they are now
        self.failed_start: RuleFailure | None = None  # of the files as they are now
        self._allow = allow
        self._files = file_watch.files_of(sitting.game)

    def changed(self, sitting: Sitting | None = None, notice: str = "") -> None:
        self.sitting, self.notice = sitting or self.sitting, notice
        self.revision += 1

    def watch(self, stop: threading.Event) -> None:
        for _ in file_watch.saves(lambda: {*self._files, *file_watch.files_of(self.sitting.game)}, stop):
            self.reload()

    def reload(self) -> None:
        with self.lock:
            before = self.sitting.game
            source = read_source(before._source.path, allow=self._allow)
            self._files, self.errors, self.failed_start = list(source.paths), [], None
            try:
                sitting = self.sitting.under(Game(source, before._settings, before._limits))
            except RulesError as error:
                self.errors = [str(each) for each in error.diagnostics if each.severity == "error"]
            except UsageError as error:
                self.errors = [f"error: {error}"]
            else:
                if not sitting.failure or sitting.labels:
                    self.changed(sitting, f"Reloaded. {shortfall(sitting)}".strip())
                    return
                self.failed_start = sitting.failure
            self.changed()
