"""Checks that the players in an `at once` loop really can choose at once."""

from interpreter.language.checker.context import Checker, Scope
from interpreter.language.model import nodes
from interpreter.language.model.at_once import acts, asks, is_asking, own_locals
from interpreter.language.model.calls import lines_run, rule_run
from interpreter.language.model.nodes import Block, Local, Loop, Stmt, blocks_of, statements_in, walk


def check(scope: Scope, loop: Loop) -> None:
    assert loop.local
    player = loop.local.name
    scope.checker.spend(loop.span, scope.model.seats * len(list(walk(loop.body))))  # it is compiled for each seat
    for line in statements_in(loop.body):
        chooser = line.chooser.player if isinstance(line, nodes.Choose | nodes.Menu) else None
        if isinstance(line, Loop) and line.form == "at once":
            scope.error(line.span, "misplaced", 'one "at once" loop cannot be written inside another')
        elif isinstance(line, nodes.Give):
            hint = 'keep each pick in a track, and put "give" after the loop'
            scope.error(line.span, "misplaced", 'one player cannot end an "at once" loop for the others', hint)
        elif isinstance(line, nodes.Bind) and line.local is loop.local:
            scope.error(line.span, "not-a-place", f'"{player}" cannot be changed in an "at once" loop')
        elif chooser and not chooser.type.is_unknown and not nodes.is_read(chooser, loop.local):
            message = f'in this "at once" loop, only "{player}" can choose'
            scope.error(chooser.span, "not-at-once", message, "put this choice in a loop of its own")
    _check_order(scope, loop.body, own_locals(loop), None)


def _check_order(scope: Scope, lines: Block, own: set[Local], acted: Stmt | None) -> Stmt | None:
    """Gives a line by which something may have happened."""
    for line in lines:
        if isinstance(line, Loop) and asks(line) and acts(line, own):
            message = 'this loop both asks and acts, but in "at once" nothing can happen until all have chosen'
            hint = "gather the picks in a local, and act on them after the loop"
            scope.error(line.span, "not-at-once", message, hint)
        elif acted and (is_asking(line) or (isinstance(line, Loop) and asks(line))):
            message = f"this cannot be chosen at once, since line {acted.span.line} would already have happened"
            scope.error(line.span, "not-at-once", message, 'put the choices first, or start another "at once" loop')
        elif isinstance(line, nodes.LeaveLoop) and line.verb == "stop":
            hint = '"skip" leaves out the rest for one player'
            scope.error(line.span, "misplaced", 'one player cannot stop an "at once" loop for the others', hint)
        if isinstance(line, nodes.Branch) or (isinstance(line, nodes.Menu) and line.chooser.player):
            ends = [_check_order(scope, body, own, acted) for body in blocks_of(line)]
            acted = next(filter(None, ends), None)
        elif isinstance(line, nodes.Menu) and asks(line):
            message = "nothing can be chosen at once in an entry that chance picks"
            scope.error(line.span, "not-at-once", message, 'let chance choose before the "at once" loop')
        elif acts(line, own):
            acted = acted or line
    return acted


def check_calls(checker: Checker) -> None:
    """A loop whose only choices are in the rules that it runs would look as if it hid them."""
    for loop in (line for routine in checker.model.routines for line in statements_in(routine.body)):
        if isinstance(loop, Loop) and loop.form == "at once" and not asks(loop):
            for line in statements_in(loop.body):
                run = lines_run([line]) if (rule := rule_run(line)) else []
                checker.spend(line.span, len(run))
                if rule and any(map(is_asking, run)):
                    message = f'the choices in "{rule.name}" would be made in turn, not at once'
                    hint = 'write them in this loop itself, or leave out "at once"'
                    checker.error(line.span, "not-at-once", message, hint)
