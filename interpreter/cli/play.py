"""`run-ruleset play`"""

import click

from interpreter.cli import flags
from interpreter.cli.session_flags import Opening, with_opening
from interpreter.display.console import complain
from interpreter.tabletop.terminal import Terminal


@click.command("play")
@flags.detail
@with_opening
def command(opening: Opening, detail: bool) -> None:
    """Play a game in the terminal.

    Type a choice's letter or its label. "help" lists the rest: card, undo, hint, save, quit.

    \b
    run-ruleset play carrion.rules                  you against a bot
    run-ruleset play carrion.rules --bots human     people who share the keyboard
    """
    session = opening.session()
    complain(*opening.reminder(session))
    Terminal(session, opening.resuming, detail).play(is_resumed=bool(opening.resume))
