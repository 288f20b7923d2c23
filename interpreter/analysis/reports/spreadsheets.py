"""Results as CSV, in which no text can become a formula."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from interpreter.analysis.balance.comparing.comparison import Comparison
from interpreter.analysis.balance.runs.card_stats import Card
from interpreter.analysis.balance.runs.simulation import Simulation
from interpreter.analysis.balance.runs.studies import Study
from interpreter.analysis.reports import comparison, simulation
from interpreter.analysis.reports.simulation import Data
from interpreter.diagnostics import printable
from interpreter.language.model.declarations import Model, format_value

FIGURES = "metric", "value", "low", "high", "total", "count"
CARDS = tuple(simulation.card_json(Card("", 0, 0, 0, 0)))
DIFFERENCES = "metric", "before", "after", "low", "high", "clear"
MATCHES = "a", "b", "value", "low", "high", "games", "clear"
_OF_WORTHS = {"name", "way", "verdict", "without", "without_low", "forced", "forced_low", "deals", "doubt"}
_CELL = r'(?:"(?:[^"]|"")*+"|[-+.0-9e]++)'


def has_columns(header: Sequence[str]) -> Callable[[bytes], bool]:
    """Tells a table with those columns, as it was written here."""
    return lambda data: _own_header(data) == list(header)


def is_worths(data: bytes) -> bool:
    return set(_own_header(data)) >= _OF_WORTHS


def _own_header(data: bytes) -> list[str]:
    """Empty if the file is not in the very form of `_table`. A spreadsheet that saves it again uses another."""
    text = data.decode(errors="replace")
    if not re.fullmatch(rf"\ufeff(?:{_CELL}(?:,{_CELL})*+\r\n)++", text):
        return []
    return [cell.strip('"') for cell in re.findall(_CELL, text.partition("\r\n")[0])]


def figures(run: Simulation) -> bytes:
    rows = ({"metric": name, **figure} for name, figure in simulation.as_json(Study(run))["metrics"].items())
    return _table(rows, FIGURES)


def cards(run: Simulation) -> bytes:
    return _table(map(simulation.card_json, run.cards), CARDS)


def differences(compared: Comparison) -> bytes:
    return _table(comparison.as_json(compared)["differences"], DIFFERENCES)


def worths(cards: Sequence[Data], model: Model) -> bytes:
    """From their JSON, with each card's fields, to sort and draw by."""
    rows = []
    for card in cards:
        row: Data = {name: card[name] for name in ("name", "cell", "value", "way", "verdict") if name in card}
        for side in ("without", "forced"):
            ends = card[side] or simulation.bounds(None)
            row |= {side: ends["value"], f"{side}_low": ends["low"], f"{side}_high": ends["high"]}
        row |= {name: card[name] for name in ("taken", "deals", "how", "doubt", "advice")}
        piece = model.rows[card["name"]]
        for field in [] if "cell" in card else piece.kind.fields.values():
            if field.form == "value":
                value = model.plain(field.column.values[piece.index], field.type)
                row[field.name + " (field)" * (field.name in row)] = (
                    format_value(value) if isinstance(value, list) else value
                )
        rows.append(row)
    return _table(rows, {name: None for row in rows for name in row} or sorted(_OF_WORTHS))


def matches(rows: Sequence[Data]) -> bytes:
    return _table(rows, MATCHES)


def _table(rows: Iterable[Mapping[str, Any]], header: Iterable[str]) -> bytes:
    """With a byte order mark, without which Excel misreads accents."""
    names, text = list(header), io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([list(map(_cell, names)), *([_cell(row.get(name)) for name in names] for row in rows)])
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
