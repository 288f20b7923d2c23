"""The files that commands write: reports, spreadsheets, PDFs and replays."""

import os
import shlex
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from interpreter.analysis.balance.samples import Sample
from interpreter.cli.flags import Command
from interpreter.diagnostics import UsageError
from interpreter.display.console import complain
from interpreter.game.game import Game, ruleset_of
from interpreter.support import extras
from interpreter.support.files import is_same_file, write_atomically

_KINDS = {"tie": "a tie", "unfinished": "an unfinished game", "failure": "that game"}


def output(flag: str, help: str, suffix: str) -> Callable[[Command], Command]:
    """A file to write. It is checked at once, so that a mistake costs neither them nor a rule file."""

    def checked(context: click.Context, parameter: click.Parameter, path: Path | None) -> Path | None:
        if path and path.suffix.lower() != suffix:
            raise UsageError(f'{flag} takes a file whose name ends in {suffix}, not "{path}"')
        if path and not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
            raise UsageError(f'"{path}" cannot be written: "{path.parent}" is not a folder that you can write in')
        if path and suffix == ".html":
            extras.require("report", flag, "jinja2")
        return path

    kind = click.Path(dir_okay=False, writable=True, readable=False, path_type=Path)
    return click.option(flag, type=kind, metavar=f"FILE{suffix}", callback=checked, help=help)


def report(more: str = "") -> Callable[[Command], Command]:
    return output("--report", f"Write a page with the findings and charts. {more}", ".html")


def save_report(path: Path, page: bytes) -> None:
    write_atomically(path, page)
    complain(f"The report is in {path}")


def command_again(games: int | None) -> str:
    """The running command, with its seed, and without what has no bearing on the figures."""
    return shlex.join(
        _typed({"seed": click.get_current_context().params["seed"]} | ({"games": games} if games else {}), ())
    )


def command_typed() -> tuple[str, ...]:
    """The running command, without the files that it writes, its seed and its number of games."""
    return tuple(_typed({}, ("seed", "games", "report", "csv", "cards_csv", "replays", "watch")))


def _typed(always: Mapping[str, Any], without: Sequence[str]) -> list[str]:
    context = click.get_current_context()
    given: dict[str, Any] = {**context.params, **always}
    words = ["run-ruleset", context.info_name or ""]
    for parameter in context.command.params:
        name = parameter.name or ""
        is_typed = context.get_parameter_source(name) is ParameterSource.COMMANDLINE
        if name in always or (is_typed and name not in ("workers", "cluster", "as_json", *without)):
            flag = parameter.opts[:1] if isinstance(parameter, click.Option) else []
            for value in given[name] if parameter.multiple else [given[name]]:
                words += flag if value is True else [*flag, str(value)]
    return words


def keep_apart(outputs: Sequence[Path | None], *games: Game, also_read: Sequence[Path] = ()) -> None:
    read = [*(path for game in games for path in ruleset_of(game).files), *also_read]
    taken = dict.fromkeys(read, "the game reads it")
    for path in filter(None, outputs):
        for other, reason in taken.items():
            if is_same_file(path, other):
                raise UsageError(f'"{path}" will not be written over, since {reason}')
        taken[path] = "it is named twice"


replays = click.option(
    "--replays",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    metavar="FOLDER",
    help="Where to save a replay of a tie, an unfinished game and each failure. Default: your cache.",
)


def show_samples(samples: Sequence[Sample]) -> None:
    for sample in samples:
        if sample.failure:
            complain(str(sample.failure))
        if sample.replay:
            complain(f"To see {_KINDS[sample.kind]}: run-ruleset replay {shlex.quote(str(sample.replay))}")
        else:
            complain(
                f"To see {_KINDS[sample.kind]}, run the file with --bots {','.join(sample.bots)} --seed {sample.seed}"
            )
