"""`run-ruleset cards`"""

import attrs
import click

from interpreter.analysis.balance.cards.card_study import CardStudy, study
from interpreter.analysis.balance.cards.trial_runs import Budget, every_seat
from interpreter.analysis.balance.decks.tournaments import all_matches
from interpreter.analysis.balance.runs.panels import Panel
from interpreter.analysis.balance.runs.seatings import seatings
from interpreter.analysis.balance.runs.trust import checked
from interpreter.analysis.parameters import parameters
from interpreter.analysis.reports import cards as results
from interpreter.analysis.reports import pages, spreadsheets
from interpreter.analysis.worker_pool import WorkerPool
from interpreter.cli import experiment_flags, flags, output_files, typed
from interpreter.cli.output_files import Output
from interpreter.cli.replay import show_failure
from interpreter.diagnostics import UsageError
from interpreter.display.console import say_all, say_json
from interpreter.game.game import Game, model_of, with_settings
from interpreter.language.model.declarations import Settings, names_a_cell

_MOST_VALUES = 20


@click.command("cards")
@click.argument("file")
@click.option(
    "--vary", metavar="NAME.FIELD=VALUES", help='Judge one card at each value of a cell, as in "Sun Eater.cost=2..8".'
)
@experiment_flags.with_panel("About the most to play. Default: what two cores play in a few minutes.")
@output_files.report()
@output_files.table("--csv", "the cards", spreadsheets.is_worths)
@flags.with_setup
@flags.as_json
def command(
    file: str, vary: str | None, plan: experiment_flags.PanelPlan, report: Output | None, csv: Output | None,
    setup: flags.Setup, as_json: bool,
) -> None:  # fmt: skip
    """Find by experiment which cards to weaken, and which to strengthen.

    Each deal is played as usual, and again with one player barred from a card, made to take it, or given a middling
    card in its place.
    """
    game = setup.load(file)
    output_files.check([report, csv], game)
    if not model_of(game).rows:
        raise UsageError("this game has no cards to judge")
    bots = flags.bot_names(plan.bots or "learned", game)
    cell, versions = _versions(game, vary) if vary else ("", {})
    with experiment_flags.working(plan) as pool:
        run = _vary(game, bots, cell, versions, plan, pool) if vary else _study(game, bots, plan, pool)
    data = results.as_json(run)
    if as_json:
        say_json(data | {"stopped": pool.stopped})
    else:
        say_all(results.as_lines(run))
    if csv and run.games:
        csv.write(spreadsheets.worths(data["cards"], model_of(game)))
    if report and run.games:
        output_files.save_report(report, pages.cards_page(run, typed.again(plan.games), pool.stopped))
    show_failure(run.failure, setup.allow)
    experiment_flags.leave(pool, run.failures > 0)


def _study(game: Game, bots: list[str], plan: experiment_flags.PanelPlan, pool: WorkerPool) -> CardStudy:
    table = all_matches(game, bots)
    panel = Panel.of(table, pool)
    trust = checked(panel, table, plan.seed, pool)
    found = study(every_seat(*table), panel, Budget(plan.games), plan.seed, pool)
    return attrs.evolve(found, game=game, trust=trust, commands=typed.commands(is_one_game=True))


def _versions(game: Game, vary: str) -> tuple[str, dict[object, Game]]:
    if not names_a_cell(vary.partition("=")[0]):
        raise UsageError(f'--vary takes a card\'s cell here, as in --vary "NAME.cost=2..8"; "{vary}" names none')
    (cell,) = parameters(game, [vary])
    if len(cell.values) > _MOST_VALUES:
        raise UsageError(f"--vary takes at most {_MOST_VALUES} values here; list some, as in 10,20,40")
    return cell.name, {value: with_settings(game, Settings(options={cell.name: value})) for value in cell.values}


def _vary(
    game: Game, bots: list[str], cell: str, versions: dict[object, Game], plan: experiment_flags.PanelPlan,
    pool: WorkerPool,
) -> CardStudy:  # fmt: skip
    tables = [seatings(version, bots)[0] for version in versions.values()]
    panel, budget = Panel.of(tables, pool), Budget(plan.games).share(1 / len(tables))
    card = model_of(tables[0].game).changed_cells[cell].piece
    trust = checked(panel, tables, plan.seed, pool)
    studies = [study(every_seat(table), panel, budget, plan.seed, pool, [card], len(tables)) for table in tables]
    return attrs.evolve(
        studies[0],
        game=game,
        cards=(),
        cell=cell,
        by_value=tuple((value, each.cards[0]) for value, each in zip(versions, studies, strict=True) if each.games),
        trust=trust,
        commands=typed.commands(),
        games=sum(each.games for each in studies),
        failures=sum(each.failures for each in studies),
        failure=next((each.failure for each in studies if each.failure), None),
    )
