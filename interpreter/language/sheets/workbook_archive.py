"""The zip of XML parts that is an XLSX workbook, unpacked within limits.

Calamine believes what a workbook declares, and a failed allocation there ends the process.
So it is never given the user's file, only an archive rebuilt from parts that have been measured.
"""

import io
import posixpath
import zipfile
from collections.abc import Callable
from typing import NamedTuple
from xml.parsers import expat

from interpreter import limits
from interpreter.diagnostics import Diagnostic, RulesError, Span

Attributes = dict[str, str]

# Each tag and attribute takes time to parse, however short it is.
_LEAST_BYTES_PER_MARK = 10
_MOST_ATTRIBUTES = 200
_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


class Worksheet(NamedTuple):
    name: str
    part: str
    hidden: bool


class Archive:
    """Raises RulesError past a limit, and whatever zipfile or expat raises for a damaged file."""

    def __init__(self, data: bytes, file: str) -> None:
        self.file = file
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        self._members = {info.filename.replace("\\", "/").lower(): info for info in self._zip.infolist()}
        self._bytes_left = limits.UNPACKED_SHEET_BYTES
        if "xl/workbook.xml" not in self._members:
            message = "this is a zip archive or another kind of document, not an XLSX workbook"
            raise RulesError([Diagnostic(Span(file), "not-a-sheet", message, "save it as XLSX or CSV")])
        book = self._elements("xl/workbook.xml")
        self.worksheets = self._worksheets(book)
        self.awaits_calculation = _is_set(book, "fullCalcOnLoad")
        self._counts_from_1904 = _is_set(book, "date1904")
        self._styles = self.unpack("xl/styles.xml")
        self._strings = self.unpack("xl/sharedStrings.xml")
        if self._styles:
            parse(self._styles, lambda *_: None)
        self.string_sizes = _string_sizes(self._strings) if self._strings else []

    def unpack(self, part: str) -> bytes:
        """The bytes of a part; none if there is no such part."""
        info = self._members.get(part.lower())
        if info is None:
            return b""
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # others unpack with no bound
            raise ValueError("unusual compression")
        with self._zip.open(info) as stream:
            xml = stream.read(self._bytes_left + 1)
        self.spend(max(len(xml), _LEAST_BYTES_PER_MARK * (xml.count(b"<") + xml.count(b"="))))
        return xml

    def spend(self, size: int) -> None:
        """Count `size` bytes towards the limit on the unpacked workbook."""
        self._bytes_left -= size
        if self._bytes_left < 0:
            message = f"a workbook may take {limits.UNPACKED_SHEET_BYTES:,} bytes unpacked, and this one takes more"
            hint = "copy the table into a new workbook, or save it as CSV"
            raise RulesError([Diagnostic(Span(self.file), "sheet-too-large", message, hint)])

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

    def _elements(self, part: str) -> list[tuple[str, Attributes]]:
        found: list[tuple[str, Attributes]] = []
        parse(self.unpack(part), lambda tag, attributes, _: found.append((tag, attributes)) if attributes else None)
        return found

    def _worksheets(self, book: list[tuple[str, Attributes]]) -> list[Worksheet]:
        parts = {
            relation["Id"]: posixpath.normpath(posixpath.join("/xl", relation["Target"])).lstrip("/")
            for _, relation in self._elements("xl/_rels/workbook.xml.rels")
            if relation.get("Type", "").endswith("/worksheet")  # not a chart
        }
        found = [
            Worksheet(sheet["name"], parts[value], sheet.get("state", "visible") != "visible")
            for tag, sheet in book
            for attribute, value in sheet.items()
            if tag == "sheet" and attribute.endswith(":id") and value in parts
        ]
        if len(found) > limits.WORKSHEETS:
            message = f"a workbook may have {limits.WORKSHEETS} worksheets, and this one has {len(found):,}"
            raise RulesError([Diagnostic(Span(self.file), "sheet-too-large", message, "split the workbook")])
        return found


def parse(
    xml: bytes,
    on_start: Callable[[str, Attributes, int], None],
    on_end: Callable[[str, int], None] = lambda tag, offset: None,
) -> None:
    """Report each tag, without its prefix, and its offset in `xml`."""

    def start(tag: str, attributes: Attributes) -> None:
        if len(attributes) > _MOST_ATTRIBUTES:
            raise ValueError("too many attributes")
        on_start(tag.rpartition(":")[2], attributes, parser.CurrentByteIndex)

    def refuse_doctype(*_: object) -> None:
        raise ValueError("a document type could define entities")

    parser = expat.ParserCreate("utf-8")
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda tag: on_end(tag.rpartition(":")[2], parser.CurrentByteIndex)
    parser.StartDoctypeDeclHandler = refuse_doctype
    parser.Parse(xml, True)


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
