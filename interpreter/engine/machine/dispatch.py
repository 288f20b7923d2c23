"""The loop that runs instructions until the machine stops."""

from interpreter.engine.machine import (  # noqa: F401  (each adds its instructions to the table)
    choices,
    endings,
    events,
    frames,
    groups,
    hooks,
    jumps,
    knowledge,
    offers,
    pieces,
    queries,
    scalars,
    seats,
    secrets,
    shuffling,
    tracks,
    zones,
)
from interpreter.engine.machine.instructions import execute
from interpreter.engine.machine.layout import PC, PICK, STATUS, STOP
from interpreter.engine.machine.subset import Cells, helper


@helper
def run(code: Cells, cells: Cells, log: Cells, pick: int) -> int:
    """Goes on from where the state stopped, with the index of an offer or WAITING. Gives the Status."""
    cells[PICK] = pick
    pc = cells[PC]
    while pc != STOP:
        pc = execute(code[pc], code, cells, log, pc)
    return cells[STATUS]
