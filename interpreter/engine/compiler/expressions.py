"""Compiles expressions. `compute` and `branch` are the ways in; the rest takes expressions that are simplified."""

from interpreter.diagnostics import Span
from interpreter.engine.compiler import groups
from interpreter.engine.compiler.emitter import Emitter, Label
from interpreter.engine.compiler.state_plan import keys_of, per_of
from interpreter.engine.machine.codes import End, Op, Order, Who
from interpreter.engine.machine.layout import EMPTY, NOTHING, P_FACE_DOWN, P_OWNER, P_ZONE, PER_PIECE, ZONE_SIZE
from interpreter.language.model.declarations import Track, Zone
from interpreter.language.model.nodes import Apply, Call, Const, Expr, Having, Lookup, Over, Part, Read

# The instruction for an operator, and what follows its operands.
_DIRECT: dict[str, tuple[int, ...]] = {
    "+": (Op.ADD,), "-": (Op.SUBTRACT,), "*": (Op.MULTIPLY,), "/": (Op.DIVIDE,), "mod": (Op.MODULO,),
    "range": (Op.RANGE,), "join": (Op.JOIN,), "without": (Op.WITHOUT,), "single": (Op.SINGLE,), "same": (Op.SAME,),
    "listing": (Op.CONSTANTS,), "count": (Op.LOAD,), "position": (Op.POSITION,), "subsets": (Op.SUBSETS,),
    "first few": (Op.SLICE, End.FIRST), "last few": (Op.SLICE, End.LAST), "top few": (Op.SLICE, End.TOP),
    "next": (Op.NEIGHBOUR, 1), "previous": (Op.NEIGHBOUR, -1),
    "around": (Op.SEATS, Who.PLAYERS), "others": (Op.SEATS, Who.OTHERS),
    "holder": (Op.HOLDER,), "host": (Op.HOST,), "knows": (Op.KNOWS,),
    "zone": (Op.PART_LOAD, P_ZONE), "owner": (Op.PART_LOAD, P_OWNER), "face_down": (Op.PART_LOAD, P_FACE_DOWN),
}  # fmt: skip
# The jump if it holds, the jump if not, and whether the operands change places.
_COMPARISONS = {
    "is": (Op.JUMP_EQUAL, Op.JUMP_UNEQUAL, False),
    "is not": (Op.JUMP_UNEQUAL, Op.JUMP_EQUAL, False),
    "<": (Op.JUMP_LESS, Op.JUMP_AT_LEAST, False),
    ">=": (Op.JUMP_AT_LEAST, Op.JUMP_LESS, False),
    ">": (Op.JUMP_LESS, Op.JUMP_AT_LEAST, True),
    "<=": (Op.JUMP_AT_LEAST, Op.JUMP_LESS, True),
}
_ANY_ORDER = Order.LESS | Order.EQUAL | Order.GREATER
_TESTS = {*_COMPARISONS, "and", "or", "not", "any", "in"}
_FRESH = {
    "range",
    "join",
    "without",
    "single",
    "list",
    "listing",
    "subsets",
    "every",
    "players",
    "winners",
    "around",
    "others",
}


def simplified(out: Emitter, node: Expr) -> Expr:
    return out.unit.simplifier.simplify(node, {})


def compute(out: Emitter, node: Expr) -> int:
    """An operand that holds the value. A group may be a zone's own, so it is good only until something moves."""
    return operand(out, simplified(out, node))


def snapshot(out: Emitter, node: Expr, register: int | None = None) -> int:
    """An operand, or the given register, whose value stays as it is whatever moves."""
    node = simplified(out, node)
    fresh = isinstance(node, Const | Read | Lookup) or (isinstance(node, Apply) and node.operator in _FRESH)
    if node.type.is_group and not fresh and not out.is_pure:
        node = Apply(node.span, node.type, "join", (node, Const(node.span, node.type, ())))
    if register is None:
        return operand(out, node)
    into(out, node, register)
    return register


def branch(out: Emitter, node: Expr, when: bool, target: Label) -> None:
    jump(out, simplified(out, node), when, target)


def operand(out: Emitter, node: Expr) -> int:
    if isinstance(node, Read):
        return out.registers[node.local]
    if isinstance(node, Const) and not (isinstance(node.value, tuple) and node.value):
        return out.constant(out.image.encode(node.value))
    if isinstance(node, Part) and isinstance(node.of, Zone) and (address := _fixed_address(out, node)):
        return out.constant(address)
    register = out.register()
    into(out, node, register)
    return register


def into(out: Emitter, node: Expr, register: int) -> None:
    span = node.span
    with out.scope():
        match node:
            case Apply():
                _apply(out, node, register)
            case Const(value=(_, *_)):
                out.emit(span, Op.CONSTANTS, register, out.constant(out.image.encode(node.value)))
            case Const() | Read():
                out.emit(span, Op.COPY, register, operand(out, node))
            case Lookup():
                out.emit(span, Op.LOOKUP, register, operand(out, node.piece), out.image.table(node.column))
                if node.type.is_group:
                    out.emit(span, Op.CONSTANTS, register, register)
            case Part():
                locate(out, node, register, loading=isinstance(node.of, Track))
            case Having():
                out.registers[node.local] = operand(out, node.value)
                into(out, node.body, register)
            case Call():
                out.call(span, operand(out, node.routine), [operand(out, each) for each in node.arguments], register)
                if node.type.is_group:
                    out.allocated()
            case Over():
                groups.over(out, node, register)


