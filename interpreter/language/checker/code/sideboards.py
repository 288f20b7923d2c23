"""`sideboard(D)`: the cards that a deck list keeps apart, as a deck of their own."""

from interpreter.diagnostics import Span
from interpreter.language.checker.code import expressions, names
from interpreter.language.checker.code.conversions import mismatch
from interpreter.language.checker.context import Scope
from interpreter.language.model.declarations import Deck
from interpreter.language.model.nodes import Apply, Const, Expr, Let, Local, Operator, Read
from interpreter.language.model.types import FLAG
from interpreter.language.syntax import tree


def check(scope: Scope, span: Span, node: tree.Expression) -> Expr:
    given, model = expressions.check(scope, node), scope.model
    if given.type.form != "deck":
        return mismatch(scope, given, "a deck")
    if scope.routine is None:  # the decks have not been read yet
        return names.not_constant(scope, span)
    decks = [deck for deck in dict.fromkeys([*model.every(Deck), *model.deck_lists()]) if deck.kind]
    scope.checker.spend(span, len(decks))
    decks = [deck for deck in decks if deck.kind and given.type.name in ("", deck.kind.name)]

    def sideboard(deck: Deck | None) -> Const:
        made = scope.checker.sideboards
        if deck not in made:
            name, rows = (f"sideboard of {deck.name}", deck.sideboard) if deck else ("empty sideboard", [])
            made[deck] = Deck(name, span, deck.kind if deck else None, rows)
        return Const(span, given.type, made[deck])

    asked = Read(span, given.type, Local("deck", given.type))
    answer: Expr = sideboard(None)
    for deck in decks:
        if deck.sideboard:
            is_it = Apply(span, FLAG, Operator.IS, (asked, Const(span, given.type, deck)))
            answer = Apply(span, given.type, Operator.IF, (is_it, sideboard(deck), answer))
    return Let(span, given.type, asked.local, given, answer)
