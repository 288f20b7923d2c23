"""What a study adds to a run: findings on the lead, on skill, on cards, and on what changes with the bot."""

from collections.abc import Iterator

import attrs

from interpreter.analysis.balance.runs.card_stats import FEWEST_CASES, Card
from interpreter.analysis.balance.runs.simulation import Figure, Simulation
from interpreter.analysis.balance.runs.studies import Skill, Study
from interpreter.analysis.balance.statistics.intervals import furthest
from interpreter.analysis.reports import findings as basic
from interpreter.analysis.reports import strength
from interpreter.analysis.reports.findings import Finding
from interpreter.analysis.reports.numbers import amount, gap, percent, quoted
from interpreter.game.game import ruleset_of
from interpreter.support.english import counted

_RUNAWAY = 0.1  # of comebacks
_MOSTLY_LUCK = 0.2
_TONES = ("fault", "warning", "good", "note")
_CAUTION = "This is a correlation: the card need not be the cause. The cards command finds causes."


def findings(study: Study) -> list[Finding]:
    """The most pressing first."""
    run, trust = study.run, study.trust
    on_the_game = strength.qualified([*basic.findings(run), *_lead(run), *_cards(run)], trust)
    skills = (each if trust.holds else attrs.evolve(each, tone="note") for each in map(_skill, study.skills))
    found = [*basic.between_bots(run), *on_the_game, *skills, *_by_bot(study)]
    found += [*strength.on_the_run(run), *strength.assurances(trust, study.commands)]
    if trust.holds:
        found.sort(key=lambda finding: _TONES.index(finding.tone))
    return [*basic.odd_games(run), *strength.doubts(trust, study.commands), *found]


def _lead(run: Simulation) -> Iterator[Finding]:
    leader, comebacks = (run.figures.get(name) for name in ("leader_at_50_wins", "comebacks"))
    if leader and leader.estimate and comebacks and comebacks.estimate:
        detail = (
            f"The leader at half way wins {percent(leader.estimate.value)} of the time, "
            f"and someone who is behind wins {percent(comebacks.estimate.value)}. "
            f"The lead changes {amount(run.value('lead_changes'), False)} times a game."
        )
        if (leader.estimate.low or 0) > 1 - _RUNAWAY:
            yield Finding("warning", "The early leader is seldom caught.", detail)
        elif (comebacks.estimate.low or 0) > _RUNAWAY:
            yield Finding("good", "Comebacks happen.", detail)
        elif (comebacks.estimate.high or 0) < _RUNAWAY:
            yield Finding("warning", "Comebacks are rare.", detail)
        else:
            yield Finding("note", "Comebacks may be rare.", detail)
    elif run.experiment.keeps_stats and run.game.players > 1 and not ruleset_of(run.game).lead:
        yield Finding("note", "The lead was not followed.", 'To follow it, add a "formula standing(p: player)".')


def _skill(skill: Skill) -> Finding:
    detail = f"The {skill.bot} bot wins {percent(skill.wins.value)} where random play wins {percent(skill.luck)}."
    if (skill.wins.low or 0) > skill.luck:
        if (skill.share or 0) < _MOSTLY_LUCK:
            return Finding("note", f"The {skill.bot} bot beats luck, but not by much.", detail)
        return Finding("good", "Skill beats luck.", detail)
    if (skill.wins.high or 0) < skill.luck:
        return Finding("warning", f"The {skill.bot} bot does worse than luck.", f'{detail} Is "standing" right?')
    return Finding("note", f"These games cannot tell the {skill.bot} bot from luck.", detail)


def by_edge(run: Simulation) -> list[Card]:
    """The cards that some player saw, from those that go with winning to those that go with losing."""
    seen = [card for card in run.cards if card.seen]
    return sorted(seen, key=lambda card: (card.edge is None, -card.edge.value if card.edge else 0))


def _cards(run: Simulation) -> Iterator[Finding]:
    cards = by_edge(run)
    if not cards:
        return
    tested = [card for card in cards if card.edge]
    strong = [card for card in tested if card.is_flagged and card.edge and card.edge.value > 0]
    weak = [card for card in reversed(tested) if card.is_flagged and card not in strong]
    for group, outcome in ((strong, "winning"), (weak, "losing")):
        if group:
            card, names = group[0], quoted([card.name for card in group], 3)
            rates = (
                f"Players who {'began with' if card.by_opening else 'had'} “{card.name}” won {percent(card.wins_with)}"
            )
            headline = f"{names} {'go' if group[1:] else 'goes'} with {outcome}."
            yield Finding("note", headline, f"{rates}, and the rest {percent(card.wins_without)}. {_CAUTION}")
    if tested and not strong and not weak:
        detail = f"Of {counted(len(tested), 'card')} tested, none goes with winning or losing beyond luck."
        widest = furthest(card.edge for card in tested)
        yield Finding("note", "No card stands out.", f"{detail} Any edge is likely under {gap(widest)}.")
    ignored = [card.name for card in cards if card.offered >= FEWEST_CASES and not card.chosen]
    unseen = [card.name for card in run.cards if not card.seen]
    if run.value("failures"):
        # A card that breaks the rules whenever it is drawn, or chosen, is so in none of the games that count.
        for suspects, how in ((ignored, "unchosen"), (unseen, "unseen")):
            if suspects:
                headline = f"{counted(len(suspects), 'card')} went {how}, unless in a game that broke."
                yield Finding(
                    "note", headline, f"Those games are left out. Check whether {quoted(suspects)} broke them."
                )
        return
    if ignored:
        yield Finding(
            "warning", f"{counted(len(ignored), 'card')} on offer went unchosen.", f"No bot chose {quoted(ignored)}."
        )
    if unseen:
        yield Finding("note", f"{counted(len(unseen), 'card')} never showed up.", f"Nobody saw {quoted(unseen)}.")


def is_shared(study: Study, figure: Figure) -> bool:
    """Whether every run has this figure, and it is worth a line in any."""
    runs, name = [study.run, *study.others.values()], figure.metric.name
    return all(name in run.figures for run in runs) and any(
        basic.is_informative(run, run.figures[name]) for run in runs
    )


def _by_bot(study: Study) -> Iterator[Finding]:
    for bot, run in study.others.items():
        changes = [
            f"{mine.metric.label}: {amount(theirs.estimate.value, mine.metric.is_share)}, "
            f"not {amount(mine.estimate.value, mine.metric.is_share)}."
            for mine, theirs in study.changed_figures(bot)
            if mine.estimate and theirs.estimate and is_shared(study, mine)
        ]
        cards = [mine.name for mine, _ in study.changed_cards(bot)]
        more = [f"{len(changes) - 3} more figures differ."] if changes[4:] else changes[3:]
        fares = [f"{quoted(cards, 3)} {'fare' if cards[1:] else 'fares'} differently."] if cards else []
        detail = " ".join([*changes[:3], *more, *fares])
        headline = f"With {bot} bots in every seat, {'some findings change' if detail else 'nothing clearly changes'}."
        yield Finding("note", headline, detail or f"They played {run.games:,} games.")
        if run.failures and not study.run.failures:
            detail = f"That was with {bot} bots, in {percent(run.value('failures'))}."
            yield attrs.evolve(next(basic.odd_games(run)), detail=detail)
