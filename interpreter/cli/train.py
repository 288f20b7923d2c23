"""`run-ruleset train`"""

import os
from contextlib import closing
from pathlib import Path

import click

from interpreter.analysis.balance.runs.experiments import Experiment
from interpreter.analysis.balance.runs.samples import samples
from interpreter.analysis.balance.runs.seatings import seatings
from interpreter.analysis.balance.runs.simulation import simulate
from interpreter.analysis.balance.runs.strength import strengths
from interpreter.analysis.balance.runs.trust import Trust
from interpreter.analysis.reports import strength as report
from interpreter.analysis.reports.findings import odd_games
from interpreter.analysis.reports.simulation import finding_lines
from interpreter.analysis.worker_pool import MOST_GAMES
from interpreter.bots.names import LEARNED
from interpreter.bots.players import NetworkBot
from interpreter.bots.training import trained
from interpreter.bots.training.cache import Shelf
from interpreter.bots.training.trained import Trained
from interpreter.bots.training.trainer import Recipe, train
from interpreter.cli import experiment_flags, flags, output_files, typed
from interpreter.cli.output_files import Output
from interpreter.cli.progress import watching
from interpreter.diagnostics import UsageError
from interpreter.display.console import say, say_all, say_json
from interpreter.game.game import ruleset_of
from interpreter.support.files import free_name

_TRIAL_GAMES = 100  # to show whether the rules break under it


@click.command("train")
@click.argument("file")
@flags.number(
    "--games",
    "How many for each of its four networks to learn from. Default: as many as take a few minutes, or fewer.",
    least=1,
    most=MOST_GAMES,
)
@output_files.output("--output", "Write the bot to a file, for --bots to name.", trained.SUFFIX, trained.is_bot)
@flags.number("--seed", "The same seed gives the same bot. Default: 0.")
@flags.retrain
@flags.workers
@experiment_flags.cluster
@flags.with_setup
@flags.as_json
def command(
    file: str,
    games: int | None,
    output: Output | None,
    seed: int | None,
    workers: int | None,
    cluster: str | None,
    setup: flags.Setup,
    as_json: bool,
) -> None:
    """Train the learned bot now, or train a bot of your own into a file.

    \b
    train game.rules                      what the learned bot does on its first use
    train game.rules --output mine.bot    the same, to keep or send; play it with --bots mine.bot
    train game.rules --games 500000       a stronger one, in game.bot

    The learned bot is always the same for the same rules, so one from --games or --seed goes in a file.
    """
    game = setup.load(file)
    if output and "," in str(output):
        raise UsageError(f'--bots could not name "{output}", since a comma parts two bots there; choose another name')
    ruleset, recipe = ruleset_of(game), Recipe(seed or 0, games)
    is_its_own = games is not None or seed is not None
    if is_its_own and not (output or os.access(".", os.W_OK)):
        raise UsageError("this is not a folder that you can write in; name a file for the bot with --output")
    output_files.check([output], game)
    ruleset.compile_play()
    with closing(experiment_flags.pool_for(workers, cluster)) as pool, watching(pool):
        if recipe == Recipe():
            bot = Shelf([ruleset]).bot(pool)
        else:
            pool.tell(f"Training a bot for {game.title}.")
            bot = train([ruleset], recipe, pool)
        path = _kept(bot, output, ruleset.source.path.stem) if output or is_its_own else None
        player = NetworkBot(str(path or LEARNED), bot)
        run = simulate(Experiment(seatings(game, [player])), _TRIAL_GAMES, 0, pool)
        found = strengths(game, [player], 0, pool)
    if as_json:
        facts = {"title": game.title, "games": bot.games, "seed": bot.seed, "output": path and str(path)}
        say_json(facts | {"strength": list(map(report.as_json, found)), "stopped": pool.stopped})
    else:
        trust, commands = Trust(strengths=found), typed.commands(is_one_game=True, seats_bots=False)
        say(_summary(bot, path))
        say_all(finding_lines([*odd_games(run), *report.doubts(trust, commands), *report.assurances(trust, commands)]))
        if path:
            say(f"To measure with it: {commands.on_the_game('simulate', '--bots', path)}")
    output_files.show_samples([] if pool.stopped else [each for each in samples(run) if each.failure], setup.allow)
    experiment_flags.leave(pool, run.failures > 0)


def _kept(bot: Trained, output: Output | None, stem: str) -> Path | None:
    """A bot replaces another only if it was told to, and has had all its training."""
    if bot.finished < 1 and not bot.networks:
        return None
    if output and bot.finished == 1:
        return output.write(trained.as_bytes(bot))
    path = free_name(output.path if output else Path(stem.replace(",", "") + trained.SUFFIX))
    trained.write(bot, path)
    return path


def _summary(bot: Trained, path: Path | None) -> str:
    kept = f" It is in {path}." if path else ""
    if bot.finished < 1:
        return f"The training was stopped after {bot.games:,} games.{kept or ' No bot was kept.'}"
    if not bot.networks:
        why = "no game with a choice in it came to an end" if bot.games else "no player ever has a choice to make"
        return f"The bot for {bot.title} has nothing to learn, since {why}.{kept}"
    return f"The bot for {bot.title} has learned from {bot.games:,} games.{kept}"
