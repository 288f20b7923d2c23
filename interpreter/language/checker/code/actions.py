"""Checks the statements that move pieces, speak, or end the game. Each takes the parts of its line in the grammar."""

from collections.abc import Callable
from functools import partial

import attrs

from interpreter.diagnostics import Span
from interpreter.language.checker.code import expressions, names, operators
from interpreter.language.checker.code.conversions import mismatch, to_pieces, to_zone
from interpreter.language.checker.context import Scope, unknown
from interpreter.language.model import nodes
from interpreter.language.model.declarations import Deck, Routine, Row, Track
from interpreter.language.model.nodes import Block, Column, Const, Expr, Local, Lookup, Operator, Read, ZoneOrTrack
from interpreter.language.model.types import NUMBER, PLAYER, UNKNOWN, Type, as_group, group_of
from interpreter.language.syntax import tree
from interpreter.language.syntax.tree import Expression

PLAYERS = group_of(PLAYER)


def audience(scope: Scope, span: Span, node: Expression | None) -> Expr:
    """The players that a statement names; everyone if it names none."""
    return expressions.expect(scope, node, PLAYERS) if node else names.all_seats(scope, span)


def _zone(scope: Scope, node: Expression) -> Expr:
    return to_zone(scope, expressions.check(scope, node))


def _check_fit(scope: Scope, arriving: Type, zone: Expr) -> None:
    if arriving.name and zone.type.name and arriving.name != zone.type.name:
        message = f'"{zone.span.text}" is {zone.type}, so {Type("piece", arriving.name)} cannot go there'
        scope.error(zone.span, "wrong-type", message)


def _arrivals(scope: Scope, name: tree.Name | None, zone: Expr) -> Local | None:
    return scope.bind(name, as_group(zone.type) or UNKNOWN) if name else None


def _create(
    scope: Scope, span: Span, first: Expression, piece: tree.Constant | None, into: Expression, face_down: bool | None,
    name: tree.Name | None,
) -> nodes.Create:  # fmt: skip
    count = expressions.expect(scope, first, NUMBER) if piece else Const(span, NUMBER, 1)
    deck, zone = expressions.check(scope, piece or first), _zone(scope, into)
    if isinstance(deck, Const) and isinstance(deck.value, str):
        text, deck = deck.value, unknown(deck.span)
        if operators.check_piece_name(scope, deck.span, text):
            row = scope.model.rows[text]
            deck = Const(deck.span, Type("deck", row.kind.name), _just(row))
    elif deck.type.form != "deck":
        model = deck.piece if isinstance(deck, Lookup) and deck.column is scope.model.piece_names else deck
        hint = f'write "create copy of {model.span.text} in …"' if model.type.form == "piece" else ""
        deck = mismatch(scope, deck, "a deck, or the name of a piece in quotes,", hint)
    _check_fit(scope, deck.type, zone)
    return nodes.Create(span, deck, count, zone, bool(face_down), _arrivals(scope, name, zone))


def _create_copy(
    scope: Scope, span: Span, is_exact: bool | None, original: Expression, into: Expression, face_down: bool | None,
    name: tree.Name | None,
) -> Block:  # fmt: skip
    piece, zone = expressions.check(scope, original), _zone(scope, into)
    if piece.type.form != "piece":
        hint = f'copy each in turn, under "for each x in {piece.span.text}:"' if as_group(piece.type) else ""
        piece = mismatch(scope, piece, "one piece", hint)
    _check_fit(scope, piece.type, zone)
    rows = names.rows_of(scope, piece.type)
    scope.checker.spend(span, len(rows))
    arrivals, decks = _arrivals(scope, name, zone), Column({row.index: _just(row) for row in rows})
    deck = Lookup(piece.span, Type("deck", piece.type.name), piece, decks)
    create = nodes.Create(span, deck, Const(span, NUMBER, 1), zone, bool(face_down), arrivals)
    return _made_exact(scope, create, deck) if is_exact else (create,)


def _made_exact(scope: Scope, create: nodes.Create, deck: Lookup) -> Block:
    span, kind = create.span, deck.piece.type
    original, copy = (Read(deck.span, kind, Local(name, kind)) for name in ("original", "copy"))
    made = create.arrivals or Local("copies", group_of(kind))
    tracks = [each for each in scope.model.every(Track) if each.per and each.per.key == kind]
    scope.checker.spend(span, 3 * len(tracks))
    stores = (nodes.Store(span, *(ZoneOrTrack(span, x.type, x, each) for each in (copy, original))) for x in tracks)
    likeness: Block = (*stores, nodes.CopyEffects(span, original, copy))
    return (
        nodes.Bind(span, original.local, deck.piece, is_new=True),
        attrs.evolve(create, deck=attrs.evolve(deck, piece=original), arrivals=made, like=original),
        nodes.Loop(span, "each", copy.local, Read(span, made.type, made), likeness),
    )


