"""What a name, or a name after a dot, stands for."""

from typing import cast

from interpreter.diagnostics import Span
from interpreter.language.checker import hints
from interpreter.language.checker.code import answers, grids, keys
from interpreter.language.checker.code.conversions import convert
from interpreter.language.checker.context import Scope, unknown
from interpreter.language.model.declarations import (
    Deck,
    Declared,
    Field,
    Kind,
    Option,
    Routine,
    Row,
    Track,
    Value,
    Values,
    Variant,
    Zone,
)
from interpreter.language.model.nodes import Apply, Call, Column, Const, Expr, Lookup, Operator, Read, ZoneOrTrack
from interpreter.language.model.types import FLAG, PLAYER, TEXT, UNKNOWN, Type, as_group, group_of
from interpreter.language.syntax import tree
from interpreter.support.english import a

PIECE_PROPERTIES = ("name", "zone", "face_down", "holder", "host", "owner")
SEAT_GROUPS = {
    "players": "Those who have not lost and are not sitting out.",
    "seats": "All players.",
    "winners": "Those who won.",
}
SO_FAR = "Inside an `adjust`: the answer as the hooks before this one left it."


def value_of(scope: Scope, name: tree.Name) -> Expr:
    span, word = name.span, name.text.lower()
    local = scope.local(name.text)
    declared = None if local else scope.declared(name.text)
    if word != "it" or span.text == name.text:  # the `it` that sum(G) implies is written nowhere
        scope.note(name, local or declared)
    if declared:
        return _declared_value(scope, name, declared)
    local = local or (scope.local(word) if word in ("it", "this") else None)
    local = local or (scope.so_far if word == "so_far" else None)
    if local:
        return Read(span, local.type, local)
    if word == "seats" or (word == "players" and scope.routine is None):
        return all_seats(scope, span)
    if word in SEAT_GROUPS:
        return Apply(span, group_of(PLAYER), Operator(word), ())
    if word == "it":
        return scope.error(span, "unknown-name", '"it" means a member only after "where", or in sum, max and the like')
    if word == "this":
        return scope.error(span, "unknown-name", '"this" means a piece only in that piece\'s own text')
    if word == "so_far" and name.text not in scope.ended and scope.would_know(name.text):
        hint = "to use it in a formula that the hook calls, pass it as an argument"
        return scope.error(span, "unknown-name", '"so_far" has a value only in the line of an "adjust"', hint)
    if name.text in scope.ended and scope.would_know(name.text):
        scope.excused.add(name.text)
        hint = f'to keep a value, put "let {name.text} = nothing" above that block, and "set" it inside'
        return scope.error(span, "unknown-name", f'"{name.text}" is known only inside the block that names it', hint)
    hint = hints.for_unknown_value(scope.model, name.text)
    known = [] if hint else [*scope.local_names(), *scope.model.names, *SEAT_GROUPS]
    closest = scope.checker.closest(name.text, known)
    close = scope.model.names.get(closest)
    if not (hint or closest):
        hint = hints.for_any_value(name.text)
    return scope.missing(name, close.noun if isinstance(close, Zone | Track | Deck | Option) else "name", known, hint)


def expect_place(scope: Scope, name: tree.Name) -> None:
    """`set x = 1` where `let` was meant is one mistake, however often x is used."""
    is_known = scope.local(name.text) or name.text in scope.model.names or name.text in scope.ended
    if not is_known and name.text.lower() not in ("it", "this", *SEAT_GROUPS) and scope.would_know(name.text):
        places = [*scope.local_names(), *(track.name for track in scope.model.every(Track))]
        hint = scope.checker.suggest(name.text, places) or f'start it with "let {name.text} = …", or declare a track'
        scope.missing(name, "local or track", places, hint)
        scope.excused.add(name.text)


def all_seats(scope: Scope, span: Span) -> Const:
    return Const(span, group_of(PLAYER), tuple(range(1, scope.model.seats + 1)))


def key_type(declared: Declared | None) -> Type | None:
    """What must be named along with a zone, track or option of which there are several."""
    if isinstance(declared, Option):
        return PLAYER if declared.per_player else None
    return declared.per.key if isinstance(declared, Zone | Track) and declared.per else None


def keyed(scope: Scope, span: Span, declared: Declared, key: Expr) -> Expr:
    key = convert(scope, key, key_type(declared) or UNKNOWN)
    if isinstance(declared, Option):
        values = Const(span, group_of(declared.type), declared.value)
        return Apply(span, declared.type, Operator.NTH, (values, key)) if declared.value else _too_early(scope, span)
    assert isinstance(declared, Zone | Track)
    return ZoneOrTrack(span, declared.type, declared, key)


