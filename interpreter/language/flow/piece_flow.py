"""Which zones, locals and formulas each value may take its pieces from, and what the rules then do with them."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from enum import Enum, auto

import attrs

from interpreter.language.flow.graphs import spread
from interpreter.language.model import nodes
from interpreter.language.model.calls import callees
from interpreter.language.model.declarations import Routine, Track, Zone
from interpreter.language.model.nodes import Aggregate, Apply, Call, Const, Expr, Local, Lookup, Operator, Stmt
from interpreter.language.model.types import Type


class Use(Enum):
    IDENTITY = auto()  # it matters which copy this is
    MOVING = auto()
    POSITION = auto()  # a member is taken or told by its place in the group
    SEQUENCE = auto()  # the members are dealt with one after another


# Where a value goes: a Use, a local, a track, a zone or a formula's answer; and whether its order goes with it.
Sinks = tuple[tuple[Hashable, bool], ...]

_IDENTITY: Sinks = ((Use.IDENTITY, False),)
_BY_POSITION = (Operator.FIRST, Operator.LAST, Operator.FIRST_FEW, Operator.LAST_FEW, Operator.TOP_FEW)
_CARRYING = (Operator.CONTENTS, Operator.SINGLE, Operator.LIST, Operator.JOIN, Operator.IF, Operator.SUBSETS)


@attrs.frozen(eq=False)
class Guard:
    """What decides whether a block runs: the tests of an `if` with all its branches, or a secret menu."""

    outer: "Guard | None"
    tests: tuple[Expr, ...] = ()
    is_secret: bool = False


def has_pieces(of: Type) -> bool:
    return has_pieces(of.member) if of.is_group else of.form in ("piece", "zone")


class PieceFlow:
    def __init__(self, zones: list[Zone], seats: int) -> None:
        self._seats = seats
        self._feeds: dict[Hashable, dict[tuple[Hashable, bool], None]] = defaultdict(dict)
        self._fed: dict[Hashable, list[Hashable]] = defaultdict(list)  # the other way round, but never into a zone
        self._new_links: list[tuple[Hashable, Hashable]] = []
        self._reads: list[tuple[Local, Sinks]] = []
        self._guard: Guard | None = None
        self._moved: set[Hashable] = {Use.MOVING}
        self._is_unique: dict[nodes.Column, bool] = {}
        self._parameters: dict[Hashable, tuple[Hashable, ...]] = {}
        self._fleeting: set[Local] = set()  # those that last only within an expression
        self._added: set[Routine] = set()
        self._waiting: list[Routine] = []
        self._routine: Routine | None = None
        self.reads: dict[Stmt, list[tuple[Local, Sinks]]] = {}  # by a statement itself, not by its blocks
        self.definitions: dict[Hashable, list[Expr | Guard]] = defaultdict(list)  # what each local or track depends on
        self.telling: set[Hashable] = {Use.IDENTITY}  # all whose pieces may come to be treated as particular copies
        # All that may have pieces from a private zone; from any other unseen zone; from a local that is moved.
        self.from_hands: set[Hashable] = {zone for zone in zones if zone.visibility == "private"}
        self.from_unseen: set[Hashable] = {z for z in zones if z.visibility not in ("public", "top only", "private")}
        self.from_moved: set[Hashable] = set()
        for zone in zones:
            self._link(zone, ((_any_zone_of(zone.type.name), True),))

    def feeding(self, part: Hashable) -> list[Hashable]:
        """Where it takes its pieces from directly. A zone is where they start."""
        return [] if isinstance(part, Zone) else [source for source, _ in self._feeds.get(part, ())]

    def order_sources(self, *ends: Hashable, through_zones: bool = False) -> list[Hashable]:
        """All that the order of pieces may reach these from."""

        def feeding(part: Hashable) -> list[Hashable]:
            if isinstance(part, Zone) and not through_zones:
                return []
            return [source for source, ordered in self._feeds.get(part, ()) if ordered]

        return spread(set(), ends, feeding)

    def add(self, roots: list[Routine]) -> list[Routine]:
        """Takes in these routines and all that they run, and gives those that are new."""
        new, self._waiting = [], list(roots)
        while self._waiting:
            routine = self._waiting.pop()
            if routine not in self._added:
                self._added.add(routine)
                new.append(routine)
                self._add(routine)
        self._follow_new_links()
        return new

    def _follow_new_links(self) -> None:
        """Only those, since each of a thousand examples adds a few."""
        links, self._new_links = self._new_links, []
        spread(self.telling, (source for source, sink in links if sink in self.telling), self.feeding)
        moved = spread(self._moved, (source for source, sink in links if sink in self._moved), self.feeding)
        for found in (self.from_hands, self.from_unseen, self.from_moved):
            starts = [sink for source, sink in links if source in found]
            if found is self.from_moved:
                starts += (each for each in moved if isinstance(each, Local))
            spread(found, starts, lambda part: self._fed.get(part, ()))

    def _add(self, routine: Routine) -> None:
        self._routine, self._reads = routine, []
        for hook in routine.hooks:
            for inner in hook.routines:
                self._waiting.append(inner)
                for given, parameter in zip(routine.parameters, inner.parameters[1:], strict=False):
                    self._link(given, ((parameter, True),))
            if hook.when in ("to", "so_far") or hook.routine.answer:
                self._link(hook.routine, ((routine, True),))
            if hook.when == "so_far":
                self._link(routine, ((hook.routine.parameters[-1], True),))
            if hook.action:
                self._link(hook.routine, ((hook.action.parameters[-1], False),))
        if routine.hook:
            self._value(routine.hook.condition, ())
        self._block(routine.body)

    def _link(self, source: Hashable, sinks: Sinks) -> None:
        for sink, ordered in sinks:
            self._feeds[sink][source, ordered] = None
            if not isinstance(sink, Zone):
                self._fed[source].append(sink)
                self._new_links.append((source, sink))

    def _define(self, local: Hashable, value: Expr, ordered: bool = True, also: Sinks = ()) -> None:
        self.definitions[local].append(value)
        self._value(value, ((local, ordered), *also))

    def _block(self, lines: nodes.Block, guard: Guard | None = None) -> None:
        outer, self._guard = self._guard, guard or self._guard
        for index, line in enumerate(lines):
            self._reads = self.reads[line] = []
            self._line(line, lines[max(0, index - 1) : index + 2])
        self._guard = outer

    def _line(self, line: Stmt, near: nodes.Block) -> None:
        match line:
            case nodes.Bind():
                self._define(line.local, line.value)
                if self._guard and not line.is_new:
                    self.definitions[line.local].append(self._guard)
            case nodes.Store():
                self._value(line.place, ())
                for track in line.place.parts:
                    self._define(track, line.value, also=_IDENTITY)
            case nodes.Run(call=Call() as call, answer=Local() as answer):
                self._define(answer, call)
            case nodes.Give():
                self._value(line.returned.value, ((self._routine, True),))
            case nodes.Branch():
                guard = Guard(self._guard, tuple(test for test, _ in line.branches))
                self._values(guard.tests)
                for body in nodes.blocks_of(line):
                    self._block(body, guard)
            case nodes.Loop():
                self._define(line.local, line.operand, False, ((Use.SEQUENCE, True),))
                self._block(line.body)
            case nodes.Choose():
                self._values((line.chooser.player, line.chooser.audience, line.least, line.most))
                self._pick(line)
            case nodes.Menu():
                self._values((line.chooser.player, *(entry.condition for entry in line.entries)))
                self._pick(line)
                is_open = nodes.is_all_seats(line.chooser.audience, self._seats)
                secret = None if is_open else Guard(self._guard, is_secret=True)
                for entry in line.entries:
                    self._block(entry.body, secret)
            case nodes.Move():
                target, is_mixed = sole_part(line.zone) or Use.SEQUENCE, line.shuffled or shuffles(near[-1], line.zone)
                self._value(line.pieces, (*_IDENTITY, (Use.MOVING, False), (target, not is_mixed)))
                self._value(line.zone, ())
            case nodes.Draw():
                self._value(line.origin, ((Use.POSITION, not shuffles(near[0], line.origin)),))
                self._values((line.count, line.zone))
            case nodes.Lasting():
                for local in line.kept:
                    self._value(nodes.Read(line.span, local.type, local), _IDENTITY)
            case nodes.Reveal() | nodes.SetOwner() | nodes.CopyEffects():
                self._values(nodes.children(line), _IDENTITY)
            case _:
                self._values(nodes.children(line))

    def _pick(self, line: Stmt) -> None:
        for part in nodes.parts_of(line):
            # A group that is picked whole keeps its order.
            self._value(part.source, ((part.local, part.source.type.is_nested),))

    def _values(self, values: Iterable[nodes.Code | None], sinks: Sinks = ()) -> None:
        for value in values:
            self._value(value, sinks)

    def _value(self, node: nodes.Code | None, sinks: Sinks) -> None:
        match node:
            case nodes.Text():
                self._values(nodes.children(node))
            case nodes.Read():
                if has_pieces(node.type):
                    self._link(node.local, sinks)
                    self._reads += [(node.local, sinks)] * (node.local not in self._fleeting)
            case Lookup():
                self._value(node.piece, ())
            case nodes.ZoneOrTrack():
                for part in node.parts if has_pieces(node.type) else ():
                    self._link(part, sinks)
                self._values((node.key, node.second), _IDENTITY)
            case Apply():
                self._apply(node, sinks)
            case Aggregate():
                passes = node.type.is_group and not self._pins_the_name(node)
                onward = tuple((sink, ordered and passes) for sink, ordered in sinks) * node.type.is_group
                self._fleeting.add(node.member)
                self._define(node.member, node.source, False, onward)
                self._value(node.body, _distinct(*sinks, *_IDENTITY) if node.operator == "distinct" else ())
            case nodes.Let():
                self._fleeting.add(node.local)
                self._define(node.local, node.value)
                self._value(node.body, sinks)
            case Call():
                answer, *parameters = self._signature(node)
                self._link(answer, sinks)
                for parameter, argument in zip(parameters, node.arguments, strict=True):
                    self._define(parameter, argument)

    def _signature(self, call: Call) -> tuple[Hashable, ...]:
        """The answer and the parameters. All the texts of one field share stand-ins, as a sheet may have thousands."""
        if call.named:
            self._waiting.append(call.named)
            return (call.named, *call.named.parameters)
        assert isinstance(call.routine, Lookup)
        column = call.routine.column
        if column not in self._parameters:
            stand_ins = [Local("", argument.type) for argument in call.arguments]
            self._parameters[column] = (column, *stand_ins)
            for routine in callees(call):
                self._waiting.append(routine)
                self._link(routine, ((column, True),))
                for stand_in, parameter in zip(stand_ins, routine.parameters, strict=True):
                    self._link(stand_in, ((parameter, True),))
                    self.definitions[parameter].append(nodes.Read(call.span, stand_in.type, stand_in))
        return self._parameters[column]

    def _apply(self, node: Apply, sinks: Sinks) -> None:
        operator, first = node.operator, _IDENTITY
        if operator in _BY_POSITION:
            first = _distinct(*((sink, False) for sink, _ in sinks), (Use.POSITION, True))
        elif operator is Operator.POSITION:
            first = (*_IDENTITY, (Use.POSITION, True))
        elif operator is Operator.WITHOUT:
            first = _distinct(*sinks, *_IDENTITY)
        elif operator in (Operator.EVERY, Operator.ZONE, Operator.NEIGHBOURS):
            named = node.operands[0].value if isinstance(node.operands[0], Const) else None
            self._link(named if isinstance(named, Zone) else _any_zone_of((node.type.of or node.type).name), sinks)
        is_blind = operator in (Operator.COUNT, Operator.ANY) or (
            operator in (Operator.IS, Operator.IS_NOT) and any(isinstance(each, Const) for each in node.operands)
        )
        for index, operand in enumerate(node.operands):
            self._value(operand, () if is_blind else sinks if operator in _CARRYING else _IDENTITY if index else first)

    def _pins_the_name(self, node: Aggregate) -> bool:
        """As `where it.name is wanted` does: all that it leaves are copies of one piece."""
        match node.body:
            case Apply(operator=Operator.IS, operands=(Lookup(piece=nodes.Read(local=node.member)) as field, other)):
                column = field.column
                if column not in self._is_unique:
                    self._is_unique[column] = len(set(column.values.values())) == len(column.values)
                if node.operator == "where" and self._is_unique[column]:
                    return not nodes.mentions(node.member, other)
        return False


def _any_zone_of(kind: str) -> Hashable:
    """A stand-in for all the zones of this kind of piece."""
    return (Zone, kind)


def _distinct(*sinks: tuple[Hashable, bool]) -> Sinks:
    return tuple(dict.fromkeys(sinks))


def sole_part(node: Expr | None) -> Zone | Track | None:
    """The one that is written out, unless a second key picks among several."""
    return node.of if isinstance(node, nodes.ZoneOrTrack) and not node.second else None


def shuffles(line: Stmt, zone: Expr) -> bool:
    return isinstance(line, nodes.Shuffle) and line.zone.span.text == zone.span.text


def is_private(part: Hashable) -> bool:
    return isinstance(part, Track) and part.private
