"""Finds the rule files that use a file, and so the game that it is a part of."""

import functools
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from interpreter import limits
from interpreter.diagnostics import RulesError, Span
from interpreter.language.project.paths import RULES_SUFFIX, Finder, files_in
from interpreter.language.syntax.lexer import LineError, Token, plain_spaces, tokenize
from interpreter.support.files import read_up_to
from interpreter.support.text_encodings import decode

_FOLDERS_UP = 3
_HEADING = re.compile(r"\s*(?:use|game|play)\b", re.IGNORECASE)


class _Headings(NamedTuple):
    uses: tuple[Token, ...] = ()
    has_title: bool = False
    has_play: bool = False


class NearbyFiles:
    """The rule files as they are now. Paths are resolved, and `unsaved` stands in for what is on disk."""

    def __init__(self, unsaved: Mapping[Path, bytes], allow: Sequence[Path] = ()) -> None:
        self.unsaved, self.allow = unsaved, allow
        self._read: dict[Path, _Headings] = {}

    def game_of(self, path: Path) -> Path:
        """The file to load in order to check this one."""
        own = self._headings(path)
        if own.has_title:
            return path
        users = self.users(path)
        titled = [user for user in users if self._headings(user).has_title]
        if titled or own.has_play:
            return next(iter(titled), path)
        outermost = (user for user in users if not any(user in self.reach(other) for other in users))
        return next(outermost, path)

    def users(self, path: Path) -> list[Path]:
        """Direct users first, and open files before others. A game reads only below its folder, so we look above."""
        near = [
            folder / name for folder in path.parents[: _FOLDERS_UP + 1] for name in files_in(folder, [RULES_SUFFIX])
        ]
        reaches = {main: self.reach(main) for main in dict.fromkeys([*self.unsaved, *near]) if main != path}
        return sorted((main for main in reaches if path in reaches[main]), key=lambda main: reaches[main][path][0])

    def reach(self, main: Path) -> dict[Path, tuple[int, Span]]:
        """Each file that this one takes in: through how many `use` lines, and the first of them."""
        finder = Finder(main, self.allow, self.unsaved)
        found: dict[Path, tuple[int, Span]] = {}
        waiting = [main]
        for user in waiting:
            for used, span in self._used_by(user, finder):
                if used != main and used not in found and len(found) < limits.FILES:
                    steps, first = found.get(user, (0, span))
                    found[used] = steps + 1, first
                    waiting.append(used)
        return found

    def _used_by(self, user: Path, finder: Finder) -> Iterator[tuple[Path, Span]]:
        for text in self._headings(user).uses[: limits.FILES]:
            with suppress(LineError):
                yield finder.find(text.content, text.span, user, [RULES_SUFFIX]).real, text.span

    def _headings(self, path: Path) -> _Headings:
        if path not in self._read:
            self._read[path] = _headings(self.unsaved[path] if path in self.unsaved else contents(path), str(path))
        return self._read[path]


def contents(path: Path) -> bytes:
    """As much as a rule file may hold; nothing if it cannot be read, which is for the loader to report."""
    with suppress(OSError):
        if path.is_file():
            return read_up_to(path, limits.RULE_FILE_BYTES - 1)
    return b""


@functools.lru_cache(128)
def _headings(data: bytes, file: str) -> _Headings:
    try:
        texts = plain_spaces(decode(data, file)).split("\n")
    except RulesError:
        return _Headings()
    lines = [
        tokenize(text, Span(file, number, 1, text, 0, len(text)))[0]
        for number, text in enumerate(texts, 1)
        if _HEADING.match(text)
    ]
    starts = {(line[0].word, line[1].kind) for line in lines if len(line) > 1}
    uses = tuple(line[1] for line in lines if len(line) == 2 and (line[0].word, line[1].kind) == ("use", "TEXT"))
    return _Headings(uses, ("game", "TEXT") in starts, ("play", ":") in starts)