def field_of(scope: Scope, piece: Type, name: tree.Name) -> Field | None:
    kind = scope.model.names.get(piece.name) if piece.form == "piece" else None
    field = kind.fields.get(name.text) if isinstance(kind, Kind) else None
    scope.note(name, field)
    if field:
        scope.checker.used.add(field)
    return field


def field_result(scope: Scope, field: Field) -> Type:
    """A formula field gives what its default does, or else a number."""
    return scope.checker.result_of(field.defaults[0]) if field.defaults else field.type


def member_of(scope: Scope, node: tree.Member, subject: Expr) -> Expr:
    span, name, given = node.span, node.name.text, subject.type
    field, declared = field_of(scope, given, node.name), scope.declared(name)
    if given.is_unknown:
        return unknown(span)
    if field:
        return _field_value(scope, node, subject, field)
    if isinstance(declared, Zone | Track) and declared.family and given.form != "zone":
        return keys.missing(scope, span, declared)
    if declared and key_type(declared) in (given, UNKNOWN):
        scope.note(node.name, declared)
        return keyed(scope, span, declared, subject)
    if given.form == "piece" and name.lower() in PIECE_PROPERTIES:
        scope.model.uses_owners |= name.lower() == "owner" and not (scope.routine and scope.routine.only_shows)
        return _property(scope, span, subject, name.lower())
    if given.form == "zone" and name.lower() in grids.COORDINATES:
        return grids.coordinate(scope, span, subject, name.lower())
    return _no_member(scope, node, subject, declared)


