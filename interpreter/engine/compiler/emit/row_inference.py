"""What the rules themselves tell everyone about a piece that moves unseen.

After `move deck where it.type is field to …`, all know that only Fields went there, and a resampled state keeps to it.
"""

from interpreter.engine.compiler.emit.emitter import Emitter
from interpreter.language.model.nodes import Aggregate, Apply, Column, Expr, Let, Local, Lookup, Move, Operator, Read

Rows = frozenset[int] | None  # None: any

_SOME_OF_FIRST = {
    Operator.SINGLE, Operator.FIRST, Operator.LAST, Operator.FIRST_FEW, Operator.LAST_FEW, Operator.TOP_FEW,
    Operator.WITHOUT,
}  # fmt: skip
_DEEPEST = 8


def possible_rows(out: Emitter, move: Move) -> int:
    """A table with 1 for each row that its pieces can have; or 0 if the rules do not say, or not to everyone."""
    rows = _rows(out, out.unit.inferrer.simplify(move.pieces, {}), 0)
    if rows is None or out.unit.knowledge.may_be_covert(move):
        return 0
    return out.image.once(rows, lambda: out.image.table(Column(dict.fromkeys(rows, 1))))


def _rows(out: Emitter, node: Expr, depth: int) -> Rows:
    match node:
        case Read(local=local) if local in out.sources and not local.changes and depth < _DEEPEST:
            return _rows(out, out.unit.inferrer.simplify(out.sources[local], {}), depth + 1)
        case Aggregate(operator="where"):
            return _both(_rows(out, node.source, depth), _passing(node.body, node.member))
        case Aggregate(operator="highest" | "lowest" | "sorted"):
            return _rows(out, node.source, depth)
        case Let():
            return _rows(out, node.body, depth)
        case Apply() if node.operator in _SOME_OF_FIRST:
            return _rows(out, node.operands[0], depth)
    return None


def _passing(condition: Expr, member: Local) -> Rows:
    match condition:
        case Lookup(piece=Read(local=local)) if local is member:
            return frozenset(row for row, passes in condition.column.values.items() if passes == 1)
        case Apply(operator=Operator.AND, operands=(left, right)):
            return _both(_passing(left, member), _passing(right, member))
    return None


def _both(a: Rows, b: Rows) -> Rows:
    return b if a is None else a if b is None else a & b
