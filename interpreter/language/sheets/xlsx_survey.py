"""A pass over a worksheet before calamine reads it: its size, and what calamine does not tell of its cells."""

import re

from interpreter import limits
from interpreter.diagnostics import Diagnostic, RulesError
from interpreter.language.sheets.grids import Place, cell_span
from interpreter.language.sheets.workbook_archive import Attributes, parse
from interpreter.language.sheets.xlsx_parts import Parts

_REFERENCE = re.compile(r"\$?([A-Za-z]{1,3})\$?([1-9][0-9]{0,8})")
_PLAIN_VALUE = re.compile(rb"<[^<>]*(?<!/)>([^<&]*)</")
_BYTES_PER_CELL = 8


class Survey:
    def __init__(self, xml: bytes, parts: Parts) -> None:
        self.too_far: Place | None = None  # the first filled cell past the last row or column allowed
        self.errors: dict[Place, str] = {}
        self.formats: dict[Place, str] = {}
        self.pictures: list[Place] = []
        self.uncalculated: list[Place] = []
        self.merged: list[tuple[Place, Place]] = []
        self._xml, self._parts, self._archive = xml, parts, parts.archive
        self._longest_string = max(parts.string_sizes, default=0)
        self._row, self._column, self._height, self._width = 1, 0, 0, 0
        self._place = (1, 1)
        self._attributes: Attributes = {}  # of the cell
        self._cell_type: str | None = None  # None outside a cell
        self._has_formula = self._has_value = False
        parse(xml, self._start, self._end)
        self._archive.spend(self._height * self._width * _BYTES_PER_CELL)  # calamine stores the empty cells too

    def _start(self, tag: str, attributes: Attributes, offset: int) -> None:
        if tag in ("row", "c"):
            if self._cell_type is not None or any(name.endswith((":r", ":t")) for name in attributes):
                raise ValueError("a cell that could be read in two ways")
            self._start_row_or_cell(tag, attributes)
        elif self._cell_type is None:
            if tag == "mergeCell":
                first, _, last = attributes["ref"].partition(":")
                self.merged.append((_place(first), _place(last or first)))
        elif tag == "f":
            self._has_formula = True
        elif tag == "is":
            self._note_filled()
        elif tag == "v":
            plain = _PLAIN_VALUE.match(self._xml, offset)
            is_closed_at_once = self._xml[self._xml.index(b">", offset) - 1] == ord("/")
            self._note_value(plain[1] if plain else b"" if is_closed_at_once else None)

    def _start_row_or_cell(self, tag: str, attributes: Attributes) -> None:
        reference = attributes.get("r")
        if tag == "row":
            self._row = self._row if reference is None else _place("A" + reference)[0]
            return
        self._place = (self._row, self._column + 1) if reference is None else _place(reference)
        self._column = self._place[1]
        self._cell_type, self._attributes = attributes.get("t", "n"), attributes
        self._has_formula = self._has_value = False

    def _note_value(self, value: bytes | None) -> None:
        """`value` is None if there is more to it than plain text."""
        if value == b"" and self._cell_type in ("n", "b", "e", "s", "inlineStr"):
            return
        self._note_filled()
        if self._cell_type == "n" and (code := self._parts.formats.get(self._attributes.get("s", "0"))):
            self.formats[self._place] = code
        if self._cell_type == "s":
            size = self._parts.string_sizes[int(value)] if value and value.isdigit() else self._longest_string
            self._archive.spend(size)
        elif self._cell_type == "e" and "vm" in self._attributes:  # saved as #VALUE!, with the real value elsewhere
            self.pictures.append(self._place)
        elif self._cell_type == "e":
            self.errors[self._place] = (value or b"#ERROR!").decode()
        elif self._cell_type == "n" and value and _is_far_below_zero(value):
            span = cell_span(self._archive.file, *self._place, value.decode())
            raise RulesError([Diagnostic(span, "number-too-large", "this number is too far below 0 to be read")])
        elif value == b"0" and self._has_formula and self._parts.awaits_calculation:
            self._has_value = False  # programs that cannot calculate save 0 in its place

    def _note_filled(self) -> None:
        self._has_value = True
        row, column = self._place
        if row > limits.SHEET_ROWS or column > limits.SHEET_COLUMNS:
            self.too_far = self.too_far or self._place
        else:
            self._height, self._width = max(self._height, row), max(self._width, column)

    def _end(self, tag: str, offset: int) -> None:
        if tag == "row":
            self._row, self._column = self._row + 1, 0
        elif tag == "c":
            if self._has_formula and not self._has_value:
                self.uncalculated.append(self._place)
            self._cell_type = None


def _is_far_below_zero(value: bytes) -> bool:
    """Calamine panics on such a number if it is formatted as a date."""
    try:
        return float(value) < -1e11
    except ValueError:
        return False


def _place(reference: str) -> Place:
    match = _REFERENCE.fullmatch(reference)
    if not match:
        raise ValueError("not a cell reference")
    column = 0
    for letter in match[1].upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(match[2]), column
