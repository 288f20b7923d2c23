"""Checks the statements that move pieces, speak, or end the game. Each takes the parts of its line in the grammar."""

from collections.abc import Callable
from functools import partial

from interpreter.diagnostics import Span
from interpreter.language.checker.code import expressions, names, operators
from interpreter.language.checker.code.conversions import mismatch, to_pieces, to_zone
from interpreter.language.checker.context import Scope, unknown
from interpreter.language.model import nodes
from interpreter.language.model.declarations import Deck, Row
from interpreter.language.model.nodes import Column, Const, Expr, Local, Lookup, Operator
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
    scope: Scope, span: Span, original: Expression, into: Expression, face_down: bool | None, name: tree.Name | None
) -> nodes.Create:
    piece, zone = expressions.check(scope, original), _zone(scope, into)
    if piece.type.form != "piece":
        hint = f'copy each in turn, under "for each x in {piece.span.text}:"' if as_group(piece.type) else ""
        piece = mismatch(scope, piece, "one piece", hint)
    _check_fit(scope, piece.type, zone)
    rows = names.rows_of(scope, piece.type)
    scope.checker.spend(span, len(rows))
    deck = Lookup(piece.span, Type("deck", piece.type.name), piece, Column({row.index: _just(row) for row in rows}))
    return nodes.Create(span, deck, Const(span, NUMBER, 1), zone, bool(face_down), _arrivals(scope, name, zone))


def _just(row: Row) -> Deck:
    return Deck(row.name, row.span, row.kind, [(row, 1)])


def _move(
    scope: Scope, span: Span, what: Expression, bottom: bool | None, into: Expression, face_down: bool | None
) -> nodes.Move:
    pieces, zone = to_pieces(scope, expressions.check(scope, what)), _zone(scope, into)
    _check_fit(scope, pieces.type.member, zone)
    if nodes.is_apply(pieces, Operator.LISTING):
        message = f'"{pieces.span.text}" is a deck, which only lists pieces, so it cannot be moved'
        scope.error(pieces.span, "wrong-type", message, '"create" puts its pieces in a zone')
    return nodes.Move(span, pieces, zone, bool(bottom), bool(face_down))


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
        what = mismatch(scope, what, "a piece", f'to tell everyone a value, write say "{{{what.span.text}}}"')
    return nodes.Reveal(span, to_pieces(scope, what), seats)


def _ending(
    verb: nodes.Verdict, for_everyone: nodes.Verdict, scope: Scope, span: Span, who: Expression | None,
    because: tree.Template | None,
) -> nodes.Ending:  # fmt: skip
    players, reason = audience(scope, span, who), expressions.text(scope, because) if because else None
    return nodes.Ending(span, verb if who else for_everyone, players, reason)


ACTIONS: dict[str, Callable[..., nodes.Action]] = {
    "create": _create,
    "create_copy": _create_copy,
    "move": _move,
    "draw": _draw,
    "shuffle": lambda scope, span, zone: nodes.Shuffle(span, _zone(scope, zone)),
    "reveal": _reveal,
    "wins": partial(_ending, "wins", "everyone wins"),
    "loses": partial(_ending, "loses", "everyone loses"),
    "tie": lambda scope, span, because: _ending("tie", "tie", scope, span, None, because),
    "sit_out": lambda scope, span, who: nodes.Sit(span, audience(scope, span, who), out=True),
    "come_back": lambda scope, span, who: nodes.Sit(span, audience(scope, span, who), out=False),
    "say": lambda scope, span, text: nodes.Say(span, expressions.text(scope, text)),
}
