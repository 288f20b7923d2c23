"""A compiled game. Routines are compiled when something first asks to enter them, and are added at the end."""

import threading
from array import array

from interpreter.engine.compiler.emit import choices, routines
from interpreter.engine.compiler.emit.emitter import Emitter, Label, Unit
from interpreter.engine.compiler.layout.coverage_sites import all_sites
from interpreter.engine.compiler.layout.image import Image
from interpreter.engine.compiler.layout.state_plan import Plan
from interpreter.engine.compiler.optimise import always
from interpreter.engine.compiler.optimise.optimizer import Optimizer
from interpreter.engine.compiler.optimise.switches import ALL, Optimisation, switched_on
from interpreter.engine.machine.instructions.instruction_set import Op
from interpreter.engine.machine.state.layout import Cell, Code, Frame, Ordering, ZonePlan
from interpreter.language.flow.copies import Copies
from interpreter.language.flow.knowledge import Knowledge
from interpreter.language.model.calls import reached
from interpreter.language.model.declarations import Deck, Model, Routine
from interpreter.language.model.nodes import Loop, statements_in


class Program:
    def __init__(self, model: Model, knowledge: Knowledge, covered: bool = False) -> None:
        self.model, self.knowledge = model, knowledge
        self.rows = list(model.rows.values())
        self.image = Image(model)
        self.plan = Plan(self.image, all_sites(model) if covered else ())
        checks = tuple(check for routine in model.always for check in routine.body)
        all_lines = Routine("always", model.always[0].span, "always", body=checks) if checks else None
        on = switched_on()
        optimizer = Optimizer(on, covered)
        optimizers = optimizer, Optimizer(on, covered, optimizer), optimizer if on == ALL else Optimizer(ALL, covered)
        turn, has_turns = _turns(model)
        self._unit = Unit(self.image, self.plan, all_lines, turn, knowledge, Copies(model, knowledge), on, *optimizers)
        self.image.words[Code.COUNTS_TURNS] = has_turns
        self.image.words[Code.MERGES_RUNS] = int(Optimisation.COPIES in on)
        if Optimisation.ALWAYS in on:
            self._unit.always_bits.update(always.watch(model, self.plan, self.image.words))
        self._entry_points: dict[Routine, int] = {}
        self._lock = threading.Lock()
        self.leaving = 0  # where to go on in order to leave the game that an example is playing
        self.code = array("i", self.image.words)

    def entry_point(self, routine: Routine) -> int:
        """Where to start in order to run a routine, with ARGUMENT if it takes one, and halt with its result."""
        with self._lock:
            if routine not in self._entry_points:
                if routine.form in ("play", "example"):
                    if not self.leaving:
                        for zone, ordering in self._unit.copies.study_game().items():
                            cell = self.plan.plans[zone] + ZonePlan.ORDERING
                            self.image.words[cell] = getattr(Ordering, ordering.name)
                        self._write_finish()
                    self._unit.copies.study([routine])
                out, span = Emitter(self._unit, routine), routine.span
                out.emit(span, Op.LOAD, Frame.SCRATCH, out.constant(Cell.ARGUMENT))
                out.call(
                    span,
                    out.constant(self.image.routine(routine)),
                    [Frame.SCRATCH] * len(routine.parameters),
                    Frame.SCRATCH,
                )
                out.emit(span, Op.HALT)
                start = out.finish()
                while self.image.unwritten:
                    routines.write(self._unit, self.image.unwritten.pop())
                # A new array, since another thread may be running on the old one.
                self.code = array("i", self.image.words)
                self._entry_points[routine] = start
            return self._entry_points[routine]

    def constants(self, words: list[int]) -> int:
        """Adds a group to the program, and gives its address."""
        with self._lock:
            address = self.image.group(words)
            self.code = array("i", self.image.words)
            return address

    def deck(self, deck: Deck) -> int:
        """The address of the group of its listings."""
        with self._lock:
            address = self.image.encode(deck)
            if len(self.code) < len(self.image.words):
                self.code = array("i", self.image.words)
            return address

    def has_rivals(self) -> bool:
        """Whether the game can end with some players winning and others not. It must have been compiled."""
        with self._lock:
            return self.model.seats > 1 and any(each.verb in ("wins", "loses") for each in self.image.endings.values())

    def _write_finish(self) -> None:
        """What runs once there is a result: in whichever frame that was, so its only register is the scratch one."""
        model, image = self.model, self.image
        span, payoff = model.span, model.special("payoff")
        out, leaving = Emitter(self._unit, Routine("the end", span, "always")), Label()
        out.emit(span, Op.LOAD, Frame.SCRATCH, out.constant(Cell.CHECKING))
        out.emit(span, Op.JUMP_EQUAL, Frame.SCRATCH, out.constant(0), leaving)
        choices.check_always(out, span)
        for seat in range(1, model.seats + 1) if payoff else ():
            assert payoff
            out.call(span, out.constant(image.routine(payoff)), [out.constant(seat)], Frame.SCRATCH)
            out.emit(payoff.span, Op.ADD, Frame.SCRATCH, Frame.SCRATCH, out.constant(0))  # fails on `nothing`
            out.emit(span, Op.POKE, Cell.PAYOFFS + seat, Frame.SCRATCH)
        out.place(leaving)
        out.emit(span, Op.GAME_OVER)
        start = image.words[Code.FINISH] = out.finish()
        self.leaving = start + leaving.at


def _turns(model: Model) -> tuple[Routine | None, bool]:
    """The rule or phase that is called "turn"; and whether the game has turns, by that or by `take turns`."""
    played = reached([model.play], through_hooks=True)
    named = (each for each in model.every(Routine) if each.name.lower() == "turn" and each.form != "formula")
    turn = next((each for each in named if each in played), None)
    lines = (line for each in played for line in statements_in(each.body))
    return turn, bool(turn) or any(isinstance(line, Loop) and line.form == "turns" for line in lines)
