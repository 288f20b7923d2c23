"""Checks the statements that move pieces, speak, or end the game."""

from interpreter.language.checker import expressions, names, operators
from interpreter.language.checker.context import Scope, unknown
from interpreter.language.checker.conversions import mismatch, to_pieces, to_zone
from interpreter.language.model.declarations import Deck
from interpreter.language.model.nodes import Act, Apply, Const, Expr, Local, Lookup
from interpreter.language.model.types import NUMBER, PLAYER, TEXT, UNKNOWN, Type, as_group, group_of
from interpreter.language.syntax import tree

PLAYERS = group_of(PLAYER)


def check(scope: Scope, node: tree.Statement) -> Act:
    span = node.span
    match node:
        case tree.Create():
            return _create(scope, node)
        case tree.Move():
            pieces, zone = to_pieces(scope, expressions.check(scope, node.what)), _zone(scope, node.zone)
            _check_fit(scope, pieces.type.member, zone)
            if isinstance(pieces, Apply) and pieces.operator == "listing":
                message = f'"{pieces.span.text}" is a deck, which only lists pieces, so it cannot be moved'
                scope.error(pieces.span, "wrong-type", message, '"create" puts its pieces in a zone')
            return Act(span, "move", (pieces, zone), bottom=node.bottom, face_down=node.face_down)
        case tree.Draw():
            count = expressions.expect(scope, node.count, NUMBER)
            origin, zone = _zone(scope, node.origin), _zone(scope, node.zone)
            _check_fit(scope, origin.type, zone)
            return Act(span, "draw", (count, origin, zone), _arrivals(scope, node.name, zone), face_down=node.face_down)
        case tree.Reveal():
            return _reveal(scope, node)
        case tree.Ending():
            verb = node.verb if node.who or node.verb == "tie" else f"everyone {node.verb}"
            return Act(span, verb, (audience(scope, node, node.who),), text=expressions.text(scope, node.because))
        case tree.Say():
            return Act(span, "say", text=expressions.text(scope, node.text))
        case tree.Cue():
            if scope.routine is None or scope.routine.form != "example":
                scope.error(span, "misplaced", "this line belongs in an example")
            return Act(span, node.verb, tuple(Const(label.span, TEXT, label.value) for label in node.labels))
        case tree.Command(verb="shuffle", operand=tree.Expression() as zone_node):
            return Act(span, "shuffle", (_zone(scope, zone_node),))
    assert isinstance(node, tree.Command)
    return Act(span, node.verb, (audience(scope, node, node.operand),))


def audience(scope: Scope, statement: tree.Node, node: tree.Expression | None) -> Expr:
    """The players that a statement names; everyone if it names none."""
    return expressions.expect(scope, node, PLAYERS) if node else names.all_seats(scope, statement.span)


def _zone(scope: Scope, node: tree.Expression) -> Expr:
    return to_zone(scope, expressions.check(scope, node))


def _check_fit(scope: Scope, arriving: Type, zone: Expr) -> None:
    if arriving.name and zone.type.name and arriving.name != zone.type.name:
        message = f'"{zone.span.text}" is {zone.type}, so {Type("piece", arriving.name)} cannot go there'
        scope.error(zone.span, "wrong-type", message)


def _arrivals(scope: Scope, name: tree.Name | None, zone: Expr) -> Local | None:
    return scope.bind(name, as_group(zone.type) or UNKNOWN) if name else None


def _create(scope: Scope, node: tree.Create) -> Act:
    count = expressions.expect(scope, node.count, NUMBER) if node.count else Const(node.span, NUMBER, 1)
    deck, zone = expressions.check(scope, node.what), _zone(scope, node.zone)
    if isinstance(deck, Const) and isinstance(deck.value, str):
        name, span = deck.value, deck.span
        deck = unknown(span)
        if operators.check_piece_name(scope, span, name):
            row = scope.model.rows[name]
            deck = Const(span, Type("deck", row.kind.name), Deck(name, span, row.kind, [(row, 1)]))
    elif deck.type.form != "deck":
        deck = mismatch(scope, deck, "a deck, or the name of a piece in quotes,")
    _check_fit(scope, deck.type, zone)
    return Act(node.span, "create", (deck, count, zone), _arrivals(scope, node.name, zone), face_down=node.face_down)


def _reveal(scope: Scope, node: tree.Reveal) -> Act:
    seats = audience(scope, node, node.audience)
    if isinstance(node.what, tree.Member):
        # `reveal G.colour` shows that field of each piece in a group.
        subject = expressions.check(scope, node.what.subject)
        members = as_group(subject.type)
        field = names.field_of(scope, members.member if members else subject.type, node.what.name)
        if field and field.form == "value":
            field.glimpsed = True
            return Act(node.span, "reveal", (to_pieces(scope, subject), seats), field=field)
        what = names.member_of(scope, node.what, subject)
    else:
        what = expressions.check(scope, node.what)
    if what.type.form in ("number", "flag", "value", "text") and not isinstance(what, Lookup):
        what = mismatch(scope, what, "a piece", f'to tell everyone a value, write say "{{{what.span.text}}}"')
    return Act(node.span, "reveal", (to_pieces(scope, what), seats))
