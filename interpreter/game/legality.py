"""Runs a file's `legal:` blocks."""

from interpreter.diagnostics import Diagnostic
from interpreter.engine.machine.instructions.instruction_set import Op
from interpreter.engine.machine.state import memory
from interpreter.engine.machine.state.codes import Fault, Status
from interpreter.engine.machine.state.layout import WAITING, Cell
from interpreter.engine.native.runtime import RUNTIME
from interpreter.game.failures import failure_of
from interpreter.game.ruleset import Ruleset

_MOST_ERRORS = 50


def errors(ruleset: Ruleset) -> list[Diagnostic]:
    """One for each `expect` that is false."""
    found: list[Diagnostic] = []
    steps = 0  # all the blocks share one limit
    for routine in ruleset.model.legal:
        cells, log, program = ruleset.empty_table(0, routine), ruleset.empty_log[:], ruleset.program
        cells[Cell.STEPS] = steps
        while len(found) < _MOST_ERRORS:
            status = RUNTIME.run(program.code, cells, log, WAITING)
            if status >= Status.NEEDS_STACK and memory.make_room(program.code, cells, log, program.image.roots):
                continue
            if cells[Cell.STATUS] != Status.FAILED:
                break
            failure = failure_of(program, cells, log)
            found.append(Diagnostic(failure.span, "not-legal", failure.message))
            if cells[Cell.FAULT] != Fault.EXPECTATION:
                break
            cells[Cell.PC] += Op.FAIL.size
        if cells[Cell.FAULT] not in (0, Fault.EXPECTATION):
            break
        steps = cells[Cell.STEPS]
    return found
