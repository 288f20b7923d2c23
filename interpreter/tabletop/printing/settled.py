"""What the settings alone decide, so that the reference tells the game as it is printed."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from interpreter.language.model import nodes
from interpreter.language.model.declarations import Hook, Model, Routine
from interpreter.language.model.folding import Folder, NotConstant
from interpreter.language.model.nodes import Apply, Block, Expr, Operator, Stmt, blocks_of

_MOST_CALLS = 40


class _Settings(Folder):
    """It also knows formulas of nothing, and that one side of `and` or `or` may settle it."""

    def __init__(self, model: Model | None) -> None:
        super().__init__()
        self._model, self._calls_left = model, _MOST_CALLS

    def number(self, node: Expr) -> int | None:
        with suppress(NotConstant):
            return found if isinstance(found := self.value(node), int) else None
        return None

    def value(self, node: Expr) -> Any:
        match node:
            case nodes.Call(named=Routine(body=(nodes.Give() as only,), hooks=[]), arguments=()) if self._calls_left:
                self._calls_left -= 1
                return self.value(only.returned.value)
            case Apply(operator=Operator.COUNT, operands=(Apply(operator=Operator.PLAYERS),)) if self._model:
                return self._model.seats
            case Apply(operator=Operator.AND | Operator.OR):
                deciding, values = int(node.operator is Operator.OR), list(map(self.number, node.operands))
                if None in values and deciding not in values:
                    raise NotConstant
                return deciding if deciding in values else 1 - deciding
        return super().value(node)


def value_of(given: Expr | None, model: Model | None = None) -> int | None:
    """None if it depends on play. Give the model only at the start of a game, when every seat is still a player."""
    return _Settings(model).number(given) if given else None


def is_never(condition: Expr | None) -> bool:
    return value_of(condition) == 0


def can_apply(hook: Hook) -> bool:
    return (not hook.variant or hook.variant.on) and not is_never(hook.condition)


def live(block: Block) -> Iterator[Stmt]:
    """With a branch that is always taken in place of its `if`."""
    for line in block:
        if isinstance(line, nodes.Branch) and all(value_of(test) is not None for test, _ in line.branches):
            yield from live(live_blocks(line)[0])
        else:
            yield line


def live_blocks(line: Stmt) -> list[Block]:
    if isinstance(line, nodes.Branch):
        return [*(body for test, body in line.branches if not is_never(test)), line.otherwise]
    if isinstance(line, nodes.Menu):
        return [entry.body for entry in line.entries if not is_never(entry.condition)]
    return blocks_of(line)


def live_lines(block: Block, into_loops: bool = True) -> Iterator[Stmt]:
    """Those of inner blocks too."""
    for line in live(block):
        yield line
        if into_loops or not isinstance(line, nodes.Loop):
            for inner in live_blocks(line):
                yield from live_lines(inner, into_loops)
