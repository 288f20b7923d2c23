"""Decides whether the machine runs compiled or as plain Python. Both play the same game, on the same arrays."""

import functools
import hashlib
import importlib.util
import os
import platform
import sys
import threading
import time
from contextlib import nullcontext
from pathlib import Path

from interpreter import folders, limits
from interpreter.machine import entries
from interpreter.machine.marks import Cells

_PATIENCE_SECONDS = 5.0


class Engine:
    """The entries of the machine, as attributes."""

    def __init__(self) -> None:
        self.compiled = False
        self.run = self._run_undecided
        self.play_batch = entries.play_batch
        self._patience = _PATIENCE_SECONDS
        self._lock = threading.Lock()

    def never_wait(self) -> None:
        """For a small job: plain Python it is, however long it takes, unless the machine is compiled already."""
        self._patience = float("inf")

    def compile(self) -> None:
        """For a big job. The first time on a computer, this takes a while and says so."""
        with self._lock:
            if self.compiled or _wants_plain():
                return
            import filelock

            from interpreter.machine import native

            folder = _cache_folder()
            announce = functools.cache(lambda: _announce(folder))
            if not is_cached():
                announce()
            with filelock.FileLock(folder / "lock") if folder else nullcontext():
                try:
                    vars(self).update(native.compile_entries(_anchor(folder), bounds_checked(), announce))
                except native.DAMAGED_CACHE:
                    for file in folder.rglob("*.nb?") if folder else ():
                        file.unlink()
                    vars(self).update(native.compile_entries(_anchor(folder), bounds_checked(), announce))
                if folder:
                    (folder / "ready").touch()
            self.compiled = True

    def _run_undecided(self, code: Cells, cells: Cells, log: Cells, pick: int) -> int:
        if _wants_plain():
            self.run = entries.run
        elif is_cached():
            self.compile()
        else:
            self.run = self._run_patiently
        return self.run(code, cells, log, pick)

    def _run_patiently(self, code: Cells, cells: Cells, log: Cells, pick: int) -> int:
        """Runs as plain Python until the job turns out to be big enough to repay compiling."""
        began = time.perf_counter()
        status = entries.run(code, cells, log, pick)
        self._patience -= time.perf_counter() - began
        if self._patience < 0:
            self.compile()
        return status


def bounds_checked() -> bool:
    return os.environ.get("NUMBA_BOUNDSCHECK", "0") not in ("", "0")


def is_cached() -> bool:
    folder = _cache_folder()
    return folder is not None and (folder / "ready").exists()


def _wants_plain() -> bool:
    return os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0")


@functools.cache
def _cache_folder() -> Path | None:
    """Numba notices neither an edit to a helper in another file nor the bounds-check flag; the folder's name does."""
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    numba = importlib.util.find_spec("numba")
    if numba and numba.origin:
        sources += Path(numba.origin).parent.glob("_version.py")
    setup = (sys.version, platform.machine(), bounds_checked(), os.environ.get("NUMBA_CACHE_DIR"))
    numbers = (limits.GROUP_SIZE, limits.LARGEST_NUMBER, limits.PIECES, limits.SEATS)  # those that are compiled in
    digest = hashlib.sha256(repr((setup, numbers)).encode())
    for source in sources:
        digest.update(source.read_bytes())
    return folders.cache(f"machine-{digest.hexdigest()[:16]}")


def _anchor(folder: Path | None) -> Path | None:
    if folder is None:
        return None
    anchor = folder / "entries.py"
    if not anchor.exists():
        anchor.write_text("# Numba keeps the compiled machine under this file's name.\n")
    return anchor


def _announce(folder: Path | None) -> None:
    again = "happens once" if folder else "happens on every run, since the cache folder cannot be written"
    print(f"Compiling the game machine. This takes up to a minute, and {again}.", file=sys.stderr, flush=True)


ENGINE = Engine()
