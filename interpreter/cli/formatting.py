"""`run-ruleset format`"""

import os
from pathlib import Path

import click

from interpreter import limits
from interpreter.cli.errors import BAD_CALL, BAD_RULES
from interpreter.diagnostics import RulesError, UsageError
from interpreter.display.console import complain, say, show_diagnostics
from interpreter.language.project.dependents import NearbyFiles
from interpreter.language.project.formatter import format_in_game
from interpreter.language.project.paths import find_rules, resolved
from interpreter.support.files import write_atomically
from interpreter.support.text_encodings import decode, encode_like


@click.command("format")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--check", is_flag=True, help="Change nothing, and fail if a file is not tidy.")
def command(files: tuple[str, ...], check: bool) -> None:
    """Tidy the indentation and tables of rule files."""
    status = 0
    for file in files:
        try:
            if _tidy(file, check):
                say(f"{file}: already tidy")
            else:
                say(f"{file}: {'not tidy' if check else 'tidied'}")
                status = max(status, BAD_RULES if check else 0)
        except RulesError as error:
            show_diagnostics(error.diagnostics)
            say(f"{file}: left as it is, because of its errors")
            status = max(status, BAD_RULES)
        except UsageError as error:
            complain(f"error: {error}")
            status = BAD_CALL
    if status:
        raise SystemExit(status)


def _tidy(file: str, only_check: bool) -> bool:
    """Whether it was tidy already."""
    path = find_rules(file)
    _refuse_if_large(path, path.stat().st_size, "is")
    data = path.read_bytes()
    text = decode(data, str(path))
    tidy = format_in_game(text, str(path), resolved(path), NearbyFiles({}))
    if tidy == text or only_check:
        return tidy == text
    if path.parent != Path(file).parent:
        raise UsageError(f'"{file}" comes with the program; to change it all the same, give its path, "{path}"')
    if not os.access(path, os.W_OK):
        raise UsageError(f'"{path}" is read-only')
    written = encode_like(tidy, data)
    _refuse_if_large(path, len(written), "would become")
    write_atomically(path, written)
    return False


def _refuse_if_large(path: Path, size: int, verb: str) -> None:
    if size > limits.RULE_FILE_BYTES:
        raise UsageError(f'"{path}" {verb} larger than {limits.RULE_FILE_BYTES:,} bytes; move long tables to sheets')
