"""Where the cursor stands in a file that is being typed: in a statement, or in a table's cell."""

import re
from collections.abc import Sequence
from itertools import takewhile

from interpreter.diagnostics import Span
from interpreter.language.sheets.table import Cell
from interpreter.language.syntax import table_rows
from interpreter.language.syntax.grammar import Form
from interpreter.language.syntax.lexer import OPENING_QUOTES
from interpreter.lsp import line_repair

BLANK = "qqblankqq"  # a name that no game has

_BEFORE_TEMPLATE = re.compile(r"\b(?:say|because|asking)\s*$", re.IGNORECASE)
_LAST_WORD = re.compile(r"(?<![^\0-/:-@\[-^`{-\x7f])[^\0-/:-@\[-^`{-\x7f]*+\Z")  # any letters, with their accents


class Cursor:
    """`before` is the statement or cell so far, without what is `typed` of the last word or text."""

    def __init__(self, lines: Sequence[str], number: int, index: int) -> None:
        line, self.below = lines[number - 1], lines[number:]
        self.in_table = _is_row(line[:index])
        first = number - 1 if self.in_table else line_repair.open_statement(lines[:number])
        self.above = lines[:first]
        self._row, self._earlier_cells = line, list[str]()
        if self.in_table:
            *self._earlier_cells, last = (cell.span.text for cell in _split(f"{line[:index]}{BLANK}"))
            so_far = last.removesuffix(BLANK)
        else:
            so_far = " ".join([*map(line_repair.without_comment, lines[first : number - 1]), line[:index]])
        code = line_repair.without_comment(so_far)
        self.in_comment = "#" in so_far[len(code) :]
        opened = [t for t in line_repair.tokens_of(so_far)[-1:] if t.kind == "BAD" and t.text[0] in OPENING_QUOTES]
        self.in_template = bool(opened and _BEFORE_TEMPLATE.search(so_far[: opened[0].start]))
        self.in_quotes = bool(opened) and not self.in_template
        word = _LAST_WORD.search(so_far)
        self.typed = opened[0].text[1:] if self.in_quotes else word[0] if word else ""
        self.before = so_far[: len(so_far) - len(self.typed)]

    @property
    def in_braces(self) -> bool:
        return self.before.rfind("{") > self.before.rfind("}")

    @property
    def deck_line(self) -> str:
        return next((line for line in self._upwards() if not _is_row(line)), "")

    @property
    def header(self) -> list[str]:
        """Of the table; empty if the cursor is in it."""
        return [cell.text for row in list(takewhile(_is_row, self._upwards()))[-1:] for cell in _split(row)]

    @property
    def column(self) -> int:
        return len(self._earlier_cells)

    def form(self) -> Form:
        return line_repair.form_of([*self.above, f"{self.before}{BLANK}"])

    def file_with_blank(self, forms: Sequence[Form], declared: frozenset[str]) -> str:
        """The whole file, with BLANK at the cursor, and the statement finished so that it parses."""
        text = f"{self.before}{BLANK}"
        if self.in_template:
            start, _, inside = text.rpartition("{")
            text = f'{start}{{{line_repair.finished(inside, ["source"], declared)}}}"'
        text = line_repair.finished(text, forms, declared)
        return "\n".join([*self.above, self._as_row(text) if self.in_table else self._with_block(text), *self.below])

    def _as_row(self, text: str) -> str:
        later = [cell.span.text for cell in _split(self._row)][self.column + 1 :]
        body = " after x: stop" if text.endswith("ends :") else " stop" if text.endswith(":") else ""
        cells = [*self._earlier_cells, text + body, *later, *[""] * len(self.header)]
        return f"    | {' | '.join(cells[: len(self.header)])} |"

    def _with_block(self, text: str) -> str:
        under = next(filter(line_repair.without_comment, self.below), "")
        is_bare = text.endswith(":") and len(_margin(under)) <= len(_margin(text))
        return f"{text}\n{_margin(text)}    ?" if is_bare else text

    def _upwards(self) -> list[str]:
        return [line for line in reversed(self.above) if line.strip() and not line.lstrip().startswith("#")]


def _is_row(line: str) -> bool:
    return line.lstrip().startswith("|")


def _split(row: str) -> list[Cell]:
    return table_rows.split_row(Span("", quote=row))


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
