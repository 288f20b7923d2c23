"""Compiles a whole routine: its body, with its hooks round it; or, for a hook, the tests that come before its body."""

from interpreter.engine.compiler.emit import actions, coverage, endings, expressions, groups, hooks, statements, tuples
from interpreter.engine.compiler.emit.emitter import Emitter, Label, Unit
from interpreter.engine.compiler.layout.image import EntryLabel
from interpreter.engine.compiler.optimise.always import ALWAYS_DUE
from interpreter.engine.compiler.optimise.switches import Optimisation
from interpreter.engine.machine.instructions.instruction_set import Op
from interpreter.engine.machine.state import layout
from interpreter.engine.machine.state.codes import Fault
from interpreter.engine.machine.state.layout import EMPTY, UNSET, Cell, Frame, Piece
from interpreter.language.model.calls import callees, code_of
from interpreter.language.model.declarations import Hook, Routine
from interpreter.language.model.nodes import Call, Local, Loop, Read, Text, declared_by, walk
from interpreter.language.model.types import NUMBER, PLAYER, group_of

_IF_NOT_APPLIED = {"instead": UNSET, "to": UNSET, "offer": EMPTY, "was": EMPTY}


def write(unit: Unit, routine: Routine) -> None:
    out, landing, hook = Emitter(unit, routine), Label(), routine.hook
    out.is_pure = routine.result is not None or routine.form in ("legal", "always")
    out.collects_garbage = not out.is_pure or any(isinstance(node, Loop) for node in walk(routine.body))
    out.arguments = [out.register() for _ in routine.parameters]
    more = out.register(2) if hook and hooks.takes_more(out, hook.target, hook.when) else None
    for parameter, register in zip(routine.parameters, out.arguments, strict=True):
        out.hold(register, parameter.type)
        out.registers[parameter] = register
        if parameter.changes:
            out.registers[parameter] = out.result(routine.span, Op.COPY, register)
            out.hold(out.registers[parameter], parameter.type)
    if routine.answer:
        out.given = out.result(routine.span, Op.COPY, out.no_value(routine.answer))
        out.hold(out.given, routine.answer)
    if hook:
        _hook(out, hook, more, landing)
    elif routine.form == "formula":
        _formula(out)
    elif routine is unit.always:
        _always(out)
    else:
        _rule(out, landing)
    record, words = unit.image.routine(routine), unit.image.words
    if hook and hook.entry and routine is hook.routine:
        offered = EntryLabel(hook.entry.label, hook.entry.local.type if hook.entry.local else None)
        assert hook.action
        source_fate, *_, fate = map(unit.copies.fate, hook.action.parameters)
        words[record + layout.Routine.ENTRY] = unit.image.entry(offered, fate, hook.action, source_fate)
    start = words[record + layout.Routine.START] = out.finish()
    words[record + layout.Routine.SIZE], words[record + layout.Routine.LANDING] = out.size, start + landing.at
    held = ((start + first, start + last, *rest) for first, last, *rest in out.held)
    words[record + layout.Routine.HELD] = unit.image.group(word for note in held for word in note)


def _formula(out: Emitter) -> None:
    formula, span = out.routine, out.routine.span
    result, answered = out.register(), Label()
    hooks.replace(out, "to", result, answered)
    if hooks.hooked(out, "by") or hooks.hooked(out, "so_far"):
        out.answer = result, answered
    statements.block(out, formula.body)
    out.emit(span, Op.FAIL, Fault.NO_RESULT, out.constant(0))  # never reached: the checker sees to that
    if out.unit.optimizer.hooks_of(formula):
        out.place(answered)
        hooks.add_adjustments(out, result)
        hooks.pass_along(out, result)
        _give(out, result)


def _give(out: Emitter, register: int) -> None:
    span, result = out.routine.span, out.routine.gives
    if result and result.is_group:
        out.emit(span, Op.RETURN_GROUP, register, result.is_nested)
    else:
        out.emit(span, Op.RETURN, register)


