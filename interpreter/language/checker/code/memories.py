"""Checks `was`, by which an `after` hook reads a value from before its rule."""

import attrs

from interpreter.diagnostics import Span
from interpreter.language.checker.code import expressions
from interpreter.language.checker.code.conversions import mismatch, zone_as_group
from interpreter.language.checker.context import Scope
from interpreter.language.model.declarations import Hook
from interpreter.language.model.nodes import Bind, Expr, Local, Operator, Read, is_apply, walk
from interpreter.language.model.types import NUMBER, group_of
from interpreter.language.syntax import tree


def check(scope: Scope, span: Span, node: tree.Expression) -> Expr:
    hook = scope.routine.hook if scope.routine else None
    if hook is None or hook.when != "after":
        hint = 'elsewhere, keep the value with "let" before it changes'
        return scope.error(span, "misplaced", '"was" has a value only in an "after" hook', hint)
    value = expressions.check(scope, node)
    if not is_apply(value, Operator.ZONE):
        value = zone_as_group(scope, value)
    if value.type.is_nested:
        return mismatch(scope, value, "a single value or a plain group")
    later = {local for level in scope.levels[1:] for local in level.values()}
    for read in walk(value):
        if isinstance(read, Read) and read.local in later:
            message = f'"{read.span.text}" has no value yet when "{hook.target.name}" begins'
            return scope.error(read.span, "unknown-name", message, 'put all that uses it inside "was"')
    scope.remembered.append(Bind(span, Local("was", value.type), value, is_new=True))
    return Read(span, value.type, scope.remembered[-1].local)


def memory_of(scope: Scope, hook: Hook) -> Hook | None:
    """Once the hook's own lines are checked."""
    if not scope.remembered:
        return None
    routine = attrs.evolve(hook.routine, body=tuple(scope.remembered), result=group_of(NUMBER), description="")
    routine.hook = Hook("was", hook.target, routine, hook.row)
    return routine.hook
