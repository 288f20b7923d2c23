"""Compiles what is worked out for each member of a group: as one instruction where it can be, else as a loop."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import assert_never

from interpreter.diagnostics import Span
from interpreter.engine.compiler import expressions
from interpreter.engine.compiler.emitter import Emitter, Label
from interpreter.engine.machine.codes import Order
from interpreter.engine.machine.instructions import Op
from interpreter.engine.machine.layout import EMPTY
from interpreter.language.model.nodes import Aggregate, Apply, Column, Const, Expr, Local, Lookup, Operator, Read, walk

ORDERS = {
    Operator.IS: Order.EQUAL, Operator.IS_NOT: Order.LESS | Order.GREATER, Operator.LESS: Order.LESS,
    Operator.AT_MOST: Order.LESS | Order.EQUAL, Operator.GREATER: Order.GREATER,
    Operator.AT_LEAST: Order.GREATER | Order.EQUAL,
}  # fmt: skip
_MIRRORED = {Operator.LESS: Operator.GREATER, Operator.AT_MOST: Operator.AT_LEAST}
_MIRRORED |= {mirrored: operator for operator, mirrored in _MIRRORED.items()}


def over(out: Emitter, node: Aggregate, register: int) -> None:
    span, source, column = node.span, expressions.operand(out, node.source), _column_of(node.body, node.member)
    sign = 1 if node.operator in ("max", "highest") else -1
    match node.operator:
        case "where":
            _where(out, span, source, node.member, node.body, register)
        case "sum" if column:
            out.emit(span, Op.SUM_LOOKUP, register, source, out.image.table(column))
        case "sum" | "distinct":
            op = Op.SUM if node.operator == "sum" else Op.DISTINCT
            out.emit(span, op, register, _keys(out, node, source, column))
        case "max" | "min":
            out.emit(span, Op.EXTREME, register, _keys(out, node, source, column), sign)
        case "sorted":
            out.emit(span, Op.SORT, register, source, _keys(out, node, source, column))
        case "highest" | "lowest":
            out.emit(span, Op.BEST, register, source, _keys(out, node, source, column), sign)
        case _:
            assert_never(node.operator)


@contextmanager
def each_member(out: Emitter, span: Span, source: int) -> Iterator[tuple[int, Label]]:
    """A loop inside an expression. Gives the member's register, and where to go for the next member."""
    with out.scope():
        member, index, mark = out.register(), out.result(span, Op.COPY, out.constant(0)), out.result(span, Op.MARK)
        body, passed, test = Label(), Label(), Label()
        out.emit(span, Op.JUMP, test)
        out.place(body)
        allocations = out.allocations
        yield member, passed
        out.place(passed)
        if out.allocations > allocations:
            out.emit(span, Op.RESTORE, mark)
        out.place(test)
        out.emit(span, Op.NEXT, member, source, index, body)


def _column_of(node: Expr, member: Local) -> Column | None:
    if isinstance(node, Lookup) and isinstance(node.piece, Read) and node.piece.local is member:
        return node.column
    return None


def _uses(node: Expr, member: Local) -> bool:
    return any(isinstance(each, Read) and each.local is member for each in walk(node))


def _keys(out: Emitter, node: Aggregate, source: int, column: Column | None) -> int:
    if isinstance(node.body, Read) and node.body.local is node.member:
        return source
    if column:
        return out.result(node.span, Op.MAP, source, out.image.table(column))
    keys = out.result(node.span, Op.RESERVE, source)
    with each_member(out, node.span, source) as (out.registers[node.member], _):
        out.emit(node.span, Op.APPEND, keys, expressions.operand(out, node.body))
    return keys


def _as_filter(condition: Expr, member: Local) -> tuple[Column, int, Expr] | None:
    """A table, the orders that pass, and what to compare with, if the condition comes to that."""
    if column := _column_of(condition, member):
        return column, Order.EQUAL, Const(condition.span, condition.type, 1)
    if isinstance(condition, Apply) and condition.operator in ORDERS:
        operator, (left, right) = condition.operator, condition.operands
        for mine, other, order in ((left, right, operator), (right, left, _MIRRORED.get(operator, operator))):
            column = _column_of(mine, member)
            if column and not _uses(other, member) and (order not in _MIRRORED or None not in column.values.values()):
                return column, ORDERS[order], other
    return None


def _where(out: Emitter, span: Span, source: int, member: Local, condition: Expr, register: int) -> None:
    operator, sides = (condition.operator, condition.operands) if isinstance(condition, Apply) else (None, ())
    fused, done = _as_filter(condition, member), Label()
    if fused:
        column, orders, other = fused
        if not isinstance(other, Const | Read):
            _unless_empty(out, span, source, register, done)
        wanted = expressions.operand(out, other)
        out.emit(condition.span, Op.FILTER, register, source, out.image.table(column), orders, wanted)
    elif not _uses(condition, member):
        _unless_empty(out, span, source, register, done)
        expressions.jump(out, condition, True, done)
        out.emit(span, Op.COPY, register, out.constant(EMPTY))
    elif operator is Operator.OR and not _uses(sides[0], member):
        _unless_empty(out, span, source, register, done)
        expressions.jump(out, sides[0], True, done)
        _where(out, span, source, member, sides[1], register)
    elif operator is Operator.AND and _has_shortcut(condition, member):
        narrowed = out.register()
        _where(out, span, source, member, sides[0], narrowed)
        _where(out, span, narrowed, member, sides[1], register)
    else:
        out.emit(span, Op.RESERVE, register, source)
        with each_member(out, span, source) as (out.registers[member], passed):
            expressions.jump(out, condition, False, passed)
            out.emit(span, Op.APPEND, register, out.registers[member])
    out.place(done)


def _has_shortcut(condition: Expr, member: Local) -> bool:
    if isinstance(condition, Apply) and condition.operator is Operator.AND:
        return any(_has_shortcut(side, member) for side in condition.operands)
    return _as_filter(condition, member) is not None or not _uses(condition, member)


def _unless_empty(out: Emitter, span: Span, source: int, register: int, done: Label) -> None:
    """What is hoisted out of a filter must not be worked out, and perhaps fail, when there are no members."""
    out.emit(span, Op.COPY, register, source)
    out.emit(span, Op.JUMP_COUNT, source, Order.EQUAL, 0, done)
