"""Commands for a message to suggest, made from the running one so that they work when pasted."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from interpreter.analysis.balance.runs.commands import Commands
from interpreter.support.shell import command_line

_OF_THE_GAME = ("file", "players", "variants", "options", "allow", "max_choices", "max_steps", "max_depth")
_NO_BEARING = ("workers", "cluster", "as_json", "watch")
_OF_ONE_RUN = ("seed", "games", "report", "csv", "cards_csv", "replays")


def again(games: int | None) -> str:
    """The running command, with its seed, and without what has no bearing on the figures."""
    always = {"seed": click.get_current_context().params["seed"]} | ({"games": games} if games else {})
    return command_line([*_start(), *words(always, _NO_BEARING)])


def commands(is_one_game: bool = False, seats_bots: bool = True) -> Commands:
    """Unless it `seats_bots` as it is told, the learned bot cannot stand in for them."""
    with_learned = (*_start(), *words({"bots": "learned"}, (*_NO_BEARING, *_OF_ONE_RUN))) if seats_bots else ()
    others = click.get_current_context().params.keys() - _OF_THE_GAME
    return Commands(with_learned, tuple(words({}, others)) if is_one_game else ())


def replay_command(path: Path, allow: Sequence[Path]) -> str:
    folders = (word for folder in allow for word in ("--allow", folder))
    return command_line(["run-ruleset", "replay", as_argument(path), *folders])


def as_argument(path: object) -> str:
    """So that it is not taken for a flag."""
    return "./" * str(path).startswith("-") + str(path)


def _start() -> list[str]:
    return ["run-ruleset", click.get_current_context().info_name or ""]


def words(always: Mapping[str, Any], without: Collection[str], context: click.Context | None = None) -> list[str]:
    """What was typed after the command's name, with some parameters given other values and some left out."""
    context, found = context or click.get_current_context(), list[str]()
    given: dict[str, Any] = {**context.params, **always}
    for parameter in context.command.params:
        name = parameter.name or ""
        is_typed = parameter.expose_value and context.get_parameter_source(name) is ParameterSource.COMMANDLINE
        if name in always or (is_typed and name not in without):
            for value in given[name] if parameter.multiple else [given[name]]:
                if not isinstance(parameter, click.Option):
                    found.append(as_argument(value))
                else:
                    found += parameter.opts[:1] if value is True else [parameter.opts[0], str(value)]
    return found
