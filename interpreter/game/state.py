"""One game in progress."""

from __future__ import annotations

import operator
import weakref
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from interpreter.diagnostics import Span, located, printable
from interpreter.engine.machine.state.layout import WAITING, Cell
from interpreter.game.position import CHOOSING, Choices, Position
from interpreter.game.results import Choice, Failure, IllegalChoice, Result
from interpreter.game.seeds import fresh_seed
from interpreter.game.thinking import resampling
from interpreter.game.views import inspection

if TYPE_CHECKING:
    from interpreter.game.game import Game


class RuleFailure(Exception):
    """The rules broke while a game was being played."""

    def __init__(
        self, span: Span, id: str, message: str, chain: tuple[str, ...] = (), state: State | None = None
    ) -> None:
        super().__init__(span, id, message, chain)
        self.span, self.file, self.line = span, span.file, span.line
        self.id, self.message, self.chain = id, message, chain
        self.state = state  # as it stood when they broke

    def __str__(self) -> str:
        chain = "".join(f"\n      {link}" for link in self.chain)
        return located(self.span, f"failure[{self.id}]: {self.message}") + printable(chain)


class Origin(NamedTuple):
    """How a state came about, up to the picks that its position holds."""

    seed: int
    manual: bool
    resamplings: tuple[tuple[tuple[int, ...], int, int], ...] = ()  # of each: the picks before it, its seat, its seed


class State:
    """Made by `Game.start`."""

    __slots__ = ("_origin", "_position", "game", "seed")

    def __init__(self, game: Game, seed: int, position: Position, origin: Origin | None = None) -> None:
        self.game = game
        self.seed = seed
        self._position = position
        self._origin = origin

    @property
    def over(self) -> bool:
        return self._position.cells[Cell.STATUS] != CHOOSING

    @property
    def player(self) -> int | None:
        """The seat to choose, from 1; CHANCE where chance is manual; None once the game is over."""
        cells = self._position.cells
        return cells[Cell.PLAYER] if cells[Cell.STATUS] == CHOOSING else None

    @property
    def choices(self) -> Sequence[Choice]:
        position = self._position
        shown = position.shown() if position.shown else None
        if shown is None:
            cells = position.cells
            shown = Choices(position, cells[cells[Cell.OFFERS]] if cells[Cell.STATUS] == CHOOSING else 0)
            position.shown = weakref.ref(shown)
        return shown

    @property
    def question(self) -> str:
        """What the rules ask the chooser, with `asking`; "" if they do not."""
        return self._position.question()

    @property
    def result(self) -> Result | None:
        """None until the game is over, and after a rule failure."""
        return self._position.result(None)

    def choose(self, choice: int | str | Choice) -> None:
        """Takes an index into `choices`, a label, or one of `choices`."""
        position = self._position
        cells = position.cells
        if type(choice) is not int or cells[Cell.STATUS] != CHOOSING or not 0 <= choice < cells[cells[Cell.OFFERS]]:
            choice = index_of(self, choice)
        position.picks.append(choice)
        if not position.advance(choice):
            raise RuleFailure(*position.failure(), self)

    def copy(self) -> State:
        return State(self.game, self.seed, self._position.copy(), self._origin)

    __copy__ = copy

    def __deepcopy__(self, _: object) -> State:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        """It is played again, since its cells hold addresses that differ from one process to another."""
        if self._origin is None:
            raise TypeError("only a state that was played from Game.start can be pickled")
        return _played_again, (self.game, self._origin, self._position.picks[:])

    def view(self, seat: int) -> dict[str, Any]:
        """What that seat knows now, as JSON-ready data."""
        return self._position.view(self._position.seat(seat))

    def observations(self, seat: int) -> tuple[str, ...]:
        """All that the seat has seen so far: its information state."""
        return self._position.observations(self._position.seat(seat))

    def resample(self, seat: int, seed: int | None = None) -> State:
        """A state that this seat cannot tell from this one, with hidden things and future chance drawn afresh."""
        seed = fresh_seed() if seed is None else seed
        position, seat, origin = self._position, self._position.seat(seat), self._origin
        if origin:
            origin = origin._replace(resamplings=(*origin.resamplings, (tuple(position.picks), seat, seed)))
        world = resampling.resampled(position, seat, seed)
        if isinstance(world, Failure):
            raise RuleFailure(*world)
        return State(self.game, seed, world, origin)

    def evaluate(self, expression: str) -> Any:
        """Works out any expression, seeing everything."""
        formula = self._position.ruleset.question(expression)
        scratch = self._position.entering(formula)
        if not scratch.advance(WAITING):
            raise RuleFailure(*scratch.failure(), State(self.game, self.seed, scratch))
        assert formula.result
        return inspection.exported(scratch.ruleset.program, scratch.cells, scratch.answer, formula.result)


def _played_again(game: Game, origin: Origin, picks: Sequence[int]) -> State:
    def after(state: State, picks: Sequence[int]) -> State:
        with suppress(RuleFailure):
            for pick in picks:
                state.choose(pick)
        return state

    try:
        state = game.start(origin.seed, "manual" if origin.manual else "seeded")
    except RuleFailure as failure:
        assert failure.state
        state = failure.state
    for earlier, seat, seed in origin.resamplings:
        state = after(state, earlier).resample(seat, seed)
    return after(state, picks)


def position_of(state: State) -> Position:
    return state._position  # noqa: SLF001  (the one way to a state's workings)


def fault_of(state: State) -> RuleFailure | None:
    fault = position_of(state).fault()
    return fault and RuleFailure(*fault, state)


def index_of(state: State, choice: object) -> int:
    """Raises IllegalChoice unless it is on offer."""
    if state.over:
        raise IllegalChoice("the game is over")
    if isinstance(choice, str | Choice):
        label, labels = choice if isinstance(choice, str) else choice.label, [each.label for each in state.choices]
        if label in labels:
            return labels.index(label)
        position = position_of(state)
        if (index := inspection.reordered(position.ruleset.program, position.cells, labels, label)) is not None:
            return index
        offered = ", ".join(f'"{each}"' for each in labels[:30]) + ", …" * (len(labels) > 30)
        raise IllegalChoice(f'"{label}" is not on offer; the choices are {offered}')
    count = len(state.choices)
    if hasattr(choice, "__index__") and not isinstance(choice, bool) and 0 <= operator.index(choice) < count:
        return operator.index(choice)
    raise IllegalChoice(f"{choice!r} is not on offer; choose a label, or a number from 0 to {count - 1}")


def in_pass_of(state: State, seat: int) -> State | None:
    """See `Position.in_pass_of`. It is only for looking at, since the seats in it are out of order."""
    position = position_of(state).in_pass_of(seat)
    return State(state.game, state.seed, position) if position else None
