"""The tables of cards in a file, as grids of cells. An edit to one gives the file's new text."""

import csv
import functools
import io
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from interpreter.diagnostics import Span, UsageError
from interpreter.language.project.formatter import aligned
from interpreter.language.project.paths import RULES_SUFFIX
from interpreter.language.sheets.delimited import separator_of
from interpreter.language.syntax.table_rows import fitted_row, is_ruling


class _Row(NamedTuple):
    lines: range  # in the file
    cells: list[str]


def grids(file: str, text: str) -> list[dict[str, Any]]:
    return [{"title": title, "rows": [row.cells for row in rows]} for title, rows in _tables(file, _lines(text))]


def put(file: str, text: str, table: int, row: int, column: int, typed: str, is_pasted: bool) -> str:
    """What is pasted may be a block of cells, as a spreadsheet copies it. The table grows to hold it."""
    lines = _lines(text)
    rows = _tables(file, lines)[table][1]
    block = list(csv.reader(io.StringIO(typed, newline=""), "excel-tab")) if is_pasted else [[typed]]
    cells, end = [each.cells[:] for each in rows], rows[-1].lines.stop
    cells += [[] for _ in range(row + len(block) - len(cells))]
    for target, given in zip(cells[row:], block, strict=False):
        target += [""] * (column - len(target))
        target[column : column + len(given)] = given
    width = max(len(each) for each in (cells[0], *cells[row : row + len(block)]))
    filled = [each + [""] * (width - len(each)) for each in cells]
    added = len(cells) - len(rows)
    rows += [_Row(range(end, end), [])] * added
    if file.endswith(RULES_SUFFIX):
        margin = lines[rows[0].lines.start].partition("|")[0]
        _rewrite(lines, rows, filled, _barred)
        _line_up(file, lines, range(rows[0].lines.start, end + added), margin)
    else:
        _rewrite(lines, rows, filled, functools.partial(_delimited, _separator(file, lines)))
    return "".join(lines)


def remove(file: str, text: str, table: int, row: int) -> str:
    lines = _lines(text)
    gone = _tables(file, lines)[table][1][row].lines
    return "".join([*lines[: gone.start], *lines[gone.stop :]])


def _lines(text: str) -> list[str]:
    return list(io.StringIO(text.removeprefix("\ufeff").rstrip("\r\n") + "\n", newline=None))


def _separator(file: str, lines: list[str]) -> str:
    return separator_of("".join(lines), "," if file.lower().endswith(".csv") else "\t")


def _tables(file: str, lines: list[str]) -> list[tuple[str, list[_Row]]]:
    if not file.endswith(RULES_SUFFIX):
        reader, rows = csv.reader(lines, delimiter=_separator(file, lines), skipinitialspace=True), list[_Row]()
        try:
            rows.extend(_Row(range(rows[-1].lines.stop if rows else 0, reader.line_num), cells) for cells in reader)
        except csv.Error as error:
            raise UsageError(f"{file} cannot be shown as a grid: {error}") from None
        return [(file, rows)]
    found: list[tuple[str, list[_Row]]] = []
    for at, line in enumerate(lines):
        if deck := re.match(r"(?i)\s*deck\s+(\w+)", line):
            found.append((deck[1], []))
        elif found and line.lstrip().startswith("|"):
            rows = found[-1][1]
            cells = fitted_row(Span(file, quote=line.rstrip()), len(rows[0].cells) if rows else 0)
            rows += [_Row(range(at, at + 1), [each.text for each in cells])] * (not is_ruling(cells))
    return [each for each in found if each[1]]


def _rewrite(lines: list[str], rows: list[_Row], cells: list[list[str]], written: Callable[[list[str]], str]) -> None:
    """Only the rows that have changed."""
    for old, new in reversed(list(zip(rows, cells, strict=True))):
        if new != old.cells:
            lines[old.lines.start : old.lines.stop] = [written(new)]


def _line_up(file: str, lines: list[str], table: range, margin: str) -> None:
    barred = [at for at in table if lines[at].lstrip().startswith("|")]
    for at, line in zip(barred, aligned([Span(file, quote=lines[at].rstrip()) for at in barred]), strict=True):
        lines[at] = f"{margin}{line}\n"


def _barred(cells: list[str]) -> str:
    return "|" + "".join(" ".join(cell.splitlines()).replace("|", "\\|") + " |" for cell in cells) + "\n"


def _delimited(separator: str, cells: list[str]) -> str:
    csv.writer(out := io.StringIO(), delimiter=separator, lineterminator="\n").writerow(cells)
    return out.getvalue()
