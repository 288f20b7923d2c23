"""The ways into the machine from Python. Each one costs compile time, so there are few."""

from interpreter.engine.jobs import batch
from interpreter.engine.machine import dispatch
from interpreter.engine.machine.state import redaction
from interpreter.engine.machine.subset import Cells


def run(code: Cells, cells: Cells, log: Cells, pick: int) -> int:
    return dispatch.run(code, cells, log, pick)


def work(
    job: Cells, records: Cells, start: Cells, code: Cells, cells: Cells, log: Cells, no_log: Cells, beliefs: Cells,
    workspace: Cells, world: Cells, dealt: Cells, rollout: Cells, plan: Cells, networks: Cells, memories: Cells,
    buffer: Cells, samples: Cells, masked: Cells, imagined: Cells, imagined_log: Cells, history: Cells,
    rerun_log: Cells, saved: Cells,
) -> int:  # fmt: skip
    return batch.work(
        job, records, start, code, cells, log, no_log, beliefs, workspace, world, dealt, rollout, plan, networks,
        memories, buffer, samples, masked, imagined, imagined_log, history, rerun_log, saved,
    )  # fmt: skip


def redact(code: Cells, log: Cells, event: int, seat: int, signs: Cells) -> int:
    return redaction.redact_if_seen(code, log, event, seat, signs)


ENTRY_POINTS = (run, work, redact)
