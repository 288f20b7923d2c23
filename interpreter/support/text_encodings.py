"""From the bytes of a file, however it was saved, to clean text."""

import codecs
import re
import unicodedata
from contextlib import suppress

from interpreter.diagnostics import Diagnostic, RulesError, Span

# UTF-32 comes first: its little-endian mark begins like that of UTF-16.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_OTHER_FORMATS = {
    b"PK\x03\x04": "a zip archive or an office document",
    b"\xd0\xcf\x11\xe0": "an old or password-protected office document",
    b"%PDF-": "a PDF",
    b"{\\rtf": "a rich text (RTF) document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "a gzip archive",
}
_SAMPLE_BYTES = 65_536
_SAVE_AS_UTF8 = "save the file as UTF-8"


def decode(data: bytes, file: str) -> str:
    """The text in composed form (NFC), with every line end as "\\n". Raises RulesError if it cannot be told."""
    for start, kind in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise _refusal(file, "", "not-text", f"this is {kind}, not plain text", "save it as plain text")
    text = characters_of(data, file).removesuffix("\x1a\r\n").removesuffix("\x1a\n").rstrip("\x1a")
    if "\0" in text:
        message = "this file holds a zero byte, so it is not plain text or it mixes two encodings"
        raise _refusal(file, text[: text.index("\0")], "not-text", message, _SAVE_AS_UTF8)
    return tidy(text, file)


def tidy(text: str, file: str) -> str:
    """The text in composed form, with every line end as "\\n"."""
    text = _with_plain_line_ends(text)
    _refuse_heaped_accents(text, file)
    return unicodedata.normalize("NFC", text)


def line_end_of(text: str) -> str:
    """The one that most of its lines have."""
    both = text.count("\r\n")
    counts = {"\n": text.count("\n") - both, "\r\n": both, "\r": text.count("\r") - both}
    return max(counts, key=counts.__getitem__)


def encode_like(text: str, original: bytes) -> bytes:
    """Clean text with the line ends, encoding and mark of the original; in UTF-8 if it would then read differently."""
    from interpreter.support import code_pages

    characters = characters_of(original, "")
    encoding = _declared_encoding(original) or "utf-8"
    if encoding == "utf-8" and not original.startswith(characters.encode()):
        encoding = code_pages.name_of(original) or encoding
    written = "\ufeff" * characters.startswith("\ufeff") + text.replace("\n", line_end_of(characters))
    with suppress(UnicodeEncodeError, RulesError):
        if decode(written.encode(encoding), "") == text:
            return written.encode(encoding)
    return written.encode()


def _declared_encoding(data: bytes) -> str | None:
    marked = next((encoding for mark, encoding in _MARKS.items() if data.startswith(mark)), None)
    return marked or _wide_encoding(data[:_SAMPLE_BYTES])


def characters_of(data: bytes, file: str) -> str:
    """The text as it is written, with its mark and its own line ends."""
    declared = _declared_encoding(data)
    encoding = declared or "utf-8"
    try:
        return data.removesuffix(b"\x1a" if len(data) % 2 else b"").decode(encoding)
    except UnicodeDecodeError as error:
        before = data[: error.start].decode(encoding)
    if b"\0" in data and not declared:
        return data.decode("latin-1")  # refused by the caller, at the zero byte

    from interpreter.support import code_pages

    if declared or code_pages.is_partly_utf8(data):
        name = encoding.upper().removesuffix("-LE").removesuffix("-BE")
        message = f"this file is partly {name}, but here it is damaged or in another encoding"
        raise _refusal(file, before, "mixed-encodings", message, f"retype this character and {_SAVE_AS_UTF8}")
    text = code_pages.read(data)
    if text is None:
        message = "this file is not UTF-8, and its encoding cannot be told for sure"
        raise _refusal(file, before, "unknown-encoding", message, _SAVE_AS_UTF8)
    return text


def _wide_encoding(sample: bytes) -> str | None:
    """UTF-16 or UTF-32 without a mark shows in where the zero bytes fall."""
    if b"\0" not in sample:
        return None
    if not any(sample[3::4]) and sample[2::4].count(0) * 2 > len(sample) // 4:
        return "utf-32-le"
    if not any(sample[0::4]) and sample[1::4].count(0) * 2 > len(sample) // 4:
        return "utf-32-be"
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) < max(len(sample) / 20, 4 * min(even, odd), min(2, len(sample) // 2)):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _with_plain_line_ends(text: str) -> str:
    # A mark may be doubled, or stand in the middle where two files were joined.
    text = text.replace("\ufeff", "").replace("\r\r\n", "\n").replace("\r\n", "\n")
    for line_end in "\r\x85\u2028\u2029":
        text = text.replace(line_end, "\n")
    return text


def _refuse_heaped_accents(text: str, file: str) -> None:
    """Composing takes quadratic time in the length of a run of accents."""
    if text.isascii() or len(text) <= 30:
        return
    accents = "".join(c for c in set(text) if unicodedata.combining(unicodedata.normalize("NFD", c)[0]))
    if accents and (heap := re.search(f"[{accents}]{{31}}", text)):
        raise _refusal(file, text[: heap.start()], "not-text", "more than 30 accents are heaped on one letter", "")


def _refusal(file: str, before: str, id: str, message: str, hint: str) -> RulesError:
    """An error at the place that follows the text `before`."""
    before = _with_plain_line_ends(before)
    line = before.rpartition("\n")[2]
    span = Span(file, before.count("\n") + 1, len(line) + 1, line + "\ufffd" if line else "", len(line), 1)
    return RulesError([Diagnostic(span, id, message, hint)])
