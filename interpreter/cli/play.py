"""`run-ruleset play`"""

from pathlib import Path

import click

from interpreter.cli.keyboard import Keyboard
from interpreter.cli.seating import with_sitting
from interpreter.sitting.sitting import Sitting


@click.command("play")
@with_sitting
def command(sitting: Sitting, allow: tuple[Path, ...]) -> None:
    """Play a game in the terminal.

    Type a choice's letter or its label. "help" lists the rest: card, undo, hint, save, quit.

    \b
    run-ruleset play carrion.rules                  you against a bot
    run-ruleset play carrion.rules --bots human     people who share the keyboard
    """
    Keyboard(sitting).play()
