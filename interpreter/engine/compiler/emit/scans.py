"""Compiles `count`, `any` and `first` so that they build no group, and stop early if nothing after that could fail."""

from typing import Literal

from interpreter.diagnostics import Span
from interpreter.engine.compiler.emit import expressions, filters, groups
from interpreter.engine.compiler.emit.emitter import Emitter, Label
from interpreter.engine.compiler.optimise import facts
from interpreter.engine.compiler.optimise.switches import Optimisation
from interpreter.engine.machine.instructions.instruction_set import Op
from interpreter.engine.machine.state.layout import NOTHING
from interpreter.language.model.nodes import Aggregate, Apply, Expr, Let, Local, Operator

# For `any`, the register holds `nothing` unless there is a member.
Goal = Literal["count", "any", "first"]


def applies(out: Emitter, goal: Goal, group: Expr) -> bool:
    while isinstance(group, Let):
        group = group.body
    if not out.uses(Optimisation.SCANS) or (goal == "first" and group.type.is_nested):
        return False
    if isinstance(group, Aggregate):
        return group.operator == "where"
    return goal == "count" and isinstance(group, Apply) and group.operator in (Operator.JOIN, Operator.EVERY)


def scan(out: Emitter, span: Span, goal: Goal, group: Expr, register: int) -> None:
    """For a group to which it `applies`."""
    if isinstance(group, Let):
        expressions.bind(out, group)
        scan(out, span, goal, group.body, register)
    elif isinstance(group, Aggregate):
        _where(out, goal, group, groups.parts(out, group.source), group.body, register)
    else:
        parts = groups.parts(out, group)
        out.emit(span, Op.COUNT, register, len(parts), *parts)


def _where(out: Emitter, goal: Goal, node: Aggregate, parts: list[int], condition: Expr, register: int) -> None:
    span, member, is_real = node.span, node.member, facts.on_the_table(node.source, out.on_the_table)
    test, has_shortcut = filters.table_test(out, condition, member), filters.has_shortcut(out, condition, member)
    if test and (is_real or goal == "count"):
        done = Label()
        if not facts.cannot_fail(test.other):
            out.emit(span, Op.COPY, register, out.constant(0 if goal == "count" else NOTHING))
            out.emit(span, Op.JUMP_EQUAL, out.result(span, Op.COUNT, len(parts), *parts), out.constant(0), done)
        op = Op.TALLY if goal == "count" else Op.FIND
        out.emit(condition.span, op, register, *test.operands(out), len(parts), *parts)
        out.place(done)
        return
    source, may_stop = groups.joined(out, span, parts), facts.cannot_fail(condition, member if is_real else None)
    if has_shortcut and (both := filters.sides(condition, Operator.AND)):
        narrowed = out.register()
        filters.where(out, span, source, member, both[0], narrowed)
        _where(out, goal, node, [narrowed], both[1], register)
    elif has_shortcut or groups.is_alike_for_copies(out, member, condition) or (goal == "first" and not may_stop):
        filters.where(out, span, source, member, condition, passing := out.register())
        _read_off(out, span, goal, passing, register)
    else:
        _loop(out, span, goal, source, member, condition, may_stop, register)


def _read_off(out: Emitter, span: Span, goal: Goal, group: int, register: int) -> None:
    if goal == "first":
        out.emit(span, Op.FIRST, register, group, out.constant(NOTHING))
        return
    out.emit(span, Op.LOAD, register, group)
    if goal == "any":
        with out.unless(span, Op.JUMP_UNEQUAL, register, out.constant(0)):
            out.emit(span, Op.COPY, register, out.constant(NOTHING))


def _loop(
    out: Emitter, span: Span, goal: Goal, source: int, member: Local, condition: Expr, may_stop: bool, register: int
) -> None:
    done = Label()
    out.emit(span, Op.COPY, register, out.constant(0 if goal == "count" else NOTHING))
    with groups.hoisting(out, member, condition), groups.each_member(out, span, source) as (held, passed):
        out.registers[member] = held
        expressions.jump(out, condition, False, passed)
        if goal == "count":
            out.emit(span, Op.ADD, register, register, out.constant(1))
        else:
            out.emit(span, Op.COPY, register, held if goal == "first" else out.constant(1))
        if goal != "count" and may_stop:
            out.emit(span, Op.JUMP, done)
    out.place(done)
