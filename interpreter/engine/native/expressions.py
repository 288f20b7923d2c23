"""Translates the expressions of one function to C.

Operands are worked out from left to right, as in Python. C leaves that open, but Clang keeps to it.
"""

import ast
import builtins
import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, get_type_hints

from interpreter.engine.machine import subset

Function = Callable[..., Any]

FLAG, INT, SINGLE, REAL = NUMBERS = "Flag", "Int", "Single", "Real"  # each can hold those before it
MEMBERS = {"Cells": INT, "Singles": SINGLE, "Reals": REAL}

_TYPES: dict[object, str] = {
    None: "void", type(None): "void", bool: FLAG, int: INT, subset.Single: SINGLE, float: REAL,
    subset.Cells: "Cells", subset.Singles: "Singles", subset.Reals: "Reals",
}  # fmt: skip
_ARITHMETIC: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*"}
_BITWISE: dict[type, str] = {ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^", ast.LShift: "<<", ast.RShift: ">>"}
_ROUNDING_DOWN: dict[type, str] = {ast.FloorDiv: "floor_divide", ast.Mod: "floor_remainder"}
_COMPARISONS: dict[type, str] = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_CASTS: dict[object, str] = {int: INT, float: REAL, subset.Single: SINGLE}
_BUILT_IN: dict[object, tuple[str, int]] = {min: ("MIN", 2), max: ("MAX", 2), abs: ("ABS", 1), math.sqrt: ("SQRT", 1)}


class OutsideSubset(Exception):
    """Its text starts with the file and the line."""


class Code(NamedTuple):
    text: str
    type: str


def c_name(function: Function) -> str:
    return "_".join([*function.__module__.split(".")[-2:], function.__name__.lstrip("_")])


def is_record(hint: Any) -> bool:
    return hasattr(hint, "_fields")


def type_of(hint: Any) -> str | None:
    """A named tuple is passed by its address."""
    return f"{hint.__name__} *" if is_record(hint) else _TYPES.get(hint)


class Expressions:
    def __init__(self, function: Function, locals_: set[str]) -> None:
        self.function, self._locals = function, locals_
        self.types: dict[str, str] = {}  # of parameters and locals
        self.temporaries: list[str] = []  # their types
        self.called: dict[Function, None] = {}
        self.records: dict[str, Any] = {}  # the named tuples, by their types in C

    def refusal(self, node: ast.AST, why: str = "is outside the subset that can be translated") -> OutsideSubset:
        place = f"{self.function.__code__.co_filename}:{getattr(node, 'lineno', 0)}"
        return OutsideSubset(f'{place}: "{ast.unparse(node).splitlines()[0]}" {why}')

    def declared(self, node: ast.AST, hint: Any) -> str:
        if (found := type_of(hint)) is None:
            raise self.refusal(node, f"needs a type that can be translated, and has {hint!r}")
        self.records |= {found: hint} if is_record(hint) else {}
        return found

    def temporary(self, of: str) -> str:
        self.temporaries.append(of)
        return f"t{len(self.temporaries)}"

    def common(self, node: ast.AST, *types: str) -> str:
        if set(types) <= set(NUMBERS):
            return max(types, key=NUMBERS.index)
        if len(set(types)) > 1:
            raise self.refusal(node, f"mixes {' and '.join(sorted(set(types)))}")
        return types[0]

    def value(self, node: ast.expr) -> Code:
        match node:
            case ast.Name(id=name) if name in self._locals:
                if name not in self.types:
                    raise self.refusal(node, "is read before it is set")
                return Code(f"{name}_", self.types[name])
            case ast.Attribute(value=ast.Name(id=name)) if name in self._locals:
                return self._field(node)
            case ast.Constant() | ast.Name() | ast.Attribute():
                return self._constant(node, self.known(node))
            case ast.Subscript(value=array, slice=index):
                cells = self.value(array)
                if cells.type in MEMBERS:
                    return Code(f"({MEMBERS[cells.type]})AT({cells.text}, {self.whole(index)})", MEMBERS[cells.type])
            case ast.BinOp():
                return self.operation(node, self.number(node.left), self.number(node.right))
            case ast.UnaryOp(op=ast.Not()):
                return Code(f"!{self.test(node.operand)}", FLAG)
            case ast.UnaryOp(op=ast.USub()):
                text, of = self.number(node.operand)
                return Code(f"(-{text})", self.common(node, of, INT))
            case ast.UnaryOp(op=ast.Invert()):
                return Code(f"(~{self.whole(node.operand)})", INT)
            case ast.BoolOp():
                if any(self.value(each).type != FLAG for each in node.values):
                    raise self.refusal(node, "would give one of its operands, so each must be true or false")
                return Code(self.test(node), FLAG)
            case ast.Compare():
                return self._comparison(node)
            case ast.IfExp():
                test, yes, no = self.test(node.test), self.value(node.body), self.value(node.orelse)
                return Code(f"({test} ? {yes.text} : {no.text})", self.common(node, yes.type, no.type))
            case ast.Call(keywords=[]):
                return self._call(node, self.known(node.func))
        raise self.refusal(node)

    def number(self, node: ast.expr) -> Code:
        if (found := self.value(node)).type not in NUMBERS:
            raise self.refusal(node, "must be a number")
        return Code(f"(Int){found.text}", INT) if found.type == FLAG else found

    def whole(self, node: ast.expr) -> str:
        if (found := self.number(node)).type != INT:
            raise self.refusal(node, "must be a whole number")
        return found.text

    def test(self, node: ast.expr) -> str:
        if isinstance(node, ast.BoolOp):
            return "(" + (" && " if isinstance(node.op, ast.And) else " || ").join(map(self.test, node.values)) + ")"
        return f"({self.number(node).text} != 0)"

    def converted(self, node: ast.expr, wanted: str) -> str:
        """Refuses what would lose something, other than the precision of a fraction."""
        found = self.value(node)
        if self.common(node, found.type, wanted) != wanted and wanted != SINGLE:
            raise self.refusal(node, f"gives {found.type} where {wanted} is wanted")
        return found.text

    def operation(self, node: ast.BinOp | ast.AugAssign, left: Code, right: Code) -> Code:
        operator, of = type(node.op), self.common(node, left.type, right.type, INT)
        if operator in _ARITHMETIC or (operator in _BITWISE and of == INT):
            return Code(f"({left.text} {(_ARITHMETIC | _BITWISE)[operator]} {right.text})", of)
        if operator in _ROUNDING_DOWN and of == INT:
            return Code(f"{_ROUNDING_DOWN[operator]}({left.text}, {right.text})", INT)
        if operator is ast.Div:
            of = REAL if of == INT else of
            return Code(f"(({of}){left.text} / {right.text})", of)
        raise self.refusal(node)

    def known(self, node: ast.expr) -> Any:
        """What a name stands for in the function's module."""
        match node:
            case ast.Constant():
                return node.value
            case ast.Name(id=name) if name not in self._locals:
                names = vars(builtins) | self.function.__globals__
                if name in names:
                    return names[name]
            case ast.Attribute() if hasattr(owner := self.known(node.value), node.attr):
                return getattr(owner, node.attr)
        raise self.refusal(node)

    def _constant(self, node: ast.expr, value: object) -> Code:
        if isinstance(value, bool):
            return Code(str(int(value)), FLAG)
        if isinstance(value, int) and abs(value) < 2**63:
            return Code(f"({int(value)}LL)", INT)
        if isinstance(value, float) and math.isfinite(value):
            return Code(f"({value!r})", REAL)
        raise self.refusal(node, "is no number of 64 bits")

    def _field(self, node: ast.Attribute) -> Code:
        record = self.value(node.value)
        fields = get_type_hints(self.records[record.type]) if record.type in self.records else {}
        if node.attr not in fields:
            raise self.refusal(node)
        return Code(f"{record.text}->{node.attr}_", self.declared(node, fields[node.attr]))

    def _comparison(self, node: ast.Compare) -> Code:
        tests, left = [], self.number(node.left).text
        for operator, operand in zip(node.ops, node.comparators, strict=True):
            if type(operator) not in _COMPARISONS:
                raise self.refusal(node)
            right = self.number(operand)
            held = self.temporary(right.type) if operand is not node.comparators[-1] else ""  # it is used twice
            tests.append(f"{left} {_COMPARISONS[type(operator)]} {f'({held} = {right.text})' if held else right.text}")
            left = held
        return Code(f"({' && '.join(tests)})", FLAG)

    def _call(self, node: ast.Call, callee: Any) -> Code:
        if callee in _CASTS and len(node.args) == 1:
            return Code(f"({_CASTS[callee]}){self.number(node.args[0]).text}", _CASTS[callee])
        if callee in _BUILT_IN and len(node.args) == _BUILT_IN[callee][1]:
            given = list(map(self.number, node.args))
            of = self.common(node, *(each.type for each in given))
            of = REAL if callee is math.sqrt and of == INT else of
            return Code(f"{_BUILT_IN[callee][0]}({of}, {', '.join(each.text for each in given)})", of)
        if not (is_record(callee) or callee in subset.HELPERS):
            raise self.refusal(node.func, "is not marked as a helper")
        hints = get_type_hints(callee)
        result = self.declared(node, hints.pop("return", callee))
        arguments = self._arguments(node, list(hints.values()))
        if is_record(callee):
            held = self.temporary(callee.__name__)
            return Code(f"({held} = ({callee.__name__}){{{arguments}}}, &{held})", result)
        self.called[callee] = None
        call = f"{c_name(callee)}({arguments})"
        return Code(f"SELDOM({call})" if result == FLAG and callee in subset.RARE else call, result)

    def _arguments(self, node: ast.Call, hints: Sequence[Any]) -> str:
        if len(node.args) != len(hints):
            raise self.refusal(node, f"needs {len(hints)} arguments")
        return ", ".join(self.converted(x, self.declared(x, hint)) for x, hint in zip(node.args, hints, strict=True))
