"""`run-ruleset tournament`"""

from collections import Counter

import attrs
import click

from interpreter.analysis.balance.decks import discovery, tournaments
from interpreter.analysis.balance.decks.contenders import Contender, usual_decks
from interpreter.analysis.balance.decks.deck_field import Field
from interpreter.analysis.balance.runs.panels import Panel
from interpreter.analysis.reports import pages, spreadsheets
from interpreter.analysis.reports import tournaments as results
from interpreter.analysis.reports.own_files import is_found_deck
from interpreter.bots.names import LEARNED, check_name
from interpreter.cli import experiment_flags, flags, output_files, typed
from interpreter.cli.output_files import Output
from interpreter.cli.replay import show_failure
from interpreter.diagnostics import UsageError
from interpreter.display.console import complain, say_all, say_json
from interpreter.game.game import Game

_GAMES_A_MATCH = 2_000


@click.command("tournament")
@click.argument("file")
@click.option("--decks", metavar="NAME,…", help="Decks, or the files of deck lists. Default: those of the rule file.")
@output_files.output(
    "--discover", "Search for the legal deck that does best against those, and write it here.", ".txt", is_found_deck
)
@experiment_flags.with_panel(
    f"How many to play of each match. Default: {_GAMES_A_MATCH:,}. With --discover: how many to search with.",
    "One bot to play all the decks; or, without --decks, several to set against each other. Default: learned.",
)
@output_files.report()
@output_files.table("--csv", "the matches", spreadsheets.has_columns(spreadsheets.MATCHES))
@flags.with_setup
@flags.as_json
def command(
    file: str, decks: str | None, discover: Output | None, plan: experiment_flags.PanelPlan, report: Output | None,
    csv: Output | None, setup: flags.Setup, as_json: bool,
) -> None:  # fmt: skip
    """Play decks or bots against each other, and say what beats what.

    \b
    tournament game.rules --decks rush,wall,mine.txt    decks, played by learned bots
    tournament game.rules --bots rush,wall,greedy       strategies and bots
    tournament game.rules --discover best.txt           look for a deck that beats them all
    """
    game = setup.load(file, warns=False)
    contenders = _contenders(game, decks, plan.bots or LEARNED, discover is not None)
    field = Field(game, contenders) if discover else None
    fixtures = {} if field else tournaments.round_robin(game, contenders)
    seatings = [side.seating for each in fixtures.values() for side in each]
    versions = [game, *(field.mirrors if field else (each.game for each in seatings))]
    flags.warn_of(*versions)
    output_files.check([report, csv, discover], *versions)
    with experiment_flags.working(plan) as pool:
        found = discovery.discover(field, plan.games, plan.seed, pool) if field else None
        if found:
            run = found.matches
        else:
            games, panel = plan.games or _GAMES_A_MATCH, Panel.of(seatings, pool)
            run = tournaments.play(game, contenders, fixtures, panel, games, plan.seed, pool)
            run = tournaments.with_cards(run, fixtures, panel, pool)
    run = run and attrs.evolve(run, commands=typed.commands(not decks, seats_bots=bool(contenders[0].deck)))
    found = found and attrs.evolve(found, matches=run)
    if discover and found and found.search.best:
        complain(f"The deck is in {discover.write(results.deck_list(found))}")
    data = results.discovery_json(found) if found else results.as_json(run) if run else {}
    if as_json:
        say_json(data | {"stopped": pool.stopped})
    else:
        say_all(results.discovery_lines(found) if found else results.as_lines(run) if run else ())
    if csv and run and run.games:
        csv.write(spreadsheets.matches(data["matches"]))
    if report and run and run.games:
        output_files.save_report(report, pages.tournament_page(run, found, typed.again(plan.games), pool.stopped))
    if result := found or run:
        show_failure(result.failure, setup.allow)
        experiment_flags.leave(pool, result.failures > 0)


def _names(text: str, flag: str) -> list[str]:
    names = [name.strip() for name in text.split(",")]
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise UsageError(f'{flag} names "{twice[0]}" twice')
    return names


def _contenders(game: Game, decks: str | None, bot_names: str, is_a_field: bool) -> list[Contender]:
    bots = _names(bot_names, "--bots")
    for name in bots:
        check_name(game, name)
    if bots[1:] and (decks or is_a_field):
        raise UsageError(
            "one bot plays all the decks; to set bots against each other, leave out --decks and --discover"
        )
    if bots[1:]:
        return [Contender(name, name) for name in bots]
    names = _names(decks, "--decks") if decks else usual_decks(game)
    if not (names[1:] or is_a_field):
        raise UsageError(f"a tournament needs two or more, as in --decks {names[0]},mine.txt or --bots greedy,learned")
    return [Contender(name, bots[0], name) for name in names]
