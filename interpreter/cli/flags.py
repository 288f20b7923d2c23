"""The flags that several commands share."""

import functools
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import attrs
import click

from interpreter.diagnostics import UsageError
from interpreter.display.console import show_diagnostics
from interpreter.game.game import Game, load
from interpreter.game.seeds import fresh_seed
from interpreter.limits import LARGEST_NUMBER, Limits

Command = Callable[..., None]

_DEFAULTS = Limits()


@attrs.frozen
class Setup:
    """How a command was told to load its rule files."""

    players: int | None
    variants: tuple[str, ...]
    options: dict[str, str]
    limits: Limits
    allow: tuple[Path, ...]

    def load(self, file: str, warns: bool = True) -> Game:
        game = load(file, **attrs.asdict(self, recurse=False))
        if warns:
            warn_of(game)
        return game


def warn_of(*games: Game) -> None:
    """What several of them have is shown once."""
    found = {(each.file, each.line, each.column, each.message): each for game in games for each in game.warnings}
    show_diagnostics(list(found.values()))


class _WholeNumber(click.types.IntParamType):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if isinstance(value, str) and re.fullmatch(r"[+-]?[1-9][0-9]{0,2}(,[0-9]{3})+", value.strip()):
            value = value.replace(",", "")
        elif isinstance(value, str) and not re.fullmatch(r"[+-]?\d+(_\d+)*", value.strip()):
            self.fail(f'"{value}" is not a whole number; write it as in 10000 or 10,000', param, ctx)
        return super().convert(value, param, ctx)


class _WholeNumberInRange(click.IntRange, _WholeNumber):
    pass


def whole_number(least: int | None = None, most: int | None = None) -> click.types.IntParamType:
    """It takes 10,000 and 10_000 too, but not 10.000 or 1,5, which may be fractions."""
    return _WholeNumber() if least is None and most is None else _WholeNumberInRange(least, most)


def number(
    flag: str, help: str, least: int | None = None, most: int | None = None, default: int | None = None
) -> Callable[[Command], Command]:
    help = f"{help} Default: {default:,}." if default else help
    return click.option(flag, type=whole_number(least, most), default=default, metavar="N", help=help)


def with_setup(command: Command) -> Command:
    """Adds the flags that make up a `Setup`, and passes it as `setup`."""

    @number("--players", "How many play. Default: the fewest that the game allows.")
    @click.option("--variant", "variants", multiple=True, metavar="NAME", help="Turn a variant on. May be repeated.")
    @click.option(
        "--set",
        "options",
        multiple=True,
        metavar="OPTION=VALUE",
        help='Set an option; "list FILE" shows them. For one value a seat, put commas between. '
        'Or change a cell, as in "Sun Eater.cost=7". May be repeated.',
    )
    @allow
    @number("--max-choices", "Choices after which a game is unfinished.", 1, LARGEST_NUMBER, _DEFAULTS.choices)
    @number("--max-steps", "Steps allowed between two choices.", 1, LARGEST_NUMBER, _DEFAULTS.steps)
    @number("--max-depth", "How deep rules may run inside each other.", 1, LARGEST_NUMBER, _DEFAULTS.depth)
    @functools.wraps(command)
    def wrapped(
        players: int | None, variants: tuple[str, ...], options: tuple[str, ...], allow: tuple[Path, ...], **rest: Any
    ) -> None:
        limits = Limits(rest.pop("max_steps"), rest.pop("max_depth"), rest.pop("max_choices"))
        command(setup=Setup(players, variants, dict(map(assignment, options)), limits, allow), **rest)

    return wrapped


def assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise UsageError(f'--set takes OPTION=VALUE, with no spaces, as in --set hand_size=5; "{text}" has no "="')
    return name.strip(), value


def bot_names(text: str, game: Game, person: str | None = None) -> list[str]:
    """One name for each seat. `person` is a name that needs no bot."""
    from interpreter.bots.names import check_name

    names = [name.strip() for name in text.split(",")]
    if len(names) not in (1, game.players):
        raise UsageError(f"--bots takes one name for all seats, or one for each of the {game.players}")
    for name in names:
        if name != person:
            check_name(game, name)
    return names * (game.players // len(names))


seed = click.option(
    "--seed",
    type=whole_number(),
    default=fresh_seed,
    metavar="N",
    help="The same seed gives the same games. Default: a new one.",
)
allow = click.option(
    "--allow",
    multiple=True,
    metavar="FOLDER",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Let the rules read files in this folder too.",
)
detail = click.option(
    "--detail", is_flag=True, help="Tell every move and every change to a track, as the rules make them."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
retrain = click.option("--retrain", is_flag=True, hidden=True, expose_value=False)  # every training does that
workers = number("--workers", "Cores to use. Default: all.", least=1, most=1024)


def bots(default: str) -> Callable[[Command], Command]:
    return click.option(
        "--bots", default=default, metavar="NAME,…", help=f"One bot for all seats, or one a seat. Default: {default}."
    )
