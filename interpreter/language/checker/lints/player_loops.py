"""Gives a `for each` over players the meaning that a rulebook would: seat order decides no win, loss or pass."""

import attrs

from interpreter.language.checker.context import Checker
from interpreter.language.checker.lints import passing
from interpreter.language.model import nodes
from interpreter.language.model.at_once import is_asking
from interpreter.language.model.calls import lines_run, rule_run
from interpreter.language.model.declarations import Routine
from interpreter.language.model.nodes import Aggregate, Block, Const, Expr, Loop, Operator, Stmt, statements_in
from interpreter.language.model.types import FLAG, PLAYER

_ONLY_TESTS = nodes.Branch | nodes.Bind | nodes.Say | nodes.Ending


def settle(checker: Checker) -> None:
    """Once every body is checked, and every hook is linked."""
    for routine in checker.model.routines:
        routine.body = _block(checker, routine.body, is_at_once=False)
    lines = (line for routine in checker.model.routines for line in statements_in(routine.body))
    checker.model.last_standing = next(filter(None, map(_survivors_reason, lines)), checker.model.last_standing)


def _survivors_reason(line: Stmt) -> str:
    """That of a line such as `first(players) wins because "…"`, which a `loses` would otherwise keep from running."""
    if not (isinstance(line, nodes.Ending) and line.verb == "wins" and line.reason):
        return ""
    winner = line.players
    while nodes.is_apply(winner, Operator.SINGLE, Operator.FIRST, Operator.LAST):
        winner = winner.operands[0]
    words = [part for part in line.reason.parts if isinstance(part, str)]
    is_whoever_is_left = nodes.is_apply(winner, Operator.PLAYERS)
    return "".join(words) if is_whoever_is_left and len(words) == len(line.reason.parts) else ""


def _block(checker: Checker, lines: Block, is_at_once: bool) -> Block:
    def change(line: Stmt) -> Stmt:
        is_inside = is_at_once or (isinstance(line, Loop) and line.form == "at once")
        line = nodes.with_blocks(line, [_block(checker, body, is_inside) for body in nodes.blocks_of(line)])
        if isinstance(line, Loop) and line.form in ("each", "at once") and line.operand.type.member == PLAYER:
            return _loop(checker, line, is_at_once)
        return line

    return tuple(map(change, lines))


def _loop(checker: Checker, loop: Loop, is_at_once: bool) -> Loop:
    run = lines_run(loop.body)
    checker.spend(loop.span, len(run) // 10)
    is_turns = loop.form == "each" and any(is_asking(line) or _may_be_a_turn(line) for line in run)
    if loop.form == "each" and not (is_turns or is_at_once):
        tests = attrs.evolve(loop, body=_written_out(checker, loop.body, ()))
        wanted = tests if _only_finds_winners(tests) else loop if passing.needs_only_at_once(loop) else None
        if wanted and not any(map(_keeps_from_at_once, statements_in(wanted.body))):
            loop = attrs.evolve(wanted, form="at once")
    passing.check(checker, loop)
    if is_turns:
        return loop
    within = lines_run(loop.body, through_hooks=True)
    checker.spend(loop.span, len(within) // 10)
    if not any(isinstance(line, nodes.Ending) and line.verb == "loses" for line in within):
        return loop
    for line in within:
        if isinstance(line, nodes.EndRule):
            line.routine.cuts_loops_short = True
    checker.model.has_joint_losses = True
    return attrs.evolve(loop, loses_together=True)


def _may_be_a_turn(line: Stmt) -> bool:
    """A piece's own text may ask anything."""
    if rule := rule_run(line):
        return "turn" in rule.name.lower().split("_")
    return isinstance(line, nodes.Run) or (isinstance(line, Loop) and line.form == "turns")


def _written_out(checker: Checker, lines: Block, within: tuple[Routine, ...]) -> Block:
    """With the lines of each rule that only tests in the place of its call."""

    def written(line: Stmt) -> Stmt:
        checker.spend(line.span, 1)
        call = line.call if isinstance(line, nodes.Run) else None
        rule = rule_run(line)
        if not (call and rule and rule.form == "rule" and not rule.hooks and rule not in within):
            return nodes.with_blocks(line, [_written_out(checker, body, within) for body in nodes.blocks_of(line)])
        if not all(isinstance(each, _ONLY_TESTS | nodes.Run) for each in statements_in(rule.body)):
            return line
        given = (nodes.Bind(line.span, *each, True) for each in zip(rule.parameters, call.arguments, strict=True))
        body = (*given, *_written_out(checker, rule.body, (*within, rule)))
        return nodes.Branch(line.span, ((Const(line.span, FLAG, 1), body),), ())

    return tuple(map(written, lines))


def _keeps_from_at_once(line: Stmt) -> bool:
    if isinstance(line, nodes.Bind):
        return not line.is_new
    return isinstance(line, nodes.LeaveLoop | nodes.EndRule) or (isinstance(line, Loop) and line.form == "at once")


def _only_finds_winners(loop: Loop) -> bool:
    lines = list(statements_in(loop.body))
    verbs = {line.verb for line in lines if isinstance(line, nodes.Ending)}
    is_test = all(isinstance(line, _ONLY_TESTS) for line in lines) and verbs - {"loses"} == {"wins"}
    return is_test and _is_in_seat_order(loop.operand)


def _is_in_seat_order(players: Expr) -> bool:
    """As against an order that the rules have asked for, as with `around`."""
    if isinstance(players, Aggregate):
        return players.operator in ("where", "highest", "lowest") and _is_in_seat_order(players.source)
    return isinstance(players, Const) or nodes.is_apply(players, Operator.PLAYERS)
