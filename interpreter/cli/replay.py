"""`run-ruleset replay`"""

from collections.abc import Callable, Sequence
from pathlib import Path

import click

from interpreter.cli import flags
from interpreter.cli.errors import BAD_RULES
from interpreter.cli.typed import replay_command
from interpreter.display import story
from interpreter.display.console import complain, say, say_all, say_json, show_diagnostics
from interpreter.display.table import table_lines
from interpreter.game.game import ruleset_of
from interpreter.game.replays.example_export import as_example
from interpreter.game.replays.fitting import ANOTHER_GAME
from interpreter.game.replays.replays import Playback, Replay, is_replay
from interpreter.game.state import RuleFailure, fault_of, position_of
from interpreter.tabletop import old_cache


@click.command("replay")
@click.argument("file", metavar="REPLAY", type=click.Path(path_type=Path))
@flags.number("--seat", "Show only what this seat saw.")
@click.option("--rules", metavar="FILE", help="Play it under these rules, in place of its own.")
@click.option("--example", is_flag=True, help="Print it as an example to paste into the rules.")
@flags.detail
@flags.allow
@flags.as_json
def command(
    file: Path, seat: int | None, rules: str | None, example: bool, detail: bool, allow: tuple[Path, ...], as_json: bool
) -> None:
    """Play a saved game again, whole or as one seat saw it."""
    if example and (as_json or seat is not None):
        raise click.UsageError("--example goes with neither --seat nor --json")
    replay = Replay.read(old_cache.located(file))
    game, left_out = replay.open(rules, allow)
    show_diagnostics(game.warnings)
    playback = replay.follow(game)
    state = playback.state
    seat = None if seat is None else position_of(state).seat(seat)
    if not replay.is_of(game):
        path = ruleset_of(game).source.path
        complain(f"The rules have changed since this game was saved; it is played under {path} as it is now.")
    stop = _problem(playback, seat)
    problem = "\n".join(filter(None, [*left_out, ANOTHER_GAME, stop])) if left_out else stop
    if example:
        say(as_example(state, file.stem))
    elif as_json:
        view, log = position_of(state).view(seat), [line.text for line in position_of(state).lines(seat)]
        result = view.pop("result")
        say_json(
            {
                "title": game.title,
                "edited": not replay.is_of(game),
                "first_misfit": playback.mismatch and playback.mismatch.number,
                "problem": problem,
                "left_out": left_out,
                "result": None if left_out else result,
                "log": log,
                "table": view,
            }
        )
    else:
        # The seed would give away every deal.
        say(story.heading(game, replay.seed) if seat is None else f"{game.title}, as Player {seat} saw it")
        say_all(story.story_lines(position_of(state).story(seat, detail or bool(stop))))
        if left_out:
            say(f"\n{ANOTHER_GAME}")
        if state.result:
            say_all(story.ending_lines(state, seat))
        else:
            say(
                "\nThe table where the replay stops",
                *(f"  {line}" for line in table_lines(position_of(state).view(seat))),
            )
    if problem:
        complain(problem)
        raise SystemExit(BAD_RULES)


def _problem(playback: Playback, seat: int | None) -> str | None:
    """A failure's message, and another player's choices, may tell what a seat does not know."""
    failure, mismatch = fault_of(playback.state), playback.mismatch
    if failure:
        hidden = (
            f"{failure.file}:{failure.line}: failure[{failure.id}]: the rules broke here; leave out --seat to see how"
        )
        return str(failure) if seat is None else hidden
    if mismatch and seat not in (None, playback.state.player):
        return f"The replay stops: choice {mismatch.number} no longer fits; leave out --seat to see why"
    return f"The replay stops: {mismatch}" if mismatch else None


def save_flag(help: str) -> Callable[[flags.Command], flags.Command]:
    """Refuses at once a place where a replay would be lost, or would cost the user another file."""

    def check(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
        if path and not path.parent.is_dir():
            raise click.BadParameter(f'there is no folder called "{path.parent}"')
        if path and path.is_file() and path.stat().st_size and not is_replay(path):
            raise click.BadParameter(f'"{path}" is not a replay, and would be overwritten')
        if path and path.is_file() and is_replay(path) and "human" in (Replay.read(path).bots or ()):
            raise click.BadParameter(f'"{path}" is a game that people played, and would be overwritten')
        return path

    kind = click.Path(dir_okay=False, writable=True, path_type=Path)
    return click.option("--save", type=kind, metavar="FILE", callback=check, help=help)


def how_to_replay(path: Path, allow: Sequence[Path] = ()) -> str:
    return f"To play it again: {replay_command(path, allow)}"


def show_failure(failure: RuleFailure | None, allow: Sequence[Path]) -> None:
    if failure:
        complain(str(failure))
        if path := failure.state and Replay.of(failure.state).save_in_cache():
            complain(how_to_replay(path, allow))
