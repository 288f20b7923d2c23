"""XLSX workbooks: the values that calamine reads, as text."""

import datetime
import math
from collections.abc import Sequence

from python_calamine import CalamineWorkbook

from interpreter.language.sheets import number_formats
from interpreter.language.sheets.cell_values import is_spreadsheet_error
from interpreter.language.sheets.workbook_archive import Archive
from interpreter.language.sheets.worksheets import Contents, Worksheet, duration_text, number_text, too_large
from interpreter.language.sheets.xlsx_parts import Parts
from interpreter.language.sheets.xlsx_survey import Survey
from interpreter.support.text_encodings import tidy


class Workbook:
    def __init__(self, archive: Archive, main_part: str) -> None:
        self._archive, self._parts = archive, Parts(archive, main_part)
        self.worksheets = list(self._parts.worksheets)

    def load(self, worksheets: list[Worksheet]) -> list[Contents]:
        parts = [self._archive.unpack(self._parts.worksheets[sheet]) for sheet in worksheets]
        surveys = [Survey(xml, self._parts) for xml in parts]
        for sheet, survey in zip(worksheets, surveys, strict=True):
            if survey.too_far:
                raise too_large(self._archive.file, sheet, survey.too_far)
        book = CalamineWorkbook.from_filelike(self._parts.rebuilt(parts))
        return [
            self._contents(sheet, book.get_sheet_by_index(index).to_python(skip_empty_area=False), survey)
            for index, (sheet, survey) in enumerate(zip(worksheets, surveys, strict=True))
        ]

    def _contents(self, sheet: Worksheet, values: Sequence[Sequence[object]], survey: Survey) -> Contents:
        grid = [["" if value == "" else _text(value, self._archive.file) for value in row] for row in values]
        for (row, column), error in survey.errors.items():
            grid[row - 1][column - 1] = error if is_spreadsheet_error(error) else "#ERROR!"
        shown = {}
        for (row, column), code in survey.formats.items():
            value = values[row - 1][column - 1]
            if type(value) in (int, float) and math.isfinite(number := float(grid[row - 1][column - 1])):
                self._archive.spend(10 * len(code))
                if (text := number_formats.shown(number, code)) is not None:
                    shown[row, column] = tidy(text, self._archive.file)
        return Contents(sheet.name, grid, shown, survey.merged, survey.uncalculated, survey.pictures, {})


def _text(value: object, file: str) -> str:
    match value:
        case str():
            return tidy(value, file)
        case bool():
            return "yes" if value else "no"
        case float():
            return number_text(value)
        case datetime.timedelta():
            return duration_text(value.total_seconds())
    return str(value)
