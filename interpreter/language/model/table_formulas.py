"""The sums that the rules do about the table, such as `worth(p.trek(c))`, written out for each player and value."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

from interpreter.language.model.calls import code_of, reached
from interpreter.language.model.declarations import Model, Routine, Track, Zone
from interpreter.language.model.goals import free_locals, with_values
from interpreter.language.model.nodes import (
    Call,
    Const,
    Give,
    Local,
    Operator,
    ReturnValue,
    ZoneOrTrack,
    is_apply,
    walk,
)
from interpreter.language.model.types import FLAG, NUMBER, PLAYER


class Tally(NamedTuple):
    name: str  # the same for every player and value
    seat: int  # the first that it is about, or 0
    formula: Routine  # of nothing
    is_private: bool  # it reads something private, so it tells little about another player


def tallies(model: Model, most: int) -> list[Tally]:
    """Only from the game's own rules and phases: the text of a card is about that card."""
    played, found = reached([model.play]), dict[str, list[Tally]]()
    for call in (node for each in model.routines if each in played for node in code_of(each)):
        if isinstance(call, Call) and call.named and call.named.result in (NUMBER, FLAG) and _reads_the_table(call):
            parts = {node.of.name: None for node in walk(call.arguments) if isinstance(node, ZoneOrTrack)}
            if (name := " ".join([call.named.name, *parts])) not in found:
                some = list(itertools.islice(_written_out(model, call, name), most + 1))
                found |= {name: some} if 0 < len(some) <= most - sum(map(len, found.values())) else {}
    return [tally for some in found.values() for tally in some]


def _written_out(model: Model, call: Call, name: str) -> Iterator[Tally]:
    open_locals = free_locals(call)
    for values in itertools.product(*(_values(model, each) for each in open_locals)):
        given = dict(zip(open_locals, values, strict=True))
        code = with_values(call, {local: Const(call.span, local.type, value) for local, value in given.items()})
        seat = next((value for local, value in given.items() if local.type == PLAYER), 0)
        body = (Give(call.span, ReturnValue(code)),)
        formula = Routine(name, call.span, "formula", (), body, call.type)
        yield Tally(name, seat, formula, any(map(_is_private, _read_by(call))))


def _read_by(call: Call) -> list[Zone | Track]:
    code = walk(call, *(each.body for each in reached([call.named])))
    return [node.of for node in code if isinstance(node, ZoneOrTrack)]


def _is_private(part: Zone | Track) -> bool:
    return part.private if isinstance(part, Track) else part.visibility == "private"


def _reads_the_table(call: Call) -> bool:
    code = walk(call, *(each.body for each in reached([call.named])))
    return any(isinstance(node, ZoneOrTrack) or is_apply(node, Operator.EVERY) for node in code)


def _values(model: Model, local: Local) -> range:
    if local.type.form == "value":
        return range(len(model.values[local.type.name].members))
    return range(1, model.seats + 1) if local.type == PLAYER else range(0)
