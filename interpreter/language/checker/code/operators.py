"""Checks operators."""

from functools import reduce
from typing import assert_never

from interpreter.diagnostics import Span
from interpreter.language.checker.code import expressions, names
from interpreter.language.checker.code.conversions import convert, converted, mismatch, to_group, to_pieces
from interpreter.language.checker.context import Scope, unknown
from interpreter.language.model.nodes import Apply, Const, Expr, Lookup, Operator, operands_of
from interpreter.language.model.types import (
    FLAG,
    NOTHING,
    NUMBER,
    PLAYER,
    TEXT,
    UNKNOWN,
    Type,
    as_group,
    common,
    group_of,
)
from interpreter.language.syntax import tree


def check(scope: Scope, node: tree.Operation) -> Expr:
    span, operator = node.span, node.operator
    operands = [_operand(scope, node, operand) for operand in node.operands]
    if operator == "-" and len(operands) == 1:
        operands.insert(0, Const(span, NUMBER, 0))
    match operator:
        case "and" | "or" | "not":
            return Apply(span, FLAG, Operator(operator), tuple(convert(scope, operand, FLAG) for operand in operands))
        case "+" | "-":
            return add(scope, span, Operator(operator), *operands)
        case "*" | "/" | "mod":
            return Apply(span, NUMBER, Operator(operator), _numbers(scope, operands))
        case "to":
            return Apply(span, group_of(NUMBER), Operator.RANGE, _numbers(scope, operands))
        case "if":
            result, branches = alike(scope, operands[1:])
            return Apply(span, result, Operator.IF, (convert(scope, operands[0], FLAG), *branches))
        case "list":
            return _list(scope, span, operands)
        case "knows":
            return _knows(scope, node, convert(scope, operands[0], PLAYER), operands[1])
        case "in" | "not in":
            is_member = Apply(span, FLAG, Operator.IN, member_in(scope, *operands))
            return is_member if operator == "in" else negated(is_member)
        case "is" | "is not" | "<" | "<=" | ">" | ">=":
            return _comparison(scope, span, Operator(operator), *operands)
        case _:
            assert_never(operator)


def _operand(scope: Scope, node: tree.Operation, operand: tree.Expression) -> Expr:
    sides = node.operands if node.operator in ("is", "is not") else ()
    if isinstance(operand, tree.Member) and any(isinstance(x, tree.Constant) and x.value is None for x in sides):
        return names.beside_nothing(scope, operand, expressions.check(scope, operand.subject))
    return expressions.check(scope, operand)


def _knows(scope: Scope, node: tree.Operation, player: Expr, what: Expr) -> Expr:
    """One field of a piece is known to whoever knows the piece, or has had that field revealed."""
    span, written = node.span, node.operands[1]
    if isinstance(what, Lookup) and isinstance(written, tree.Member):
        field = names.field_of(scope, what.piece.type, written.name)
        if field and field.type.form != "deck":
            whole = Apply(span, FLAG, Operator.KNOWS, (player, to_pieces(scope, what.piece)))
            hearers = convert(scope, player, group_of(PLAYER))
            told = Apply(span, FLAG, Operator.WAS_TOLD, (Const(span, UNKNOWN, field), hearers, what.piece))
            is_someone = Apply(span, FLAG, Operator.ANY, (hearers,))
            return Apply(span, FLAG, Operator.OR, (whole, Apply(span, FLAG, Operator.AND, (is_someone, told))))
    return Apply(span, FLAG, Operator.KNOWS, (player, to_pieces(scope, what)))


def negated(condition: Expr) -> Expr:
    return Apply(condition.span, FLAG, Operator.NOT, (condition,))


def alike(scope: Scope, values: list[Expr]) -> tuple[Type, tuple[Expr, ...]]:
    """The values, all taken as one type."""
    result = reduce(lambda so_far, value: common(so_far, value.type) or so_far, values, UNKNOWN)
    return result, tuple(convert(scope, value, result) for value in values)


