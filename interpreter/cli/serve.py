"""`run-ruleset serve`"""

import shlex
from pathlib import Path
from urllib.parse import urlsplit

import click
from click.core import ParameterSource

from interpreter.cli.session_flags import with_session
from interpreter.diagnostics import UsageError
from interpreter.display.console import say
from interpreter.game.game import ruleset_of
from interpreter.language.model.declarations import Settings
from interpreter.support.extras import require
from interpreter.tabletop.session import Session

_USUAL_PORT = 8765
_OF_THE_GAME = ("bots", "resume", "seed", "players", "variants", "options")


@click.command("serve")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help=f"Default: {_USUAL_PORT}, or a free one if that is taken.",
)
@click.option("--share", is_flag=True, help="Print a secret link for each person's seat, for watchers, and for you.")
@click.option("--host", metavar="ADDRESS", help="With --share: the address to listen on. Default: this computer only.")
@click.option("--public-url", metavar="URL", help="With --share: the address at which a tunnel offers the table.")
@click.option("--new-links", is_flag=True, help="With --share: make the earlier links stop working.")
@with_session
def command(
    session: Session, allow: tuple[Path, ...], port: int | None, share: bool, host: str | None, public_url: str | None,
    new_links: bool,
) -> None:  # fmt: skip
    """Play in the browser while you edit the rules, or with friends.

    Each time you save the rule file or a sheet, the game is played again under the new rules, as far as it fits.
    Without --share, only this computer can reach the table.
    """
    require("serve", "serve", "starlette", "uvicorn")
    from interpreter.tabletop.web.keeper import Keeper
    from interpreter.tabletop.web.links import Links
    from interpreter.tabletop.web.server import Server, address_of, listen
    from interpreter.tabletop.web.shared_session import SharedSession

    if not share and (host or public_url or new_links):
        raise UsageError("--host, --public-url and --new-links go only with --share, whose links keep strangers out")
    context, ruleset = click.get_current_context(), ruleset_of(session.game)
    typed = {
        x: context.params[x] for x in _OF_THE_GAME if context.get_parameter_source(x) is ParameterSource.COMMANDLINE
    }
    shared = SharedSession(session, allow, Settings() if "resume" in typed else None)
    keeper = Keeper(session.game, repr(typed)) if share else None
    if keeper and keeper.replay:
        game = shared.game_for(ruleset.source, keeper.replay.settings)[0]
        is_usual = game.options == session.game.options
        settings = (
            Settings(keeper.replay.players, game.variants, ruleset.settings.options, edition=keeper.replay.version)
            if is_usual
            else keeper.replay.settings
        )
        game = shared.game_for(ruleset.source, settings)[0]
        shared.session, shared.settings, shared.notes = (
            Session.resumed(game, keeper.replay, keeper.replay.bots),
            settings,
            keeper.notes,
        )
    with listen(_USUAL_PORT if port is None else port, port is None, host) as listener:
        address = _public(public_url) if public_url else address_of(listener)
        links = Links({} if new_links else keeper.keys, address) if keeper else None
        server = Server(shared, listener, links, keeper)
        if keeper and links:
            keeper.keep(shared, links)
            if keeper.last:
                say(f"The command has changed, so this is a new game. The last is kept as {keeper.last}")
            say(f"{session.game.title} is shared. Send each person only their own link.")
            say(*(f"  {who + ':':<10}{link}" for who, link in links.listed(shared.session.humans).items()))
            say(*_advice(host, public_url, len(shared.session.humans)), f"Finished games go in {keeper.games_folder}")
        else:
            say(f"{session.game.title} is at {server.address}")
            server.on_stop = lambda: _keep(shared.session)
        say("Press Ctrl-C to stop.")
        server.serve_forever()


def _public(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.netloc or parts.query or parts.fragment:
        raise UsageError(f'--public-url takes an address such as https://cards.example.org, not "{url}"')
    return url.rstrip("/") + "/"


def _advice(host: str | None, public_url: str | None, humans: int) -> list[str]:
    lines = ["To seat more people, add --bots human."] * (humans < 2)
    if not (host or public_url):
        return [*lines, "These links work only on this computer. Add --host or --public-url for others to reach them."]
    is_encrypted = public_url and public_url.startswith("https:")
    return lines + ["These links are not encrypted: use them only on a network that you trust."] * (not is_encrypted)


def _keep(session: Session) -> None:
    if path := session.keep_if_in_progress():
        again = ["run-ruleset", "serve", str(ruleset_of(session.game).source.path), "--resume", str(path)]
        say(f"\nThe game is kept. To go on: {shlex.join(again)}")
