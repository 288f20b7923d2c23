"""Follows an expression without working it out."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from interpreter.language.flow.values import (
    APART,
    LOST,
    NONE,
    PLAIN,
    Cause,
    Key,
    Place,
    Places,
    Secret,
    Secrets,
    Value,
    either,
    in_order,
)
from interpreter.language.model import folding, nodes
from interpreter.language.model.declarations import Track, Zone
from interpreter.language.model.nodes import Aggregate, Apply, Const, Expr, Operator, Read, ZoneOrTrack

if TYPE_CHECKING:
    from interpreter.language.flow.frames import Frame

_COUNTING = (Operator.IS, Operator.IS_NOT, Operator.COUNT, Operator.ANY)
_BY_PLACE = (Operator.FIRST, Operator.LAST, Operator.FIRST_FEW, Operator.LAST_FEW, Operator.TOP_FEW, Operator.NTH)
_BY_ORDER = (*_BY_PLACE, Operator.POSITION, Operator.SAME, Operator.SUBSETS)
_GATHERING = (Operator.SINGLE, Operator.LIST, Operator.JOIN)


def value(frame: Frame, node: Expr) -> Value:
    frame.reading.spend()
    found = _value(frame, node)
    if frame.vouched and found.faces and (faces := frame.vouched.get((_wording(node), None))) is not None:
        return found._replace(faces=faces)
    return found


def _value(frame: Frame, node: Expr) -> Value:
    match node:
        case Const():
            return Value(key=node.value) if isinstance(node.value, int | str) else PLAIN
        case Read():
            return frame.use(frame.locals.get(node.local, PLAIN))
        case nodes.Lookup():
            piece = value(frame, node.piece)
            faces = frame.vouched.get((_wording(node.piece), node.column)) if frame.vouched else None
            faces = piece.faces if faces is None else faces
            if frame.reading.is_question:
                faces = frozenset(each._replace(column=node.column) for each in faces)
            return Value(frame.reading.read(piece._replace(faces=faces), node.span))
        case nodes.Let():
            frame.bind(node.local, value(frame, node.value))
            return value(frame, node.body)
        case nodes.Call():
            return frame.call(node)
        case ZoneOrTrack():
            owner, (parts, which) = value(frame, node.key) if node.key else PLAIN, parts_meant(frame, node)
            found = either(_part(frame, node, part, owner) for part in parts)
            return found._replace(secrets=found.secrets | which, is_counted=found.is_counted and not which)
        case Aggregate():
            return _aggregate(frame, node)
    if node.operator in (Operator.AND, Operator.OR, Operator.IF):
        return _conditional(frame, node)
    return _operation(frame, node, [value(frame, each) for each in node.operands])


def contents(frame: Frame, places: Places, whole: Places = frozenset()) -> Value:
    unseen = (x for x in places if frame.reading.conceals(x.zone) and frame.table.shown.isdisjoint((x, Place(x.zone))))
    return Value(NONE, places, frozenset(Secret(*place) for place in unseen), whole)


def _apart(*values: Value) -> Secrets:
    return frozenset([APART]) if any(each.whole for each in values) else NONE


def parts_meant(frame: Frame, node: ZoneOrTrack) -> tuple[Sequence[Zone | Track], Secrets]:
    """Those of a family that it may be, and the secrets that decide which."""
    second = value(frame, node.second) if node.second else PLAIN
    return [each for each in node.parts if each.second == second.key] or node.parts, second.secrets


def _part(frame: Frame, node: ZoneOrTrack, part: Zone | Track, owner: Value) -> Value:
    reading = frame.reading
    is_on_piece, key, secrets = bool(node.key and node.key.type.form == "piece"), owner.key, owner.secrets
    if is_on_piece:
        key, hidden = part.holder or owner.holder, owner._replace(faces=_out_of_sight(owner.faces), whole=frozenset())
        secrets = reading.read(hidden, node.span) | _apart(owner)
    if isinstance(part, Zone):
        places = frozenset([Place(part, key)])
        return Value(
            secrets, places, whole=places if node.key is None or not (is_on_piece or key is None) else frozenset()
        )
    own = frozenset([Secret(part, key, span=node.span if reading.is_question else None)])
    held = reading.traffic.tracks.get(part, PLAIN)
    if reading.is_question and part.type.form == "piece":  # whoever knows what it holds knows that piece
        return Value(secrets | own, held.places, is_counted=not (secrets or part.private))
    is_lost = part.type.form == "piece" and not held.zones.isdisjoint(reading.traffic.lost_in)
    return held._replace(secrets=secrets | (own if part.private else NONE) | (LOST if is_lost else NONE))


def _out_of_sight(faces: Secrets) -> Secrets:
    return frozenset(each for each in faces if not isinstance(each.of, Zone) or each.of.visibility != "public")


def _aggregate(frame: Frame, node: Aggregate) -> Value:
    source = value(frame, node.source)
    frame.bind(node.member, source._replace(key=None, is_counted=False))
    body = value(frame, node.body)
    secrets, whole = source.secrets | body.secrets, source.whole
    if APART in body.secrets:
        secrets, whole = source.secrets | in_order(body.secrets), frozenset()
    if node.operator == "where":
        with assuming(frame, node.body, True):
            source = value(frame, Read(node.span, node.member.type, node.member))
    if node.operator == "distinct":
        return Value(secrets, body.places, body.faces)
    return Value(secrets, source.places, source.faces, whole) if node.type.is_group else Value(secrets)


def _conditional(frame: Frame, node: Apply) -> Value:
    test, *rest = node.operands
    decided, is_or = value(frame, test), node.operator is Operator.OR
    arms = []
    for holds, arm in zip((not is_or, is_or), [*rest, None], strict=False):
        if is_possible(decided, holds):
            with assuming(frame, test, holds):
                arms.append(value(frame, arm) if arm else Value(key=int(is_or)))
    found = either(arms)
    return found._replace(secrets=found.secrets | decided.secrets, is_counted=found.is_counted and not decided.secrets)


def is_possible(test: Value, holds: bool) -> bool:
    """False only if the settings rule it out."""
    return not isinstance(test.key, int) or bool(test.key) == holds


def _operation(frame: Frame, node: Apply, given: list[Value]) -> Value:
    operator, reading, secrets = node.operator, frame.reading, NONE.union(*(each.secrets for each in given))
    first = given[0] if given else PLAIN
    if operator in _COUNTING and first.is_counted and all(map(_is_nothing, node.operands[1:])):
        return PLAIN
    if operator is Operator.CONTENTS:
        return contents(frame, first.places, first.whole)._replace(secrets=secrets)
    if operator is Operator.EVERY:
        named = node.operands[0].value if isinstance(node.operands[0], Const) else None
        places = frozenset(map(Place, [named] if isinstance(named, Zone) else reading.zones_of(node.type.member)))
        return contents(frame, places, places)
    if operator in _GATHERING:
        whole = frozenset[Place]().union(*(each.whole for each in given))
        key = first.key if operator is Operator.SINGLE and node.type.member.form == "player" else None
        members = (each for each, operand in zip(given, node.operands, strict=True) if not operand.type.is_group)
        return either(given)._replace(secrets=secrets | _apart(*members), whole=whole, key=key)
    if operator is Operator.WITHOUT:
        places = first.places - given[1].whole if not given[1].secrets else first.places
        faces = frozenset(each for each in first.faces if each[:2] in places or each[:2] not in first.places)
        return Value(secrets, places, faces, first.whole - given[1].places)
    if (
        operator is Operator.NTH
        and nodes.is_all_seats(node.operands[0], reading.model.seats)
        and isinstance(given[1].key, int)
    ):
        return Value(secrets, key=given[1].key)
    if operator in _BY_ORDER:
        return _by_order(frame, node, first, in_order(secrets))
    if operator is Operator.ZONE:
        return Value(secrets | _apart(first), first.places)
    if operator is Operator.NEIGHBOURS:
        beside = ((each, key) for zone, key in first.places for each in zone.namesakes)
        return Value(secrets, frozenset(Place(zone, key if zone.belongs_to_players else None) for zone, key in beside))
    if operator is Operator.HOST:
        hosts = contents(frame, frozenset(map(Place, reading.zones_of(node.type))))
        return hosts._replace(secrets=secrets | _apart(first))
    if operator is Operator.OWNER and not first.lies_in_a_row:
        return Value(in_order(reading.read(first, node.span)) | _apart(first))
    singles = (each for each, operand in zip(given, node.operands, strict=True) if operand.type.form == "piece")
    return Value(secrets | _apart(*singles), key=_key(frame, operator, given))


def _by_order(frame: Frame, node: Apply, group: Value, secrets: Secrets) -> Value:
    if node.operator not in (*_BY_PLACE, Operator.SUBSETS):
        in_hand = (each for each in group.faces if isinstance(each.of, Zone) and each.of.visibility == "private")
        return Value(secrets.union(in_hand))
    frame.reading.findings.taken_by_place |= group.zones if node.operator in _BY_PLACE else set()
    is_top = node.operator is Operator.LAST and nodes.is_apply(node.operands[0], Operator.CONTENTS)
    is_shown = is_top and all(map(frame.reading.traffic.shows_top, group.zones))
    return Value(secrets, group.places, NONE if is_shown else group.faces)


def _key(frame: Frame, operator: Operator, given: list[Value]) -> Key:
    keys: list[Any] = [each.key for each in given]
    are_fixed = all(isinstance(key, int | str) for key in keys)
    if operator in (Operator.IS, Operator.IS_NOT, Operator.NOT) and are_fixed:
        return int(folding.apply(operator, keys))
    if operator in (Operator.NEXT, Operator.PREVIOUS) and keys[0] is not None and not isinstance(keys[0], tuple):
        has_two = frame.reading.model.seats == 2 and frame.reading.all_stay_in
        return 3 - keys[0] if are_fixed and has_two else (operator, keys[0])
    return given[0].holder if operator is Operator.HOLDER else None


def _is_nothing(node: Expr) -> bool:
    return isinstance(node, Const) and node.value is None


@contextmanager
def assuming(frame: Frame, test: Expr, holds: bool) -> Iterator[None]:
    """For the code that runs only if the test comes out so. A rule may change the table meanwhile, but no formula."""
    before = frame.vouched
    frame.vouched = before | dict(_vouched_by(frame, test, holds)) if frame.reading.is_question else before
    yield
    frame.vouched = before


def _vouched_by(frame: Frame, test: Expr, holds: bool) -> Iterator[tuple[Hashable, Secrets]]:
    """Pieces, each with one field or None for all; and the secrets that reading those then depends on."""
    match test:
        case Apply(operator=Operator.NOT):
            yield from _vouched_by(frame, test.operands[0], not holds)
        case Apply(
            operator=Operator.OR,
            operands=(known, Apply(operands=(_, Apply(operator=Operator.WAS_TOLD, operands=(Const() as told, *_))))),
        ) if holds:  # `p knows c.colour`
            yield from _known(frame, known, told.value.column)
        case Apply(operator=Operator.AND | Operator.OR) if holds == (test.operator is Operator.AND):
            for each in test.operands:
                yield from _vouched_by(frame, each, holds)
        case Apply(operator=Operator.KNOWS) if holds:
            yield from _known(frame, test, None)
        case Apply(operator=Operator.FACE_DOWN, operands=(piece,)) if not holds:
            yield (_wording(piece), None), _out_of_sight(value(frame, piece).faces)


def _known(frame: Frame, test: Expr, column: nodes.Column | None) -> Iterator[tuple[Hashable, Secrets]]:
    if nodes.is_apply(test, Operator.KNOWS):
        player, pieces = test.operands
        yield (_wording(nodes.ungrouped(pieces)), column), frozenset([Secret(Cause.FACE, value(frame, player).key)])


def _wording(node: Expr) -> Hashable:
    """Equal where the same pieces are named again."""
    if isinstance(node, Read):
        return node.local
    return node.span.text, frozenset(each.local for each in nodes.walk(node) if isinstance(each, Read))
