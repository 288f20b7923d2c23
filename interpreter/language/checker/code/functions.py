"""Checks calls: of the file's formulas and rules, and of the built-in functions."""

from collections.abc import Sequence

from interpreter.diagnostics import Span
from interpreter.language.checker import hints
from interpreter.language.checker.code import answers, built_ins, expressions, keys, names
from interpreter.language.checker.code.conversions import convert
from interpreter.language.checker.context import Scope, unknown
from interpreter.language.model.declarations import Routine, Track, Zone
from interpreter.language.model.nodes import Call, Const, Expr, Lookup
from interpreter.language.model.types import UNKNOWN, Type
from interpreter.language.syntax import tree
from interpreter.support.english import a, counted


def check(scope: Scope, node: tree.Call) -> Expr:
    callee = node.callee
    name = callee.name if isinstance(callee, tree.Member) else callee
    part = scope.model.names.get(name.text) if isinstance(name, tree.Name) and scope.routine else None
    if isinstance(part, Zone | Track) and isinstance(name, tree.Name) and _has_two_keys(part, node):
        scope.note(name, scope.declared(name.text))
        written = [callee.subject, *node.arguments] if isinstance(callee, tree.Member) else node.arguments
        given = [expressions.check(scope, each) for each in written]
        return keys.both(scope, node.span, part, given, name is not callee) if part.family else unknown(node.span)
    if not isinstance(callee, tree.Name):
        return call(scope, node.span, callee, node.arguments, "formula")
    declared, word = scope.declared(callee.text), callee.text.lower()
    if declared and names.key_type(declared) and scope.routine and len(node.arguments) == 1:
        scope.note(callee, declared)
        return names.keyed(scope, node.span, declared, expressions.check(scope, node.arguments[0]))
    # A zone called `top` or a value called `first` cannot be called, so they do not hide the function.
    built_in = built_ins.FUNCTIONS.get(word)
    if isinstance(declared, Routine) or built_in is None:
        return call(scope, node.span, callee, node.arguments, "formula")
    if not built_in.takes(len(node.arguments)):
        return scope.error(node.span, "arguments", f'"{word}" is written {built_ins.signature(word)}')
    return built_in.check(scope, node.span, *node.arguments)


def _has_two_keys(part: Zone | Track, node: tree.Call) -> bool:
    """Or may have been meant to, and its declaration has an error."""
    return bool(part.family) or (part.per is not None and part.per.key.is_unknown and bool(node.arguments))


def call(scope: Scope, span: Span, callee: tree.Expression, arguments: Sequence[tree.Expression], form: str) -> Expr:
    """A call of a "formula", or of a "rule", which may be a phase."""
    with scope.level():
        if isinstance(callee, tree.Name) and callee.text not in scope.model.names and not scope.local("it"):
            scope.declare("it", UNKNOWN)  # it may be a misspelt function that has a member
        given = [expressions.check(scope, argument) for argument in arguments]
    if scope.routine is None:
        return names.not_constant(scope, span)
    if isinstance(callee, tree.Member):
        return _call_field(scope, span, callee, given, form)
    if not isinstance(callee, tree.Name):
        is_nothing = form == "rule" and isinstance(callee, tree.Constant) and callee.value is None
        return scope.error(span, "wrong-name", f"this is not {a(form)}", 'write "do nothing"' * is_nothing)
    forms = ("formula",) if form == "formula" else ("rule", "phase")
    routine = scope.model.names.get(callee.text)
    if routine is None and form == "formula":
        known = [each.name for each in scope.model.every(Routine) if each.form == "formula"]
        return scope.missing(callee, "formula", [*known, *built_ins.FUNCTIONS], hints.for_unknown_call(callee.text))
    is_answering = form == "formula" and isinstance(routine, Routine) and routine.answer is not None
    routine = scope.find(callee, Routine, form, *() if is_answering else forms)
    if routine is None:
        return unknown(span)
    passed = _arguments(scope, span, routine.name, [(each.name, each.type) for each in routine.parameters], given)
    if is_answering:
        return answers.call(scope, span, routine, passed)
    result = scope.checker.result_of(routine) if form == "formula" else UNKNOWN
    return Call(span, result, Const(callee.span, UNKNOWN, routine), passed)


def _call_field(scope: Scope, span: Span, callee: tree.Member, given: list[Expr], form: str) -> Expr:
    piece = expressions.check(scope, callee.subject)
    field = names.field_of(scope, piece.type, callee.name)
    if field is None or field.form != form:
        if field or not names.member_of(scope, callee, piece).type.is_unknown:
            scope.error(callee.name.span, "wrong-name", f'"{callee.name.text}" is not {a(form)}')
        return unknown(span)
    passed = _arguments(scope, span, field.name, field.parameters, given)
    result = names.field_result(scope, field) if form == "formula" else UNKNOWN
    return Call(span, result, Lookup(callee.span, UNKNOWN, piece, field.column), (piece, *passed))


def _arguments(
    scope: Scope, span: Span, name: str, parameters: Sequence[tuple[str, Type]], given: list[Expr]
) -> tuple[Expr, ...]:
    if len(given) != len(parameters):
        written = ", ".join(f"{parameter}: {wanted.spelling}" for parameter, wanted in parameters)
        message = f'"{name}" takes {counted(len(parameters), "value")}, and is given {len(given)}'
        scope.error(span, "arguments", message, f"it is declared as {name}({written})")
        return ()
    return tuple(convert(scope, value, wanted) for value, (_, wanted) in zip(given, parameters, strict=True))