def beside_nothing(scope: Scope, node: tree.Member, subject: Expr) -> Expr:
    """A member that is compared with `nothing`. Only there may it be a rule field, which is nothing if it is blank."""
    field = field_of(scope, subject.type, node.name)
    if field is None or field.form != "rule":
        return member_of(scope, node, subject)
    scope.checker.spend(node.span, len(scope.model.rows) // 20)
    filled = {row.index: 1 if field.column.values.get(row.index) else None for row in rows_of(scope, subject.type)}
    return Lookup(node.span, FLAG, subject, Column(filled))


def rows_of(scope: Scope, piece: Type) -> list[Row]:
    return [row for row in scope.model.rows.values() if row.kind.name == piece.name]


def _declared_value(scope: Scope, name: tree.Name, declared: Declared) -> Expr:
    span, key = name.span, key_type(declared)
    if isinstance(declared, Value):
        return Const(span, Type("value", declared.of.name), declared.index)
    if isinstance(declared, Values):
        scope.checker.spend(span, len(declared.members))
        return Const(span, group_of(Type("value", declared.name)), tuple(range(len(declared.members))))
    if isinstance(declared, Deck):
        return Const(span, Type("deck", declared.kind.name), declared) if declared.kind else unknown(span)
    if isinstance(declared, Zone | Track) and declared.family:
        return keys.missing(scope, span, declared)
    if key is not None:
        if key.is_unknown:
            return unknown(span)
        whose = f"p.{name.text}" if isinstance(declared, Option) else keys.usage(cast(Zone | Track, declared))
        hint = f"say whose, as in {whose}" + keys.all_of(declared)
        return scope.error(span, "whose", f'each {key.spelling} has its own "{name.text}"', hint)
    if isinstance(declared, Option):
        return Const(span, declared.type, declared.value[0]) if declared.value else _too_early(scope, span)
    if isinstance(declared, Variant):
        return Const(span, FLAG, int(declared.on))
    if scope.routine is None:
        return not_constant(scope, span)
    if isinstance(declared, Zone | Track):
        return ZoneOrTrack(span, declared.type, declared, None)
    if isinstance(declared, Routine) and (declared.form == "formula" or declared.answer):
        if declared.parameters:
            example = f"{name.text}({', '.join(each.name for each in declared.parameters)})"
            return scope.error(span, "arguments", f'"{name.text}" needs something in brackets', f"as in {example}")
        if declared.answer:
            return answers.call(scope, span, declared, ())
        return Call(span, scope.checker.result_of(declared), Const(span, UNKNOWN, declared), ())
    hint = f"every({name.text}) is all the pieces of that kind" if isinstance(declared, Kind) else ""
    hint = hint or hints.for_wrong_name(declared, "formula")
    return scope.error(span, "wrong-name", f'"{name.text}" is {a(declared.noun)}, and has no value', hint)


def not_constant(scope: Scope, span: Span) -> Const:
    message = "this must be known before the game starts"
    return scope.error(span, "not-constant", message, "use a plain value or an option")


def _too_early(scope: Scope, span: Span) -> Const:
    if scope.checker.has_errors():
        return unknown(span)
    return scope.error(span, "not-constant", "one option cannot be worked out from another", "use a formula instead")


def _field_value(scope: Scope, node: tree.Member, piece: Expr, field: Field) -> Expr:
    if field.form == "value":
        return Lookup(node.span, field.type, piece, field.column)
    if field.form == "formula" and not field.parameters and scope.routine:
        return Call(node.span, field_result(scope, field), Lookup(node.span, UNKNOWN, piece, field.column), (piece,))
    if field.form == "formula":
        return scope.error(node.name.span, "arguments", f'"{field.name}" needs something in brackets')
    hint = f'to ask if a piece has one, write "{node.span.text} is not nothing"' if field.form == "rule" else ""
    return scope.error(node.name.span, "wrong-name", f'"{field.name}" is {a(field.form)}, and has no value', hint)


def _property(scope: Scope, span: Span, piece: Expr, name: str) -> Expr:
    if name == "name":
        return Lookup(span, TEXT, piece, scope.model.piece_names)
    if name != "host":
        types = {"zone": Type("zone", piece.type.name), "face_down": FLAG}
        return Apply(span, types.get(name, PLAYER), Operator(name), (piece,))
    scope.checker.spend(span, len(scope.model.every(Zone)) // 10)
    holding = [zone for zone in scope.model.every(Zone) if zone.per and zone.type.name == piece.type.name]
    hosts = {zone.per.key for zone in holding if zone.per and zone.per.key.form == "piece"}
    if not hosts and scope.checker.may_lack_declarations():
        return unknown(span)
    if len(hosts) > 1:
        message = f"{piece.type} can be on several kinds of piece, so its host has no one kind"
        return scope.error(span, "wrong-type", message, "look for it instead: first(every(KIND) where c in it.ZONE)")
    return Apply(span, hosts.pop() if hosts else piece.type, Operator.HOST, (piece,))


def _no_member(scope: Scope, node: tree.Member, subject: Expr, declared: Declared | None) -> Const:
    name, given, text = node.name, subject.type, node.subject.span.text
    if (members := as_group(given)) and isinstance(declared, Zone) and key_type(declared) == members.member:
        hint = f"every({name.text}) is the pieces in all of them"
        return scope.error(name.span, "wrong-type", f'"{text}" is {given}, and each has its own "{name.text}"', hint)
    if members and given.form != "nothing":
        hint = hints.for_member_of_group(scope.model, text, members.member, name.text)
        return scope.error(name.span, "wrong-type", f'"{text}" is {given}, which has no "{name.text}" of its own', hint)
    if isinstance(declared, Zone | Track | Option):
        key = key_type(declared)
        truth = f"there is one for each {key.spelling}" if key else f'there is only one: write just "{name.text}"'
        return scope.error(name.span, "whose", f'{given} has no "{name.text}" of its own', truth)
    if given == PLAYER and any(name.text in kind.fields for kind in scope.model.every(Kind)):
        return scope.error(name.span, "wrong-type", f'"{text}" is a player, and only a piece has "{name.text}"')
    parts = {each.name: each.noun for each in scope.model.names.values() if key_type(each) == given}
    kind = scope.model.names.get(given.name)
    if isinstance(kind, Kind):
        parts |= dict.fromkeys([*kind.fields, *PIECE_PROPERTIES], "field")
    if isinstance(declared, Routine):
        return scope.error(
            name.span, "wrong-name", f'{given} has no "{name.text}"', f"did you mean {name.text}({text})?"
        )
    close = scope.checker.closest(name.text, parts)
    hint = hints.for_teams(name.text) if given == PLAYER else ""
    if kind and name.text.lower() in grids.COORDINATES:
        hint = f"{text}.zone.{name.text} is where it lies"
    elif kind and (lanes := next((x for x in scope.model.names_of(Values) if x.lower() == name.text.lower()), "")):
        hint = f"add it to the kind; or, for where it lies, write nth({lanes}, {text}.zone.column)"
    return scope.missing(name, parts.get(close, "field" if kind else "zone or track"), parts, hint)
