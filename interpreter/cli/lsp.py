"""`run-ruleset lsp`"""

from pathlib import Path

import click

from interpreter.cli import flags
from interpreter.support import extras


@click.command("lsp")
@flags.allow
def command(allow: tuple[Path, ...]) -> None:
    """Be an editor's language server, on standard input and output."""
    extras.require("lsp", "the language server", "pygls")
    from interpreter.lsp.server import serve

    serve(allow)
