"""The ways into the machine from Python."""

from interpreter.engine.jobs.batch import work
from interpreter.engine.learning.adam import take_step
from interpreter.engine.learning.ppo import add_gradient
from interpreter.engine.learning.runs import estimate_advantages, find_samples, make_runs
from interpreter.engine.machine.dispatch import run
from interpreter.engine.machine.state.redaction import redact_if_seen

ENTRY_POINTS = (run, work, redact_if_seen, find_samples, estimate_advantages, make_runs, add_gradient, take_step)
