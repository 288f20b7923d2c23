"""Checks the value and the condition of an `adjust`. Within those, the formula that it adjusts means `so_far`."""

from collections.abc import Iterator, Sequence

from interpreter.language.checker.code import bodies, expressions
from interpreter.language.checker.context import Checker, Scope
from interpreter.language.model import nodes
from interpreter.language.model.declarations import Hook, Routine
from interpreter.language.model.nodes import Apply, Call, Code, Local, Operator, Read, equalities, rewritten, walk
from interpreter.language.model.types import FLAG, NUMBER, UNKNOWN
from interpreter.language.syntax import tree

Names = Sequence[frozenset[Local]]  # for each value that a formula is given, the locals that hold it


def check(scope: Scope, hook: Hook, node: tree.Hook) -> None:
    """One that uses `so_far` gets that as its last parameter, and gives the whole new answer."""
    assert isinstance(node.body, tree.Expression)
    routine, result = hook.routine, scope.checker.result_of(hook.target) if hook.target.name else UNKNOWN
    if node.when == "by" and result != NUMBER and not result.is_unknown:
        message = f'"{hook.target.name}" gives {result}, and only a number can be adjusted by something'
        result = scope.error(node.target.span, "wrong-type", message, f'write "adjust {hook.target.name}(…) to …"').type
    so_far = scope.so_far = Local("so_far", result)
    hook.when, routine.parameters = node.when, routine.parameters[: 1 + len(hook.target.parameters)]
    hook.condition = expressions.optional(scope, node.condition, FLAG)
    bodies.formula_body(scope, routine, node.body, result)
    (given,), names = scope.returns, _names(hook)

    def as_so_far(each: Code) -> Code:
        return Read(each.span, result, so_far) if _is_call(each, hook.target, names) else each

    if scope.model.edition >= 3:
        hook.condition, given.value = rewritten((hook.condition, given.value), as_so_far)
    if nodes.mentions(so_far, hook.condition, routine.body):
        hook.when, routine.parameters = "so_far", (*routine.parameters, so_far)
        if node.when == "by":
            span = node.body.span
            given.value = Apply(span, NUMBER, Operator.ADD, (Read(span, NUMBER, so_far), given.value))


def refuse_double_counting(checker: Checker) -> None:
    """Another formula cannot be told to use `so_far`, so it would work this one out again, with all its other hooks."""
    hooks = checker.model.hooks
    added_to = {hook.target for hook in hooks if hook.when in ("by", "so_far")}
    for hook in hooks:
        if hook.when in ("to", "so_far") and hook.target in added_to:
            for call in _calls_back(checker, hook.routine, hook.target, _names(hook), set()):
                name = hook.target.name
                message = f'this works out "{name}" again inside its own "adjust", so its other hooks would count twice'
                hint = f'write it out here, with "so_far" in place of "{name}(…)"'
                checker.error(call.span, "adjust-reads-itself", message, hint)


def _names(hook: Hook) -> Names:
    """After `if u is this`, both names stand for the piece."""
    pairs = [(x.local, y.local) for x, y in equalities(hook.condition) if isinstance(x, Read) and isinstance(y, Read)]
    given = hook.routine.parameters[1 : 1 + len(hook.target.parameters)]
    return [frozenset([each, *(other for one, other in pairs if one is each)]) for each in given]


def _is_call(node: Code, formula: Routine, names: Names) -> bool:
    """With the very values that it was given."""
    if not (isinstance(node, Call) and node.named is formula):
        return False
    return all(isinstance(x, Read) and x.local in held for x, held in zip(node.arguments, names, strict=False))


def _calls_back(
    checker: Checker, routine: Routine, formula: Routine, names: Names, seen: set[Routine]
) -> Iterator[Call]:
    seen.add(routine)
    for node in walk(routine.body):
        checker.spend(node.span, 1)
        if isinstance(node, Call) and (called := node.named):
            pairs = zip(called.parameters, node.arguments, strict=False)
            passed = [(own, each.local) for own, each in pairs if isinstance(each, Read)]
            inner = [frozenset(own for own, local in passed if local in held) for held in names]
            is_followed = called is not formula and called not in seen and all(inner)
            deeper = _calls_back(checker, called, formula, inner, seen) if is_followed else ()
            if _is_call(node, formula, names) or any(deeper):
                yield node
