"""Translates one function to C. Each local has one type: the widest of all that it is given."""

import ast
import functools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import get_type_hints

from interpreter.engine.machine.subset import BY_HAND, INLINED, LONG_LOOPS, RARE
from interpreter.engine.native.expressions import INT, MEMBERS, Code, Expressions, Function, c_name


@functools.cache
def _definitions(file: str) -> dict[str, ast.FunctionDef]:
    module = ast.parse(Path(file).read_text("utf-8"))
    return {each.name: each for each in module.body if isinstance(each, ast.FunctionDef)}


class Translation(Expressions):
    def __init__(self, function: Function) -> None:
        super().__init__(function, set(function.__code__.co_varnames))
        self._node, hints = _definitions(function.__code__.co_filename)[function.__name__], get_type_hints(function)
        self.result = self.declared(self._node, hints.pop("return", "no annotation"))
        names = function.__code__.co_varnames[: function.__code__.co_argcount]
        self.parameters = {name: self.declared(self._node, hints.get(name, "no annotation")) for name in names}
        self.types = dict(self.parameters)

    @property
    def heading(self) -> str:
        """An array that a helper writes has no second name, but in a named tuple. Other threads write to a job."""
        is_alone = "job" not in self.parameters and not any(of.endswith("*") for of in self.parameters.values())
        marked = {of: f"{of} RESTRICT" for of in MEMBERS if is_alone}
        parameters = ", ".join(f"{marked.get(of, of)} {name}_" for name, of in self.parameters.items())
        kind = "INLINED" if self.function in INLINED else "static"
        return f"{kind} {self.result} {c_name(self.function)}({parameters})"

    def definition(self) -> str:
        if self.function in BY_HAND:
            return ""
        before, lines = None, []
        while before != self.types:  # until no local has become wider
            before, self.temporaries = dict(self.types), []
            lines = list(self._block(self._node.body[bool(ast.get_docstring(self._node)) :]))
        declared = [f"{of} {name}_;" for name, of in self.types.items() if name not in self.parameters]
        declared += [f"{of} t{number};" for number, of in enumerate(self.temporaries, 1)]
        return "\n".join([f"{self.heading} {{", *declared, *lines, "}"])

    def _block(self, statements: Sequence[ast.stmt]) -> Iterator[str]:
        for statement in statements:
            yield f'#line {statement.lineno} "{"/".join(self.function.__module__.split("."))}.py"'
            yield from self._statement(statement)

    def _statement(self, node: ast.stmt) -> Iterator[str]:
        match node:
            case ast.Assign():
                yield " ".join(self._assignment(node))
            case ast.AugAssign(target=ast.Subscript() as target):
                index, old = self.temporary(INT), self.temporary(self.value(target).type)
                place = self._element(target, index)
                new = self.operation(node, Code(old, self.value(target).type), self.number(node.value))
                yield f"{index} = {self.whole(target.slice)}; {old} = {place}; {self._store(target, new, place)}"
            case ast.AugAssign():
                yield self._store(node.target, self.operation(node, self.number(node.target), self.number(node.value)))
            case ast.If():
                hint = "SELDOM" if self._is_rare(node.body) else ""
                yield from (f"if ({hint}{self.test(node.test)}) {{", *self._block(node.body))
                yield from ("} else {", *self._block(node.orelse), "}") if node.orelse else "}"
            case ast.While(orelse=[]):
                yield from (f"while {self.test(node.test)} {{", *self._block(node.body), "}")
            case ast.For(iter=ast.Call(args=[_, *_], keywords=[]) as call, orelse=[]) if self.known(call.func) is range:
                yield from (self._range(node.target, call), *self._block(node.body), "}")
            case ast.Return():
                yield f"return {self.converted(node.value, self.result) if node.value else ''};"
            case ast.Expr(value=ast.Call()):
                yield f"{self.value(node.value).text};"
            case ast.Break() | ast.Continue():
                yield f"{ast.unparse(node)};"
            case _:
                raise self.refusal(node)

    def _is_rare(self, block: Sequence[ast.stmt]) -> bool:
        match block[0]:
            case ast.Return(value=ast.Call() as call) | ast.Expr(value=ast.Call() as call):
                return self.known(call.func) in RARE
        return False

    def _assignment(self, node: ast.Assign) -> Iterator[str]:
        """All the values are worked out before any is stored."""
        held = []
        for value in map(self.value, _parts(node.value)):
            held.append(Code(self.temporary(value.type), value.type))
            yield f"{held[-1].text} = {value.text};"
        for targets in map(_parts, node.targets):
            if len(targets) != len(held):
                raise self.refusal(node)
            yield from map(self._store, targets, held)

    def _element(self, target: ast.Subscript, index: str) -> str:
        return f"AT({self.value(target.value).text}, {index})"

    def _store(self, target: ast.expr, value: Code, place: str = "") -> str:
        if isinstance(target, ast.Name) and value.type != "void":
            of = self.common(target, value.type, self.types.get(target.id, value.type))
            if of != self.parameters.get(target.id, of):
                raise self.refusal(target, f"is a parameter, and cannot take {value.type}")
            self.types[target.id] = of
            return f"{target.id}_ = {value.text};"
        if not isinstance(target, ast.Subscript):
            raise self.refusal(target)
        if self.value(target).type == INT != self.common(target, value.type, INT):
            raise self.refusal(target, "holds only whole numbers")
        return f"{place or self._element(target, self.whole(target.slice))} = {value.text};"

    def _range(self, target: ast.expr, call: ast.Call) -> str:
        given = list(map(self.whole, call.args))
        first, last, stride = (*given, "1")[:3] if given[1:] else ("0", given[0], "1")
        at, end, step = (self.temporary(INT) for _ in range(3))
        start, test = f"{at} = {first}, {end} = {last}, {step} = {stride}", f"{step} > 0 ? {at} < {end} : {at} > {end}"
        varies = any(isinstance(each, ast.Name) and each.id in self.types for each in ast.walk(call))
        hint = "SHORT_LOOP " if varies and self.function not in LONG_LOOPS else ""
        return f"{hint}for ({start}; {test}; {at} += {step}) {{ {self._store(target, Code(at, INT))}"


def _parts(node: ast.expr) -> list[ast.expr]:
    return node.elts if isinstance(node, ast.Tuple) else [node]
