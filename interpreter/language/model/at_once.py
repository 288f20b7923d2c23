"""Tells the lines of an `at once` loop that only ask from those that make something happen."""

from collections.abc import Iterator

from interpreter.language.model.nodes import (
    Bind,
    Block,
    Branch,
    Choose,
    Expect,
    LeaveLoop,
    Local,
    Loop,
    Menu,
    Stmt,
    blocks_of,
    declared_by,
    statements_in,
)


def own_locals(loop: Loop) -> set[Local]:
    return {local for line in statements_in(loop.body) for local in declared_by(line)}


def lines_in_turn(lines: Block) -> Iterator[Stmt]:
    """All but those inside `at once` loops."""
    for line in lines:
        yield line
        for body in [] if isinstance(line, Loop) and line.form == "at once" else blocks_of(line):
            yield from lines_in_turn(body)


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
