"""Libraries that only some commands need."""

import importlib.util
import sys
from pathlib import Path

from interpreter.diagnostics import UsageError
from interpreter.support.shell import command_line


def require(extra: str, purpose: str, *modules: str) -> None:
    """Raises UsageError, with the command that installs the extra, unless all these modules are there."""
    if any(importlib.util.find_spec(module) is None for module in modules):
        line = command_line([sys.executable, "-m", "pip", "install", f"{_project()}[{extra}]"])
        raise UsageError(f'{purpose} needs the "{extra}" extra: {line}')


def _project() -> object:
    """Where pip finds the extras: this checkout, or else the copy that it has installed."""
    folder = Path(__file__).resolve().parents[2]
    return folder if (folder / "pyproject.toml").is_file() else "run-ruleset"
