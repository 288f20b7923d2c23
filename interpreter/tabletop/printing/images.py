"""Finds the pictures that cards name, under the same rules as any file that a game reads."""

import re
from collections.abc import Sequence
from pathlib import Path

import attrs

from interpreter import limits
from interpreter.diagnostics import Diagnostic, Severity, did_you_mean
from interpreter.game.game import Game, model_of, ruleset_of
from interpreter.language.model.declarations import Row
from interpreter.language.project.paths import Finder, files_in
from interpreter.language.sheets.cell_values import key
from interpreter.language.syntax.lexer import LineError
from interpreter.tabletop.printing.wording import column

_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")
_ICONS = "icons"
_STARTS = {
    "png": rb"\x89PNG",
    "jpg": rb"\xff\xd8\xff",
    "gif": rb"GIF8[79]a",
    "webp": rb"RIFF....WEBP",
    "svg": rb"(\xef\xbb\xbf)?\s*<|\x1f\x8b",  # which may be zipped
}


@attrs.frozen
class Picture:
    path: Path
    name: str  # that Typst knows it by, with the suffix that its bytes call for
    row: Row  # the first to use it
    called: str

    def problem(self, id: str, what: str, severity: Severity = "error") -> Diagnostic:
        return Diagnostic(self.row.span, id, f"{self.called} {what}", severity=severity)


class Pictures:
    """Gives each picture's name for Typst. One that cannot be used has none, and is noted in `problems`."""

    def __init__(self, game: Game, allow: Sequence[Path]) -> None:
        self._main = ruleset_of(game).source.path
        self._finder = Finder(self._main, allow, ())
        self._lists = {deck.name: deck.file for deck in model_of(game).deck_lists() if deck.file}
        self.found: dict[Path, Picture] = {}
        self.problems: list[Diagnostic] = []

    def in_column(self, row: Row, name: str) -> str | None:
        written = column(row, name)
        beside = self._lists.get(row.span.file, Path(row.span.file))
        return self._add(row, name, written, beside) if written else None

    def icon(self, row: Row, name: str) -> str | None:
        files = files_in(self._main.parent / _ICONS, _SUFFIXES)
        matching = [file for file in files if key(Path(file).stem) == key(name)]
        if len(matching) == 1:
            return self._add(row, "icon", f"{_ICONS}/{matching[0]}", self._main)
        if matching:
            message = f'the icon [{name}] on "{row.name}" could be {" or ".join(matching)}'
            self.problems.append(Diagnostic(row.span, "ambiguous-icon", message, f'keep only one in "{_ICONS}"'))
        else:
            message = f'"{row.name}" has the icon [{name}], but there is no such picture in the folder "{_ICONS}"'
            hint = did_you_mean(name, [Path(file).stem for file in files])
            hint = hint or f"add {_ICONS}/{name}.png or .svg beside {self._main.name}, or write \\[ for a plain bracket"
            self.problems.append(Diagnostic(row.span, "missing-file", message, hint))
        return None

    def _add(self, row: Row, role: str, written: str, beside: Path) -> str | None:
        whose = f'the {role} of "{row.name}"'
        try:
            path = self._find(written, row, beside)
            if path not in self.found:
                name = f"image-{len(self.found)}.{_format(path, written, row)}"
                self.found[path] = Picture(path, name, row, f'{whose}: "{written}"')
        except LineError as error:
            self.problems.append(attrs.evolve(error.diagnostic, message=f"{whose}: {error.diagnostic.message}"))
            return None
        return self.found[path].name

    def _find(self, written: str, row: Row, beside: Path) -> Path:
        if not written.isprintable() or "://" in written:
            raise _not_a_picture(written, row)
        suffix = Path(written.replace("\\", "/")).suffix.lower()
        return self._finder.find(written, row.span, beside, {*_SUFFIXES, suffix}).real


def _format(path: Path, written: str, row: Row) -> str:
    try:
        with path.open("rb") as file:
            start = file.read(1024)
    except OSError as error:
        raise LineError(row.span, "unreadable-file", f'"{written}" cannot be read: {error.strerror}') from None
    suffix = next((suffix for suffix, pattern in _STARTS.items() if re.match(pattern, start, re.DOTALL)), None)
    if not suffix:
        raise _not_a_picture(written, row)
    if path.stat().st_size > limits.IMAGE_BYTES:
        raise LineError(row.span, "file-too-large", f'"{written}" is larger than {limits.IMAGE_BYTES:,} bytes')
    return suffix


def _not_a_picture(written: str, row: Row) -> LineError:
    hint = "name a PNG, JPEG, GIF, WebP or SVG file on this computer"
    return LineError(row.span, "wrong-file-type", f'"{written}" is not a picture that can be printed', hint)
