"""Finds a loop in which players pass pieces round one at a time, so that a piece may be passed twice."""

from collections.abc import Iterator

from interpreter.language.checker.context import Checker
from interpreter.language.model import nodes
from interpreter.language.model.at_once import lines_in_turn
from interpreter.language.model.declarations import Routine, Zone
from interpreter.language.model.nodes import Block, Expr, Local, Loop, Read, Stmt, blocks_of, is_read, statements_in

_MESSAGE = "players pass one at a time here, so each may pass on what they have just been given"
_PLAIN_MOVE = 'pass them with one "move" in an "at once" loop itself, not in a rule, an inner loop or a "draw"'
_IN_TURN = "or, if they do go one after another, put each player's part in a phase"


def needs_only_at_once(loop: Loop) -> bool:
    """Whether it passes pieces round, and all of them would then be passed together."""
    passes = _passes_in(loop)
    return bool(passes) and set(passes) <= set(_together(loop.body))


def check(checker: Checker, loop: Loop) -> None:
    together = set(_together(loop.body))
    for line in _passes_in(loop):
        if loop.form == "each" or line not in together:
            fix = f'write "{loop.span.text} at once:"' if line in together else _PLAIN_MOVE
            checker.error(line.span, "passes-in-loop", _MESSAGE, f"{fix}; {_IN_TURN}")


def _passes_in(loop: Loop) -> list[Stmt]:
    assert loop.local
    return list(_passes(loop.body, loop.local, set()))


def _together(lines: Block) -> Iterator[Stmt]:
    """The moves that "at once" would make for all players together."""
    for line in lines:
        origin = nodes.part_named(line.origin) if isinstance(line, nodes.Draw) else None
        if (isinstance(line, nodes.Move) and not line.shuffled) or (isinstance(origin, Zone) and not origin.refill):
            yield line
        for body in [] if isinstance(line, Loop) else blocks_of(line):
            yield from _together(body)


def _passes(lines: Block, player: Local, followed: set[Local]) -> Iterator[Stmt]:
    """Those that take pieces from the player's zone to a neighbour's of that name, or the other way."""
    followed.add(player)
    sources = {local: source for line in statements_in(lines) for local, source in _declared(line)}
    for line in lines_in_turn(lines):
        if isinstance(line, nodes.Move | nodes.Draw):
            zone, owner = _zone_and_player(line.pieces if isinstance(line, nodes.Move) else line.origin, sources)
            target, taker = _zone_and_player(line.zone, sources)
            ends = (owner, taker), (taker, owner)
            is_to_neighbour = any(is_read(own, player) and _is_beside(other, player) for own, other in ends)
            if zone and zone is target and is_to_neighbour:
                yield line
        elif isinstance(line, nodes.Run) and line.call and (rule := line.call.named):
            passed = zip(rule.parameters, line.call.arguments, strict=False)
            given = (own for own, each in passed if is_read(each, player) and own not in followed)
            inner = (_passes(rule.body, own, followed) for own in given)
            if not _is_a_turn(rule) and any(map(any, inner)):
                yield line


def _is_a_turn(rule: Routine) -> bool:
    has_menu = any(isinstance(line, nodes.Menu) for line in statements_in(rule.body))
    return rule.form == "phase" or rule.name.lower() == "turn" or has_menu


def _declared(line: Stmt) -> list[tuple[Local, Expr]]:
    if isinstance(line, nodes.Bind) and line.is_new:
        return [(line.local, line.value)]
    if isinstance(line, Loop) and line.local:
        return [(line.local, line.operand)]
    return [(part.local, part.source) for part in nodes.parts_of(line)]


def _zone_and_player(value: Expr, sources: dict[Local, Expr]) -> tuple[object, Expr | None]:
    while not isinstance(value, nodes.ZoneOrTrack):
        if isinstance(value, nodes.Aggregate):
            value = value.source
        elif isinstance(value, nodes.Apply) and value.operands:
            value = value.operands[0]
        elif isinstance(value, Read) and value.local in sources:
            value = sources[value.local]
        else:
            return None, None
    key = sources.get(value.key.local, value.key) if isinstance(value.key, Read) else value.key
    return value.of if isinstance(value.of, Zone) else None, key


def _is_beside(node: Expr | None, player: Local) -> bool:
    turned_from = nodes.operands_of(node, nodes.Operator.NEXT, nodes.Operator.PREVIOUS)
    given = node.arguments if isinstance(node, nodes.Call) else turned_from
    return any(is_read(each, player) for each in given)
