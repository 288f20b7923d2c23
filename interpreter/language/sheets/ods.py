"""OpenDocument workbooks, as LibreOffice saves them.

Calamine reads these too, but it drops the text that a cell shows, and a count of repeated rows can exhaust its memory.
"""

import re
from typing import Literal

from interpreter import limits
from interpreter.language.sheets.cell_values import is_spreadsheet_error
from interpreter.language.sheets.workbook_archive import Archive, Attributes, parse
from interpreter.language.sheets.worksheets import Contents, Worksheet, duration_text, number_text, too_large
from interpreter.support.text_encodings import tidy

MIME_TYPE = b"application/vnd.oasis.opendocument.spreadsheet"

_CELLS = ("table-cell", "covered-table-cell")
_NUMBERS = ("float", "percentage", "currency")
_ROUND_PARAGRAPHS = ("list", "list-item", "list-header", "numbered-paragraph", "section")
# Within a paragraph: comments, drawings, and the small letters of ruby that say how a word sounds.
_ASIDES = ("p", "h", "annotation", "note", "frame", "desc", "binary-data", "script", "ruby-text")
_EARLIER_PARTS = ("span", "a", "s", "tab", "line-break", "date", "time", "title", "sheet-name")
_DURATION = re.compile(r"(-?)PT(\d+)H(\d+)M(\d+)(?:\.\d+)?S")
_BYTES_PER_CELL = 8

# What a tag within a cell holds. Editions before 3 read only "plain text".
_Holds = Literal["paragraphs", "plain text", "text", "nothing"]


