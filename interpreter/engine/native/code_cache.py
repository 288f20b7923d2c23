"""Keeps compiled code from one run to the next.

Numba notices neither an edit to a helper in another file nor the bounds-check flag, so the folder's name tells them. It
would run damaged code, so a checksum is kept. And it cannot say beforehand whether it has code for this processor.
"""

import hashlib
import importlib.util
import os
import platform
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from interpreter import limits
from interpreter.support import folders

_COMPILED = ("machine", "worlds", "network", "bots", "jobs", "native")
_NUMBA_SETTINGS = ("NUMBA_CACHE_DIR", "NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES")


def bounds_checked() -> bool:
    return os.environ.get("NUMBA_BOUNDSCHECK", "0") not in ("", "0")


class CodeCache:
    def __init__(self, name: str, *more_packages: str) -> None:
        self._name, self._sources = name, [Path(__file__).parents[1] / each for each in (*_COMPILED, *more_packages)]

    @cached_property
    def folder(self) -> Path | None:
        import llvmlite.binding as llvm

        sources = sorted(file for folder in self._sources for file in folder.rglob("*.py"))
        numba = importlib.util.find_spec("numba")
        if numba and numba.origin:
            sources += Path(numba.origin).parent.glob("_version.py")
        try:
            features = llvm.get_host_cpu_features().flatten()
        except RuntimeError:
            features = ""
        processor = platform.machine(), llvm.get_host_cpu_name(), features
        setup = (sys.version, processor, bounds_checked(), *map(os.environ.get, _NUMBA_SETTINGS))
        # Those that are compiled in
        numbers = (limits.GROUP_SIZE, limits.LARGEST_NUMBER, limits.PIECES, limits.SEATS, limits.ATTACHMENT_NESTING)
        digest = hashlib.sha256(repr((setup, numbers)).encode())
        for source in sources:
            digest.update(source.read_bytes())
        return folders.cache(f"{self._name}-{digest.hexdigest()[:16]}")

    @property
    def is_ready(self) -> bool:
        """Whether compiling would only be loading."""
        try:
            return self.folder is not None and (self.folder / "ready").read_bytes() == self._checksum()
        except OSError:
            return False

    @contextmanager
    def filling(self) -> Iterator[Path | None]:
        """Gives the file under whose name Numba is to keep the code, if it can be kept."""
        if self.folder is None:
            yield None
            return
        import filelock

        anchor = self.folder / "entries.py"
        with filelock.FileLock(self.folder / "lock"):
            if not (was_ready := self.is_ready):
                for file in self._compiled_files():
                    file.unlink()
                anchor.write_text("# Numba keeps the compiled code under this file's name.\n")
            yield anchor
            if not (was_ready and self.is_ready):
                (self.folder / "ready").write_bytes(self._checksum())

    def _compiled_files(self) -> list[Path]:
        assert self.folder
        places = [self.folder]
        if elsewhere := os.environ.get("NUMBA_CACHE_DIR"):
            places += Path(elsewhere).glob(f"{self.folder.name}_*")
        return sorted(file for place in places for file in place.rglob("*.nb?"))

    def _checksum(self) -> bytes:
        assert self.folder
        # Numba drops its code if the anchor's time changes, as when the folder is copied.
        stamp = (self.folder / "entries.py").stat().st_mtime
        return repr([stamp, *(zlib.crc32(file.read_bytes()) for file in self._compiled_files())]).encode()