def add(scope: Scope, span: Span, operator: Operator, left: Expr, right: Expr) -> Expr:
    groups = [as_group(side.type) for side in (left, right) if side.type.form not in ("unknown", "nothing")]
    known = [group for group in groups if group]
    if not known:
        if left.type.form == right.type.form == "piece":
            return scope.error(span, "wrong-type", "two pieces cannot be added", "a group of them is written [a, b]")
        if left.type == right.type == TEXT:
            return scope.error(span, "wrong-type", "texts cannot be joined", 'in "say", write "{a} {b}"')
        is_number = NUMBER in (left.type, right.type) or UNKNOWN not in (left.type, right.type)
        return Apply(span, NUMBER, operator, _numbers(scope, [left, right])) if is_number else unknown(span)
    other = right.type if as_group(left.type) else left.type
    if other == TEXT and known[0].holds_pieces:
        hint = 'all that follows "where" is its test, so write (GROUP where TEST) + OTHERS'
        return scope.error(span, "wrong-type", "pieces cannot be added to a text", hint)
    result = next((group for group in known if group.member != NOTHING), as_group(other) or group_of(other))
    if result.is_nested and operator is Operator.SUBTRACT:
        return scope.error(span, "wrong-type", "groups cannot be taken out of a group of groups", 'use "where"')
    if operator is Operator.SUBTRACT and as_group(left.type) is None:
        return mismatch(scope, right, "a number") if left.type == NUMBER else mismatch(scope, left, "a group")
    sides = (convert(scope, left, result), convert(scope, right, result))
    return Apply(span, result, Operator.JOIN if operator is Operator.ADD else Operator.WITHOUT, sides)


def member_in(scope: Scope, member: Expr, group: Expr) -> tuple[Expr, Expr]:
    group = to_group(scope, group)
    if group.type.is_nested or member.type.is_group:
        return mismatch(scope, member, "a single value"), group
    _check_piece_names(scope, member, *operands_of(group, Operator.LIST))
    return member if group.type.member == NOTHING else convert(scope, member, group.type.member), group


def check_piece_name(scope: Scope, span: Span, name: str, kind: str = "") -> bool:
    row = scope.model.rows.get(name)
    if row is None:
        if scope.checker.would_know_piece(name):
            hint = scope.checker.suggest(name, scope.model.rows)
            scope.error(span, "unknown-piece", f'there is no piece called "{name}"', hint)
        return False
    scope.checker.listener.meant(span, row)
    if kind and row.kind.name != kind:
        scope.error(span, "wrong-type", f'"{name}" is {row.kind.type}, and {Type("piece", kind)} is needed here')
        return False
    return True


def _numbers(scope: Scope, operands: list[Expr]) -> tuple[Expr, ...]:
    return tuple(_number(scope, operand) for operand in operands)


def _number(scope: Scope, value: Expr) -> Expr:
    return mismatch(scope, value, "a number") if value.type == NOTHING else convert(scope, value, NUMBER)


def _list(scope: Scope, span: Span, operands: list[Expr]) -> Expr:
    member, members = alike(scope, operands) if operands else (NOTHING, ())
    if member.is_nested:
        return scope.error(span, "wrong-type", "a group may hold groups, but those may not hold groups in turn")
    return Apply(span, group_of(member), Operator.LIST, members)


def _check_piece_names(scope: Scope, name: Expr, *others: Expr) -> None:
    if isinstance(name, Lookup) and name.column is scope.model.piece_names:
        for other in others:
            if isinstance(other, Const) and isinstance(other.value, str):
                check_piece_name(scope, other.span, other.value, name.piece.type.name)


def _comparison(scope: Scope, span: Span, operator: Operator, left: Expr, right: Expr) -> Expr:
    _check_piece_names(scope, left, right)
    _check_piece_names(scope, right, left)
    shared = common(left.type, right.type)
    if shared is None:
        if as_group(left.type) and right.type == NUMBER and left.type != group_of(NUMBER):
            convert(scope, left, NUMBER)
        elif converted(right, left.type) is None:
            convert(scope, right, left.type)
        else:
            mismatch(scope, left, str(right.type), f"first({left.span.text}) is one of them")
        return Const(span, FLAG, 0)
    sides = (convert(scope, left, shared), convert(scope, right, shared))
    if operator not in (Operator.IS, Operator.IS_NOT):
        for side in (left, right):
            if not side.type.is_ordered:
                _number(scope, side)
                break
    elif shared.is_group:
        if shared.is_nested or NOTHING in (left.type, right.type):
            return scope.error(
                span, "wrong-type", "these cannot be compared", "empty(…) tests for a group with no members"
            )
        same = Apply(span, FLAG, Operator.SAME, sides)
        return same if operator is Operator.IS else negated(same)
    return Apply(span, FLAG, operator, sides)
