"""Checks blocks, locals and the flow of control."""

from typing import assert_never

from interpreter import limits
from interpreter.diagnostics import Span
from interpreter.language.checker.code import (
    actions,
    answers,
    at_once,
    choices,
    expressions,
    functions,
    hooks,
    names,
    operators,
)
from interpreter.language.checker.code.conversions import convert, converted, zone_as_group
from interpreter.language.checker.context import Scope, past_limit
from interpreter.language.model import nodes
from interpreter.language.model.declarations import Option, Routine, Zone
from interpreter.language.model.nodes import Block, Call, Const, Expr, Local, Operator, Read, Stmt, ZoneOrTrack
from interpreter.language.model.types import FLAG, NOTHING, NUMBER, PLAYER, TEXT, UNKNOWN, as_group, common, group_of
from interpreter.language.syntax import tree

_WITHOUT_EFFECTS = (tree.Let, tree.Assign, tree.If, tree.Loop, tree.Expect, tree.Broken)
_UNSETTLED = (NOTHING, group_of(NOTHING))


def block(scope: Scope, lines: tree.Block) -> Block:
    with scope.level():
        found = (checked for node in lines for checked in _statement(scope, node))
        return tuple(line for checked in found for line in answers.run_first(scope, checked))


def expectations(scope: Scope, node: tree.Expect) -> list[Stmt]:
    """One for each side of an `and`, so that a failure can say which side is false."""
    conditions, waiting = [], [node.condition]
    while waiting:
        condition = waiting.pop()
        if isinstance(condition, tree.Operation) and condition.operator == "and":
            waiting += reversed(condition.operands)
        else:
            conditions.append(expressions.expect(scope, condition, FLAG))
    because = expressions.text(scope, node.because) if node.because else None
    return [nodes.Expect(condition.span, condition, because) for condition in conditions]


def gives_always(lines: tree.Block) -> bool:
    """Or ends the rule or the game in some other way."""
    return any(map(_gives, lines))


def _gives(node: tree.Statement) -> bool:
    match node:
        case tree.Broken() | tree.Command(verb="give" | "end") | tree.Action(rule="wins" | "tie"):
            return True
        case tree.Action(rule="loses", parts=(None, _)):
            return True
        case tree.If():
            return all(map(gives_always, [node.otherwise, *(body for _, body in node.branches)]))
        case tree.Menu():
            is_never_skipped = any(not (entry.source or entry.condition) for entry in node.entries)
            return is_never_skipped and all(gives_always(entry.body) for entry in node.entries)
    return isinstance(node, tree.Loop) and node.form in ("forever", "turns") and not _stops(node.body)


def give(scope: Scope, value: Expr, span: Span) -> nodes.Give:
    scope.returns.append(nodes.ReturnValue(value))
    return nodes.Give(span, scope.returns[-1])


def _stops(lines: tree.Block) -> bool:
    return any(
        (isinstance(node, tree.Command) and node.verb == "stop")
        or (isinstance(node, tree.If) and any(map(_stops, [node.otherwise, *(body for _, body in node.branches)])))
        or (isinstance(node, tree.Menu) and any(_stops(entry.body) for entry in node.entries))
        for node in lines
    )


def _is_a_bare_answer(scope: Scope, node: tree.Statement) -> bool:
    is_a_value = isinstance(node, tree.Command) and node.verb == "run" and isinstance(node.operand, tree.Constant)
    return is_a_value and scope.routine is not None and scope.routine.form == "formula"


def _note_effect(scope: Scope, span: Span) -> None:
    form = scope.routine and scope.routine.form
    if form == "legal":
        scope.error(span, "side-effect", '"legal" only checks things, so nothing can happen in it')
    elif form == "formula":
        scope.error(span, "side-effect", "a formula only answers a question, so nothing can happen in it", "use a rule")


