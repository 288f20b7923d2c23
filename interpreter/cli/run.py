"""`run-ruleset FILE`"""

from pathlib import Path

import click

from interpreter.bots import bot
from interpreter.bots.names import LEARNED, needs_training
from interpreter.cli import flags
from interpreter.cli.errors import BAD_RULES
from interpreter.cli.replay import how_to_replay, save_flag
from interpreter.display import story
from interpreter.display.console import complain, say, say_all, say_json
from interpreter.game.game import Game, ruleset_of
from interpreter.game.replays.replays import Replay
from interpreter.game.state import RuleFailure, position_of
from interpreter.support.watchers import Watcher


@click.command("run")
@click.argument("file")
@flags.seed
@flags.bots("greedy")
@flags.retrain
@save_flag("Save the game as a replay. Without this, only a game in which the rules break is saved.")
@flags.detail
@flags.with_setup
@flags.as_json
def command(
    file: str, seed: int, bots: str, save: Path | None, detail: bool, setup: flags.Setup, as_json: bool
) -> None:
    """Play one game between bots, and tell it.

    The word "run" may be left out, as in: run-ruleset carrion.rules
    """
    game = setup.load(file)
    names = flags.bot_names(bots, game)
    if any(needs_training(game, name) for name in names):
        _train(game)
    players = [bot(name, seed) for name in names]
    try:
        state = game.start(seed)
        while state.player:
            state.choose(players[state.player - 1].choose(state))
    except RuleFailure as failure:
        if failure.state and not as_json:
            say(story.heading(game, seed), *story.story_lines(position_of(failure.state).lines(None)))
        complain(str(failure))
        if failure.state:
            replay = Replay.of(failure.state)
            if save:
                replay.save(save)
            if path := save or replay.save_in_cache():
                complain(how_to_replay(path, setup.allow))
        raise SystemExit(BAD_RULES) from None
    if save:
        Replay.of(state).save(save)
        complain(how_to_replay(save, setup.allow))
    if as_json:
        view = position_of(state).view(None)
        log = [line.text for line in position_of(state).lines(None)]
        say_json({"title": game.title, "seed": seed, "bots": names, **view.pop("result"), "log": log, "table": view})
    else:
        say(story.heading(game, seed))
        say_all(story.story_lines(position_of(state).story(None, detail)))
        say(*story.ending_lines(state), f"To see this game again, add --seed {seed}")


def _train(game: Game) -> None:
    from interpreter.bots.training.cache import Shelf
    from interpreter.cli.progress import watching

    with watching(watcher := Watcher()):
        ruleset_of(game).trained[LEARNED] = Shelf([ruleset_of(game)]).bot(watcher)
    if watcher.stopped:
        raise KeyboardInterrupt
