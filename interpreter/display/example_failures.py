"""Why an example failed."""

from collections.abc import Iterator

from interpreter.display.table import whole_table_lines
from interpreter.game.examples import ExampleResult


def failure_lines(result: ExampleResult) -> Iterator[str]:
    if result.failure is None:
        return
    yield str(result.failure)
    if result.state:
        yield "      The table:"
        yield from (f"        {line}" for line in whole_table_lines(result.state))
