"""Keeps a shared table on disk: its links and its game for the next start, and each finished game for the designer."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

import attrs

from interpreter import limits
from interpreter.diagnostics import UsageError, printable
from interpreter.game.replays.replays import Replay
from interpreter.language.project.paths import resolved
from interpreter.support.files import read_up_to, write_atomically
from interpreter.tabletop import saved_games
from interpreter.tabletop.web.links import Links
from interpreter.tabletop.web.shared_session import Note, SharedSession

VERSION = 1


class Keeper:
    def __init__(self, rules: Path, command: str) -> None:
        """The game goes on only after the same `command`. The links always do."""
        self._rules, folder = resolved(rules), saved_games.writable(saved_games.TABLES)
        self._path = folder / f"{hashlib.sha256(os.fsencode(self._rules)).hexdigest()[:16]}.json"
        self._command, self.games_folder = command, Path(f"{rules.stem}-games")
        self._kept, self._name, self._game = (-1, 0), "", 0
        self.keys: dict[str, str] = {}
        self.replay: Replay | None = None
        self.notes: list[Note] = []
        self.last: Path | None = None  # where the game of another command went
        if self._path.exists():
            self._read()

    def _read(self) -> None:
        try:
            data = json.loads(read_up_to(self._path, 4 * limits.REPLAY_BYTES))
            if data["version"] > VERSION:
                raise UsageError(f'"{self._path}" is from a later version of this program; install that version')
            self.keys = {str(name): str(key) for name, key in data["keys"].items()}
            replay = Replay.read(self._path, data["replay"].encode(errors="replace"))
            replay = attrs.evolve(replay, rules=self._rules, file=None)  # the table may have been in another folder
            notes = [Note(int(step), int(seat), str(text)) for step, seat, text in data["notes"]]
            name = str(data["name"])
            if data["command"] == self._command:
                self.replay, self.notes, self._name = replay, notes, name
            elif replay.labels:
                self.last = saved_games.keep(replay)
        except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise UsageError(
                f'the table in "{self._path}" is damaged; delete that file to start with new links'
            ) from None

    def keep(self, shared: SharedSession, links: Links) -> None:
        """If anything has changed. A game is written out once it is over, or has notes."""
        with shared.lock:
            if (shared.revision, len(shared.notes)) == self._kept:
                return
            if shared.games != self._game or not self._name:
                self._name, self._game = saved_games.new_name(), shared.games
            replay, notes = shared.session.replay(), list(shared.notes)
            is_due = shared.session.state.over or bool(notes)
            written = self._written() if is_due else None
            # What is written out is only ever added to. After an undo or an edit, the game goes on in a new file.
            is_told = written is not None and written.labels[: len(replay.labels)] == replay.labels
            if written and not is_told:
                goes_on = (
                    written.fingerprint == replay.fingerprint and replay.labels[: len(written.labels)] == written.labels
                )
                self._name = self._name if goes_on else saved_games.new_name()
            data = {
                "version": VERSION,
                "keys": links.keys,
                "command": self._command,
                "name": self._name,
                "replay": replay.as_text(self._path.parent),
                "notes": notes,
            }
            write_atomically(self._path, json.dumps(data).encode())
            self._path.chmod(0o600)
            if is_due:
                self._write_out(None if is_told else replay, notes)
            self._kept = shared.revision, len(notes)

    def _written(self) -> Replay | None:
        with suppress(UsageError):
            return Replay.read(self.games_folder / f"{self._name}.json")
        return None

    def _write_out(self, replay: Replay | None, notes: list[Note]) -> None:
        with suppress(OSError):  # the save will then say what is wrong
            self.games_folder.mkdir(exist_ok=True)
        if replay:
            replay.save(self.games_folder / f"{self._name}.json")
        lines = (
            f"After choice {step}, {f'Player {seat}' if seat else 'an onlooker'}: {text}\n"
            for step, seat, text in notes
        )
        if notes:
            write_atomically(self.games_folder / f"{self._name}-notes.txt", printable("".join(lines)).encode())
