"""`run-ruleset new`"""

import re
from pathlib import Path

import click

from interpreter.cli.typed import as_argument
from interpreter.diagnostics import UsageError
from interpreter.display.console import say
from interpreter.language.project.paths import RULES_SUFFIX, find_rules
from interpreter.support import folders
from interpreter.support.files import write_new
from interpreter.support.shell import command_line
from interpreter.support.text_encodings import decode

_TEMPLATE = "starter"


@click.command("new")
@click.argument("name")
@click.option("--from", "model", metavar="RULESET", help='Start from a copy of this game; "list" shows them.')
def command(name: str, model: str | None) -> None:
    """Start a game of your own, as NAME.rules.

    Without --from it is a small game that runs as it is. No file is ever overwritten.
    """
    target = Path(name if name.endswith(RULES_SUFFIX) else name + RULES_SUFFIX)
    if target.name == RULES_SUFFIX or not target.name.isprintable() or set(target.stem) & set('"\\{}'):
        raise UsageError(f'"{name}" cannot be the name of a game; use letters, digits and dashes')
    source = find_rules(model) if model else folders.shipped("rulesets") / f"{_TEMPLATE}{RULES_SUFFIX}"
    files = {target: source}
    folder, own_folder = source.with_suffix(""), target.with_suffix("")
    files |= {own_folder / path.relative_to(folder): path for path in sorted(folder.rglob("*")) if path.is_file()}
    for path in files:
        if path.exists() or path.is_symlink():
            raise UsageError(f'"{path}" is already there; choose another name')
    contents = {path: original.read_bytes() for path, original in files.items()}
    for path, original in files.items():
        if path.suffix == RULES_SUFFIX:
            text = decode(contents[path], str(original)).replace(f'"{folder.name}/', f'"{own_folder.name}/')
            contents[path] = (text if model else _retitled(text, target.stem)).encode()
    write_new(contents)
    say(*(f"Wrote {path}" for path in files), f"Play it with: {command_line(['run-ruleset', as_argument(target)])}")


def _retitled(text: str, stem: str) -> str:
    title = re.sub(r"[-_\s]+", " ", stem).strip()
    return re.sub(r'^game ".*"', lambda _: f'game "{title[:1].upper()}{title[1:]}"', text, count=1, flags=re.MULTILINE)
