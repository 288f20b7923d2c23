"""The flags that `play` and `serve` share, and the session that they make."""

import functools
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import attrs
import click
from click.core import ParameterSource

from interpreter.bots.background import BACKGROUND
from interpreter.cli import flags, typed
from interpreter.diagnostics import RulesError, UsageError
from interpreter.display.console import complain, show_diagnostics
from interpreter.game.game import Game, ruleset_of
from interpreter.game.replays.fitting import fit
from interpreter.game.replays.replays import Replay
from interpreter.language.model.declarations import Settings
from interpreter.language.project.paths import find_rules
from interpreter.limits import Limits
from interpreter.support.shell import command_line
from interpreter.tabletop import old_cache, saved_games
from interpreter.tabletop.session import HUMAN, OPPONENT, Session, one_human, roomier, shortfall

OF_THE_GAME = ("bots", "resume", "seed", "players", "variants", "options")

_IN_A_REPLAY = {"seed": "--seed", "players": "--players", "variants": "--variant", "options": "--set"}
_ONLY_ONCE = ("new_links",)


@attrs.frozen
class Opening:
    """Which game a command was told to set out."""

    file: str
    bots: str | None
    resume: Path | None
    seed: int
    setup: flags.Setup
    context: click.Context

    @property
    def settings(self) -> Settings:
        return Settings(self.setup.players, self.setup.variants, self.setup.options)

    def typed(self, names: Sequence[str]) -> dict[str, Any]:
        given = (name for name in names if self.context.get_parameter_source(name) is ParameterSource.COMMANDLINE)
        return {name: self.context.params[name] for name in given}

    def session(self) -> Session:
        if not self.resume:
            game = self.setup.load(self.file)
            return Session(game, self._seats(game), self.seed)
        for name in self.typed(list(_IN_A_REPLAY)):
            raise UsageError(f"a saved game has its own settings, so {_IN_A_REPLAY[name]} cannot go with --resume")
        replay = self._limited(Replay.read(old_cache.located(self.resume)))
        game, left_out = replay.open(self.file, self.setup.allow)
        has_own_seats = replay.bots and not self.bots
        return self._resumed(game, replay, replay.bots if has_own_seats else self._seats(game), left_out)

    def restarted(self, replay: Replay) -> Session:
        """The game that this same command left on a shared table."""
        replay = self._limited(attrs.evolve(replay, limits=roomier(replay.limits, self.setup.limits)))
        game, left_out = replay.open(self.file, self.setup.allow)
        # If it has the command's options, it goes on following edits to the deck lists that they name.
        asked = attrs.evolve(replay.settings, options=self.setup.options, reads_files=True)
        if asked.options:
            with suppress(RulesError):
                live, live_left_out = fit(ruleset_of(game).source, asked, replay.limits)
                if live.options == game.options and len(live_left_out) == len(left_out):
                    return self._resumed(live, replay, replay.bots, live_left_out, asked)
        return self._resumed(game, replay, replay.bots, left_out)

    def resuming(self, path: Path) -> str:
        """This command, for going on with that saved game."""
        kept = typed.words({}, ("file", *OF_THE_GAME, *_ONLY_ONCE), self.context)
        return command_line(["run-ruleset", self.context.info_name, find_rules(self.file), *kept, "--resume", path])

    def reminder(self, session: Session) -> list[str]:
        """For someone whose last game was cut off with no parting message."""
        last = None if self.resume else saved_games.last_left(session)
        if not (last and last.file):
            return []
        when = time.strftime("%Y-%m-%d at %H:%M", time.localtime(last.file.stat().st_mtime))
        return [f"Your last game, of {when}, is kept. To go on with that one instead: {self.resuming(last.file)}"]

    def _limited(self, replay: Replay) -> Replay:
        typed = self.typed([f"max_{name}" for name in attrs.fields_dict(Limits)])
        limits = attrs.evolve(replay.limits, **{name.removeprefix("max_"): most for name, most in typed.items()})
        return attrs.evolve(replay, limits=limits)

    def _resumed(
        self, game: Game, replay: Replay, seats: Sequence[str], left_out: Sequence[str], asked: Settings | None = None
    ) -> Session:
        show_diagnostics(game.warnings)
        session = Session.resumed(game, replay, seats, left_out, asked)
        changed = "The rules have changed since this game was saved." * (not replay.is_of(game))
        complain(*filter(None, [changed, *session.left_out, shortfall(session)]))
        return session

    def _seats(self, game: Game) -> list[str]:
        text = self.bots or OPPONENT
        seats = flags.bot_names(text, game, HUMAN)
        return seats if "," in text else one_human(game, seats[0])


def with_opening(command: flags.Command) -> flags.Command:
    """Adds FILE and the flags that say who plays what, and passes them as `opening`."""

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
        opening = Opening(file, bots, resume, seed, setup, click.get_current_context())
        with BACKGROUND.stopping():
            command(opening=opening, **rest)

    return wrapped
