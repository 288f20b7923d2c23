"""Where the package's own files are, and the user's cache and data."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parents[1]
_PROGRAM = "run-ruleset"


def shipped(name: str) -> Path:
    """The `grammars` or `rulesets` folder: inside the package when installed, beside it in a checkout."""
    inside = _PACKAGE / name
    return inside if inside.is_dir() else _PACKAGE.parent / name


def cache_path(name: str) -> Path:
    """For what can be made again. The user may delete it at any time."""
    return Path(os.environ.get("RUN_RULESET_CACHE") or platformdirs.user_cache_dir(_PROGRAM, appauthor=False), name)


def data_path(name: str) -> Path:
    """For what people have made. The program deletes nothing there."""
    return Path(os.environ.get("RUN_RULESET_DATA") or platformdirs.user_data_dir(_PROGRAM, appauthor=False), name)


def cache(name: str) -> Path | None:
    """A folder in the cache, or None where none can be written."""
    return _made(cache_path(name))


def data(name: str) -> Path | None:
    """A folder in the data folder, or None where none can be written."""
    return _made(data_path(name))


def _made(folder: Path) -> Path | None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError:
        return None
    return folder if os.access(folder, os.W_OK) else None
