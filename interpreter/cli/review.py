"""`run-ruleset review`"""

import os
from pathlib import Path

import click

from interpreter.analysis.reports import changes
from interpreter.analysis.reports import review as results
from interpreter.analysis.reports.own_files import is_report
from interpreter.analysis.reports.review_page import review_page
from interpreter.analysis.review.reviewing import Review, stages
from interpreter.bots.names import LEARNED
from interpreter.cli import experiment_flags, flags, output_files, typed
from interpreter.cli.fuzz import keep_hypothesis_in_the_cache
from interpreter.cli.output_files import Output
from interpreter.cli.replay import show_failure
from interpreter.display.console import complain, say_all, say_json
from interpreter.display.example_failures import failure_lines
from interpreter.game.game import Game, ruleset_of
from interpreter.game.replays.replays import Replay
from interpreter.support.files import free_name, may_replace


@click.command("review")
@click.argument("file")
@experiment_flags.with_panel("About the most that any one experiment plays. Default: what fits in ten minutes.")
@output_files.output("--report", "Where to write the page. Default: NAME-review.html.", ".html", is_report)
@flags.with_setup
@flags.as_json
def command(
    file: str, plan: experiment_flags.PanelPlan, report: Output | None, setup: flags.Setup, as_json: bool
) -> None:
    """Say what to change in a game, how it is won, and how it feels.

    It checks the file, runs its examples, tries to break it, trains bots on it, and experiments with them. Ctrl-C stops
    it with what it has.
    """
    game = setup.load(file)
    ruleset_of(game).compile_play()
    output_files.check([report], game)
    review = Review(game, tuple(flags.bot_names(plan.bots or LEARNED, game)), plan.seed, typed.commands(True))
    told = set[str]()
    keep_hypothesis_in_the_cache()
    with experiment_flags.working(plan) as pool:
        for review in stages(review, plan.games, pool):  # noqa: B020  (each takes the place of the last)
            for line in _news(review):
                complain(*[line] * (line not in told))
                told.add(line)
    if as_json:
        say_json(results.as_json(review) | {"stopped": pool.stopped})
    else:
        say_all(results.as_lines(review))
    for result in review.failed_examples[:1]:
        complain(*failure_lines(result))
    broken = changes.failures(review)
    for failure in broken:
        show_failure(failure, setup.allow)
    output_files.show_samples([each for each in review.samples if each.kind == "unfinished"], setup.allow)
    if path := review.typical and Replay.of(review.typical).save_in_cache():
        complain(f"To read a typical game: {typed.replay_command(path, setup.allow)}")
    report = report or (None if as_json else _usual_page(game, review.is_whole))
    if report and (review.run or review.is_whole):
        output_files.save_report(report, review_page(review, typed.again(plan.games)))
    experiment_flags.leave(pool, bool(broken or review.failed_examples))


def _usual_page(game: Game, is_whole: bool) -> Output | None:
    """In the current folder, if that can be written in. A review that was stopped does not replace a whole one."""
    path = Path(f"{ruleset_of(game).source.path.stem}-review{'' if is_whole else '-unfinished'}.html")
    return (
        Output(path if may_replace(path, is_report) else free_name(path), "--report", is_report)
        if os.access(".", os.W_OK)
        else None
    )


def _news(review: Review) -> list[str]:
    if review.is_whole:
        return []
    found = [*results.on_checks(review)][:1] + list(results.parts(review)["feel"])[:2]
    lines = [f"{each.headline} {each.detail}".strip() for each in found]
    for change in changes.changes(review):
        lines += [change.headline, *[f"Try: {change.flags}"] * bool(change.set)]
    return [f"So far: {line}" for line in lines]
