"""Checks hooks: the file's, a variant's, a piece's, and those of a lasting effect."""

from interpreter.language.checker.code import adjustments, bodies, choices, expressions, memories, names, statements
from interpreter.language.checker.code.conversions import mismatch
from interpreter.language.checker.context import Checker, Scope
from interpreter.language.model.declarations import Active, Hook, Kind, Routine, Row, Variant, Zone
from interpreter.language.model.nodes import Apply, Const, Entry, Expr, Lasting, Local, Operator, Read, Stmt
from interpreter.language.model.types import FLAG, NOTHING, NUMBER, UNKNOWN, Type, group_of
from interpreter.language.syntax import tree
from interpreter.support.english import counted

_WORK_OF_A_HOOK = 10
_WORDS = {"instead": "instead of", "by": "adjust", "to": "adjust", "offer": "offer in"}


def define(checker: Checker, node: tree.Hook, row: Row | None = None, variant: Variant | None = None) -> None:
    hook = _hook(checker.constant_scope(), node, row)
    hook.variant = variant
    if hook.target.name:
        checker.model.hooks.append(hook)


def lasting(scope: Scope, node: tree.Lasting) -> list[Stmt]:
    checker = scope.checker
    until = scope.find(node.until, Routine, "rule or phase", "rule", "phase") if node.until else None
    hooks = tuple(_hook(scope, each, None) for each in node.hooks)
    kept = _watched(scope, node.piece) if node.piece else []
    zones = zones_for(scope, node.zones, kept[0].type) if kept else ()
    for routine in [routine for hook in hooks for routine in hook.routines]:
        inner = checker.check_body(routine, outer=scope)
        del checker.bodies[routine]
        scope.diagnostics += inner.diagnostics
        scope.lastings += inner.lastings
        kept += [local for local in inner.kept if local not in kept]
    for local in kept:
        if local.type.is_group:
            message = f'an effect that lasts cannot keep the group "{local.name}"'
            scope.error(node.span, "wrong-type", message, 'put it in a "for each" loop, to keep one member each time')
    if until is None and not zones:
        return []
    if until:
        until.ends_effects = True
    checked = Lasting(node.span, until, tuple(sorted(kept, key=lambda local: local.type.form != "piece")), hooks, zones)
    for hook in hooks:
        hook.lasting = checked
    scope.lastings.append(checked)
    return [checked]


def _watched(scope: Scope, name: tree.Name) -> list[Local]:
    piece = names.value_of(scope, name)
    if piece.type.form != "piece":
        mismatch(scope, piece, "one piece")
    elif isinstance(piece, Read):
        return [piece.local]
    else:
        scope.error(name.span, "wrong-name", "a local is needed here", f'put "let piece = {name.text}" above this line')
    return []


def zones_for(scope: Scope, written: tuple[tree.Name, ...], piece: Type) -> tuple[Zone, ...]:
    """Those that are named as places where such a piece may be."""
    zones: list[Zone] = []
    for name in written:
        zone = scope.find(name, Zone, "zone")
        if zone and not piece.is_unknown and zone.type.name not in ("", piece.name):
            scope.error(name.span, "wrong-type", f'"{zone.name}" is {zone.type}, so {piece} is never there')
        elif zone:
            zones += zone.namesakes
    return tuple(zones)


def active(checker: Checker, node: tree.Active, kind: Kind) -> Active:
    zones = zones_for(checker.constant_scope(), node.zones, kind.type)
    if node.condition is None:
        return Active(zones, None)
    condition = Routine("active in", node.span, "formula", bodies.piece_parameters(kind), on_piece=True)
    return Active(zones, bodies.define(checker, condition, node.condition, lambda _: FLAG))


def _target(scope: Scope, node: tree.Hook) -> Routine:
    """With an error, a stand-in that has no name, so that the rest of the hook is still checked."""
    if node.when in ("by", "to"):
        target = scope.find(node.target, Routine, "formula", "formula")
    else:
        target = scope.find(node.target, Routine, "rule or phase", "rule", "phase")
    if target and node.parameters and len(node.parameters) != len(target.parameters):
        written = f"{target.name}({', '.join(each.name for each in target.parameters)})"
        message = f'"{target.name}" takes {counted(len(target.parameters), "value")}, not {len(node.parameters)}'
        scope.error(node.target.span, "arguments", message, f"write {written}")
        target = None
    bodies.check_parameter_names(scope, node.parameters)
    stand_ins = tuple(Local("", UNKNOWN) for _ in node.parameters)
    return target or Routine("", node.span, "rule", stand_ins, result=UNKNOWN)


def _hook(scope: Scope, node: tree.Hook, row: Row | None) -> Hook:
    checker, target = scope.checker, _target(scope, node)
    checker.spend(node.span, _WORK_OF_A_HOOK + len(target.parameters))
    given = [name.text for name in node.parameters] or [""] * len(target.parameters)

    def routine() -> Routine:
        this = Local("this", row.kind.type) if row else Local("", NOTHING)
        others = [Local(name, each.type) for name, each in zip(given, target.parameters, strict=True)]
        for written, local in zip(node.parameters, others, strict=False):
            scope.note(written, local)
        name = f"{_WORDS.get(node.when, node.when)} {target.name}"
        return Routine(name, node.span, "hook", (this, *others), on_piece=bool(row), description=node.description)

    def enter(inner: Scope, of: Routine) -> None:
        named = of.parameters[:-1] if hook.when == "so_far" else of.parameters
        inner.levels[0].update({parameter.name: parameter for parameter in named if parameter.name})

    def check(inner: Scope) -> None:
        enter(inner, hook.routine)
        if isinstance(node.body, tree.Expression):
            adjustments.check(inner, hook, node)
            return
        hook.condition = expressions.optional(inner, node.condition, FLAG)
        if isinstance(node.body, tree.Entry):
            _check_offer(inner, hook, node.body)
        elif hook.when == "instead" and target.answer:
            hook.routine.answer = checker.result_of(target)
            bodies.formula_body(inner, hook.routine, node.body, hook.routine.answer)
        else:
            hook.routine.body = statements.block(inner, node.body)
            hook.memory = memories.memory_of(inner, hook)

    def check_action(inner: Scope) -> None:
        assert hook.action
        assert hook.entry
        assert isinstance(node.body, tree.Entry)
        hook.action.parameters = (*routine().parameters, hook.entry.local or Local("", NUMBER))
        enter(inner, hook.action)
        hook.action.body = statements.block(inner, node.body.body)

    hook = Hook(node.when, target, routine(), row)
    hook.routine.hook = hook
    checker.bodies[hook.routine] = check
    if node.when == "offer":
        hook.action = routine()
        hook.action.hook = hook
        checker.bodies[hook.action] = check_action
    return hook


def _check_offer(scope: Scope, hook: Hook, node: tree.Entry) -> None:
    source, hook.condition = choices.entry_header(scope, node)
    if node.more or (source and source.type.is_nested):
        message = "an entry that a hook adds can offer only one single value"
        scope.error(node.span, "misplaced", message, "ask for the rest with a choice in its block")
        scope.checker.excused.update(part.name.text for part in node.more)
    local = Local(node.name.text, source.type.member) if node.name and source else None
    if node.name:
        scope.note(node.name, local)
    hook.entry = Entry(node.span, node.label, local, source, hook.condition, ())
    offered: Expr = source or Apply(node.span, group_of(NUMBER), Operator.LIST, (Const(node.span, NUMBER, 0),))
    hook.routine.result = offered.type
    hook.routine.body = (statements.give(scope, offered, node.span),)
