"""Notices when a game's files are saved."""

import threading
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

_QUIET_MS = 50  # a save is often several writes
_LONGEST_BURST_MS = 300
_LOOK_ANYWAY_MS = 400

_Stamp = tuple[int, int, int] | None


def saves(files: Callable[[], Iterable[Path]], stop: threading.Event | None = None) -> Iterator[None]:
    """Yields whenever any of the files has changed, appeared or gone. `files` is asked again each time."""
    stamps: dict[Path, _Stamp] = {}
    while not (stop and stop.is_set()):
        stamps = {path: stamps[path] if path in stamps else _stamp(path) for path in files()}
        if latest := _wait(stamps, stop):
            stamps = latest
            yield


def now_and_on_saves(files: Callable[[], Iterable[Path]], stop: threading.Event | None = None) -> Iterator[None]:
    """For a caller that can tell its files before it reads them, and so misses no save even of a new one."""
    while not (stop and stop.is_set()):
        stamps = {path: _stamp(path) for path in files()}
        yield
        _wait(stamps, stop)


def _wait(stamps: dict[Path, _Stamp], stop: threading.Event | None) -> dict[Path, _Stamp] | None:
    """The new stamps, once they differ; None if it is stopped first."""
    # The stamps decide, which covers shared drives that send no events, and a save while the caller was busy.
    for _ in _nudges(stamps, stop or threading.Event()):
        latest = {path: _stamp(path) for path in stamps}
        if latest != stamps:
            return latest
    return None


def _nudges(files: Iterable[Path], stop: threading.Event) -> Iterator[object]:
    """Editors save by renaming a new file over the old, so it is the folders that are watched."""
    import watchfiles

    try:
        yield from watchfiles.watch(
            *{next(folder for folder in path.absolute().parents if folder.is_dir()) for path in files},
            watch_filter=None,
            recursive=False,
            step=_QUIET_MS,
            debounce=_LONGEST_BURST_MS,
            rust_timeout=_LOOK_ANYWAY_MS,
            yield_on_timeout=True,
            stop_event=stop,
        )
    except (OSError, RuntimeError):  # a folder has just gone, or the system has no watches left
        while not stop.wait(_LOOK_ANYWAY_MS / 1000):
            yield None


def _stamp(path: Path) -> _Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
