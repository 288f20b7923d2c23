"""Between the editor's positions and the reader's, which sees accents composed and invisible characters gone."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable
from typing import NamedTuple

from lsprotocol.types import Position, Range

from interpreter.diagnostics import Span
from interpreter.language.syntax.lexer import plain_spaces

Units = Callable[[str], int]  # the length of a text, in the encoding that was agreed with the editor

_EDITOR_LINE_END = re.compile(r"(\r\n|\r|\n)")
_OTHER_LINE_END = re.compile("([\x85\u2028\u2029])")
_LONGEST_LETTER = 32


class _Line(NamedTuple):
    written: str
    number: int  # the editor's, from 0
    margin: int  # where it starts in the editor's line, which may hold several of the reader's


class Text:
    """One file. The reader's lines count from 1, as in a Span."""

    def __init__(self, written: str, units: Units) -> None:
        self.written, self._units = written, units
        self._lines: list[_Line] = []
        parts = _EDITOR_LINE_END.split(written)
        for number, line in enumerate(parts[::2]):
            if not line and number and parts[2 * number - 1 : 2 * number + 2] == ["\r", "", "\r\n"]:
                continue  # the reader takes this for one line end
            margin = 0
            for index, part in enumerate(_OTHER_LINE_END.split(line)):
                if index % 2 == 0:
                    self._lines.append(_Line(part, number, margin))
                margin += units(part)
        self.whole = Range(Position(0, 0), Position(len(parts) // 2, units(parts[-1])))

    @property
    def lines(self) -> list[str]:
        return [_as_read(line.written) for line in self._lines]

    def range(self, span: Span) -> Range:
        """A span that quotes less than its line, such as a cell with "\\|" in it, gets the whole line."""
        line = self._lines[min(max(span.line, 1), len(self._lines)) - 1]
        start, end = (span.start, span.start + span.length) if self.quotes(span) else (0, len(line.written))
        return Range(self.position(span.line, start), self.position(span.line, end, is_end=end > start))

    def quotes(self, span: Span) -> bool:
        return 0 < span.line <= len(self._lines) and _as_read(self._lines[span.line - 1].written) == span.quote

    def position(self, number: int, index: int, is_end: bool = False) -> Position:
        line = self._lines[min(max(number, 1), len(self._lines)) - 1]
        starts = _starts(line.written)
        at = starts[min(index, len(starts) - 1)]
        while is_end and at and not _as_read(line.written[at - 1]):
            at -= 1
        return Position(line.number, line.margin + self._units(line.written[:at]))

    def place(self, position: Position) -> tuple[int, int]:
        """The reader's line, and the index in it."""
        wanted = position.line, position.character
        number = max(1, bisect_right(self._lines, wanted, key=lambda line: (line.number, line.margin)))
        line = self._lines[number - 1]
        offset = position.character - line.margin
        after = bisect_right(_starts(line.written), offset, key=lambda at: self._units(line.written[:at]))
        return number, max(0, after - 1)


def _as_read(written: str) -> str:
    return written if written.isascii() else plain_spaces(unicodedata.normalize("NFC", written.replace("\ufeff", "")))


def _starts(written: str) -> list[int]:
    """Where each character that the reader sees begins in the written line, and where the line ends."""
    if _as_read(written) == written:
        return list(range(len(written) + 1))
    starts: list[int] = []
    start = 0
    for end in range(1, len(written) + 1):
        letter, following = written[start:end], written[end : end + 1]
        joins = following and (
            unicodedata.combining(following) or _as_read(letter + following) != _as_read(letter) + _as_read(following)
        )
        if not joins or len(letter) > _LONGEST_LETTER:
            starts += [start] * len(_as_read(letter))
            start = end
    return [*starts, len(written)]
