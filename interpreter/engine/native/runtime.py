"""Decides whether the machine runs compiled or as plain Python. Both play the same game, on the same arrays."""

import functools
import importlib.util
import os
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

from interpreter.engine.jobs import entry_points
from interpreter.engine.machine.subset import Cells
from interpreter.engine.native.code_cache import CodeCache, bounds_checked

NUMBA_VERSION = "0.68"  # as in pyproject.toml, whose cap does not reach computers that install it by other means

_CACHE = CodeCache("machine")
_PATIENCE_SECONDS = 5.0
_COMPILE_SECONDS = 40.0


class Runtime:
    """The entries of the machine, as attributes."""

    def __init__(self) -> None:
        self.compiled = False
        self.run: Callable[..., int] = functools.partial(self._undecided, entry_points.run)
        self.work: Callable[..., int] = functools.partial(self._undecided, entry_points.work)
        self.redact: Callable[..., int] = functools.partial(self._undecided, entry_points.redact)
        self._patience = _PATIENCE_SECONDS
        self._lock = threading.Lock()

    @property
    def is_cached(self) -> bool:
        """Whether compiling would only be loading."""
        return not _wants_plain() and _CACHE.is_ready

    def never_wait(self) -> None:
        """For a job that is nearly always small: it stays plain Python for as long as compiling would take."""
        self._patience = _COMPILE_SECONDS

    def compile(self) -> None:
        """For a big job. The first time on a computer, this takes a while and says so."""
        with self._lock:
            if self.compiled or _wants_plain():
                return
            from interpreter.engine.native import compiling

            announce = functools.cache(_announce)
            if not self.is_cached:
                announce()
            with _CACHE.filling() as anchor:
                vars(self).update(compiling.compile_entry_points(anchor, bounds_checked(), announce))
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


def _wants_plain() -> bool:
    return os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0") or not _has_numba()


@functools.cache
def _has_numba() -> bool:
    """Its installed files are looked at, since importing it takes longer than a small job."""
    found = importlib.util.find_spec("numba")
    stamps = [each.name for each in Path(found.origin).parents[1].glob("numba-*")] if found and found.origin else []
    if found and (not stamps or any(stamp.startswith(f"numba-{NUMBA_VERSION}.") for stamp in stamps)):
        return True
    print(
        f"Numba {NUMBA_VERSION} is not installed, so games run as plain Python, which is far slower.", file=sys.stderr
    )
    return False


def _announce() -> None:
    again = "happens once" if _CACHE.folder else "happens on every run, since the cache folder cannot be written"
    print(f"Compiling the game machine. This takes up to a minute, and {again}.", file=sys.stderr, flush=True)


RUNTIME = Runtime()
