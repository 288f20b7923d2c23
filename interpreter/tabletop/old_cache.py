"""Brings over to the data folder what earlier releases kept in the cache: saved games, shared tables, and the marks
of the user's own rule files. They are copied, so that a command which names one in the cache goes on working.
"""

import glob
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from interpreter.diagnostics import UsageError
from interpreter.display.console import complain
from interpreter.game.replays.replays import MARKS, Replay, is_replay
from interpreter.support import folders
from interpreter.support.files import write_atomically
from interpreter.tabletop.saved_games import GAMES, TABLES, writable

_OLD_GAMES = "replays"
_RECORD = "brought-over.txt"  # so that no file is read twice, and a game that the user deletes stays deleted


def bring_over() -> None:
    record, done = folders.data_path(_RECORD), set[bytes]()
    with suppress(OSError):
        done = set(record.read_bytes().splitlines())
    found = {
        os.fsencode(f"{folder}/{file}"): (bring, folders.cache_path(folder) / file)
        for folder, bring in _BRINGERS.items()
        for file in glob.glob("*", root_dir=folders.cache_path(folder))
    }
    failure, before = None, len(done)
    for name in found.keys() - done:
        bring, path = found[name]
        try:
            bring(path)
            done.add(name)
        except (UsageError, OSError) as error:
            failure = error
    if failure:
        complain(f"warning: some of your saved games are still only in the cache, so do not delete it: {failure}")
    if len(done) > before:
        with suppress(UsageError):
            write_atomically(writable("") / _RECORD, b"\n".join(sorted(done)))


def located(path: Path) -> Path:
    """Where a saved game is now, if it was in a cache that has been deleted."""
    brought = folders.data_path(GAMES) / path.name
    return brought if path.parent.name == _OLD_GAMES and not os.path.exists(path) and os.path.isfile(brought) else path


def _game(path: Path) -> None:
    """Only a game that was played at a table says who had each seat. It names its rules from its own folder."""
    if is_replay(path) and (replay := Replay.read(path)).bots and not (target := writable(GAMES) / path.name).exists():
        replay.save(target)
        os.utime(target, (path.stat().st_atime, path.stat().st_mtime))


def _table(path: Path) -> None:
    if not (target := writable(TABLES) / path.name).exists():
        write_atomically(target, path.read_bytes())
        target.chmod(0o600)


def _mark(path: Path) -> None:
    (writable(MARKS) / path.name).touch()


_BRINGERS: dict[str, Callable[[Path], None]] = {_OLD_GAMES: _game, TABLES: _table, MARKS: _mark}
