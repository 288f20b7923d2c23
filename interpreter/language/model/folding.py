"""Works out constant expressions, as the machine would."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from interpreter import limits
from interpreter.language.model.nodes import Apply, Const, Expr, Let, Local, Operator, Read, Unseated

_LONGEST_GROUP = limits.PIECE_NAMES


class NotConstant(Exception):
    """It depends on the game; or it would fail, which is for the machine to say, if it ever gets there."""


def _range(low: int, high: int) -> tuple[int, ...]:
    if high - low >= _LONGEST_GROUP:
        raise NotConstant
    return tuple(range(low, high + 1))


def _numbered(members: tuple[Any, ...], number: int) -> Any:
    if isinstance(members, Unseated):
        members.is_needed_early = True
        raise NotConstant
    if not 1 <= number <= len(members):
        raise NotConstant
    return members[number - 1]


_OPERATORS: dict[Operator, Callable[..., Any]] = {
    Operator.ADD: operator.add, Operator.SUBTRACT: operator.sub, Operator.MULTIPLY: operator.mul,
    Operator.DIVIDE: operator.floordiv, Operator.MODULO: operator.mod,
    Operator.IS: operator.eq, Operator.IS_NOT: operator.ne, Operator.LESS: operator.lt, Operator.AT_MOST: operator.le,
    Operator.GREATER: operator.gt, Operator.AT_LEAST: operator.ge, Operator.NOT: lambda a: a != 1,
    Operator.IN: lambda member, group: member in group,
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


class Folder:
    """A subclass may know the values of more nodes, such as the fields of one row."""

    def __init__(self) -> None:
        self._held: dict[Local, Any] = {}

    def value(self, node: Expr) -> Any:
        """Raises NotConstant."""
        match node:
            case Const():
                return node.value
            case Read() if node.local in self._held:
                return self._held[node.local]
            case Let():
                self._held[node.local] = self.value(node.value)
                return self.value(node.body)
            case Apply(operator=Operator.IF, operands=(test, yes, no)):
                return self.value(yes if self.value(test) == 1 else no)
            case Apply(operator=Operator.AND | Operator.OR):
                settle = all if node.operator is Operator.AND else any
                return int(settle(self.value(each) == 1 for each in node.operands))
            case Apply():
                return apply(node.operator, [self.value(each) for each in node.operands])
        raise NotConstant
