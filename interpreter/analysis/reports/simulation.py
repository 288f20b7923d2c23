"""The result of many games, for a terminal and as JSON."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import attrs

from interpreter.analysis.balance.runs.card_stats import Card
from interpreter.analysis.balance.runs.metrics import Topic
from interpreter.analysis.balance.runs.samples import Sample
from interpreter.analysis.balance.runs.simulation import Figure, Simulation
from interpreter.analysis.balance.runs.studies import Study
from interpreter.analysis.balance.statistics.intervals import Estimate
from interpreter.analysis.reports import panels, strength
from interpreter.analysis.reports.findings import Finding, is_informative
from interpreter.analysis.reports.numbers import columns, percent, with_interval
from interpreter.analysis.reports.studies import by_edge, findings
from interpreter.display.story import heading
from interpreter.game.game import Game
from interpreter.support.english import counted

Data = dict[str, Any]

_WIDTH = 100
_CARD_COUNTS = "name", "seen", "offered", "chosen", "had"
_CARD_RATES = "pick_rate", "take_rate", "play_rate", "wins_with", "wins_without"
_SECTIONS: dict[str, tuple[Topic, ...]] = {
    "Who wins": ("seat", "first", "deck", "bot", "outcome"),
    "How games end": ("ending",),
    "How games go": ("length", "lead"),
    "Payoffs": ("payoff",),
    "Measures": ("measure",),
}


def bounds(estimate: Estimate | None) -> Data:
    return {name: getattr(estimate, name, None) for name in ("value", "low", "high")}


def settings_json(game: Game) -> Data:
    return {"title": game.title, "players": game.players, "variants": list(game.variants), "options": game.options}


def as_json(study: Study) -> Data:
    run = study.run
    ends = {"shortest": 0, "p5": 0.05, "median": 0.5, "p95": 0.95, "longest": 1}
    return {
        **settings_json(run.game),
        "seed": run.seed,
        "bots": list(run.experiment.seatings[0].bots),
        "trusted": study.trust.holds,
        "games": run.games,
        "deals": run.tally.deals,
        "wins": [figure.amount for figure in run.about("seat")],
        **{figure.metric.name: figure.amount for figure in run.about("outcome")},
        "mean_choices": run.value("choices"),
        "mean_payoffs": [run.value(figure.metric.name) for figure in run.about("payoff")],
        "length": {name: run.length_at(fraction) for name, fraction in ends.items()},
        "endings": {figure.metric.subject: figure.amount for figure in run.about("ending")},
        "measures": {figure.metric.name: run.value(figure.metric.name) for figure in run.about("measure")},
        "metrics": {
            name: {**bounds(figure.estimate), "total": figure.amount, "count": figure.count}
            for name, figure in run.figures.items()
        },
        "findings": [attrs.asdict(finding) for finding in findings(study)],
        **({"cards": list(map(card_json, run.cards))} if run.experiment.keeps_stats else {}),
        **({"strength": list(map(strength.as_json, study.strengths))} if study.strengths else {}),
        **(_others_json(study) if study.others or study.skills else {}),
    }


def _others_json(study: Study) -> Data:
    skills = [
        {"bot": each.bot, "games": each.games, "wins": bounds(each.wins), "luck": each.luck, "skill": each.share}
        for each in study.skills
    ]
    return {"skill": skills, "other_bots": {bot: as_json(Study(run)) for bot, run in study.others.items()}}


def card_json(card: Card) -> Data:
    edge, plain = bounds(card.edge), {name: getattr(card, name) for name in (*_CARD_COUNTS, *_CARD_RATES)}
    return plain | {"edge": edge.pop("value"), **edge, "by_opening": card.by_opening, "flagged": card.is_flagged}


def samples_json(samples: Iterable[Sample], with_paths: bool) -> list[Data]:
    """A path in the cache is left out: it would make one seed's result differ from one computer to the next."""
    return [
        {"kind": each.kind, "seed": each.seed, "bots": list(each.bots)}
        | ({"line": each.failure.line, "message": each.failure.message} if each.failure else {})
        | ({"replay": str(each.replay)} if with_paths else {})
        for each in samples
    ]


def bots_in_words(run: Simulation) -> str:
    seatings = run.experiment.seatings
    words = panels.bots_in_words(seatings[0].bots)
    moved = {"bots": {seating.bots for seating in seatings}, "decks": {seating.decks for seating in seatings}}
    rotated = " and ".join(noun for noun, orders in moved.items() if len(orders) > 1)
    return f"{words}; {rotated} rotated" if rotated else words


def sections(run: Simulation) -> dict[str, list[Figure]]:
    """The figures that are worth a line."""

    found = {
        title: [each for each in run.about(*topics) if is_informative(run, each)] for title, topics in _SECTIONS.items()
    }
    return {title: figures for title, figures in found.items() if figures}


def short_label(figure: Figure) -> str:
    return figure.metric.subject if figure.metric.topic == "ending" else figure.metric.label


def finding_lines(found: Sequence[Finding]) -> Iterator[str]:
    for finding in found:
        mark = "! " if finding.tone in ("fault", "warning") else "- "
        # A command stays on one line, so that it can be copied.
        words, is_command, command = f"{mark}{finding.headline} {finding.detail}".rstrip().partition(": run-ruleset ")
        yield from textwrap.wrap(words + is_command[:1], _WIDTH, subsequent_indent="  ", break_on_hyphens=False)
        yield from [f"  run-ruleset {command}"] * bool(is_command)


def as_lines(study: Study) -> Iterator[str]:
    run = study.run
    yield f"{heading(run.game, run.seed)}, {counted(run.games, 'game')}, {bots_in_words(run)}\n"
    if not run.games:
        return
    yield from finding_lines(findings(study))
    rows: list[Sequence[str]] = []
    for title, figures in sections(run).items():
        rows += [(), (title, "", "", "") if rows else (title, "games", "", "95% interval")]
        for figure in figures:
            games = f"{figure.amount:,}" if figure.metric.is_share else ""
            rows.append((f"  {short_label(figure)}", games, *with_interval(figure.estimate, figure.metric.is_share)))
    yield from columns(rows)
    if cards := by_edge(run):
        yield from _card_lines(cards, run.figures["choices"].count, study.commands.on_the_game("cards"))


def rates_of(cards: Sequence[Card]) -> dict[str, str]:
    """The heading and the field of each column."""
    is_gained = any(card.take_rate is not None for card in cards)
    return {"take rate": "take_rate", "play rate": "play_rate"} if is_gained else {"pick rate": "pick_rate"}


def _card_lines(cards: Sequence[Card], games: int, for_causes: str) -> Iterator[str]:
    rates = rates_of(cards)
    rows = [(), ("Cards", "seen", "offered", "chosen", *rates, "wins with", "without", "edge", "95% interval", "")]
    for card in cards:
        shares = [count / games for count in (card.seen, card.offered, card.chosen)]
        shares += [getattr(card, field) for field in (*rates.values(), "wins_with", "wins_without")]
        edge = *with_interval(card.edge, True, "+"), "*" * card.is_flagged
        rows.append((f"  {card.name}{' (opening)' * card.by_opening}", *map(percent, shares), *edge))
    yield from columns(rows)
    yield "\nA card need not be the cause of its edge. * marks an edge that is too large to be luck."
    yield from [f"To find what a card causes: {for_causes}"] * bool(for_causes)
    if any(card.by_opening for card in cards):
        yield '(opening): nearly all had the card in the end, so "with" means by their first choice.'
