"""`run-ruleset simulate`"""

import time

import click

from interpreter.bots import bot
from interpreter.cli import flags
from interpreter.cli.output import BAD_RULES, complain, say, say_json
from interpreter.lab import batches, simulation
from interpreter.reports import simulation as report
from interpreter.reports.story import heading


@click.command("simulate")
@click.argument("file")
@click.option("--games", type=click.IntRange(1, batches.MOST_GAMES), default=1000, metavar="N", help="Default: 1,000.")
@flags.seed
@flags.bots("random")
@flags.workers
@flags.with_setup
@flags.as_json
def command(
    file: str, games: int, seed: int, bots: str, workers: int | None, setup: flags.Setup, as_json: bool
) -> None:
    """Play many games, and say who wins and how long they last."""
    game = setup.load(file)
    for name in flags.bot_names(bots, game):
        bot(name)
    tallies = simulation.simulate(game, games, seed, workers or batches.cores())
    tally, began = next(tallies), time.perf_counter()
    for tally in tallies:  # noqa: B007
        pass
    seconds = time.perf_counter() - began
    complain(f"{tally.games:,} games in {seconds:.2f} s ({tally.games / seconds:,.0f} a second)")
    if as_json:
        say_json({"seed": seed, **report.as_json(tally)})
    else:
        say(f"{heading(game, seed)}, {tally.games:,} games", *report.as_lines(tally))
    if tally.first_failure is not None:
        complain(str(simulation.failure_in(game, tally.first_failure)))
        complain(f"To see that game, run the file with --bots random --seed {tally.first_failure}")
        raise SystemExit(BAD_RULES)
