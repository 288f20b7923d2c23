"""Findings on how far a run's bots can be trusted."""

import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from interpreter.analysis.balance.simulation import Simulation
from interpreter.analysis.balance.strength import Match, Strength
from interpreter.analysis.reports.findings import Finding
from interpreter.analysis.reports.numbers import amount, percent
from interpreter.bots.names import LEARNED, is_file, needs_training, parse
from interpreter.support.english import listed

_WEAK = ("random", "greedy")


def findings(run: Simulation, strengths: Sequence[Strength], command: Sequence[str]) -> Iterator[Finding]:
    """`command` is the one that was typed, if any."""
    bots = dict.fromkeys(run.experiment.seatings[0].bots)
    if run.games and set(bots) <= set(_WEAK) and needs_training(run.game, LEARNED):
        who = f"{listed(list(bots))} bots"
        again = f"run: {shlex.join(_with_learned(command))}" if command else f'use bots="{LEARNED}".'
        yield Finding(
            "note", f"These findings may be the doing of the {who}.", f"To check with bots that learn the game, {again}"
        )
    for strength in strengths:
        yield from _strength(strength)


def _with_learned(command: Sequence[str]) -> list[str]:
    words = list(command)
    at = words.index("--bots") if "--bots" in words else len(words)
    return [*words[:at], "--bots", LEARNED, *words[at + 2 :]]


def _result(match: Match, among_rivals: bool) -> str:
    if among_rivals:
        return f"{percent(match.own)} to {percent(match.theirs)} against {match.opponent} ({match.games:,} games)"
    return f"{amount(match.own, False)} where {match.opponent} gets {amount(match.theirs, False)}"


def _strength(strength: Strength) -> Iterator[Finding]:
    bot, results = strength.bot, listed([_result(match, strength.among_rivals) for match in strength.matches])
    detail = f"It {'wins' if strength.among_rivals else 'gets a mean payoff of'} {results}."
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
        "figure": "wins" if strength.among_rivals else "payoff",
        "matches": matches,
        "beaten_by": list(strength.beaten_by),
        "training_games": strength.training_games,
        "levelled_off": strength.levelled_off,
    }
