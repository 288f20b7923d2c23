"""The rows of a table in a rule file."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, pairwise

from interpreter import limits
from interpreter.diagnostics import Diagnostic, Span
from interpreter.language.sheets.table import Cell, Table
from interpreter.language.syntax import tree
from interpreter.language.syntax.lexer import LineError, within
from interpreter.language.syntax.lines import Line

_BAR_OR_QUOTE = re.compile(r'\\.|[|"“”„]')
_RULING = re.compile(r":?-+:?")


def split_row(row: Span) -> list[Cell]:
    """The cells between the bars that are outside quotes. The bar at the end of the row may be left out."""
    line = row.quote
    bars: list[int] = []
    quoted_bars: list[int] = []
    in_quotes = False
    for mark in _BAR_OR_QUOTE.finditer(line):
        if mark[0] == "|":
            (quoted_bars if in_quotes else bars).append(mark.start())
        elif len(mark[0]) == 1:
            in_quotes = not in_quotes
    if in_quotes:
        bars = sorted(bars + quoted_bars)
    return list(_cells(row, bars))


def _cells(row: Span, bars: list[int]) -> Iterator[Cell]:
    line = row.quote
    bars = bars[: limits.SHEET_COLUMNS + 2]  # enough to tell that the row is too wide
    if not bars or line[: bars[0]].strip():
        bars = [-1, *bars]
    if line[bars[-1] + 1 :].strip():
        bars = [*bars, len(line)]
    for left, right in pairwise(bars):
        padded = line[left + 1 : right]
        written = padded.strip()
        start = left + 1 + (len(padded) - len(padded.lstrip()) if written else min(1, len(padded)))
        yield Cell(written.replace("\\|", "|"), within(row, start, len(written)))


def fitted_row(row: Span, width: int) -> list[Cell]:
    """The cells of a row. Quotes that pair up across cells, as inch marks do, do not count if the row then fits."""
    cells = split_row(row)
    if len(cells) < width:
        plain = list(_cells(row, [mark.start() for mark in _BAR_OR_QUOTE.finditer(row.quote) if mark[0] == "|"]))
        return plain if len(plain) == width else cells
    return cells


def is_ruling(cells: Sequence[Cell]) -> bool:
    """Whether this is the row of dashes that Markdown puts under a header."""
    return any(len(cell.text) > 1 for cell in cells) and all(_RULING.fullmatch(cell.text) for cell in cells)


def piece_names(header: Sequence[Cell], cells: Sequence[Cell]) -> tuple[str, ...]:
    """The name in a row that may have too many or too few cells."""
    column = next((index for index, cell in enumerate(header) if cell.text.lower() == "name"), 0)
    return tuple(cell.text for cell in cells[column : column + 1])


def read_rows(line: Line, report: Callable[[Diagnostic], None], lose: Callable[[tree.Broken], None]) -> Table | None:
    """The table under a `deck` line. A row of the wrong width is left out, and given to `lose`."""
    rows = list(_filled_rows(line))
    if not rows:
        hint = 'write its rows under it, starting with one such as "| name | copies |"'
        raise LineError(line.span, "missing-table", "this deck has no table", hint)
    (top, header), *body = rows
    widths = {len(cells) for _, cells in body}
    # If the other rows agree, it is the header that is wrong.
    wanted = widths.pop() if len(widths) == 1 and len(body) > 1 else len(header)
    spoilt = _problem(top, len(header), wanted, "the rows under it have")
    if spoilt:
        report(spoilt)
    kept = []
    for row, cells in body:
        problem = None if spoilt else _problem(row, len(cells), wanted, "the first row of the table has")
        if problem:
            report(problem)
        if problem or spoilt:
            lose(tree.Broken(row, piece_names(header, cells)))
        else:
            kept.append(tuple(cells))
    return None if spoilt else Table(tuple(header), tuple(kept))


def _filled_rows(line: Line) -> Iterator[tuple[Span, list[Cell]]]:
    """The rows that hold something. One that lacks its first bar was taken for an indented line."""
    others = (row for child in _descendants(line) for row in (child.tokens[0].origin, *child.rows))
    count = width = 0
    for row in chain(line.rows, others):
        cells = fitted_row(row, width)
        if is_ruling(cells) or not any(cell.text for cell in cells):
            continue
        if count > limits.SHEET_ROWS:
            raise LineError(row, "too-many-rows", f"this table has more than {limits.SHEET_ROWS:,} rows")
        count, width = count + 1, width or len(cells)
        yield row, cells


def _descendants(line: Line) -> Iterator[Line]:
    waiting = line.children[::-1]
    while waiting:
        child = waiting.pop()
        yield child
        waiting += child.children[::-1]


def _problem(row: Span, width: int, wanted: int, others: str) -> Diagnostic | None:
    row = within(row, len(row.quote) - len(row.quote.lstrip()), len(row.quote.strip()))
    if not row.text.startswith("|"):
        return Diagnostic(row, "bad-row", 'a row of a table starts with "|"', 'put "|" before and after each cell')
    if width > limits.SHEET_COLUMNS:
        return Diagnostic(row, "too-many-columns", f"this row has more than {limits.SHEET_COLUMNS} cells")
    if width == wanted:
        return None
    message = f"this row has {width} cell{'s' * (width != 1)}, but {others} {wanted}"
    if width < wanted:
        return Diagnostic(row, "bad-row", message, 'an empty cell still needs its "|"')
    return Diagnostic(
        row, "bad-row", message, 'write "\\|" for a bar inside a cell, and a comment on a line of its own'
    )
