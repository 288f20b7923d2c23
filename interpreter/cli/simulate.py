"""`run-ruleset simulate`"""

from pathlib import Path

import attrs
import click

from interpreter.analysis.balance.runs import profiles
from interpreter.analysis.balance.runs.samples import samples
from interpreter.analysis.balance.runs.studies import StudyPlan
from interpreter.analysis.reports import profiles as costs
from interpreter.analysis.reports import simulation as results
from interpreter.analysis.reports import spreadsheets
from interpreter.analysis.reports.pages import study_page
from interpreter.analysis.worker_pool import MOST_GAMES
from interpreter.cli import experiment_flags, flags, output_files, typed
from interpreter.cli.output_files import Output
from interpreter.cli.watch import watchable
from interpreter.display.console import say_all, say_json
from interpreter.game.game import model_of


@click.command("simulate")
@click.argument("file")
@experiment_flags.with_plan(1000, "How many to play.")
@click.option("--cards", is_flag=True, help="Also follow each card, and who leads.")
@click.option(
    "--skill", is_flag=True, help="Also play other bots: how far skill beats luck, and what depends on the bot."
)
@click.option("--skill-bots", metavar="NAME,…", help="Which other bots. It implies --skill. Default: greedy.")
@flags.number("--skill-games", "The most games for each of those runs.", 1, MOST_GAMES, default=400)
@click.option("--profile", is_flag=True, help="Also name the lines of the rule file that take the most time.")
@output_files.report("It implies --cards and --skill.")
@output_files.table("--csv", "the figures", spreadsheets.has_columns(spreadsheets.FIGURES))
@output_files.table("--cards-csv", "the card table", spreadsheets.has_columns(spreadsheets.CARDS))
@output_files.replays
@flags.with_setup
@watchable
@flags.as_json
def command(
    file: str,
    plan: experiment_flags.Plan,
    cards: bool,
    skill: bool,
    skill_bots: str | None,
    skill_games: int,
    profile: bool,
    report: Output | None,
    csv: Output | None,
    cards_csv: Output | None,
    replays: Path | None,
    setup: flags.Setup,
    as_json: bool,
) -> None:
    """Play many games, and say who wins, how, how long they last, and which cards matter."""
    game = setup.load(file)
    output_files.check([report, csv, cards_csv], game)
    others = [name.strip() for name in (skill_bots or "greedy").split(",")] if skill or skill_bots or report else []
    study_plan = StudyPlan(plan.experiment(game, bool(cards or report or cards_csv)), others, plan.rotate_decks)
    with experiment_flags.working(plan) as pool:
        study = study_plan.run(plan.games, min(plan.games, skill_games), plan.seed, pool)
        timed = profiles.profile(study.run.experiment, plan.seed, pool) if profile and not pool.stopped else None
    study = attrs.evolve(study, commands=typed.commands(is_one_game=not plan.rotate_decks))
    runs = [study.run, *study.others.values()]
    broken = next((run for run in runs if run.value("failures")), None)
    odd = [] if pool.stopped else samples(broken or study.run, replays)
    if as_json:
        extras = {"samples": results.samples_json(odd, bool(replays)), "stopped": pool.stopped}
        say_json(results.as_json(study) | extras | ({"profile": costs.as_json(timed)} if timed else {}))
    else:
        say_all([*results.as_lines(study), *(costs.as_lines(timed, model_of(game).span.file) if timed else ())])
    output_files.show_samples(odd, setup.allow)
    if csv and study.run.games:
        csv.write(spreadsheets.figures(study.run))
    if cards_csv and study.run.games:
        cards_csv.write(spreadsheets.cards(study.run))
    if report and study.run.games:
        output_files.save_report(report, study_page(study, odd, typed.again(study.run.games), pool.stopped))
    experiment_flags.leave(pool, broken is not None)
