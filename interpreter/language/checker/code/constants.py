"""Works out what is known before the game starts."""

from typing import Any

from interpreter.language.checker.code import expressions, names
from interpreter.language.checker.code.conversions import convert
from interpreter.language.checker.context import Scope, unknown
from interpreter.language.model.folding import Folder, NotConstant
from interpreter.language.model.nodes import Apply, Const, Expr
from interpreter.language.model.types import Type
from interpreter.language.syntax import tree


def constant(scope: Scope, node: tree.Expression, wanted: Type | None = None) -> Const:
    errors = len(scope.diagnostics)
    checked = expressions.check(scope, node)
    if wanted:
        checked = convert(scope, checked, wanted)
    if len(scope.diagnostics) > errors:
        return unknown(node.span)
    try:
        return Const(node.span, checked.type, _Folder(scope).value(checked))
    except _Excused:
        return unknown(node.span)
    except NotConstant:
        return names.not_constant(scope, node.span)


class _Excused(Exception):
    """Part of it has an error that has been reported."""


class _Folder(Folder):
    def __init__(self, scope: Scope) -> None:
        super().__init__()
        self._scope = scope

    def value(self, node: Expr) -> Any:
        if node.type.is_unknown:
            raise _Excused
        found = super().value(node)
        self._scope.checker.spend(node.span, len(found) if isinstance(node, Apply) and isinstance(found, tuple) else 0)
        return found
