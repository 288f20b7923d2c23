"""`run-ruleset play`"""

from pathlib import Path

import click

from interpreter.cli import flags
from interpreter.cli.session_flags import with_session
from interpreter.tabletop.session import Session
from interpreter.tabletop.terminal import Terminal


@click.command("play")
@flags.detail
@with_session
def command(session: Session, allow: tuple[Path, ...], detail: bool) -> None:
    """Play a game in the terminal.

    Type a choice's letter or its label. "help" lists the rest: card, undo, hint, save, quit.

    \b
    run-ruleset play carrion.rules                  you against a bot
    run-ruleset play carrion.rules --bots human     people who share the keyboard
    """
    Terminal(session, detail).play()