def locate(out: Emitter, node: Part, register: int, loading: bool) -> None:
    """The address of a zone or track; or what is there, which for a zone is its group."""
    part, span, place = node.of, node.span, out.unit.plan.places[node.of]
    if address := _fixed_address(out, node):
        out.emit(span, Op.LOAD if loading else Op.COPY, register, out.constant(address))
        return
    assert node.key
    key, keys = operand(out, node.key), keys_of(part)
    if per_of(part) == PER_PIECE:
        out.emit(span, Op.PART_LOAD if loading else Op.PART, register, key, place)
    else:
        stride = ZONE_SIZE if isinstance(part, Zone) else 1
        out.emit(span, Op.INDEX_LOAD if loading else Op.INDEX, register, key, place, stride, keys.start, len(keys))


def jump(out: Emitter, node: Expr, when: bool, target: Label) -> None:
    """Goes to the target if the condition is `when`."""
    span, operator = node.span, node.operator if isinstance(node, Apply) else ""
    operands = node.operands if isinstance(node, Apply) else ()
    with out.scope():
        if isinstance(node, Const):
            if (node.value == 1) == when:
                out.emit(span, Op.JUMP, target)
        elif isinstance(node, Having):
            out.registers[node.local] = operand(out, node.value)
            jump(out, node.body, when, target)
        elif operator == "not":
            jump(out, operands[0], not when, target)
        elif operator in ("and", "or"):
            decisive, settled = operator == "or", Label()
            jump(out, operands[0], decisive, target if decisive == when else settled)
            jump(out, operands[1], when, target)
            out.place(settled)
        elif counting := _count_test(operator, operands):
            group, orders, count = counting
            out.emit(span, Op.JUMP_COUNT, operand(out, group), orders if when else _ANY_ORDER - orders, count, target)
        elif operator in _COMPARISONS:
            holds, fails, swapped = _COMPARISONS[operator]
            sides = [operand(out, side) for side in operands]
            out.emit(span, holds if when else fails, *(reversed(sides) if swapped else sides), target)
        elif operator == "in":
            found = out.result(span, Op.POSITION, *reversed([operand(out, each) for each in operands]))
            out.emit(span, Op.JUMP_UNEQUAL if when else Op.JUMP_EQUAL, found, out.constant(0), target)
        else:
            out.emit(span, Op.JUMP_EQUAL if when else Op.JUMP_UNEQUAL, operand(out, node), out.constant(1), target)


def _count_test(operator: str, operands: tuple[Expr, ...]) -> tuple[Expr, int, int] | None:
    """A group, the orders that pass, and a number to compare its count with, if the condition comes to that."""
    match operands:
        case (group,) if operator == "any":
            return group, Order.GREATER, 0
        case (Apply(operator="count", operands=(group,)), Const(value=int() as count)) if operator in groups.ORDERS:
            return group, groups.ORDERS[operator], count
    return None


def _fixed_address(out: Emitter, node: Part) -> int:
    key = 0 if node.key is None else node.key.value if isinstance(node.key, Const) else None
    return out.unit.plan.address(node.of, key) if key is not None and key in keys_of(node.of) else 0


def _either(out: Emitter, span: Span, condition: Expr, yes: Expr, no: Expr, register: int) -> None:
    otherwise, done = Label(), Label()
    jump(out, condition, False, otherwise)
    into(out, yes, register)
    out.emit(span, Op.JUMP, done)
    out.place(otherwise)
    into(out, no, register)
    out.place(done)


def _apply(out: Emitter, node: Apply, register: int) -> None:
    span, operator, operands = node.span, node.operator, node.operands
    if operator in _DIRECT:
        op, *rest = _DIRECT[operator]
        out.emit(span, Op(op), register, *[operand(out, each) for each in operands], *rest)
    elif operator in _TESTS:
        _either(out, span, node, Const(span, node.type, 1), Const(span, node.type, 0), register)
    elif operator == "if":
        _either(out, span, operands[0], operands[1], operands[2], register)
    elif operator == "contents" and isinstance(operands[0], Part) and isinstance(operands[0].of, Zone):
        locate(out, operands[0], register, loading=True)
    elif operator == "contents":
        out.emit(span, Op.LOAD, register, operand(out, operands[0]))
    elif operator == "list":
        out.emit(span, Op.LIST, register, len(operands), *[operand(out, each) for each in operands])
    elif operator in ("first", "last"):
        none = out.constant(EMPTY if node.type.is_group else NOTHING)
        out.emit(span, Op.FIRST if operator == "first" else Op.LAST, register, operand(out, operands[0]), none)
    elif operator in ("players", "winners"):
        out.emit(span, Op.SEATS, register, out.constant(1), Who.PLAYERS if operator == "players" else Who.WINNERS)
    else:
        _from_declaration(out, node, register)


def _from_declaration(out: Emitter, node: Apply, register: int) -> None:
    span, fixed, plan = node.span, node.operands[0], out.unit.plan
    assert isinstance(fixed, Const)
    if node.operator == "every":
        zone = plan.plans[fixed.value] if isinstance(fixed.value, Zone) else NOTHING
        out.emit(span, Op.EVERY, register, zone, plan.kinds[node.type.member.name])
    elif node.operator == "was told" and fixed.value not in plan.places:  # no line reveals that field alone
        out.emit(span, Op.COPY, register, out.constant(0))
    elif node.operator == "was told":
        bit = out.result(span, Op.MASK, operand(out, node.operands[1]))
        told = out.result(span, Op.PART_LOAD, operand(out, node.operands[2]), plan.places[fixed.value])
        shifted = out.result(span, Op.DIVIDE, told, bit)
        out.emit(span, Op.MODULO, register, shifted, out.constant(2))
    else:  # "seat" and "for seat" take one member of a constant group
        first = out.image.encode(fixed.value) + 1
        out.emit(span, Op.INDEX, register, operand(out, node.operands[1]), first, 1, 1, len(fixed.value))
        out.emit(span, Op.READ, register, register, 0)