class Workbook:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._contents: dict[Worksheet, Contents] = {}
        self._too_far: dict[Worksheet, tuple[int, int]] = {}
        self._style = ""
        self._hiding_styles: set[str] = set()
        self._row = self._column = self._height = 1
        self._cell: Attributes = {}
        self._inside: list[_Holds] | None = None  # for each tag that is open within a cell
        self._paragraphs: list[list[str]] = []
        self._plain_paragraphs: list[list[str]] = []
        self.worksheets: list[Worksheet] = []
        parse(archive.unpack("content.xml"), self._start, self._end, self._text)

    def load(self, worksheets: list[Worksheet]) -> list[Contents]:
        for sheet in worksheets:
            if sheet in self._too_far:
                raise too_large(self._archive.file, sheet, self._too_far[sheet])
        return [self._contents[sheet] for sheet in worksheets]

    def _start(self, tag: str, attributes: Attributes, _: int) -> None:
        if self._inside is not None:
            outer = self._inside[-1] if self._inside else None
            self._inside.append(_holds(tag, outer))
            if tag in ("p", "h") and outer in (None, "paragraphs"):
                self._paragraphs.append([])
                self._plain_paragraphs += [] if outer else [[]]
            elif tag == "s":
                self._archive.spend(spaces := _count(attributes, "text:c"))
                self._text(" " * spaces)
            elif tag in ("tab", "line-break"):
                self._text("\t" if tag == "tab" else "\n")
        elif tag == "style":
            self._style = attributes.get("style:name", "")
        elif tag == "table-properties" and attributes.get("table:display") == "false":
            self._hiding_styles.add(self._style)
        elif tag == "table":
            # The other tables are copies of data that a formula takes from another file.
            is_copy = "table:name" not in attributes or attributes["table:name"].startswith("'file:")
            hidden = is_copy or attributes.get("table:style-name") in self._hiding_styles
            sheet, self._row = Worksheet(attributes.get("table:name", ""), hidden), 1
            self._contents[sheet] = Contents(sheet.name, [], {}, [], [], [], {})
            self.worksheets.append(sheet)
        elif tag == "table-row":
            self._column, self._height = 1, _count(attributes, "table:number-rows-repeated")
        elif tag in _CELLS:
            self._cell, self._inside, self._paragraphs, self._plain_paragraphs = attributes, [], [], []

    def _text(self, text: str) -> None:
        holds = self._inside[-1] if self._inside else "nothing"
        if holds in ("text", "plain text"):
            self._paragraphs[-1].append(text)
        if holds == "plain text":
            self._plain_paragraphs[-1].append(text)

    def _end(self, tag: str, _: int) -> None:
        if self._inside:
            self._inside.pop()
        elif tag == "table-row":
            self._row += self._height
        elif tag in _CELLS:
            width = _count(self._cell, "table:number-columns-repeated")
            self._keep(width)
            self._column, self._inside = self._column + width, None

    def _keep(self, width: int) -> None:
        cell, sheet, file = self._cell, self.worksheets[-1], self._archive.file
        contents, shown = self._contents[sheet], "\n".join(map("".join, self._paragraphs))
        text = _value(cell, shown)
        is_uncalculated = "table:formula" in cell and "office:value-type" not in cell and not self._paragraphs
        if not (text or is_uncalculated):
            return
        rows, columns = range(self._row, self._row + self._height), range(self._column, self._column + width)
        if rows[-1] > limits.SHEET_ROWS:
            self._too_far.setdefault(sheet, (max(rows[0], limits.SHEET_ROWS + 1), columns[0]))
        elif columns[-1] > limits.SHEET_COLUMNS:
            self._too_far.setdefault(sheet, (rows[0], max(columns[0], limits.SHEET_COLUMNS + 1)))
        if sheet in self._too_far:
            return
        self._archive.spend(len(rows) * width * (len(text) + len(shown) + 10 * _BYTES_PER_CELL))
        earlier = tidy(_value(cell, "\n".join(map("".join, self._plain_paragraphs))), file)
        text, shown = tidy(text, file), tidy(shown, file)
        down, across = (_count(cell, f"table:number-{way}-spanned") - 1 for way in ("rows", "columns"))
        contents.grid.extend([] for _ in range(rows[-1] - len(contents.grid)))
        for row in rows:
            line = contents.grid[row - 1]
            self._archive.spend((columns[0] - len(line)) * _BYTES_PER_CELL)
            line += [""] * (columns[0] - 1 - len(line)) + [text] * width
            for column in columns:
                if is_uncalculated:
                    contents.uncalculated.append((row, column))
                if earlier != text:
                    contents.earlier[row, column] = earlier
                if down or across:
                    contents.merged.append(((row, column), (row + down, column + across)))
                if self._paragraphs and cell.get("office:value-type") in _NUMBERS and shown != text:
                    contents.shown[row, column] = shown


def _holds(tag: str, outer: _Holds | None) -> _Holds:
    if outer in (None, "paragraphs"):
        if tag in ("p", "h"):
            return "text" if outer else "plain text"
        return "paragraphs" if tag in _ROUND_PARAGRAPHS else "nothing"
    if outer == "nothing" or tag in _ASIDES:
        return "nothing"
    return "plain text" if outer == "plain text" and tag in _EARLIER_PARTS else "text"


def _count(attributes: Attributes, name: str) -> int:
    count = int(attributes.get(name, 1))
    if count < 1:
        raise ValueError("not a count")
    return count


def _value(cell: Attributes, shown: str) -> str:
    """As the same cell reads in an XLSX workbook."""
    kind = cell.get("office:value-type")
    if cell.get("calcext:value-type") == "error":
        return shown if is_spreadsheet_error(shown) else "#ERROR!"
    if kind in _NUMBERS:
        return number_text(float(cell["office:value"]))
    if kind == "boolean":
        return "yes" if cell["office:boolean-value"] == "true" else "no"
    if kind == "date":
        return cell["office:date-value"].removesuffix("T00:00:00").replace("T", " ")
    if kind == "time" and (time := _DURATION.fullmatch(cell["office:time-value"])):
        return time[1] + duration_text(3600 * int(time[2]) + 60 * int(time[3]) + int(time[4]))
    return shown or cell.get("office:string-value", "")
