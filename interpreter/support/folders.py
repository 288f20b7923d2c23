"""Where the package's own files and the user's cache are."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]


def shipped(name: str) -> Path:
    """The `grammars` or `rulesets` folder: inside the package when installed, beside it in a checkout."""
    inside = _PACKAGE / name
    return inside if inside.is_dir() else _PACKAGE.parent / name


def cache(name: str) -> Path | None:
    """A folder in the user's own cache, or None where none can be written."""
    root = os.environ.get("RUN_RULESET_CACHE")
    if not root:
        import platformdirs

        root = platformdirs.user_cache_dir("run-ruleset", appauthor=False)
    folder = Path(root) / name
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError:
        return None
    return folder if os.access(folder, os.W_OK) else None
