"""One game in progress."""

from __future__ import annotations

import operator
import weakref
from array import array
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, overload

import attrs

from interpreter.diagnostics import UsageError
from interpreter.engine.machine import memory
from interpreter.engine.machine.chance import fresh_seed
from interpreter.engine.machine.codes import Op, Outcome, Status
from interpreter.engine.machine.endings import END_SIZE
from interpreter.engine.machine.layout import (
    ENDED_AT,
    EV_DATA,
    EV_LENGTH,
    F_DEPTH,
    F_SCRATCH,
    FP,
    LAST_TOLD,
    LOG_END,
    LOG_HEADER_SIZE,
    MAX_CHOICES,
    MAX_DEPTH,
    OFFERS,
    OUTCOME,
    PAYOFFS,
    PC,
    PICK,
    PLAYER,
    STATUS,
    STEPS,
    WAITING,
    WINNERS,
)
from interpreter.engine.machine.runtime import ENGINE
from interpreter.game import failures, inspection, narration, resampling, views
from interpreter.game.log_reader import seats_in
from interpreter.game.results import Choice, IllegalChoice, Result, RuleFailure

if TYPE_CHECKING:
    from interpreter.game.game import Game

# Plain numbers, since `choose` is called millions of times and an enum's members are slow to reach.
_CHOOSING, _FAILED, _NEEDS_ROOM = int(Status.CHOOSING), int(Status.FAILED), int(Status.NEEDS_STACK)
_OUTCOMES: dict[int, Any] = {outcome: outcome.name.lower() for outcome in Outcome}


class Choices(Sequence[Choice]):
    """What is on offer at one choice. Labels are put into words only if someone looks at them."""

    __slots__ = ("__weakref__", "_count", "_items", "_state")

    def __init__(self, state: State, count: int) -> None:
        self._state: State | None = state
        self._count = count
        self._items: tuple[Choice, ...] = ()

    def _settle(self) -> tuple[Choice, ...]:
        if self._state is not None:
            self._items, self._state = self._state._labelled(), None
        return self._items

    def __len__(self) -> int:
        return self._count

    @overload
    def __getitem__(self, index: int) -> Choice: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Choice]: ...
    def __getitem__(self, index: int | slice) -> Choice | Sequence[Choice]:
        return self._settle()[index]

    def __iter__(self) -> Iterator[Choice]:
        return iter(self._settle())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Choices | tuple | list) and self._settle() == tuple(other)

    def __hash__(self) -> int:
        return hash(self._settle())

    def __repr__(self) -> str:
        return repr(list(self._settle()))


