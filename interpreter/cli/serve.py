"""`run-ruleset serve`"""

from contextlib import ExitStack, closing, nullcontext, suppress
from urllib.parse import urlsplit

import click

from interpreter.cli import flags
from interpreter.cli.session_flags import OF_THE_GAME, Opening, with_opening
from interpreter.diagnostics import UsageError
from interpreter.display.console import say
from interpreter.language.project.paths import find_rules
from interpreter.support.extras import require
from interpreter.tabletop.web.shared_session import SharedSession

_USUAL_PORT = 8765
_LINKS_NEED_IT = (
    "the links that you have sent need it, so stop that program, or name another with --port and send new ones"
)


@click.command("serve")
@flags.number(
    "--port",
    f"Default: the one that this table had before; at first {_USUAL_PORT}, or a free one.",
    least=0,
    most=65535,
)
@click.option("--share", is_flag=True, help="Print a secret link for each person's seat, for watchers, and for you.")
@click.option("--host", metavar="ADDRESS", help="With --share: the address to listen on. Default: this computer only.")
@click.option("--public-url", metavar="URL", help="With --share: the address at which a tunnel offers the table.")
@click.option("--new-links", is_flag=True, help="With --share: make the earlier links stop working.")
@with_opening
def command(
    opening: Opening, port: int | None, share: bool, host: str | None, public_url: str | None, new_links: bool
) -> None:
    """Play in the browser while you edit the rules, or with friends.

    Each time you save the rule file or a sheet, the game is played again under the new rules, as far as it fits.
    Without --share, only this computer can reach the table.
    """
    require("serve", "serve", "starlette", "uvicorn")
    from interpreter.tabletop.web.keeper import Keeper
    from interpreter.tabletop.web.links import Links
    from interpreter.tabletop.web.server import Server, address_of, listen

    if not share and (host or public_url or new_links):
        raise UsageError("--host, --public-url and --new-links go only with --share, whose links keep strangers out")
    address = _public(public_url) if public_url else None
    typed = repr(opening.typed(OF_THE_GAME)) if share else None
    with ExitStack() as held:
        keeper = None
        with nullcontext() if share else suppress(UsageError):  # one's own table loses only its key by that
            keeper = held.enter_context(closing(Keeper(find_rules(opening.file), typed, port)))
        record, last_port = (keeper.record, keeper.port) if keeper else (None, None)
        session = opening.restarted(record.replay) if record else opening.session()
        shared = SharedSession(session, opening.setup.allow, opening.settings, record)
        is_bound = share and port is None and last_port is not None and not new_links
        wanted = (last_port or _USUAL_PORT) if port is None else port
        listener = held.enter_context(listen(wanted, port is None and not is_bound, host, _LINKS_NEED_IT * is_bound))
        links = Links(keeper.keys if keeper and not new_links else {}, address or address_of(listener))
        shared.links = (lambda: links.listed(shared.session.people)) if share else None
        server = Server(shared, listener, links, keeper)
        if keeper:
            keeper.restore(shared)
            keeper.port = listener.getsockname()[1]
            keeper.keep(shared, links)
        if keeper and shared.links:
            if keeper.last:
                game = "the game that it had before" if record else "a new game"
                say(f"The command has changed, so this is {game}. The last command still goes on with its own game.")
            say(f"{session.game.title} is shared. Send each person only their own link.")
            say(*(f"  {who + ':':<10}{link}" for who, link in shared.links().items()))
            say(*[f"Point your tunnel at {address_of(listener)}"] * bool(public_url))
            say(*_advice(host, public_url, len(session.people)), f"Finished games go in {keeper.games_folder}")
        else:
            say(f"{session.game.title} is at {links.own}")
            server.on_stop = lambda: _part(shared, opening)
        if not (record or (keeper and keeper.last)):
            say(*opening.reminder(session))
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


def _part(shared: SharedSession, opening: Opening) -> None:
    if path := shared.kept_in_progress():
        say(f"\nThe game is kept. To go on: {opening.resuming(path)}")
