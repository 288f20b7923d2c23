"""The parts of an XLSX workbook that its worksheets share.

Calamine believes what a workbook declares, and a failed allocation there ends the process.
So it is never given the user's file, only an archive rebuilt from parts that have been measured.
"""

import io
import posixpath
import re
import zipfile
from urllib.parse import unquote

from interpreter import limits
from interpreter.language.sheets import number_formats
from interpreter.language.sheets.workbook_archive import Archive, Attributes, parse
from interpreter.language.sheets.worksheets import Worksheet

_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def main_part(archive: Archive) -> str | None:
    """The part that lists the worksheets; None if this is no XLSX workbook."""
    named = [part for _, kind, part in _related(archive, "") if kind == "officeDocument"]
    for part in dict.fromkeys([*named, "xl/workbook.xml"]):
        if part.endswith(".xml") and re.search(rb"<(?:\w+:)?workbook[\s>]", archive.unpack(part)):
            return part
    return None


class Parts:
    def __init__(self, archive: Archive, main: str) -> None:
        self.archive = archive
        book, related = _elements(archive, main), _related(archive, main)
        self.worksheets = _worksheets(book, related)  # with the part that holds each
        self.awaits_calculation = _is_set(book, "fullCalcOnLoad")
        self._counts_from_1904 = _is_set(book, "date1904")
        shared = {kind: part for _, kind, part in related if archive.has(part)}
        self._styles = archive.unpack(shared.get("styles", "xl/styles.xml"))
        self._strings = archive.unpack(shared.get("sharedStrings", "xl/sharedStrings.xml"))
        self.formats = _number_formats(self._styles) if self._styles else {}
        self.string_sizes = _string_sizes(self._strings) if self._strings else []

    def rebuilt(self, worksheets: list[bytes]) -> io.BytesIO:
        """A workbook of just these worksheets, named by their numbers."""
        numbers = range(len(worksheets))
        sheets = "".join(f'<sheet name="{n}" sheetId="{n + 1}" r:id="r{n}"/>' for n in numbers)
        parts = {
            "_rels/.rels": _relations("officeDocument", ["xl/workbook.xml"]),
            "xl/_rels/workbook.xml.rels": _relations("worksheet", [f"worksheets/{n}.xml" for n in numbers]),
            "xl/workbook.xml": (
                f'<workbook xmlns:r="{_RELATIONS}"><workbookPr date1904="{self._counts_from_1904:d}"/>'
                f"<sheets>{sheets}</sheets></workbook>"
            ).encode(),
            "xl/styles.xml": self._styles,
            "xl/sharedStrings.xml": self._strings,
            **{f"xl/worksheets/{n}.xml": xml for n, xml in enumerate(worksheets)},
        }
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w") as archive:
            for name, xml in parts.items():
                if xml:
                    archive.writestr(name, xml)
        stream.seek(0)
        return stream


def _elements(archive: Archive, part: str) -> list[tuple[str, Attributes]]:
    found: list[tuple[str, Attributes]] = []
    parse(archive.unpack(part), lambda tag, attributes, _: found.append((tag, attributes)) if attributes else None)
    return found


def _related(archive: Archive, part: str) -> list[tuple[str, str, str]]:
    """The id, kind and name of each part that this one refers to. With no part, those of the whole archive."""
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    found = []
    for _, relation in _elements(archive, listing) if archive.has(listing) else ():
        if "Type" in relation:
            target = posixpath.normpath(posixpath.join("/", folder, relation["Target"])).lstrip("/")
            kind = relation["Type"].rpartition("/")[2]
            found.append((relation["Id"], kind, target if archive.has(target) else unquote(target)))
    return found


def _worksheets(book: list[tuple[str, Attributes]], related: list[tuple[str, str, str]]) -> dict[Worksheet, str]:
    parts = {id: part for id, kind, part in related if kind == "worksheet"}  # not a chart
    return {
        Worksheet(sheet["name"], sheet.get("state", "visible") != "visible"): parts[value]
        for tag, sheet in book
        for attribute, value in sheet.items()
        if tag == "sheet" and attribute.endswith(":id") and value in parts
    }


def _number_formats(xml: bytes) -> dict[str, str]:
    """The format code of each style that has one, by the number that cells give for the style."""
    codes = {str(number): code for number, code in number_formats.BUILT_IN.items()}
    styles: list[str] = []
    inside: list[str] = []

    def start(tag: str, attributes: Attributes, _: int) -> None:
        if tag == "numFmt" and inside[-1:] == ["numFmts"]:
            codes[attributes.get("numFmtId", "")] = attributes.get("formatCode", "")
        elif tag == "xf" and inside[-1:] == ["cellXfs"]:
            styles.append(attributes.get("numFmtId", "0"))
        inside.append(tag)

    def end(tag: str, _: int) -> None:
        inside.pop()

    parse(xml, start, end)
    return {
        str(index): codes[id] for index, id in enumerate(styles) if codes.get(id, "").lower() not in ("", "general")
    }


def _string_sizes(xml: bytes) -> list[int]:
    """At least the size of each shared string, which calamine copies into every cell that uses it."""
    sizes: list[int] = []
    open_at: list[int] = []

    def start(tag: str, attributes: Attributes, offset: int) -> None:
        if tag == "si":
            open_at.append(offset)
        declared = [int(value) for name, value in attributes.items() if name.endswith("uniqueCount")]
        if len(open_at) > 1 or max(declared, default=0) > max(len(xml), limits.SHEET_CELLS):
            raise ValueError("the shared strings are not as declared")

    def end(tag: str, offset: int) -> None:
        if tag == "si":
            sizes.append(offset - open_at.pop())

    parse(xml, start, end)
    return sizes


def _is_set(elements: list[tuple[str, Attributes]], name: str) -> bool:
    return any(attributes.get(name) in ("1", "true") for _, attributes in elements)


def _relations(kind: str, targets: list[str]) -> bytes:
    each = (f'<Relationship Id="r{n}" Type="{_RELATIONS}/{kind}" Target="{part}"/>' for n, part in enumerate(targets))
    return f"<Relationships>{''.join(each)}</Relationships>".encode()
