"""The result of many games, for a terminal and as JSON."""

from collections.abc import Iterator
from typing import Any

from interpreter.lab.simulation import Tally


def as_json(tally: Tally) -> dict[str, Any]:
    return {
        "games": tally.games,
        "wins": list(tally.wins),
        "ties": tally.ties,
        "losses": tally.losses,
        "unfinished": tally.unfinished,
        "failures": tally.failures,
        "mean_choices": tally.mean(tally.choices),
        "mean_payoffs": [tally.mean(total) for total in tally.payoffs],
    }


def as_lines(tally: Tally) -> Iterator[str]:
    counts = {f"Player {seat} wins": wins for seat, wins in enumerate(tally.wins, 1)} | {"Ties": tally.ties}
    rare = {"Lost by all": tally.losses, "Unfinished": tally.unfinished, "Rule failures": tally.failures}
    for name, count in (counts | {name: count for name, count in rare.items() if count}).items():
        yield f"  {name:<16}{count:>12,}{count / max(1, tally.games):>8.1%}"
    if (choices := tally.mean(tally.choices)) is not None:
        yield f"  {'Choices a game':<16}{choices:>12.1f}"
