"""A rule file, loaded under one set of settings."""

from __future__ import annotations

import os
import sys
import threading
from array import array
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import attrs

from interpreter.diagnostics import Diagnostic, RulesError, UsageError
from interpreter.engine.compiler.program import Program
from interpreter.engine.machine import memory
from interpreter.engine.machine.chance import fresh_seed, seed_halves
from interpreter.engine.machine.layout import (
    CHECKING,
    MANUAL,
    MAX_CHOICES,
    MAX_DEPTH,
    MAX_STEPS,
    PC,
    SEED_HIGH,
    SEED_LOW,
    WAITING,
)
from interpreter.game import legality
from interpreter.game.jobs import Seated
from interpreter.game.state import State
from interpreter.language.checker.pipeline import check, check_question, in_order
from interpreter.language.model.declarations import Option, Routine, Settings, Variant
from interpreter.language.project.loader import Source, find_rules, read_source
from interpreter.limits import LARGEST_NUMBER, Limits

PathName = str | os.PathLike[str]

_PYTHON_DEPTH = 6_000  # enough for the deepest nesting that the limits allow
_LARGEST_REMEMBERED = 1 << 16  # one huge game must not slow the start of all the others
_DEFAULT_LIMITS = Limits()


class Game:
    """Made by `load` or `loads`. Attributes that start with `_` are shared with the rest of this package."""

    def __init__(
        self, source: Source, settings: Settings, limits: Limits = _DEFAULT_LIMITS, *, covered: bool = False
    ) -> None:
        """A covered game marks the sites that it reaches. It plays the same, but cannot be narrated."""
        for name, limit in attrs.asdict(limits).items():
            if type(limit) is not int or not 1 <= limit <= LARGEST_NUMBER:
                raise UsageError(f"the limit on {name} must be from 1 to {LARGEST_NUMBER:,}")
        self._source, self._settings, self._limits = source, settings, limits
        with _deep_recursion():
            self._checker = check(source, settings)
            if self._checker.has_errors():
                raise RulesError(self._checker.diagnostics)
            self._model = self._checker.model
            self._program = Program(self._model, covered)
        self._empty = memory.new_state(self._program.code, self._program.plan.fixed)
        self._empty[MAX_STEPS], self._empty[MAX_DEPTH], self._empty[MAX_CHOICES] = attrs.astuple(limits)
        self._empty_log = memory.new_log()
        self._questions: dict[str, Routine] = {}
        self._seated: dict[str, Seated] = {}
        self._play_entrance = 0
        if errors := legality.errors(self):
            raise RulesError(in_order([*errors, *self._model.warnings], source))

    @property
    def title(self) -> str:
        return self._model.title

    @property
    def players(self) -> int:
        return self._model.seats

    @property
    def variants(self) -> tuple[str, ...]:
        """Those that are on."""
        return tuple(variant.name for variant in self._model.every(Variant) if variant.on)

    @property
    def options(self) -> dict[str, Any]:
        """The value of every option; a list, by seat, for one that is per player."""
        values = {each: [self._model.plain(v, each.type) for v in each.value] for each in self._model.every(Option)}
        return {option.name: value if option.per_player else value[0] for option, value in values.items()}

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        return tuple(self._model.warnings)

    def start(self, seed: int | None = None, chance: Literal["seeded", "manual"] = "seeded") -> State:
        """A new game, run up to its first choice. With no seed, one is drawn, and is in `state.seed`."""
        if chance not in ("seeded", "manual"):
            raise UsageError(f'chance is "seeded" or "manual", not {chance!r}')
        state = self._table(fresh_seed() if seed is None else seed)
        state._cells[MANUAL] = chance == "manual"
        state._advance(WAITING)
        return state

    def _table(self, seed: int, routine: Routine | None = None) -> State:
        """An empty table, about to run the routine, or else the game."""
        cells = self._empty[:]
        cells[PC], cells[CHECKING] = (
            self._entrance(routine) if routine else self._play_entrance or self._play(),
            not routine,
        )
        cells[SEED_LOW], cells[SEED_HIGH] = seed_halves(seed)
        return State(self, seed, cells, self._empty_log[:])

    def _play(self) -> int:
        if self._model.play is None:
            message = 'this file has no "play:", so there is no game to play'
            raise RulesError([Diagnostic(self._model.span, "incomplete", message, 'a game can take it in with "use"')])
        self._play_entrance = self._entrance(self._model.play)
        return self._play_entrance

    def _entrance(self, routine: Routine) -> int:
        with _deep_recursion():
            return self._program.entrance(routine)

    def _question(self, expression: str, origin: str = "expression") -> Routine:
        if expression not in self._questions:
            with _deep_recursion():
                formula = check_question(self._checker, expression, origin)
            self._entrance(formula)
            self._questions[expression] = formula
        return self._questions[expression]

    def _with(self, settings: Settings) -> Game:
        """The same rules, with further settings on top of these."""
        mine = self._settings
        players = mine.players if settings.players is None else settings.players
        merged = Settings(
            players, tuple(dict.fromkeys(mine.variants + settings.variants)), {**mine.options, **settings.options}
        )
        return self if merged == mine else Game(self._source, merged, self._limits)

    def _remember_size(self, cells: array[int], log: array[int]) -> None:
        """Later games start with the room that this one needed."""
        if len(cells) <= _LARGEST_REMEMBERED:
            empty = self._empty[:]
            memory.grow_like(self._program.code, empty, cells, {})
            self._empty = empty
        if len(self._empty_log) < len(log) <= _LARGEST_REMEMBERED:
            self._empty_log = memory.new_log(len(log))


def load(
    path: PathName,
    *,
    players: int | None = None,
    variants: Iterable[str] = (),
    options: Mapping[str, Any] | None = None,
    limits: Limits = _DEFAULT_LIMITS,
    allow: Iterable[PathName] = (),
) -> Game:
    """Loads a rule file, or a shipped ruleset by its bare name. It may read files in its own folder and in `allow`."""
    return _load(find_rules(path), None, players, variants, options, limits, allow)


def loads(
    text: str,
    *,
    players: int | None = None,
    variants: Iterable[str] = (),
    options: Mapping[str, Any] | None = None,
    limits: Limits = _DEFAULT_LIMITS,
    allow: Iterable[PathName] = (),
) -> Game:
    """Loads rules from text, as if from a file in the current folder."""
    return _load(Path("<text>"), text, players, variants, options, limits, allow)


def _load(
    path: Path,
    text: str | None,
    players: int | None,
    variants: Iterable[str],
    options: Mapping[str, Any] | None,
    limits: Limits,
    allow: Iterable[PathName],
) -> Game:
    settings = Settings(players, (variants,) if isinstance(variants, str) else tuple(variants), dict(options or {}))
    folders = [Path(allow)] if isinstance(allow, str | os.PathLike) else [Path(folder) for folder in allow]
    return Game(read_source(path, text=text, allow=folders), settings, limits)


@contextmanager
def _deep_recursion() -> Iterator[None]:
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(max(before, _PYTHON_DEPTH))
    try:
        yield
    finally:
        # Another thread may be deep in a load of its own.
        if threading.active_count() == 1:
            sys.setrecursionlimit(before)
