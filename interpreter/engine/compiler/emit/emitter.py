"""Writes the instructions of one routine, and keeps account of its registers and of the groups on its stack."""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import attrs

from interpreter import limits
from interpreter.diagnostics import Span
from interpreter.engine.compiler.layout.image import Image, too_big
from interpreter.engine.compiler.layout.state_plan import Plan
from interpreter.engine.compiler.optimise import facts
from interpreter.engine.compiler.optimise.optimizer import Optimizer
from interpreter.engine.compiler.optimise.switches import Optimisation
from interpreter.engine.machine.instructions.instruction_set import Op, Trait
from interpreter.engine.machine.state.layout import EMPTY, NOTHING, Frame, Held
from interpreter.language.flow.copies import Copies
from interpreter.language.flow.knowledge import Knowledge
from interpreter.language.model.calls import all_reached
from interpreter.language.model.declarations import Routine
from interpreter.language.model.nodes import Ending, Expr, Local, Stmt
from interpreter.language.model.types import Type

_LONGEST_STEP = 100  # instructions
_MAY_OFFER = (Op.OFFER, Op.CALL, Op.SHUFFLE)


@attrs.define(eq=False)
class Label:
    at: int = -1
    has_garbage: bool = False


@attrs.frozen
class Unit:
    """What all routines of one program share."""

    image: Image
    plan: Plan
    always: Routine | None
    turn: Routine | None  # each run of it is a turn; without one, each pass of `take turns` is
    knowledge: Knowledge
    copies: Copies
    on: Optimisation
    optimizer: Optimizer
    idle_optimizer: Optimizer  # for when no piece adjusts a formula
    inferrer: Optimizer  # what bots infer from the rules must not depend on which optimisations are on
    row_readers: facts.RowReaders = attrs.Factory(facts.RowReaders)
    reached: Callable[[Routine], set[Routine]] = attrs.Factory(lambda: functools.cache(all_reached))
    always_bits: dict[Routine, int] = attrs.Factory(dict)  # of `Cell.CHANGED`, for each line


Operand = int | Label


