"""How near a player is to winning, as far as that can be read from the rules' endings."""

from collections.abc import Iterator, Mapping
from typing import TypeGuard

from interpreter.diagnostics import Span
from interpreter.language.model.calls import reached
from interpreter.language.model.declarations import Model, Routine
from interpreter.language.model.nodes import (
    Aggregate,
    Apply,
    Block,
    Branch,
    Call,
    Const,
    Ending,
    Expr,
    Give,
    Let,
    Local,
    Loop,
    Operator,
    Read,
    ReturnValue,
    blocks_of,
    local_in,
    operands_of,
    rewritten,
    ungrouped,
    walk,
)
from interpreter.language.model.types import FLAG, NUMBER, PLAYER

Term = tuple[int, Expr]  # a sign, and a number

_SIGNS = {Operator.AT_LEAST: 1, Operator.GREATER: 1, Operator.AT_MOST: -1, Operator.LESS: -1}


def goal(model: Model, seat: int | None = None, only: Span | None = None) -> Routine | None:
    """A formula of a player, like `standing`; or, with a seat, one of nothing. None if the endings give no clue."""
    player, span = Local("p", PLAYER), model.span
    who: Expr = Const(span, PLAYER, seat) if seat else Read(span, PLAYER, player)
    endings = (each for each in _all_endings(model) if only in (None, each[0].span))
    terms = [term for ending, tests in endings for term in _terms(ending, tests, who)]
    total: Expr = Const(span, NUMBER, 0)
    for sign, number in terms:
        total = Apply(span, NUMBER, Operator.ADD if sign > 0 else Operator.SUBTRACT, (total, number))
    body = (Give(span, ReturnValue(total)),)
    return Routine("the goal", span, "formula", () if seat else (player,), body, NUMBER) if terms else None


def ways_to_win(model: Model) -> list[Span]:
    """The lines by which someone wins, and that give a goal."""
    lines = (each.span for each, _ in _all_endings(model) if each.verb in ("wins", "everyone wins"))
    return [span for span in dict.fromkeys(lines) if goal(model, only=span)]


def _all_endings(model: Model) -> Iterator[tuple[Ending, tuple[Expr, ...]]]:
    played = reached([model.play], through_hooks=True)
    return (found for each in model.routines if each in played for found in _endings(each.body, ()))


def _endings(block: Block, tests: tuple[Expr, ...]) -> Iterator[tuple[Ending, tuple[Expr, ...]]]:
    """Each with what must hold on the way to it, the latest first."""
    for line in block:
        if isinstance(line, Ending):
            yield line, tests
        elif isinstance(line, Branch):
            failed = tests
            for test, body in line.branches:
                yield from _endings(body, (test, *failed))
                failed = (_negated(test), *failed)
            yield from _endings(line.otherwise, failed)
        else:
            for body in blocks_of(line):
                yield from _endings(body, tests)
            if isinstance(line, Loop) and line.form == "while":
                tests = (_negated(line.operand), *tests)


def _negated(test: Expr) -> Expr:
    return Apply(test.span, FLAG, Operator.NOT, (test,))


def _is_ranking(group: Expr) -> TypeGuard[Aggregate]:
    return isinstance(group, Aggregate) and group.operator in ("highest", "lowest")


def _terms(ending: Ending, tests: tuple[Expr, ...], who: Expr) -> list[Term]:
    winners, named = ungrouped(ending.players), local_in(ending.players)
    winners = (operands_of(winners, Operator.FIRST) or [winners])[0]
    while isinstance(winners, Aggregate) and _is_ranking(winners.source):
        winners = winners.source  # the outer one only breaks ties
    if ending.verb == "wins" and _is_ranking(winners):
        score = with_values(winners.body, {winners.member: who})
        return _usable([(1 if winners.operator == "highest" else -1, score)], who)
    if ending.verb != "everyone wins" and not (named and ending.verb in ("wins", "loses")):
        return []
    sign = -1 if ending.verb == "loses" else 1
    found = (_usable(_nearness(with_values(test, {named: who} if named else {}), sign), who) for test in tests)
    return next(filter(None, found), [])


def _nearness(test: Expr, sign: int) -> list[Term]:
    """Their sum grows as the test comes nearer to holding."""
    match test:
        case Call(named=Routine(body=(Give() as only,)) as formula) if not _recurses(formula):
            given = dict(zip(formula.parameters, test.arguments, strict=True))
            return _nearness(with_values(only.returned.value, given), sign)
        case Apply(operator=Operator.NOT):
            return _nearness(test.operands[0], -sign)
        case Apply(operator=Operator.AND | Operator.OR):
            return [term for each in test.operands for term in _nearness(each, sign)]
        case Apply(operator=Operator.ANY):
            return [(sign, Apply(test.span, NUMBER, Operator.COUNT, test.operands))]
        case Apply(operands=(a, b)) if test.operator in _SIGNS and a.type == b.type == NUMBER:
            return [(sign * _SIGNS[test.operator], a), (-sign * _SIGNS[test.operator], b)]
        case Apply(operator=Operator.IS | Operator.IS_NOT, operands=(a, b)) if a.type == b.type == NUMBER:
            return [(-sign if test.operator is Operator.IS else sign, _distance(a, b))]
    return []


def _recurses(formula: Routine) -> bool:
    return formula in reached(node.named for node in walk(formula.body) if isinstance(node, Call))


def _distance(a: Expr, b: Expr) -> Expr:
    gaps = (Apply(a.span, NUMBER, Operator.SUBTRACT, pair) for pair in ((a, b), (b, a)))
    return Apply(a.span, NUMBER, Operator.IF, (Apply(a.span, FLAG, Operator.GREATER, (a, b)), *gaps))


def with_values(code: Expr, values: Mapping[Local, Expr]) -> Expr:
    found: Expr = rewritten(code, lambda node: values.get(node.local, node) if isinstance(node, Read) else node)
    return found


def free_locals(*code: Expr) -> list[Local]:
    """Those that it reads, and that get their values outside it."""
    nodes = list(walk(*code))
    own = {node.member for node in nodes if isinstance(node, Aggregate)}
    own |= {node.local for node in nodes if isinstance(node, Let)}
    return list(dict.fromkeys(node.local for node in nodes if isinstance(node, Read) and node.local not in own))


def _usable(terms: list[Term], who: Expr) -> list[Term]:
    """None of them, if any reads a local of the rule that it comes from."""
    is_closed = all(each is local_in(who) for each in free_locals(*(number for _, number in terms)))
    return [term for term in terms if is_closed and term[1].type == NUMBER and not isinstance(term[1], Const)]
