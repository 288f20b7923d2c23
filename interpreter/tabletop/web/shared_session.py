"""The session that all pages share, kept in step with the rule files."""

import threading
from collections.abc import Sequence
from pathlib import Path

from interpreter.diagnostics import RulesError, UsageError
from interpreter.game.game import Game, ruleset_of
from interpreter.game.results import RuleFailure
from interpreter.game.seeds import fresh_seed
from interpreter.language.project.loader import read_source
from interpreter.support import file_watch
from interpreter.tabletop.session import Session, shortfall


class SharedSession:
    """Hold `lock` to read or change the session, but not while a bot thinks."""

    def __init__(self, session: Session, allow: Sequence[Path] = ()) -> None:
        self.session = session
        self.lock = threading.RLock()
        self.revision = fresh_seed()  # so that a page left open sees that the server was started again
        self.bot_revision = -1  # the revision that a bot last began to think about, so that two pages do not both ask
        self.notice = ""  # about the latest change
        self.errors: list[str] = []  # in the files as they are now
        self.failed_start: RuleFailure | None = None  # of the files as they are now
        self._allow = allow
        self._files = ruleset_of(session.game).files

    def changed(self, session: Session | None = None, notice: str = "") -> None:
        self.session, self.notice = session or self.session, notice
        self.revision += 1

    def watch(self, stop: threading.Event) -> None:
        for _ in file_watch.saves(lambda: {*self._files, *ruleset_of(self.session.game).files}, stop):
            self.reload()

    def reload(self) -> None:
        with self.lock:
            before = self.session.game
            source = read_source(ruleset_of(before).source.path, allow=self._allow)
            self._files, self.errors, self.failed_start = list(source.paths), [], None
            try:
                session = self.session.under(Game(source, ruleset_of(before).settings, ruleset_of(before).limits))
            except RulesError as error:
                self.errors = [str(each) for each in error.diagnostics if each.severity == "error"]
            except UsageError as error:
                self.errors = [f"error: {error}"]
            else:
                if not session.failure or session.labels:
                    self.changed(session, f"Reloaded. {shortfall(session)}".strip())
                    return
                self.failed_start = session.failure
            self.changed()
