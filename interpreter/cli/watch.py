"""`--watch`, which runs a command again whenever one of its files is saved."""

import functools
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from interpreter.cli import flags
from interpreter.cli.errors import INTERRUPTED, errors_shown
from interpreter.display.console import complain
from interpreter.language.project.loader import read_source
from interpreter.language.project.paths import find_rules, resolved
from interpreter.support import file_watch


def watchable(command: flags.Command) -> flags.Command:
    """Goes under `with_setup`, on a command that takes `file` or `files`."""

    @click.option("--watch", is_flag=True, help="Run again whenever the rules or a sheet are saved, until Ctrl-C.")
    @functools.wraps(command)
    def wrapped(watch: bool, **arguments: Any) -> None:
        if not watch:
            return command(**arguments)
        mains = [find_rules(name) for name in arguments.get("files") or [arguments["file"]]]
        for _ in file_watch.saves(lambda: _files(mains, arguments["setup"]), at_once=True):
            try:
                with errors_shown():
                    command(**arguments)
            except SystemExit as ending:
                if ending.code == INTERRUPTED:
                    raise
            sys.stdout.flush()
            complain(f"---- {time.strftime('%H:%M:%S')} Waiting for a save. Ctrl-C ends.")
        return None

    return wrapped


def _files(mains: Sequence[Path], setup: flags.Setup) -> Iterator[Path]:
    """Found without loading the game, since it may have errors, and those may be in any of them."""
    from interpreter.language.sheets.sheet_reader import SUFFIXES

    values = [item for value in setup.options.values() for item in (value, *value.split(","))]
    lists = [Path(value.strip()) for value in values if Path(value.strip()).suffix.lower() in SUFFIXES]
    for main in mains:
        yield main
        yield from read_source(main, allow=setup.allow).paths
        yield from (resolved(folder / each) for each in lists for folder in (Path(), main.parent))
