"""From the rows and columns of any kind of sheet to a table."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

import attrs

from interpreter import limits
from interpreter.diagnostics import Diagnostic, RulesError, Span
from interpreter.language.sheets.cell_values import clean, is_spreadsheet_error, key, number, trim
from interpreter.language.sheets.table import NAME_HEADINGS, Cell, Table

Grid = list[list[str]]  # from row 1 and column A; rows may differ in length
Place = tuple[int, int]  # row and column, from 1

_DECORATION = re.compile(r"|:?-{3,}:?|={3,}|```")  # an empty cell, a ruled line or the end of a Markdown block
_TOTAL = re.compile(r"(?:grand )?(?:totals?|totale|totaal|sum|summe|somme|suma|soma|gesamt) ?:?")


@attrs.frozen
class Header:
    index: int  # of its row
    name_column: int  # from 0
    heading: str  # of that column


def column_letters(column: int) -> str:
    before, last = divmod(column - 1, 26)
    return (column_letters(before) if before else "") + chr(ord("A") + last)


def cell_span(file: str, row: int, column: int, text: str = "") -> Span:
    line = text.partition("\n")[0]
    return Span(file, row, column, line, 0, len(line), f"row {row}, column {column_letters(column)}")


def out_of_bounds(file: str, row: int, column: int) -> RulesError:
    """The error for a filled cell past the last row or column that a sheet may have."""
    limit = f"{limits.SHEET_ROWS:,} rows" if row > limits.SHEET_ROWS else f"{limits.SHEET_COLUMNS:,} columns"
    hint = "delete any stray cells far from the table, or split the sheet"
    return RulesError([Diagnostic(cell_span(file, row, column), "sheet-too-large", f"a sheet may have {limit}", hint)])


def is_header(row: Iterable[str], heading: str) -> bool:
    return any(_says(text, heading) for text in row)


def find_header(grid: Grid) -> Header | None:
    for heading in NAME_HEADINGS:
        # "Card" is as likely to be a value, further down.
        rows = grid[: _first_wide_row(grid) + 1] if heading == "card" else grid
        found = (index for index, row in enumerate(rows) if is_header(row, heading))
        # A line such as "Title: | My game" may stand above the header.
        widths = {index: sum(map(bool, map(trim, grid[index]))) for index in islice(found, 1 + (heading == "title"))}
        if widths:
            index = max(widths, key=widths.__getitem__)
            return Header(index, [_says(text, heading) for text in grid[index]].index(True), heading)
    return None


def _first_wide_row(grid: Grid) -> int:
    """The first that is more than half as wide as the widest, as a title seldom is."""
    widths = [sum(map(bool, map(trim, row))) for row in grid]
    widest = max(widths, default=0)
    return next((index for index, width in enumerate(widths) if 2 * width > widest), 0)


def no_header(file: str, grid: Grid) -> RulesError:
    filled = ((r, c, trim(text)) for r, row in enumerate(grid, 1) for c, text in enumerate(row, 1) if trim(text))
    if first := next(filled, None):
        message, hint = 'no column is headed "name"', 'the header is the first row with a cell that says "name"'
        return RulesError([Diagnostic(cell_span(file, *first), "no-header", message, hint)])
    return RulesError([Diagnostic(Span(file), "no-header", "this sheet is empty", 'start with a "name" column')])


def table_of(grid: Grid, file: str, problems: Iterable[Diagnostic], shown: Mapping[Place, str]) -> Table:
    """The headed columns, from the header down. `problems` are those that the caller has found already."""
    place = find_header(grid)
    if place is None:
        raise no_header(file, grid)
    top, name = place.index, place.heading
    columns = [index for index, text in enumerate(grid[top]) if trim(text)]
    if (len(grid) - top) * len(columns) > limits.SHEET_CELLS:
        message = f"a sheet may have {limits.SHEET_CELLS:,} cells, counting its rows times its headed columns"
        span = cell_span(file, top + limits.SHEET_CELLS // len(columns) + 1, 1)
        raise RulesError([Diagnostic(span, "sheet-too-large", message, "split the sheet")])

    def cells(index: int) -> tuple[Cell, ...]:
        row = grid[index]
        texts = [clean(row[column]) if column < len(row) else "" for column in columns]
        return tuple(cell(index + 1, column + 1, text) for column, text in zip(columns, texts, strict=True))

    def cell(row: int, column: int, text: str) -> Cell:
        seen = clean(shown[row, column]) if (row, column) in shown else text
        return Cell(text, cell_span(file, row, column, text), None if seen == text else seen)

    found = list(problems)
    header, rows = cells(top), []
    headings = [key(cell.text) for cell in header]
    for index in range(top + 1, len(grid)):
        row = cells(index)
        keys = [key(cell.text) for cell in row] if is_header(grid[index], name) else []
        if keys == headings or all(_DECORATION.fullmatch(cell.text) for cell in row):
            continue
        if name in keys and (len(set(keys) & set(headings)) > 1 or keys[headings.index(name)] == "title" == name):
            message = f"this looks like a second header, but its columns differ from those in row {top + 1}"
            hint = "give both parts the same columns, or a sheet each"
            found.append(Diagnostic(row[keys.index(name)].span, "second-header", message, hint))
        rows.append(row)
    if _ends_with_totals(rows, headings.index(name)):
        rows.pop()
    found += islice(_failed_formulas(rows, headings, name), limits.SHEET_ROWS)
    if found:
        raise RulesError(sorted(found, key=lambda problem: (problem.line, problem.column)))
    return Table(header, tuple(rows), from_sheet=True)


def _says(text: str, heading: str) -> bool:
    return len(text) >= len(heading) and heading[:4] in text.lower() and key(text) == heading


def _ends_with_totals(rows: list[tuple[Cell, ...]], name_column: int) -> bool:
    """Whether the last row is called "Total" or the like, and bears that out by holding the sum of a column."""
    if len(rows) < 3 or not _TOTAL.fullmatch(key(rows[-1][name_column].text)):
        return False
    for *above, last in zip(*rows, strict=True):
        try:
            total = number(last.text)
            if total and total == sum(number(cell.text) for cell in above if cell.text):
                return True
        except ValueError:
            continue
    return False


def _failed_formulas(rows: list[tuple[Cell, ...]], headings: list[str], name: str) -> Iterator[Diagnostic]:
    """Among text, #REF! would pass for text. Among numbers it can wait: it is refused if a field takes the column."""
    for index, heading in enumerate(headings):
        failed = [row[index] for row in rows if is_spreadsheet_error(row[index].text)]
        if not failed:
            continue
        others = [text for row in rows if (text := row[index].text) and not is_spreadsheet_error(text)]
        if heading == name or not others or not all(text.strip("-+−%.,0123456789e ") == "" for text in others):
            for cell in failed:
                yield Diagnostic(cell.span, "failed-formula", f"the formula in this cell gives {cell.text}")
