"""The loop that runs instructions until the machine stops."""

# Each of these adds its instructions to the table.
from interpreter.engine.machine.instructions import (  # noqa: F401
    at_once,
    choices,
    endings,
    frames,
    grids,
    groups,
    hooks,
    jumps,
    memos,
    offers,
    pieces,
    queries,
    revealing,
    scalars,
    seats,
    shuffling,
    tables,
    telling,
    tracks,
    tuples,
    zone_queries,
)
from interpreter.engine.machine.instructions.instruction_set import execute
from interpreter.engine.machine.state.layout import Cell
from interpreter.engine.machine.subset import Cells, helper


@helper
def run(code: Cells, cells: Cells, log: Cells, pick: int) -> int:
    """Goes on from where the state stopped, with the index of an offer or WAITING. Gives the Status."""
    cells[Cell.PICK] = pick
    execute(code, cells, log, cells[Cell.PC])
    return cells[Cell.STATUS]
