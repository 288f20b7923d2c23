"""Findings on how far a run's bots can be trusted."""

import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from interpreter.analysis.balance.simulation import Simulation
from interpreter.analysis.balance.strength import Match, Strength
from interpreter.analysis.reports.findings import Finding
from interpreter.analysis.reports.numbers import amount
from interpreter.analysis.reports.panels import WEAK
from interpreter.bots.names import LEARNED, is_file, needs_training, parse
from interpreter.support.english import listed


def findings(run: Simulation, strengths: Sequence[Strength], command: Sequence[str]) -> Iterator[Finding]:
    """`command` is the one that was typed, if any."""
    bots = dict.fromkeys(run.experiment.seatings[0].bots)
    if run.games and set(bots) <= set(WEAK) and needs_training(run.game, LEARNED):
        who = f"{listed(list(bots))} bots"
        again = f"run: {shlex.join(_with_learned(command))}" if command else f'use bots="{LEARNED}".'
        yield Finding(
            "note", f"These findings may be the doing of the {who}.", f"To check with bots that learn the game, {again}"
        )
    yield from _on_secrets(run)
    if run.controls:
        detail = "More games narrow the intervals only so far; a longer training narrows them further."
        yield Finding("note", f"The intervals allow for how {len(run.controls)} other trainings turned out.", detail)
    for strength in strengths:
        yield from _strength(strength)


def _on_secrets(run: Simulation) -> Iterator[Finding]:
    if run.tally.blind:
        headline = f"In {run.tally.blind:,} of {run.games:,} games, a bot had to choose without looking ahead."
        detail = f"It found no guess at the secrets that fitted all it had seen. The plain {LEARNED} bot needs none."
        yield Finding("warning", headline, detail)


def _with_learned(command: Sequence[str]) -> list[str]:
    words = list(command)
    at = words.index("--bots") if "--bots" in words else len(words)
    return [*words[:at], "--bots", LEARNED, *words[at + 2 :]]


def _result(match: Match, by_payoff: bool) -> str:
    own, theirs = (amount(figure, not by_payoff) for figure in (match.own, match.theirs))
    return f"{own} to {match.opponent}'s {theirs} in {match.games:,} games"


def _strength(strength: Strength) -> Iterator[Finding]:
    bot, results = strength.bot, listed([_result(match, strength.by_payoff) for match in strength.matches])
    detail = f"{'Its mean payoff is' if strength.by_payoff else 'It wins'} {results}."
    if strength.beaten_by:
        headline = f"The {bot} bot is beaten by {listed(strength.beaten_by)}, so these findings may be its doing."
        yield Finding("warning", headline, detail)
    elif strength.matches:
        yield Finding("good", f"No simpler bot clearly beats the {bot} bot.", detail)
    if strength.training_games is None:
        return
    output = f" --output {shlex.quote(parse(bot)[0])}" * is_file(bot)
    played = f"It was trained on {strength.training_games:,} games."
    if not strength.knows_the_rules:
        yield Finding(
            "warning",
            f"The {bot} bot was trained before the rules were edited.",
            f"To train it on these: run-ruleset train FILE{output}",
        )
    elif strength.levelled_off:
        yield Finding("note", f"The {bot} bot's training had levelled off.", played)
    else:
        was_stopped = strength.levelled_off is None
        headline = f"The {bot} bot {'did not finish its training' if was_stopped else 'was still improving'}."
        longer = f"run-ruleset train FILE --games {4 * strength.training_games}{output}"
        yield Finding("note", headline, f"{played} For a stronger one: {longer}")


def as_json(strength: Strength) -> dict[str, Any]:
    matches = [
        {"opponent": each.opponent, "games": each.games, "own": each.own, "theirs": each.theirs}
        | {"low": each.lead.low, "high": each.lead.high}
        for each in strength.matches
    ]
    return {
        "bot": strength.bot,
        "figure": "payoff" if strength.by_payoff else "wins",
        "matches": matches,
        "beaten_by": list(strength.beaten_by),
        "training_games": strength.training_games,
        "levelled_off": strength.levelled_off,
    }
