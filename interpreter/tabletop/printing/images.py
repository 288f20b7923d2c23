"""Finds the pictures that an `image` column names, under the same rules as any file that a game reads."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import attrs

from interpreter import limits
from interpreter.diagnostics import Diagnostic, RulesError
from interpreter.game.game import Game, model_of, ruleset_of
from interpreter.language.model.declarations import Row
from interpreter.language.project.paths import Finder
from interpreter.language.syntax.lexer import LineError
from interpreter.tabletop.printing.wording import column

_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")


def find_images(game: Game, rows: Iterable[Row], allow: Sequence[Path]) -> dict[Row, Path]:
    """Raises RulesError, with every picture that cannot be used."""
    finder = Finder(ruleset_of(game).source.path, allow, ())
    lists = {deck.name: deck.file for deck in model_of(game).deck_lists() if deck.file}
    found, problems = {}, []
    for row in rows:
        if written := column(row, "image"):
            try:
                found[row] = _find(finder, written, row, lists.get(row.span.file, Path(row.span.file)))
            except LineError as error:
                message = f'the image of "{row.name}": {error.diagnostic.message}'
                problems.append(attrs.evolve(error.diagnostic, message=message))
    if problems:
        raise RulesError(problems)
    return found


def unreadable(row: Row, why: str) -> Diagnostic:
    message = f'the image of "{row.name}": "{column(row, "image")}" cannot be read: {why}'
    return Diagnostic(row.span, "unreadable-file", message)


def _find(finder: Finder, written: str, row: Row, beside: Path) -> Path:
    if Path(written).suffix.lower() not in _SUFFIXES or not written.isprintable():
        hint = f"its name must end in {' or '.join(_SUFFIXES)}"
        raise LineError(row.span, "wrong-file-type", f'"{written}" is not a picture', hint)
    path = finder.find(written, row.span, beside, _SUFFIXES).real
    if path.stat().st_size > limits.IMAGE_BYTES:
        raise LineError(row.span, "file-too-large", f'"{written}" is larger than {limits.IMAGE_BYTES:,} bytes')
    return path
