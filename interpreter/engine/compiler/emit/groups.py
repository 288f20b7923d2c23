"""Compiles what is worked out for each member of a group: as one instruction where it can be, else as a loop."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import assert_never

from interpreter.diagnostics import Span
from interpreter.engine.compiler.emit import expressions, filters
from interpreter.engine.compiler.emit.emitter import Emitter, Label
from interpreter.engine.compiler.layout.state_plan import per_of
from interpreter.engine.compiler.optimise import facts
from interpreter.engine.compiler.optimise.switches import Optimisation
from interpreter.engine.machine.instructions.instruction_set import Op
from interpreter.engine.machine.state.layout import UNSET, Per
from interpreter.language.model.declarations import Zone
from interpreter.language.model.nodes import Aggregate, Apply, Const, Expr, Let, Local, Operator, is_read

_MOST_PARTS = 6  # more zones than this are gathered by one instruction


def over(out: Emitter, node: Aggregate, register: int) -> None:
    span, member, body = node.span, node.member, node.body
    if node.operator == "sum" and out.uses(Optimisation.FILTERS) and (column := facts.column_of(body, member)):
        groups = parts(out, node.source)
        out.emit(span, Op.SUM_LOOKUP, register, out.image.table(column), len(groups), *groups)
        return
    source, sign = expressions.operand(out, node.source), 1 if node.operator in ("max", "highest") else -1
    match node.operator:
        case "where":
            filters.where(out, span, source, member, body, register)
        case "sum" | "distinct":
            op = Op.SUM if node.operator == "sum" else Op.DISTINCT
            out.emit(span, op, register, keys(out, span, source, member, body))
        case "max" | "min":
            out.emit(span, Op.EXTREME, register, keys(out, span, source, member, body), sign)
        case "sorted":
            out.emit(span, Op.SORT, register, source, keys(out, span, source, member, body))
        case "highest" | "lowest":
            out.emit(span, Op.BEST, register, source, keys(out, span, source, member, body), sign)
        case _:
            assert_never(node.operator)


def parts(out: Emitter, group: Expr) -> list[int]:
    """Operands for groups that, one after another, make up this one."""
    match group if out.uses(Optimisation.SCANS) else None:
        case Apply(operator=Operator.JOIN, operands=operands):
            return [part for each in operands for part in parts(out, each)]
        case Let() as binding:
            expressions.bind(out, binding)
            return parts(out, binding.body)
        case Apply(operator=Operator.EVERY, operands=(Const(value=Zone() as zone),)) if _is_few(zone):
            addresses = [out.unit.plan.address(zone, key) for key in zone.keys]
            return [out.result(group.span, Op.LOAD, out.constant(address)) for address in addresses]
        case Const(value=()):
            return []
    return [expressions.operand(out, group)]


def _is_few(zone: Zone) -> bool:
    return per_of(zone) != Per.PIECE and len(zone.keys) <= _MOST_PARTS


def joined(out: Emitter, span: Span, groups: list[int]) -> int:
    return groups[0] if len(groups) == 1 else out.result(span, Op.JOIN, len(groups), *groups)


@contextmanager
def each_member(out: Emitter, span: Span, source: int, gathers: bool = False) -> Iterator[tuple[int, Label]]:
    """A loop inside an expression. Gives the member's register, and where to go for the next member.

    Unless it `gathers`, the groups that a pass makes are dropped at its end.
    """
    with out.scope():
        member, index, mark = out.register(), out.register(), out.register()
        body, passed, done = Label(), Label(), Label()
        out.emit(span, Op.ENTER, member, source, index, mark, done)
        out.place(body)
        allocations = out.allocations
        yield member, passed
        out.place(passed)
        if out.allocations > allocations and not gathers:
            out.emit(span, Op.RESTORE, mark)
        out.emit(span, Op.NEXT, member, source, index, body)
        out.place(done)


@contextmanager
def hoisting(out: Emitter, member: Local, body: Expr) -> Iterator[None]:
    """In a loop within this, what is the same for all members is worked out once: when, and if, it is first needed."""
    found = facts.invariants(body, member) if out.uses(Optimisation.HOISTING) and facts.is_costly(body) else []
    before = out.hoisted
    out.hoisted = before | {x: out.holding(x.span, UNSET) for x in found if x not in before}
    yield
    out.hoisted = before


def is_alike_for_copies(out: Emitter, member: Local, body: Expr) -> bool:
    """Whether it is worth working out for one piece of each row, and right to."""
    if not out.uses(Optimisation.COPIES) or member.type not in out.unit.plan.with_copies or not facts.is_costly(body):
        return False
    return out.unit.row_readers.reads_only_row(member, body)


def keys(out: Emitter, span: Span, source: int, member: Local, body: Expr) -> int:
    """A group with the body's value for each member."""
    if is_read(body, member):
        return source
    if out.uses(Optimisation.FILTERS) and (column := facts.column_of(body, member)):
        return out.result(body.span, Op.MAP, source, out.image.table(column))
    places = out.register() if is_alike_for_copies(out, member, body) else None
    if places:
        source = out.result(span, Op.ONE_OF_EACH, places, source)
    found = out.result(span, Op.RESERVE, source)
    with hoisting(out, member, body), each_member(out, span, source) as (out.registers[member], _):
        out.emit(span, Op.APPEND, found, expressions.operand(out, body))
    if places:
        out.emit(span, Op.SPREAD, places, found)
    return places or found
