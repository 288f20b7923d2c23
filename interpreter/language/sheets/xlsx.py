"""XLSX workbooks, whose cells openpyxl reads.

It is handed one row at a time. Its `load_workbook` would make an object for each cell that a merge covers,
and could not tell a picture, or a formula with no result, from an error or an empty cell.
"""

import datetime
import math
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from openpyxl.cell.text import Text
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, ROW_TAG, VALUE_TAG, WorkSheetParser
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.xml.constants import SHEET_MAIN_NS

from interpreter.language.sheets import number_formats
from interpreter.language.sheets.workbook_archive import Archive
from interpreter.language.sheets.worksheets import IsWanted, Worksheet, duration_text, error_text, number_text

_BYTES_PER_OBJECT = 50  # openpyxl takes long to make one


def main_part(archive: Archive) -> str | None:
    """The part that lists the worksheets; None if this is no XLSX workbook."""
    named = [part for _, kind, part in _related(archive, "") if kind == "officeDocument"]
    for part in dict.fromkeys([*named, "xl/workbook.xml"]):
        if part.endswith(".xml") and re.search(rb"<(?:\w+:)?workbook[\s>]", archive.unpack(part)):
            return part
    return None


class Workbook:
    def __init__(self, archive: Archive, main: str) -> None:
        self._archive, self._related = archive, list(_related(archive, main))
        self._settings = [each for each, _ in archive.elements(main, "sheet", "workbookPr", "calcPr")]
        self._epoch = MAC_EPOCH if self._is_set("date1904") else WINDOWS_EPOCH
        self._awaits_calculation = self._is_set("fullCalcOnLoad")
        self._strings = dict(enumerate(self._shared_strings()))
        self._formats = dict(enumerate(self._number_formats()))

    def worksheets(self, is_wanted: IsWanted) -> Iterator[Worksheet]:
        parts = {id: part for id, kind, part in self._related if kind == "worksheet"}  # not a chart
        for listed in self._settings:
            for part in (parts[id] for name, id in listed.items() if name.endswith("}id") and id in parts):
                sheet = Worksheet(self._archive, listed.attrib["name"], listed.get("state", "visible") != "visible")
                if is_wanted(sheet):
                    self._fill(sheet, part)
                yield sheet

    def _is_set(self, name: str) -> bool:
        return any(each.get(name) in ("1", "true") for each in self._settings)

    def _shared(self, kind: str, *names: str) -> Iterator[tuple[Element, list[Element]]]:
        parts = [*(part for _, each, part in self._related if each == kind), f"xl/{kind}.xml"]
        part = next(filter(self._archive.has, parts), None)
        return self._archive.elements(part, *names) if part else iter(())

    def _shared_strings(self) -> Iterator[str]:
        for each, _ in self._shared("sharedStrings", "si"):
            self._archive.spend(_BYTES_PER_OBJECT)
            yield Text.from_tree(each).content

    def _number_formats(self) -> Iterator[str]:
        """Of each style. The currency of a built-in format depends on the computer, so those are left out."""
        codes = {str(id): code for id, code in BUILTIN_FORMATS.items() if "$" not in code}
        for each, outer in self._shared("styles", "numFmt", "xf"):
            if outer[-1].tag == "numFmts":
                codes[each.get("numFmtId", "")] = each.get("formatCode", "")
            elif outer[-1].tag == "cellXfs":
                code = codes.get(each.get("numFmtId", "0"), "")
                yield "" if len(code) > number_formats.LONGEST_CODE or code.lower() == "general" else code

    def _fill(self, sheet: Worksheet, part: str) -> None:
        parser = WorkSheetParser(None, self._strings, data_only=True)
        for element, _ in self._archive.elements(part, "row", "mergeCell", namespace=f"{{{SHEET_MAIN_NS}}}"):
            if element.tag == ROW_TAG:
                for xml, cell in zip(element, parser.parse_row(element)[1], strict=True):
                    self._put(sheet, cell, xml)
                parser.row_dimensions.clear()
            else:
                self._archive.spend(_BYTES_PER_OBJECT)
                left, top, right, bottom = CellRange(element.attrib["ref"]).bounds
                sheet.merged.append(((top, left), (bottom, right)))

    def _put(self, sheet: Worksheet, cell: dict[str, Any], xml: Element) -> None:
        place, value = (cell["row"], cell["column"]), cell["value"]
        if xml.find(FORMULA_TAG) is not None:
            saved = xml.findtext(VALUE_TAG)
            is_missing = value is None and (saved is None or xml.get("t") != "str")
            if is_missing or (saved == "0" and self._awaits_calculation):  # some programs save 0 for no result
                sheet.uncalculated.append(place)
        if value is None:
            return
        if cell["data_type"] == "e" and "vm" in xml.attrib:  # saved as #VALUE!, with the real value elsewhere
            sheet.pictures.append(place)
            sheet.put(*place, "")
        elif cell["data_type"] == "e":
            sheet.put(*place, error_text(value))
        elif cell["data_type"] == "n" and (code := self._formats.get(cell["style_id"])) and math.isfinite(value):
            self._archive.spend(10 * len(code))
            shown = number_formats.shown(float(number_text(value)), code)
            if shown is None and is_date_format(code):
                with suppress(OverflowError):
                    value = from_excel(value, self._epoch, is_timedelta_format(code))
            sheet.put(*place, _text(value), shown)
        else:
            sheet.put(*place, _text(value))


def _related(archive: Archive, part: str) -> Iterator[tuple[str, str, str]]:
    """The id, kind and name of each part that this one refers to. With no part, those of the whole archive."""
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    for each, _ in archive.elements(listing, "Relationship") if archive.has(listing) else ():
        target = posixpath.normpath(posixpath.join("/", folder, each.attrib["Target"])).lstrip("/")
        kind = each.attrib["Type"].rpartition("/")[2]
        yield each.attrib["Id"], kind, target if archive.has(target) else unquote(target)


def _text(value: object) -> str:
    match value:
        case str():  # an emoji may be escaped in two halves
            return str(unescape(value)).encode("utf-16", "surrogatepass").decode("utf-16")
        case bool():
            return "yes" if value else "no"
        case int() | float():
            return number_text(value)
        case datetime.timedelta():
            return duration_text(value.total_seconds())
    return str(value).removesuffix(" 00:00:00")
