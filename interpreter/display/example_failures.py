"""Why an example failed."""

from collections.abc import Iterator

from interpreter.display.table import table_lines
from interpreter.game.examples import Trial


def failure_lines(trial: Trial) -> Iterator[str]:
    if trial.failure is None:
        return
    yield str(trial.failure)
    if trial.state:
        yield "      The table:"
        yield from (f"        {line}" for line in list(table_lines(trial.state._view(None))) or ["empty"])
