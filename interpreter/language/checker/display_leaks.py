"""Warns of a display whose value may come of something that its viewers do not know."""

from collections.abc import Iterator, Sequence

from interpreter.diagnostics import Diagnostic
from interpreter.language.checker import two_keys
from interpreter.language.checker.context import Checker
from interpreter.language.model import nodes
from interpreter.language.model.declarations import Display, Hook, Kind, Routine, Track, Zone
from interpreter.language.model.nodes import Apply, Call, Const, Expr, Local, Lookup, Operator, Read, ZoneOrTrack, walk

_HINT = 'add ", at end"; or ", private" if each player knows their own'


def warnings(checker: Checker, face_down: set[Zone]) -> Iterator[Diagnostic]:
    for display in checker.model.displays:
        if not display.at_end and (secret := next(_Search(checker, face_down).secrets(display), None)):
            message = f"this display may give away {secret}"
            yield Diagnostic(display.span, "shows-secret", message, _HINT, "warning")


class _Search:
    def __init__(self, checker: Checker, face_down: set[Zone]) -> None:
        self._checker, self._face_down = checker, face_down
        self._seen: set[tuple[Routine, frozenset[Local]]] = set()

    def secrets(self, display: Display) -> Iterator[str]:
        for routine in filter(None, (display.value, display.most, display.condition)):
            own = (x for x in routine.parameters if x.type.form == "player" or isinstance(display.subject, Kind))
            yield from self._in_routine(routine, frozenset(own if display.private else ()))

    def _in_routine(self, routine: Routine, own: frozenset[Local]) -> Iterator[str]:
        """`own` are the locals that hold the one viewer, or a piece of theirs."""
        if (routine, own) in self._seen:
            return
        self._seen.add((routine, own))
        code = list(walk(routine.body, routine.hook and routine.hook.condition))
        self._checker.spend(routine.span, len(code))
        harmless = {zone for node in code for zone in _only_glanced_at(node)}
        for node in code:
            if isinstance(node, ZoneOrTrack) and node not in harmless and self._is_secret(node, own):
                yield f'what is in "{node.of.name}"' if isinstance(node.of, Zone) else f'the track "{node.of.name}"'
            elif isinstance(node, Apply) and node.operator is Operator.EVERY and node not in harmless:
                yield from self._in_every(node)
            elif isinstance(node, Call):
                for called in _callees(node):
                    pairs = zip(called.parameters, node.arguments, strict=False)
                    yield from self._in_routine(called, frozenset(x for x, given in pairs if _is_among(given, own)))
        for hook in routine.hooks:
            if hook.row and self._is_hidden(hook):
                yield f'whether "{hook.row.name}" is in play'
            yield from self._in_routine(hook.routine, frozenset())

    def _in_every(self, node: Apply) -> Iterator[str]:
        (of,) = (each.value for each in node.operands if isinstance(each, Const))
        zones = of.namesakes if isinstance(of, Zone) else self._checker.model.every(Zone)
        if any(
            zone.visibility != "public" or zone in self._face_down
            for zone in zones
            if zone.type.name == node.type.member.name
        ):
            yield f'what is in "{of.name}"' if isinstance(of, Zone) else "where each piece is"

    def _is_secret(self, node: ZoneOrTrack, own: frozenset[Local]) -> bool:
        is_own = node.key is not None and _is_among(node.key, own)
        if isinstance(node.of, Track):
            return node.of.private and not is_own
        if node.of.visibility == "public":
            return node.of in self._face_down and not is_own
        return not (is_own and node.of.visibility == "private")

    def _is_hidden(self, hook: Hook) -> bool:
        active = hook.row.active if hook.row else None
        tests = walk(hook.condition, active and active.condition and active.condition.body)
        looks = any(isinstance(each, Apply) and each.operator is Operator.FACE_DOWN for each in tests)
        zones = active.zones if active else ()
        return any(zone.visibility != "public" or (zone in self._face_down and not looks) for zone in zones)


def _only_glanced_at(node: nodes.Code) -> Sequence[nodes.Code]:
    """The zones of which it asks only the size, or whether a piece that is already named lies there."""
    if not isinstance(node, Apply) or node.operator not in (Operator.COUNT, Operator.ANY, Operator.IN, Operator.LAST):
        return []
    group = node.operands[0 if node.operator is Operator.LAST else -1]
    parts = group.operands if isinstance(group, Apply) and group.operator is Operator.JOIN else [group]
    if all(isinstance(each, Apply) and each.operator is Operator.EVERY for each in parts):
        return parts if node.operator in (Operator.COUNT, Operator.ANY) else []
    if not (isinstance(group, Apply) and group.operator is Operator.CONTENTS):
        return []
    zone = two_keys.named(group.operands[0])
    is_safe = node.operator in (Operator.COUNT, Operator.ANY) or (
        isinstance(zone, Zone) and zone.visibility == ("top only" if node.operator is Operator.LAST else "public")
    )
    return [
        each for each in walk(group) if isinstance(each, ZoneOrTrack) and zone and each.of in zone.namesakes
    ] * is_safe


def _callees(call: Call) -> list[Routine]:
    values = call.routine.column.values.values() if isinstance(call.routine, Lookup) else []
    return [
        each
        for each in ([call.routine.value] if isinstance(call.routine, Const) else values)
        if isinstance(each, Routine)
    ]


def _is_among(value: Expr, locals_: frozenset[Local]) -> bool:
    return isinstance(value, Read) and value.local in locals_
