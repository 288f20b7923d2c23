"""Libraries that only some commands need."""

import importlib.util
import shlex
from pathlib import Path

from interpreter.diagnostics import UsageError


def require(extra: str, purpose: str, *modules: str) -> None:
    """Raises UsageError, with the command that installs the extra, unless all these modules are there."""
    if any(importlib.util.find_spec(module) is None for module in modules):
        project = Path(__file__).resolve().parents[2]
        folder = project if (project / "pyproject.toml").is_file() else "PATH/TO/run-ruleset"
        raise UsageError(f'{purpose} needs the "{extra}" extra: pip install {shlex.quote(f"{folder}[{extra}]")}')
