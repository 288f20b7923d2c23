"""Tells the lines of an `at once` loop that only ask from those that make something happen."""

from interpreter.language.model.nodes import (
    Bind,
    Branch,
    Choose,
    Expect,
    LeaveLoop,
    Local,
    Loop,
    Menu,
    Stmt,
    declared_by,
    statements_in,
)


def own_locals(loop: Loop) -> set[Local]:
    return {local for line in statements_in(loop.body) for local in declared_by(line)}


def is_asking(line: Stmt) -> bool:
    """Not by its blocks."""
    return isinstance(line, Choose | Menu) and line.chooser.player is not None


def asks(line: Stmt) -> bool:
    return any(map(is_asking, statements_in((line,))))


def acts(line: Stmt, own: set[Local]) -> bool:
    """Whether it can change anything but these locals."""
    return not all(_is_idle(each, own) for each in statements_in((line,)))


def _is_idle(line: Stmt, own: set[Local]) -> bool:
    if isinstance(line, Bind):
        return line.local in own
    return is_asking(line) or isinstance(line, Branch | Expect | LeaveLoop | Loop)
