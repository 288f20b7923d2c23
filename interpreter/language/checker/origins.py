"""Follows code without running it, to tell which zones its pieces may come from, and which player it means."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import reduce
from typing import NamedTuple

from interpreter.diagnostics import Span
from interpreter.language.checker.context import Checker
from interpreter.language.model import nodes
from interpreter.language.model.declarations import Routine, Track, Zone
from interpreter.language.model.nodes import Aggregate, Apply, Call, Const, Expr, Local, Lookup, Operator, ZoneOrTrack
from interpreter.language.model.types import Type

YOU, RIVAL = "you", "rival"  # a strategy's chooser, and the other player of two

_MOST_CASES = 20  # of one routine, after which nothing is assumed of its arguments
_DEEPEST = 100
_PARTS = (Operator.FIRST, Operator.LAST, Operator.FIRST_FEW, Operator.LAST_FEW, Operator.TOP_FEW, Operator.SUBSETS)


class Place(NamedTuple):
    zone: Zone
    key: Hashable  # equal for the same player or number; None for any


class Origin(NamedTuple):
    """What can be told of a value."""

    places: frozenset[Place] = frozenset()  # where its pieces may be; or the zones that it may be
    whole: frozenset[Place] = frozenset()  # those of which it takes in every piece, whatever their order
    key: Hashable = None  # for a player or a number

    def either(self, other: "Origin") -> "Origin":
        whole = (self.whole & other.whole) if self.places and other.places else self.whole | other.whole
        return Origin(self.places | other.places, whole, self.key if self.key == other.key else None)


Locals = dict[Local, Origin]


class Tracer:
    """Goes through a routine and all that it calls. Subclasses look at what passes through `expression` or `line`."""

    def __init__(self, checker: Checker) -> None:
        self.checker, self.model = checker, checker.model
        self._answers: dict[Hashable, Origin] = {}
        self._cases = Counter[Routine]()
        self._given: list[list[Origin]] = []

    def anywhere(self, of: Type) -> Origin:
        while of.is_group:
            of = of.member
        zones = self.model.every(Zone) if of.form in ("piece", "zone") else []
        return Origin(frozenset(Place(zone, None) for zone in zones if zone.type.name == of.name))

    def call(self, routine: Routine, arguments: Sequence[Origin]) -> Origin:
        vague = self.anywhere(routine.result) if routine.result else Origin()
        if (routine, *arguments) not in self._answers and self._cases[routine] >= _MOST_CASES:
            arguments = [self.anywhere(each.type) for each in routine.parameters]
        case = (routine, *arguments)
        if case not in self._answers and len(self._given) < _DEEPEST:
            self._answers[case] = vague  # for a routine that uses itself
            self._cases[routine] += 1
            self._answers[case] = self._run(routine, arguments)
        return self._answers.get(case, vague)

    def _run(self, routine: Routine, arguments: Sequence[Origin]) -> Origin:
        held = {
            local: origin._replace(key=local) if origin.key is None else origin
            for local, origin in zip(routine.parameters, arguments, strict=False)
        }
        self._given.append([])
        if routine.hook and routine.hook.condition:
            self.expression(routine.hook.condition, held)
        self.block(routine.body, held)
        for hook in routine.hooks:
            zones = hook.row.active.zones if hook.row and hook.row.active else ()
            this = Origin(frozenset(Place(zone, None) for zone in zones))
            if hook.row:
                self.field(hook.routine.span, this)
            answer = self.call(hook.routine, [this, *(held.get(each, Origin()) for each in routine.parameters)])
            if hook.row and hook.row.active and hook.row.active.condition:
                self.call(hook.row.active.condition, [this])
            if hook.action:
                self.call(hook.action, [this, *arguments, Origin(answer.places)])
            elif hook.when in ("to", "so_far"):
                self._given[-1].append(answer)
        return _any_of(self._given.pop())

    def block(self, lines: nodes.Block, held: Locals) -> None:
        for line in lines:
            self.line(line, held)

    def line(self, line: nodes.Stmt, held: Locals) -> None:
        match line:
            case nodes.Bind(local=local):
                origin = self.expression(line.value, held)
                held[local] = origin if line.is_new else origin.either(held.get(local, origin))._replace(key=None)
            case nodes.Give():
                self._given[-1].append(self.expression(line.returned.value, held))
            case nodes.Branch():
                for test, body in line.branches:
                    self.expression(test, held)
                    with self.assuming(test, held):
                        self.block(body, held)
                self.block(line.otherwise, held)
            case nodes.Loop():
                members = self.expression(line.operand, held)
                if line.local:
                    held[line.local] = members._replace(key=line.local)
                before = dict(held)
                self.block(line.body, held)
                if any(held[local] != origin for local, origin in before.items()):
                    self.block(line.body, held)
            case nodes.Choose():
                self._pick(line.parts, held)
            case nodes.Menu():
                for entry in line.entries:
                    self._pick(entry.parts, held)
                    self.block(entry.body, held)
            case nodes.Create(arrivals=Local() as local) | nodes.Draw(arrivals=Local() as local):
                held[local] = Origin(self.expression(line.zone, held).places)
            case nodes.Run(call=Call() as inner) | nodes.Expect(condition=inner):
                self.expression(inner, held)

    def _pick(self, parts: tuple[nodes.Part, ...], held: Locals) -> None:
        for part in parts:
            held[part.local] = Origin(self.expression(part.source, held).places, key=part.local)

    def assuming(self, test: Expr, held: Locals) -> AbstractContextManager[None]:
        """Surrounds the code that runs only if the test holds."""
        return nullcontext()

    def expression(self, node: Expr, held: Locals) -> Origin:
        self.checker.spend(node.span, 1)
        match node:
            case Const():
                return Origin(key=node.value if isinstance(node.value, int) else None)
            case nodes.Read():
                return held[node.local] if node.local in held else self.anywhere(node.type)._replace(key=node.local)
            case nodes.Let():
                return self.expression(node.body, held | {node.local: self.expression(node.value, held)})
            case Lookup():
                self.field(node.span, self.expression(node.piece, held))
                return Origin()
            case ZoneOrTrack():
                return self.container(node, self.expression(node.key, held) if node.key else Origin())
            case Call():
                return self._call(node, held)
            case Aggregate():
                return self._aggregate(node, held)
            case Apply():
                return self._apply(node, held)

    def field(self, span: Span, piece: Origin) -> None:
        """What is written there depends on which piece this is."""

    def container(self, node: ZoneOrTrack, owner: Origin) -> Origin:
        if isinstance(node.of, Track):
            return self.anywhere(node.type)
        if node.key and node.key.type.form == "piece":
            return Origin(frozenset([Place(node.of, YOU if is_yours(owner) and not node.of.holder else None)]))
        places = frozenset([Place(node.of, owner.key)])
        return Origin(places, places if owner.key is not None or node.key is None else frozenset())

    def _call(self, node: Call, held: Locals) -> Origin:
        arguments = [self.expression(each, held) for each in node.arguments]
        if isinstance(node.routine, Const):
            return self.call(node.routine.value, arguments)
        assert isinstance(node.routine, Lookup)
        self.field(node.span, arguments[0])
        return _any_of(
            self.call(each, arguments) for each in dict.fromkeys(node.routine.column.values.values()) if each
        )

    def _aggregate(self, node: Aggregate, held: Locals) -> Origin:
        source = self.expression(node.source, held)
        inside = held | {node.member: source._replace(key=node.member)}
        body = self.expression(node.body, inside)
        if node.operator == "where":
            with self.assuming(node.body, inside):
                return self.expression(nodes.Read(node.span, node.member.type, node.member), inside)._replace(key=None)
        if node.operator == "distinct":
            return Origin(body.places)
        return source if node.type.is_group else Origin()

    def _apply(self, node: Apply, held: Locals) -> Origin:
        given = []
        for index, operand in enumerate(node.operands):
            is_guarded = index == 1 and node.operator in (Operator.AND, Operator.IF)
            with self.assuming(node.operands[0], held) if is_guarded else nullcontext():
                given.append(self.expression(operand, held))
        return self.operation(node, given)

    def operation(self, node: Apply, given: list[Origin]) -> Origin:
        match node.operator:
            case Operator.CONTENTS | Operator.SINGLE:
                return given[0]._replace(key=None)
            case Operator.JOIN | Operator.LIST:
                places = frozenset(place for each in given for place in each.places)
                return Origin(places, frozenset(place for each in given for place in each.whole))
            case Operator.WITHOUT:
                return Origin(given[0].places - given[1].whole, given[0].whole - given[1].places)
            case Operator.IF:
                return given[1].either(given[2])
            case Operator.EVERY:
                assert isinstance(node.operands[0], Const)
                named, places = node.operands[0].value, self.anywhere(node.type).places
                places = frozenset([Place(named, None)]) if isinstance(named, Zone) else places
                return Origin(places, places)
            case Operator.NEXT | Operator.PREVIOUS if self.model.seats == 2 and given[0].key in (YOU, RIVAL):
                return Origin(key=RIVAL if given[0].key == YOU else YOU)
            case Operator.NEXT | Operator.PREVIOUS | Operator.NTH if given[-1].key is not None:
                return Origin(key=(node.operator, given[-1].key))
            case Operator.HOLDER:
                return Origin(key=YOU if is_yours(given[0]) else None)
            case operator if operator in _PARTS or operator is Operator.ZONE:
                return Origin(given[0].places)
        return self.anywhere(node.type) if node.operator is Operator.HOST else Origin()


def is_yours(pieces: Origin) -> bool:
    return bool(pieces.places) and all(place.key == YOU for place in pieces.places)


def _any_of(origins: Iterable[Origin]) -> Origin:
    return reduce(Origin.either, list(origins) or [Origin()])
