"""Checks expressions."""

from interpreter import limits
from interpreter.language.checker.code import functions, names, operators
from interpreter.language.checker.code.conversions import convert, to_group
from interpreter.language.checker.context import Scope, past_limit
from interpreter.language.model.declarations import Zone
from interpreter.language.model.nodes import Aggregate, Const, Expr, Local, Text, part_named
from interpreter.language.model.types import FLAG, NOTHING, NUMBER, TEXT, Type
from interpreter.language.syntax import tree

_CONSTANT_TYPES = {int: NUMBER, bool: FLAG, str: TEXT, type(None): NOTHING}


def check(scope: Scope, node: tree.Expression, alias: tree.Name | None = None) -> Expr:
    """`alias` is the name that a choice or loop gives to the members of this group."""
    checker = scope.checker
    checker.spend(node.span, 1)
    if checker.depth >= limits.FORMULA_NESTING:
        message = f"formulas that use formulas go more than {limits.FORMULA_NESTING} levels deep here"
        raise past_limit(node.span, message)
    checker.depth += 1
    try:
        return _check(scope, node, alias)
    finally:
        checker.depth -= 1


def expect(scope: Scope, node: tree.Expression, wanted: Type) -> Expr:
    return convert(scope, check(scope, node), wanted)


def optional(scope: Scope, node: tree.Expression | None, wanted: Type) -> Expr | None:
    return expect(scope, node, wanted) if node else None


def group(scope: Scope, node: tree.Expression, alias: tree.Name | None = None) -> Expr:
    return to_group(scope, check(scope, node, alias))


def for_each_member(
    scope: Scope, members: Expr, written: tree.Expression, body: tree.Expression, alias: tree.Name | None = None
) -> tuple[Local, Expr]:
    """An expression in which the member of a group is `it`, and whatever else it has been named."""
    with scope.level():
        member = scope.declare("it", members.type.member)
        for name in filter(None, (alias, *_given_names(written))):
            scope.levels[-1][name.text] = member
            scope.note(name, member)
        return member, check(scope, body)


def text(scope: Scope, node: tree.Template) -> Text:
    scope.checker.check_text(node.span, "".join(part for part in node.parts if isinstance(part, str)))
    return Text(node.span, tuple(part if isinstance(part, str) else _shown(scope, part) for part in node.parts))


def _shown(scope: Scope, node: tree.Expression) -> Expr:
    """A zone that is written out stands for its pieces. One that is worked out, such as `c.zone`, is named."""
    value = check(scope, node)
    return to_group(scope, value) if isinstance(part_named(value), Zone) else value


def _check(scope: Scope, node: tree.Expression, alias: tree.Name | None) -> Expr:
    match node:
        case tree.Constant(span, value):
            scope.checker.check_text(span, value if isinstance(value, str) else "")
            return Const(span, _CONSTANT_TYPES[type(value)], int(value) if isinstance(value, bool) else value)
        case tree.Name():
            return names.value_of(scope, node)
        case tree.Member():
            return names.member_of(scope, node, check(scope, node.subject))
        case tree.Operation():
            return operators.check(scope, node)
        case tree.Call():
            return functions.check(scope, node)
        case tree.Named():
            return group(scope, node.group, alias)
        case tree.Where():
            members = group(scope, node.group, alias)
            member, condition = for_each_member(scope, members, node.group, node.condition, alias)
            return Aggregate(node.span, members.type, "where", members, member, convert(scope, condition, FLAG))


def _given_names(node: tree.Expression) -> list[tree.Name]:
    given = []
    while isinstance(node, tree.Named | tree.Where):
        if isinstance(node, tree.Named):
            given.append(node.name)
        node = node.group
    return given
