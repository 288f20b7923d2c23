"""The fields by which the rules relate one piece to another, or to the table."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from interpreter.language.model.calls import code_of, reached
from interpreter.language.model.declarations import Field, Kind, Model
from interpreter.language.model.nodes import (
    Aggregate,
    Apply,
    Call,
    Code,
    Const,
    Expr,
    Let,
    Lookup,
    Operator,
    ZoneOrTrack,
    is_apply,
)

_MATCHING = Operator.IS, Operator.IS_NOT, Operator.IN
_ORDERING = Operator.LESS, Operator.AT_MOST, Operator.GREATER, Operator.AT_LEAST
_FEWEST_RANKS = 7  # named values; fewer are likely to be suits


class Relations(NamedTuple):
    """Fields go by name, so that kinds may share one. The most used come first."""

    suits: list[Field]  # matched against something that varies, or used to pick a zone or track
    rank: Field | None  # compared by size, or added up


def relations(model: Model) -> Relations:
    fields = {
        field.column: field
        for kind in model.every(Kind)
        for field in kind.fields.values()
        if field.form == "value" and field.type.is_ordered and _sorts(field) > 1
    }
    played, uses = reached([model.play], through_hooks=True, through_pieces=True), Counter[tuple[bool, str]]()
    for node in (node for routine in played for node in code_of(routine)):
        found = ((is_rank, each.column) for is_rank, each in _uses(node) if isinstance(each, Lookup))
        uses.update((is_rank, fields[column].name) for is_rank, column in found if column in fields)
    named = {field.name: field for field in fields.values()}
    ordered = sorted(uses, key=lambda use: (-uses[use], use))
    suits, ranks = ([named[name] for is_rank, name in ordered if is_rank == wanted] for wanted in (False, True))
    ranks += [each for each in suits if each.type.form == "number" or _sorts(each) >= _FEWEST_RANKS]
    return Relations(suits, next(iter(ranks), None))


def _sorts(field: Field) -> int:
    return len(set(field.column.values.values()))


def _uses(node: Code) -> Iterator[tuple[bool, Expr]]:
    """The values that it relates to others, each after whether that is by size."""
    match node:
        case Apply(operands=(a, b)) if node.operator in (*_MATCHING, *_ORDERING):
            for side in () if isinstance(a, Const) or isinstance(b, Const) else (a, b):
                is_shifted = is_apply(side, Operator.ADD, Operator.SUBTRACT)
                parts = side.operands if isinstance(side, Apply) and is_shifted else (side,)
                yield from ((is_shifted or node.operator in _ORDERING, part) for part in parts)
        case Aggregate() if node.operator != "where":
            yield node.operator != "distinct", node.body
        case ZoneOrTrack(key=key) if key:
            yield False, key
        case Let() if node.value.type.form == "value":
            yield False, node.value
        case Call():
            yield from ((False, each) for each in node.arguments if each.type.form == "value")
