"""Rules that are used as values. Each runs in a line of its own, just before the line that needs its answer."""

from typing import Any

import attrs

from interpreter.diagnostics import Span
from interpreter.language.checker.context import Scope
from interpreter.language.model import nodes
from interpreter.language.model.declarations import Routine
from interpreter.language.model.nodes import Apply, Bind, Branch, Call, Code, Const, Expr, Local, Operator, Read, Stmt
from interpreter.language.model.types import FLAG, UNKNOWN
from interpreter.language.syntax import tree

_ONLY_ASK = {"formula": "a formula", "legal": '"legal"', "always": 'an "always" line'}
_CONDITIONAL = Operator.AND, Operator.OR, Operator.IF


def gives(lines: tree.Block) -> bool:
    """Whether any of these lines is a `give`."""

    def blocks(line: tree.Statement) -> list[tree.Block]:
        if isinstance(line, tree.If):
            return [line.otherwise, *(body for _, body in line.branches)]
        parts = line.entries if isinstance(line, tree.Menu) else [line] if isinstance(line, tree.Loop) else []
        return [each.body for each in parts]

    return any((isinstance(x, tree.Command) and x.verb == "give") or any(map(gives, blocks(x))) for x in lines)


def call(scope: Scope, span: Span, rule: Routine, arguments: tuple[Expr, ...]) -> Expr:
    if place := _ONLY_ASK.get(scope.routine.form if scope.routine else "formula"):
        hint = f'use a rule here too; or, if nothing happens in "{rule.name}", make that a formula'
        return scope.error(span, "side-effect", f'"{rule.name}" is a {rule.form}, and {place} cannot run one', hint)
    scope.unrun[span] = rule.name
    return Call(span, scope.checker.result_of(rule), Const(span, UNKNOWN, rule), arguments)


def run_first(scope: Scope, line: Stmt) -> list[Stmt]:
    """The line, after those that run its rules. Its blocks have had this done already."""
    return _Unfolding(scope).statement(line) if scope.unrun else [line]


class _Unfolding:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._done: dict[Code, Expr] = {}  # `add` names its place twice

    def statement(self, line: Stmt) -> list[Stmt]:
        before: list[Stmt] = []
        match line:
            case Branch():
                return self._branch(line)
            case nodes.Loop(form="while") if self._runs_a_rule(line.operand):
                is_over = Apply(line.span, FLAG, Operator.NOT, (self._value(line.operand, before),))
                leaving = Branch(line.span, ((is_over, (nodes.LeaveLoop(line.span, "stop"),)),))
                return [attrs.evolve(line, operand=Const(line.span, FLAG, 1), body=(*before, leaving, *line.body))]
            case nodes.Give():
                line.returned.value = self._value(line.returned.value, before)
            case nodes.Run(call=Call() as own):
                line = attrs.evolve(line, call=self._parts(own, before))
            case nodes.Loop():
                line = self._parts(line, before, "operand")
            case nodes.Menu():
                line = self._parts(line, before, "chooser")
            case nodes.Choose():
                line = self._parts(line, before, "chooser", "least", "most", "source")
            case _:
                line = self._parts(line, before)
        return [*before, line]

    def _branch(self, line: Branch) -> list[Stmt]:
        """A rule after `else if` runs only if that test is reached."""
        before: list[Stmt] = []
        (test, body), *rest = line.branches
        first = self._value(test, before), body
        later = next((at for at, (test, _) in enumerate(rest) if self._runs_a_rule(test)), len(rest))
        inner = self._branch(Branch(line.span, tuple(rest[later:]), line.otherwise)) if rest[later:] else line.otherwise
        return [*before, Branch(line.span, (first, *rest[:later]), tuple(inner))]

    def _runs_a_rule(self, *code: object) -> bool:
        return any(map(_is_a_rule, nodes.walk(*code)))

    def _parts(self, node: Any, lines: list[Stmt], *only: str) -> Any:
        names = only or attrs.fields_dict(type(node))
        found = {name: getattr(node, name) for name in names}
        changed = {name: self._value(part, lines) for name, part in found.items() if self._runs_a_rule(part)}
        return attrs.evolve(node, **changed) if changed else node

    def _value(self, node: Any, lines: list[Stmt]) -> Any:
        if type(node) is tuple:
            return tuple(self._value(each, lines) for each in node)
        if not self._runs_a_rule(node):
            return node
        if node not in self._done:
            self._scope.checker.spend(node.span, sum(1 for _ in nodes.walk(node)))
            self._done[node] = self._unfolded(node, lines)
        return self._done[node]

    def _unfolded(self, node: Any, lines: list[Stmt]) -> Any:
        if isinstance(node, nodes.Aggregate):
            return self._parts(node, lines, "source")
        if nodes.is_apply(node, *_CONDITIONAL) and self._runs_a_rule(node.operands[1:]):
            return self._either(node, lines)
        if not _is_a_rule(node):
            return self._parts(node, lines)
        answer = Local("answer", node.type)
        lines.append(nodes.Run(node.span, self._parts(node, lines), answer))
        self._scope.unrun.pop(node.span, None)
        return Read(node.span, node.type, answer)

    def _either(self, node: Apply, lines: list[Stmt]) -> Expr:
        """Only the side that is needed runs."""
        span, (test, *sides), answer = node.span, node.operands, Local("answer", node.type, changes=True)
        if node.operator is not Operator.IF:
            sides.insert(node.operator is Operator.AND, Const(span, FLAG, int(node.operator is Operator.OR)))
        test, blocks = self._value(test, lines), []
        for side in sides:
            block: list[Stmt] = []
            block.append(Bind(span, answer, self._value(side, block), is_new=False))
            blocks.append(tuple(block))
        lines.append(Bind(span, answer, Const(span, node.type, () if node.type.is_group else None), is_new=True))
        lines.append(Branch(span, ((test, blocks[0]),), blocks[1]))
        return Read(span, node.type, answer)


def _is_a_rule(node: Code) -> bool:
    return isinstance(node, Call) and node.named is not None and node.named.answer is not None
