"""Compiles blocks, locals and loops."""

from collections.abc import Sequence
from itertools import filterfalse

from interpreter.diagnostics import Span
from interpreter.engine.compiler.emit import actions, at_once, choices, coverage, endings, expressions
from interpreter.engine.compiler.emit.emitter import Emitter, Label
from interpreter.engine.machine.instructions.instruction_set import Op
from interpreter.engine.machine.state.layout import NOTHING, Cell, Frame
from interpreter.language.model import nodes
from interpreter.language.model.nodes import Aggregate, Apply, Bind, Block, Choose, Const, Local, Loop, Operator, Stmt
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
    if outer_turn := out.turn_starts.get(statement):  # turns within a turn do not count
        with out.unless(statement.span, Op.JUMP_UNEQUAL, outer_turn, out.constant(NOTHING)):
            out.emit(statement.span, Op.BEGIN_TURN)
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
        case Loop():
            with endings.losing_together(out, node.span, node.loses_together):
                (at_once.loop if node.form == "at once" else _loop)(out, node)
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
    if out.given:
        out.emit(node.span, Op.COPY, out.given, expressions.snapshot(out, value))
        if value.type.is_group:
            out.keep(node.span)
    elif out.answer:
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
    elif isinstance(given, Aggregate) and node in out.unit.knowledge.findings.retested:
        _retested(out, node, given, done)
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


def _retested(out: Emitter, node: Loop, chosen: Aggregate, done: Label) -> None:
    """Who passed a secret test would tell a bot about their hands, so in its worlds each is tested afresh."""
    span, top, passed, afresh, runs = node.span, Label(), Label(), Label(), Label()
    group, passing = (expressions.snapshot(out, each, out.register()) for each in (chosen.source, chosen))
    redeals, member, index = out.result(span, Op.LOAD, out.constant(Cell.REDEALS)), out.register(), out.register()
    for register in (group, passing):
        out.hold(register, chosen.type)
    out.keep(span)
    out.emit(span, Op.ENTER, member, group, index, out.register(), done)
    out.place(top)
    out.emit(span, Op.JUMP_UNEQUAL, out.result(span, Op.LOAD, out.constant(Cell.REDEALS)), redeals, afresh)
    out.emit(span, Op.JUMP_EQUAL, out.result(span, Op.POSITION, passing, member), out.constant(0), passed)
    out.emit(span, Op.JUMP, runs)
    out.place(afresh)
    out.registers[chosen.member] = member
    expressions.branch(out, chosen.body, False, passed)
    out.place(runs)
    _body(out, node, member, done)
    out.place(passed)
    out.release(span)
    out.emit(span, Op.NEXT, member, group, index, top)


def _is_guard(statement: Stmt) -> bool:
    """Such as `if empty(stock): stop`. A pass that gets no further is no turn."""
    lines = nodes.statements_in((statement,))
    return all(isinstance(each, nodes.Branch | Bind | nodes.Say | nodes.LeaveLoop | nodes.Ending) for each in lines)


def _take_turns(out: Emitter, node: Loop) -> None:
    span, top, done = node.span, Label(), Label()
    outer = out.result(span, Op.COPY, Frame.TURN)
    player = out.result(span, Op.NEIGHBOUR, expressions.compute(out, node.operand), 0)
    out.release(span)
    out.place(top)
    out.emit(span, Op.JUMP_EQUAL, player, out.constant(NOTHING), done)
    out.emit(span, Op.COPY, Frame.TURN, player)
    if out.unit.turn is None:
        out.turn_starts[next(filterfalse(_is_guard, node.body), node.body[0])] = outer
    _body(out, node, player, done)
    out.emit(span, Op.NEIGHBOUR, player, player, 1)
    out.emit(span, Op.LOOP, top)
    out.place(done)
    out.emit(span, Op.COPY, Frame.TURN, outer)
