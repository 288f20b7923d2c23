"""Tells a PDF that `print` wrote, and that nothing has changed since, from any other."""

import re
import zlib
from contextlib import suppress

KEYWORD = "run-ruleset print"

_BY_TYPST = re.compile(rb"/Creator ?\(Typst ")
# Programs that save a PDF again leave their name or the date, or add a second end.
_SAVED_SINCE = re.compile(rb"/(?:Producer|ModDate|CreationDate)\b")
_MARKED = re.compile(rb"/Keywords ?\(" + KEYWORD.encode() + rb"\)")
_STREAM = re.compile(rb"(?<!end)stream\r?\n")
_BLUE_OF_HEADINGS = re.compile(rb"0\.1215\d* 0\.3725\d* 0\.6 SCN")
_STREAM_BYTES = 100_000


def is_own(pdf: bytes) -> bool:
    if not _BY_TYPST.search(pdf) or _SAVED_SINCE.search(pdf) or pdf.count(b"%%EOF") != 1:
        return False
    return bool(_MARKED.search(pdf)) or _has_reference(pdf)


def _has_reference(pdf: bytes) -> bool:
    """The first release set no keyword. Its PDFs are told by the colour of the lines in their reference."""
    for start in _STREAM.finditer(pdf):
        with suppress(zlib.error):
            packed = pdf[start.end() : start.end() + _STREAM_BYTES]
            if _BLUE_OF_HEADINGS.search(zlib.decompressobj().decompress(packed, _STREAM_BYTES)):
                return True
    return False
