"""Rewrites an expression into one that means the same and runs faster.

Constants are folded, small formulas are inlined, and whatever depends only on a piece's row becomes a table.
"""

from collections.abc import Mapping, Sequence
from typing import assert_never

import attrs

from interpreter.engine.compiler.optimise.facts import column_of, nodes_of
from interpreter.engine.compiler.optimise.row_tables import RowTables
from interpreter.engine.compiler.optimise.switches import ALL, Optimisation
from interpreter.language.model import folding
from interpreter.language.model.calls import callees
from interpreter.language.model.declarations import Hook, Routine
from interpreter.language.model.nodes import (
    Aggregate,
    Apply,
    Bind,
    Block,
    Branch,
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
    is_read,
)

Bindings = Mapping[Local, Expr]

_LARGEST_INLINED = 40
_LONGEST_INLINED = 12  # lines
_DEEPEST_INLINING = 6


class Optimizer:
    def __init__(self, on: Optimisation = ALL, covered: bool = False, strict: "Optimizer | None" = None) -> None:
        """Given a `strict` one to follow, it also inlines formulas that pieces may adjust, as if none did."""
        self.hooked: list[Routine] = []  # such formulas, each time that it inlines one; or, if it is strict, meets one
        self._inlines, self._covered, self._strict = Optimisation.INLINING in on, covered, strict
        self._tables = RowTables() if Optimisation.TABLES in on else None
        self._inlined: dict[Routine, tuple[Expr, list[Routine]] | None] = {}
        self._hooks: dict[Routine, list[Hook]] = {}
        self._depth = 0

    def hooks_of(self, routine: Routine) -> list[Hook]:
        """Without the file's own hooks that its options rule out."""
        if self._strict:
            return self._strict.hooks_of(routine)
        if routine not in self._hooks:
            self._hooks[routine], met = routine.hooks, len(self.hooked)
            self._hooks[routine] = [hook for hook in routine.hooks if hook.is_carried or self._may_apply(hook)]
            del self.hooked[met:]
        return self._hooks[routine]

    def _may_apply(self, hook: Hook) -> bool:
        condition = hook.condition and self.simplify(hook.condition, {})
        return not isinstance(condition, Const) or condition.value == 1

    def simplify(self, node: Expr, bound: Bindings) -> Expr:
        match node:
            case Read():
                return bound.get(node.local, node)
            case Apply():
                return self._apply(node, [self.simplify(operand, bound) for operand in node.operands])
            case Lookup():
                return Lookup(node.span, node.type, self.simplify(node.piece, bound), node.column)
            case ZoneOrTrack(key=key) if key:
                return _part(node, self.simplify(key, bound), node.second and self.simplify(node.second, bound))
            case Aggregate():
                return self._aggregate(node, bound)
            case Let():
                return self._bind([node.local], [self.simplify(node.value, bound)], node.body, bound)
            case Call():
                arguments = tuple(self.simplify(argument, bound) for argument in node.arguments)
                return self._call(Call(node.span, node.type, self.simplify(node.routine, bound), arguments))
            case Const() | ZoneOrTrack():
                return node
            case _:
                assert_never(node)

    def _aggregate(self, node: Aggregate, bound: Bindings) -> Expr:
        # A fresh local, since one formula may be inlined inside itself.
        member = Local(node.member.name, node.member.type)
        read = Read(node.span, member.type, member)
        source, body = self.simplify(node.source, bound), self.simplify(node.body, {**bound, node.member: read})
        if self._tables and node.operator == "sum" and isinstance(source, Aggregate) and source.operator == "where":
            terms, passing = column_of(body, member), column_of(source.body, source.member)
            if terms and passing:  # those that do not pass can add 0 instead
                kept = {row: term if passing.values.get(row) == 1 else 0 for row, term in terms.values.items()}
                body, source = Lookup(source.body.span, body.type, read, Column(kept)), source.source
        return Aggregate(node.span, node.type, node.operator, source, member, body)

    def _call(self, node: Call) -> Expr:
        if isinstance(node.routine, Lookup):
            return self._table_of_texts(node, node.routine) or node
        formula = node.named
        assert formula
        if body := self._body_to_inline(formula):
            return self._bind(formula.parameters, node.arguments, body, {})
        if formula.form == "formula" and not self._strict and self.hooks_of(formula):
            self.hooked.append(formula)
        return node

    def _table_of_texts(self, node: Call, lookup: Lookup) -> Lookup | None:
        """For a field that is a formula, if each row's comes to one value."""
        if not self._tables or node.type.is_group or not all(isinstance(x, Const | Read) for x in node.arguments[1:]):
            return None
        bodies, values = dict.fromkeys(callees(node)), {}
        for row, formula in lookup.column.values.items():
            if formula not in bodies:
                return None
            body = self._body_to_inline(formula)
            if isinstance(body, Const):
                values[row] = body.value
            elif body and (column := column_of(body, formula.parameters[0])):
                values[row] = column.values.get(row)
            else:
                return None
        return Lookup(lookup.span, node.type, lookup.piece, Column(values))

    def _body_to_inline(self, formula: Routine) -> Expr | None:
        if formula not in self._inlined and self._inlines and self._depth < _DEEPEST_INLINING:
            self._inlined[formula], met = None, len(self.hooked)
            self._depth += 1
            body = self._small_body(formula) if formula.form == "formula" else None
            self._depth -= 1
            self._inlined[formula] = (body, self.hooked[met:]) if body else None
            del self.hooked[met:]
        body, assumed = self._inlined.get(formula) or (None, [])
        self.hooked += dict.fromkeys(assumed)
        return body

    def _small_body(self, formula: Routine) -> Expr | None:
        hooks, is_one_line = self.hooks_of(formula), isinstance(formula.body[0], Give)
        if not all(self._strict and hook.is_carried for hook in hooks) or (self._covered and not is_one_line):
            return None
        written = _as_expression(formula.body) if is_one_line or len(formula.body) <= _LONGEST_INLINED else None
        if written is None:
            return None
        self.hooked += [formula] if hooks else []
        body = self.simplify(written, {})
        nodes = list(nodes_of(body))
        # A longer formula keeps its place in a failure's list of calls, unless nothing in it can fail.
        largest = _LARGEST_INLINED if is_one_line else 2
        return None if len(nodes) > largest or any(isinstance(node, Call) for node in nodes) else body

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
            if isinstance(result, Lookup) and is_read(result.piece, local):
                result = attrs.evolve(result, piece=value)
            else:
                result = self._tabulated(Let(result.span, result.type, local, value, result))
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
        values = [operand.value for operand in operands if isinstance(operand, Const)]
        if len(values) == len(operands) and operator is not Operator.RANGE and not node.type.is_nested:
            try:
                return Const(node.span, node.type, folding.apply(operator, values))
            except folding.NotConstant:
                pass
        return self._tabulated(Apply(node.span, node.type, operator, tuple(operands)))

    def _tabulated(self, node: Apply | Let) -> Expr:
        return self._tables.tabulated(node) if self._tables else node


def _part(node: ZoneOrTrack, key: Expr, second: Expr | None) -> ZoneOrTrack:
    fixed = next((each for each in node.parts if isinstance(second, Const) and each.second == second.value), None)
    return ZoneOrTrack(node.span, node.type, fixed or node.of, key, None if fixed else second)


def _as_expression(lines: Block) -> Expr | None:
    """A formula's lines as one expression, if they are only `let`, `give`, and `if` that ends in `give`."""
    match lines[0] if lines else None:
        case Give() as line:
            return line.returned.value
        case Bind() as line if not line.local.changes and (rest := _as_expression(lines[1:])):
            return Let(line.span, rest.type, line.local, line.value, rest)
        case Branch() as line:
            result = _as_expression(line.otherwise or lines[1:])
            for condition, body in reversed(line.branches):
                given = result and _as_expression(body)
                result = result and given and Apply(line.span, given.type, Operator.IF, (condition, given, result))
            return result
    return None
