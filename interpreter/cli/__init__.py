"""The `run-ruleset` command. Each subcommand is imported only when it is asked for, so that `check` starts at once."""

import atexit
import gc
import importlib
import io
import os
import re
import sys
import threading
from typing import Any

import click

from interpreter.cli.errors import INTERRUPTED, errors_shown
from interpreter.diagnostics import UsageError, did_you_mean, printable
from interpreter.display.console import complain
from interpreter.tabletop import old_cache

# Each module has a click command named `command`.
_COMMANDS = {
    "run": "run",
    "new": "new",
    "list": "listing",
    "review": "review",
    "check": "check",
    "test": "examples",
    "fuzz": "fuzz",
    "replay": "replay",
    "simulate": "simulate",
    "compare": "compare",
    "cards": "cards",
    "tournament": "tournament",
    "tune": "tune",
    "train": "train",
    "print": "printing",
    "play": "play",
    "serve": "serve",
    "format": "formatting",
    "lsp": "lsp",
}


def _idle(flag: str, of: Any) -> click.Option:
    def note(ctx: click.Context, _: click.Parameter, given: object) -> None:
        if given is not None:
            complain(f'note: {flag} makes no difference to "{ctx.command.name}"')

    return click.Option([flag], type=of, hidden=True, expose_value=False, callback=note)


def _is_meant_as_command(first: str, *rest: str) -> bool:
    """A word that names no game, and has a file after it."""
    from interpreter.language.project.paths import RULES_SUFFIX, find_rules

    has_file = rest and (not rest[0].startswith("-") or any(word.endswith(RULES_SUFFIX) for word in rest))
    if not has_file or not re.fullmatch(r"[^\W\d][\w-]*", first):
        return False
    try:
        find_rules(first)
    except UsageError:
        return True
    return False


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{_COMMANDS[cmd_name]}").command
        taken = {flag for parameter in command.params for flag in parameter.opts}
        if "--variant" in taken:  # so that one line of shared flags serves every command that loads rules
            from interpreter.cli.flags import whole_number

            shared = {"--seed": whole_number(), "--bots": click.STRING, "--workers": whole_number(1)}
            command.params += [_idle(flag, of) for flag, of in shared.items() if flag not in taken]
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="replace")
        if args and args[0] not in (*_COMMANDS, "--help", "-h", "--version"):
            if _is_meant_as_command(*args):
                hint = did_you_mean(args[0], _COMMANDS) or f"the commands are {', '.join(_COMMANDS)}"
                ctx.fail(f'there is no command called "{args[0]}"; {hint}')
            args = ["run", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with errors_shown():
                return super().invoke(ctx)
        except click.UsageError as error:  # it may quote a file's name
            raise click.UsageError(printable(error.format_message()), error.ctx) from None


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]}, subcommand_metavar="FILE | COMMAND ..."
)
@click.version_option(package_name="run-ruleset")
def main() -> None:
    """Plays, tests and measures card games that are written as rule files.

    \b
    run-ruleset carrion.rules     plays one game between bots, and tells it
    run-ruleset new mygame        starts a game of your own
    run-ruleset review FILE       says what to change in it
    run-ruleset COMMAND --help    explains a command

    FILE is a path, or the name of a ruleset that comes with the program. The exit status is 0 if all is well, 1 if the
    rules are at fault, and 2 if the call is.
    """
    old_cache.bring_over()


def start() -> None:
    """The program itself. Loading rules makes many objects and little garbage, so the collector is told to wait."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # closed by whoever started us
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
    gc.freeze()
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    try:
        main(prog_name="run-ruleset")
    except SystemExit as end:
        if end.code == INTERRUPTED and threading.active_count() > 1:
            # Python would wait for each thread's game, which compiled code cannot leave half way.
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(INTERRUPTED)
        raise
