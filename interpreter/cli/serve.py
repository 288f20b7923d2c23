"""`run-ruleset serve`"""

from pathlib import Path

import click

from interpreter.cli.session_flags import with_session
from interpreter.display.console import say
from interpreter.support.extras import require
from interpreter.tabletop.session import Session

_USUAL_PORT = 8765


@click.command("serve")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help=f"Default: {_USUAL_PORT}, or a free one if that is taken.",
)
@with_session
def command(session: Session, allow: tuple[Path, ...], port: int | None) -> None:
    """Play in the browser while you edit the rules.

    Each time you save the rule file or a sheet, the game is played again under the new rules, as far as it fits. Only
    this computer can reach the table.
    """
    require("serve", "serve", "starlette", "uvicorn")
    from interpreter.tabletop.web.server import Server, listen
    from interpreter.tabletop.web.shared_session import SharedSession

    with listen(_USUAL_PORT if port is None else port, or_any=port is None) as listener:
        server = Server(SharedSession(session, allow), listener)
        say(f"{session.game.title} is at {server.address}", "Press Ctrl-C to stop.")
        server.serve_forever()
