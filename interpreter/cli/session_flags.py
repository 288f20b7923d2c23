"""The flags that `play` and `serve` share, and the session that they make."""

import functools
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from interpreter.bots.background import BACKGROUND
from interpreter.cli import flags
from interpreter.diagnostics import UsageError
from interpreter.display.console import complain
from interpreter.game.game import Game
from interpreter.game.replays import Replay
from interpreter.tabletop.session import HUMAN, OPPONENT, Session, one_human, shortfall, warm_up

_IN_A_REPLAY = {"seed": "--seed", "players": "--players", "variants": "--variant", "options": "--set"}


def with_session(command: flags.Command) -> flags.Command:
    """Adds FILE and the flags that say who plays what. Passes `session`, and `allow`, the folders it may read."""

    @click.argument("file")
    @click.option(
        "--bots",
        metavar="NAME,…",
        help=f'"{HUMAN}" or a bot for each seat. One bot\'s name is for all seats but the first, and "{HUMAN}" alone '
        f"is for all. Default: {OPPONENT}.",
    )
    @click.option("--resume", type=click.Path(path_type=Path), metavar="SAVED", help="Go on with a saved game.")
    @flags.retrain
    @flags.seed
    @flags.with_setup
    @functools.wraps(command)
    def wrapped(file: str, bots: str | None, resume: Path | None, seed: int, setup: flags.Setup, **rest: Any) -> None:
        replay = _replay(resume) if resume else None
        game = replay.load(file, setup.allow) if replay else setup.load(file)
        seats = replay.bots if replay and replay.bots and not bots else _seats(bots or OPPONENT, game)
        warm_up()
        if rest.pop("retrain"):
            BACKGROUND.start(game, retrain=True)
        session = Session.resumed(game, replay, seats) if replay else Session(game, seats, seed)
        if replay and not replay.is_of(game):
            complain(f"The rules have changed since this game was saved. {shortfall(session)}".strip())
        elif session.script:
            complain(shortfall(session))
        with BACKGROUND.stopping():
            command(session=session, allow=setup.allow, **rest)

    return wrapped


def _replay(path: Path) -> Replay:
    for name, flag in _IN_A_REPLAY.items():
        if click.get_current_context().get_parameter_source(name) == ParameterSource.COMMANDLINE:
            raise UsageError(f"a saved game has its own settings, so {flag} cannot go with --resume")
    return Replay.read(path)


def _seats(text: str, game: Game) -> list[str]:
    return flags.bot_names(text, game, HUMAN) if "," in text else one_human(game, text.strip())
