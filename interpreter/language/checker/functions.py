"""Checks calls: of the file's formulas and rules, and of the built-in functions."""

from collections.abc import Sequence

from interpreter.diagnostics import Span
from interpreter.language.checker import expressions, hints, names, operators
from interpreter.language.checker.context import Scope, a, counted, unknown
from interpreter.language.checker.conversions import convert, mismatch, to_group
from interpreter.language.model.declarations import Kind, Routine, Zone
from interpreter.language.model.nodes import Apply, Call, Const, Expr, Having, Local, Lookup, Over, Read
from interpreter.language.model.types import FLAG, NUMBER, PLAYER, UNKNOWN, Type, as_group, group_of
from interpreter.language.syntax import tree

# Each built-in function, with the ways to write it.
BUILT_IN = {
    "count": ["G"], "any": ["G"], "empty": ["G"],
    "sum": ["G", "G, E"], "max": ["G", "G, E", "a, b"], "min": ["G", "G, E", "a, b"], "abs": ["n"],
    "highest": ["G", "G, E"], "lowest": ["G", "G, E"], "sorted": ["G", "G, E"], "distinct": ["G", "G, E"],
    "first": ["G", "G, n"], "last": ["G", "G, n"], "top": ["G", "G, n"],
    "position": ["G, x"], "subsets": ["G, n"], "every": ["zone or kind"],
    "seat": ["n"], "next": ["p"], "previous": ["p"], "around": ["p"], "others": ["p"],
}  # fmt: skip


def check(scope: Scope, node: tree.Call) -> Expr:
    callee = node.callee
    if not isinstance(callee, tree.Name):
        return call(scope, node.span, callee, node.arguments, "formula")
    declared, word = scope.declared(callee.text), callee.text.lower()
    if declared and names.key_type(declared) and scope.routine and len(node.arguments) == 1:
        scope.note(callee, declared)
        key = expressions.check(scope, node.arguments[0])
        return names.keyed(scope, node.span, declared, key)
    # A zone called `top` or a value called `first` cannot be called, so they do not hide the function.
    if isinstance(declared, Routine) or word not in BUILT_IN:
        return call(scope, node.span, callee, node.arguments, "formula")
    if len(node.arguments) not in [form.count(",") + 1 for form in BUILT_IN[word]]:
        forms = " or ".join(f"{word}({form})" for form in BUILT_IN[word])
        return scope.error(node.span, "arguments", f'"{word}" is written {forms}')
    return _built_in(scope, node.span, word, node.arguments)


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
        return scope.error(span, "wrong-name", f"this is not {a(form)}")
    forms = ("formula",) if form == "formula" else ("rule", "phase")
    routine = scope.model.names.get(callee.text)
    if routine is None and form == "formula":
        known = [each.name for each in scope.model.every(Routine) if each.form == "formula"]
        return scope.missing(callee, "formula", [*known, *BUILT_IN], hints.for_unknown_call(callee.text))
    routine = scope.find(callee, Routine, form, *forms)
    if routine is None:
        return unknown(span)
    passed = _arguments(scope, span, routine.name, [(each.name, each.type) for each in routine.parameters], given)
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


def _built_in(scope: Scope, span: Span, word: str, arguments: Sequence[tree.Expression]) -> Expr:
    first, *rest = arguments
    match word:
        case "every":
            return _every(scope, span, first)
        case "seat":
            return Apply(span, PLAYER, word, (names.all_seats(scope, span), expressions.expect(scope, first, NUMBER)))
        case "next" | "previous" | "around" | "others":
            result = PLAYER if word in ("next", "previous") else group_of(PLAYER)
            return Apply(span, result, word, (expressions.expect(scope, first, PLAYER),))
        case "abs":
            number = Local("n", NUMBER)
            read = Read(span, NUMBER, number)
            negative = Apply(span, NUMBER, "-", (Const(span, NUMBER, 0), read))
            return Having(
                span, NUMBER, number, expressions.expect(scope, first, NUMBER), _pick(span, ">", read, negative)
            )
        case "sum" | "max" | "min" | "highest" | "lowest" | "sorted" | "distinct":
            return _over(scope, span, word, first, rest)
    group = expressions.group(scope, first)
    if word in ("count", "any", "empty"):
        result_of = Apply(span, NUMBER if word == "count" else FLAG, "count" if word == "count" else "any", (group,))
        return operators.negated(result_of) if word == "empty" else result_of
    if word == "position":
        member, group = operators.member_in(scope, expressions.check(scope, rest[0]), group)
        return Apply(span, NUMBER, word, (group, member))
    if not rest:
        return Apply(span, group.type.member, "first" if word == "first" else "last", (group,))
    if word == "subsets" and group.type.is_nested:
        return mismatch(scope, group, "a group of single values")
    size = expressions.expect(scope, rest[0], NUMBER)
    if word == "subsets":
        return Apply(span, group_of(group.type), word, (group, size))
    return Apply(span, group.type, f"{word} few", (group, size))


def _every(scope: Scope, span: Span, node: tree.Expression) -> Expr:
    if not isinstance(node, tree.Name):
        return scope.error(node.span, "arguments", '"every" takes the name of a zone or a kind', "as in every(hand)")
    found = scope.model.names.get(node.text)
    of = scope.find(node, Kind, "kind") if isinstance(found, Kind) else scope.find(node, Zone, "zone or kind")
    if of is None or of.type.is_unknown:
        return unknown(span)
    return Apply(span, group_of(Type("piece", of.type.name)), "every", (Const(node.span, UNKNOWN, of),))


def _pick(span: Span, comparison: str, left: Expr, right: Expr) -> Expr:
    return Apply(span, left.type, "if", (Apply(span, FLAG, comparison, (left, right)), left, right))


def _over(scope: Scope, span: Span, word: str, first: tree.Expression, rest: list[tree.Expression]) -> Expr:
    source = expressions.check(scope, first)
    if rest and word in ("max", "min") and as_group(source.type) is None:
        result, sides = operators.alike(scope, [source, expressions.check(scope, rest[0])])
        if not result.is_ordered:
            return mismatch(scope, source, "a number or a group")
        left, right = Local("a", result), Local("b", result)
        picked = _pick(span, ">" if word == "max" else "<", Read(span, result, left), Read(span, result, right))
        return Having(span, result, left, sides[0], Having(span, result, right, sides[1], picked))
    source = to_group(scope, source)
    member, key = expressions.for_each_member(scope, source, first, rest[0] if rest else tree.Name(first.span, "it"))
    if word == "distinct":
        fits, result = not key.type.is_group, group_of(key.type)
    elif word == "sum":
        fits, result = key.type.form in ("number", "unknown"), NUMBER
    else:
        fits, result = key.type.is_ordered or key.type == FLAG, key.type if word in ("max", "min") else source.type
    if not fits and not (source.type.member.form == "nothing" and not rest):
        if rest or key.type.is_unknown:
            return mismatch(scope, key, "a single value" if word == "distinct" else "a number")
        message = f'"{word}" needs something to go by, since each member is {key.type}'
        return scope.error(span, "wrong-type", message, f"write {word}({first.span.text}, it.…)")
    return Over(span, result, word, source, member, key)
