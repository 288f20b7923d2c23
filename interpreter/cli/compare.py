"""`run-ruleset compare`"""

from pathlib import Path

import attrs
import click

from interpreter.analysis.balance.comparing.comparison import compare
from interpreter.analysis.balance.runs.samples import samples
from interpreter.analysis.balance.runs.trained_bots import trained
from interpreter.analysis.reports import comparison as results
from interpreter.analysis.reports import spreadsheets
from interpreter.analysis.reports.pages import comparison_page
from interpreter.cli import experiment_flags, flags, output_files, typed
from interpreter.cli.output_files import Output
from interpreter.diagnostics import RulesError, UsageError
from interpreter.display.console import complain, say_all, say_json
from interpreter.game.game import Game
from interpreter.language.model.declarations import Settings
from interpreter.language.project.paths import find_rules, resolved
from interpreter.support.english import listed


@click.command("compare")
@click.argument("file")
@click.argument("other", required=False)
@click.option("--revision", metavar="REV", help="Set the file at this git revision, such as HEAD, against it as it is.")
@click.option("--before-variant", multiple=True, metavar="NAME", help="Turn a variant on in the first version only.")
@click.option("--before-set", multiple=True, metavar="OPTION=VALUE", help="Set an option in the first version only.")
@experiment_flags.with_plan(2000, "How many to play of each version.")
@click.option("--lead", is_flag=True, help="Also compare lead changes and comebacks.")
@output_files.report()
@output_files.table("--csv", "the differences", spreadsheets.has_columns(spreadsheets.DIFFERENCES))
@output_files.replays
@flags.with_setup
@flags.as_json
def command(
    file: str,
    other: str | None,
    revision: str | None,
    before_variant: tuple[str, ...],
    before_set: tuple[str, ...],
    plan: experiment_flags.Plan,
    lead: bool,
    report: Output | None,
    csv: Output | None,
    replays: Path | None,
    setup: flags.Setup,
    as_json: bool,
) -> None:
    """Play the same deals under two versions of the rules, and say what changed.

    \b
    compare game.rules --variant quick --set hand_size=5    as written, against that
    compare old.rules new.rules                             one file against another
    compare game.rules --revision HEAD                      the last commit against your edits

    With two files or a revision, --variant and --set apply to both.
    """
    if other and revision:
        raise UsageError("give a second file or --revision, not both")
    shared = setup if other or revision else attrs.evolve(setup, variants=(), options={})
    options = shared.options | dict(map(flags.assignment, before_set))
    first = attrs.evolve(shared, variants=shared.variants + before_variant, options=options)
    if revision:
        before, label, first = _at_revision(file, revision, first)
    else:
        before, label = first.load(file, warns=False), file
    after = setup.load(other or file, warns=False)
    # An earlier revision can no longer be mended.
    flags.warn_of(*[before] * (not revision), after)
    if first == setup and not (other or revision):
        complain("The two versions are the same; add --variant, --set, --revision or a second file.")
    output_files.check([report, csv], before, after)
    experiments = plan.experiment(before, lead), plan.experiment(after, lead)
    with experiment_flags.working(plan) as pool:
        first_version, second_version = trained(experiments, pool)
        comparison = compare(first_version, second_version, plan.games, plan.seed, pool)
    comparison = attrs.evolve(comparison, commands=typed.commands())
    files = label, other or file
    if as_json:
        say_json(results.as_json(comparison) | {"stopped": pool.stopped})
    else:
        say_all(results.as_lines(comparison, files))
    if csv and comparison.after.games:
        csv.write(spreadsheets.differences(comparison))
    runs = {"Before": comparison.before, "After": comparison.after}
    odd = {side: [] if pool.stopped else samples(run, replays, f"{side.lower()}-") for side, run in runs.items()}
    if report and comparison.after.games:
        again = typed.again(comparison.after.games)
        output_files.save_report(report, comparison_page(comparison, files, odd, again, pool.stopped))
    for side, found in odd.items():
        shown = [sample for sample in found if replays or sample.kind != "tie"]
        complain(*[f"{side}:"] * bool(shown))
        output_files.show_samples(shown, first.allow if side == "Before" else setup.allow)
    experiment_flags.leave(pool, any(run.failures for run in runs.values()))


def _at_revision(file: str, name: str, setup: flags.Setup) -> tuple[Game, str, flags.Setup]:
    """The game, what to call it, and the setup with its folders as they were then."""
    from interpreter.analysis.balance.comparing.revisions import Revision

    revision = Revision(find_rules(file), name)
    setup = attrs.evolve(setup, allow=tuple(revision.place_of(resolved(folder)) for folder in setup.allow))
    try:
        game = revision.load(Settings(setup.players, setup.variants, setup.options), setup.limits, setup.allow)
    except RulesError:
        complain(f'The rules at revision "{name}" have errors. They are in a copy of it:')
        raise
    if not (current := [f'"{path.name}"' for path in revision.current_files]):
        return game, f"{file} at {name}", setup
    complain(f'Revision "{name}" does not hold {listed(current)}, so any change there is not compared.')
    return game, f"{file} at {name} but with today's {listed(current)}", setup
