"""What the parts of the checker share: the model so far, the errors, and the locals in reach."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import TypeVar

import attrs

from interpreter import limits
from interpreter.diagnostics import Diagnostic, RulesError, Span, closest, did_you_mean
from interpreter.language.checker import hints
from interpreter.language.flow.knowledge import Knowledge
from interpreter.language.model.declarations import Deck, Declared, Field, Model, Routine, Row, Zone
from interpreter.language.model.nodes import Bind, Const, Lasting, Local, ReturnValue
from interpreter.language.model.types import UNKNOWN, Type
from interpreter.language.project.loader import Source
from interpreter.language.syntax import tree
from interpreter.support.english import a

_Sort = TypeVar("_Sort", bound=Declared)
_SUGGESTION_LETTERS = 500_000  # each suggestion compares with every name, so a file that is all errors gets no more
_WORK_OF_AN_ERROR = 50
_MOST_PASSES = 10


class EditorListener:
    """How an editor learns what each name means. A body that is checked again is heard again, with new locals."""

    def meant(self, span: Span, meaning: Declared | Local) -> None:
        """A use of a name, or the place where a local gets one."""

    def missed(self, span: Span, scope: Scope, noun: str, known: Iterable[str]) -> None:
        """An unknown name, with those that would have done."""


@attrs.define(eq=False)
class Checker:
    source: Source
    model: Model
    listener: EditorListener
    diagnostics: list[Diagnostic] = attrs.Factory(list)
    warnings: list[Diagnostic] = attrs.Factory(list)  # apart until the end, so that `has_errors` is quick
    excused: set[str] = attrs.Factory(set)  # names that a broken line may declare
    rows_complete: bool = True
    used: set[Declared] = attrs.Factory(set)
    changed: set[Declared] = attrs.Factory(set)  # the tracks that some line sets, which is not yet a use of them
    sideboards: dict[Deck | None, Deck] = attrs.Factory(dict)  # each as a deck; under None, the empty one
    # Checks a routine's body, and can do so again.
    bodies: dict[Routine, Callable[[Scope], None]] = attrs.Factory(dict)
    scopes: dict[Routine, Scope] = attrs.Factory(dict)  # from the latest check of each
    replaced: set[tuple[Row, Field]] = attrs.Factory(set)  # the cells that a `set` line or the run changes
    recursive: bool = False
    depth: int = 0
    work: int = 0
    _compared: int = 0  # letters, for suggestions
    _faults: set[tuple[Span, str]] = attrs.Factory(set)
    knowledge: Knowledge = attrs.Factory(lambda self: Knowledge(self.model), takes_self=True)  # ask it only at the end

    def spend(self, span: Span, work: int) -> None:
        """A unit is about one word of a rule or one cell of a row. `each` and reuse can multiply a small file's."""
        self.work += work
        if self.work > limits.CHECKING_WORK:
            message = (
                f"with all that is repeated, this game has more than {limits.CHECKING_WORK:,} words, cells and pieces"
            )
            raise past_limit(span, message)

    def error(self, span: Span, id: str, message: str, hint: str = "") -> None:
        self.diagnostics.append(self.counted_error(span, id, message, hint))

    def report(self, problems: Iterable[Diagnostic]) -> None:
        """Takes in the parser's errors."""
        for each in problems:
            self.error(each.span, each.id, each.message, each.hint)

    def counted_error(self, span: Span, id: str, message: str, hint: str) -> Diagnostic:
        self.spend(span, _WORK_OF_AN_ERROR)
        self._faults.add((span, message))
        if len(self._faults) > limits.SYNTAX_ERRORS:
            message = f"there are more than {limits.SYNTAX_ERRORS} errors, so the rest was not checked"
            raise RulesError([Diagnostic(span, "too-many-errors", message)])
        return Diagnostic(span, id, message, hint)

    def check_name(self, span: Span, name: str) -> None:
        if len(name) > limits.NAME_LENGTH:
            raise past_limit(span, f"a name may have at most {limits.NAME_LENGTH} characters")

    def check_text(self, span: Span, text: str) -> None:
        if len(text) > limits.TEXT_LENGTH:
            raise past_limit(span, f"a text may have at most {limits.TEXT_LENGTH:,} characters")

    def start_afresh(self) -> None:
        """Each question that a run asks has the limits to itself."""
        self.work = self._compared = 0
        self._faults.clear()

    def warn(self, span: Span, id: str, message: str, hint: str = "") -> None:
        self.warnings.append(Diagnostic(span, id, message, hint, "warning"))

    def has_errors(self) -> bool:
        return any(each.severity == "error" for each in chain(self.source.diagnostics, self.diagnostics))

    def would_know_piece(self, name: str) -> bool:
        """False if the piece may be in a row or file that could not be read."""
        return self.rows_complete and self.source.complete and name not in self.excused

    def may_lack_declarations(self) -> bool:
        """Whether a zone or the like may be missing or unknown, through an error that has been reported."""
        unknown = (zone.type.is_unknown or (zone.per and zone.per.key.is_unknown) for zone in self.model.every(Zone))
        return bool(self.excused) or not self.source.complete or any(unknown)

    def closest(self, word: str, known: Iterable[str], likeness: float = 0.6) -> str:
        if self._compared > _SUGGESTION_LETTERS:
            return ""
        names = [name for name in known if len(name) <= 3 * len(word)]  # a longer one is never close
        self._compared += sum(map(len, names))
        return closest(word, names, likeness) if self._compared <= _SUGGESTION_LETTERS else ""

    def suggest(self, word: str, known: Iterable[str]) -> str:
        close = self.closest(word, known)
        return did_you_mean(word, [close]) if close else ""

    def constant_scope(self) -> Scope:
        return Scope(self, None, diagnostics=self.diagnostics)

    def check_body(self, routine: Routine, outer: Scope | None = None) -> Scope:
        """A local that starts as `nothing` or `[]` takes its type from a later line, so this may take several goes."""
        settled = outer.settled if outer else {}
        for _ in range(_MOST_PASSES):
            scope = self.scopes[routine] = Scope(self, routine, outer=outer, settled=settled)
            before = dict(settled)
            self.bodies[routine](scope)
            self.spend(routine.span, 1 + len(before) // 100)
            if settled == before:
                scope.refuse_unrun()
                return scope
        raise past_limit(routine.span, "too many locals here start as nothing and take their types from each other")

    def result_of(self, formula: Routine) -> Type:
        if formula not in self.scopes:
            self.check_body(formula)
        result = formula.gives or UNKNOWN
        self.recursive |= result.is_unknown
        return result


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
    returns: list[ReturnValue] = attrs.Factory(list)
    lastings: list[Lasting] = attrs.Factory(list)
    ended: set[str] = attrs.Factory(set)  # the locals of blocks that are over
    excused: set[str] = attrs.Factory(set)  # unknown names that have had their one error
    so_far: Local | None = None  # in an `adjust`
    remembered: list[Bind] = attrs.Factory(list)  # each `was` of an `after` hook
    unrun: dict[Span, str] = attrs.Factory(dict)  # rules that are used as values, until each has a line to run in
    loops: int = 0
    locals: int = 0  # in this block and those round it, hidden ones too

    @property
    def model(self) -> Model:
        return self.checker.model

    def error(self, span: Span, id: str, message: str, hint: str = "") -> Const:
        self.diagnostics.append(self.checker.counted_error(span, id, message, hint))
        return unknown(span)

    def refuse_unrun(self) -> None:
        """After another error, they may only have been dropped with it."""
        for span, name in () if self.diagnostics else self.unrun.items():
            message = f'"{name}" is a rule, and cannot run in a test that is worked out again and again'
            hint = f'run it in a line of its own, as in "let answer = {span.text}"; or make it a formula'
            self.error(span, "side-effect", message, hint)

    @contextmanager
    def level(self) -> Iterator[None]:
        self.levels.append({})
        self.checker.depth += 1
        locals_before = self.locals
        try:
            yield
        finally:
            self.checker.depth -= 1
            self.locals = locals_before
            self.ended.update(self.levels.pop())

    def declare(self, name: str, of: Type) -> Local:
        self.locals += 1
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

    def would_know(self, name: str) -> bool:
        return name not in self.excused and name not in self.checker.excused and self.checker.source.complete

    def missing(self, name: tree.Name, noun: str, known: Iterable[str], hint: str = "") -> Const:
        """Reports an unknown name, unless a line or file that could not be read may declare it."""
        self.checker.listener.missed(name.span, self, noun, known)
        self.checker.spend(name.span, len(self.model.names) // 20)
        if not self.would_know(name.text):
            return unknown(name.span)
        hint = hint or self.checker.suggest(name.text, known)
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
            message = f'"{name.text}" is {a(found.noun)}, and {a(noun)} is needed here'
            self.error(name.span, "wrong-name", message, hints.for_wrong_name(found, noun))
        elif noun == "rule" and name.text.lower() == "skip":
            self.error(name.span, "wrong-name", 'a local called "skip" hides this statement', "give it another name")
        else:
            known = (each.name for each in self.model.names.values() if fits(each))
            self.missing(name, noun, known, hints.for_unknown_call(name.text) if noun == "rule" else "")
        return None


def past_limit(span: Span, message: str, hint: str = "") -> RulesError:
    """Raising this ends the check."""
    return RulesError([Diagnostic(span, "limit", message, hint)])


def unknown(span: Span) -> Const:
    return Const(span, UNKNOWN, None)
