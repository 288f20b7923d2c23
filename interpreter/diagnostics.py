"""One record for every error and warning, and the exceptions that carry them."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal, NamedTuple

import attrs

Severity = Literal["error", "warning"]

# Control characters, and the ones that reorder the text around them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_QUOTE_WIDTH = 160


class Span(NamedTuple):
    """A stretch of one line. In a sheet, `line` is the row and `column` the column, as the spreadsheet counts them."""

    file: str
    line: int = 1
    column: int = 1
    quote: str = ""  # the whole line, or the line of the cell
    start: int = 0  # where the stretch begins in `quote`
    length: int = 0
    cell: str = ""  # such as "row 4, column C"; empty outside sheets

    @property
    def text(self) -> str:
        return self.quote[self.start : self.start + self.length]

    def through(self, last: "Span") -> "Span":
        """From here to the end of `last`, or to the end of this line if `last` is on another."""
        same_line = last.line == self.line and last.quote == self.quote
        end = last.start + last.length if same_line else len(self.quote)
        return self._replace(length=max(end - self.start, self.length))


@attrs.frozen
class Diagnostic:
    span: Span
    id: str
    message: str
    hint: str = ""
    severity: Severity = "error"

    @property
    def file(self) -> str:
        return self.span.file

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def column(self) -> int:
        return self.span.column

    def __str__(self) -> str:
        return located(self.span, f"{self.severity}[{self.id}]: {self.message}", self.hint)


class RulesError(Exception):
    """The rule file, or a sheet that it reads, has errors."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class UsageError(Exception):
    """The call is at fault, not the rules: no such file, variant or option, or a value that is not allowed."""


def printable(text: str) -> str:
    """The text with nothing in it that a terminal would obey."""
    return _UNPRINTABLE.sub("\ufffd", text)


def located(span: Span, message: str, hint: str = "") -> str:
    place = f" ({span.cell})" if span.cell else ""
    return printable("\n".join([f"{span.file}:{span.line}:{span.column}: {message}{place}", *_quoted(span, hint)]))


def _quoted(span: Span, hint: str = "") -> list[str]:
    """The line of a span, with the stretch underlined and the hint beside it."""
    if not span.quote.strip():
        return [f"      = {hint}"] if hint else []
    skipped = max(0, span.start - _QUOTE_WIDTH // 2) if len(span.quote) > _QUOTE_WIDTH else 0
    line = span.quote[skipped : skipped + _QUOTE_WIDTH].replace("\t", " ")
    start = span.start - skipped
    marks = " " * _width(line[:start]) + "^" * max(1, _width(line[start : start + span.length]))
    return [f"{span.line:>5} | {line}", f"      | {marks} {hint}".rstrip()]


def where_is(span: Span, seen_from: Span) -> str:
    place = span.cell or f"line {span.line}"
    return place if span.file == seen_from.file else f"{place} of {span.file}"


def closest(word: str, known: Iterable[str], likeness: float = 0.6) -> str:
    """The known word that is most like this one, or "" if none is close."""
    import difflib

    by_folded = {name.casefold(): name for name in known}
    close = difflib.get_close_matches(word.casefold()[:100], by_folded, n=1, cutoff=likeness)
    return by_folded[close[0]] if close else ""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    close = closest(word, known)
    return f'did you mean "{close}"?' if close else ""


def _width(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)
