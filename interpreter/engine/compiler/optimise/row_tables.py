"""Works out a value for each row beforehand, where an expression depends on nothing but one piece's row."""

from collections.abc import Hashable
from typing import Any

from interpreter.language.model.folding import Folder, NotConstant
from interpreter.language.model.nodes import Apply, Column, Const, Expr, Let, Local, Lookup, Operator, Read

_BUDGET = 60_000  # operators worked out in all, so that a huge sheet still loads in time proportional to its size


class RowTables(Folder):
    def __init__(self) -> None:
        super().__init__()
        self._budget, self._row = _BUDGET, 0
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
                self._has_looked, self._row = False, row
                values[row] = self.value(node)
                if not self._has_looked:  # so it would not fail on `nothing`, as a table does
                    return node
        except NotConstant:
            return node
        return Lookup(first.span, node.type, first.piece, Column(values))

    def value(self, node: Expr) -> Any:
        if isinstance(node, Lookup):
            self._has_looked = True
            return node.column.values.get(self._row)
        self._budget -= isinstance(node, Apply)
        return super().value(node)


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
