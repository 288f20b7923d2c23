"""Checks what a game is made of: kinds, zones and tracks, and the types that they spell out."""

from collections.abc import Sequence

from interpreter import limits
from interpreter.diagnostics import Span, where_is
from interpreter.language.checker.code import bodies, hooks
from interpreter.language.checker.code.constants import constant
from interpreter.language.checker.code.names import PIECE_PROPERTIES
from interpreter.language.checker.context import Checker, Scope, past_limit
from interpreter.language.model.declarations import Deck, Family, Field, Kind, Per, Routine, Track, Values, Zone
from interpreter.language.model.types import FLAG, NOTHING, NUMBER, PLAYER, TEXT, UNKNOWN, Type, group_of
from interpreter.language.sheets.cell_values import key
from interpreter.language.syntax import tree

_PLAIN_TYPES = {"number": NUMBER, "flag": FLAG, "text": TEXT, "player": PLAYER}
_RANKS = {"piece": 2, "player": 1}  # the machine has a place for these as a first key
_FOREIGN_TYPES = {
    "int": "number",
    "integer": "number",
    "bool": "flag",
    "boolean": "flag",
    "str": "text",
    "string": "text",
}


def type_of(scope: Scope, node: tree.TypeName) -> Type:
    name, word, declared = node.name, node.name.text.lower(), scope.model.names.get(node.name.text)
    if node.of is None and isinstance(declared, Kind | Values):
        scope.checker.used.add(declared)
        scope.note(name, declared)
        return Type("piece" if isinstance(declared, Kind) else "value", declared.name)
    if node.of is None and word in _PLAIN_TYPES:
        return _PLAIN_TYPES[word]
    if word == "group" and node.of:
        member = type_of(scope, node.of)
        if member.is_nested:
            return scope.error(node.span, "wrong-type", "a group may hold groups, but those may not hold groups").type
        return group_of(member)
    if word == "deck" and node.of is None:
        scope.checker.spend(node.span, len(scope.model.every(Deck)) // 10)
        kinds = {deck.kind.name for deck in scope.model.every(Deck) if deck.kind}
        return Type("deck", kinds.pop() if len(kinds) == 1 else "")
    if word in ("zone", "deck"):
        kind = _kind(scope, node.of.name if node.of else None, node, 'as in "zone of Card"')
        return Type("zone" if word == "zone" else "deck", kind.name) if kind else UNKNOWN
    if word == "group" or node.of:
        return scope.error(node.span, "wrong-type", 'this type is written "group of Card" or "zone of Card"').type
    known = [*_PLAIN_TYPES, "deck", *scope.model.names_of(Kind, Values)]
    hint = f'did you mean "{_FOREIGN_TYPES[word]}"?' if word in _FOREIGN_TYPES else ""
    if not (hint or scope.checker.closest(name.text, known)):
        hint = f'declare it at the margin, as in "values {name.text}: red, green"; or write number, flag or text'
    return scope.missing(name, "type", [] if hint else known, hint).type


def parameters(scope: Scope, nodes: tuple[tree.Parameter, ...]) -> tuple[tuple[str, Type], ...]:
    bodies.check_parameter_names(scope, [node.name for node in nodes])
    return tuple((node.name.text, type_of(scope, node.type)) for node in nodes)


def check_kind(checker: Checker, node: tree.Kind, kind: Kind) -> None:
    if sum(isinstance(line, tree.Field) for line in node.lines) > limits.FIELDS:
        raise past_limit(kind.span, f"a kind may have at most {limits.FIELDS} fields")
    for line in node.lines:
        if isinstance(line, tree.Broken):
            checker.excused.update(line.names)
        elif isinstance(line, tree.Field):
            _check_field(checker, line, kind)
        elif kind.active:
            checker.error(line.span, "duplicate-name", f'"{kind.name}" already says where it is active')
        else:
            kind.active = hooks.active(checker, line, kind)


def check_zone(checker: Checker, node: tree.Zone, zone: Zone) -> None:
    scope = checker.constant_scope()
    zone.per, family = _keys(scope, node.per, node.name)
    kind = _kind(
        scope, node.kind, node.name, f'as in "{node.visibility} KIND"; to mix them in one zone, make them one kind'
    )
    zone.type = Type("zone", kind.name) if kind else UNKNOWN
    if node.visibility in ("private", "others") and (zone.per is None or zone.per.key.form in ("number", "value")):
        message = f'"{zone.name}" belongs to no player, so it cannot be "{node.visibility}"'
        scope.error(node.name.span, "no-holder", message, 'add "per player", or make it hidden')
    if family:
        checker.model.add_family(zone, family)


def check_refill(checker: Checker, node: tree.Zone, zone: Zone) -> None:
    scope = checker.constant_scope()
    refill = scope.find(node.refill, Zone, "zone") if node.refill else None
    if refill is None or node.refill is None or zone.type.is_unknown or refill.type.is_unknown:
        return
    if refill is zone:
        scope.error(node.refill.span, "bad-refill", "a zone cannot refill from itself")
    elif refill.type != zone.type:
        scope.error(
            node.refill.span, "bad-refill", f'"{refill.name}" is {refill.type}, and "{zone.name}" is {zone.type}'
        )
    elif refill.per and refill.written_keys not in (zone.written_keys, [zone.per]):
        message = f'there is a "{refill.name}" for each {refill.per.key.spelling}, so which one refills "{zone.name}"?'
        scope.error(node.refill.span, "bad-refill", message, "move the pieces with a rule instead")
    else:
        for index, each in enumerate(zone.namesakes):
            each.refill = refill.namesakes[index if refill.family else 0]


def check_track(checker: Checker, node: tree.Track, track: Track) -> None:
    scope = checker.constant_scope()
    track.per, family = _keys(scope, node.per, node.name)
    spelt = type_of(scope, node.type) if node.type else None
    start = constant(scope, node.start, spelt) if node.start else None
    of = spelt or (start.type if start else NOTHING)
    if of == NOTHING:
        hint = f'write "track {track.name} = 0" or "track {track.name}: player", say'
        scope.error(node.name.span, "wrong-type", f'there is no telling what "{track.name}" will hold', hint)
    elif of.is_group:
        hint = 'keep pieces in a zone, or mark each with "track NAME per Card = no"'
        scope.error(node.name.span, "wrong-type", "a track holds one value, not a group", hint)
    else:
        track.type, track.start = of, start.value if start else None
    is_on_pieces = track.per is not None and track.per.key.form in ("piece", "unknown")
    if (track.resets or node.leaving) and not is_on_pieces:
        message = f"only a track that each piece has can reset on {'moving' if track.resets else 'leaving'}"
        scope.error(node.name.span, "misplaced", message)
    elif track.per:
        track.leaving = hooks.zones_for(scope, node.leaving, track.per.key)
    if family:
        checker.model.add_family(track, family)
    if track.private and track.holder:
        message = "a track that is per player and per piece cannot be private"
        scope.error(node.name.span, "misplaced", message, 'go by named values in place of the pieces, as in "per Lane"')


def check_count(checker: Checker) -> None:
    parts: list[Zone | Track] = [*checker.model.every(Zone), *checker.model.every(Track)]
    on_table = on_pieces = 0
    for part in parts:
        on_table += len(part.per.keys) if part.per else 1
        on_pieces += part.per is not None and part.per.key.form == "piece"
        if on_table > limits.ZONES_AND_TRACKS:
            raise past_limit(part.span, f"a game may have at most {limits.ZONES_AND_TRACKS:,} zones and tracks")
        if on_pieces > limits.FIELDS:
            raise past_limit(part.span, f"at most {limits.FIELDS} zones and tracks may be declared for pieces")


def _kind(scope: Scope, name: tree.Name | None, node: tree.Node, example: str) -> Kind | None:
    if name:
        return scope.find(name, Kind, "kind")
    kinds = scope.model.every(Kind)
    if len(kinds) == 1:
        scope.checker.used.add(kinds[0])
        return kinds[0]
    if kinds:
        scope.error(node.span, "which-kind", "there are several kinds of piece, so say which this holds", example)
    elif scope.checker.source.complete and not scope.checker.excused:
        scope.error(node.span, "which-kind", "a zone holds pieces, and no kind is declared", 'add "kind Card"')
    return None


def _keys(scope: Scope, nodes: Sequence[tree.Expression], name: tree.Name) -> tuple[Per | None, Family | None]:
    return _split(scope, name.span, [_per(scope, node, name) for node in nodes]) if nodes else (None, None)


def _split(scope: Scope, span: Span, keys: Sequence[Per]) -> tuple[Per, Family | None]:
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


def _per(scope: Scope, node: tree.Expression, name: tree.Name) -> Per:
    if isinstance(node, tree.Operation):
        low, high = (constant(scope, operand, NUMBER).value for operand in node.operands)
        if low is not None and high is not None and 0 <= high - low < limits.INDEXED_COPIES:
            return Per(NUMBER, range(low, high + 1))
        if not scope.checker.has_errors():
            scope.error(node.span, "limit", f"this must count from 1 to {limits.INDEXED_COPIES:,} numbers")
        return Per(UNKNOWN)
    assert isinstance(node, tree.Name)
    declared = scope.declared(node.text)
    scope.note(node, declared if isinstance(declared, Kind | Values) else None)
    if isinstance(declared, Kind):
        if name.text in PIECE_PROPERTIES:
            scope.error(name.span, "duplicate-name", f'every piece has a "{name.text}" already')
        return Per(declared.type)
    if isinstance(declared, Values):
        return Per(Type("value", declared.name), range(len(declared.members)))
    if node.text.lower() == "player":
        return Per(PLAYER, range(1, scope.model.seats + 1))
    return Per(scope.missing(node, "kind", ["player", *scope.model.names_of(Kind, Values)]).type)


def _check_field(checker: Checker, node: tree.Field, kind: Kind) -> None:
    scope, name, word = checker.constant_scope(), node.name, node.type.name.text.lower()
    part = checker.model.names.get(name.text)
    checker.check_name(name.span, name.text)
    checker.spend(name.span, len(kind.fields))
    twins = [field for field in kind.fields.values() if key(field.name) == key(name.text)]
    if twins or (isinstance(part, Zone | Track) and part.per and part.per.key == kind.type):
        first = twins[0] if twins else checker.model.names[name.text]
        message = f'{kind.type} already has "{first.name}", from {where_is(first.span, name.span)}'
        scope.error(name.span, "duplicate-name", message)
        return
    if key(name.text) in ("name", "copies") or name.text in PIECE_PROPERTIES:
        scope.error(name.span, "duplicate-name", f'every piece has "{name.text}" already', "take this line out")
        return
    field = kind.fields[name.text] = Field(name.text, name.span, "value", description=node.description)
    is_own_type = isinstance(scope.model.names.get(node.type.name.text), Kind | Values)
    if word in ("rule", "formula", "ability") and not is_own_type:
        field.form = "rule" if word == "rule" else "formula" if word == "formula" else "ability"
        field.type, field.parameters = NUMBER, parameters(scope, node.parameters)
    if node.parameters and field.form not in ("rule", "formula"):
        scope.error(node.type.span, "arguments", "only a rule or a formula takes anything in brackets")
    if field.form == "value":
        _check_value_field(scope, node, field)
    elif node.default and field.form == "formula":
        this = bodies.piece_parameters(kind, field.parameters)
        default = Routine(field.name, node.span, "formula", this, on_piece=True)
        field.defaults = (bodies.define(checker, default, node.default),)
    elif node.default:
        scope.error(node.default.span, "misplaced", f"an empty {field.form} does nothing, so it takes no default")


def _check_value_field(scope: Scope, node: tree.Field, field: Field) -> None:
    field.type = type_of(scope, node.type)
    if (field.type.of or field.type).form in ("piece", "zone", "group"):
        message = f"a table cannot hold {field.type}, since that is not there before the game starts"
        field.type = scope.error(node.type.span, "wrong-type", message, f'use "track {field.name} per KIND: …"').type
    if node.default:
        field.defaults = (constant(scope, node.default, field.type).value,)
    elif field.type.is_group or field.type in (FLAG, TEXT):
        field.defaults = (() if field.type.is_group else 0 if field.type == FLAG else "",)
