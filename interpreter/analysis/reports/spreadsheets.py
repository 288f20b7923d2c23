"""Results as CSV, in which no text can become a formula."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from interpreter.analysis.balance.card_stats import Card
from interpreter.analysis.balance.comparison import Comparison
from interpreter.analysis.balance.simulation import Simulation
from interpreter.analysis.balance.studies import Study
from interpreter.analysis.reports import comparison, simulation
from interpreter.diagnostics import printable
from interpreter.language.model.declarations import Model, format_value


def figures(run: Simulation) -> bytes:
    rows = ({"metric": name, **figure} for name, figure in simulation.as_json(Study(run))["metrics"].items())
    return _table(rows, ("metric", "value", "low", "high", "total", "count"))


def cards(run: Simulation) -> bytes:
    return _table(map(simulation.card_json, run.cards), simulation.card_json(Card("", 0, 0, 0, 0)))


def differences(compared: Comparison) -> bytes:
    return _table(comparison.as_json(compared)["differences"], ("metric", "before", "after", "low", "high", "clear"))


def worths(cards: Sequence[simulation.Data], model: Model) -> bytes:
    """From their JSON, with each card's fields, to sort and draw by."""
    rows = []
    for card in cards:
        row: simulation.Data = {
            name: card[name] for name in ("name", "cell", "value", "way", "verdict") if name in card
        }
        for side in ("without", "forced"):
            row |= {
                side + f"_{end}" * (end != "value"): (card[side] or {}).get(end) for end in ("value", "low", "high")
            }
        row |= {name: card[name] for name in ("taken", "deals", "how", "doubt")}
        piece = model.rows[card["name"]]
        for field in [] if "cell" in card else piece.kind.fields.values():
            if field.form == "value":
                value = model.plain(field.column.values[piece.index], field.type)
                row[field.name + " (field)" * (field.name in row)] = (
                    format_value(value) if isinstance(value, list) else value
                )
        rows.append(row)
    return _table(rows, {name: None for row in rows for name in row})


def matches(rows: Sequence[simulation.Data]) -> bytes:
    return _table(rows, ("a", "b", "value", "low", "high", "games", "clear"))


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
