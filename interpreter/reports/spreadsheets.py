"""Results as CSV, in which no text can become a formula."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

from interpreter.diagnostics import printable


def as_csv(rows: Iterable[Mapping[str, Any]], header: Iterable[str]) -> bytes:
    """With a byte order mark, without which Excel misreads accents."""
    names, text = list(header), io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([names, *([_cell(row.get(name)) for name in names] for row in rows)])
    return text.getvalue().encode("utf-8-sig")


def _cell(value: Any) -> Any:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, str):
        return value
    # A spreadsheet that expects semicolons starts a new cell at each one, whatever the quotes.
    return ";".join(map(_defused, printable(" ".join(value.split())).split(";")))


def _defused(text: str) -> str:
    start = unicodedata.normalize("NFKC", text).lstrip(' "')
    return f"'{text}" if start.startswith(("=", "+", "-", "@")) else text