def _statement(scope: Scope, node: tree.Statement) -> list[Stmt]:
    scope.checker.spend(node.span, 1)
    if scope.locals > limits.LOCALS:
        raise past_limit(node.span, f"there are more than {limits.LOCALS} locals here", "split this into several rules")
    flows = isinstance(node, tree.Command) and node.verb in ("give", "stop", "skip", "do nothing")
    takes_turns = isinstance(node, tree.Loop) and node.form in ("turns", "at once")
    if _is_a_bare_answer(scope, node):
        scope.error(node.span, "no-answer", "a value does nothing by itself", f'write "give {node.span.text}"')
        return []
    if takes_turns or not (flows or isinstance(node, _WITHOUT_EFFECTS)):
        _note_effect(scope, node.span)
    match node:
        case tree.Broken():
            for name in node.names:
                if name not in scope.model.names and scope.local(name) is None:
                    scope.declare(name, UNKNOWN)
            return []
        case tree.Let():
            return [_let(scope, node)]
        case tree.Assign():
            return _assign(scope, node)
        case tree.If():
            branches = [(expressions.expect(scope, test, FLAG), block(scope, body)) for test, body in node.branches]
            return [nodes.Branch(node.span, tuple(branches), block(scope, node.otherwise))]
        case tree.Loop():
            return [_loop(scope, node)]
        case tree.Command():
            return _flow(scope, node)
        case tree.Action():
            checked = actions.ACTIONS[node.rule](scope, node.span, *node.parts)
            return list(checked) if isinstance(checked, tuple) else [checked]
        case tree.Cue():
            if scope.routine is None or scope.routine.form != "example":
                scope.error(node.span, "misplaced", "this line belongs in an example")
            return [nodes.Cue(node.span, node.verb, tuple(Const(each.span, TEXT, each.value) for each in node.labels))]
        case tree.Expect():
            return expectations(scope, node)
        case tree.Choose() | tree.Menu() | tree.Roll():
            return [choices.check(scope, node)]
        case tree.Lasting():
            return hooks.lasting(scope, node)
        case _:
            assert_never(node)


def _let(scope: Scope, node: tree.Let) -> Stmt:
    value = zone_as_group(scope, expressions.check(scope, node.value))
    if value.type in _UNSETTLED:
        value = convert(scope, value, scope.settled.get(node.name.span, value.type))
    local = scope.bind(node.name, value.type)
    scope.origins[local] = node.name.span
    return nodes.Bind(node.span, local, value, is_new=True)


def _assign(scope: Scope, node: tree.Assign) -> list[Stmt]:
    if isinstance(node.place, tree.Name) and node.verb == "set":
        names.expect_place(scope, node.place)
    place, value = _place(scope, node.place), expressions.check(scope, node.value)
    if place.type.is_unknown:
        return []
    named = nodes.part_named(place)
    if isinstance(named, Zone):
        scope.error(place.span, "not-a-place", f'"{named.name}" is a zone', 'pieces get there by "move" or "draw"')
        return []
    value = _new_value(scope, node, place, value)
    if isinstance(place, ZoneOrTrack):
        _note_effect(scope, node.span)
        return [nodes.Store(node.span, place, convert(scope, value, place.type))]
    if isinstance(place, Read):
        return _assign_local(scope, node, place.local, value)
    if not nodes.is_apply(place, Operator.OWNER):
        name = node.place.name if isinstance(node.place, tree.Member) else node.place
        is_option = isinstance(name, tree.Name) and isinstance(scope.model.names.get(name.text), Option)
        hint = "an option is set by a variant or a run; " * is_option + "only a local, a track or .owner can change"
        scope.error(place.span, "not-a-place", f'"{place.span.text}" cannot be changed', hint)
        return []
    _note_effect(scope, node.span)
    return [nodes.SetOwner(node.span, place.operands[0], convert(scope, value, place.type))]


def _new_value(scope: Scope, node: tree.Assign, place: Expr, value: Expr) -> Expr:
    if node.verb == "set":
        return value
    return operators.add(scope, node.span, Operator.ADD if node.verb == "add" else Operator.SUBTRACT, place, value)


