"""Findings on how far a run's bots can be trusted."""

from collections.abc import Iterable, Iterator
from typing import Any

import attrs

from interpreter.analysis.balance.runs.commands import Commands
from interpreter.analysis.balance.runs.simulation import Simulation
from interpreter.analysis.balance.runs.strength import Match, Strength
from interpreter.analysis.balance.runs.trust import Trust
from interpreter.analysis.reports.findings import Finding, in_mid_sentence
from interpreter.analysis.reports.numbers import amount, quoted
from interpreter.bots.names import LEARNED, is_file
from interpreter.support.english import listed
from interpreter.support.shell import command_line

_NO_VERDICT = "no verdict on the game"
_FEW_GAMES = 10_000  # with fewer, the usual training is likely to be the longer
_NO_SKILL = (
    "Either no way of playing beats choosing at random, or the bot has not found it. If you know a plan that should, "
    'give the rules a "formula standing(p: player)" that grows with each step of it.'
)
_MISSED = (
    "Players who find that way may win more often. Write it as a strategy, so that it can be tested, or take the "
    "ending out if it is not meant to happen."
)


def qualified(found: Iterable[Finding], trust: Trust) -> Iterator[Finding]:
    """What bots that are not trusted showed is said of them, and is neither praise nor a warning."""
    for finding in found:
        if trust.holds or finding.tone == "fault":
            yield finding
        else:
            yield attrs.evolve(finding, tone="note", headline=of_the_bots(finding.headline, trust))


def of_the_bots(sentence: str, trust: Trust) -> str:
    which = trust.bots[0] if len(trust.bots) == 1 else "these"
    return sentence if trust.holds else f"With {which} bots, {in_mid_sentence(sentence)}"


def doubts(trust: Trust, commands: Commands) -> Iterator[Finding]:
    """Why there is no verdict. These come before what the bots showed."""
    again = f"run: {command_line(commands.with_learned)}" if commands.with_learned else f"use the {LEARNED} bot."
    again = "" if set(trust.bots) == {LEARNED} else f"For a verdict, {again}"
    if trust.simple:
        headline = f"These figures describe {listed(trust.bots)} bots, and are {_NO_VERDICT}."
        if trust.simple == (LEARNED,):
            headline = f"The {LEARNED} bot found nothing to learn and chose at random, so there is {_NO_VERDICT}."
        yield Finding("note", headline, again)
    for bot, how in trust.out_of_date.items():
        yield Finding("warning", f"The {bot} bot {how}, so there is {_NO_VERDICT}.", again)
    if trust.unchecked:
        bots = f"the {listed(trust.unchecked)} {'bots were' if trust.unchecked[1:] else 'bot was'}"
        yield Finding("warning", f"The run was stopped before {bots} checked, so there is {_NO_VERDICT}.", "")
    if trust.disagree:
        longer = next((_longer(each, commands) for each in trust.strengths if each.training_games), "")
        detail = f"Their figures for who wins are far apart. {longer}".strip()
        yield Finding("warning", f"Bots that were trained apart disagree, so there is {_NO_VERDICT}.", detail)
    for each in trust.strengths:
        hence = f", so there is {_NO_VERDICT}" * (each.bot in trust.bots)
        if each.beaten_by:
            headline = f"The {each.bot} bot is beaten by {listed(_winners(each))}{hence}."
            yield Finding("warning", headline, f"{_results(each)} {_longer(each, commands)}".strip())
        elif each.was_stopped:
            yield Finding("warning", f"The {each.bot} bot did not finish its training{hence}.", again)
        elif each.shows_no_skill and each.bot not in (*trust.simple, *trust.out_of_date):
            headline = f"The {each.bot} bot does no better than random play{hence}."
            yield Finding("warning", headline, f"{_results(each)} {_NO_SKILL} {_longer(each, commands)}".strip())
        elif each.falls_short and each.bot not in trust.out_of_date:
            headline = f"The {each.bot} bot was still improving fast{hence}."
            detail = f"Good players are likely to do better. {_results(each)} {_longer(each, commands)}"
            yield Finding("warning", headline, detail.strip())
        elif each.missed_wins and each.bot not in trust.out_of_date:
            headline = f"The {each.bot} bot never won by {quoted(each.missed_wins, last='or')}{hence}."
            yield Finding("warning", headline, f"{_MISSED} {_results(each)}")


def on_the_run(run: Simulation) -> Iterator[Finding]:
    if run.tally.blind:
        headline = f"In {run.tally.blind:,} of {run.games:,} games, a bot had to choose without looking ahead."
        detail = f"It found no guess at the secrets that fitted all it had seen. The plain {LEARNED} bot needs none."
        yield Finding("warning", headline, detail)
    if run.members:
        yield on_the_panel(len(run.members))


def on_the_panel(members: int) -> Finding:
    detail = "The intervals allow for how they differ. A plan that none of them found would not show here."
    return Finding("note", f"The games were shared among {members} equally trained bots.", detail)


def assurances(trust: Trust, commands: Commands) -> Iterator[Finding]:
    for each in trust.strengths:
        if each.is_doubted or each.bot in (*trust.out_of_date, *trust.simple):
            continue
        if each.matches:
            headline = f"The {each.bot} bot passed its checks: no simpler bot clearly beats it."
            yield Finding("good", headline, _results(each))
        if each.training_games and each.levelled_off is not None:
            played = f"It was trained on {each.training_games:,} games."
            if each.levelled_off:
                yield Finding("note", f"The {each.bot} bot's training had levelled off.", played)
            elif each.leaves_room:
                detail = (
                    f"It is good enough to go by, but a better one may find more. {played} {_longer(each, commands)}"
                )
                yield Finding("note", f"The {each.bot} bot was still improving.", detail.strip())


def _longer(strength: Strength, commands: Commands) -> str:
    games = 4 * (strength.training_games or 0)
    more = () if games < _FEW_GAMES and is_file(strength.bot) else ("--games", games)
    line = commands.on_the_game("train", *more) if games else ""
    return line and f"For a stronger one: {line}"


def _winners(strength: Strength) -> list[str]:
    names = (
        "a challenger" if x.is_challenger else x.opponent for x in strength.matches if x.opponent in strength.beaten_by
    )
    return list(dict.fromkeys(names))


def _results(strength: Strength) -> str:
    def figures(match: Match) -> list[str]:
        return [amount(figure, not strength.by_payoff) for figure in (match.own, match.theirs)]

    def result(match: Match) -> str:
        own, theirs = figures(match)
        return f"{own} to {match.opponent}'s {theirs} in {match.games:,} games"

    plain = [each for each in strength.matches if not each.is_challenger]
    plain.sort(key=lambda each: each.opponent not in strength.beaten_by)
    gets = "has a mean payoff of" if strength.by_payoff else "wins"
    said = f"The bot {gets} {listed([result(each) for each in plain])}."
    if best := min((x for x in strength.matches if x.is_challenger), key=lambda x: x.lead.value, default=None):
        own, theirs = figures(best)
        said += f" The best of the bots that were trained to challenge it {gets} {theirs}, where it {gets} {own}."
        said += " That is near enough." * (best.lead.value < 0 and best.opponent not in strength.beaten_by)
    return said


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