class Emitter:
    def __init__(self, unit: Unit, routine: Routine) -> None:
        self.unit, self.image, self.routine = unit, unit.image, routine
        self.constant = unit.image.constant
        self.registers: dict[Local, int] = {}
        self.arguments: list[int] = []  # the parameters as they were passed
        self.loops: list[tuple[Label, Label]] = []  # where `skip` and `stop` go
        self.answer: tuple[int, Label] | None = None  # where `give` goes if there are adjustments to add
        self.given = 0  # the register of the answer, in a rule that gives one
        self.in_menu = False
        self.is_veiled = False  # choices are made at once
        self.reserved: dict[Local, int] = {}  # registers for locals that outlive their block, in an `at once` loop
        self.turn_starts: dict[Stmt, int] = {}  # each with the register that holds the turn round it
        self.sources: dict[Local, Expr] = {}  # what each local is, or is one of
        self.on_the_table: set[Local] = set()  # groups of which that is known for every member
        self.hoisted: dict[Expr, int] = {}  # registers that are UNSET until these have been worked out
        self.held: list[tuple[int, int, int, int, int]] = []  # Held notes, counted from the routine's start
        self.is_pure = False  # so no zone changes while it runs, and a group may be the zone's own
        self.collects_garbage = True  # a formula with no loop leaves its groups for its return to drop
        self.has_garbage = False  # there may be groups above the floor
        self.allocations = 0
        self.size = self._free = Frame.LOCALS
        self._latest_notes: dict[tuple[int, ...], int] = {}  # among `held`
        self._last_offers = -1  # the latest instruction that may lead to a choice
        self._roots: list[tuple[int, bool]] = []
        self._words: list[Operand] = []
        self._spans: dict[int, Span] = {}
        self._callers: dict[int, Span] = {}
        self._endings: dict[int, Ending] = {}
        self._root_maps: dict[int, tuple[tuple[int, bool], ...]] = {}

    def uses(self, optimisation: Optimisation) -> bool:
        return optimisation in self.unit.on

    def register(self, count: int = 1) -> int:
        self._free += count
        self.size = max(self.size, self._free)
        return self._free - count

    def declare(self, local: Local) -> int:
        self.registers[local] = self.reserved.get(local) or self.register()
        return self.registers[local]

    @contextmanager
    def scope(self) -> Iterator[None]:
        free, roots = self._free, len(self._roots)
        yield
        self._free = free
        del self._roots[roots:]

    def emit(self, span: Span, op: Op, *operands: Operand) -> None:
        if len(self._spans) % _LONGEST_STEP == _LONGEST_STEP - 1:
            # Only loops and calls count as steps, so a long routine is given loops that go nowhere.
            self._spans[len(self._words)], onward = span, Label()
            self._words += (int(Op.LOOP), onward)
            self.place(onward)
        self._spans[len(self._words)] = span
        if op in _MAY_OFFER:
            self._last_offers = len(self._words)
        if Trait.MAY_GROW in op.traits:
            self._root_maps[len(self._words)] = tuple(self._roots)
        self._words += (int(op), *operands)
        if len(self._words) > limits.PROGRAM_CELLS:
            raise too_big(self.image.model)
        if Trait.ALLOCATES in op.traits:
            self.allocated()
        for operand in operands:
            if isinstance(operand, Label):
                operand.has_garbage |= self.has_garbage

    def result(self, span: Span, op: Op, *operands: Operand) -> int:
        register = self.register()
        self.emit(span, op, register, *operands)
        return register

    def holding(self, span: Span, number: int) -> int:
        """A new register."""
        return self.result(span, Op.COPY, self.constant(number))

    def no_value(self, of: Type) -> int:
        return self.constant(EMPTY if of.is_group else NOTHING)

    def call(self, span: Span, routine: int, arguments: Sequence[int], result: int) -> None:
        self.emit(span, Op.CALL, routine, len(arguments), *arguments, result)
        self._callers[len(self._words)] = span
        self._root_maps[len(self._words)] = tuple(self._roots)

    def note_ending(self, ending: Ending) -> None:
        """Of the instruction just written."""
        self._endings[next(reversed(self._spans))] = ending

    def place(self, label: Label) -> Label:
        label.at = len(self._words)
        self.has_garbage |= label.has_garbage
        return label

    @contextmanager
    def unless(self, span: Span, jump: Op, *operands: int) -> Iterator[None]:
        """The code within is passed over if this jump is taken."""
        passed = Label()
        self.emit(span, jump, *operands, passed)
        yield
        self.place(passed)

    def allocated(self) -> None:
        self.allocations += 1
        self.has_garbage = True

    def hold(self, register: int, of: Type) -> None:
        """From here to the end of the scope, this register's group must survive."""
        if of.is_group and (register, of.is_nested) not in self._roots:
            self._roots.append((register, of.is_nested))

    @contextmanager
    def singling_out(self, locals_: Iterable[Local], rest: tuple[int, int] | None = None) -> Iterator[None]:
        """Choices made from within this code must tell the pieces of these locals from their copies.

        For a loop's local, `rest` has the registers of the loop's group and count.
        """
        start, last_offers = len(self._words), self._last_offers
        yield
        for local in locals_:
            form = Held.GROUPS if local.type.is_nested else Held.GROUP if local.type.is_group else Held.PIECE
            held = (*(rest or (self.registers[local], form)), getattr(Held, self.unit.copies.followers(local).name))
            earlier = self._latest_notes.get(held)
            # One note serves for a run of lines with no choice between them, or a long rule would need millions.
            if earlier is not None and self.held[earlier][0] <= start and last_offers < self.held[earlier][1]:
                self.held[earlier] = (self.held[earlier][0], len(self._words), *held)
            else:
                self._latest_notes[held] = len(self.held)
                self.held.append((start, len(self._words), *held))

    def keep(self, span: Span) -> None:
        if self.collects_garbage and self.has_garbage:
            self.emit(span, Op.KEEP, len(self._roots), *(int(word) for root in self._roots for word in root))
            self.has_garbage = False

    def release(self, span: Span) -> None:
        if self.collects_garbage and self.has_garbage:
            self.emit(span, Op.RELEASE)
            self.has_garbage = False

    def _shorten_jumps(self) -> None:
        """A jump to a jump goes straight on, and a jump to a return is that return. All such jumps lead forwards."""
        words = self._words
        for at in range(len(words) - 1, 0, -1):
            label = words[at]
            if isinstance(label, Label) and at < label.at < len(words):
                if words[label.at] == Op.JUMP:
                    words[at] = words[label.at + 1]
                elif words[label.at] == Op.RETURN and at - 1 in self._spans and words[at - 1] == Op.JUMP:
                    words[at - 1 : at + 1] = words[label.at : label.at + 2]

    def finish(self) -> int:
        """Adds the instructions to the program, and gives the address of the first."""
        image = self.image
        start = len(image.words)
        if self.uses(Optimisation.FUSION):
            self._shorten_jumps()
        image.place([start + word.at if isinstance(word, Label) else int(word) for word in self._words])
        image.spans.update({start + at: span for at, span in self._spans.items()})
        image.callers.update({start + at: span for at, span in self._callers.items()})
        image.roots.update({start + at: roots for at, roots in self._root_maps.items()})
        image.endings.update({start + at: ending for at, ending in self._endings.items()})
        return start
