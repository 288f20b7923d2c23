"""Keeps a table on disk: its links, its port and its games for the next start, and each finished game for the designer.

One rule file may have several tables at once. Each has a file in the data folder, which is locked while it is served.
"""

import hashlib
import itertools
import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import filelock

from interpreter import limits
from interpreter.diagnostics import UsageError, printable
from interpreter.language.project.paths import resolved
from interpreter.support.files import read_up_to, write_atomically
from interpreter.tabletop import saved_games
from interpreter.tabletop.web.links import Links
from interpreter.tabletop.web.records import Record
from interpreter.tabletop.web.shared_session import SharedSession

VERSION = 2

_DAMAGE = OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError


class Keeper:
    def __init__(self, rules: Path, command: str | None, port: int | None = None) -> None:
        """Each `command` goes on with its own game. With none, the table is not shared, and only its key is kept."""
        self._rules, self._command, self.games_folder = resolved(rules), command, Path(f"{rules.stem}-games")
        stem = hashlib.sha256(os.fsencode(self._rules)).hexdigest()[:16] + "-own" * (command is None)
        self._records = saved_games.writable(saved_games.TABLES) / stem
        self._path, self._lock, self._data = self._claim(port)
        self._written: dict[Path, bytes] = {}
        self.keys: dict[str, str] = self._data["keys"]
        self.port: int | None = self._data["port"]
        try:
            files = sorted(self._records.glob("*.json"))
            kept = [Record.from_json(json.loads(read_up_to(x, 4 * limits.REPLAY_BYTES)), x, self._rules) for x in files]
            games = {typed: Record.from_json(x, self._path, self._rules) for typed, x in self._data["games"].items()}
        except _DAMAGE:
            raise UsageError(f'a game in "{self._records}" is damaged; move it out of that folder') from None
        self.records = {each.name: each for each in (*games.values(), *kept)}
        self.record = self.records[games[command].name] if command in games else None
        last = self._data["command"]
        self.last = games[last] if last != command and last in games and games[last].replay.labels else None

    def close(self) -> None:
        self._lock.release()

    def _claim(self, port: int | None) -> tuple[Path, filelock.BaseFileLock, dict[str, Any]]:
        """Of the tables that are not being served, the one that was last started most like this."""

        def numbered(first: int) -> Iterator[Path]:
            return (
                self._records.with_name(f"{self._records.name}{f'-{n}' * (n > 1)}.json") for n in itertools.count(first)
            )

        known = {path: _read(path) for path in itertools.takewhile(Path.exists, numbered(1))}
        likeliest = sorted(
            known, key=lambda x: (not port or known[x]["port"] != port, known[x]["command"] != self._command)
        )
        for path in itertools.chain(likeliest, numbered(len(known) + 1)):
            with suppress(filelock.Timeout):
                lock = filelock.FileLock(path.with_suffix(".lock"), thread_local=False)
                lock.acquire(blocking=False)
                return path, lock, _read(path)
        raise AssertionError

    def restore(self, shared: SharedSession) -> None:
        """The session must be that of `record`, if there is one."""
        shared.records = self.records | {shared.record.name: shared.record}
        shared.record.names = shared.record.names or {int(seat): str(x) for seat, x in self._data["names"].items()}
        if self._data["command"] == self._command:
            shared.session.away = set(map(int, self._data["away"]))
            shared.drafts.picks = {int(seat): list(map(str, x)) for seat, x in self._data["drafts"].items()}

    def keep(self, shared: SharedSession, links: Links) -> None:
        """Whatever has changed."""
        with shared.lock:
            self._data |= {"keys": links.keys, "port": self.port, "command": self._command}
            if self._command is not None:
                self._data["games"][self._command] = shared.record.as_json(self._path.parent)
                self._data |= {
                    "names": shared.record.names,
                    "away": sorted(shared.session.away),
                    "drafts": shared.drafts.picks,
                }
                for record in (each for each in (*shared.touched, shared.record) if each.is_worth_keeping):
                    self._records.mkdir(exist_ok=True)
                    self._write(self._records / f"{record.name}.json", json.dumps(record.as_json(self._records)))
            self._write(self._path, json.dumps(self._data))
            for record in (*shared.touched, shared.record) if self._command is not None else ():
                self._write_out(record)
            shared.touched.clear()

    def _write(self, path: Path, text: str, is_secret: bool = True) -> None:
        if self._written.get(path) != (data := text.encode(errors="replace")):
            write_atomically(path, data)
            self._written[path] = data
            if is_secret:
                path.chmod(0o600)

    def _write_out(self, record: Record) -> None:
        """A game has one replay there, which only another finish of it replaces."""
        if record.result or record.notes:
            with suppress(OSError):  # the save will then say what is wrong
                self.games_folder.mkdir(exist_ok=True)
        if record.result:
            self._write(self.games_folder / f"{record.name}.json", record.replay.as_text(self.games_folder), False)
        undone = {True: ", in play that was taken back", False: ""}
        lines = (
            f"After choice {x.step}{undone[record.was_undone(x)]}, {record.called(x.seat)}: {x.text}\n"
            for x in record.notes
        )
        if record.notes:
            self._write(self.games_folder / f"{record.name}-notes.txt", printable("".join(lines)), False)


def _read(path: Path) -> dict[str, Any]:
    blank: dict[str, Any] = {
        "keys": {},
        "port": None,
        "command": None,
        "games": {},
        "names": {},
        "away": [],
        "drafts": {},
    }
    try:
        data: Any = json.loads(read_up_to(path, 16 * limits.REPLAY_BYTES)) if path.exists() else {"version": VERSION}
        if data["version"] > VERSION:
            raise UsageError(f'"{path}" is from a later version of this program; install that version')
        if data["version"] == 1:
            data = {"keys": data["keys"], "command": data["command"], "games": {data["command"]: data}}
        data = blank | data | {"version": VERSION}
        if not all(isinstance(data[name], type(value)) for name, value in blank.items() if value is not None):
            raise ValueError
        return dict(data) | {
            "keys": {str(name): str(key) for name, key in data["keys"].items()},
            "port": data["port"] and int(data["port"]),
        }
    except _DAMAGE:
        raise UsageError(f'the table in "{path}" is damaged; delete that file to start with new links') from None
