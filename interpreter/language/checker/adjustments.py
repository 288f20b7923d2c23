"""Checks the value and the condition of an `adjust`, and warns of one that reads the formula which it adjusts."""

from collections.abc import Iterator

from interpreter.diagnostics import Diagnostic
from interpreter.language.checker import bodies, expressions
from interpreter.language.checker.context import Scope
from interpreter.language.model.declarations import Hook, Model, Routine
from interpreter.language.model.nodes import Apply, Call, Const, Local, Operator, Read, walk
from interpreter.language.model.types import FLAG, NUMBER, UNKNOWN
from interpreter.language.syntax import tree


def check(scope: Scope, hook: Hook, node: tree.Hook) -> None:
    """One that uses `so_far` gets that as its last parameter, and gives the whole new answer."""
    assert isinstance(node.body, tree.Expression)
    routine, result = hook.routine, scope.checker.result_of(hook.target) if hook.target.name else UNKNOWN
    if node.when == "by" and result != NUMBER and not result.is_unknown:
        message = f'"{hook.target.name}" gives {result}, and only a number can be adjusted by something'
        result = scope.error(node.target.span, "wrong-type", message, f'write "adjust {hook.target.name}(…) to …"').type
    so_far = scope.so_far = Local("so_far", result)
    hook.when, routine.parameters = node.when, routine.parameters[: 1 + len(hook.target.parameters)]
    hook.condition = expressions.expect(scope, node.condition, FLAG) if node.condition else None
    bodies.formula_body(scope, routine, node.body, result)
    if any(isinstance(each, Read) and each.local is so_far for each in walk(hook.condition, routine.body)):
        hook.when, routine.parameters = "so_far", (*routine.parameters, so_far)
        if node.when == "by":
            (given,), span = scope.returns, node.body.span
            given.value = Apply(span, NUMBER, Operator.ADD, (Read(span, NUMBER, so_far), given.value))


def warnings(model: Model) -> Iterator[Diagnostic]:
    """Such a formula is worked out again, with all its other hooks."""
    by_formula: dict[Routine, list[Hook]] = {}
    for hook in model.hooks:
        if hook.target.form == "formula":
            by_formula.setdefault(hook.target, []).append(hook)
    for formula, hooks in by_formula.items():
        readers = {hook: reads for hook in hooks if any(reads := _own_reads(hook))}
        adders = sum(hook.when != "to" for hook in hooks)
        for hook, (in_value, in_condition) in readers.items():
            if hook.when == "to" and in_value and adders:
                risk = "so its other hooks can count twice"
            elif (hook.when != "to" or in_condition) and (hook.is_carried or len(readers) > 1):
                risk = "so several such hooks count each other over and over"
            else:
                continue
            span = (in_value or in_condition)[0].span
            message = f'this works out "{formula.name}" again inside its own "adjust", {risk}'
            hint = f'write "so_far" in place of "{span.text}"'
            yield Diagnostic(span, "adjust-reads-itself", message, hint, "warning")


def _own_reads(hook: Hook) -> tuple[list[Call], list[Call]]:
    """The calls of the hooked formula with the very values that it was given: in the new value, and in the `if`."""
    given = list(hook.routine.parameters[1 : 1 + len(hook.target.parameters)])

    def within(code: object) -> list[Call]:
        return [
            node
            for node in walk(code)
            if isinstance(node, Call) and isinstance(node.routine, Const) and node.routine.value is hook.target
            if [each.local if isinstance(each, Read) else None for each in node.arguments] == given
        ]

    return within(hook.routine.body), within(hook.condition)
