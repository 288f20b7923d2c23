"""All that the commands print goes through here, so that no rule file's text can drive the terminal."""

import sys
from collections.abc import Iterable, Sequence
from typing import Any

from interpreter.diagnostics import Diagnostic, printable

BAD_RULES = 1
BAD_CALL = 2
INTERRUPTED = 130

_MOST_DIAGNOSTICS = 100
_PLAIN_SIGNS = str.maketrans({"→": "->", "×": "x", "…": "...", "–": "-", "±": "+/-"})


def say(*lines: str) -> None:
    """Results, on standard output."""
    say_all(lines)


def say_all(lines: Iterable[str]) -> None:
    is_unicode = (sys.stdout.encoding or "utf-8").lower().startswith("utf")
    for line in lines:
        print(printable(line if is_unicode else line.translate(_PLAIN_SIGNS)))
    sys.stdout.flush()


def say_json(data: Any) -> None:
    import json

    print(json.dumps(data, indent=2))


def complain(*lines: str) -> None:
    """Progress and problems, on standard error."""
    for line in lines:
        print(printable(line), file=sys.stderr, flush=True)


def show_diagnostics(diagnostics: Sequence[Diagnostic]) -> None:
    complain(*map(str, diagnostics[:_MOST_DIAGNOSTICS]))
    if len(diagnostics) > _MOST_DIAGNOSTICS:
        complain(f"… and {len(diagnostics) - _MOST_DIAGNOSTICS:,} more")
