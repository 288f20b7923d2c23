"""What the readers of each kind of workbook give."""

from typing import NamedTuple

import attrs

from interpreter.diagnostics import RulesError
from interpreter.language.sheets import grids
from interpreter.language.sheets.cell_values import without_dust
from interpreter.language.sheets.grids import Place


@attrs.frozen(eq=False)
class Worksheet:
    name: str
    hidden: bool


class Contents(NamedTuple):
    name: str
    grid: grids.Grid
    shown: dict[Place, str]  # for numbers that have a format
    merged: list[tuple[Place, Place]]  # the first and last cell of each
    uncalculated: list[Place]
    pictures: list[Place]
    earlier: dict[Place, str]  # the text that editions before 3 read, where it differs


def number_text(value: float) -> str:
    return f"{without_dust(value) + 0:.15g}"  # the digits that a spreadsheet keeps


def duration_text(seconds: float) -> str:
    minutes, seconds = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def too_large(file: str, sheet: Worksheet, place: Place) -> RulesError:
    problem = grids.out_of_bounds(file, *place).diagnostics[0]
    return RulesError([attrs.evolve(problem, message=f'{problem.message}, and "{sheet.name}" has more')])
