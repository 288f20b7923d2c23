"""`run-ruleset tune`"""

import attrs
import click

from interpreter.analysis.balance.runs.strength import strengths
from interpreter.analysis.balance.runs.trained_bots import network_bots
from interpreter.analysis.balance.runs.trust import trust_in
from interpreter.analysis.balance.tuning.targets import Target
from interpreter.analysis.balance.tuning.tuning import Tuner
from interpreter.analysis.parameters import parameters
from interpreter.analysis.reports import strength
from interpreter.analysis.reports import tuning as report
from interpreter.analysis.reports.simulation import finding_lines
from interpreter.cli import experiment_flags, flags, typed
from interpreter.display.console import say, say_all, say_json
from interpreter.display.story import heading


@click.command("tune")
@click.argument("file")
@click.option(
    "--target",
    "targets",
    multiple=True,
    required=True,
    metavar="FIGURE=NUMBER",
    help="What to aim for, such as seat_1_wins=0.5, ties=0, choices=80, or a --measure by its text. May be repeated.",
)
@click.option(
    "--vary",
    multiple=True,
    metavar="NAME[=VALUES]",
    help='An option, variant or cell to vary: hand_size, hand_size=3,5 or "Sun Eater.cost=3..6". May be repeated. '
    "Default: every option that lists its values.",
)
@flags.number("--trials", "Settings to try.", least=1, most=10_000, default=40)
@experiment_flags.with_plan(1000, "How many to play with each setting.")
@flags.with_setup
@flags.as_json
def command(
    file: str,
    targets: tuple[str, ...],
    vary: tuple[str, ...],
    trials: int,
    plan: experiment_flags.Plan,
    setup: flags.Setup,
    as_json: bool,
) -> None:
    """Search a game's options for the values that come closest to your targets.

    The best setting is then played on fresh deals, four times as many, to confirm it.
    """
    game = setup.load(file)
    metrics = plan.experiment(game).metrics
    aims, varied = tuple(Target.read(text, metrics) for text in targets), parameters(game, vary)
    with experiment_flags.working(plan) as pool:
        tuning = Tuner(game, plan.experiment, aims, varied, plan.games, plan.seed, pool).tune(trials)
        run = tuning.confirmed
        rated = strengths(run.game, network_bots(run.experiment), plan.seed, pool) if run else ()
    runs = [each for each in (run, tuning.untuned) if each]
    trust = trust_in([seating for each in runs for seating in each.experiment.seatings], rated, runs)
    commands = typed.commands()
    found = [*strength.doubts(trust, commands), *(strength.on_the_run(run) if run else ())]
    found += strength.assurances(trust, commands)
    if as_json:
        on_the_bots = {"trusted": bool(run) and trust.holds, "findings": list(map(attrs.asdict, found))}
        say_json(report.as_json(tuning, plan.seed) | on_the_bots | {"stopped": pool.stopped})
    else:
        say(heading(game, plan.seed))
        say_all([*report.as_lines(tuning, trust), *[""] * bool(found), *finding_lines(found)])
    experiment_flags.leave(pool, run is None or run.failures > 0)
