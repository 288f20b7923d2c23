"""Works out what is known before the game starts."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from interpreter import limits
from interpreter.language.checker import expressions, names
from interpreter.language.checker.context import Scope, unknown
from interpreter.language.checker.conversions import convert
from interpreter.language.model.nodes import Apply, Const, Expr, Let, Local, Operator, Read
from interpreter.language.model.types import Type
from interpreter.language.syntax import tree

_LONGEST_GROUP = limits.PIECE_NAMES


class NotConstant(Exception):
    """It depends on the game; or it would fail, which is for the machine to say, if it ever gets there."""


def _range(low: int, high: int) -> tuple[int, ...]:
    if high - low >= _LONGEST_GROUP:
        raise NotConstant
    return tuple(range(low, high + 1))


def _numbered(members: tuple[Any, ...], number: int) -> Any:
    if not 1 <= number <= len(members):
        raise NotConstant
    return members[number - 1]


_OPERATORS: dict[Operator, Callable[..., Any]] = {
    Operator.ADD: operator.add, Operator.SUBTRACT: operator.sub, Operator.MULTIPLY: operator.mul,
    Operator.DIVIDE: operator.floordiv, Operator.MODULO: operator.mod,
    Operator.IS: operator.eq, Operator.IS_NOT: operator.ne, Operator.LESS: operator.lt, Operator.AT_MOST: operator.le,
    Operator.GREATER: operator.gt, Operator.AT_LEAST: operator.ge, Operator.NOT: lambda a: a != 1,
    Operator.AND: lambda a, b: a == 1 and b == 1, Operator.OR: lambda a, b: a == 1 or b == 1,
    Operator.IF: lambda condition, a, b: a if condition == 1 else b, Operator.IN: lambda member, group: member in group,
    Operator.LIST: lambda *members: members, Operator.SINGLE: lambda a: () if a is None else (a,),
    Operator.RANGE: _range, Operator.COUNT: len, Operator.ANY: bool, Operator.NTH: _numbered,
}  # fmt: skip


def apply(name: Operator, values: Sequence[Any]) -> Any:
    try:
        result = _OPERATORS[name](*values)
    except (KeyError, TypeError, ZeroDivisionError):  # a TypeError is `nothing` used as a number
        raise NotConstant from None
    if isinstance(result, int) and abs(result) > limits.LARGEST_NUMBER:
        raise NotConstant
    return int(result) if isinstance(result, bool) else result


def constant(scope: Scope, node: tree.Expression, wanted: Type | None = None) -> Const:
    errors = len(scope.diagnostics)
    checked = expressions.check(scope, node)
    if wanted:
        checked = convert(scope, checked, wanted)
    if len(scope.diagnostics) > errors:
        return unknown(node.span)
    try:
        return Const(node.span, checked.type, _value(scope, checked, {}))
    except _Excused:
        return unknown(node.span)
    except NotConstant:
        return names.not_constant(scope, node.span)


class _Excused(Exception):
    """Part of it has an error that has been reported."""


def _value(scope: Scope, node: Expr, held: dict[Local, Any]) -> Any:
    if node.type.is_unknown:
        raise _Excused
    match node:
        case Const():
            return node.value
        case Read() if node.local in held:
            return held[node.local]
        case Let():
            return _value(scope, node.body, held | {node.local: _value(scope, node.value, held)})
        case Apply():
            result = apply(node.operator, [_value(scope, operand, held) for operand in node.operands])
            scope.checker.spend(node.span, len(result) if isinstance(result, tuple) else 0)
            return result
    raise NotConstant
