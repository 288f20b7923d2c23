"""Sheets saved as text: CSV, TSV and the like."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import dropwhile, islice

from interpreter import limits
from interpreter.diagnostics import Diagnostic, RulesError
from interpreter.language.sheets import grids
from interpreter.language.sheets.cell_values import trim
from interpreter.language.sheets.table import NAME_HEADINGS, Table

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_DECLARED = re.compile(r'(?i)\A"?sep=([^\w\n"])"?[,;\t ]*\n')  # a spreadsheet does not count this line as a row
_SAMPLE_ROWS = 50
_MOST_BAD_QUOTES = 100  # each may send the reader far ahead in search of its end


def is_sheet(text: str) -> bool:
    """Whether a text file has a header, as a spreadsheet's export does and a deck list does not."""
    first = text.partition("\n")[0]
    if "\t" in first and grids.find_header([first.split("\t")]) and not re.search(r"\d", first):
        return True
    return any(
        grids.is_header([first], heading) or any(_fit(text, each, heading)[0] for each in _separators_in(text))
        for heading in ("name", "card name")
    )


def separator_of(text: str, usual: str) -> str:
    if declared := _DECLARED.match(text):
        return declared[1]
    candidates = dict.fromkeys([usual, *_separators_in(text)])
    for heading in NAME_HEADINGS:
        fits = {candidate: _fit(text, candidate, heading) for candidate in candidates}
        separator = max(fits, key=fits.__getitem__)
        if any(fits[separator]):
            break
    return separator


def read(text: str, file: str, usual_separator: str) -> Table:
    separator, text = separator_of(text, usual_separator), _DECLARED.sub("", text)
    bad_quotes: list[Diagnostic] = []
    grid = list(_rows(text, separator, file, bad_quotes))
    header = grids.find_header(grid)
    if len(bad_quotes) == _MOST_BAD_QUOTES:
        raise RulesError(bad_quotes)
    if header is None:
        raise RulesError([*bad_quotes, *grids.no_header(file, grid).diagnostics])
    problems = [problem for problem in bad_quotes if problem.line > header.index]
    return grids.table_of(grid, file, [*problems, *_shifted_rows(grid, header.index, separator, file)], {})


def _separators_in(text: str) -> list[str]:
    return [separator for separator in _SEPARATORS if separator in text]


def _fit(text: str, separator: str, heading: str) -> tuple[bool, bool, int, int]:
    """Greater if the separator gives a header; and, since a title may look like one, if more rows are as wide."""
    rows = dropwhile(lambda row: not grids.is_header(row, heading), _rows(text, separator, "", []))
    sample: grids.Grid = []
    try:
        sample.extend(islice(rows, _SAMPLE_ROWS))
    except RulesError:
        sample = sample[:1]  # past a limit, which the real reading reports
    if not sample:
        return False, False, 0, 0
    width = len(sample[0])
    return width > 1, True, sum(len(row) == width for row in sample) if width > 1 else 0, width


def _rows(text: str, separator: str, file: str, bad_quotes: list[Diagnostic]) -> Iterator[list[str]]:
    text = text.replace("\xa0", " ")
    text = text.rstrip(separator + "\n ") if text.count("\n") > limits.SHEET_ROWS else text
    stream, number = io.StringIO(text), 0
    while (start := stream.tell()) < len(text) and len(bad_quotes) < _MOST_BAD_QUOTES:
        number += 1
        if number > limits.SHEET_ROWS:
            blank = len(text) - len(text[start:].lstrip(separator + "\n "))
            raise grids.out_of_bounds(file, number + text.count("\n", start, blank), 1)
        try:
            row = next(csv.reader(stream, delimiter=separator, skipinitialspace=separator != " ", strict=True))
        except csv.Error:
            row = None
        if row is None or any(cell.startswith("\t") and _is_unclosed(cell) for cell in row):
            stream.seek(start)
            cells = _typed_cells(stream.readline().removesuffix("\n"), separator)
            row = [bare or quoted.replace('""', '"') for quoted, bare in cells]
            unclosed = (column for column, (_, bare) in enumerate(cells, 1) if _is_unclosed(bare))
            bad_quotes += [_unclosed_quote(file, number, column, row[column - 1]) for column in islice(unclosed, 1)]
        if "".join(row[limits.SHEET_COLUMNS :]).strip():
            raise grids.out_of_bounds(file, number, limits.SHEET_COLUMNS + 1)
        yield row[: limits.SHEET_COLUMNS] or [""]


def _typed_cells(line: str, separator: str) -> list[tuple[str, str]]:
    """The quoted or bare text of each cell in a line that `csv` refuses, such as `"Crow" ,3` or `"Fly!" she said`."""
    mark = re.escape(separator)
    return re.findall(rf'{mark}(?: *+"((?:[^"]++|"")*+)" *+(?={mark}|$)|([^{mark}]*+))', separator + line)


def _is_unclosed(cell: str) -> bool:
    return cell.lstrip().startswith('"') and cell.count('"') % 2 == 1


def _unclosed_quote(file: str, row: int, column: int, text: str) -> Diagnostic:
    message = "the quote that opens this cell is not closed at the cell's end"
    hint = 'close it, write any quote inside the cell twice (""), and leave no space after any closing quote in the row'
    return Diagnostic(grids.cell_span(file, row, column, trim(text)), "unclosed-quote", message, hint)


def _shifted_rows(grid: grids.Grid, top: int, separator: str, file: str) -> Iterator[Diagnostic]:
    """Rows whose cells may not be under the headings that they were meant for."""
    width = len(grid[top])
    some_fit = any(len(row) == width for row in grid[top + 1 :])
    for number, row in enumerate(grid[top + 1 :], top + 2):
        # Empty extra cells may be the row's last ones, pushed out; unless every row ends that way.
        if len(row) > width and (any(map(trim, row[width:])) or (some_fit and trim(row[width - 1]))):
            message = f"this row has {len(row)} cells, but the header has {width}"
            hint = f"put quotes round a cell that holds {_SEPARATORS.get(separator, separator)}, or add a heading"
            yield Diagnostic(grids.cell_span(file, number, width + 1, trim(row[width])), "row-too-wide", message, hint)
        elif len(row) == 1 < width:
            for other, plural in _SEPARATORS.items():
                if other != separator and row[0].count(other) == width - 1:
                    message = f"this row is separated by {plural}, unlike the header"
                    hint = "use one separator throughout"
                    yield Diagnostic(grids.cell_span(file, number, 1, row[0]), "mixed-separators", message, hint)
