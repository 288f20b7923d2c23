"""The files at one moment: those open in the editor as they are there, and the others as they are on disk."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from lsprotocol.types import Location, Position, Range

from interpreter.diagnostics import RulesError, Span
from interpreter.language.project.dependents import NearbyFiles, contents
from interpreter.language.project.paths import RULES_SUFFIX, resolved
from interpreter.lsp.analysis import Analysis
from interpreter.lsp.positions import Text, Units
from interpreter.support.text_encodings import characters_of


class Project:
    def __init__(self, opened: Mapping[Path, str], uris: Mapping[Path, str], allow: Sequence[Path], units: Units):
        self.opened, self._uris, self._units = opened, uris, units
        self.files = NearbyFiles({path: text.encode(errors="replace") for path, text in opened.items()}, allow)
        self._analyses: dict[Path, Analysis] = {}
        self._texts: dict[Path, Text] = {}

    def edited(self, changed: Mapping[Path, str]) -> "Project":
        return Project({**self.opened, **changed}, self._uris, self.files.allow, self._units)

    def analysis(self, main: Path) -> Analysis:
        if main not in self._analyses:
            self._analyses[main] = Analysis(main, self.files)
        return self._analyses[main]

    def game_of(self, path: Path) -> Analysis:
        return self.analysis(self.files.game_of(path))

    def text(self, path: Path) -> Text:
        if path not in self._texts:
            self._texts[path] = Text(self.opened[path] if path in self.opened else _saved_text(path), self._units)
        return self._texts[path]

    def uri(self, path: Path) -> str:
        return self._uris.get(path) or path.as_uri()

    def location(self, span: Span) -> Location:
        """In a sheet, it is the start of the row."""
        path = resolved(Path(span.file))
        if self.is_sheet(path):
            start = Position(max(0, span.line - 1), 0)
            return Location(self.uri(path), Range(start, start))
        return Location(self.uri(path), self.text(path).range(span))

    def is_sheet(self, path: Path) -> bool:
        return path.suffix.lower() != RULES_SUFFIX and path not in self.opened


def _saved_text(path: Path) -> str:
    try:
        return characters_of(contents(path), str(path))
    except RulesError:
        return ""
