"""What the parts of the checker share: the model so far, the errors, and the locals in reach."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import TypeVar

import attrs

from interpreter.checker.code import Const, Gift, Lasting, Local
from interpreter.checker.listening import Listener
from interpreter.checker.model import Declared, Model, Routine
from interpreter.checker.types import UNKNOWN, Type
from interpreter.diagnostics import Diagnostic, Span, closest, did_you_mean
from interpreter.syntax import tree
from interpreter.syntax.loading import Source

_Sort = TypeVar("_Sort", bound=Declared)
_MOST_SUGGESTIONS = 200  # each one compares with every name, so a file that is all errors gets no more


@attrs.define(eq=False)
class Checker:
    source: Source
    model: Model
    listener: Listener
    diagnostics: list[Diagnostic] = attrs.Factory(list)
    excused: set[str] = attrs.Factory(set)  # names that a broken line may declare
    rows_complete: bool = True
    used: set[Declared] = attrs.Factory(set)
    # Checks a routine's body, and can do so again.
    bodies: dict[Routine, Callable[[Scope], None]] = attrs.Factory(dict)
    scopes: dict[Routine, Scope] = attrs.Factory(dict)  # from the latest check of each
    recursive: bool = False
    depth: int = 0
    suggestions: int = 0

    def error(self, span: Span, id: str, message: str, hint: str = "") -> None:
        self.diagnostics.append(Diagnostic(span, id, message, hint))

    def warn(self, span: Span, id: str, message: str, hint: str = "") -> None:
        self.diagnostics.append(Diagnostic(span, id, message, hint, "warning"))

    def has_errors(self) -> bool:
        return any(each.severity == "error" for each in chain(self.source.diagnostics, self.diagnostics))

    def would_know_piece(self, name: str) -> bool:
        """False if the piece may be in a row or file that could not be read."""
        return self.rows_complete and self.source.complete and name not in self.excused

    def closest(self, word: str, known: Iterable[str]) -> str:
        self.suggestions += 1
        return closest(word, known) if self.suggestions <= _MOST_SUGGESTIONS else ""

    def suggest(self, word: str, known: Iterable[str]) -> str:
        close = self.closest(word, known)
        return did_you_mean(word, [close]) if close else ""

    def constant_scope(self) -> Scope:
        return Scope(self, None, diagnostics=self.diagnostics)

    def check_body(self, routine: Routine, outer: Scope | None = None) -> Scope:
        """A local that starts as `nothing` or `[]` takes its type from a later line, so this may take several goes."""
        settled: dict[Span, Type] = {}
        while True:
            scope = self.scopes[routine] = Scope(self, routine, outer=outer, settled=settled)
            before = dict(settled)
            self.bodies[routine](scope)
            if settled == before:
                return scope

    def result_of(self, formula: Routine) -> Type:
        if formula not in self.scopes:
            self.check_body(formula)
        if formula.result is None or formula.result.is_unknown:
            self.recursive = True
        return formula.result or UNKNOWN


@attrs.define(eq=False)
class Scope:
    """One body being checked. With no routine, only constants may be used."""

    checker: Checker
    routine: Routine | None
    diagnostics: list[Diagnostic] = attrs.Factory(list)
    outer: Scope | None = None  # for the hook of a lasting effect
    settled: dict[Span, Type] = attrs.Factory(dict)
    levels: list[dict[str, Local]] = attrs.Factory(lambda: [{}])
    origins: dict[Local, Span] = attrs.Factory(dict)
    kept: list[Local] = attrs.Factory(list)  # the outer locals that it uses
    gifts: list[Gift] = attrs.Factory(list)
    lastings: list[Lasting] = attrs.Factory(list)
    loops: int = 0

    @property
    def model(self) -> Model:
        return self.checker.model

    def error(self, span: Span, id: str, message: str, hint: str = "") -> Const:
        self.diagnostics.append(Diagnostic(span, id, message, hint))
        return unknown(span)

    @contextmanager
    def level(self) -> Iterator[None]:
        self.levels.append({})
        try:
            yield
        finally:
            self.levels.pop()

    def declare(self, name: str, of: Type) -> Local:
        local = self.levels[-1][name] = Local(name, of)
        return local

    def bind(self, name: tree.Name, of: Type) -> Local:
        local = self.declare(name.text, of)
        self.note(name, local)
        return local

    def note(self, name: tree.Name, meaning: Declared | Local | None) -> None:
        if meaning:
            self.checker.listener.meant(name.span, meaning)

    def local(self, name: str) -> Local | None:
        for level in reversed(self.levels):
            if name in level:
                return level[name]
        found = self.outer.local(name) if self.outer else None
        if found and found not in self.kept:
            self.kept.append(found)
        return found

    def local_names(self) -> list[str]:
        return [name for level in self.levels for name in level] + (self.outer.local_names() if self.outer else [])

    def declared(self, name: str) -> Declared | None:
        found = self.model.names.get(name)
        if found and found is not self.routine:
            self.checker.used.add(found)
        return found

    def missing(self, name: tree.Name, noun: str, known: Iterable[str], hint: str = "") -> Const:
        """Reports an unknown name, unless a line or file that could not be read may declare it."""
        self.checker.listener.missed(name.span, self, noun, known)
        if name.text in self.checker.excused or not self.checker.source.complete:
            return unknown(name.span)
        hint = self.checker.suggest(name.text, known) or hint
        return self.error(name.span, "unknown-name", f'there is no {noun} called "{name.text}"', hint)

    def find(self, name: tree.Name, sort: type[_Sort], noun: str, *forms: str) -> _Sort | None:
        """A declaration of one sort, and for routines of certain forms; or None, with the error reported."""

        def fits(declared: Declared | None) -> bool:
            return isinstance(declared, sort) and (not forms or declared.noun in forms)

        found = self.declared(name.text)
        self.note(name, found)
        if isinstance(found, sort) and fits(found):
            return found
        if found:
            self.error(name.span, "wrong-name", f'"{name.text}" is {a(found.noun)}, and {a(noun)} is needed here')
        else:
            self.missing(name, noun, (each.name for each in self.model.names.values() if fits(each)))
        return None


def unknown(span: Span) -> Const:
    return Const(span, UNKNOWN, None)


def a(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def where_is(span: Span, seen_from: Span) -> str:
    place = span.cell or f"line {span.line}"
    return place if span.file == seen_from.file else f"{place} of {span.file}"
