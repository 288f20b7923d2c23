"""Checks what is asked of rows and grids of zones."""

from interpreter.diagnostics import Span
from interpreter.language.checker.code import expressions
from interpreter.language.checker.code.conversions import mismatch, to_zone
from interpreter.language.checker.context import Scope, unknown
from interpreter.language.model.declarations import Zone
from interpreter.language.model.nodes import Apply, Const, Expr, Operator, ZoneOrTrack, is_apply
from interpreter.language.model.types import NUMBER, group_of
from interpreter.language.syntax import tree

COORDINATES = ("row", "column")


def zones(scope: Scope, span: Span, node: tree.Expression) -> Expr:
    if not isinstance(node, tree.Name):
        return scope.error(node.span, "arguments", '"zones" takes the name of a zone', "as in zones(cell)")
    zone = scope.find(node, Zone, "zone")
    if zone is None or zone.type.is_unknown or (zone.per and zone.per.key.is_unknown):
        return unknown(span)
    if zone.per and zone.per.key.form == "piece":
        hint = f"go through the pieces instead: for each c in every({zone.per.key.name})"
        return scope.error(node.span, "wrong-type", f'there is a "{zone.name}" on each piece', hint)
    keys = [Const(span, zone.per.key, key) for key in zone.keys] if zone.per else [None]
    scope.checker.spend(span, len(keys) * len(zone.namesakes))
    found = tuple(ZoneOrTrack(span, zone.type, each, key) for each in zone.namesakes for key in keys)
    return Apply(span, group_of(zone.type), Operator.LIST, found)


def neighbours(scope: Scope, span: Span, node: tree.Expression) -> Expr:
    given = expressions.check(scope, node)
    if given.type.form == "piece":
        return mismatch(scope, given, "a zone", f"neighbours({given.span.text}.zone) are the zones beside its own")
    if given.type.form == "player":
        return mismatch(scope, given, "a zone", f"write [previous({given.span.text}), next({given.span.text})]")
    zone = _in_a_grid(scope, to_zone(scope, given))
    return zone if zone.type.is_unknown else Apply(span, group_of(zone.type), Operator.NEIGHBOURS, (zone,))


def coordinate(scope: Scope, span: Span, zone: Expr, name: str) -> Expr:
    return Apply(span, NUMBER, Operator(name), (_in_a_grid(scope, zone),))


def is_fixed(group: Expr) -> bool:
    """Whether it is just what `zones` or `neighbours` gives."""
    is_all = is_apply(group, Operator.LIST) and any(each.span == group.span for each in group.operands)
    return group.type.member.form == "zone" and (is_all or is_apply(group, Operator.NEIGHBOURS))


def _in_a_grid(scope: Scope, zone: Expr) -> Expr:
    keys = (per.key.form for each in scope.model.zones_meant([zone]) for per in each.written_keys)
    if zone.type.is_unknown or not {"number", "value", "unknown"}.isdisjoint(keys):
        return zone
    hint = 'a row is declared as "zone place per 1 to 5", and a grid as "zone cell per 1 to 3 per 1 to 3"'
    return scope.error(zone.span, "wrong-type", f'"{zone.span.text}" lies in no row or grid of zones', hint)
