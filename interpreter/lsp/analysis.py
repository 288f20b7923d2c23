"""One game, checked, with what each name in it stands for."""

import functools
from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from interpreter.diagnostics import Diagnostic, RulesError, Span
from interpreter.game.game import Game
from interpreter.game.ruleset import deep_recursion
from interpreter.language.checker.context import EditorListener
from interpreter.language.checker.pipeline import check
from interpreter.language.model.declarations import Declared, Kind, Settings
from interpreter.language.model.nodes import Local
from interpreter.language.project.dependents import NearbyFiles
from interpreter.language.project.loader import read_source
from interpreter.language.project.paths import resolved
from interpreter.language.syntax import tree


class Mention(NamedTuple):
    span: Span
    meaning: Declared | Local

    @property
    def symbol(self) -> Hashable:
        """A member of a group is one local that may have several names."""
        return (self.meaning, self.span.text) if isinstance(self.meaning, Local) else self.meaning


class Analysis(EditorListener):
    def __init__(self, main: Path, files: NearbyFiles) -> None:
        self.main = main
        self.mentions: list[Mention] = []
        self.path_of = functools.cache(lambda file: resolved(Path(file)))
        with deep_recursion():
            self.source = read_source(main, allow=files.allow, files=files.unsaved)
            self.checker = check(self.source, Settings(), self)
        self.model = self.checker.model
        self.mentions = [*self._declarations(), *self.mentions]

    def meant(self, span: Span, meaning: Declared | Local) -> None:
        self.mentions.append(Mention(span, meaning))

    @functools.cached_property
    def diagnostics(self) -> Sequence[Diagnostic]:
        """The same as `check` gives, so with those of `legal:` blocks."""
        if self.checker.has_errors():
            return self.checker.diagnostics
        try:
            return Game(self.source, Settings()).warnings
        except RulesError as error:
            return error.diagnostics

    def at(self, path: Path, line: int, index: int) -> Mention | None:
        """The last check of a body knows its types best."""
        here = [
            each
            for each in reversed(self.mentions)
            if each.span.line == line
            and each.span.start <= index <= each.span.start + each.span.length
            and self.path_of(each.span.file) == path
        ]
        return min(here, key=lambda each: each.span.length, default=None)

    def origin(self, mention: Mention) -> Span | None:
        """Where its name is given. A local's is heard before any use; `it` and `this` are given nowhere."""
        if not isinstance(mention.meaning, Local):
            return mention.meaning.span
        if mention.span.text.lower() == mention.meaning.name and mention.meaning.name in ("it", "this"):
            return None
        return next(each.span for each in self.mentions if each.symbol == mention.symbol)

    def _declarations(self) -> Iterator[Mention]:
        yield from (Mention(declared.span, declared) for declared in self.model.all_declared())
        for node in self.source.every(tree.Kind):
            if isinstance(kind := self.model.names.get(node.name.text), Kind):
                yield from _fields(node, kind)


def _fields(node: tree.Kind, kind: Kind) -> Iterator[Mention]:
    """A field names its parameters once, for the text of every piece."""
    for line in node.lines:
        field = kind.fields.get(line.name.text) if isinstance(line, tree.Field) else None
        if field and isinstance(line, tree.Field):
            yield Mention(field.span, field)
            for routine in dict.fromkeys((*field.defaults, *field.column.values.values()) if field.parameters else ()):
                for written, local in zip(line.parameters, routine.parameters[1:], strict=False):
                    yield Mention(written.name.span, local)
