"""`run-ruleset FILE`"""

import click

from interpreter.bots import bot
from interpreter.cli import flags
from interpreter.cli.output import say, say_all, say_json
from interpreter.game.records import RuleFailure
from interpreter.machine.engine import ENGINE
from interpreter.reports import story


@click.command("run")
@click.argument("file")
@flags.seed
@flags.bots("greedy")
@flags.with_setup
@flags.as_json
def command(file: str, seed: int, bots: str, setup: flags.Setup, as_json: bool) -> None:
    """Play one game between bots, and tell it.

    The word "run" may be left out, as in: run-ruleset carrion.rules
    """
    ENGINE.never_wait()
    game = setup.load(file)
    names = flags.bot_names(bots, game)
    players = [bot(name, seed) for name in names]
    try:
        state = game.start(seed)
        while state.player:
            state.choose(players[state.player - 1].choose(state))
    except RuleFailure as failure:
        if failure.state and not as_json:
            say(story.heading(game, seed), *story.story_lines(failure.state._lines(None)))
        raise
    if as_json:
        view = state._view(None)
        log = [line.text for line in state._lines(None)]
        say_json({"title": game.title, "seed": seed, "bots": names, **view.pop("result"), "log": log, "table": view})
    else:
        say(story.heading(game, seed))
        say_all(story.story_lines(state._lines(None)))
        say(*story.ending_lines(state), f"To see this game again, add --seed {seed}")
