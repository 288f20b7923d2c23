"""Compiles blocks, locals and loops."""

from collections.abc import Sequence

from interpreter.diagnostics import Span
from interpreter.engine.compiler import actions, at_once, choices, coverage, expressions
from interpreter.engine.compiler.emitter import Emitter, Label
from interpreter.engine.machine.instructions import Op
from interpreter.engine.machine.layout import NOTHING, Frame
from interpreter.language.model import nodes
from interpreter.language.model.nodes import Apply, Bind, Block, Choose, Const, Local, Loop, Operator, Stmt
from interpreter.language.model.types import NUMBER

_ONE_INSTRUCTION = (Operator.ADD, Operator.SUBTRACT, Operator.JOIN, Operator.WITHOUT)


def block(out: Emitter, statements: Block) -> None:
    with out.scope():
        for statement in statements:
            line(out, statement)


def line(out: Emitter, statement: Stmt) -> None:
    """Its locals last to the end of the caller's scope."""
    out.release(statement.span)
    coverage.statement(out, statement)
    is_menu = isinstance(statement, nodes.Menu)
    new = [] if is_menu or isinstance(statement, Loop) else nodes.declared_by(statement)
    for local in new:
        out.declare(local)
    with out.scope(), out.singling_out(() if is_menu else out.unit.copies.held(statement)):
        _statement(out, statement)
    keep_groups(out, statement.span, new)


def keep_groups(out: Emitter, span: Span, locals_: Sequence[Local]) -> None:
    for local in locals_:
        out.hold(out.registers[local], local.type)
    if any(local.type.is_group for local in locals_):
        out.keep(span)


def _statement(out: Emitter, node: Stmt) -> None:
    match node:
        case Bind():
            _bind(out, node)
        case nodes.Branch():
            _branch(out, node)
        case Loop(form="at once"):
            at_once.loop(out, node)
        case Loop():
            _loop(out, node)
        case nodes.Give():
            _give(out, node)
        case Choose():
            choices.choose(out, node)
        case nodes.Menu():
            choices.menu(out, node)
        case nodes.Lasting():
            pieces = sum(local.type.form == "piece" for local in node.kept)
            kept = [out.registers[local] for local in node.kept]
            row, until = out.unit.plan.lasting_rows[node], out.image.routine(node.until) if node.until else 0
            out.emit(node.span, Op.BEGIN_LASTING, row, until, pieces, len(kept), *kept)
        case _:
            actions.act(out, node)


def _bind(out: Emitter, node: Bind) -> None:
    register = out.registers[node.local]
    out.sources[node.local] = node.value
    # Anything but one last instruction might write to the local while the new value still needs the old.
    if node.is_new or (isinstance(node.value, Apply) and node.value.operator in _ONE_INSTRUCTION):
        expressions.snapshot(out, node.value, register)
    else:
        out.emit(node.span, Op.COPY, register, expressions.snapshot(out, node.value))
    if node.local.type.is_group and not node.is_new:
        out.keep(node.span)


def _give(out: Emitter, node: nodes.Give) -> None:
    value = node.returned.value
    if out.answer:
        expressions.snapshot(out, value, out.answer[0])
        out.emit(node.span, Op.JUMP, out.answer[1])
    elif value.type.is_group:
        group, hook = expressions.compute(out, value), out.routine.hook
        if hook and hook.entry:
            coverage.offer(out, hook.entry, group, is_group=True)
        out.emit(node.span, Op.RETURN_GROUP, group, value.type.is_nested)
    else:
        out.emit(node.span, Op.RETURN, expressions.compute(out, value))


def _branch(out: Emitter, node: nodes.Branch) -> None:
    done = Label()
    for index, (written, body) in enumerate(node.branches):
        condition, otherwise = expressions.simplified(out, written), Label()
        if isinstance(condition, Const) and condition.value != 1:
            continue
        expressions.branch(out, condition, False, otherwise)
        has_garbage = out.has_garbage
        block(out, body)
        if isinstance(condition, Const):
            break
        if node.otherwise or index < len(node.branches) - 1:
            out.emit(node.span, Op.JUMP, done)
            out.has_garbage = has_garbage
        out.place(otherwise)
    else:
        block(out, node.otherwise)
    out.place(done)


def _body(out: Emitter, node: Loop, member: int | None, done: Label) -> None:
    again = Label()
    with out.scope():
        if node.local and member is not None:
            out.registers[node.local] = out.result(node.span, Op.COPY, member) if node.local.changes else member
            out.hold(out.registers[node.local], node.local.type)
            out.sources[node.local] = node.operand
        out.loops.append((again, done))
        block(out, node.body)
        out.loops.pop()
    out.place(again)
    out.release(node.span)


def _loop(out: Emitter, node: Loop) -> None:
    span, given, top, done = node.span, node.operand, Label(), Label()
    if node.form == "times":
        given = Apply(span, given.type, Operator.RANGE, (Const(span, NUMBER, 1), given))
    if node.form == "while":
        out.place(top)
        expressions.branch(out, given, False, done)
        _body(out, node, None, done)
        out.emit(span, Op.LOOP, top)
    elif node.form == "turns":
        _take_turns(out, node)
    elif isinstance(given, Apply) and given.operator is Operator.RANGE:
        counter, last = (expressions.snapshot(out, end, out.register()) for end in given.operands)
        out.emit(span, Op.JUMP_LESS, last, counter, done)
        out.release(span)
        out.place(top)
        _body(out, node, counter, done)
        out.emit(span, Op.COUNT_UP, counter, last, top)
    else:
        group, member, index = expressions.snapshot(out, given, out.register()), out.register(), out.register()
        out.hold(group, given.type)
        out.keep(span)
        out.emit(span, Op.ENTER, member, group, index, out.register(), done)
        out.place(top)
        with out.singling_out(out.unit.copies.awaited(node), (group, index)):
            _body(out, node, member, done)
        out.emit(span, Op.NEXT, member, group, index, top)
    out.place(done)


def _take_turns(out: Emitter, node: Loop) -> None:
    span, top, done = node.span, Label(), Label()
    outer = out.result(span, Op.COPY, Frame.TURN)
    player = out.result(span, Op.NEIGHBOUR, expressions.compute(out, node.operand), 0)
    out.release(span)
    out.place(top)
    out.emit(span, Op.JUMP_EQUAL, player, out.constant(NOTHING), done)
    out.emit(span, Op.COPY, Frame.TURN, player)
    _body(out, node, player, done)
    out.emit(span, Op.NEIGHBOUR, player, player, 1)
    out.emit(span, Op.LOOP, top)
    out.place(done)
    out.emit(span, Op.COPY, Frame.TURN, outer)
