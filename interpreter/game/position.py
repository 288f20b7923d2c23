"""The workings of a `State`: the machine's arrays for one game in progress, and what can be read from them."""

from __future__ import annotations

import weakref
from array import array
from collections.abc import Iterator, Sequence
from typing import Any, overload

import attrs

from interpreter.diagnostics import Span, UsageError
from interpreter.engine.machine.instructions import at_once
from interpreter.engine.machine.state import memory
from interpreter.engine.machine.state.codes import Outcome, Status
from interpreter.engine.machine.state.event_layout import EventAt, Told
from interpreter.engine.machine.state.layout import NOTHING, WAITING, Cell, Code, Frame, Log, Piece
from interpreter.engine.native.runtime import RUNTIME
from interpreter.game import failures
from interpreter.game.results import Choice, Failure, Result
from interpreter.game.ruleset import Ruleset
from interpreter.game.story import endings, narration, storytelling
from interpreter.game.story.log_reader import seats_in
from interpreter.game.views import inspection, views
from interpreter.game.views.pointing import pointers
from interpreter.language.model.declarations import Routine, Row

# Plain numbers, since a game is stepped millions of times and an enum's members are slow to reach.
CHOOSING, _FAILED, _NEEDS_ROOM = int(Status.CHOOSING), int(Status.FAILED), int(Status.NEEDS_STACK)
_OUTCOMES: dict[int, Any] = {outcome: outcome.name.lower() for outcome in Outcome}


class Choices(Sequence[Choice]):
    """What is on offer at one choice. Labels are put into words only if someone looks at them."""

    __slots__ = ("__weakref__", "_count", "_items", "_position")

    def __init__(self, position: Position, count: int) -> None:
        self._position: Position | None = position
        self._count = count
        self._items: tuple[Choice, ...] = ()

    def settle(self) -> tuple[Choice, ...]:
        if self._position is not None:
            self._items, self._position = self._position.labelled(), None
        return self._items

    def __len__(self) -> int:
        return self._count

    @overload
    def __getitem__(self, index: int) -> Choice: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Choice]: ...
    def __getitem__(self, index: int | slice) -> Choice | Sequence[Choice]:
        return self.settle()[index]

    def __iter__(self) -> Iterator[Choice]:
        return iter(self.settle())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Choices | tuple | list) and self.settle() == tuple(other)

    def __hash__(self) -> int:
        return hash(self.settle())

    def __repr__(self) -> str:
        return repr(list(self.settle()))


