"""The session that all pages share, kept in step with the rule files."""

from __future__ import annotations

import threading
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import attrs

from interpreter.diagnostics import RulesError, UsageError
from interpreter.display.story import result_lines
from interpreter.game.game import model_of, ruleset_of
from interpreter.game.replays.fitting import fit
from interpreter.game.seeds import fresh_seed
from interpreter.game.state import RuleFailure, position_of
from interpreter.language.model.declarations import EDITION, Settings
from interpreter.language.project.loader import read_source
from interpreter.support import file_watch
from interpreter.tabletop.saved_games import Autosave
from interpreter.tabletop.session import Session
from interpreter.tabletop.web.drafts import Drafts
from interpreter.tabletop.web.records import Record

_OWN_OPTIONS = "This saved game keeps its own options and deck lists; New game goes by your files."
_OWN_EDITION = "This saved game reads the rules as the release that saved it did; New game reads them as this one does."


_LONGEST_WAIT = 600  # seconds; any more is a break
_NEWS_LASTS = 2  # choices by each person


class Proposal(NamedTuple):
    """To take choices back. It stands while the game goes on."""

    id: int
    step: int
    seat: int
    agreed: frozenset[int]


class SharedSession:
    """Hold `lock` to read or change the session, but not while a bot thinks."""

    def __init__(
        self, session: Session, allow: Sequence[Path] = (), usual: Settings | None = None, record: Record | None = None
    ) -> None:
        """`usual` are the settings for a new game, if they are not this one's. `record` is of this game."""
        self.session = session
        self.lock = threading.RLock()
        self.revision = fresh_seed()  # so that a page left open sees that the server was started again
        self.bot_at: tuple[str, int] | None = None  # the choice that a bot is thinking about, so that it does so once
        self.notice = " ".join(session.left_out)  # it stands until a person makes a choice
        self.errors: list[str] = []  # in the files as they are now
        self.failed_start: RuleFailure | None = None  # of the files as they are now
        self.proposal: Proposal | None = None
        self.news, self._news_left = "", 0  # for all to read
        self.drafts, self.record = Drafts(), record or Record(session.replay())
        self.records = {self.record.name: self.record}  # of this table's games
        self.touched: list[Record] = []  # earlier games that have changed since they were kept
        self.visits: dict[str, Record] = {}  # saved games that the designer is looking at
        self.visited: tuple[object, SharedSession] | None = None
        self.links: Callable[[], dict[str, str]] | None = None  # if it is shared
        self.is_past = False
        self.usual = attrs.evolve(usual or ruleset_of(session.game).settings, edition=EDITION)
        self.not_kept = ""  # why, if the game cannot be written
        self._autosave = Autosave(session)
        self.allow, self._unseen, self._epoch = allow, Counter[int](), fresh_seed()
        self._asked_at, self._waits = time.monotonic(), dict[int, float]()  # the second is by seat, for drafts
        self._files = ruleset_of(session.game).files

    def revision_for(self, guest: int | None) -> int:
        """It does not count another's picks while players choose at once, since their number is a secret."""
        return self.revision - sum(count for seat, count in self._unseen.items() if guest not in (None, seat))

    def moment_for(self, seat: int) -> str:
        """It changes when that seat's choices do, and not when others pick at the same time."""
        return f"{self._epoch}.{position_of(self.session.state).choices_known_to(0)}.{self.drafts.changes[seat]}"

    @property
    def thinking(self) -> list[int]:
        """The seats that the game is waiting for."""
        session, player = self.session, self.session.state.player
        passes = self.drafts.passes(session)
        bots = [player] if player and player not in passes else []
        return [seat for seat, each in passes.items() if not each.is_done] + bots

    @property
    def waiting_to_agree(self) -> list[int]:
        return [seat for seat in self.session.humans if self.proposal and seat not in self.proposal.agreed]

    def changed(self, notice: str | None = None, only_for: int | None = None) -> None:
        self.notice = self.notice if notice is None else notice
        self.revision += 1
        if only_for:
            self._unseen[only_for] += 1
        replay = self.session.replay()
        if self.record.result and replay.labels == self.record.replay.labels:
            return  # an edit does not change how a game ended
        self.record.follow(replay)
        if not self.session.as_played:
            self.record.result = next(result_lines(self.session.state, 0), "")

    def announce(self, news: str) -> None:
        self.news, self._news_left = news, _NEWS_LASTS * len(self.session.humans)
        self.changed()

    def choose(self, index: int) -> bool:
        """For whoever the game is at. False if only the chooser may know that anything has happened."""
        turn, seat = position_of(self.session.state).own_pass, self.session.state.player
        notice = "" if self.session.needs_answer else None
        self._take(index)
        is_unseen = turn is not None and position_of(self.session.state).own_pass == turn
        self.settle()
        self.changed(notice, seat if is_unseen else None)
        return not is_unseen

    def left_behind(self) -> int | None:
        """The next pick that the seat's person had made, before a bot took over for them."""
        labels, offered = self.drafts.picks.get(self.session.state.player or 0), self.session.state.choices
        label = labels.pop(0) if labels else None
        return next((index for index, choice in enumerate(offered) if choice.label == label), None)

    def pick(self, seat: int, index: int) -> None:
        """A person's own choice, which may have to wait for those of the others."""
        own = self.drafts.pass_of(self.session, seat)
        if own is None:
            self.choose(index)
            return
        self.drafts.add(own, index)
        self._waits[seat] = time.monotonic() - self._asked_at
        self._redrafted(seat, own.is_done)

    def unpick(self, seat: int) -> bool:
        """False if that seat has no pick waiting."""
        own = self.drafts.pass_of(self.session, seat)
        if own and own.labels:
            self.drafts.put(seat, own.labels[:-1])
            self._redrafted(seat, own.is_done)
        return bool(own and own.labels)

    def _redrafted(self, seat: int, was_done: bool) -> None:
        own = self.drafts.pass_of(self.session, seat)
        is_news = self.settle() or was_done != bool(own and own.is_done)
        self.changed("", None if is_news else seat)

    def settle(self) -> bool:
        """Makes the picks that have waited, as far as that can be done now."""
        made, moment = False, position_of(self.session.state).choices_known_to(0)
        while position_of(self.session.state).choices_known_to(0) == moment and (
            labels := self.drafts.due(self.session)
        ):
            seat, made = self.session.state.player or 0, True
            wait = self._waits.get(seat, 0) / len(labels)
            for label in labels:
                self._take([choice.label for choice in self.session.state.choices].index(label), wait)
            self.drafts.picks.pop(seat, None)
        return made

    def _take(self, index: int, wait: float | None = None) -> None:
        session, now = self.session, time.monotonic()
        step, is_answer, before = (
            len(session.labels),
            session.needs_answer,
            position_of(session.state).choices_known_to(0),
        )
        session.choose(index)
        self.record.follow(session.replay())
        self.record.result = ""
        if is_answer:
            self.record.waits[step] = round(min(now - self._asked_at if wait is None else wait, _LONGEST_WAIT), 1)
        if position_of(session.state).choices_known_to(0) != before:
            self.record.seconds += min(now - self._asked_at, _LONGEST_WAIT)
            self._asked_at, self.drafts.picks, self._news_left = now, {}, self._news_left - is_answer
            self.news *= self._news_left > 0

    def rewind(self, step: int) -> None:
        """Picks that were made at once are all taken back, or the rest could answer one that they have now seen."""
        self.session.rewind(position_of(self.session.state_at(step)).choices_known_to(0))
        self._start_afresh()
        self.changed("")

    def _start_afresh(self, keeps_drafts: bool = False) -> None:
        """Nothing that a page asks of the game as it was will be done."""
        self.proposal, self._epoch, self._asked_at = None, self._epoch + 1, time.monotonic()
        self.drafts.picks = self.drafts.picks if keeps_drafts else {}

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
        self.touched.append(self.record)
        names = {seat: name for seat, name in self.record.names.items() if seat in session.people}
        self.session, self._autosave, self.record, self.news = (
            session,
            Autosave(session),
            Record(session.replay(), names=names),
            "",
        )
        self.records[self.record.name] = self.record
        self._start_afresh()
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
            source = read_source(ruleset_of(self.session.game).source.path, allow=self.allow)
            self._files, self.errors, self.failed_start = list(source.paths), [], None
            try:
                session = self.session.under(*fit(source, self.session.settings, ruleset_of(self.session.game).limits))
            except RulesError as error:
                self.errors = [str(each) for each in error.diagnostics if each.severity == "error"]
            except UsageError as error:
                self.errors = [f"error: {error}"]
            else:
                if not session.failure or session.labels:
                    self._start_afresh(keeps_drafts=session.labels == self.session.labels)
                    self.session, self.visited = session, None
                    self.settle()
                    self.keep()
                    self.changed(" ".join(["Reloaded.", *session.left_out, *self._unlike_a_new_game()]))
                    return
                self.failed_start = session.failure
            self.changed("")

    def _unlike_a_new_game(self) -> list[str]:
        settings = self.session.settings
        has_own_options = not settings.reads_files and settings.options != self.usual.options
        return [_OWN_OPTIONS] * has_own_options + [_OWN_EDITION] * (model_of(self.session.game).edition != EDITION)
