"""`run-ruleset train`"""

from pathlib import Path

import attrs
import click

from interpreter.analysis.balance.experiments import Experiment
from interpreter.analysis.balance.samples import samples
from interpreter.analysis.balance.seatings import seatings
from interpreter.analysis.balance.simulation import simulate
from interpreter.analysis.balance.strength import strengths
from interpreter.analysis.reports import strength as report
from interpreter.analysis.reports.findings import odd_games
from interpreter.analysis.reports.simulation import finding_lines
from interpreter.analysis.worker_pool import MOST_GAMES, WorkerPool
from interpreter.bots import trained
from interpreter.bots.cache import Shelf
from interpreter.bots.names import LEARNED
from interpreter.bots.players import NetworkBot
from interpreter.bots.trainer import Recipe
from interpreter.cli import experiment_flags, flags, output_files
from interpreter.cli.errors import BAD_RULES
from interpreter.cli.progress import watching
from interpreter.display.console import say, say_all, say_json
from interpreter.game.game import ruleset_of

_TRIAL_GAMES = 100  # to show whether the rules break under it


@click.command("train")
@click.argument("file")
@click.option(
    "--games",
    type=flags.whole_number(1, MOST_GAMES),
    metavar="N",
    help="How many to learn from. Default: as many as take about two minutes of one core, or fewer for a small game.",
)
@output_files.output("--output", "Write the bot to a file, for --bots to name.", trained.SUFFIX)
@click.option(
    "--seed",
    type=flags.whole_number(),
    metavar="N",
    help="The same seed gives the same bot. It implies --retrain. Default: 0.",
)
@flags.retrain
@flags.workers
@flags.with_setup
@flags.as_json
def command(
    file: str,
    games: int | None,
    output: Path | None,
    seed: int | None,
    retrain: bool,
    workers: int | None,
    setup: flags.Setup,
    as_json: bool,
) -> None:
    """Train the learned bot now, for longer than usual, or into a file.

    \b
    train game.rules                      what --bots learned does on its first use
    train game.rules --games 500000       a stronger one, which --bots learned then uses
    train game.rules --output mine.bot    one to keep or send; play it with --bots mine.bot
    """
    game, pool = setup.load(file), WorkerPool(workers)
    output_files.keep_apart([output], game)
    ruleset_of(game).compile_play()
    shelf, is_afresh = Shelf([ruleset_of(game)]), retrain or seed is not None
    with watching(pool):
        if games or is_afresh:
            recipe = attrs.evolve(Recipe() if is_afresh else shelf.recipe(), seed=seed or 0, games=games)
            bot = shelf.train(recipe, pool, keeps=not output)
        else:
            bot = shelf.bot(pool)
        if output and bot.games:
            trained.write(bot, output)
        player = NetworkBot(str(output or LEARNED), bot)
        run = simulate(Experiment(seatings(game, [player])), _TRIAL_GAMES, 0, pool, controlled=False)
        found = strengths(game, [player], 0, pool)
    if as_json:
        facts = {"title": game.title, "games": bot.games, "seed": bot.seed, "output": output and str(output)}
        say_json(facts | {"strength": list(map(report.as_json, found)), "stopped": pool.stopped})
    else:
        kept = f"It is in {output}." if output else f"Play it with --bots {LEARNED}."
        say(f"The bot for {game.title} has learned from {bot.games:,} games. {kept if bot.games else ''}".strip())
        say_all(finding_lines([*odd_games(run), *report.findings(run, found, ())]))
    output_files.show_samples([] if pool.stopped else [each for each in samples(run) if each.failure])
    experiment_flags.leave_if_stopped(pool)
    if run.figures["failures"].amount:
        raise SystemExit(BAD_RULES)
