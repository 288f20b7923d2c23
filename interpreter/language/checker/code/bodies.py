"""Checks the bodies of rules and formulas, wherever they are written."""

from collections.abc import Callable, Sequence

from interpreter import limits
from interpreter.language.checker.code import expressions, operators, statements
from interpreter.language.checker.code.conversions import convert
from interpreter.language.checker.context import Checker, Scope, past_limit
from interpreter.language.model.declarations import Kind, Routine
from interpreter.language.model.nodes import Local
from interpreter.language.model.types import UNKNOWN, Type
from interpreter.language.syntax import tree

Body = tree.Block | tree.Expression

_MOST_ROUNDS = 8


def define(checker: Checker, routine: Routine, body: Body, result: Callable[[Scope], Type] | None = None) -> Routine:
    """Notes a body to be checked once all names are known. A formula with no `result` has that of what it gives."""

    def check(scope: Scope) -> None:
        scope.levels[0].update({parameter.name: parameter for parameter in routine.parameters})
        if routine.form == "formula" or routine.answer:
            formula_body(scope, routine, body, result(scope) if result else None)
        elif isinstance(body, tuple):
            routine.body = statements.block(scope, body)
        else:
            scope.error(body.span, "misplaced", f'"{routine.name}" is a rule, so it takes a colon and statements')

    checker.bodies[routine] = check
    return routine


def piece_parameters(kind: Kind, others: Sequence[tuple[str, Type]] = ()) -> tuple[Local, ...]:
    return (Local("this", kind.type), *(Local(name, of) for name, of in others))


def formula_body(scope: Scope, formula: Routine, body: Body, result: Type | None) -> None:
    if isinstance(body, tuple):
        formula.body = statements.block(scope, body)
        is_explained = any(each.id in ("side-effect", "no-answer") for each in scope.diagnostics)
        if not statements.gives_always(body) and not is_explained:
            message = f'there is a way through "{formula.name}" that gives no answer'
            scope.error(formula.span, "no-answer", message, 'end it with a "give" line')
    else:
        formula.body = (statements.give(scope, expressions.check(scope, body), body.span),)
    values = [returned.value for returned in scope.returns]
    if result is None:
        result, given = operators.alike(scope, values)
    else:
        given = tuple(convert(scope, value, result) for value in values)
    formula.result, formula.answer = (None, result) if formula.answer else (result, None)
    for returned, value in zip(scope.returns, given, strict=True):
        returned.value = value


def check_all(checker: Checker) -> None:
    """All that give a value come first, again and again if they use themselves, until their types stand still."""
    formulas = [routine for routine in checker.bodies if routine.form == "formula" or routine.answer]
    for formula in formulas:
        if formula not in checker.scopes:
            checker.check_body(formula)
    unsettled = formulas if checker.recursive else []
    for _ in range(_MOST_ROUNDS if unsettled else 0):
        before = list(map(_given_by, formulas))
        for formula in formulas:
            checker.check_body(formula)
        unsettled = [formula for formula, result in zip(formulas, before, strict=True) if _given_by(formula) != result]
        if not unsettled:
            break
    for routine in list(checker.bodies):
        if routine not in checker.scopes:
            checker.check_body(routine)
    for routine in checker.bodies:
        _keep(checker, routine, checker.scopes[routine])
    if not checker.has_errors():
        for formula in [*unsettled, *(each for each in formulas if _given_by(each).is_unknown)][:1]:
            message = f'"{formula.name}" is only ever worked out from itself'
            checker.error(formula.span, "no-answer", message, "give it a case that has an answer of its own")


def _given_by(routine: Routine) -> Type:
    return routine.gives or UNKNOWN


def _keep(checker: Checker, routine: Routine, scope: Scope) -> None:
    checker.diagnostics += scope.diagnostics
    checker.model.routines += [routine] * (not routine.only_shows)
    for lasting in scope.lastings:
        checker.model.lastings.append(lasting)
        checker.model.hooks += lasting.hooks
        checker.model.routines += (each for hook in lasting.hooks for each in hook.routines)


def check_parameter_names(scope: Scope, names: Sequence[tree.Name]) -> None:
    if len(names) > limits.LOCALS:
        raise past_limit(names[-1].span, f"there may be at most {limits.LOCALS} parameters")
    seen = set()
    for name in names:
        if name.text in seen:
            scope.error(name.span, "duplicate-name", f'"{name.text}" is here twice')
        seen.add(name.text)
