"""Runs a file's `legal:` blocks. They run as plain Python, so that checking a file never waits for Numba."""

from __future__ import annotations

from typing import TYPE_CHECKING

from interpreter.diagnostics import Diagnostic
from interpreter.engine.machine import entry_points, memory
from interpreter.engine.machine.codes import Fault, Status
from interpreter.engine.machine.layout import FAULT, PC, STATUS, STEPS, WAITING
from interpreter.game.failures import failure_of

if TYPE_CHECKING:
    from interpreter.game.game import Game

_FAIL_SIZE = 3
_MOST_ERRORS = 50


def errors(game: Game) -> list[Diagnostic]:
    """One for each `expect` that is false."""
    found: list[Diagnostic] = []
    steps = 0  # all the blocks share one limit
    for routine in game._model.legal:
        state, program = game._table(0, routine), game._program
        cells, log = state._cells, state._log
        cells[STEPS] = steps
        while len(found) < _MOST_ERRORS:
            status = entry_points.run(program.code, cells, log, WAITING)
            if status >= Status.NEEDS_STACK and memory.make_room(program.code, cells, log, program.image.roots):
                continue
            if cells[STATUS] != Status.FAILED:
                break
            failure = failure_of(program, cells, log)
            found.append(Diagnostic(failure.span, "not-legal", failure.message))
            if cells[FAULT] != Fault.EXPECTATION:
                break
            cells[PC] += _FAIL_SIZE
        if cells[FAULT] not in (0, Fault.EXPECTATION):
            break
        steps = cells[STEPS]
    return found
