"""What a review says to change, in a designer's words."""

from collections.abc import Iterator, Sequence
from typing import Any

import attrs

from interpreter.analysis.balance.runs.scores import Scale
from interpreter.analysis.reports import cards, strength
from interpreter.analysis.reports.findings import Finding, Tone, common_ties
from interpreter.analysis.reports.numbers import amount
from interpreter.analysis.reports.panels import place_of
from interpreter.analysis.review.problems import Problem, Remedy
from interpreter.analysis.review.reviewing import MOST_CHANGES, Review
from interpreter.diagnostics import Span
from interpreter.game.game import ruleset_of
from interpreter.game.state import RuleFailure
from interpreter.language.model.declarations import format_value
from interpreter.support.english import counted, listed
from interpreter.support.shell import command_line

_MOST_FAULTS = 3  # so that they leave room for the rest
_STALLS = 0.002  # of the games
_NO_REMEDY = (
    "No cell or option that was tried mends it, so it may take a change of rules. "
    "A number in a rule is tried only if you make it an option."
)


@attrs.frozen
class Change:
    kind: str
    headline: str
    detail: str
    card: str | None = None
    set: tuple[str, ...] = ()
    outcome: str = ""  # of those settings, or of the search for some

    @property
    def tone(self) -> Tone:
        return "fault" if self.kind in ("failure", "example", "stall") else "warning"

    @property
    def flags(self) -> str:
        return command_line(word for each in self.set for word in ("--set", each))


def changes(review: Review) -> list[Change]:
    """Rules that break come first."""
    faults = list(_faults(review))
    kept = faults[: max(_MOST_FAULTS, MOST_CHANGES - len(review.problems))]
    return [*kept, *(_change(review, each) for each in review.problems)][:MOST_CHANGES]


def caveats(review: Review, listed_changes: Sequence[Change]) -> Iterator[Finding]:
    """Why the list is empty, or may be too short."""
    if not review.is_whole:
        yield Finding("warning", "This review is not finished.", "There may be more to change.")
    if review.trust:
        yield from strength.doubts(review.trust, review.commands)
    if review.trust and not review.trust.holds:
        yield Finding("note", "So no change to the game's balance is urged.", "The rest describes how these bots play.")
    elif review.is_whole and not review.traces:
        yield Finding("note", "The game's balance was not judged.", "Too few games came to an end.")
    elif review.is_whole and not listed_changes:
        detail = "No rule broke, no seat or deck wins much too often, and no card or action stands out."
        yield Finding("good", "Nothing needs changing.", detail)
    for ties in common_ties(review.run) if review.run and review.is_trusted else ():
        yield Finding("note", ties.headline, f"{ties.detail} If you do not mean that, add a way to break them.")
    if more := len(review.problems) - sum(each.tone == "warning" for each in listed_changes):
        yield Finding("note", f"{counted(more, 'smaller thing')} can wait.", "Mend those above, and review it again.")
    unjudged = [card for card in review.cards.cards if card.chances and not card.without] if review.cards else []
    unjudged += (
        [card for card in review.cards.cards if card.how == "swapped" and not card.without] if review.cards else []
    )
    if unjudged and review.is_trusted:
        names = listed([f"“{card.row.name}”" for card in unjudged], 5)
        yield Finding("note", f"{counted(len(unjudged), 'card')} could not be judged: {names}.", "")


def failures(review: Review) -> list[RuleFailure]:
    """One for each line that broke, in the fuzzer's games or in the bots'."""
    found = [fault.failure for fault in review.fuzzed.faults] if review.fuzzed else []
    found += [each.failure for each in review.samples if each.failure]
    found += [review.cards.failure] if review.cards and review.cards.failure else []
    lines: dict[tuple[str, int], RuleFailure] = {}
    for failure in found:
        lines.setdefault((failure.file, failure.line), failure)
    return list(lines.values())


def _faults(review: Review) -> Iterator[Change]:
    broken = failures(review)
    for failure in broken:
        if failure.id == "unfinished":
            yield Change("stall", "The game can get stuck.", f"At {_line(failure.span)}, {failure.message}.")
        else:
            yield Change("failure", f"The rules break at {place_of(failure)}.", f"{_sentence(failure.message)}")
    unfinished = review.run.figures["unfinished"] if review.run else None
    if unfinished and unfinished.amount > _STALLS * unfinished.count and all(x.id != "unfinished" for x in broken):
        most = ruleset_of(review.game).limits.choices
        detail = (
            f"{unfinished.amount:,} of the bots' {unfinished.count:,} games were still going after {most:,} choices."
        )
        yield Change("stall", "The game can stall.", f"{detail} Add an ending that must come, such as a last round.")
    if failed := review.failed_examples:
        assert failed[0].failure
        detail = f"“{failed[0].title}” fails at {place_of(failed[0].failure)}: {failed[0].failure.message}."
        yield Change("example", f"{counted(len(failed), 'example')} {'fail' if failed[1:] else 'fails'}.", detail)


def _line(span: Span) -> str:
    return f"{place_of(span)} (“{span.quote.strip()[:80]}”)"


def _sentence(message: str) -> str:
    return f"{message[:1].upper()}{message[1:]}{'.' * (message[-1:] not in '.?!')}"


def _change(review: Review, problem: Problem) -> Change:
    scale, remedy = review.scale, problem.remedy
    if problem.card:
        _, headline, detail = attrs.astuple(cards.on_advice(problem.card, scale))
    elif problem.side:
        headline, detail = _on_a_side(problem)
    else:
        headline = f"“{problem.subject}” never pays: make it better, or take it out."
        detail = f"Good play all but never uses it. A player who uses it once {cards.by_so_much(problem.size, scale)}."
    settings = tuple(
        f"{name}={format_value(value).replace(', ', ',')}" for name, value in (remedy.settings if remedy else ())
    )
    outcome = _outcome(problem, remedy, scale) if remedy else _NO_REMEDY * problem.was_searched
    return Change(problem.kind, headline, detail, problem.subject if problem.card else None, settings, outcome)


def _on_a_side(problem: Problem) -> tuple[str, str]:
    assert problem.side and problem.side.estimate
    metric, own, too = problem.side.metric, problem.side.estimate.value, "often" if problem.size > 0 else "seldom"
    who = f"The deck “{metric.subject.removeprefix('Deck ')}”" if metric.topic == "deck" else metric.subject
    if metric.is_share:
        return f"{who} wins too {too}.", f"That is {own:.0%} of games, against {own - problem.size:.0%} for a rival."
    figures = f"Their payoff averages {amount(own, False)}, against {amount(own - problem.size, False)} for a rival."
    return f"{who} has {'an edge' if problem.size > 0 else 'an uphill task'}.", figures


def _outcome(problem: Problem, remedy: Remedy, scale: Scale) -> str:
    tried = "On fresh deals, with bots that had learned this change,"
    if remedy.size is None:
        return "No number on it that was tried mends it, so this takes it out. The game still plays without it."
    if problem.side and remedy.figure is not None:
        own, rival = (
            f"{x:.0%}" if problem.side.metric.is_share else amount(x, False)
            for x in (remedy.figure, remedy.figure - remedy.size)
        )
        return f"{tried} it was {own} against {rival}."
    if abs(remedy.size) < scale.margin:
        return f"{tried} it was about as good as the others."
    return f"{tried} a player who {'has' if problem.card else 'uses'} it {cards.by_so_much(remedy.size, scale)}."


def as_json(change: Change) -> dict[str, Any]:
    return attrs.asdict(change) | {"set": list(change.set)}