def _place(scope: Scope, node: tree.Expression) -> Expr:
    """Setting a track is not reading it."""
    checker, name = scope.checker, node.callee if isinstance(node, tree.Call) else node
    name = name.name if isinstance(name, tree.Member) else name
    was_read = not isinstance(name, tree.Name) or scope.model.names.get(name.text) in checker.used
    place = expressions.check(scope, node)
    if (named := nodes.part_named(place)) and not was_read:
        checker.used.discard(named)
        checker.changed.add(named)
    return place


def _assign_local(scope: Scope, node: tree.Assign, local: Local, value: Expr) -> list[Stmt]:
    if local in scope.kept or local.name == "this":
        scope.error(node.place.span, "not-a-place", f'"{local.name}" cannot be changed here', "use a track")
        return []
    local.changes = True
    if local.type in _UNSETTLED and local in scope.origins and converted(value, local.type) is None:
        given = as_group(value.type) if value.type.form == "zone" else value.type
        settled = common(local.type, given or value.type)
        if settled:
            scope.settled[scope.origins[local]] = local.type = settled
    return [nodes.Bind(node.span, local, convert(scope, value, local.type), is_new=False)]


def _loop(scope: Scope, node: tree.Loop) -> Stmt:
    operand: Expr = Const(node.span, FLAG, 1)
    if node.operand and node.form in ("each", "at once") and node.name:
        _refuse_counting_down(scope, node.operand)
        operand = expressions.group(scope, node.operand, node.name)
        operand = convert(scope, operand, group_of(PLAYER)) if node.form == "at once" else operand
    elif node.operand:
        operand = expressions.expect(scope, node.operand, {"times": NUMBER, "turns": PLAYER}.get(node.form, FLAG))
    with scope.level():
        local = scope.bind(node.name, PLAYER if node.form == "turns" else operand.type.member) if node.name else None
        scope.loops += 1
        body = block(scope, node.body)
        scope.loops -= 1
    if node.form == "until":
        return nodes.Loop(node.span, "while", None, operators.negated(operand), body)
    loop = nodes.Loop(node.span, "while" if node.form == "forever" else node.form, local, operand, body)
    if loop.form == "at once":
        at_once.check(scope, loop)
    return loop


def _refuse_counting_down(scope: Scope, node: tree.Expression) -> None:
    match node:
        case tree.Operation(operator="to", operands=(tree.Constant(value=int(a)), tree.Constant(value=int(b)))):
            if a > b and scope.model.edition >= 3:
                hint = f'to count down, write "sorted({b} to {a}, -it)"'
                scope.error(node.span, "counts-down", "a range only counts up, so this loop would never run", hint)


def _flow(scope: Scope, node: tree.Command) -> list[Stmt]:
    span, operand = node.span, node.operand
    form = scope.routine.form if scope.routine else ""
    if node.verb == "stop" or node.verb == "skip":
        if not scope.loops:
            hint = '"end NAME" leaves a rule or phase'
            scope.error(span, "no-loop", f'"{node.verb}" belongs inside a loop, and this line is not in one', hint)
        return [nodes.LeaveLoop(span, node.verb)]
    if node.verb == "do nothing":
        return []
    assert operand
    if node.verb == "give":
        given = give(scope, expressions.check(scope, operand), span)
        if scope.routine and scope.routine.answer:
            return [given, nodes.EndRule(span, scope.routine)]
        if form != "formula":
            message = '"give" belongs in a formula, a rule or a phase, or in an "instead of" hook on one that gives'
            scope.error(span, "misplaced", message, '"end NAME" leaves a rule or phase')
        return [given]
    if node.verb == "end":
        assert isinstance(operand, tree.Name)
        routine = scope.find(operand, Routine, "rule or phase", "rule", "phase")
        return [nodes.EndRule(span, routine)] if routine else []
    if isinstance(operand, tree.Name) and operand.text.lower() == "play" and operand.text not in scope.model.names:
        if form != "example":
            scope.error(span, "misplaced", 'only an example can run "play"')
        return [nodes.Run(span, None)]
    callee, arguments = (operand.callee, operand.arguments) if isinstance(operand, tree.Call) else (operand, ())
    call = functions.call(scope, operand.span, callee, arguments, "rule")
    return [nodes.Run(span, call)] if isinstance(call, Call) else []
