"""What takes long. The page runs these in a worker of their own, and stops one by ending that worker."""

import shlex
import time
from collections.abc import Callable
from typing import Any

from interpreter.analysis.worker_pool import WorkerPool
from interpreter.diagnostics import UsageError
from interpreter.display.example_failures import failure_lines
from interpreter.game.examples import run_examples
from interpreter.game.game import load, ruleset_of
from interpreter.game.seeds import fresh_seed
from interpreter.support.shell import command_line

Tell = Callable[..., None]

_SECONDS_A_REPORT = 0.2
_ELSEWHERE = {
    "new": "Start a game from the list of projects.",
    "play": "Play it under Play.",
    "serve": "Play it under Play, or click Share.",
    **dict.fromkeys(["print", "tune", "format", "lsp"], "It needs the installed program."),
}


def _watched(tell: Tell) -> WorkerPool:
    pool, told = WorkerPool(1), 0.0

    def show(task: str, done: int, total: int) -> None:
        nonlocal told
        if time.monotonic() - told >= _SECONDS_A_REPORT:
            told = time.monotonic()
            tell(task=task, done=done / max(1, total))

    pool.on_progress, pool.tell = show, lambda _: None
    return pool


def examples(main: str, tell: Tell) -> None:
    for result in run_examples(load(main)):
        place = result.failure.span if result.failure else result.span
        tell(title=result.title, file=place.file, line=place.line, failure="\n".join(failure_lines(result)))


def train(main: str, tell: Tell) -> None:
    from interpreter.bots.training.cache import Shelf

    ruleset = ruleset_of(load(main))
    ruleset.compile_play()
    Shelf([ruleset]).bot(_watched(tell))


def review(main: str, bot: str, tell: Tell) -> None:
    """It tells of the page as it is after each stage."""
    from interpreter.analysis.balance.runs.commands import Commands
    from interpreter.analysis.reports.review_page import review_page
    from interpreter.analysis.review.reviewing import Review, stages
    from interpreter.cli.fuzz import keep_hypothesis_in_the_cache

    game, seed = load(main), fresh_seed()
    ruleset_of(game).compile_play()
    keep_hypothesis_in_the_cache()
    words = "run-ruleset", "review", main, "--seed", str(seed)
    for so_far in stages(Review(game, (bot,) * game.players, seed, Commands(words, (main,))), None, _watched(tell)):
        tell(page=review_page(so_far, command_line([*words, "--bots", bot])).decode())


def command(line: str, tell: Tell) -> Any:
    """As in a terminal. Gives the exit status."""
    from interpreter.cli import main

    try:
        words = shlex.split(line.strip().removeprefix("$").strip().removeprefix("run-ruleset"))
    except ValueError:
        raise UsageError("A quote is not closed.") from None
    for word in words[:1] + [each for each in words if each in ("--watch", "--cluster", "--revision", "--profile")]:
        if word in _ELSEWHERE or (word.startswith("--") and word not in ("--help",)):
            raise UsageError(f'The studio has no "{word}". {_ELSEWHERE.get(word, _ELSEWHERE["print"])}')
    try:
        main(words, prog_name="run-ruleset")
    except SystemExit as end:
        return end.code