class State:
    """Made by `Game.start`. Attributes that start with `_` are shared with the rest of this package, and no further."""

    __slots__ = ("_beliefs", "_cells", "_labels", "_log", "_observed", "_picks", "_shown", "_told", "game", "seed")

    def __init__(self, game: Game, seed: int, cells: array[int], log: array[int]) -> None:
        self.game = game
        self.seed = seed
        self._cells = cells
        self._log = log
        self._picks: list[int] = []  # by players, and by chance where it is manual
        self._shown: weakref.ref[Choices] | None = None
        self._labels: tuple[Choice, ...] | None = None
        self._observed: dict[int, tuple[int, tuple[str, ...]]] = {}
        self._beliefs: dict[int, array[int]] = {}
        self._told: str | None = None  # only once resampled: the question or reason that the real log held

    @property
    def over(self) -> bool:
        return self._cells[STATUS] != _CHOOSING

    @property
    def player(self) -> int | None:
        """The seat to choose, from 1; CHANCE where chance is manual; None once the game is over."""
        return self._cells[PLAYER] if self._cells[STATUS] == _CHOOSING else None

    @property
    def choices(self) -> Sequence[Choice]:
        shown = self._shown() if self._shown else None
        if shown is None:
            cells = self._cells
            shown = Choices(self, cells[cells[OFFERS]] if cells[STATUS] == _CHOOSING else 0)
            self._shown = weakref.ref(shown)
        return shown

    @property
    def question(self) -> str:
        """What the rules ask the chooser, with `asking`; "" if they do not."""
        program, log = self.game._program, self._log
        told = log[LAST_TOLD]
        if self._told is not None and not self._picks and not self.over:
            return self._told
        if self.over or not told or told + log[told + EV_LENGTH] != log[LOG_END]:
            return ""
        is_question = program.image.meanings[log[told + EV_DATA]].role == "question"
        return failures.last_told(program, log, self.player or None) if is_question else ""

    @property
    def result(self) -> Result | None:
        """None until the game is over, and after a rule failure."""
        return self._result(None)

    def choose(self, choice: int | str | Choice) -> None:
        """Takes an index into `choices`, a label, or one of `choices`."""
        cells = self._cells
        if type(choice) is not int or cells[STATUS] != _CHOOSING or not 0 <= choice < cells[cells[OFFERS]]:
            choice = self._index_of(choice)
        self._picks.append(choice)
        self._advance(choice)

    def copy(self) -> State:
        twin = State(self.game, self.seed, self._cells[:], self._log[:])
        twin._picks, twin._labels, twin._observed = self._picks[:], self._labels, dict(self._observed)
        twin._beliefs, twin._told = {seat: belief[:] for seat, belief in self._beliefs.items()}, self._told
        return twin

    __copy__ = copy

    def __deepcopy__(self, _: object) -> State:
        return self.copy()

    def view(self, seat: int) -> dict[str, Any]:
        """What that seat knows now, as JSON-ready data."""
        return self._view(self._seat(seat))

    def observations(self, seat: int) -> tuple[str, ...]:
        """All that the seat has seen so far: its information state."""
        return self._observe(self._seat(seat))

    def resample(self, seat: int, seed: int | None = None) -> State:
        """A state that this seat cannot tell from this one, with hidden things and future chance drawn afresh."""
        return resampling.resampled(self, self._seat(seat), fresh_seed() if seed is None else seed)

    def evaluate(self, expression: str) -> Any:
        """Works out any expression, seeing everything."""
        formula, program = self.game._question(expression), self.game._program
        scratch = State(self.game, self.seed, self._cells[:], memory.new_log())
        cells = scratch._cells
        cells[PC], cells[STEPS] = program.entrance(formula), 0
        cells[MAX_DEPTH] = min(cells[MAX_DEPTH] + cells[cells[FP] + F_DEPTH], 2**31 - 1)
        scratch._advance(WAITING)
        assert formula.result
        return inspection.exported(program, cells, cells[cells[FP] + F_SCRATCH], formula.result)

    def _advance(self, pick: int) -> None:
        if self._shown is not None:
            shown, self._shown = self._shown(), None
            if shown is not None:
                shown._settle()
        self._labels = None
        status = ENGINE.run(self.game._program.code, self._cells, self._log, pick)
        if status >= _FAILED:
            self._recover(status)

    def _recover(self, status: int) -> None:
        program, cells, log = self.game._program, self._cells, self._log
        while status >= _NEEDS_ROOM and memory.make_room(program.code, cells, log, program.image.roots):
            self.game._remember_size(cells, log)
            status = ENGINE.run(program.code, cells, log, cells[PICK])
        if cells[STATUS] == _FAILED:
            raise self._failure()

    def _failure(self) -> RuleFailure:
        failure = failures.failure_of(self.game._program, self._cells, self._log)
        failure.state = self
        return failure

    def _fault(self) -> RuleFailure | None:
        """What went wrong in this game, if anything did; being cut off unfinished counts."""
        cells = self._cells
        if cells[STATUS] == Status.OVER and cells[OUTCOME] == Outcome.UNFINISHED:
            message = f"the game does not end: it is still going after {cells[MAX_CHOICES]:,} choices"
            return RuleFailure(self.game._program.image.spans[cells[ENDED_AT]], "unfinished", message, state=self)
        return self._failure() if cells[STATUS] == _FAILED else None

    def _labelled(self) -> tuple[Choice, ...]:
        if self._labels is None:
            self._labels = () if self.over else inspection.choices(self.game._program, self._cells)
        return self._labels

    def _index_of(self, choice: object) -> int:
        if self.over:
            raise IllegalChoice("the game is over")
        if isinstance(choice, str | Choice):
            label, labels = choice if isinstance(choice, str) else choice.label, [each.label for each in self.choices]
            if label in labels:
                return labels.index(label)
            offered = ", ".join(f'"{each}"' for each in labels[:30]) + ", …" * (len(labels) > 30)
            raise IllegalChoice(f'"{label}" is not on offer; the choices are {offered}')
        if (
            hasattr(choice, "__index__")
            and not isinstance(choice, bool)
            and 0 <= operator.index(choice) < len(self.choices)
        ):
            return operator.index(choice)
        raise IllegalChoice(
            f"{choice!r} is not on offer; choose a label, or a number from 0 to {len(self.choices) - 1}"
        )

    def _seat(self, seat: int) -> int:
        if isinstance(seat, bool) or seat not in range(1, self.game.players + 1):
            raise UsageError(f"there is no seat {seat!r}; the seats are 1 to {self.game.players}")
        return int(seat)

    def _observe(self, seat: int) -> tuple[str, ...]:
        start, lines = self._observed.get(seat, (LOG_HEADER_SIZE, (f"You are Player {seat}",)))
        lines += tuple(line.text for line in self._lines(seat, start))
        self._observed[seat] = self._log[LOG_END], lines
        return lines

    def _lines(self, seat: int | None, start: int = LOG_HEADER_SIZE) -> Iterator[narration.Line]:
        return narration.narrate(self.game._program, self._log, seat, start)

    def _result(self, seat: int | None) -> Result | None:
        cells, program = self._cells, self.game._program
        if cells[STATUS] != Status.OVER:
            return None
        ended, reason = cells[ENDED_AT], f"it passed {cells[MAX_CHOICES]:,} choices"
        if self._told is not None and not self._picks:
            reason = self._told
        elif program.code[ended] == Op.END:
            has_reason = program.code[ended + END_SIZE - 1] != 0
            reason = failures.last_told(program, self._log, seat) if has_reason else program.image.spans[ended].text
        payoffs = {each: cells[PAYOFFS + each] for each in range(1, self.game.players + 1)}
        return Result(_OUTCOMES[cells[OUTCOME]], seats_in(cells[WINNERS]), payoffs, reason)

    def _view(self, seat: int | None, pointing: bool = False) -> dict[str, Any]:
        """With no seat, the designer's view of everything."""
        result, is_asked = self._result(seat), seat is None or seat == self.player
        ending = result and attrs.asdict(result) | {
            "winners": list(result.winners),
            "payoffs": list(result.payoffs.values()),
        }
        return {
            "seat": seat,
            "player": self.player,
            **views.table(self.game._program, self._cells, seat, pointing and is_asked and not self.over),
            "question": self.question if is_asked else "",
            "choices": [choice.label for choice in self.choices] if is_asked else [],
            "result": ending,
        }
