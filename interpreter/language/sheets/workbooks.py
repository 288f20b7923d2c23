"""XLSX workbooks: choose the worksheet, and turn its values into text."""

import datetime
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import attrs
from python_calamine import CalamineWorkbook

from interpreter import limits
from interpreter.diagnostics import Diagnostic, RulesError, Span, did_you_mean
from interpreter.language.sheets import grids
from interpreter.language.sheets.cell_values import is_spreadsheet_error, key, trim
from interpreter.language.sheets.table import Table
from interpreter.language.sheets.workbook_archive import Archive, Worksheet
from interpreter.language.sheets.worksheet_survey import Survey
from interpreter.support.text_encodings import tidy


class _Loaded(NamedTuple):
    name: str
    grid: grids.Grid
    survey: Survey
    top: int | None  # the index of the header row


def read(data: bytes, file: str, worksheet: str | None) -> Table:
    with _damage_reported(file):
        archive = Archive(data, file)
    sheet = _only_with_header(archive) if worksheet is None else _load(archive, [_named(archive, worksheet)])[0]
    if sheet.top is None:
        raise grids.no_header(file, sheet.grid)
    _fill_merged_rows(sheet, sheet.top, archive)
    return grids.table_of(sheet.grid, file, _uncalculated_formulas(sheet, sheet.top, file))


@contextmanager
def _damage_reported(file: str) -> Iterator[None]:
    """A damaged workbook can raise almost anything in zipfile, expat or calamine, even a Rust panic."""
    try:
        yield
    except BaseException as error:
        is_damage = isinstance(error, Exception) or type(error).__name__ == "PanicException"
        if isinstance(error, RulesError) or not is_damage:
            raise
        message, hint = "this workbook is damaged", "open it in a spreadsheet program and save it again"
        raise RulesError([Diagnostic(Span(file), "damaged-workbook", message, hint)]) from error


def _named(archive: Archive, name: str) -> Worksheet:
    exact = [sheet for sheet in archive.worksheets if sheet.name == name]
    matches = exact or [sheet for sheet in archive.worksheets if key(sheet.name) == key(name)]
    if len(matches) != 1:
        names = [sheet.name for sheet in archive.worksheets]
        message = f'there is no worksheet "{name}"; this workbook has {_listed(names)}'
        raise RulesError([Diagnostic(Span(archive.file), "unknown-worksheet", message, did_you_mean(name, names))])
    return matches[0]


def _only_with_header(archive: Archive) -> _Loaded:
    """Hidden worksheets, often old drafts, are read only by name."""
    sheets = _load(archive, [sheet for sheet in archive.worksheets if not sheet.hidden])
    found = sheets if len(sheets) == 1 else [sheet for sheet in sheets if sheet.top is not None]
    if len(found) == 1:
        return found[0]
    if not found:
        message = f'no worksheet has a column headed "name"; looked in {_listed([sheet.name for sheet in sheets])}'
        raise RulesError([Diagnostic(Span(archive.file), "no-header", message)])
    message = f"several worksheets hold a table: {_listed([sheet.name for sheet in found])}"
    hint = f'say which, by writing `sheet "{found[0].name}"` after the name of the file'
    raise RulesError([Diagnostic(Span(archive.file), "which-worksheet", message, hint)])


def _load(archive: Archive, worksheets: list[Worksheet]) -> list[_Loaded]:
    with _damage_reported(archive.file):
        parts = [archive.unpack(sheet.part) for sheet in worksheets]
        surveys = [Survey(xml, archive) for xml in parts]
        for sheet, survey in zip(worksheets, surveys, strict=True):
            if survey.too_far:
                problem = grids.out_of_bounds(archive.file, *survey.too_far).diagnostics[0]
                raise RulesError([attrs.evolve(problem, message=f'{problem.message}, and "{sheet.name}" has more')])
        book = CalamineWorkbook.from_filelike(archive.rebuilt(parts))
        loaded = []
        for index, (sheet, survey) in enumerate(zip(worksheets, surveys, strict=True)):
            values = book.get_sheet_by_index(index).to_python(skip_empty_area=False)
            grid = [["" if value == "" else _text(value, archive.file) for value in row] for row in values]
            for (row, column), error in survey.errors.items():
                grid[row - 1][column - 1] = error if is_spreadsheet_error(error) else "#ERROR!"
            loaded.append(_Loaded(sheet.name, grid, survey, grids.header_index(grid)))
    return loaded


def _text(value: object, file: str) -> str:
    match value:
        case str():
            return tidy(value, file)
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value + 0:.15g}"  # the digits that a spreadsheet shows, so 0.1 * 30 is 3
        case datetime.timedelta():
            minutes, seconds = divmod(int(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value)


def _fill_merged_rows(sheet: _Loaded, top: int, archive: Archive) -> None:
    """A cell that is merged down several rows shows its value in them all, but saves it only in the first."""
    for (first, column), (last, _) in sheet.survey.merged:
        if top + 1 < first <= len(sheet.grid) and column <= len(sheet.grid[first - 1]):
            text = sheet.grid[first - 1][column - 1]
            rows = sheet.grid[first:last]
            archive.spend(len(rows) * (len(text) + 8))
            for row in rows:
                row[column - 1] = row[column - 1] or text


def _uncalculated_formulas(sheet: _Loaded, top: int, file: str) -> Iterator[Diagnostic]:
    headed = {column for column, text in enumerate(sheet.grid[top], 1) if trim(text)}
    places = [(row, column) for row, column in sheet.survey.uncalculated if row > top and column in headed]
    for place in places[: limits.SHEET_ROWS]:
        message = "the formula in this cell was saved without its result"
        hint = "open the workbook in a spreadsheet program, recalculate it and save it again"
        yield Diagnostic(grids.cell_span(file, *place), "uncalculated-formula", message, hint)


def _listed(names: list[str]) -> str:
    return ", ".join(f'"{name}"' for name in names) or "none"
