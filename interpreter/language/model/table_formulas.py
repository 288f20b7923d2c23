"""The sums that the rules do, such as `worth(p.trek(c))` or `gap(card, k)`, written out for each player and value."""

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
    Read,
    ReturnValue,
    ZoneOrTrack,
    is_apply,
    walk,
)
from interpreter.language.model.types import FLAG, NUMBER, PLAYER, UNKNOWN, Type


class Tally(NamedTuple):
    name: str  # the same for every player and value
    seat: int  # the first that it is about, or 0
    formula: Routine  # of nothing
    is_private: bool  # it reads something private, so it tells little about another player


class Fitting(NamedTuple):
    """A formula about what an offer names: a piece, a value or a player, or some of each."""

    name: str
    seat: int  # 0 for any
    value: tuple[Type, int] | None
    formula: Routine  # of the piece, or of nothing


def fittings(model: Model, most: int) -> list[Fitting]:
    """Not the formulas of one piece or one player, which are inputs already."""
    played, found = reached([model.play]), list[Fitting]()
    for formula in (each for each in model.every(Routine) if each in played and each.result in (NUMBER, FLAG)):
        forms = [each.type.form for each in formula.parameters]
        if len({*forms} & {"piece", "value", "player"}) == len(forms) and (forms[1:] or forms == ["value"]):
            some = list(itertools.islice(_for_each_value(model, formula), most + 1))
            found += some * (len(found) + len(some) <= most)
    return found


def _for_each_value(model: Model, formula: Routine) -> Iterator[Fitting]:
    assert formula.result
    span, fixed = formula.span, [each for each in formula.parameters if each.type.form != "piece"]
    piece = tuple(Local(each.name, each.type) for each in formula.parameters if each not in fixed)
    for values in itertools.product(*(_values(model, each) for each in fixed)):
        given = dict(zip(fixed, values, strict=True))
        arguments = tuple(
            Const(span, each.type, given[each]) if each in given else Read(span, each.type, piece[0])
            for each in formula.parameters
        )
        body = (Give(span, ReturnValue(Call(span, formula.result, Const(span, UNKNOWN, formula), arguments))),)
        seat = next((value for local, value in given.items() if local.type == PLAYER), 0)
        value = next(((local.type, value) for local, value in given.items() if local.type != PLAYER), None)
        yield Fitting(formula.name, seat, value, Routine(formula.name, span, "formula", piece, body, formula.result))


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
