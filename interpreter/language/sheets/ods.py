"""OpenDocument workbooks, as LibreOffice saves them.

The libraries for these drop the text that a cell shows, or mix ruby and comments into it.
"""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from interpreter.language.sheets.workbook_archive import Archive
from interpreter.language.sheets.worksheets import IsWanted, Worksheet, duration_text, error_text, number_text
from interpreter.support.text_encodings import tidy

MIME_TYPE = b"application/vnd.oasis.opendocument.spreadsheet"

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"
_NUMBERS = ("float", "percentage", "currency")
_ROUND_PARAGRAPHS = ("list", "list-item", "list-header", "numbered-paragraph", "section")
# Within a paragraph: comments, drawings, and the small letters of ruby that say how a word sounds.
_ASIDES = ("p", "h", "annotation", "note", "frame", "desc", "binary-data", "script", "ruby-text")
_EARLIER_PARTS = ("span", "a", "date", "time", "title", "sheet-name")  # all that editions before 3 read
_BLANKS = {"s": " ", "tab": "\t", "line-break": "\n"}
_DURATION = re.compile(r"(-?)PT(\d+)H(\d+)M(\d+)(?:\.\d+)?S")
_BYTES_PER_COPY = 80


def worksheets(archive: Archive, is_wanted: IsWanted) -> Iterator[Worksheet]:
    """Each is filled in after it is given."""
    hiding_styles, table = set(), None
    for element, outer in archive.elements("content.xml", "table-properties", "table-row"):
        if element.tag == "table-properties":
            if element.get(_TABLE + "display") == "false":
                hiding_styles.add(outer[-1].get(_STYLE + "name", ""))
            continue
        if table not in outer:
            table = next(each for each in outer if each.tag == "table")
            name = table.get(_TABLE + "name", "")
            is_copy = not name or name.startswith("'file:")  # of data that a formula takes from another file
            sheet, row = Worksheet(archive, name, is_copy or table.get(_TABLE + "style-name") in hiding_styles), 1
            is_read = is_wanted(sheet)
            yield sheet
        height, column = _count(element, _TABLE + "number-rows-repeated"), 1
        for cell in (each for each in element if is_read and each.tag in ("table-cell", "covered-table-cell")):
            width = _count(cell, _TABLE + "number-columns-repeated")
            _put(sheet, cell, range(row, row + height), range(column, column + width))
            column += width
        row += height


def _put(sheet: Worksheet, cell: Element, rows: range, columns: range) -> None:
    archive, kind = sheet.archive, cell.get(_OFFICE + "value-type")
    paragraphs = list(_paragraphs(cell, archive, is_earlier=False))
    shown = "\n".join(paragraphs)
    text = _value(cell, shown)
    is_uncalculated = _TABLE + "formula" in cell.attrib and kind is None and not paragraphs
    if not (text or is_uncalculated):
        return
    earlier = _value(cell, "\n".join(_paragraphs(cell, archive, is_earlier=True)))
    down, across = (_count(cell, f"{_TABLE}number-{way}-spanned") - 1 for way in ("rows", "columns"))
    for row in rows:
        for column in columns:
            archive.spend(_BYTES_PER_COPY)
            sheet.put(row, column, text, shown if paragraphs and kind in _NUMBERS and shown != text else None)
            if is_uncalculated:
                sheet.uncalculated.append((row, column))
            if earlier != text:
                sheet.earlier[row, column] = tidy(earlier, archive.file)
            if down or across:
                sheet.merged.append(((row, column), (row + down, column + across)))


def _paragraphs(parent: Element, archive: Archive, *, is_earlier: bool) -> Iterator[str]:
    def pieces(element: Element) -> Iterator[str]:
        yield element.text or ""
        for child in element:
            if child.tag in _BLANKS:
                archive.spend(count := _count(child, _TEXT + "c"))
                yield _BLANKS[child.tag] * count
            elif child.tag in _EARLIER_PARTS or not (is_earlier or child.tag in _ASIDES):
                yield from pieces(child)
            yield child.tail or ""

    for child in parent:
        if child.tag in ("p", "h"):
            yield "".join(pieces(child))
        elif child.tag in _ROUND_PARAGRAPHS and not is_earlier:
            yield from _paragraphs(child, archive, is_earlier=False)


def _count(element: Element, attribute: str) -> int:
    count = int(element.get(attribute, 1))
    if count < 1:
        raise ValueError("not a count")
    return count


def _value(cell: Element, shown: str) -> str:
    """As the same cell reads in an XLSX workbook."""
    kind = cell.get(_OFFICE + "value-type")
    if cell.get(_CALC + "value-type") == "error":
        return error_text(shown)
    if kind in _NUMBERS:
        return number_text(float(cell.attrib[_OFFICE + "value"]))
    if kind == "boolean":
        return "yes" if cell.attrib[_OFFICE + "boolean-value"] == "true" else "no"
    if kind == "date":
        return cell.attrib[_OFFICE + "date-value"].removesuffix("T00:00:00").replace("T", " ")
    if kind == "time" and (time := _DURATION.fullmatch(cell.attrib[_OFFICE + "time-value"])):
        return time[1] + duration_text(3600 * int(time[2]) + 60 * int(time[3]) + int(time[4]))
    return shown or cell.get(_OFFICE + "string-value", "")
