"""Rewrites an expression into one that means the same and runs faster.

Constants are folded, small formulas are inlined, and whatever depends only on a piece's row becomes a table.
"""

from collections.abc import Mapping, Sequence
from typing import assert_never

import attrs

from interpreter.language.checker import constants
from interpreter.language.model.declarations import Routine
from interpreter.language.model.nodes import (
    Aggregate,
    Apply,
    Call,
    Column,
    Const,
    Expr,
    Give,
    Let,
    Local,
    Lookup,
    Operator,
    Read,
    ZoneOrTrack,
    walk,
)

Bindings = Mapping[Local, Expr]

_LARGEST_INLINED = 40
_DEEPEST_INLINING = 6
_TABLE_BUDGET = 60_000  # rows worked out in all, so that a huge sheet still loads in time proportional to its size


class Optimizer:
    def __init__(self) -> None:
        self._inlined: dict[Routine, Expr | None] = {}
        self._depth = 0
        self._budget = _TABLE_BUDGET

    def simplify(self, node: Expr, bound: Bindings) -> Expr:
        match node:
            case Read():
                return bound.get(node.local, node)
            case Apply():
                return self._apply(node, [self.simplify(operand, bound) for operand in node.operands])
            case Lookup():
                return Lookup(node.span, node.type, self.simplify(node.piece, bound), node.column)
            case ZoneOrTrack(key=key) if key:
                return ZoneOrTrack(node.span, node.type, node.of, self.simplify(key, bound))
            case Aggregate():
                # A fresh local, since one formula may be inlined inside itself.
                member = Local(node.member.name, node.member.type)
                body = self.simplify(node.body, {**bound, node.member: Read(node.span, member.type, member)})
                return Aggregate(node.span, node.type, node.operator, self.simplify(node.source, bound), member, body)
            case Let():
                return self._bind([node.local], [self.simplify(node.value, bound)], node.body, bound)
            case Call():
                arguments = [self.simplify(argument, bound) for argument in node.arguments]
                if isinstance(node.routine, Const) and (inlined := self._body_to_inline(node.routine.value)):
                    return self._bind(node.routine.value.parameters, arguments, inlined, {})
                return Call(node.span, node.type, self.simplify(node.routine, bound), tuple(arguments))
            case Const() | ZoneOrTrack():
                return node
            case _:
                assert_never(node)

    def _body_to_inline(self, formula: Routine) -> Expr | None:
        if formula not in self._inlined and self._depth < _DEEPEST_INLINING:
            self._inlined[formula] = None
            if formula.form == "formula" and not formula.hooks and isinstance(formula.body[0], Give):
                self._depth += 1
                body = self.simplify(formula.body[0].returned.value, {})
                self._depth -= 1
                nodes = list(walk(body))
                calls = any(isinstance(node, Call) for node in nodes)
                self._inlined[formula] = None if calls or len(nodes) > _LARGEST_INLINED else body
        return self._inlined.get(formula)

    def _bind(self, names: Sequence[Local], values: Sequence[Expr], body: Expr, bound: Bindings) -> Expr:
        inner, held = dict(bound), []
        for name, value in zip(names, values, strict=True):
            if isinstance(value, Read) or (isinstance(value, Const) and not value.type.is_group):
                inner[name] = value
            else:
                local = Local(name.name, name.type)
                inner[name] = Read(value.span, value.type, local)
                held.append((local, value))
        result = self.simplify(body, inner)
        for local, value in reversed(held):
            if isinstance(result, Lookup) and isinstance(result.piece, Read) and result.piece.local is local:
                result = attrs.evolve(result, piece=value)
            else:
                result = Let(result.span, result.type, local, value, result)
        return result

    def _apply(self, node: Apply, operands: list[Expr]) -> Expr:
        operator, first = node.operator, operands[0] if operands else None
        if isinstance(first, Const) and operator is Operator.IF:
            return operands[1 if first.value == 1 else 2]
        if isinstance(first, Const) and operator in (Operator.AND, Operator.OR):
            return (
                operands[1]
                if (first.value == 1) == (operator is Operator.AND)
                else Const(node.span, node.type, int(first.value == 1))
            )
        lookups = [operand for operand in operands if isinstance(operand, Lookup)]
        foldable = operator is not Operator.RANGE and not node.type.is_nested
        if foldable and all(isinstance(operand, Const | Lookup) for operand in operands):
            try:
                if not lookups:
                    return Const(node.span, node.type, constants.apply(operator, _values(operands, 0)))
                if not node.type.is_group and _same_piece(lookups):
                    return self._tabulate(node, operands, lookups[0])
            except constants.NotConstant:
                pass
        return Apply(node.span, node.type, operator, tuple(operands))

    def _tabulate(self, node: Apply, operands: list[Expr], first: Lookup) -> Expr:
        rows = first.column.values
        if len(rows) > self._budget:
            raise constants.NotConstant
        self._budget -= len(rows)
        column = Column({row: constants.apply(node.operator, _values(operands, row)) for row in rows})
        return Lookup(node.span, node.type, first.piece, column)


def _values(operands: Sequence[Expr], row: int) -> list[object]:
    return [
        operand.column.values.get(row) if isinstance(operand, Lookup) else getattr(operand, "value", None)
        for operand in operands
    ]


def _same_piece(lookups: Sequence[Lookup]) -> bool:
    locals_read = {each.piece.local if isinstance(each.piece, Read) else each for each in lookups}
    return len(locals_read) == 1
