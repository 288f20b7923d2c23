"""Compiles an operator that is to leave its value in a register. Its operands are simplified."""

from typing import assert_never

from interpreter.engine.compiler.emit import expressions, groups, scans
from interpreter.engine.compiler.emit.emitter import Emitter, Label
from interpreter.engine.machine.instructions.instruction_set import Op
from interpreter.engine.machine.state.codes import End, Who
from interpreter.engine.machine.state.layout import NOTHING, Piece, ZonePlan
from interpreter.language.model.declarations import Zone
from interpreter.language.model.nodes import Apply, Const, Expr, Operator, Unseated, ZoneOrTrack


def apply(out: Emitter, node: Apply, register: int) -> None:
    span, operator, operands, plan = node.span, node.operator, node.operands, out.unit.plan
    fixed = operands[0].value if operands and isinstance(operands[0], Const) else None
    goal: scans.Goal = "count" if operator is Operator.COUNT else "first"

    def emit(op: Op, *rest: int) -> None:
        out.emit(span, op, register, *[expressions.operand(out, each) for each in operands], *rest)

    match operator:
        case (  # These have an instruction of the same name.
            Operator.ADD | Operator.SUBTRACT | Operator.MULTIPLY | Operator.DIVIDE | Operator.MODULO | Operator.RANGE
            | Operator.WITHOUT | Operator.SINGLE | Operator.SAME | Operator.POSITION
            | Operator.HOLDER | Operator.HOST | Operator.KNOWS | Operator.NEIGHBOURS
        ):  # fmt: skip
            emit(Op[operator.name])
        case (
            Operator.IS | Operator.IS_NOT | Operator.LESS | Operator.AT_MOST | Operator.GREATER | Operator.AT_LEAST
            | Operator.AND | Operator.OR | Operator.NOT | Operator.ANY | Operator.IN
        ):  # fmt: skip
            done = Label()
            out.emit(span, Op.COPY, register, out.constant(1))
            expressions.test(out, node, True, done)
            out.emit(span, Op.COPY, register, out.constant(0))
            out.place(done)
        case Operator.SUBSETS:
            group, *sizes = (expressions.operand(out, each) for each in operands)
            out.emit(span, Op.SUBSETS, register, group, sizes[0], sizes[-1])
        case Operator.JOIN:
            parts = [part for each in operands for part in groups.parts(out, each)]
            out.emit(span, Op.JOIN, register, len(parts), *parts)
        case Operator.IF:
            _either(out, node, operands[0], operands[1], operands[2], register)
        case Operator.CONTENTS if isinstance(operands[0], ZoneOrTrack) and isinstance(operands[0].of, Zone):
            expressions.locate(out, operands[0], register, loading=True)
        case Operator.COUNT | Operator.FIRST if scans.applies(out, goal, operands[0]):
            scans.scan(out, span, goal, operands[0], register)
        case Operator.CONTENTS | Operator.COUNT:
            emit(Op.LOAD)
        case Operator.LISTING:
            emit(Op.CONSTANTS)
        case Operator.LIST:
            out.emit(span, Op.LIST, register, len(operands), *[expressions.operand(out, each) for each in operands])
        case Operator.FIRST | Operator.LAST:
            emit(Op[operator.name], out.no_value(node.type))
        case Operator.FIRST_FEW | Operator.LAST_FEW | Operator.TOP_FEW:
            emit(Op.SLICE, End[operator.name.removesuffix("_FEW")])
        case Operator.NEXT | Operator.PREVIOUS:
            emit(Op.NEIGHBOUR, 1 if operator is Operator.NEXT else -1)
        case Operator.AROUND | Operator.OTHERS:
            emit(Op.SEATS, Who.PLAYERS if operator is Operator.AROUND else Who.OTHERS)
        case Operator.PLAYERS | Operator.WINNERS:
            emit(Op.SEATS, out.constant(1), Who[operator.name])
        case Operator.ZONE | Operator.OWNER | Operator.FACE_DOWN:
            emit(Op.PART_LOAD, {Operator.ZONE: Piece.ZONE, Operator.OWNER: Piece.OWNER}.get(operator, Piece.FACE_DOWN))
        case Operator.ROW | Operator.COLUMN:
            emit(Op.COORDINATE, getattr(ZonePlan, operator.name))
        case Operator.EVERY:
            zone = plan.plans[fixed] if isinstance(fixed, Zone) else NOTHING
            is_all = zone == NOTHING and len(plan.kinds) == 1
            out.emit(span, Op.EVERY, register, zone, NOTHING if is_all else plan.kinds[node.type.member.name])
        case Operator.WAS_TOLD if fixed in plan.places:
            bit = out.result(span, Op.MASK, expressions.operand(out, operands[1]))
            told = out.result(span, Op.PART_LOAD, expressions.operand(out, operands[2]), plan.places[fixed])
            out.emit(span, Op.MODULO, register, out.result(span, Op.DIVIDE, told, bit), out.constant(2))
        case Operator.WAS_TOLD:  # no line reveals that field alone
            out.emit(span, Op.COPY, register, out.constant(0))
        case Operator.NTH if isinstance(fixed, Unseated):
            seat = expressions.operand(out, operands[1])
            out.emit(span, Op.INDEX_LOAD, register, seat, plan.seated_decks, 1, 1, out.image.model.seats)
        case Operator.NTH:
            assert fixed is not None
            first = out.image.encode(fixed) + 1
            out.emit(span, Op.INDEX, register, expressions.operand(out, operands[1]), first, 1, 1, len(fixed))
            out.emit(span, Op.READ, register, register, 0)
        case _:
            assert_never(operator)


def _either(out: Emitter, node: Apply, condition: Expr, yes: Expr, no: Expr, register: int) -> None:
    otherwise, done = Label(), Label()
    expressions.jump(out, condition, False, otherwise)
    expressions.into(out, yes, register)
    out.emit(node.span, Op.JUMP, done)
    out.place(otherwise)
    expressions.into(out, no, register)
    out.place(done)
