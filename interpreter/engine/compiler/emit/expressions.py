"""Compiles expressions. `compute` and `branch` are the ways in; the rest takes expressions that are simplified."""

from collections.abc import Callable, Mapping
from typing import Any, assert_never

import attrs

from interpreter.engine.compiler.emit import filters, groups, operators, scans
from interpreter.engine.compiler.emit.emitter import Emitter, Label
from interpreter.engine.compiler.layout.state_plan import per_of
from interpreter.engine.compiler.optimise import facts
from interpreter.engine.compiler.optimise.switches import Optimisation
from interpreter.engine.machine.instructions.instruction_set import Op
from interpreter.engine.machine.state import layout
from interpreter.engine.machine.state.codes import Order
from interpreter.engine.machine.state.layout import NOTHING, UNSET, Per
from interpreter.language.model.declarations import Track, Zone
from interpreter.language.model.nodes import (
    Aggregate,
    Apply,
    Call,
    Const,
    Expr,
    Let,
    Lookup,
    Operator,
    Read,
    ZoneOrTrack,
)

# The jump if it holds, the jump if not, and whether the operands change places.
_COMPARISONS = {
    Operator.IS: (Op.JUMP_EQUAL, Op.JUMP_UNEQUAL, False),
    Operator.IS_NOT: (Op.JUMP_UNEQUAL, Op.JUMP_EQUAL, False),
    Operator.LESS: (Op.JUMP_LESS, Op.JUMP_AT_LEAST, False),
    Operator.AT_LEAST: (Op.JUMP_AT_LEAST, Op.JUMP_LESS, False),
    Operator.GREATER: (Op.JUMP_LESS, Op.JUMP_AT_LEAST, True),
    Operator.AT_MOST: (Op.JUMP_AT_LEAST, Op.JUMP_LESS, True),
}
_ANY_ORDER = Order.LESS | Order.EQUAL | Order.GREATER
# Those that never give a zone's own group
_FRESH = {
    Operator.RANGE, Operator.JOIN, Operator.WITHOUT, Operator.SINGLE, Operator.LIST, Operator.LISTING, Operator.SUBSETS,
    Operator.EVERY, Operator.PLAYERS, Operator.WINNERS, Operator.AROUND, Operator.OTHERS, Operator.NEIGHBOURS,
}  # fmt: skip


def simplified(out: Emitter, node: Expr) -> Expr:
    return out.unit.optimizer.simplify(node, {})


def _in_each_version(out: Emitter, node: Expr, met: int, write: Callable[[Expr], None]) -> bool:
    """If the node calls formulas that pieces may adjust, writes it twice: first for when none of them does.

    `met` is how many such calls the optimizer had met before this node.
    """
    hopeful = out.unit.idle_optimizer
    if len(out.unit.optimizer.hooked) == met or not out.uses(Optimisation.LIVE_HOOKS):
        return False
    hopeful.hooked.clear()
    quick, adjusted, done = hopeful.simplify(node, {}), Label(), Label()
    if not hopeful.hooked:
        return False
    for formula in dict.fromkeys(hopeful.hooked):
        counted = out.unit.plan.live_count(hopeful.hooks_of(formula)[0])
        out.emit(node.span, Op.JUMP_COUNT, out.constant(counted), Order.GREATER, 0, adjusted)
    write(quick)
    out.emit(node.span, Op.JUMP, done)
    out.place(adjusted)
    write(node)
    out.place(done)
    return True


def compute(out: Emitter, node: Expr) -> int:
    """An operand that holds the value. A group may be a zone's own, so it is good only until something moves."""
    met = len(out.unit.optimizer.hooked)
    return _value(out, simplified(out, node), met, None)


def snapshot(out: Emitter, node: Expr, register: int | None = None) -> int:
    """An operand, or the given register, whose value stays as it is whatever moves."""
    met = len(out.unit.optimizer.hooked)
    node = simplified(out, node)
    fresh = isinstance(node, Const | Read | Lookup) or (isinstance(node, Apply) and node.operator in _FRESH)
    if node.type.is_group and not fresh and not out.is_pure:
        node = Apply(node.span, node.type, Operator.JOIN, (node,))
    return _value(out, node, met, register)


