"""What the rules tell apart: the fields by which they relate a piece to the table, and the seats."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from interpreter.language.model.calls import code_of, lines_run, reached
from interpreter.language.model.declarations import Field, Kind, Model, Option
from interpreter.language.model.nodes import (
    Aggregate,
    Apply,
    Call,
    Choose,
    Code,
    Const,
    Expr,
    Lookup,
    Loop,
    Menu,
    Operator,
    ZoneOrTrack,
    is_all_seats,
    is_apply,
)
from interpreter.language.model.types import PLAYER

_MATCHING = Operator.IS, Operator.IS_NOT, Operator.IN
_ORDERING = Operator.LESS, Operator.AT_MOST, Operator.GREATER, Operator.AT_LEAST
_BY_PLACE = Operator.NTH, Operator.FIRST, Operator.LAST, Operator.FIRST_FEW, Operator.LAST_FEW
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


def tells_seats_apart(model: Model) -> bool:
    """Whether the rules name a seat, go by the order of the seats, or give one an option of its own."""

    def does(node: Code) -> bool:
        if isinstance(node, Const):
            return node.type == PLAYER and node.value is not None
        if isinstance(node, Loop) and node.form == "each" and node.operand.type.member == PLAYER:
            choosers = (line.chooser for line in lines_run(node.body) if isinstance(line, Choose | Menu))
            return any(each.player and is_all_seats(each.audience, model.seats) for each in choosers)
        return is_apply(node, *_BY_PLACE) and node.operands[0].type.member == PLAYER

    played = reached([model.play, model.special("payoff")], through_hooks=True, through_pieces=True)
    has_own_options = any(each.per_player for each in model.every(Option))
    return has_own_options or any(does(node) for routine in played for node in code_of(routine))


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
        case ZoneOrTrack(key=key, second=None) if key:
            yield False, key
        case ZoneOrTrack():
            yield from ((False, each) for each in (node.key, node.second) if each and each.type.form == "value")
        case Call():
            yield from ((False, each) for each in node.arguments if each.type.form == "value")
