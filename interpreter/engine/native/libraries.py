"""Which libraries a computer has, and where they lie. Each is named by its sources, so a stale one is never loaded."""

import hashlib
import os
import sysconfig
from pathlib import Path
from typing import NamedTuple

_ENGINE = Path(__file__).parents[1]
_SOURCES = "machine", "worlds", "network", "bots", "learning", "jobs", "native"
_SUFFIXES = {"linux": ".so", "macos": ".dylib", "windows": ".dll", "freestanding": ".wasm"}
_PROCESSORS = {"amd64": "x86_64", "arm64": "aarch64"}

OLDEST_MACOS = 11
FOLDER = _ENGINE / "native" / "built"


class Library(NamedTuple):
    processor: str  # these two are as Zig names them
    system: str
    flavour: str = "basic"  # or "wide", for a processor with wide vectors; or "checked", which tests every index

    @property
    def path(self) -> Path:
        return FOLDER / f"{'-'.join((*self, DIGEST))}{_SUFFIXES[self.system]}"


WEB = Library("wasm32", "freestanding")


def for_this_computer() -> list[Library]:
    """The first runs on any processor of its kind. It goes by Python's own kind, as Python may be emulated."""
    platform = sysconfig.get_platform()
    system = "windows" if platform.startswith("win") else "macos" if platform.startswith("mac") else "linux"
    if system == "macos":  # one Python may hold code for both kinds
        platform = os.uname().machine
    processor = platform.rpartition("-")[2]
    return with_flavours(Library(_PROCESSORS.get(processor, processor), system))


def with_flavours(basic: Library) -> list[Library]:
    return [basic, basic._replace(flavour="wide")] if basic.processor == "x86_64" else [basic]


def digest() -> str:
    files = [file for name in _SOURCES for pattern in ("*.py", "*.h") for file in (_ENGINE / name).rglob(pattern)]
    texts = (file.read_bytes() for file in [_ENGINE.parent / "limits.py", *sorted(files, key=Path.as_posix)])
    return hashlib.sha256(b"\0".join(texts)).hexdigest()[:16]


DIGEST = digest()  # of the sources as this process imported them
