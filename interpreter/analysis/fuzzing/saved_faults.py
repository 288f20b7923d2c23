"""The faults found in each rule file, kept in the user's cache to be tried first the next time."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from interpreter.diagnostics import UsageError
from interpreter.game.game import Game, ruleset_of
from interpreter.game.replays.replays import Replay
from interpreter.game.state import RuleFailure
from interpreter.language.project.paths import resolved
from interpreter.support import folders

_MOST_KEPT = 20


def recalled(game: Game) -> list[Replay]:
    """The newest first. One that has been mended is kept, in case it comes back."""
    replays = []
    for path in _files(game):
        with suppress(UsageError):
            replays.append(Replay.read(path))
    return replays


def remember(game: Game, failure: RuleFailure, replay: Replay) -> Path | None:
    folder = _folder(game)
    if folder is None:
        return None
    # Named by what the line says, since an edit above it changes its number.
    path = folder / f"{_digest(repr((failure.id, failure.span.quote, failure.span.start, replay.labels[-3:])))}.json"
    try:
        replay.save(path)
    except UsageError:
        return None
    for old in _files(game)[_MOST_KEPT:]:
        with suppress(OSError):
            old.unlink()
    return path


def _files(game: Game) -> list[Path]:
    folder = _folder(game)
    try:
        return sorted(folder.glob("*.json"), key=os.path.getmtime, reverse=True) if folder else []
    except OSError:
        return []


def _folder(game: Game) -> Path | None:
    path = ruleset_of(game).source.path
    return folders.cache(f"faults/{_digest(str(resolved(path)))}") if os.path.isfile(path) else None


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
