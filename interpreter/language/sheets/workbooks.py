"""Workbooks of any kind: choose the worksheet, and make a table of it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice

import attrs

from interpreter import limits
from interpreter.diagnostics import Diagnostic, RulesError, Span, did_you_mean
from interpreter.language.sheets import grids, ods
from interpreter.language.sheets.cell_values import key, trim
from interpreter.language.sheets.table import NAME_HEADINGS, Table
from interpreter.language.sheets.workbook_archive import Archive
from interpreter.language.sheets.worksheets import IsWanted, Worksheet


def read(data: bytes, file: str, worksheet: str | None) -> Table:
    def is_wanted(sheet: Worksheet) -> bool:
        """Hidden worksheets, often old drafts, are read only by name."""
        return not sheet.hidden if worksheet is None else key(sheet.name) == key(worksheet)

    with _damage_reported(file):
        sheets = list(islice(_worksheets(Archive(data, file), is_wanted), limits.WORKSHEETS + 1))
    if len(sheets) > limits.WORKSHEETS:
        message = f"a workbook may have {limits.WORKSHEETS} worksheets, and this one has more"
        raise RulesError([Diagnostic(Span(file), "sheet-too-large", message, "split the workbook")])
    if worksheet is None:
        sheet = _only_with_header([sheet for sheet in sheets if not sheet.hidden], file)
    else:
        sheet = _named(sheets, worksheet, file)
    subtitles, earlier = _subtitles(sheet), None
    if subtitles or sheet.earlier:
        grid = [
            [sheet.earlier.get((r, c), text) for c, text in enumerate(row, 1)] for r, row in enumerate(sheet.grid, 1)
        ]
        with suppress(RulesError):
            earlier = _table(attrs.evolve(sheet, grid=grid, shown=dict(sheet.shown)), file)
    for row in subtitles:
        sheet.grid[row - 1] = []
    return attrs.evolve(_table(sheet, file), earlier=earlier)


def _table(sheet: Worksheet, file: str) -> Table:
    header = grids.find_header(sheet.grid)
    if header is None:
        raise grids.no_header(file, sheet.grid)
    _fill_merged(sheet, header)
    table = grids.table_of(sheet.grid, file, _uncalculated_formulas(sheet, header.index, file), sheet.shown)
    pictures = (grids.cell_span(file, row, column) for row, column in sheet.pictures if row > header.index + 1)
    return attrs.evolve(table, pictures=tuple(pictures))


def _worksheets(archive: Archive, is_wanted: IsWanted) -> Iterator[Worksheet]:
    if archive.unpack("mimetype").startswith(ods.MIME_TYPE):
        if b"encryption-data" not in archive.unpack("META-INF/manifest.xml"):
            return ods.worksheets(archive, is_wanted)
        message, hint = "this workbook has a password", "save it without one"
    else:
        from interpreter.language.sheets import xlsx  # openpyxl is slow to import

        if main_part := xlsx.main_part(archive):
            return xlsx.Workbook(archive, main_part).worksheets(is_wanted)
        message = "this is a zip archive or another kind of document, not a workbook"
        hint = "save it as XLSX, ODS or CSV"
    raise RulesError([Diagnostic(Span(archive.file), "not-a-sheet", message, hint)])


@contextmanager
def _damage_reported(file: str) -> Iterator[None]:
    """A damaged workbook can raise almost anything in zipfile, ElementTree or openpyxl."""
    try:
        yield
    except (RulesError, ImportError):
        raise
    except Exception as error:
        message, hint = "this workbook is damaged", "open it in a spreadsheet program and save it again"
        raise RulesError([Diagnostic(Span(file), "damaged-workbook", message, hint)]) from error


def _named(worksheets: list[Worksheet], name: str, file: str) -> Worksheet:
    exact = [sheet for sheet in worksheets if sheet.name == name]
    matches = exact or [sheet for sheet in worksheets if key(sheet.name) == key(name)]
    if len(matches) != 1:
        names = [sheet.name for sheet in worksheets]
        message = f'there is no worksheet "{name}"; this workbook has {_listed(names)}'
        raise RulesError([Diagnostic(Span(file), "unknown-worksheet", message, did_you_mean(name, names))])
    return matches[0]


def _only_with_header(sheets: list[Worksheet], file: str) -> Worksheet:
    if len(sheets) == 1:
        return sheets[0]
    headers = [grids.find_header(sheet.grid) for sheet in sheets]
    for heading in NAME_HEADINGS:
        found = [sheet for sheet, header in zip(sheets, headers, strict=True) if header and header.heading == heading]
        if len(found) == 1:
            return found[0]
        if found:
            message = f"several worksheets hold a table: {_listed([sheet.name for sheet in found])}"
            hint = f'say which, by writing `sheet "{found[0].name}"` after the name of the file'
            raise RulesError([Diagnostic(Span(file), "which-worksheet", message, hint)])
    message = f'no worksheet has a column headed "name"; looked in {_listed([sheet.name for sheet in sheets])}'
    raise RulesError([Diagnostic(Span(file), "no-header", message)])


def _subtitles(sheet: Worksheet) -> list[int]:
    """The rows that hold nothing but one cell, which is merged across the name and another column."""
    header, grid = grids.find_header(sheet.grid), sheet.grid
    if header is None:
        return []
    return [
        top
        for (top, left), (bottom, right) in sheet.merged
        if header.index + 1 < top == bottom <= len(grid)
        and left <= header.name_column + 1 <= right
        and sum(map(bool, map(trim, grid[header.index][left - 1 : right]))) > 1
        and not any(map(trim, grid[top - 1][: left - 1] + grid[top - 1][left:]))
    ]


def _fill_merged(sheet: Worksheet, header: grids.Header) -> None:
    """A merged cell shows its value in all the cells that it covers, but saves it only in the first."""
    grid, width = sheet.grid, len(sheet.grid[header.index])
    for (top, left), (bottom, right) in sheet.merged:
        if not (header.index + 1 < top <= len(grid) and left <= len(grid[top - 1])):
            continue
        # One that takes in the name is a subtitle, or a long name, and no value for the other columns.
        right = left if left <= header.name_column + 1 <= right else min(right, width)
        text, rows, columns = grid[top - 1][left - 1], range(top, min(bottom, len(grid)) + 1), range(left, right + 1)
        shown = sheet.shown.get((top, left), text)
        sheet.archive.spend(len(rows) * max(1, len(columns)) * (len(text) + len(shown) + 80))
        for row in rows:
            grid[row - 1] += [""] * (right - len(grid[row - 1]))
            for column in columns:
                grid[row - 1][column - 1], sheet.shown[row, column] = text, shown


def _uncalculated_formulas(sheet: Worksheet, top: int, file: str) -> Iterator[Diagnostic]:
    headed = {column for column, text in enumerate(sheet.grid[top], 1) if trim(text)}
    places = [(row, column) for row, column in sheet.uncalculated if row > top and column in headed]
    for place in places[: limits.SHEET_ROWS]:
        message = "the formula in this cell was saved without its result"
        hint = "open the workbook in a spreadsheet program, recalculate it and save it again"
        yield Diagnostic(grids.cell_span(file, *place), "uncalculated-formula", message, hint)


def _listed(names: list[str]) -> str:
    return ", ".join(f'"{name}"' for name in names) or "none"
