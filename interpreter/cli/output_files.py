"""The files that commands write: reports, spreadsheets, PDFs and replays."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

import attrs
import click

from interpreter.analysis.balance.runs.samples import Sample
from interpreter.analysis.reports.own_files import is_report
from interpreter.cli.flags import Command
from interpreter.cli.typed import replay_command
from interpreter.diagnostics import UsageError
from interpreter.display.console import complain
from interpreter.game.game import Game, ruleset_of
from interpreter.support.files import free_name, is_same_file, may_replace, refuse_to_replace, write_atomically

_KINDS = {"tie": "a tie", "unfinished": "an unfinished game", "failure": "that game"}


@attrs.frozen
class Output:
    """A file that a flag named."""

    path: Path
    flag: str
    is_own: Callable[[bytes], bool]  # tells an earlier output of the same kind, which alone may be replaced

    def __str__(self) -> str:
        return str(self.path)

    def write(self, data: bytes) -> Path:
        """If something else was put there while the work went on, both are kept."""
        path = self.path if may_replace(self.path, self.is_own) else free_name(self.path)
        if path != self.path:
            complain(f'"{self.path}" has changed since this command began, so "{path}" is written instead.')
        write_atomically(path, data)
        return path


def output(flag: str, help: str, suffix: str, is_own: Callable[[bytes], bool]) -> Callable[[Command], Command]:
    """Passes an `Output`, for `check` to look at before the work starts."""

    def checked(context: click.Context, parameter: click.Parameter, path: Path | None) -> Output | None:
        if path is None:
            return None
        check_name(flag, path, suffix)
        return Output(path, flag, is_own)

    kind = click.Path(dir_okay=False, writable=True, readable=False, path_type=Path)
    return click.option(flag, type=kind, metavar=f"FILE{suffix}", callback=checked, help=help)


def check_name(flag: str, path: Path, suffix: str) -> None:
    if path.suffix.lower() != suffix:
        raise UsageError(f'{flag} takes a file whose name ends in {suffix}, not "{path}"')
    if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise UsageError(f'"{path}" cannot be written: "{path.parent}" is not a folder that you can write in')


def table(flag: str, what: str, is_own: Callable[[bytes], bool]) -> Callable[[Command], Command]:
    return output(flag, f"Write {what} for a spreadsheet.", ".csv", is_own)


def report(more: str = "") -> Callable[[Command], Command]:
    return output("--report", f"Write a page with the findings and charts. {more}", ".html", is_report)


def save_report(report: Output, page: bytes) -> None:
    complain(f"The report is in {report.write(page)}")


def check(outputs: Sequence[Output | None], *games: Game) -> None:
    keep_apart([each.path for each in outputs if each], *games)
    for each in filter(None, outputs):
        refuse_to_replace(each.path, each.is_own, each.flag)


def keep_apart(outputs: Sequence[Path], *games: Game, also_read: Sequence[Path] = ()) -> None:
    read = [*(path for game in games for path in ruleset_of(game).files), *also_read]
    taken = dict.fromkeys(read, "the game reads it")
    for path in outputs:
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


def show_samples(samples: Sequence[Sample], allow: Sequence[Path]) -> None:
    for sample in samples:
        if sample.failure:
            complain(str(sample.failure))
        if sample.replay:
            complain(f"To see {_KINDS[sample.kind]}: {replay_command(sample.replay, allow)}")
        else:
            complain(f"To see {_KINDS[sample.kind]}, run this again with --replays and a folder to save it in.")
