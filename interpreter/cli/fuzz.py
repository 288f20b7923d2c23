"""`run-ruleset fuzz`"""

import math
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import attrs
import click

from interpreter.cli import flags
from interpreter.cli.errors import BAD_RULES, INTERRUPTED
from interpreter.cli.replay import how_to_replay, save_flag
from interpreter.display.console import complain, say, say_all, say_json
from interpreter.game.game import ruleset_of
from interpreter.support import folders

_SECONDS = 30


@click.command("fuzz")
@click.argument("file")
@click.option(
    "--seconds",
    type=click.FloatRange(0, 1e9, min_open=True),
    metavar="N",
    help=f"How long to take. Default: {_SECONDS}.",
)
@flags.number("--games", "Stop after about so many games, however fast the computer is.", least=1)
@click.option(
    "--vary",
    multiple=True,
    metavar="NAME=VALUES",
    help='Also search these values of a cell or an option, as in "Sun Eater.cost=0..9". May be repeated.',
)
@save_flag("Save the replay of the first fault here.")
@click.option("--example", is_flag=True, help="Print each fault as an example to paste into the rules.")
@flags.seed
@flags.workers
@flags.with_setup
@flags.as_json
def command(
    file: str,
    seconds: float | None,
    games: int | None,
    vary: tuple[str, ...],
    save: Path | None,
    example: bool,
    seed: int,
    workers: int | None,
    setup: flags.Setup,
    as_json: bool,
) -> None:
    """Search settings, deals and choices for the shortest game that breaks the rules.

    Whatever --players, --variant and --set name is held fixed. Ctrl-C stops early, and prints what has been found.
    """
    if seconds is not None and math.isnan(seconds):
        raise click.BadParameter("it is not a number", param_hint="--seconds")
    game = setup.load(file)
    keep_hypothesis_in_the_cache()
    from interpreter.analysis.fuzzing.fuzzer import Fuzzer
    from interpreter.analysis.parameters import parameters
    from interpreter.analysis.reports import fuzzing as report
    from interpreter.support.watchers import cores

    fuzzer = Fuzzer(game, seed, parameters(game, vary) if vary else ())
    finished = _watch(fuzzer.run(seconds or (math.inf if games else _SECONDS), games or math.inf, workers or cores()))
    findings = fuzzer.findings()
    if save and findings.faults:
        first, *others = findings.faults
        first.replay.save(save)
        findings = attrs.evolve(findings, faults=(attrs.evolve(first, saved_as=save), *others))
    if as_json:
        say_json({"seed": seed, **report.as_json(findings)})
    else:
        say(f"{game.title}: fuzzing with seed {seed}")
        for number, fault in enumerate(findings.faults, 1):
            say_all(report.fault_lines(fault, number))
            if fault.saved_as:
                say("", how_to_replay(fault.saved_as, setup.allow))
            if text := report.example_of(fault):
                pasting = f"Paste this at the end of {ruleset_of(game).source.path}:\n\n{text}"
                say(pasting if example else "To get it as an example to paste in, add --example to either command.")
        say(*report.coverage_lines(findings), "", report.summary(findings))
    if findings.faults or not finished:
        raise SystemExit(BAD_RULES if findings.faults else INTERRUPTED)


for _flag in command.params:
    if isinstance(_flag, click.Option) and _flag.name == "players":
        _flag.help = "How many play. Default: every number that the game allows."


def keep_hypothesis_in_the_cache() -> None:
    """Or it writes in the user's folder."""
    from hypothesis.configuration import set_hypothesis_home_dir

    set_hypothesis_home_dir(folders.cache("hypothesis") or os.devnull)


def _watch(progress: Iterator[tuple[int, int]]) -> bool:
    """False if it was interrupted."""
    shown, on_screen = time.monotonic(), sys.stderr.isatty()
    try:
        for games, faults in progress:
            if on_screen and time.monotonic() - shown > 0.2:
                shown = time.monotonic()
                print(f"\rGames: {games:,}   Faults: {faults}", end="", file=sys.stderr, flush=True)
    except KeyboardInterrupt:
        return False
    finally:
        if on_screen:
            complain("")
    return True
