"""What the optimisations need to know of an expression. Each answer errs on the safe side."""

from collections import Counter
from collections.abc import Container, Iterator

from interpreter.language.model.calls import callees
from interpreter.language.model.declarations import Routine
from interpreter.language.model.nodes import (
    Aggregate,
    Apply,
    Call,
    Column,
    Const,
    Expr,
    Let,
    Local,
    Lookup,
    Operator,
    Read,
    ZoneOrTrack,
    is_read,
    walk,
)

ORDERINGS = frozenset({Operator.LESS, Operator.AT_MOST, Operator.GREATER, Operator.AT_LEAST})
_NEVER_FAILING = frozenset({
    Operator.IS, Operator.IS_NOT, Operator.AND, Operator.OR, Operator.NOT, Operator.IF, Operator.IN, Operator.COUNT,
    Operator.ANY,
})  # fmt: skip
OF_A_PIECE = frozenset({Operator.ZONE, Operator.FACE_DOWN, Operator.HOLDER, Operator.HOST, Operator.OWNER})
_DEEPEST_CALL = 20


def children(node: Expr) -> tuple[Expr, ...]:
    match node:
        case Apply():
            return node.operands
        case Lookup():
            return (node.piece,)
        case ZoneOrTrack(key=key) if key:
            return (key, node.second) if node.second else (key,)
        case Aggregate():
            return node.source, node.body
        case Let():
            return node.value, node.body
        case Call():
            return node.routine, *node.arguments
    return ()


def nodes_of(node: Expr) -> Iterator[Expr]:
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        waiting += children(node)


def uses(node: Expr, local: Local) -> bool:
    return any(is_read(each, local) for each in nodes_of(node))


def column_of(node: Expr, member: Local) -> Column | None:
    return node.column if isinstance(node, Lookup) and is_read(node.piece, member) else None


def is_costly(node: Expr) -> bool:
    return any(isinstance(each, Aggregate | Call) for each in nodes_of(node))


def on_the_table(group: Expr, known: Container[Local]) -> bool:
    """Whether no member can be `nothing`, or a piece that is only listed in a deck."""
    match group:
        case Apply(operator=Operator.JOIN):
            return all(on_the_table(each, known) for each in group.operands)
        case Aggregate(operator="where"):
            return on_the_table(group.source, known)
        case Let():
            return on_the_table(group.body, known)
        case Read():
            return group.local in known
    return isinstance(group, Apply) and group.operator in (Operator.CONTENTS, Operator.EVERY)


def cannot_fail(node: Expr, piece: Local | None = None) -> bool:
    """`piece` is known to be on the table."""
    if isinstance(node, Lookup | ZoneOrTrack) or (isinstance(node, Apply) and node.operator in OF_A_PIECE):
        return all(piece is not None and is_read(each, piece) for each in children(node))
    if not isinstance(node, Apply):
        return isinstance(node, Const | Read)
    if node.operator is Operator.CONTENTS:
        is_safe = isinstance(node.operands[0], ZoneOrTrack) and node.operands[0].of.noun == "zone"
    else:
        is_safe = all(map(is_number, node.operands)) if node.operator in ORDERINGS else node.operator in _NEVER_FAILING
    return is_safe and all(cannot_fail(each, piece) for each in node.operands)


def is_number(node: Expr) -> bool:
    """As against `nothing`."""
    if isinstance(node, Lookup):
        return None not in node.column.values.values()
    return node.value is not None if isinstance(node, Const) else getattr(node, "operator", None) is Operator.COUNT


def invariants(body: Expr, member: Local) -> list[Expr]:
    """The largest costly parts of a loop's body that give one value, and the same for every member."""
    found: list[Expr] = []

    def free_locals(node: Expr, varying: frozenset[Local]) -> set[Local]:
        own = {node.member} if isinstance(node, Aggregate) else {node.local} if isinstance(node, Let) else set()
        start, free = len(found), {node.local} if isinstance(node, Read) else set()
        for child in children(node):
            free |= free_locals(child, varying | own) - own
        if not node.type.is_group and free.isdisjoint(varying) and (len(found) > start or is_costly(node)):
            found[start:] = [node]
        return free

    free_locals(body, frozenset({member}))
    return found


class RowReaders:
    """Tells whether code gives the same for all copies of a piece, as it reads only the row."""

    def __init__(self) -> None:
        self._known: dict[tuple[Routine, int], bool] = {}
        self._depth = 0

    def reads_only_row(self, piece: Local, *code: object) -> bool:
        reads = Counter[bool]()
        for node in walk(*code):
            reads[False] += isinstance(node, Read) and node.local is piece
            reads[True] += isinstance(node, Lookup) and is_read(node.piece, piece)
            for index, argument in enumerate(node.arguments) if isinstance(node, Call) else ():
                assert isinstance(node, Call)
                reads[True] += is_read(argument, piece) and all(self._takes_row(each, index) for each in callees(node))
        return reads[True] == reads[False]

    def _takes_row(self, formula: Routine, index: int) -> bool:
        if (formula, index) not in self._known and self._depth < _DEEPEST_CALL:
            self._known[formula, index] = False  # while it is looked into, for a formula that calls itself
            self._depth += 1
            self._known[formula, index] = self.reads_only_row(formula.parameters[index], formula.body) and all(
                self.reads_only_row(hook.routine.parameters[index + 1], hook.condition, hook.routine.body)
                for hook in formula.hooks
            )
            self._depth -= 1
        return self._known.get((formula, index), False)
