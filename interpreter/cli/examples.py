"""`run-ruleset test`"""

from typing import Any

import click

from interpreter.cli import flags
from interpreter.cli.watch import watchable
from interpreter.diagnostics import RulesError
from interpreter.display.console import BAD_RULES, complain, say, say_json, show_diagnostics
from interpreter.display.example_failures import failure_lines
from interpreter.engine.machine.runtime import ENGINE
from interpreter.game.examples import Trial, run_examples
from interpreter.language.checker.context import counted


@click.command("test")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@flags.with_setup
@watchable
@flags.as_json
def command(files: tuple[str, ...], setup: flags.Setup, as_json: bool) -> None:
    """Run the examples in rule files."""
    ENGINE.never_wait()
    trials: list[Trial] = []
    all_loaded = True
    for file in files:
        try:
            game = setup.load(file)
        except RulesError as error:
            show_diagnostics(error.diagnostics)
            all_loaded = False
            continue
        before = len(trials)
        for trial in run_examples(game):
            trials.append(trial)
            if not as_json:
                say(f"{'FAILED' if trial.failure else 'ok    '}  {trial.title}")
                complain(*failure_lines(trial))
        count, failed = len(trials) - before, sum(trial.failure is not None for trial in trials[before:])
        if not as_json:
            say(f"{file}: {counted(count, 'example')}, {count - failed} passed, {failed} failed")
    failed = sum(trial.failure is not None for trial in trials)
    if as_json:
        say_json({"passed": len(trials) - failed, "failed": failed, "examples": [_as_json(trial) for trial in trials]})
    if failed or not all_loaded:
        raise SystemExit(BAD_RULES)


def _as_json(trial: Trial) -> dict[str, Any]:
    span, failure = trial.failure.span if trial.failure else trial.span, trial.failure
    return {
        "title": trial.title,
        "passed": not failure,
        "file": span.file,
        "line": span.line,
        "message": failure and failure.message,
    }
