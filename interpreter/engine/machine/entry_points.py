"""The ways into the machine from Python. Each one costs compile time, so there are two, and each calls one helper."""

from interpreter.engine.machine import batch, dispatch
from interpreter.engine.machine.subset import Cells


def run(code: Cells, cells: Cells, log: Cells, pick: int) -> int:
    return dispatch.run(code, cells, log, pick)


def work(
    code: Cells, job: Cells, records: Cells, start: Cells, cells: Cells, log: Cells, quiet: Cells, beliefs: Cells,
    mind: Cells, world: Cells, dealt: Cells, trial: Cells,
) -> int:  # fmt: skip
    return batch.work(code, job, records, start, cells, log, quiet, beliefs, mind, world, dealt, trial)


ENTRIES = (run, work)
