"""Reads a rule file with the files that it uses and the sheets that they name."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeVar

import attrs

from interpreter import limits
from interpreter.diagnostics import Diagnostic, RulesError, Span
from interpreter.language.project.fingerprint import fingerprint
from interpreter.language.project.paths import RULES_SUFFIX, Finder, Place, resolved
from interpreter.language.sheets.table import Table
from interpreter.language.syntax import tree
from interpreter.language.syntax.keywords import declared_names
from interpreter.language.syntax.lexer import LineError, Token
from interpreter.language.syntax.lines import Line, file_lines
from interpreter.language.syntax.parser import parse_file
from interpreter.support.files import read_up_to
from interpreter.support.text_encodings import decode

_Node = TypeVar("_Node", bound=tree.Node)


@attrs.frozen
class Source:
    path: Path
    declarations: tuple[tree.Declaration | tree.Broken, ...]  # a used file's come before those of its user
    diagnostics: tuple[Diagnostic, ...]
    complete: bool  # False if a rule file could not be read, so that names may be missing
    paths: tuple[Path, ...]  # every file read or tried, resolved, the main one first
    declared: frozenset[str]
    fingerprint: str = ""
    earlier_fingerprint: str = ""

    def every(self, sort: type[_Node]) -> list[_Node]:
        return [node for node in self.declarations if isinstance(node, sort)]

    def fingerprint_in(self, edition: int) -> str:
        return self.earlier_fingerprint if edition < 3 else self.fingerprint


def read_source(
    path: Path, *, text: str | None = None, allow: Sequence[Path] = (), files: Mapping[Path, bytes] | None = None
) -> Source:
    """Problems are in the diagnostics. `text` stands in for the main file, and `files` for any, by resolved path."""
    main = Place(path, resolved(path))
    unsaved = dict(files or {})
    if text is not None:
        unsaved[main.real] = text.encode(errors="replace")
    loader = _Loader(Finder(path, allow, unsaved), unsaved)
    loader.gather(main, Span(str(path)))
    declared = declared_names(line for file in loader.files.values() for line in file.lines)
    tested = loader.tested(main.real)
    declarations = [
        declaration
        for real, file in loader.files.items()
        for declaration in loader.parse(file, declared)
        if real in tested or not isinstance(declaration, tree.Example)
    ]
    diagnostics = tuple(dict.fromkeys(loader.diagnostics))
    lines = [file.lines for file in loader.files.values()]
    digests = fingerprint(lines, declarations), fingerprint(lines, declarations, is_earlier=True)
    tried = tuple(loader.finder.tried)
    return Source(path, tuple(declarations), diagnostics, loader.complete, tried, declared, *digests)


class _File:
    def __init__(self, place: Place, lines: list[Line]) -> None:
        self.place = place
        self.lines = lines
        self.uses: list[Path] = []

    def texts_after(self, word: str) -> list[Token]:
        """The text of each line that is just this word and a text."""
        pairs = (line.tokens for line in self.lines if len(line.tokens) == 2)
        return [text for first, text in pairs if first.word == word and text.kind == "TEXT"]


class _Loader:
    """All files are split into lines before any is parsed, since a name in one decides how a word reads in another."""

    def __init__(self, finder: Finder, unsaved: Mapping[Path, bytes]) -> None:
        self.finder = finder
        self.files: dict[Path, _File] = {}
        self.diagnostics: list[Diagnostic] = []
        self.complete = True
        self._unsaved = unsaved
        self._bytes_left, self._words_left = limits.RULE_FILE_BYTES, limits.RULE_WORDS
        self._opening: list[Place] = []
        self._opened: set[object] = set()  # rule files and worksheets
        self._tables: dict[tuple[Path, str | None], Table | None] = {}

    def gather(self, place: Place, span: Span) -> None:
        """Takes in a file, after those that it uses."""
        try:
            self._count(place.real, span)
            file = _File(place, file_lines(decode(self._bytes(place, span), str(place.shown)), str(place.shown)))
            self._count_words(file.lines)
        except (LineError, RulesError) as error:
            self._report(error)
            self.complete = False
            return
        self._opening.append(place)
        for text in {text.text: text for text in file.texts_after("use")}.values():
            if self._hopeless():
                break
            if used := self._find_used(text, place):
                file.uses.append(used.real)
                if used.real not in self._opened:
                    self.gather(used, text.span)
        self._opening.pop()
        self.files[place.real] = file

    def tested(self, main: Path) -> set[Path]:
        """The files whose examples count: those of another game test that game as written."""
        tested = {main}
        for real, file in reversed(self.files.items()):
            if real in tested:
                tested.update(u for u in file.uses if u in self.files and not self.files[u].texts_after("game"))
        return tested

    def parse(self, file: _File, declared: frozenset[str]) -> list[tree.Declaration | tree.Broken]:
        parsed = parse_file(file.lines, declared)
        self.diagnostics += parsed.diagnostics
        broken = (node.span.text.lower() for node in parsed.declarations if isinstance(node, tree.Broken))
        if not parsed.whole or any(line.startswith("use") or RULES_SUFFIX in line for line in broken):
            self.complete = False
        return [
            attrs.evolve(node, table=self._table(file.place, *parsed.sheets[node.name]))
            if isinstance(node, tree.Deck) and node.name in parsed.sheets
            else node
            for node in parsed.declarations
        ]

    def _find_used(self, text: Token, user: Place) -> Place | None:
        try:
            used = self.finder.find(text.content, text.span, user.shown, [RULES_SUFFIX])
        except LineError as error:
            self._report(error)
            self.complete = False
            return None
        reals = [place.real for place in self._opening]
        if used.real not in reals:
            return used
        circle = " uses ".join(place.shown.name for place in [*self._opening[reals.index(used.real) :], used])
        hint = 'remove one of the "use" lines'
        self.diagnostics.append(Diagnostic(text.span, "circular-use", f"a file cannot use itself: {circle}", hint))
        return None

    def _table(self, user: Place, written: tree.Constant, worksheet: str | None) -> Table | None:
        from interpreter.language.sheets import sheet_reader

        if self._hopeless():
            return None
        try:
            place = self.finder.find(str(written.value), written.span, user.shown, sheet_reader.SUFFIXES)
            key = place.real, worksheet
            if key not in self._tables:
                self._count(key, written.span)
                self._tables[key] = None
                self._tables[key] = sheet_reader.read_table(place.real, str(place.shown), worksheet)
        except (LineError, RulesError) as error:
            self._report(error)
            return None
        return self._tables[key]

    def _count(self, opened: object, span: Span) -> None:
        if len(self._opened) >= limits.FILES:
            raise LineError(span, "too-many-files", f"a game may read at most {limits.FILES} files")
        self._opened.add(opened)

    def _count_words(self, lines: list[Line]) -> None:
        for line in lines:
            self._words_left -= len(line.tokens)
            if self._words_left < 0:
                message = f"a game's rule files may have at most {limits.RULE_WORDS:,} words, numbers and signs"
                raise LineError(line.span, "file-too-large", message)

    def _hopeless(self) -> bool:
        """Whether there are so many errors already that no more files are looked for."""
        hopeless = len(self.diagnostics) > limits.SYNTAX_ERRORS
        self.complete = self.complete and not hopeless
        return hopeless

    def _bytes(self, place: Place, span: Span) -> bytes:
        data = self._unsaved.get(place.real)
        if data is None:
            try:
                if not place.real.is_file():
                    raise LineError(span, "missing-file", f'there is no rule file called "{place.shown}"')
                data = read_up_to(place.real, limits.RULE_FILE_BYTES)
            except OSError as error:
                raise LineError(span, "unreadable-file", f'"{place.shown}" cannot be read: {error.strerror}') from None
        if len(data) > self._bytes_left:
            message = f'with "{place.shown}", the rule files come to more than {limits.RULE_FILE_BYTES:,} bytes'
            raise LineError(span, "file-too-large", message, "move long tables to sheets")
        self._bytes_left -= len(data)
        return data

    def _report(self, error: LineError | RulesError) -> None:
        self.diagnostics += error.diagnostics if isinstance(error, RulesError) else [error.diagnostic]