def _always(out: Emitter) -> None:
    due = 0
    for line in out.image.model.always:
        bit, unchanged = out.unit.always_bits.get(line, ALWAYS_DUE), Label()
        due |= bit & ALWAYS_DUE
        if bit != ALWAYS_DUE and len(out.image.model.always) > 1:
            out.emit(line.span, Op.JUMP_UNCHANGED, bit, unchanged)
        statements.block(out, line.body)
        out.place(unchanged)
    out.emit(out.routine.span, Op.POKE, Cell.CHANGED, out.constant(due))
    out.emit(out.routine.span, Op.RETURN, out.constant(0))


def _rule(out: Emitter, landing: Label) -> None:
    rule, span, leaving = out.routine, out.routine.span, Label()
    afterwards = hooks.hooked(out, "after")
    # `end` lands on the `after` hooks, unless it comes from one of them or from an `instead`.
    after_is_due = out.holding(span, 0) if afterwards else None
    earlier, losing = None, endings.losing_now(out, span) if rule.cuts_loops_short else 0
    if rule.form == "rule" and any(hook.is_carried for hook in afterwards):
        earlier = out.holding(span, EMPTY)
        out.hold(earlier, group_of(NUMBER))
    memories = out.holding(span, EMPTY) if hooks.hooked(out, "was") else None
    if memories:
        out.hold(memories, group_of(group_of(NUMBER)))
    replaced = Label() if rule.answer else leaving
    _take_the_turn(out)
    with out.singling_out(out.unit.copies.hooked(rule)):
        hooks.replace(out, "instead", Frame.SCRATCH, replaced)
    if after_is_due:
        out.emit(span, Op.COPY, after_is_due, out.constant(1))
    if rule is out.unit.turn:
        out.emit(span, Op.BEGIN_TURN)
    if rule.form == "phase":
        actions.tell(out, "phase", _announcement(out, rule))
    with out.singling_out(out.unit.copies.held(rule)):
        hooks.run(out, "before")
    if earlier:
        hooks.active_now(out, earlier)
        out.keep(span)
    if memories and after_is_due:
        hooks.remember(out, memories)
        out.emit(span, Op.COPY, after_is_due, out.constant(2))
    coverage.body(out)
    statements.block(out, rule.body)
    if rule.form == "play":
        out.emit(span, Op.FAIL, Fault.NO_RESULT, out.constant(0))
    out.place(landing)
    _take_the_turn(out)
    if losing:
        out.emit(span, Op.END_LOSING, losing)
    if after_is_due:
        out.emit(span, Op.JUMP_EQUAL, after_is_due, out.constant(0), leaving)
        if memories and hooks.hooked(out, "before"):
            with out.unless(span, Op.JUMP_EQUAL, after_is_due, out.constant(2)):  # a `before` hook has ended it
                hooks.remember(out, memories)
        out.emit(span, Op.COPY, after_is_due, out.constant(0))
        with out.singling_out(out.unit.copies.hooked(rule)):
            hooks.run(out, "after", earlier, memories)
    if rule.answer:
        out.emit(span, Op.JUMP, leaving)
        out.place(replaced)
        out.emit(span, Op.COPY, out.given, Frame.SCRATCH)
    out.place(leaving)
    if rule.ends_effects:
        out.emit(span, Op.EXPIRE)
    _give(out, out.given or out.constant(0))


def _take_the_turn(out: Emitter) -> None:
    """Where the player whose turn it is orders all hooks, `turn(p)` says who that is, as `take turns` does."""
    rule = out.routine
    if out.image.model.one_orders_all and rule is out.unit.turn and [x.type for x in rule.parameters[:1]] == [PLAYER]:
        out.emit(rule.span, Op.COPY, Frame.TURN, out.arguments[0])


def _announcement(out: Emitter, phase: Routine) -> Text:
    title = phase.name.replace("_", " ")
    parts: list[str | Read] = [title[0].upper() + title[1:]]
    for index, parameter in enumerate(filter(out.unit.knowledge.may_announce, phase.parameters)):
        # A bare number says little without its name.
        named = f"{parameter.name} " if parameter.type.form in ("number", "flag") and len(phase.parameters) > 1 else ""
        parts += (f"{', ' if index else ': '}{named}", Read(phase.span, parameter.type, parameter))
    return Text(phase.span, tuple(parts))


