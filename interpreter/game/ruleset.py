"""The workings of a `Game`: a rule file, checked and compiled under one set of settings."""

import copy
import functools
import sys
import threading
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import attrs

from interpreter.diagnostics import Diagnostic, RulesError, Span, UsageError
from interpreter.engine.compiler.layout.coverage_sites import Site
from interpreter.engine.compiler.program import Program
from interpreter.engine.machine.state import memory
from interpreter.engine.machine.state.layout import Cell
from interpreter.game.seeds import seed_halves
from interpreter.language.checker.pipeline import check, check_question
from interpreter.language.flow.knowledge import Knowledge
from interpreter.language.model.declarations import Deck, DeckList, Option, Routine, Settings
from interpreter.language.model.goals import goal
from interpreter.language.model.nodes import Unseated
from interpreter.language.project.loader import Source
from interpreter.limits import LARGEST_NUMBER, Limits

_PYTHON_DEPTH = 6_000  # enough for the deepest nesting that the limits allow
_LARGEST_REMEMBERED = 1 << 16  # one huge game must not slow the start of all the others


@attrs.define
class _Room:
    """An empty state and log, as large as games have needed so far."""

    cells: "array[int]"
    log: "array[int]"


class Ruleset:
    def __init__(self, source: Source, settings: Settings, limits: Limits, covered: bool) -> None:
        for name, limit in attrs.asdict(limits).items():
            if type(limit) is not int or not 1 <= limit <= LARGEST_NUMBER:
                raise UsageError(f"the limit on {name} must be from 1 to {LARGEST_NUMBER:,}")
        self.source, self.settings, self.limits = source, settings, limits
        with deep_recursion():
            self._checker = check(source, settings)
            if self._checker.has_errors():
                raise RulesError(self._checker.diagnostics)
            self.model = self._checker.model
            self.program = Program(self.model, self.knowledge, covered)
        empty = memory.new_state(self.program.code, self.program.plan.fixed)
        empty[Cell.MAX_STEPS], empty[Cell.MAX_DEPTH], empty[Cell.MAX_CHOICES] = attrs.astuple(limits)
        empty[Cell.EDITION] = settings.edition
        self._empty, self._seated_decks = _Room(empty, memory.new_log()), list[int]()
        self.bots: dict[str, Any] = {}  # those that have been named, as the machine takes them
        self.trained: dict[str, Any] = {}  # `learned`, and those read from files
        self.input_plan: array[int] | None = None  # once a learned bot has needed it
        self.gains: int | None = None  # once `gains.py` has been asked
        self.seating: tuple[Ruleset, str, Sequence[int]] | None = None  # if it was made by `seated`
        self._questions: dict[str, Routine] = {}
        self._play = 0

    def seated(self, name: str, places: Sequence[int]) -> "Ruleset":
        """With each seat given the deck at its place in that option, which is `Unseated`. It shares the program."""
        option, given, seated = self.model.names[name], self.settings.options[name], copy.copy(self)
        assert isinstance(option, Option)
        option = attrs.evolve(option, value=tuple(option.value[at] for at in places))
        seated.model = attrs.evolve(self.model, names=self.model.names | {name: option}, by_sort={})
        seated.settings = self.settings.with_more(Settings(options={name: [given[at] for at in places]}))
        seated._seated_decks = [self.program.deck(deck) for deck in option.value]  # noqa: SLF001  (its own copy)
        seated.seating = self, name, places
        return seated

    @property
    def empty_log(self) -> "array[int]":
        return self._empty.log

    @property
    def files(self) -> list[Path]:
        """Its rule files and sheets, and the deck lists that its options are set to."""
        return [*self.source.paths, *(deck.file.resolve() for deck in self.model.deck_lists() if deck.file)]

    @functools.cached_property
    def lead(self) -> Routine | None:
        """The formula by which a player is ahead: `standing`, or else what is read from the endings."""
        return self.model.special("standing") or goal(self.model)

    @property
    def knowledge(self) -> Knowledge:
        return self._checker.knowledge

    @property
    def size(self) -> int:
        """Of what has been compiled so far."""
        return len(self.program.code)

    @property
    def sites(self) -> list[Site]:
        """Those that a covered game marks."""
        return list(self.program.plan.marks)

    def has_rivals(self) -> bool:
        """Whether the game can end with some players winning and others not."""
        self.compile_play()
        return self.program.has_rivals()

    def span_at(self, stopped_at: int) -> Span:
        """The line at which a record says that its game stopped."""
        return self.program.image.spans.get(stopped_at, self.model.span)

    def options(self) -> dict[str, Any]:
        """And the cells that the run set."""
        return self._with_cells({x: [self.model.plain(v, x.type) for v in x.value] for x in self.model.every(Option)})

    def _with_cells(self, values: dict[Option, list[Any]]) -> dict[str, Any]:
        cells = {name: change.value for name, change in self.model.changed_cells.items()}
        return {option.name: value if option.per_player else value[0] for option, value in values.items()} | cells

    def portable_options(self) -> dict[str, Any]:
        """The options and cells that the run set, with each deck list in place of its file."""

        def portable(option: Option, value: Any) -> Any:
            is_list = isinstance(value, Deck) and value.file
            return DeckList.of(value) if is_list else self.model.plain(value, option.type)

        asked = [option for option in self.model.every(Option) if option.name in self.settings.options]
        found = self._with_cells({option: [portable(option, value) for value in option.value] for option in asked})
        return found | {each.name: Unseated(found[each.name]) for each in asked if isinstance(each.value, Unseated)}

    def compile_play(self) -> int:
        """Gives where the game begins. Raises RulesError if the file has no `play:`, or is too big."""
        if not self._play:
            if self.model.play is None:
                message = 'this file has no "play:", so there is no game to play'
                hint = 'a game can take it in with "use"'
                raise RulesError([Diagnostic(self.model.span, "incomplete", message, hint)])
            self._play = self.entry_point(self.model.play)
        return self._play

    def entry_point(self, routine: Routine) -> int:
        with deep_recursion():
            return self.program.entry_point(routine)

    def question(self, expression: str, origin: str = "expression") -> Routine:
        """The expression as a formula, checked and compiled."""
        if expression not in self._questions:
            with deep_recursion():
                formula = check_question(self._checker, expression, origin)
            self.entry_point(formula)
            self._questions[expression] = formula
        return self._questions[expression]

    def empty_table(self, seed: int, routine: Routine | None = None) -> "array[int]":
        """A state that is about to run the routine, or else the game."""
        cells = self._empty.cells[:]
        for address, deck in enumerate(self._seated_decks, self.program.plan.seated_decks):
            cells[address] = deck
        cells[Cell.PC] = self.entry_point(routine) if routine else self._play or self.compile_play()
        cells[Cell.CHECKING] = not routine
        cells[Cell.SEED_LOW], cells[Cell.SEED_HIGH] = seed_halves(seed)
        return cells

    def make_room(self, cells: "array[int]", log: "array[int]") -> bool:
        """Grows what a state has stopped for; later games start with that room. False if it is past a limit."""
        if not memory.make_room(self.program.code, cells, log, self.program.image.roots):
            return False
        if len(cells) <= _LARGEST_REMEMBERED:
            empty = self._empty.cells[:]
            memory.grow_like(self.program.code, empty, cells, {})
            self._empty.cells = empty
        if len(self.empty_log) < len(log) <= _LARGEST_REMEMBERED:
            self._empty.log = memory.new_log(len(log))
        return True


@contextmanager
def deep_recursion() -> Iterator[None]:
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(max(before, _PYTHON_DEPTH))
    try:
        yield
    finally:
        # Another thread may be deep in a load of its own.
        if threading.active_count() == 1:
            sys.setrecursionlimit(before)
