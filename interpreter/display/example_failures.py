"""Why an example failed."""

from collections.abc import Iterator

from interpreter.display.table import table_lines
from interpreter.game.examples import ExampleResult
from interpreter.game.state import position_of


def failure_lines(result: ExampleResult) -> Iterator[str]:
    if result.failure is None:
        return
    yield str(result.failure)
    if result.state:
        yield "      The table:"
        yield from (
            f"        {line}"
            for line in list(table_lines(position_of(result.state).view(None, shown=False))) or ["empty"]
        )
