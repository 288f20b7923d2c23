"""`run-ruleset check`"""

from typing import Any

import click

from interpreter.cli import flags
from interpreter.cli.errors import BAD_RULES
from interpreter.cli.watch import watchable
from interpreter.diagnostics import Diagnostic, RulesError
from interpreter.display.console import say, say_json, show_diagnostics
from interpreter.support.english import counted


@click.command("check")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@flags.with_setup
@watchable
@flags.as_json
def command(files: tuple[str, ...], setup: flags.Setup, as_json: bool) -> None:
    """Report every error and warning in rule files."""
    found: list[Diagnostic] = []
    for file in files:
        try:
            diagnostics = setup.load(file, warns=False).warnings
        except RulesError as error:
            diagnostics = error.diagnostics
        found += diagnostics
        if not as_json:
            show_diagnostics(diagnostics)
            say(f"{file}: {_summary(diagnostics)}")
    if as_json:
        say_json({"diagnostics": [_as_json(each) for each in found]})
    if any(each.severity == "error" for each in found):
        raise SystemExit(BAD_RULES)


def _summary(diagnostics: tuple[Diagnostic, ...]) -> str:
    severities = [each.severity for each in diagnostics]
    return ", ".join(counted(severities.count(each), each) for each in sorted(set(severities))) or "all is well"


def _as_json(diagnostic: Diagnostic) -> dict[str, Any]:
    return {name: getattr(diagnostic, name) for name in ("file", "line", "column", "severity", "id", "message", "hint")}
