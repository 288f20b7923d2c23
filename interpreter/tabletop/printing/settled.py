"""What the settings alone decide, so that the reference tells the game as it is printed."""

import operator
from collections.abc import Callable, Iterator

from interpreter.language.model import nodes
from interpreter.language.model.declarations import Hook, Model, Routine
from interpreter.language.model.nodes import Apply, Block, Const, Expr, Operator, Stmt, blocks_of

_OPERATIONS: dict[Operator, Callable[[int, int], int]] = {
    Operator.ADD: operator.add,
    Operator.SUBTRACT: operator.sub,
    Operator.MULTIPLY: operator.mul,
    Operator.IS: operator.eq,
    Operator.IS_NOT: operator.ne,
    Operator.LESS: operator.lt,
    Operator.AT_MOST: operator.le,
    Operator.GREATER: operator.gt,
    Operator.AT_LEAST: operator.ge,
}
_DEEPEST = 12


def value_of(given: Expr | None, model: Model | None = None, depth: int = 0) -> int | None:
    """None if it depends on play. Give the model only at the start of a game, when every seat is still a player."""

    def inner(each: Expr) -> int | None:
        return value_of(each, model, depth + 1) if depth < _DEEPEST else None

    match given:
        case Const(value=int() as value):
            return value
        case nodes.Call(routine=Const(value=Routine(body=(nodes.Give() as only,), hooks=[])), arguments=()):
            return inner(only.returned.value)
        case Apply(operator=Operator.COUNT, operands=(Const(value=tuple() as members),)):
            return len(members)
        case Apply(operator=Operator.COUNT, operands=(Apply(operator=Operator.PLAYERS),)) if model:
            return model.seats
        case Apply(operator=Operator.NTH, operands=(Const(value=tuple() as members), Const(value=int() as place))):
            return members[place - 1] if 1 <= place <= len(members) and isinstance(members[place - 1], int) else None
        case Apply(operator=Operator.IF, operands=(test, yes, no)) if (holds := inner(test)) is not None:
            return inner(yes if holds else no)
        case Apply(operator=Operator.NOT, operands=(test,)) if (holds := inner(test)) is not None:
            return not holds
        case Apply(operator=Operator.AND | Operator.OR):
            deciding, values = given.operator is Operator.OR, [inner(each) for each in given.operands]
            return deciding if deciding in values else None if None in values else not deciding
        case Apply(operands=(first, second)) if given.operator in _OPERATIONS:
            left, right = inner(first), inner(second)
            return None if left is None or right is None else _OPERATIONS[given.operator](left, right)
    return None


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


def live_lines(block: Block) -> Iterator[Stmt]:
    """Those of inner blocks too."""
    for line in live(block):
        yield line
        for inner in live_blocks(line):
            yield from live_lines(inner)
