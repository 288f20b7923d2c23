"""Checks that a strategy's conditions read only what the chooser knows or can count.

A bot works them out in a resampled world, so a read that this misses gives a guess, and never the secret.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from interpreter.diagnostics import Span, where_is
from interpreter.language.checker.context import Checker
from interpreter.language.checker.origins import RIVAL, YOU, Locals, Origin, Place, Tracer, is_yours
from interpreter.language.model import nodes
from interpreter.language.model.declarations import Routine, Strategy, Track, Zone
from interpreter.language.model.nodes import Apply, Const, Expr, Operator, Read, ZoneOrTrack


def check(checker: Checker) -> None:
    conditions = [each for strategy in checker.model.every(Strategy) for each in strategy.conditions]
    if not conditions or checker.model.play is None or checker.has_errors():
        return
    traffic = _Traffic(checker, checker.model.play)
    for condition in conditions:
        reader = _Reader(traffic)
        reader.call(condition, [Origin(key=YOU)])
        for span in reader.secrets[:1]:
            message = f"{_quoted(span, condition)} is private, and may be another player's"
            hint = "a strategy may read only the chooser's own private tracks"
            checker.error(condition.span, "secret-condition", message, hint)
        for span, zone in reader.guesses[:1]:
            message = f'{_quoted(span, condition)} depends on pieces in "{zone}" that the chooser may not know'
            hint = 'the bot will go by a guess; ask "you knows …" first, or count all the zones that they may be in'
            checker.warn(condition.span, "guessed-condition", message, hint)


def _quoted(span: Span, condition: Routine) -> str:
    is_here = (span.file, span.line) == (condition.span.file, condition.span.line)
    return f'"{span.text}"' + ("" if is_here else f", at {where_is(span, condition.span)},")


class _Route(NamedTuple):
    other_end: Zone
    same_key: bool  # as from a player's pile to that player's hand


class _Traffic(Tracer):
    """Between which zones the game moves pieces, and which open zones may hold pieces that nobody saw arrive."""

    def __init__(self, checker: Checker, play: Routine) -> None:
        super().__init__(checker)
        self.routes: dict[Zone, set[_Route]] = defaultdict(set)
        self.face_down: set[Zone] = set()
        self.buried: set[Zone] = set()
        self._onward: dict[Zone, set[Zone]] = defaultdict(set)
        self.call(play, [])
        for zone in self.model.every(Zone):
            if zone.refill:
                self._link(Place(zone.refill, YOU), Place(zone, YOU))
        waiting = list(self.face_down)
        while waiting:
            origin = waiting.pop()
            reached = self._onward[origin] - self.face_down if origin.visibility in ("public", "top only") else set()
            self.face_down |= reached
            waiting += reached

    def line(self, line: nodes.Stmt, held: Locals) -> None:
        if isinstance(line, nodes.Create | nodes.Move | nodes.Draw):
            moved = (
                line.pieces if isinstance(line, nodes.Move) else line.origin if isinstance(line, nodes.Draw) else None
            )
            for target in self.expression(line.zone, held).places:
                if line.face_down:
                    self.face_down.add(target.zone)
                if not _moves_one(line):
                    self.buried.add(target.zone)
                for origin in self.expression(moved, held).places if moved else ():
                    self._link(origin, target)
        super().line(line, held)

    def _link(self, origin: Place, target: Place) -> None:
        same_key = origin.key is not None and origin.key == target.key and origin.zone.per == target.zone.per
        self.routes[origin.zone].add(_Route(target.zone, same_key))
        self.routes[target.zone].add(_Route(origin.zone, same_key))
        self._onward[origin.zone].add(target.zone)


def _moves_one(line: nodes.Create | nodes.Move | nodes.Draw) -> bool:
    if isinstance(line, nodes.Move):
        return isinstance(line.pieces, Apply) and line.pieces.operator is Operator.SINGLE
    return isinstance(line, nodes.Draw) and isinstance(line.count, Const) and line.count.value == 1


class _Reader(Tracer):
    """Notes what one condition reads that it should not."""

    def __init__(self, traffic: _Traffic) -> None:
        super().__init__(traffic.checker)
        self._traffic = traffic
        self._known: set[Hashable] = set()  # the pieces that a test has vouched for
        self.secrets: list[Span] = []
        self.guesses: list[tuple[Span, str]] = []

    def _is_you(self, key: object) -> bool:
        return key == YOU or self.model.seats == 1

    def _is_seen(self, place: Place) -> bool:
        zone = place.zone
        if zone.visibility == "private":
            return self._is_you(place.key)
        if zone.visibility == "others":
            return place.key == RIVAL
        is_open = zone.visibility == "public" or (zone.visibility == "top only" and zone not in self._traffic.buried)
        return is_open and zone not in self._traffic.face_down

    def _is_accounted_for(self, place: Place, counted: frozenset[Place]) -> bool:
        if self._is_seen(place) or place in counted or Place(place.zone, None) in counted:
            return True
        everyone = [YOU, RIVAL][: self.model.seats] if place.key is None and self.model.seats <= 2 else []
        return bool(everyone) and all(self._is_accounted_for(Place(place.zone, key), counted) for key in everyone)

    def _can_count(self, place: Place, counted: frozenset[Place]) -> bool:
        """Every piece that came or went was seen at the other end, or is counted there."""
        ends = (Place(zone, place.key if same else None) for zone, same in self._traffic.routes[place.zone])
        return place in counted and all(self._is_accounted_for(end, counted) for end in ends)

    def field(self, span: Span, piece: Origin) -> None:
        unknown = [each for each in piece.places if not (self._is_seen(each) or self._can_count(each, piece.whole))]
        self.guesses += [(span, name) for name in sorted(each.zone.name for each in unknown)]

    def container(self, node: ZoneOrTrack, owner: Origin) -> Origin:
        on_piece = node.key is not None and node.key.type.form == "piece"
        if isinstance(node.of, Track):
            if node.of.private and not (self._is_you(owner.key) or (on_piece and is_yours(owner))):
                self.secrets.append(node.span)
            elif on_piece:
                # What lies on a card in a row is plain to see, even if the card is face down.
                lying = frozenset(place for place in owner.places if place.zone.visibility != "public")
                self.field(node.span, owner._replace(places=lying))
        return super().container(node, owner)

    def operation(self, node: Apply, given: list[Origin]) -> Origin:
        if node.operator is Operator.LAST and isinstance(pile := node.operands[0], Apply):
            places = given[0].places
            if pile.operator is Operator.CONTENTS and all(self._shows_top(place.zone) for place in places):
                return Origin()
        if node.operator in (Operator.IN, Operator.ZONE, Operator.HOLDER) and given[0].whole:
            # Zones that can be counted only together are being told apart.
            for place in sorted(given[0].whole, key=lambda each: each.zone.name):
                self.field(node.span, Origin(frozenset([place]), frozenset([place])))
        return super().operation(node, given)

    def _shows_top(self, zone: Zone) -> bool:
        return zone.visibility == "top only" and zone not in self._traffic.face_down

    def expression(self, node: Expr, held: Locals) -> Origin:
        origin = super().expression(node, held)
        return Origin(key=origin.key) if self._known and _wording(node) in self._known else origin

    @contextmanager
    def assuming(self, test: Expr, held: Locals) -> Iterator[None]:
        before = self._known
        self._known = before | set(map(_wording, self._vouched_by(test, held)))
        yield
        self._known = before

    def _vouched_by(self, test: Expr, held: Locals) -> list[Expr]:
        match test:
            case Apply(operator=Operator.AND):
                return [piece for each in test.operands for piece in self._vouched_by(each, held)]
            case Apply(operator=Operator.OR, operands=(Apply(operator=Operator.KNOWS) as whole, _)):
                return self._vouched_by(whole, held) if whole.span == test.span else []  # `you knows c.colour`
            case Apply(operator=Operator.KNOWS, operands=(player, pieces)):
                piece = (
                    pieces.operands[0] if isinstance(pieces, Apply) and pieces.operator is Operator.SINGLE else pieces
                )
                return [piece] if self._is_you(self.expression(player, held).key) else []
            case Apply(operator=Operator.NOT, operands=(Apply(operator=Operator.FACE_DOWN, operands=(piece,)),)):
                places = self.expression(piece, held).places
                return [piece] if all(place.zone.visibility == "public" for place in places) else []
        return []


def _wording(node: Expr) -> Hashable:
    """Equal where the same pieces are named again."""
    if isinstance(node, Read):
        return node.local
    return node.span.text, frozenset(each.local for each in nodes.walk(node) if isinstance(each, Read))
