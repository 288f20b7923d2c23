"""What `cards` and `tournament` both say of their bots, and of games that broke."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath

from interpreter.analysis.reports.findings import Finding
from interpreter.bots.names import LEARNED, needs_training
from interpreter.diagnostics import Span
from interpreter.game.game import Game, model_of
from interpreter.game.results import RuleFailure
from interpreter.support.english import counted, listed

WEAK = ("random", "greedy")


def bots_in_words(bots: Sequence[str]) -> str:
    return f"{bots[0]} bots" if len(set(bots)) == 1 else f"bots {', '.join(bots)}"


def place_of(where: RuleFailure | Span) -> str:
    return f"{PurePath(where.file).name}:{where.line}"


def on_failures(count: int, first: RuleFailure | None) -> Iterator[Finding]:
    if count:
        place = f"The first broke at {place_of(first)}. " if first else ""
        yield Finding("fault", f"The rules broke in {counted(count, 'game')}.", f"{place}The figures leave them out.")


def on_payoffs(game: Game) -> Iterator[Finding]:
    if model_of(game).special("payoff"):
        detail = "What changes only a player's payoff, and not who wins, will seem to make no difference."
        yield Finding("warning", "These figures count wins, and not the payoff.", detail)


def on_bots(game: Game, bots: Sequence[str], trainings: int) -> Iterator[Finding]:
    if set(bots) <= set(WEAK) and needs_training(game, LEARNED):
        headline = f"These findings may be the doing of the {listed(list(dict.fromkeys(bots)))} bots."
        yield Finding("note", headline, "Leave out --bots to use bots that learn the game.")
    if trainings:
        detail = "A plan that none of them found would not show here."
        yield Finding("note", f"The intervals allow for how {trainings} separate trainings turned out.", detail)
