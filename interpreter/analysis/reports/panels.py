"""What `cards` and `tournament` both say of their bots, and of games that broke."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath

from interpreter.analysis.balance.cards.card_study import CardStudy
from interpreter.analysis.balance.decks.tournaments import Tournament
from interpreter.analysis.reports import strength
from interpreter.analysis.reports.findings import Finding
from interpreter.diagnostics import Span
from interpreter.game.game import model_of
from interpreter.game.state import RuleFailure
from interpreter.support.english import counted


def bots_in_words(bots: Sequence[str]) -> str:
    return f"{bots[0]} bots" if len(set(bots)) == 1 else f"bots {', '.join(bots)}"


def place_of(where: RuleFailure | Span) -> str:
    return f"{PurePath(where.file).name}:{where.line}"


def framed(run: CardStudy | Tournament, verdicts: Iterable[Finding], trainings: bool = True) -> Iterator[Finding]:
    """The verdicts, with all that limits them."""
    if run.failures:
        place = f"The first broke at {place_of(run.failure)}. " if run.failure else ""
        headline = f"The rules broke in {counted(run.failures, 'game')}."
        yield Finding("fault", headline, f"{place}The figures leave them out.")
    yield from strength.doubts(run.trust, run.commands)
    if isinstance(run, Tournament) and model_of(run.game).special("payoff"):
        detail = "What changes only a player's payoff, and not who wins, does not show here."
        yield Finding("warning", "These figures count wins, and not the payoff.", detail)
    yield from strength.qualified(verdicts, run.trust)
    if trainings and run.trainings:
        yield strength.on_the_panel(run.trainings)
        yield from strength.assurances(run.trust, run.commands)
