"""Compiles `where`: as instructions on tables as far as its condition allows, and the rest as a loop."""

from typing import NamedTuple

from interpreter.diagnostics import Span
from interpreter.engine.compiler.emit import expressions, groups
from interpreter.engine.compiler.emit.emitter import Emitter, Label
from interpreter.engine.compiler.optimise import facts
from interpreter.engine.compiler.optimise.switches import Optimisation
from interpreter.engine.machine.instructions.instruction_set import Op
from interpreter.engine.machine.state.codes import Order
from interpreter.engine.machine.state.layout import EMPTY
from interpreter.language.model.nodes import Apply, Const, Expr, Local, Lookup, Operator

ORDERS = {
    Operator.IS: Order.EQUAL, Operator.IS_NOT: Order.LESS | Order.GREATER, Operator.LESS: Order.LESS,
    Operator.AT_MOST: Order.LESS | Order.EQUAL, Operator.GREATER: Order.GREATER,
    Operator.AT_LEAST: Order.GREATER | Order.EQUAL,
}  # fmt: skip
_MIRRORED = {Operator.LESS: Operator.GREATER, Operator.AT_MOST: Operator.AT_LEAST}
_MIRRORED |= {mirrored: operator for operator, mirrored in _MIRRORED.items()}


class TableTest(NamedTuple):
    """Compares a table's value for the member with something that is the same for all members."""

    lookup: Lookup
    operator: Operator
    other: Expr

    def operands(self, out: Emitter) -> tuple[int, int, int]:
        return out.image.table(self.lookup.column), ORDERS[self.operator], expressions.operand(out, self.other)

    @property
    def cannot_fail(self) -> bool:
        return facts.cannot_fail(self.other) and (self.operator not in _MIRRORED or facts.is_number(self.other))


def table_test(out: Emitter, condition: Expr, member: Local) -> TableTest | None:
    if not out.uses(Optimisation.FILTERS):
        return None
    if isinstance(condition, Lookup) and facts.column_of(condition, member):
        return TableTest(condition, Operator.IS, Const(condition.span, condition.type, 1))
    if isinstance(condition, Apply) and condition.operator in ORDERS:
        operator, (left, right) = condition.operator, condition.operands
        for mine, other, order in ((left, right, operator), (right, left, _MIRRORED.get(operator, operator))):
            is_table = isinstance(mine, Lookup) and facts.column_of(mine, member) and not facts.uses(other, member)
            if isinstance(mine, Lookup) and is_table and (order not in _MIRRORED or facts.is_number(mine)):
                return TableTest(mine, order, other)
    return None


def sides(condition: Expr, operator: Operator) -> tuple[Expr, ...]:
    return condition.operands if isinstance(condition, Apply) and condition.operator is operator else ()


def _alternatives(out: Emitter, condition: Expr, member: Local) -> list[TableTest] | None:
    """If it passes those that pass any of several tests, which may all be tried since none can fail."""
    if either := sides(condition, Operator.OR):
        left = _alternatives(out, either[0], member)
        right = left and _alternatives(out, either[1], member)
        return left + right if left and right else None
    test = table_test(out, condition, member)
    return [test] if test and test.cannot_fail else None


def has_shortcut(out: Emitter, condition: Expr, member: Local) -> bool:
    """Whether `where` has something better for it than a loop over all members."""
    if not out.uses(Optimisation.FILTERS):
        return False
    if both := sides(condition, Operator.AND):
        return any(has_shortcut(out, side, member) for side in both)
    first = (sides(condition, Operator.OR) or (condition,))[0]
    return bool(
        table_test(out, condition, member) or not facts.uses(first, member) or _alternatives(out, condition, member)
    )


def where(out: Emitter, span: Span, source: int, member: Local, condition: Expr, register: int) -> None:
    done = Label()
    if not has_shortcut(out, condition, member):
        _loop(out, span, source, member, condition, register)
    elif test := table_test(out, condition, member):
        if not facts.cannot_fail(test.other):
            _unless_empty(out, span, source, register, done)
        out.emit(condition.span, Op.FILTER, register, source, *test.operands(out))
    elif not facts.uses(condition, member):
        _unless_empty(out, span, source, register, done)
        expressions.jump(out, condition, True, done)
        out.emit(span, Op.COPY, register, out.constant(EMPTY))
    elif both := sides(condition, Operator.AND):
        narrowed = out.register()
        where(out, span, source, member, both[0], narrowed)
        where(out, span, narrowed, member, both[1], register)
    elif tests := _alternatives(out, condition, member):
        words = [word for test in tests for word in test.operands(out)]
        out.emit(tests[0].lookup.span, Op.FILTER_ANY, register, source, len(tests), *words)
    else:
        for_all, rest = sides(condition, Operator.OR)
        _unless_empty(out, span, source, register, done)
        expressions.jump(out, for_all, True, done)
        where(out, span, source, member, rest, register)
    out.place(done)


def _loop(out: Emitter, span: Span, source: int, member: Local, condition: Expr, register: int) -> None:
    if groups.is_alike_for_copies(out, member, condition):
        out.emit(span, Op.BEST, register, source, groups.keys(out, span, source, member, condition), 0)
        return
    out.emit(span, Op.RESERVE, register, source)
    with groups.hoisting(out, member, condition), groups.each_member(out, span, source) as (held, passed):
        out.registers[member] = held
        expressions.jump(out, condition, False, passed)
        out.emit(span, Op.APPEND, register, held)


def _unless_empty(out: Emitter, span: Span, source: int, register: int, done: Label) -> None:
    """What is hoisted out of a filter must not be worked out, and perhaps fail, when there are no members."""
    out.emit(span, Op.COPY, register, source)
    out.emit(span, Op.JUMP_COUNT, source, Order.EQUAL, 0, done)