class Position:
    """Where a method takes a seat, None is the designer, who sees everything."""

    __slots__ = (
        "_labels", "beliefs", "cells", "guesses", "log", "memories", "observed", "past", "picks", "ruleset", "shown",
        "told",
    )  # fmt: skip

    def __init__(self, ruleset: Ruleset, cells: array[int], log: array[int]) -> None:
        self.ruleset = ruleset
        self.cells = cells
        self.log = log
        self.picks: list[int] = []  # by players, and by chance where it is manual
        self.shown: weakref.ref[Choices] | None = None
        self.observed: dict[int, tuple[int, tuple[str, ...]]] = {}
        self.beliefs: dict[int, array[int]] = {}
        self.guesses: dict[tuple[int, int], array[int]] = {}  # by seat and mode; each is replaced, never changed
        # Once resampled: the log of a game that could have led to where this log begins, or None if there is none.
        self.past: Sequence[int] | None = ()
        self.memories: array[int] | None = None  # once a learned bot has needed them
        self.told: str | None = None  # only once resampled: the question or reason that the real log held
        self._labels: tuple[Choice, ...] | None = None

    def copy(self) -> Position:
        twin = Position(self.ruleset, self.cells[:], self.log[:])
        twin.picks, twin._labels, twin.observed = self.picks[:], self._labels, dict(self.observed)
        twin.beliefs, twin.told = {seat: belief[:] for seat, belief in self.beliefs.items()}, self.told
        twin.guesses, twin.past = dict(self.guesses), self.past
        twin.memories = self.memories and self.memories[:]
        return twin

    def history(self) -> array[int]:
        """The log from the start of the game."""
        if not self.past:
            return self.log
        whole, shift = array("i", self.past), self.past[Log.END] - Log.HEADER_SIZE
        whole[self.past[Log.END] :] = self.log[Log.HEADER_SIZE : self.log[Log.END]]
        whole[Log.END] = whole[Log.SIZE] = len(whole)
        if self.log[Log.LAST_TOLD]:
            whole[Log.LAST_TOLD] = self.log[Log.LAST_TOLD] + shift
        return whole

    @property
    def player(self) -> int | None:
        return self.cells[Cell.PLAYER] if self.cells[Cell.STATUS] == CHOOSING else None

    @property
    def choices_so_far(self) -> int:
        """By players."""
        return self.cells[Cell.CHOICES]

    @property
    def turn_mark(self) -> int:
        """It changes as a turn begins: by the rules' own count, or else with the player who chooses."""
        return self.cells[Cell.TURNS if self.ruleset.program.code[Code.COUNTS_TURNS] else Cell.PLAYER]

    @property
    def choice_key(self) -> int:
        """What a bot draws its random numbers by."""
        return at_once.choice_key(self.cells)

    @property
    def own_pass(self) -> tuple[int, int] | None:
        """While players choose at once: the same for all of one player's picks."""
        return (self.cells[Cell.PLAYER], self.cells[Cell.CHOICES_BEFORE]) if self.cells[Cell.AT_ONCE] else None

    def in_pass_of(self, seat: int) -> Position | None:
        """While players choose at once: a copy at that seat's choice, if it has one still to come."""
        if not (self.player and self.cells[Cell.AT_ONCE]):
            return None
        twin, is_sound = self.copy(), True
        if seat != self.player and self.cells[Cell.UNASKED] >> seat & 1:
            is_sound = not at_once.undo_other_passes(twin.cells, seat) or twin.advance(WAITING)
            while is_sound and twin.player and at_once.make_way_for(self.ruleset.program.code, twin.cells, seat):
                is_sound = twin.advance(WAITING)
        return twin if is_sound and twin.own_pass == (seat, self.cells[Cell.CHOICES_BEFORE]) else None

    def choices_known_to(self, seat: int) -> int:
        """By players. While they choose at once, each knows only of their own."""
        if not self.cells[Cell.AT_ONCE]:
            return self.cells[Cell.CHOICES]
        return at_once.choices_seen(self.cells) if seat == self.player else self.cells[Cell.CHOICES_BEFORE]

    def advance(self, pick: int) -> bool:
        """Runs to the next stop. False if the rules broke."""
        if self.shown is not None:
            shown, self.shown = self.shown(), None
            if shown is not None:
                shown.settle()
        self._labels = None
        status = RUNTIME.run(self.ruleset.program.code, self.cells, self.log, pick)
        if status < _FAILED:
            return True
        while status >= _NEEDS_ROOM and self.ruleset.make_room(self.cells, self.log):
            status = RUNTIME.run(self.ruleset.program.code, self.cells, self.log, self.cells[Cell.PICK])
        return self.cells[Cell.STATUS] != _FAILED

    def entering(self, formula: Routine) -> Position:
        """A copy that is about to work out a formula, and will then hold its `answer`."""
        cells = self.cells[:]
        cells[Cell.PC], cells[Cell.STEPS] = self.ruleset.entry_point(formula), 0
        cells[Cell.MAX_DEPTH] = min(cells[Cell.MAX_DEPTH] + cells[cells[Cell.FP] + Frame.DEPTH], 2**31 - 1)
        return Position(self.ruleset, cells, memory.new_log())

    @property
    def answer(self) -> int:
        return self.cells[self.cells[Cell.FP] + Frame.SCRATCH]

    def failure(self) -> Failure:
        return failures.failure_of(self.ruleset.program, self.cells, self.log)

    def fault(self) -> Failure | None:
        """What went wrong in this game, if anything did; being cut off unfinished counts."""
        cells = self.cells
        if cells[Cell.STATUS] == Status.OVER and cells[Cell.OUTCOME] == Outcome.UNFINISHED:
            message = f"the game does not end: it is still going after {cells[Cell.MAX_CHOICES]:,} choices"
            return Failure(self.ruleset.program.image.spans[cells[Cell.ENDED_AT]], "unfinished", message)
        return self.failure() if cells[Cell.STATUS] == _FAILED else None

    def running(self) -> list[tuple[Routine, Span]]:
        """The routines under way, from the innermost out, with the line that each is at."""
        return [(routine, span) for _, routine, span in failures.call_stack(self.ruleset.program, self.cells)]

    def labelled(self) -> tuple[Choice, ...]:
        if self._labels is None:
            self._labels = () if self.player is None else inspection.choices(self.ruleset.program, self.cells)
        return self._labels

    def seat(self, seat: int) -> int:
        """Raises UsageError unless there is such a seat."""
        if isinstance(seat, bool) or seat not in range(1, self.ruleset.model.seats + 1):
            raise UsageError(f"there is no seat {seat!r}; the seats are 1 to {self.ruleset.model.seats}")
        return int(seat)

    def rows_on_table(self) -> list[Row]:
        """One for each piece. No piece is ever destroyed, so these are all that the game has made."""
        code, rows = self.ruleset.program.code, self.ruleset.program.rows
        found = self.cells[code[Code.PIECES] + Piece.ROW : self.cells[Cell.PIECES_END] : code[Code.PIECE_SIZE]]
        return [rows[row] for row in found if 0 <= row < len(rows)]  # the others are lasting effects

    def question(self) -> str:
        program, log, told = self.ruleset.program, self.log, self.log[Log.LAST_TOLD]
        if self.player is not None and self.told is not None and not self.picks:
            return self.told
        if self.player is None or not told or told + log[told + EventAt.LENGTH] != log[Log.END]:
            return ""
        is_question = program.image.meanings[log[told + Told.NOTE]].role == "question"
        return failures.last_told(program, log, self.player or None) if is_question else ""

    def observations(self, seat: int) -> tuple[str, ...]:
        start, lines = self.observed.get(seat, (Log.HEADER_SIZE, (f"You are Player {seat}",)))
        lines += tuple(line.text for line in self.lines(seat, start))
        self.observed[seat] = self.log[Log.END], lines
        return lines

    def lines(self, seat: int | None, start: int = Log.HEADER_SIZE) -> Iterator[narration.Line]:
        return narration.narrate(self.ruleset.program, self.log, seat, start)

    def story(self, seat: int | None, detail: bool = False, start: int = Log.HEADER_SIZE) -> Iterator[narration.Line]:
        """As a person would tell it, unless every `detail` is wanted."""
        return (narration.narrate if detail else storytelling.tell)(self.ruleset.program, self.log, seat, start)

    @property
    def log_end(self) -> int:
        return self.log[Log.END]

    def _work_out(self, formula: Routine, argument: int) -> int:
        scratch = self.entering(formula)
        scratch.cells[Cell.ARGUMENT] = argument
        return scratch.answer if scratch.advance(WAITING) else NOTHING

    def result(self, seat: int | None) -> Result | None:
        cells, program = self.cells, self.ruleset.program
        if cells[Cell.STATUS] != Status.OVER:
            return None
        reason = f"it passed {cells[Cell.MAX_CHOICES]:,} choices"
        if self.told is not None and not self.picks:
            reason = self.told
        elif cells[Cell.ENDED_AT] in program.image.endings:
            reason = endings.reason(program, self.log, cells[Cell.ENDED_AT], seat)
        payoffs = {each: cells[Cell.PAYOFFS + each] for each in range(1, program.model.seats + 1)}
        return Result(_OUTCOMES[cells[Cell.OUTCOME]], seats_in(cells[Cell.WINNERS]), payoffs, reason)

    def numbers(self) -> dict[tuple[str, int], int]:
        """By label and by seat, or 0: what is on display, the tracks, and how full the players' zones are."""
        return views.numbers(self.ruleset.program, self.cells, self._work_out)

    def view(self, seat: int | None, pointing: bool = False, tidy: bool = False, shown: bool = True) -> dict[str, Any]:
        result, is_asked = self.result(seat), seat is None or seat == self.player
        question, work_out = self.question() if is_asked else "", self._work_out if shown else None
        marks = None
        if pointing and self.player is not None:
            marks = pointers(self.ruleset.program, self.cells, self.log, question, is_asked)
        lists = result and {"winners": list(result.winners), "payoffs": list(result.payoffs.values())}
        return {
            "seat": seat,
            "player": self.player,
            **views.table(self.ruleset.program, self.cells, seat, work_out, marks, tidy),
            "question": question,
            "choices": [choice.label for choice in self.labelled()] if is_asked else [],
            "result": attrs.asdict(result) | lists if result and lists else None,
        }
