"""The zip of XML parts that is a workbook, unpacked within limits."""

import io
import zipfile
from collections.abc import Callable
from xml.parsers import expat

from interpreter import limits
from interpreter.diagnostics import Diagnostic, RulesError, Span

Attributes = dict[str, str]

# Each tag and attribute takes time to parse, however short it is.
_LEAST_BYTES_PER_MARK = 10
_MOST_ATTRIBUTES = 200


class Archive:
    """Raises RulesError past a limit, and whatever zipfile or expat raises for a damaged file."""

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

    def spend(self, size: int) -> None:
        """Count `size` bytes towards the limit on the unpacked workbook."""
        self._bytes_left -= size
        if self._bytes_left < 0:
            message = f"a workbook may take {limits.UNPACKED_SHEET_BYTES:,} bytes unpacked, and this one takes more"
            hint = "copy the table into a new workbook, or save it as CSV"
            raise RulesError([Diagnostic(Span(self.file), "sheet-too-large", message, hint)])


def parse(
    xml: bytes,
    on_start: Callable[[str, Attributes, int], None],
    on_end: Callable[[str, int], None] = lambda tag, offset: None,
    on_text: Callable[[str], None] | None = None,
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
    parser.CharacterDataHandler = on_text
    parser.StartDoctypeDeclHandler = refuse_doctype
    parser.Parse(xml, True)