def _value(out: Emitter, node: Expr, met: int, register: int | None) -> int:
    if register is None and len(out.unit.optimizer.hooked) == met:
        return operand(out, node)
    target = register or out.register()
    if not _in_each_version(out, node, met, lambda version: into(out, version, target)):
        into(out, node, target)
    return target


def branch(out: Emitter, node: Expr, when: bool, target: Label) -> None:
    met = len(out.unit.optimizer.hooked)
    node = simplified(out, node)
    if not _in_each_version(out, node, met, lambda version: jump(out, version, when, target)):
        jump(out, node, when, target)


def operand(out: Emitter, node: Expr) -> int:
    if isinstance(node, Read):
        return out.registers[node.local]
    if register := out.hoisted.pop(node, 0):
        with out.unless(node.span, Op.JUMP_UNEQUAL, register, out.constant(UNSET)):
            into(out, node, register)
        out.hoisted[node] = register
        return register
    if isinstance(node, Const) and not (isinstance(node.value, tuple) and node.value):
        return out.constant(out.image.encode(node.value))
    if isinstance(node, ZoneOrTrack) and isinstance(node.of, Zone) and (address := _fixed_address(out, node)):
        return out.constant(address)
    register = out.register()
    into(out, node, register)
    return register


def into(out: Emitter, node: Expr, register: int) -> None:
    span = node.span
    with out.scope():
        match node:
            case _ if node in out.hoisted:
                out.emit(span, Op.COPY, register, operand(out, node))
            case Apply():
                operators.apply(out, node, register)
            case Const(value=(_, *_)):
                out.emit(span, Op.CONSTANTS, register, out.constant(out.image.encode(node.value)))
            case Const() | Read():
                out.emit(span, Op.COPY, register, operand(out, node))
            case Lookup():
                out.emit(span, Op.LOOKUP, register, operand(out, node.piece), out.image.table(node.column))
                if node.type.is_group:
                    out.emit(span, Op.CONSTANTS, register, register)
            case ZoneOrTrack():
                locate(out, node, register, loading=isinstance(node.of, Track))
            case Let():
                bind(out, node)
                into(out, node.body, register)
            case Call():
                _call(out, node, register)
            case Aggregate():
                groups.over(out, node, register)
            case _:
                assert_never(node)


def bind(out: Emitter, node: Let) -> None:
    out.registers[node.local] = operand(out, node.value)
    if facts.on_the_table(node.value, out.on_the_table):
        out.on_the_table.add(node.local)


def _call(out: Emitter, node: Call, register: int) -> None:
    span = node.span
    routine, *arguments = (operand(out, each) for each in (node.routine, *node.arguments))
    is_about_a_player = [each.type.form for each in node.arguments] == ["player"] and not node.type.is_group
    if out.routine.name == "standing" and is_about_a_player and out.uses(Optimisation.MEMOS):
        result = out.register()
        with out.unless(span, Op.RECALL, result, routine, *arguments):
            out.call(span, routine, arguments, result)
            out.emit(span, Op.REMEMBER, routine, *arguments, result)
        out.emit(span, Op.COPY, register, result)
        return
    out.call(span, routine, arguments, register)
    if node.type.is_group:
        out.allocated()


def locate(out: Emitter, node: ZoneOrTrack, register: int, loading: bool) -> None:
    """The address of a zone or track; or what is there, which for a zone is its group."""
    part, span, place = node.of, node.span, out.unit.plan.places[node.of]
    if address := _fixed_address(out, node):
        out.emit(span, Op.LOAD if loading else Op.COPY, register, out.constant(address))
        return
    assert node.key
    if node.second:
        locate(out, attrs.evolve(node, second=None), first := out.register(), loading=False)
        out.emit(span, Op.ADD, register, first, along(out, node, operand(out, node.second), out.unit.plan.places, 0))
        if loading:
            out.emit(span, Op.LOAD, register, register)
        return
    key, keys = operand(out, node.key), part.keys
    if per_of(part) == Per.PIECE:
        out.emit(span, Op.PART_LOAD if loading else Op.PART, register, key, place)
    else:
        stride = layout.Zone.SIZE if isinstance(part, Zone) else 1
        out.emit(span, Op.INDEX_LOAD if loading else Op.INDEX, register, key, place, stride, keys.start, len(keys))