def _hook(out: Emitter, hook: Hook, more: int | None, landing: Label) -> None:
    """`more` is the first of the arguments that `hooks.takes_more` tells of."""
    routine, span, this, skipped = out.routine, out.routine.span, out.arguments[0], Label()
    is_test = routine is hook.routine
    if is_test:
        _test_piece(out, hook, this, skipped)
    for index, local in enumerate(hook.lasting.kept if hook.lasting else ()):
        out.registers[local] = out.result(span, Op.PART_LOAD, this, Piece.EXTRA + index)
    if hook.memory and more:
        _recall(out, hook.memory.routine, more, skipped)
    if is_test and hook.condition:
        expressions.branch(out, hook.condition, False, skipped)
    if more:
        with out.unless(span, Op.JUMP_EQUAL, more + 1, out.constant(0)):
            out.emit(span, Op.RETURN, out.constant(1))
    coverage.body(out)
    if hook.when == "was":
        for line in routine.body:
            statements.line(out, line)
        heading = this, out.constant(out.image.routine(routine))
        out.emit(span, Op.RETURN_GROUP, tuples.pack(out, span, heading, _remembered(routine)), False)
    else:
        losing = endings.losing_now(out, span) if routine.cuts_loops_short else 0
        statements.block(out, routine.body)
        out.place(landing)
        if losing:
            out.emit(span, Op.END_LOSING, losing)
        if routine.answer:
            _give(out, out.given)
        else:
            out.emit(span, Op.RETURN, out.constant(0))
    out.place(skipped)
    if hook.when == "so_far":
        _give(out, out.arguments[-1])
    else:
        out.emit(span, Op.RETURN, out.constant(_IF_NOT_APPLIED.get(hook.when, 0)))


def _remembered(memory: Routine) -> list[Local]:
    return [local for line in memory.body for local in declared_by(line)]


def _recall(out: Emitter, memory: Routine, memories: int, skipped: Label) -> None:
    """A hook that did not count when the rule began has nothing to go by, and is skipped."""
    span, found, locals_ = out.routine.span, Label(), _remembered(memory)
    for local in locals_:
        out.declare(local)
    with groups.each_member(out, span, memories) as (items, passed):
        out.emit(span, Op.JUMP_EQUAL, items, out.constant(EMPTY), passed)
        for offset, wanted in enumerate((out.arguments[0], out.constant(out.image.routine(memory))), 1):
            held = out.result(span, Op.LOAD, out.result(span, Op.ADD, items, out.constant(offset)))
            out.emit(span, Op.JUMP_UNEQUAL, held, wanted, passed)
        tuples.unpack(out, span, items, locals_, skipped=2)
        out.emit(span, Op.JUMP, found)
    out.emit(span, Op.JUMP, skipped)
    out.place(found)
    statements.keep_groups(out, span, locals_)


def _may_reach_itself(out: Emitter, hook: Hook) -> bool:
    called = {each for node in code_of(hook.routine) if isinstance(node, Call) for each in callees(node)}
    if not out.uses(Optimisation.LIVE_HOOKS):
        return bool(called)
    return any(hook.target in out.unit.reached(formula) for formula in called)


def _test_piece(out: Emitter, hook: Hook, this: int, skipped: Label) -> None:
    span, row = out.routine.span, hook.row
    condition = row.active.condition if row and row.active else None
    if hook.when == "after" and hook.target.form == "rule" and row:
        return
    if hook.when == "instead" or (hook.target.form == "formula" and _may_reach_itself(out, hook)):
        out.emit(span, Op.JUMP_RUNNING, skipped)
    if hook.when in ("before", "after") and hook.is_carried:
        out.emit(span, Op.JUMP_INACTIVE, this, out.unit.plan.row_of(hook), skipped)
    if condition:
        out.call(span, out.constant(out.image.routine(condition)), [this], Frame.SCRATCH)
        out.emit(span, Op.JUMP_UNEQUAL, Frame.SCRATCH, out.constant(1), skipped)
