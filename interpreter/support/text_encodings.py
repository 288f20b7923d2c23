"""From the bytes of a UTF-8 file to clean text."""

import codecs
import re
import unicodedata

from interpreter.diagnostics import Diagnostic, RulesError, Span

_SAVE_AS_UTF8 = 'save it again as UTF-8: with Save As, choose "CSV UTF-8" in Excel, or "UTF-8" in a text editor'


def decode(data: bytes, file: str) -> str:
    """The text in composed form (NFC), with every line end as "\\n". Raises RulesError if it is not UTF-8 text."""
    text = characters_of(data, file)
    text = text.removesuffix("\x1a\r\n").removesuffix("\x1a\n").rstrip("\x1a")  # as DOS ends a file
    if "\0" in text:
        message = "this file holds a zero byte, so it is not plain text in UTF-8"
        raise _refusal(file, text[: text.index("\0")], "not-utf8", message, _SAVE_AS_UTF8)
    if text.startswith("{\\rtf"):
        raise _refusal(file, "", "not-text", "this is a rich text (RTF) document", "save it as plain text")
    return tidy(text, file)


def characters_of(data: bytes, file: str) -> str:
    """The text with its own line ends, and without its byte order mark."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode()
        raise _refusal(file, before, "not-utf8", "this file is not plain text in UTF-8", _SAVE_AS_UTF8) from None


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
    """Clean text with the line ends and the byte order mark of the original."""
    mark = codecs.BOM_UTF8 * original.startswith(codecs.BOM_UTF8)
    return mark + text.replace("\n", line_end_of(original.decode())).encode()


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
