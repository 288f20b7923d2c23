"""Checks which one of several zones or tracks is meant, as in `p.hand`, `p.side(front)` and `cell(x, y)`."""

from collections.abc import Sequence

from interpreter.diagnostics import Span
from interpreter.language.checker.code.conversions import convert
from interpreter.language.checker.context import Scope, unknown
from interpreter.language.model.declarations import Declared, Track, Zone
from interpreter.language.model.nodes import Const, Expr, ZoneOrTrack


def usage(part: Zone | Track) -> str:
    first, *others = ({"player": "p", "piece": "c"}.get(per.key.form, "…") for per in part.written_keys)
    if not others:
        return f"{part.name}(…)" if first == "…" else f"{first}.{part.name}"
    first, second = (others[0], first) if first == "…" else (first, others[0])
    return f"{part.name}(…, …)" if first == "…" else f"{first}.{part.name}({'q' if second == first else second})"


def all_of(part: Declared) -> str:
    """The end of a hint."""
    if not isinstance(part, Zone):
        return ""
    zones = f"; zones({part.name}) is all of them" * (not part.per or part.per.key.form != "piece")
    return f"{zones}; every({part.name}) is the pieces in them all"


def missing(scope: Scope, span: Span, part: Zone | Track) -> Const:
    keys = " and each ".join(per.key.spelling for per in part.written_keys)
    hint = f"write {usage(part)}{all_of(part)}"
    return scope.error(span, "whose", f'there is a "{part.name}" for each {keys}, so it needs both', hint)


def both(scope: Scope, span: Span, part: Zone | Track, given: Sequence[Expr], has_subject: bool) -> Expr:
    """What comes before the dot may be either key."""
    assert part.family
    if len(given) != 2:
        return missing(scope, span, part)
    wanted = [per.key for per in part.written_keys]
    if has_subject and wanted[0] != given[0].type == wanted[1]:
        given = given[::-1]
    keys = [convert(scope, key, of) for key, of in zip(given, wanted, strict=True)]
    if part.type.is_unknown or any(key.type.is_unknown for key in keys):
        return unknown(span)
    scope.checker.spend(span, len(part.namesakes))
    return ZoneOrTrack(span, part.type, part, *(keys[::-1] if part.family.is_written_first else keys))