def _just(row: Row) -> Deck:
    return Deck(row.name, row.span, row.kind, [(row, 1)])


def _move(
    scope: Scope, span: Span, what: Expression, bottom: bool | None, into: Expression, face_down: bool | None
) -> nodes.Move:
    pile = _to_shuffle(scope, what)
    if isinstance(what, tree.Operation) and what.operator == "and":
        scope.error(what.span, "wrong-type", '"and" joins only tests', 'join pieces with "+", as in: p.hand + p.played')
        what = tree.Constant(what.span, None)
    pieces, zone = to_pieces(scope, expressions.check(scope, pile or what)), _zone(scope, into)
    _check_fit(scope, pieces.type.member, zone)
    if nodes.is_apply(pieces, Operator.LISTING):
        message = f'"{pieces.span.text}" is a deck, which only lists pieces, so it cannot be moved'
        scope.error(pieces.span, "wrong-type", message, '"create" puts its pieces in a zone')
    return nodes.Move(span, pieces, zone, bool(bottom), bool(face_down), pile is not None)


def _to_shuffle(scope: Scope, node: Expression) -> Expression | None:
    """The G of `shuffled(G)`, unless the file has a formula of that name."""
    match node:
        case tree.Call(callee=tree.Name(text=name), arguments=(pile,)) if name.lower() == "shuffled":
            declared = scope.model.names.get(name)
            return None if isinstance(declared, Routine) or names.key_type(declared) else pile
    return None


def _shuffle(scope: Scope, span: Span, what: Expression) -> nodes.Shuffle:
    if isinstance(what, tree.Operation) and what.operator == "and":
        hint = 'write a "shuffle" for each; or "move" them to one zone first, to mix them'
        return nodes.Shuffle(span, scope.error(what.span, "wrong-type", "one zone is shuffled at a time", hint))
    given = expressions.check(scope, what)
    if given.type.is_group and given.type.holds_pieces and not isinstance(given, Read):
        hint = f'to shuffle only some pieces, write "move shuffled({given.span.text}) to ZONE"'
        given = mismatch(scope, given, "a zone", hint)
    return nodes.Shuffle(span, to_zone(scope, given))


def _draw(
    scope: Scope, span: Span, many: Expression, source: Expression, into: Expression, face_down: bool | None,
    name: tree.Name | None,
) -> nodes.Draw:  # fmt: skip
    count, origin, zone = expressions.expect(scope, many, NUMBER), _zone(scope, source), _zone(scope, into)
    _check_fit(scope, origin.type, zone)
    return nodes.Draw(span, count, origin, zone, bool(face_down), _arrivals(scope, name, zone))


def _reveal(scope: Scope, span: Span, shown: Expression, to: Expression | None) -> nodes.Reveal:
    seats = audience(scope, span, to)
    if isinstance(shown, tree.Member):
        # `reveal G.colour` shows that field of each piece in a group.
        subject = expressions.check(scope, shown.subject)
        members = as_group(subject.type)
        field = names.field_of(scope, members.member if members else subject.type, shown.name)
        if field and field.form == "value":
            field.revealed_alone = True
            return nodes.Reveal(span, to_pieces(scope, subject), seats, field)
        what = names.member_of(scope, shown, subject)
    else:
        what = expressions.check(scope, shown)
    if what.type.form in ("number", "flag", "value", "text") and not isinstance(what, Lookup):
        what = mismatch(
            scope, what, "a piece", f'to tell everyone a value, write say "The answer is {{{what.span.text}}}"'
        )
    return nodes.Reveal(span, to_pieces(scope, what), seats)


def _ending(
    verb: nodes.Verdict, for_everyone: nodes.Verdict, scope: Scope, span: Span, who: Expression | None,
    because: tree.Template | None,
) -> nodes.Ending:  # fmt: skip
    players, reason = audience(scope, span, who), expressions.text(scope, because) if because else None
    return nodes.Ending(span, verb if who else for_everyone, players, reason)


ACTIONS: dict[str, Callable[..., nodes.Action | Block]] = {
    "create": _create,
    "create_copy": _create_copy,
    "move": _move,
    "draw": _draw,
    "shuffle": _shuffle,
    "reveal": _reveal,
    "wins": partial(_ending, "wins", "everyone wins"),
    "loses": partial(_ending, "loses", "everyone loses"),
    "tie": lambda scope, span, because: _ending("tie", "tie", scope, span, None, because),
    "sit_out": lambda scope, span, who: nodes.Sit(span, audience(scope, span, who), out=True),
    "come_back": lambda scope, span, who: nodes.Sit(span, audience(scope, span, who), out=False),
    "say": lambda scope, span, text: nodes.Say(span, expressions.text(scope, text)),
}
