"""Reads routines as they call each other, once for each way in which they are called."""

from collections.abc import Hashable, Sequence
from functools import cached_property

from interpreter.diagnostics import Span
from interpreter.language.flow.findings import Findings
from interpreter.language.flow.frames import Effects, Frame
from interpreter.language.flow.traffic import Traffic
from interpreter.language.flow.values import NONE, Secrets, Table, Value
from interpreter.language.model import nodes
from interpreter.language.model.declarations import Model, Routine, Zone
from interpreter.language.model.nodes import Stmt, statements_in
from interpreter.language.model.types import Type

_MOST_STEPS = 300_000
_DEEPEST = 200


class TooBig(Exception):
    pass


class Reading:
    """A *question* is a formula that may be asked at any moment. It is read closely, for any state of the table."""

    def __init__(self, model: Model, traffic: Traffic, is_question: bool) -> None:
        self.model, self.traffic, self.is_question = model, traffic, is_question
        self.findings = Findings()
        self._effects: dict[Hashable, Effects] = {}
        self._begun: set[Hashable] = set()
        self._running: set[Hashable] = set()
        self._guessed: dict[Hashable, Effects] = {}  # what a routine that calls itself was taken to do
        self._steps = 0

    def settle(self, routine: Routine, given: Sequence[Value] = ()) -> Effects:
        """What one line finds may bear on those before it, so all is read until nothing is new."""
        while True:
            before, self.findings, self._guessed = self.traffic.extent(), Findings(), {}
            effects = self.call(routine, given, NONE, Table())
            if before == self.traffic.extent() and all(self._effects[x] == y for x, y in self._guessed.items()):
                return effects
            self._begun = set()

    def call(self, routine: Routine, given: Sequence[Value], reach: Secrets, table: Table) -> Effects:
        self.spend()
        pairs = zip(routine.parameters, given, strict=False)
        given = [
            each if self.follows_keys(local.type) or each.key is None else each._replace(key=None)
            for local, each in pairs
        ]
        case = routine, *given, reach, table
        if case in self._running:
            return self._guessed.setdefault(case, self._effects.get(case, Effects()))
        if case not in self._begun:
            if len(self._running) > _DEEPEST:
                raise TooBig
            self._begun.add(case)
            self._running.add(case)
            effects = self._effects[case] = Frame(self, routine, reach, table).run(given)
            self._running.remove(case)
            self._note_heading(routine, given, effects)
        return self._effects[case]

    def _note_heading(self, routine: Routine, given: Sequence[Value], effects: Effects) -> None:
        """It may name a secret that the phase shows before anyone chooses; and a pick from a hand, as "a card"."""
        parts = zip(routine.parameters, given, effects.ends, effects.waited, strict=False)
        for parameter, value, end, waited in parts if routine.form == "phase" else ():
            is_shown = end is not None and not end.secrets and not waited
            is_just_unseen = value.is_counted and value.secrets <= value.faces
            self.findings.untold |= {parameter} if value.secrets and not (is_shown or is_just_unseen) else set()

    def spend(self) -> None:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise TooBig

    def follows_keys(self, of: Type) -> bool:
        """To follow each number through the whole game would multiply the ways in which rules are called."""
        return of.form == "player" or (self.is_question and of.form in ("number", "value"))

    def note_guard(self, line: Stmt, secrets: Secrets) -> None:
        if secrets:
            self.findings.guards[line] = self.findings.guards.get(line, NONE) | secrets

    def read(self, pieces: Value, span: Span) -> Secrets:
        return pieces.read(span if self.is_question else None)

    def conceals(self, zone: Zone) -> bool:
        return self.traffic.conceals(zone) or (self.is_question and bool(self.traffic.face_down))

    def zones_of(self, piece: Type) -> list[Zone]:
        return [zone for zone in self.model.every(Zone) if zone.type.name == piece.name]

    @cached_property
    def all_stay_in(self) -> bool:
        """Whether the game goes on only while nobody has lost or is sitting out."""
        lines = (line for each in self.model.routines if each.form != "example" for line in statements_in(each.body))
        may_lose = self.model.seats > 2
        return not any(
            isinstance(line, nodes.Sit) or (may_lose and isinstance(line, nodes.Ending) and line.verb == "loses")
            for line in lines
        )
