"""`run-ruleset simulate`"""

from pathlib import Path

import click

from interpreter.cli import flags, lab
from interpreter.cli.output import BAD_RULES, say_all, say_json
from interpreter.lab.samples import samples
from interpreter.lab.simulation import simulate
from interpreter.reports import simulation as report


@click.command("simulate")
@click.argument("file")
@lab.with_plan(1000, "How many to play.")
@lab.replays
@flags.with_setup
@flags.as_json
def command(file: str, plan: lab.Plan, replays: Path | None, setup: flags.Setup, as_json: bool) -> None:
    """Play many games, and say who wins, how, and how long they last."""
    experiment = plan.experiment(setup.load(file))
    with lab.working(plan, plan.games) as crew:
        run = simulate(experiment, plan.games, plan.seed, crew)
    odd = [] if crew.stopped else samples(run, replays)
    if as_json:
        say_json(report.as_json(run) | {"samples": report.samples_json(odd, bool(replays)), "stopped": crew.stopped})
    else:
        say_all(report.as_lines(run))
    lab.show_samples(odd)
    lab.leave_if_stopped(crew)
    if run.figures["failures"].amount:
        raise SystemExit(BAD_RULES)
