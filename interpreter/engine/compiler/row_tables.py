"""Works out a value for each row beforehand, where an expression depends on nothing but one piece's row."""

from collections.abc import Hashable
from typing import Any

from interpreter.language.checker import constants
from interpreter.language.model.nodes import Apply, Column, Const, Expr, Let, Local, Lookup, Operator, Read

_BUDGET = 60_000  # operators worked out in all, so that a huge sheet still loads in time proportional to its size


class RowTables:
    def __init__(self) -> None:
        self._budget = _BUDGET
        self._has_looked = False

    def tabulated(self, node: Apply | Let) -> Expr:
        """The node itself, unless it has a value for every row."""
        lookups: list[Lookup] = []
        if node.type.is_group or not _find_lookups(node, frozenset(), lookups) or len(set(map(_piece, lookups))) != 1:
            return node
        first, values = lookups[0], {}
        if len(first.column.values) > self._budget:
            return node
        try:
            for row in first.column.values:
                self._has_looked = False
                values[row] = self._value(node, row, {})
                if not self._has_looked:  # so it would not fail on `nothing`, as a table does
                    return node
        except constants.NotConstant:
            return node
        return Lookup(first.span, node.type, first.piece, Column(values))

    def _value(self, node: Expr, row: int, held: dict[Local, Any]) -> Any:
        if isinstance(node, Lookup):
            self._has_looked = True
            return node.column.values.get(row)
        if isinstance(node, Const):
            return node.value
        if isinstance(node, Read):
            return held[node.local]
        if isinstance(node, Let):
            held[node.local] = self._value(node.value, row, held)
            return self._value(node.body, row, held)
        assert isinstance(node, Apply)
        self._budget -= 1
        operator, operands = node.operator, node.operands
        if operator is Operator.IF:
            return self._value(operands[1 if self._value(operands[0], row, held) == 1 else 2], row, held)
        if operator in (Operator.AND, Operator.OR):
            settle = all if operator is Operator.AND else any
            return int(settle(self._value(each, row, held) == 1 for each in operands))
        return constants.apply(operator, [self._value(each, row, held) for each in operands])


def _find_lookups(node: Expr, bound: frozenset[Local], lookups: list[Lookup]) -> bool:
    """Lists them in the order of the text. False if the node depends on anything else."""
    if isinstance(node, Lookup):
        lookups.append(node)
        return node.piece.local not in bound if isinstance(node.piece, Read) else not bound
    if isinstance(node, Let):
        return _find_lookups(node.value, bound, lookups) and _find_lookups(node.body, bound | {node.local}, lookups)
    if isinstance(node, Apply) and node.operator is not Operator.RANGE and not node.type.is_nested:
        return all(_find_lookups(each, bound, lookups) for each in node.operands)
    return node.local in bound if isinstance(node, Read) else isinstance(node, Const)


def _piece(lookup: Lookup) -> Hashable:
    return lookup.piece.local if isinstance(lookup.piece, Read) else lookup
