"""What the readers of each kind of workbook give."""

from collections.abc import Callable

import attrs

from interpreter import limits
from interpreter.diagnostics import RulesError
from interpreter.language.sheets import grids
from interpreter.language.sheets.cell_values import is_spreadsheet_error, without_dust
from interpreter.language.sheets.grids import Place
from interpreter.language.sheets.workbook_archive import Archive
from interpreter.support.text_encodings import tidy

IsWanted = Callable[["Worksheet"], bool]  # the others are left empty

_BYTES_PER_CELL = 8
_LAST_ROW = 2**24  # in any spreadsheet program


@attrs.define
class Worksheet:
    archive: Archive
    name: str
    hidden: bool
    grid: grids.Grid = attrs.Factory(list)
    shown: dict[Place, str] = attrs.Factory(dict)  # for numbers that have a format
    merged: list[tuple[Place, Place]] = attrs.Factory(list)  # the first and last cell of each
    uncalculated: list[Place] = attrs.Factory(list)
    pictures: list[Place] = attrs.Factory(list)
    earlier: dict[Place, str] = attrs.Factory(dict)  # the text that editions before 3 read, where it differs

    def put(self, row: int, column: int, text: str, shown: str | None = None) -> None:
        """Every copy of a text counts towards the limit, since a workbook may store it once for a million cells."""
        if min(row, column) < 1 or row > _LAST_ROW:
            raise ValueError("not a cell")
        if row > limits.SHEET_ROWS or column > limits.SHEET_COLUMNS:
            problem = grids.out_of_bounds(self.archive.file, row, column).diagnostics[0]
            raise RulesError([attrs.evolve(problem, message=f'{problem.message}, and "{self.name}" has more')])
        self.grid.extend([] for _ in range(row - len(self.grid)))
        line = self.grid[row - 1]
        gap = [""] * (column - len(line))
        self.archive.spend(len(text) + len(shown or "") + len(gap) * _BYTES_PER_CELL)
        line += gap
        line[column - 1] = tidy(text, self.archive.file)
        if shown is not None:
            self.shown[row, column] = tidy(shown, self.archive.file)


def number_text(value: float) -> str:
    return f"{without_dust(value) + 0:.15g}"  # the digits that a spreadsheet keeps


def duration_text(seconds: float) -> str:
    minutes, seconds = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def error_text(text: str) -> str:
    return text if is_spreadsheet_error(text) else "#ERROR!"
