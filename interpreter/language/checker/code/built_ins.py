"""The built-in functions. The checker, the editor, the highlighter and the reference all go by this table."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from interpreter.diagnostics import Span
from interpreter.language.checker.code import expressions, grids, memories, names, operators, sideboards
from interpreter.language.checker.code.conversions import convert, mismatch, to_group
from interpreter.language.checker.context import Scope, unknown
from interpreter.language.model import nodes
from interpreter.language.model.declarations import Kind, Zone
from interpreter.language.model.nodes import Aggregate, Aggregation, Apply, Const, Expr, Let, Local, Operator, Read
from interpreter.language.model.types import FLAG, NUMBER, PLAYER, UNKNOWN, Type, as_group, group_of
from interpreter.language.syntax import tree
from interpreter.language.syntax.tree import Expression


class Function(NamedTuple):
    forms: list[str]  # the ways to write its arguments
    check: Callable[..., Expr]  # takes the scope, the span and each argument
    about: str

    def takes(self, count: int) -> bool:
        sizes = [form.count(",") + 1 for form in self.forms]
        return count in sizes or (self.forms[-1].endswith("…") and count > sizes[-1])


def _of_group(operator: Operator, result: Type, scope: Scope, span: Span, group: Expression) -> Expr:
    members = expressions.group(scope, group)
    if operator is Operator.ANY and grids.is_fixed(members):
        text = members.span.text
        hint = f"any({text}, any(it)) says whether one has a piece in it, and all({text}, empty(it)) whether none has"
        return scope.error(span, "wrong-type", f'"{text}" is the zones, which are there even when they are empty', hint)
    return Apply(span, result, operator, (members,))


def _of_player(operator: Operator, result: Type, scope: Scope, span: Span, player: Expression) -> Expr:
    return Apply(span, result, operator, (expressions.expect(scope, player, PLAYER),))


def _of_matches(operator: Operator, of: Type, scope: Scope, span: Span, group: Expression, *test: Expression) -> Expr:
    return _of_group(operator, of, scope, span, tree.Where(span, group, *test) if test else group)


def _all(scope: Scope, span: Span, group: Expression, test: Expression) -> Expr:
    return _empty(scope, span, tree.Where(span, group, tree.Operation(test.span, "not", (test,))))


def _shuffled(scope: Scope, span: Span, group: Expression) -> Expr:
    hint = f'write "move {span.text} to ZONE"; or, for a random order of other things, "chance chooses"'
    return scope.error(span, "misplaced", '"shuffled" can only follow "move"', hint)


def _empty(scope: Scope, span: Span, group: Expression) -> Expr:
    return operators.negated(_of_group(Operator.ANY, FLAG, scope, span, group))


def _seat(scope: Scope, span: Span, number: Expression) -> Expr:
    return Apply(span, PLAYER, Operator.NTH, (names.all_seats(scope, span), expressions.expect(scope, number, NUMBER)))


def _abs(scope: Scope, span: Span, given: Expression) -> Expr:
    number = Read(span, NUMBER, Local("n", NUMBER))
    negative = Apply(span, NUMBER, Operator.SUBTRACT, (Const(span, NUMBER, 0), number))
    larger = _pick(span, Operator.GREATER, number, negative)
    return Let(span, NUMBER, number.local, expressions.expect(scope, given, NUMBER), larger)


def _position(scope: Scope, span: Span, source: Expression, wanted: Expression) -> Expr:
    group = expressions.group(scope, source)
    member, group = operators.member_in(scope, expressions.check(scope, wanted), group)
    return Apply(span, NUMBER, Operator.POSITION, (group, member))


def _end(one: Operator, few: Operator, scope: Scope, span: Span, source: Expression, *count: Expression) -> Expr:
    group = expressions.group(scope, source)
    if count:
        return Apply(span, group.type, few, (group, expressions.expect(scope, count[0], NUMBER)))
    return Apply(span, group.type.member, one, (group,))


def _nth(scope: Scope, span: Span, source: Expression, place: Expression) -> Expr:
    group, number = expressions.group(scope, source), expressions.expect(scope, place, NUMBER)
    whole, n = Read(span, group.type, Local("group", group.type)), Read(span, NUMBER, Local("n", NUMBER))
    is_there = Apply(span, FLAG, Operator.AT_MOST, (n, Apply(span, NUMBER, Operator.COUNT, (whole,))))
    taken = Apply(span, NUMBER, Operator.IF, (is_there, n, Const(span, NUMBER, 0)))
    up_to_it = Apply(span, group.type, Operator.FIRST_FEW, (whole, taken))
    found = Apply(span, group.type.member, Operator.LAST, (up_to_it,))
    return Let(span, found.type, whole.local, group, Let(span, found.type, n.local, number, found))


def _subsets(scope: Scope, span: Span, source: Expression, size: Expression) -> Expr:
    group = expressions.group(scope, source)
    if group.type.is_nested:
        return mismatch(scope, group, "a group of single values")
    given = expressions.check(scope, size)
    sizes = nodes.operands_of(given, Operator.RANGE) or (convert(scope, given, NUMBER),)
    return Apply(span, group_of(group.type), Operator.SUBSETS, (group, *sizes))


def _every(scope: Scope, span: Span, node: Expression) -> Expr:
    if not isinstance(node, tree.Name):
        return scope.error(node.span, "arguments", '"every" takes the name of a zone or a kind', "as in every(hand)")
    found = scope.model.names.get(node.text)
    of = scope.find(node, Kind, "kind") if isinstance(found, Kind) else scope.find(node, Zone, "zone or kind")
    if of is None or of.type.is_unknown:
        return unknown(span)
    pieces, named = group_of(Type("piece", of.type.name)), of.namesakes if isinstance(of, Zone) else [of]
    groups = tuple(Apply(span, pieces, Operator.EVERY, (Const(node.span, UNKNOWN, each),)) for each in named)
    return Apply(span, pieces, Operator.JOIN, groups) if groups[1:] else groups[0]


def _pick(span: Span, comparison: Operator, left: Expr, right: Expr) -> Expr:
    return Apply(span, left.type, Operator.IF, (Apply(span, FLAG, comparison, (left, right)), left, right))


def _aggregate(word: Aggregation, scope: Scope, span: Span, first: Expression, *rest: Expression) -> Expr:
    source = expressions.check(scope, first)
    if rest and word in ("max", "min") and as_group(source.type) is None:
        result, sides = operators.alike(scope, [source, expressions.check(scope, rest[0])])
        if not result.is_ordered:
            return mismatch(scope, source, "a number or a group")
        left, right = Read(span, result, Local("a", result)), Read(span, result, Local("b", result))
        picked = _pick(span, Operator.GREATER if word == "max" else Operator.LESS, left, right)
        return Let(span, result, left.local, sides[0], Let(span, result, right.local, sides[1], picked))
    source = to_group(scope, source)
    # Sorting keeps the order of equal members, so there the tie-breaks go first.
    for key in (rest[::-1] if word == "sorted" else rest) or [None]:
        source = _by_key(word, scope, span, source, first, key)
    return source


def _by_key(
    word: Aggregation, scope: Scope, span: Span, source: Expr, first: Expression, written: Expression | None
) -> Expr:
    member, key = expressions.for_each_member(scope, source, first, written or tree.Name(first.span, "it"))
    if word == "distinct":
        fits, result = not key.type.is_group, group_of(key.type)
    elif word == "sum":
        fits, result = key.type.form in ("number", "unknown"), NUMBER
    else:
        fits, result = key.type.is_ordered or key.type == FLAG, key.type if word in ("max", "min") else source.type
    if not fits and not (source.type.member.form == "nothing" and not written):
        if written or key.type.is_unknown:
            return mismatch(scope, key, "a single value" if word == "distinct" else "a number")
        message = f'"{word}" needs something to go by, since each member is {key.type}'
        return scope.error(span, "wrong-type", message, f"write {word}({first.span.text}, it.…)")
    return Aggregate(span, result, word, source, member, key)


_BY_KEY, _BY_COUNT, _PLAYERS = ["G", "G, E"], ["G", "G, n"], group_of(PLAYER)
_BY_KEYS, _BY_TEST = [*_BY_KEY, "G, E, E…"], ["G", "G, C"]

FUNCTIONS = {
    "count": Function(_BY_TEST, partial(_of_matches, Operator.COUNT, NUMBER), "How many are in G, or how many pass C."),
    "any": Function(_BY_TEST, partial(_of_matches, Operator.ANY, FLAG), "Whether G has members, or any that pass C."),
    "all": Function(["G, C"], _all, "Whether every member passes C. That is so of an empty group too."),
    "empty": Function(["G"], _empty, "Whether G has no members."),
    "sum": Function(_BY_KEY, partial(_aggregate, "sum"), "The total of E, which is 0 for an empty group."),
    "max": Function([*_BY_KEY, "a, b"], partial(_aggregate, "max"), "The largest value; a failure if G is empty."),
    "min": Function([*_BY_KEY, "a, b"], partial(_aggregate, "min"), "The smallest value; a failure if G is empty."),
    "abs": Function(["n"], _abs, "The number without its minus sign."),
    "highest": Function(_BY_KEYS, partial(_aggregate, "highest"), "A group of all that tie for the highest E."),
    "lowest": Function(_BY_KEYS, partial(_aggregate, "lowest"), "A group of all that tie for the lowest E."),
    "sorted": Function(
        _BY_KEYS, partial(_aggregate, "sorted"), "The members by rising E. Equal ones keep their order."
    ),
    "shuffled": Function(["G"], _shuffled, "After `move`: the pieces, in an order that nobody knows."),
    "distinct": Function(_BY_KEY, partial(_aggregate, "distinct"), "The different values of E, as they first appear."),
    "first": Function(
        _BY_COUNT, partial(_end, Operator.FIRST, Operator.FIRST_FEW), "The first member, or the first n."
    ),
    "last": Function(_BY_COUNT, partial(_end, Operator.LAST, Operator.LAST_FEW), "The last member, or the last n."),
    "top": Function(_BY_COUNT, partial(_end, Operator.LAST, Operator.TOP_FEW), "The top one, or n from the top down."),
    "nth": Function(["G, n"], _nth, "The member in place n, counting from 1; `nothing` if there is none."),
    "position": Function(["G, x"], _position, "Where x first comes in G, counting from 1; 0 if it is not there."),
    "subsets": Function(["G, n", "G, a to b"], _subsets, "Every way to take that many members, as a group of groups."),
    "every": Function(["zone or kind"], _every, "The pieces in all zones of that name, or all pieces of that kind."),
    "zones": Function(["zone"], grids.zones, "All the zones of that name, as a group of zones."),
    "neighbours": Function(["Z"], grids.neighbours, "The zones that share an edge with Z, in its row or grid."),
    "sideboard": Function(
        ["deck"], sideboards.check, "The cards that its list keeps apart, as a deck. It may be empty."
    ),
    "was": Function(["E"], memories.check, "In an `after` hook: what E was just before the rule's own lines."),
    "seat": Function(["n"], _seat, "One player, counting from 1."),
    "next": Function(["p"], partial(_of_player, Operator.NEXT, PLAYER), "The player after p."),
    "previous": Function(["p"], partial(_of_player, Operator.PREVIOUS, PLAYER), "The player before p."),
    "around": Function(["p"], partial(_of_player, Operator.AROUND, _PLAYERS), "The players in turn order, from p."),
    "others": Function(["p"], partial(_of_player, Operator.OTHERS, _PLAYERS), "The players in turn order, without p."),
}


def signature(name: str) -> str:
    return " or ".join(f"{name}({form})" for form in FUNCTIONS[name].forms)
