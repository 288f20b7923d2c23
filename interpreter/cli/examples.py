"""`run-ruleset test`"""

from typing import Any

import click

from interpreter.cli import flags
from interpreter.cli.errors import BAD_RULES
from interpreter.cli.watch import watchable
from interpreter.diagnostics import RulesError
from interpreter.display.console import complain, say, say_json, show_diagnostics
from interpreter.display.example_failures import failure_lines
from interpreter.game.examples import ExampleResult, run_examples
from interpreter.support.english import counted


@click.command("test")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@flags.with_setup
@watchable
@flags.as_json
def command(files: tuple[str, ...], setup: flags.Setup, as_json: bool) -> None:
    """Run the examples in rule files."""
    results: list[dict[str, Any]] = []  # not the results themselves, each of which holds a whole game
    all_loaded = True
    for file in files:
        try:
            game = setup.load(file)
        except RulesError as error:
            show_diagnostics(error.diagnostics)
            all_loaded = False
            continue
        before = len(results)
        for result in run_examples(game):
            results.append(_as_json(result))
            if not as_json:
                say(f"{'FAILED' if result.failure else 'ok    '}  {result.title}")
                complain(*failure_lines(result))
        count, failed = len(results) - before, sum(not result["passed"] for result in results[before:])
        if not as_json:
            say(f"{file}: {counted(count, 'example')}, {count - failed} passed, {failed} failed")
    failed = sum(not result["passed"] for result in results)
    if as_json:
        say_json({"passed": len(results) - failed, "failed": failed, "examples": results})
    if failed or not all_loaded:
        raise SystemExit(BAD_RULES)


def _as_json(result: ExampleResult) -> dict[str, Any]:
    span, failure = result.failure.span if result.failure else result.span, result.failure
    return {
        "title": result.title,
        "passed": not failure,
        "file": span.file,
        "line": span.line,
        "message": failure and failure.message,
    }
