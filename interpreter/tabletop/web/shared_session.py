"""The session that all pages share, kept in step with the rule files."""

import threading
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import attrs

from interpreter.diagnostics import RulesError, UsageError
from interpreter.game.game import Game, ruleset_of
from interpreter.game.results import RuleFailure
from interpreter.game.seeds import fresh_seed
from interpreter.game.state import position_of
from interpreter.language.model.declarations import Settings
from interpreter.language.project.loader import Source, read_source
from interpreter.support import file_watch
from interpreter.tabletop.session import Session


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
        self.notice = ""  # it stands until a person makes a choice
        self.errors: list[str] = []  # in the files as they are now
        self.failed_start: RuleFailure | None = None  # of the files as they are now
        self.proposal: Proposal | None = None
        self.notes: list[Note] = []
        self.games = 0  # how often another has taken the place of the one before
        self.settings = ruleset_of(session.game).settings  # as asked for, though an edit may rule some out
        self.usual = self.settings if usual is None else usual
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

    def rewind(self, step: int, notice: str = "") -> None:
        self.session.rewind(step)
        self.proposal = None
        self.changed(notice)

    def replace(self, session: Session, settings: Settings, notice: str = "") -> None:
        """A game that people were in the middle of is kept."""
        if path := self.session.keep_if_in_progress():
            notice = f"{notice} The game before is kept as {path}".strip()
        self.session, self.settings, self.proposal, self.notes = session, settings, None, []
        self.games += 1
        self.changed(notice)

    def watch(self, stop: threading.Event) -> None:
        for _ in file_watch.saves(lambda: {*self._files, *ruleset_of(self.session.game).files}, stop):
            self.reload()

    def reload(self) -> None:
        with self.lock:
            source = read_source(ruleset_of(self.session.game).source.path, allow=self._allow)
            self._files, self.errors, self.failed_start = list(source.paths), [], None
            try:
                game, dropped = self.game_for(source, self.settings)
                session = self.session.under(game)
            except RulesError as error:
                self.errors = [str(each) for each in error.diagnostics if each.severity == "error"]
            except UsageError as error:
                self.errors = [f"error: {error}"]
            else:
                if not session.failure or session.labels:
                    is_saved = self.settings.options != self.usual.options
                    saved = "This saved game keeps its own options and deck lists; New game goes by your files."
                    self.session, self.proposal = session, None
                    self.changed(" ".join(["Reloaded.", *dropped, *[saved] * is_saved]))
                    return
                self.failed_start = session.failure
            self.changed("")

    def game_for(self, source: Source, settings: Settings) -> tuple[Game, list[str]]:
        """With as many of the settings as these rules still allow, and a sentence on each that they do not."""
        limits, dropped = ruleset_of(self.session.game).limits, []
        try:
            return Game(source, settings, limits), []
        except UsageError:
            kept = Settings(reads_files=settings.reads_files, edition=settings.edition)
        parts = [Settings(settings.players), *(Settings(variants=(name,)) for name in settings.variants)]
        for part in [*parts, *(Settings(options={name: value}) for name, value in settings.options.items())]:
            more = attrs.evolve(kept.with_more(part), reads_files=settings.reads_files)
            try:
                Game(source, more, limits, needs_to_be_legal=False)
                kept = more
            except UsageError as error:
                dropped.append(f"One setting is left out, since {str(error).rstrip('.?')}.")
        return Game(source, kept, limits), dropped
