"""Zones and tracks with two keys, as in `p.side(front)` and `cell(x, y)`. Each use tests which of the family it is."""

from collections.abc import Callable, Sequence

from interpreter import limits
from interpreter.diagnostics import Span
from interpreter.language.checker.code.conversions import convert
from interpreter.language.checker.context import Scope, unknown
from interpreter.language.model import nodes
from interpreter.language.model.declarations import Family, Model, Per, Track, Zone
from interpreter.language.model.nodes import Apply, Const, Expr, Let, Local, Operator, Read, Stmt, ZoneOrTrack
from interpreter.language.model.types import FLAG, UNKNOWN, group_of

_KEY = "the key"  # no local of a file can have this name
_RANKS = {"piece": 2, "player": 1}  # the machine has a place for these as a first key


def split(scope: Scope, span: Span, keys: Sequence[Per]) -> tuple[Per, Family | None]:
    """The key that each of the family has, and the family."""
    if len(keys) > 2:
        scope.error(span, "limit", 'there may be at most two "per" parts')
    if len(keys) != 2 or any(each.key.is_unknown for each in keys):
        return keys[0] if len(keys) == 1 else Per(UNKNOWN), None
    one, two = (_RANKS.get(each.key.form, 0) for each in keys)
    is_swapped = two > one or one == two == 0
    own, second = keys[::-1] if is_swapped else keys
    if second.key.form == "piece":
        scope.error(span, "wrong-type", 'only one of the two "per" parts can be a kind of piece')
    elif len(second.keys) > limits.SECOND_KEYS:
        scope.error(
            span, "limit", f"there may be at most {limits.SECOND_KEYS} rows, or places for each player or piece"
        )
    elif second.keys:
        return own, Family(second, is_swapped)
    return Per(UNKNOWN), None


def usage(part: Zone | Track) -> str:
    first, second = ({"player": "p", "piece": "c"}.get(per.key.form, "…") for per in part.written_keys)
    if first == "…":
        first, second = second, first
    return f"{part.name}(…, …)" if first == "…" else f"{first}.{part.name}({'q' if second == first else second})"


def missing_key(scope: Scope, span: Span, part: Zone | Track) -> Const:
    keys = " and each ".join(per.key.spelling for per in part.written_keys)
    hint = f"write {usage(part)}" + f", or every({part.name})" * isinstance(part, Zone)
    return scope.error(span, "whose", f'there is a "{part.name}" for each {keys}, so it needs both', hint)


def keyed(scope: Scope, span: Span, part: Zone | Track, given: Sequence[Expr], has_subject: bool) -> Expr:
    """What comes before the dot may be either key."""
    assert part.family
    if len(given) != 2:
        return missing_key(scope, span, part)
    wanted = [per.key for per in part.written_keys]
    if has_subject and wanted[0] != given[0].type == wanted[1]:
        given = given[::-1]
    keys = [convert(scope, key, of) for key, of in zip(given, wanted, strict=True)]
    if part.type.is_unknown or any(key.type.is_unknown for key in keys):
        return unknown(span)
    held = [key if isinstance(key, Const | Read) else Read(key.span, key.type, Local(_KEY, key.type)) for key in keys]
    own, second = held[::-1] if part.family.is_written_first else held
    scope.checker.spend(span, len(part.namesakes))
    # Past the last of them, this fails as a single key would.
    found: Expr = Apply(span, part.type, Operator.NTH, (Const(span, group_of(part.type), ()), second))
    for each in reversed(part.family.members):
        is_it = Apply(span, FLAG, Operator.IS, (second, Const(span, second.type, each.second)))
        found = Apply(span, part.type, Operator.IF, (is_it, ZoneOrTrack(span, part.type, each, own), found))
    for key, read in reversed(list(zip(keys, held, strict=True))):
        if read is not key and isinstance(read, Read):
            found = Let(span, part.type, read.local, key, found)
    return found


def named(value: Expr) -> Zone | Track | None:
    """The zone or track that is written out here, with one key or two."""
    span = value.span
    while isinstance(value, Let) and value.local.name == _KEY:
        value = value.body
    if nodes.is_apply(value, Operator.IF):
        value = value.operands[1]
    return value.of if isinstance(value, ZoneOrTrack) and value.span == span else None


def may_name(model: Model, given: Sequence[Expr]) -> set[Zone]:
    """The zones that these may stand for. One that is worked out may be any of its type."""
    written = {zone for each in given if (part := named(each)) for zone in part.namesakes}
    types = {each.type for each in given if not named(each)}
    return {zone for zone in model.every(Zone) if zone in written or zone.type in types}


def for_each_place(span: Span, place: Expr, store: Callable[[ZoneOrTrack], Stmt]) -> list[Stmt]:
    """The lines that change whichever track of a family `place` turns out to be."""
    lines: list[Stmt] = []
    while isinstance(place, Let):
        lines.append(nodes.Bind(span, place.local, place.value, is_new=True))
        place = place.body
    branches = []
    while nodes.is_apply(place, Operator.IF):
        test, track, place = place.operands
        assert isinstance(track, ZoneOrTrack)
        branches.append((test, (store(track),)))
    failing = nodes.Bind(span, Local(_KEY, place.type), place, is_new=True)
    return [*lines, nodes.Branch(span, tuple(branches), (failing,))]