def along(out: Emitter, node: ZoneOrTrack, second: int, places: Mapping[Any, int], first: int) -> int:
    """A family is evenly spaced. This is `first`, and the distance from its first to the one with this second key."""
    assert node.of.family
    keys, members = node.of.family.per.keys, node.of.namesakes
    stride = places[members[:2][-1]] - places[members[0]]
    return out.result(node.span, Op.INDEX, second, first, stride, keys.start, len(keys))


def jump(out: Emitter, node: Expr, when: bool, target: Label) -> None:
    """Goes to the target if the condition is `when`."""
    if node in out.hoisted:
        out.emit(node.span, Op.JUMP_EQUAL if when else Op.JUMP_UNEQUAL, operand(out, node), out.constant(1), target)
    else:
        test(out, node, when, target)


def test(out: Emitter, node: Expr, when: bool, target: Label) -> None:
    span, operator = node.span, node.operator if isinstance(node, Apply) else None
    operands = node.operands if isinstance(node, Apply) else ()
    with out.scope():
        if isinstance(node, Const):
            if (node.value == 1) == when:
                out.emit(span, Op.JUMP, target)
        elif isinstance(node, Let):
            bind(out, node)
            jump(out, node.body, when, target)
        elif operator is Operator.NOT:
            jump(out, operands[0], not when, target)
        elif operator in (Operator.AND, Operator.OR):
            decisive, settled = operator is Operator.OR, Label()
            jump(out, operands[0], decisive, target if decisive == when else settled)
            jump(out, operands[1], when, target)
            out.place(settled)
        elif operator is Operator.ANY and scans.applies(out, "any", operands[0]):
            scans.scan(out, span, "any", operands[0], found := out.register())
            out.emit(span, Op.JUMP_UNEQUAL if when else Op.JUMP_EQUAL, found, out.constant(NOTHING), target)
        elif operator is Operator.ANY and scans.applies(out, "count", operands[0]):
            scans.scan(out, span, "count", operands[0], found := out.register())
            out.emit(span, Op.JUMP_UNEQUAL if when else Op.JUMP_EQUAL, found, out.constant(0), target)
        elif counting := _count_test(out, operator, operands):
            group, orders, count = counting
            out.emit(span, Op.JUMP_COUNT, operand(out, group), orders if when else _ANY_ORDER - orders, count, target)
        elif operator in _COMPARISONS:
            holds, fails, swapped = _COMPARISONS[operator]
            sides = [operand(out, side) for side in operands]
            out.emit(span, holds if when else fails, *(reversed(sides) if swapped else sides), target)
        elif operator is Operator.IN:
            found = out.result(span, Op.POSITION, *reversed([operand(out, each) for each in operands]))
            out.emit(span, Op.JUMP_UNEQUAL if when else Op.JUMP_EQUAL, found, out.constant(0), target)
        else:
            out.emit(span, Op.JUMP_EQUAL if when else Op.JUMP_UNEQUAL, operand(out, node), out.constant(1), target)


def _count_test(out: Emitter, operator: Operator | None, operands: tuple[Expr, ...]) -> tuple[Expr, int, int] | None:
    """A group, the orders that pass, and a number to compare its count with, if the condition comes to that."""
    match operands:
        case (group,) if operator is Operator.ANY:
            return group, Order.GREATER, 0
        case (Apply(operator=Operator.COUNT, operands=(group,)) as counting, Const(value=int(count))):
            is_built = counting not in out.hoisted and not scans.applies(out, "count", group)
            return (group, filters.ORDERS[operator], count) if is_built and operator in filters.ORDERS else None
    return None


def _fixed_address(out: Emitter, node: ZoneOrTrack) -> int:
    key = 0 if node.key is None else node.key.value if isinstance(node.key, Const) else None
    return out.unit.plan.address(node.of, key) if key is not None and key in node.of.keys and not node.second else 0
