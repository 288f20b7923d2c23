"""Keeps each game that people play, as it goes, in a file of its own in the user's data folder."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from interpreter.diagnostics import RulesError, UsageError
from interpreter.game.game import ruleset_of
from interpreter.game.replays.fitting import fit
from interpreter.game.replays.replays import Replay
from interpreter.support import folders
from interpreter.tabletop.session import HUMAN, Session

GAMES, TABLES = "games", "tables"  # in the data folder


class Autosave:
    """Its file follows the game, back through an undo too.

    What was played in an earlier sitting, or before an edit that it no longer fits, is only ever added to. A game that
    parts from that goes on in a new file.
    """

    def __init__(self, session: Session) -> None:
        self.path = _file_of(session.replay())
        self._kept = self._settled = session.replay() if self.path else None
        self._written = _content(self.path)

    def keep(self, session: Session) -> Path | None:
        """Gives the file, once a person has made a choice. Raises UsageError if it cannot be written."""
        replay = session.replay()
        if self._kept and _is_same(replay, self._kept) and self.path and self.path.exists():
            self._settled = session.as_played or self._settled
            return self.path
        has_parted = self._settled and not _goes_on_from(replay, self._settled)
        if has_parted or _content(self.path) != self._written:  # another program may have gone on with it
            self.path = self._kept = self._settled = self._written = None
        if self.path or session.can_undo or (session.as_played and replay.labels and HUMAN in replay.bots):
            path = self.path or _new_path(replay)
            replay.save(path)
            self.path, self._kept, self._written = path, replay, _content(path)
            self._settled = session.as_played or self._settled
        return self.path


def keep(replay: Replay) -> Path:
    """Gives its file, which it may have had already."""
    if not (path := _file_of(replay)):
        replay.save(path := _new_path(replay))
    return path


def last_left(session: Session) -> Replay | None:
    """The latest kept game of these rules, unless it plays to an end."""
    present, source = session.replay(), ruleset_of(session.game).source
    last = next((each for each in _games_of(present) if each.labels), None)
    with suppress(RulesError, UsageError):
        if last:
            is_alike = _setup(last) == _setup(present) and last.limits == present.limits
            game, left_out = (session.game, []) if is_alike else fit(source, last.settings, last.limits)
            playback = last.follow(game)
            return last if left_out or playback.mismatch or not playback.state.over else None
    return last


def _games_of(replay: Replay) -> Iterator[Replay]:
    """Those of the same rule file, the latest first."""
    with suppress(OSError):
        named = [path for path in folders.data_path(GAMES).iterdir() if path.name.startswith(f"{replay.stem}-")]
        for path in sorted(named, key=lambda path: path.lstat().st_mtime_ns, reverse=True):
            with suppress(UsageError):
                if (kept := Replay.read(path)).rules == replay.rules:
                    yield kept


def _file_of(replay: Replay) -> Path | None:
    return next((each.file for each in _games_of(replay) if _is_same(each, replay)), None) if replay.labels else None


def _new_path(replay: Replay) -> Path:
    return writable(GAMES) / f"{replay.stem}-{new_name()}.json"


def new_name() -> str:
    """It tells nothing of the seed."""
    return f"{time.strftime('%Y-%m-%d-%H%M%S')}-{os.urandom(2).hex()}"


def writable(name: str) -> Path:
    if folder := folders.data(name):
        return folder
    raise UsageError(f'"{folders.data_path(name)}" cannot be written; set RUN_RULESET_DATA to a folder that can')


def _content(path: Path | None) -> bytes | None:
    with suppress(OSError):
        return path.read_bytes() if path else None
    return None


def _setup(replay: Replay) -> tuple[object, ...]:
    return replay.version, replay.players, set(replay.variants), replay.options


def _goes_on_from(replay: Replay, earlier: Replay) -> bool:
    is_same_deal = replay.seed == earlier.seed and _setup(replay) == _setup(earlier)
    return is_same_deal and replay.labels[: len(earlier.labels)] == earlier.labels


def _is_same(replay: Replay, other: Replay) -> bool:
    return len(replay.labels) == len(other.labels) and _goes_on_from(replay, other)
