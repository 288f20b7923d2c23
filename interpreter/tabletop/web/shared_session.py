"""The session that all pages share, kept in step with the rule files."""

import threading
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import attrs

from interpreter.diagnostics import RulesError, UsageError
from interpreter.game.game import model_of, ruleset_of
from interpreter.game.replays.fitting import fit
from interpreter.game.seeds import fresh_seed
from interpreter.game.state import RuleFailure, position_of
from interpreter.language.model.declarations import EDITION, Settings
from interpreter.language.project.loader import read_source
from interpreter.support import file_watch
from interpreter.tabletop.saved_games import Autosave
from interpreter.tabletop.session import Session

_OWN_OPTIONS = "This saved game keeps its own options and deck lists; New game goes by your files."
_OWN_EDITION = "This saved game reads the rules as the release that saved it did; New game reads them as this one does."


class Note(NamedTuple):
    step: int
    seat: int  # 0 for a watcher, or for the designer
    text: str


class Proposal(NamedTuple):
    """To take choices back."""

    step: int
    seat: int
    waiting: frozenset[int]  # the people who have yet to agree


class SharedSession:
    """Hold `lock` to read or change the session, but not while a bot thinks."""

    def __init__(self, session: Session, allow: Sequence[Path] = (), usual: Settings | None = None) -> None:
        """`usual` are the settings for a new game, if they are not this one's."""
        self.session = session
        self.lock = threading.RLock()
        self.revision = fresh_seed()  # so that a page left open sees that the server was started again
        self.bot_revision = -1  # the revision that a bot last began to think about, so that two pages do not both ask
        self.notice = " ".join(session.left_out)  # it stands until a person makes a choice
        self.errors: list[str] = []  # in the files as they are now
        self.failed_start: RuleFailure | None = None  # of the files as they are now
        self.proposal: Proposal | None = None
        self.notes: list[Note] = []
        self.games = 0  # how often another has taken the place of the one before
        self.usual = attrs.evolve(usual or ruleset_of(session.game).settings, edition=EDITION)
        self.not_kept = ""  # why, if the game cannot be written
        self._autosave = Autosave(session)
        self._allow, self._unseen = allow, Counter[int]()
        self._files = ruleset_of(session.game).files

    def revision_for(self, guest: int | None) -> int:
        """It does not count another's picks while players choose at once, since their number is a secret."""
        return self.revision - sum(count for seat, count in self._unseen.items() if guest not in (None, seat))

    def changed(self, notice: str | None = None) -> None:
        self.notice = self.notice if notice is None else notice
        self.revision += 1

    def choose(self, index: int) -> bool:
        """False if only the chooser may know that anything has happened."""
        session, seat = self.session, self.session.state.player or 0
        notice, turn = "" if session.needs_answer else None, position_of(session.state).own_pass
        session.choose(index)
        is_unseen = turn is not None and position_of(session.state).own_pass == turn and not self.proposal
        self._unseen[seat] += is_unseen
        self.proposal = None
        self.changed(notice)
        return not is_unseen

    def rewind(self, step: int) -> None:
        self.session.rewind(step)
        self.proposal = None
        self.changed("")

    def keep(self) -> Path | None:
        """Gives the game's file, if it has one."""
        try:
            path, self.not_kept = self._autosave.keep(self.session), ""
        except UsageError as error:
            path, self.not_kept = None, f"This game is not being kept, so click Save before you stop: {error}."
        return path

    def kept_in_progress(self) -> Path | None:
        path = self.keep()
        return path if self.session.as_played or not self.session.state.over else None

    def replace(self, session: Session, notice: str = "") -> None:
        if path := self.kept_in_progress():
            notice = f"{notice} The game before is kept as {path}".strip()
        self.session, self.proposal, self.notes, self._autosave = session, None, [], Autosave(session)
        self.games += 1
        self.changed(notice)

    def watch(self, stop: threading.Event) -> None:
        try:
            for _ in file_watch.saves(lambda: {*self._files, *ruleset_of(self.session.game).files}, stop):
                self.reload()
        except UsageError as error:
            with self.lock:
                self.errors = [f"error: {error}"]
                self.changed("")

    def reload(self) -> None:
        with self.lock:
            source = read_source(ruleset_of(self.session.game).source.path, allow=self._allow)
            self._files, self.errors, self.failed_start = list(source.paths), [], None
            try:
                session = self.session.under(*fit(source, self.session.settings, ruleset_of(self.session.game).limits))
            except RulesError as error:
                self.errors = [str(each) for each in error.diagnostics if each.severity == "error"]
            except UsageError as error:
                self.errors = [f"error: {error}"]
            else:
                if not session.failure or session.labels:
                    self.session, self.proposal = session, None
                    self.keep()
                    self.changed(" ".join(["Reloaded.", *session.left_out, *self._unlike_a_new_game()]))
                    return
                self.failed_start = session.failure
            self.changed("")

    def _unlike_a_new_game(self) -> list[str]:
        settings = self.session.settings
        has_own_options = not settings.reads_files and settings.options != self.usual.options
        return [_OWN_OPTIONS] * has_own_options + [_OWN_EDITION] * (model_of(self.session.game).edition != EDITION)
