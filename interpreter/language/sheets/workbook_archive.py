"""The zip of XML parts that is a workbook, unpacked within limits."""

import io
import re
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element, iterparse

from interpreter import limits
from interpreter.diagnostics import Diagnostic, RulesError, Span

_LEAST_BYTES_PER_MARK = 10  # each tag and attribute takes time to parse, however short it is
_BYTES_PER_SKIPPED = 50  # for an element that is passed over, of which a real workbook has few
_MOST_HELD = 100_000  # elements at once; a spreadsheet's widest row has 16,384 cells
# The parser copies an entity or a namespace wherever it is used, and reads a huge tag again for each part of it.
# In UTF-16, with its zero bytes, these would be missed.
_SWELLS = re.compile(rb"""<!DOCTYPE|\sxmlns[^\s=<]*+\s*+=\s*+(?:"[^"<]{999}|'[^'<]{999})|<[^<]{999999}|\0""")


class Archive:
    """Raises RulesError past a limit, and whatever zipfile or ElementTree raises for a damaged file."""

    def __init__(self, data: bytes, file: str) -> None:
        self.file = file
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        self._members = {info.filename.replace("\\", "/").lower(): info for info in self._zip.infolist()}
        self._bytes_left = limits.UNPACKED_SHEET_BYTES

    def has(self, part: str) -> bool:
        return part.lower() in self._members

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

    def elements(self, part: str, *names: str, namespace: str = "") -> Iterator[tuple[Element, list[Element]]]:
        """Each element with one of these names, and those that it lies in. Every tag is put in `namespace`."""
        xml = self.unpack(part)
        if _SWELLS.search(xml):
            raise ValueError("XML that no spreadsheet program writes")
        outer: list[Element] = []
        wanted: Element | None = None
        held = 0
        for event, element in iterparse(io.BytesIO(xml), ("start", "end")):
            if event == "start":
                name = element.tag.rpartition("}")[2]
                element.tag, held = namespace + name, held + 1
                outer.append(element)
                if wanted is None and name in names:
                    wanted = element
                if held > _MOST_HELD:
                    raise ValueError("too many elements in one")
                continue
            outer.pop()
            if wanted is None:
                self.spend(_BYTES_PER_SKIPPED)
            elif element is wanted:
                yield wanted, outer
                wanted = None
            if wanted is None and outer:
                outer[-1].remove(element)
                held = len(outer)

    def spend(self, size: int) -> None:
        """Count `size` bytes towards the limit on the unpacked workbook."""
        self._bytes_left -= size
        if self._bytes_left < 0:
            message = f"a workbook may take {limits.UNPACKED_SHEET_BYTES:,} bytes unpacked, and this one takes more"
            hint = "copy the table into a new workbook, or save it as CSV"
            raise RulesError([Diagnostic(Span(self.file), "sheet-too-large", message, hint)])
