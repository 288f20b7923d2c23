"""Splits a card's text into runs of plain words, bold words and icons, and says which way each line is read."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from interpreter.diagnostics import Diagnostic
from interpreter.language.model.declarations import Row
from interpreter.tabletop.printing.images import Pictures

_MARK = re.compile(r"\\(?P<escaped>[*\[\]\\])|(?P<bold>\*\*)|\[(?P<icon>[^\[\]\n]+)\]")


class Run(NamedTuple):
    form: Literal["plain", "bold", "icon"]
    text: str
    picture: str | None = None


def runs(line: str, row: Row, pictures: Pictures) -> list[Run]:
    found: list[Run] = []
    form: Literal["plain", "bold"] = "plain"
    start = 0
    for mark in _MARK.finditer(line):
        found.append(Run(form, line[start : mark.start()] + (mark["escaped"] or "")))
        start = mark.end()
        if mark["bold"]:
            form = "bold" if form == "plain" else "plain"
        elif mark["icon"]:
            found.append(Run("icon", mark["icon"], pictures.icon(row, mark["icon"])))
    if form == "bold":
        message = f'the text of "{row.name}" starts bold with ** and does not end it'
        hint = "put ** after the bold words, on the same line, or write \\* for a plain star"
        pictures.problems.append(Diagnostic(row.span, "unclosed-bold", message, hint))
    return [run for run in [*found, Run(form, line[start:])] if run.text]


def by_direction(lines: list[list[Run]]) -> Iterator[tuple[bool, list[Run]]]:
    """Joins lines that are read the same way, and says if that is from the right. A line's first letter decides."""
    ways = [_is_right_to_left(line) for line in lines]
    way = next((each for each in ways if each is not None), False)
    settled = [way := way if each is None else each for each in ways]
    for is_right_to_left, group in groupby(zip(settled, lines, strict=True), key=lambda pair: pair[0]):
        yield is_right_to_left, [run for _, line in group for run in (Run("plain", "\n"), *line)][1:]


def _is_right_to_left(line: list[Run]) -> bool | None:
    classes = (unicodedata.bidirectional(sign) for run in line if run.form != "icon" for sign in run.text)
    return next((each != "L" for each in classes if each in ("L", "R", "AL")), None)
