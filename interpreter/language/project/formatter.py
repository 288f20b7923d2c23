"""Tidies the layout of a rule file: indentation, tables, blank lines. What stands within a line is left as written."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from rich.cells import cell_len

from interpreter.diagnostics import RulesError, Span
from interpreter.language.project.dependents import NearbyFiles
from interpreter.language.project.loader import read_source
from interpreter.language.syntax import table_rows
from interpreter.language.syntax.indentation import outline
from interpreter.language.syntax.keywords import declared_names
from interpreter.language.syntax.lexer import plain_spaces
from interpreter.language.syntax.lines import Line, file_lines
from interpreter.language.syntax.parser import parse_file

_INDENT = "    "
_WIDEST_COLUMN = 120  # a longer cell sticks out, rather than padding every row


def format_text(text: str, file: str, declared: frozenset[str] = frozenset()) -> str:
    """Raises RulesError if the text does not parse. `declared` has the names from the other files of its game."""
    text = plain_spaces(text).replace("\r\n", "\n").replace("\r", "\n")
    lines = file_lines(text, file)
    if diagnostics := parse_file(lines, declared | declared_names(lines)).diagnostics:
        raise RulesError(diagnostics)
    written = text.split("\n")
    placed = dict(_placed(outline(file_lines(text, file)), written, 0))
    tidied = "\n".join(_with_comments(written, placed)).strip("\n")
    return re.sub(r"\n{3,}", "\n\n", tidied) + "\n" if tidied else ""


def format_in_game(text: str, file: str, path: Path, files: NearbyFiles) -> str:
    """A line may parse only because another file declares a name that is spelt like a keyword."""
    try:
        return format_text(text, file)
    except RulesError:
        game = read_source(files.game_of(path), allow=files.allow, files=files.unsaved)
    return format_text(text, file, game.declared)


def _placed(lines: Sequence[Line], written: list[str], depth: int) -> Iterator[tuple[int, str]]:
    """The index and new text of each line that is not a comment or blank."""
    for line in lines:
        first = line.tokens[0].origin.line - 1
        yield first, _INDENT * depth + written[first].strip()
        # Lines inside a bracket move with their first line, and so keep their alignment.
        for index in range(first + 1, line.last + 1):
            if written[index].strip():
                further = _margin(written[index]) - _margin(written[first])
                yield index, _INDENT * depth + " " * further + written[index].strip()
        for row, text in zip(line.rows, aligned(line.rows), strict=True):
            yield row.line - 1, _INDENT * (depth + 1) + text
        yield from _placed(line.children, written, depth + 1)


def aligned(table: Sequence[Span]) -> Iterator[str]:
    """The rows, with their bars in line. A row that has too many cells keeps them."""
    cells: list[list[str] | None] = []  # None for a row of dashes
    columns = 0
    for row in table:
        found = table_rows.fitted_row(row, columns)
        cells.append(None if table_rows.is_ruling(found) else [cell.span.text for cell in found])
        columns = columns or (len(found) if any(cells[-1] or ()) else 0)
    widths = [1] * columns
    for texts in filter(None, cells):
        sizes = [size if size <= _WIDEST_COLUMN else 0 for size in map(cell_len, texts)]
        widths = [max(pair) for pair in zip(widths, sizes + [0] * columns, strict=False)]
    for row, found_texts in zip(table, cells, strict=True):
        if found_texts is None:
            marks = [cell.text for cell in table_rows.split_row(row)] + ["-"] * columns
            yield "|" + "".join(
                f"{mark[0]}{'-' * width}{mark[-1]}|" for mark, width in zip(marks, widths, strict=False)
            )
        else:
            texts = found_texts + [""] * (columns - len(found_texts))
            padded = zip(texts, widths + [0] * len(texts), strict=False)
            yield "|" + "".join(f" {text}{' ' * (width - cell_len(text))} |" for text, width in padded)


def _with_comments(written: list[str], placed: dict[int, str]) -> Iterator[str]:
    """A comment lines up with the line after it, unless it was written as the last line of the block before it."""
    following: list[int | None] = [None] * (len(written) + 1)
    for index in reversed(range(len(written))):
        following[index] = index if index in placed else following[index + 1]
    blocks: list[tuple[int, int]] = []  # the old and new margin of each block that is open
    for index, line in enumerate(written):
        old = _margin(line)
        if index in placed:
            new = _margin(placed[index])
            blocks = [block for block in blocks if block[1] < new] + [(old, new)]
            yield placed[index]
        elif line.strip():
            after = following[index]
            next_old, new = (0, 0) if after is None else (_margin(written[after]), _margin(placed[after]))
            yield " " * max([new, *(now for was, now in blocks if next_old < was <= old)]) + line.strip()
        else:
            yield ""


def _margin(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(len(_INDENT)))
