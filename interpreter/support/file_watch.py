"""Notices when a game's files are saved."""

import threading
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from os.path import isdir, realpath
from pathlib import Path

from interpreter.diagnostics import UsageError

_QUIET_MS = 50  # a save is often several writes
_LONGEST_BURST_MS = 300


def saves(
    files: Callable[[], Iterable[Path]], stop: threading.Event | None = None, *, at_once: bool = False
) -> Iterator[None]:
    """Yields whenever any of the files has changed, appeared or gone. `files` is asked again each time.

    It yields only while it is watching, so a save is noticed even if the caller is busy.
    """
    import watchfiles

    is_due = at_once
    while not (stop and stop.is_set()):
        paths = _places(files())
        folders = _folders(paths)
        try:
            with suppress(FileNotFoundError):  # a folder has just gone
                for changes in watchfiles.watch(
                    *folders,
                    watch_filter=None,
                    recursive=False,
                    step=_QUIET_MS,
                    debounce=_LONGEST_BURST_MS,
                    rust_timeout=_QUIET_MS,
                    yield_on_timeout=True,
                    stop_event=stop,
                ):
                    if is_due:
                        yield
                        is_due, paths = False, _places(files())
                        continue
                    changed = {_folded(Path(name)) for _, name in changes}
                    moved = {_folded(Path(name)) for change, name in changes if change != watchfiles.Change.modified}
                    is_due = any(path in changed or moved.intersection(path.parents) for path in map(_folded, paths))
                    if is_due or _folders(paths) != folders:
                        break
        except (OSError, RuntimeError) as error:
            raise UsageError(f"the files cannot be watched for saves: {error}") from None


def _places(files: Iterable[Path]) -> set[Path]:
    """A link, and what it leads to."""
    return {place for path in files for place in (Path(realpath(path.parent), path.name), Path(realpath(path)))}


def _folders(paths: set[Path]) -> set[Path]:
    """Editors save by renaming a new file over the old, so it is the folders that are watched."""
    return {next(filter(isdir, path.parents)) for path in paths}


def _folded(path: Path) -> Path:
    """A folder may ignore capitals."""
    return Path(unicodedata.normalize("NFC", str(path)).casefold())
