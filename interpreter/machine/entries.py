"""The ways into the machine from Python. Each one costs compile time, so there are few."""

from interpreter.machine import batch, dispatch
from interpreter.machine.marks import Cells


def run(code: Cells, cells: Cells, log: Cells, pick: int) -> int:
    return dispatch.run(code, cells, log, pick)


def play_batch(code: Cells, start: Cells, cells: Cells, log: Cells, job: Cells, records: Cells) -> bool:
    return batch.play_batch(code, start, cells, log, job, records)


ENTRIES = (run, play_batch)
