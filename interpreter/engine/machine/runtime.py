"""Decides whether the machine runs compiled or as plain Python. Both play the same game, on the same arrays."""

import functools
import hashlib
import importlib.util
import os
import platform
import sys
import threading
import time
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path

from interpreter import limits
from interpreter.engine.machine import entry_points
from interpreter.engine.machine.subset import Cells
from interpreter.support import folders

_PATIENCE_SECONDS = 5.0
_COMPILE_SECONDS = 40.0


class Runtime:
    """The entries of the machine, as attributes."""

    def __init__(self) -> None:
        self.compiled = False
        self.run: Callable[..., int] = functools.partial(self._undecided, entry_points.run)
        self.work: Callable[..., int] = functools.partial(self._undecided, entry_points.work)
        self._patience = _PATIENCE_SECONDS
        self._lock = threading.Lock()

    @property
    def is_cached(self) -> bool:
        """Whether compiling would only be loading."""
        folder = cache_folder("machine")
        return folder is not None and (folder / "ready").exists()

    def never_wait(self) -> None:
        """For a job that is nearly always small: it stays plain Python for as long as compiling would take."""
        self._patience = _COMPILE_SECONDS

    def compile(self) -> None:
        """For a big job. The first time on a computer, this takes a while and says so."""
        with self._lock:
            if self.compiled or _wants_plain():
                return
            import filelock

            from interpreter.engine.machine import native

            folder = cache_folder("machine")
            announce = functools.cache(lambda: _announce(folder))
            if not self.is_cached:
                announce()
            with filelock.FileLock(folder / "lock") if folder else nullcontext():
                try:
                    vars(self).update(native.compile_entry_points(anchor_in(folder), bounds_checked(), announce))
                except native.DAMAGED_CACHE:
                    for file in folder.rglob("*.nb?") if folder else ():
                        file.unlink()
                    vars(self).update(native.compile_entry_points(anchor_in(folder), bounds_checked(), announce))
                if folder:
                    (folder / "ready").touch()
            self.compiled = True

    def _undecided(self, entry: Callable[..., int], *arguments: Cells | int) -> int:
        """Runs as plain Python until the job turns out to be big enough to repay compiling."""
        if _wants_plain():
            setattr(self, entry.__name__, entry)
            return entry(*arguments)
        # If the lock is held, another thread is compiling, and this one goes on meanwhile.
        if (self._patience < 0 or self.is_cached) and not self._lock.locked():
            self.compile()
            return int(getattr(self, entry.__name__)(*arguments))
        began = time.perf_counter()
        result = entry(*arguments)
        self._patience -= time.perf_counter() - began
        return result


def bounds_checked() -> bool:
    return os.environ.get("NUMBA_BOUNDSCHECK", "0") not in ("", "0")


def _wants_plain() -> bool:
    return os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")


@functools.cache
def cache_folder(name: str, *more_sources: Path) -> Path | None:
    """Numba notices neither an edit to a helper in another file nor the bounds-check flag; the folder's name does."""
    sources = sorted(file for folder in (Path(__file__).parent, *more_sources) for file in folder.rglob("*.py"))
    numba = importlib.util.find_spec("numba")
    if numba and numba.origin:
        sources += Path(numba.origin).parent.glob("_version.py")
    setup = (sys.version, platform.machine(), bounds_checked(), os.environ.get("NUMBA_CACHE_DIR"))
    # Those that are compiled in
    numbers = (limits.GROUP_SIZE, limits.LARGEST_NUMBER, limits.PIECES, limits.SEATS, limits.ATTACHMENT_NESTING)
    digest = hashlib.sha256(repr((setup, numbers)).encode())
    for source in sources:
        digest.update(source.read_bytes())
    return folders.cache(f"{name}-{digest.hexdigest()[:16]}")


def anchor_in(folder: Path | None) -> Path | None:
    if folder is None:
        return None
    anchor = folder / "entries.py"
    if not anchor.exists():
        anchor.write_text("# Numba keeps the compiled machine under this file's name.\n")
    return anchor


def _announce(folder: Path | None) -> None:
    again = "happens once" if folder else "happens on every run, since the cache folder cannot be written"
    print(f"Compiling the game machine. This takes up to a minute, and {again}.", file=sys.stderr, flush=True)


RUNTIME = Runtime()
