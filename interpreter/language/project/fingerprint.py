"""Tells whether two readings of a game's files say the same, comments, spacing and examples aside."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence

from interpreter.language.sheets import boards
from interpreter.language.syntax import tree
from interpreter.language.syntax.lines import Line


def fingerprint(files: Iterable[Sequence[Line]], declarations: Iterable[object], *, is_earlier: bool = False) -> str:
    """Replays store this, so a change to how it is made would make them all seem out of date.

    Those of editions before 3 store the earlier one, which leaves out what was not read then.
    """
    parts = [words for lines in files for words in _words(lines)]
    for node in declarations:
        if isinstance(node, tree.Deck) and node.table:
            table = (is_earlier and node.table.earlier) or node.table
            parts += [[cell.text for cell in row] for row in (table.header, *table.rows)]
            parts += [] if is_earlier else [[mark] for mark in boards.marks(table)]
    return hashlib.sha256("\0".join(map("\1".join, parts)).encode(errors="replace")).hexdigest()[:16]


def _words(lines: Sequence[Line]) -> Iterator[list[str]]:
    """Each line as its depth and its words."""
    margins: list[int] = []
    in_example = False
    for line in lines:
        margins = [*(margin for margin in margins if margin < len(line.indent)), len(line.indent)]
        if len(margins) == 1:
            in_example = bool(line.tokens) and line.tokens[0].word == "example"
        if not in_example:
            yield [str(len(margins)), *(token.text for token in line.tokens)]
