"""Takes a value as the type that is needed, or says why it cannot be."""

import attrs

from interpreter.language.checker import hints
from interpreter.language.checker.context import Scope, unknown
from interpreter.language.model.nodes import Apply, Const, Expr, Operator
from interpreter.language.model.types import NOTHING, UNKNOWN, Type, as_group, group_of


def converted(value: Expr, wanted: Type) -> Expr | None:
    given = value.type
    if given == wanted or given.is_unknown or wanted.is_unknown:
        return value
    if given == NOTHING:
        return Const(value.span, wanted, ()) if wanted.is_group else attrs.evolve(value, type=wanted)
    if given.form == wanted.form == "deck" and not wanted.name:
        return attrs.evolve(value, type=wanted)
    if not wanted.is_group:
        return None
    if given == group_of(NOTHING):
        return Const(value.span, wanted, ()) if wanted.is_nested else attrs.evolve(value, type=wanted)
    if as_group(given) == wanted:
        return Apply(value.span, wanted, Operator.CONTENTS if given.form == "zone" else Operator.LISTING, (value,))
    if given == wanted.member:
        return Apply(value.span, wanted, Operator.LIST if given.is_group else Operator.SINGLE, (value,))
    return None


def convert(scope: Scope, value: Expr, wanted: Type) -> Expr:
    result = converted(value, wanted)
    return mismatch(scope, value, str(wanted), hints.for_type(value, wanted)) if result is None else result


def to_group(scope: Scope, value: Expr) -> Expr:
    wanted = as_group(value.type)
    if wanted is None:
        hint = 'say which kind it holds, as in "deck of Card"' if value.type.form == "deck" else ""
        if value.type.form in ("piece", "player"):
            hint = f'"{value.span.text} is not nothing" asks if there is one, and [{value.span.text}] is a group'
        mismatch(scope, value, "a group", hint)
    if wanted is None or value.type.form == "unknown":
        return Const(value.span, group_of(UNKNOWN), ())
    return convert(scope, value, wanted)


def zone_as_group(scope: Scope, value: Expr) -> Expr:
    return to_group(scope, value) if value.type.form == "zone" else value


def to_pieces(scope: Scope, value: Expr) -> Expr:
    """A piece or a group of them, as a group."""
    wanted = group_of(value.type) if value.type.form == "piece" else as_group(value.type)
    if wanted is None or wanted.member.form not in ("piece", "nothing", "unknown"):
        return mismatch(scope, value, "a piece or a group of pieces", hints.for_type(value, Type("piece")))
    return convert(scope, value, wanted)


def to_zone(scope: Scope, value: Expr) -> Expr:
    if value.type.form in ("zone", "unknown"):
        return value
    return mismatch(scope, value, "a zone", hints.for_zone(scope.model, value))


def mismatch(scope: Scope, value: Expr, wanted: str, hint: str = "") -> Const:
    if value.type.is_unknown:
        return unknown(value.span)
    subject = value.span.text or "this"
    subject = subject if subject.startswith('"') else f'"{subject}"'
    return scope.error(value.span, "wrong-type", f"{subject} is {value.type}, and {wanted} is needed here", hint)
