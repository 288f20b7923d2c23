"""All that the commands print goes through here, so that no rule file's text can drive the terminal."""

import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, Literal

from interpreter.diagnostics import Diagnostic, printable

_MOST_DIAGNOSTICS = 100
_NARROWEST_SCREEN = 20
_STYLES = {"title": "\x1b[1m", "question": "\x1b[1;33m"}
_PLAIN_SIGNS = str.maketrans({"→": "->", "×": "x", "…": "...", "–": "-", "±": "+/-"})


def say(*lines: str) -> None:
    """Results, on standard output."""
    say_all(lines)


def say_all(lines: Iterable[str]) -> None:
    is_unicode = (sys.stdout.encoding or "utf-8").lower().startswith("utf")
    for line in lines:
        print(printable(line if is_unicode else line.translate(_PLAIN_SIGNS)))
    sys.stdout.flush()


def say_wrapped(lines: Iterable[str]) -> None:
    """On a terminal, a long line is broken between words and goes on indented."""
    import shutil
    import textwrap

    width = max(shutil.get_terminal_size().columns, _NARROWEST_SCREEN)
    for line in lines:
        indent = " " * min(len(line) - len(line.lstrip(" ")) + 2, _NARROWEST_SCREEN // 2)
        is_long = len(line) > width and _is_screen() and "\n" not in line
        say(textwrap.fill(line, width, subsequent_indent=indent) if is_long else line)


def stress(line: str, style: Literal["title", "question"]) -> None:
    """A result that stands out, on a terminal that wants colour."""
    is_styled = _is_screen() and not os.environ.get("NO_COLOR")
    print(_STYLES[style] * is_styled, end="")
    say(line)
    print("\x1b[0m" * is_styled, end="")


def clear_screen() -> None:
    """With what has scrolled off it, so that the next person cannot look back."""
    print("\x1b[H\x1b[2J\x1b[3J" * _is_screen(), end="", flush=True)


def ask(prompt: str) -> str:
    """One line from standard input, shown if nobody typed it. Raises EOFError at its end."""
    if sys.stdin is None:
        raise EOFError
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  (gives `input` the arrow keys)
        return input(printable(prompt))
    print(printable(prompt), end="", flush=True)
    line = sys.stdin.buffer.readline().decode(sys.stdin.encoding or "utf-8", "replace")
    say(line.rstrip())
    if not line:
        raise EOFError
    return line.lstrip("\ufeff")


def _is_screen() -> bool:
    """Whether escapes may be written. The classic Windows console obeys them only once it is told to."""
    if not sys.stdout.isatty() or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform == "win32":
        import colorama

        colorama.just_fix_windows_console()
    return True


def say_json(data: Any) -> None:
    import json

    print(json.dumps(data, indent=2), flush=True)


def complain(*lines: str) -> None:
    """Progress and problems, on standard error."""
    for line in lines:
        print(printable(line), file=sys.stderr, flush=True)


def show_diagnostics(diagnostics: Sequence[Diagnostic]) -> None:
    complain(*map(str, diagnostics[:_MOST_DIAGNOSTICS]))
    if len(diagnostics) > _MOST_DIAGNOSTICS:
        complain(f"… and {len(diagnostics) - _MOST_DIAGNOSTICS:,} more")
