"""A report as one web page, which needs no other file and no network."""

import base64
import hashlib
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import attrs

from interpreter.analysis.balance.cards.card_study import CardStudy
from interpreter.analysis.balance.cards.card_verdicts import Worth
from interpreter.analysis.balance.comparing.comparison import Comparison
from interpreter.analysis.balance.decks.discovery import Discovery
from interpreter.analysis.balance.decks.tournaments import Tournament
from interpreter.analysis.balance.runs.samples import Sample
from interpreter.analysis.balance.runs.scores import Scale
from interpreter.analysis.balance.runs.seatings import decks_of
from interpreter.analysis.balance.runs.simulation import Simulation
from interpreter.analysis.balance.runs.studies import Study
from interpreter.analysis.balance.statistics.intervals import furthest
from interpreter.analysis.reports import card_charts, numbers, panels, simulation, studies, tournaments
from interpreter.analysis.reports import cards as worths
from interpreter.analysis.reports import comparison as comparisons
from interpreter.analysis.reports.findings import is_cooperative
from interpreter.diagnostics import printable
from interpreter.display.story import changed_settings
from interpreter.game.game import model_of
from interpreter.game.state import RuleFailure

_TEMPLATES = Path(__file__).with_name("templates")
_MOST_BARS = 30
_TONES = {"weaken": "fault", "strengthen": "note"}


@attrs.frozen
class Bar:
    low: int
    high: int
    games: int


def length_bars(lengths: Counter[int]) -> list[Bar]:
    """Each bar spans as many possible lengths as the next: games often end only on every second choice, say."""
    if len(lengths) < 2:
        return []
    least = min(lengths)
    step = math.gcd(*(length - least for length in lengths))
    width = step * math.ceil(((max(lengths) - least) // step + 1) / _MOST_BARS)
    games = Counter[int]()
    for length, count in lengths.items():
        games[(length - least) // width] += count
    return [Bar(least + at * width, least + (at + 1) * width - step, games[at]) for at in range(max(games) + 1)]


def _even_share(run: Simulation) -> float | None:
    seats = run.about("seat")
    wins = sum(seat.amount for seat in seats)
    return wins / sum(seat.count for seat in seats) if wins and not is_cooperative(run) else None


def study_page(study: Study, samples: Sequence[Sample], command: str, stopped: bool) -> bytes:
    run, cards = study.run, studies.by_edge(study.run)
    return page_of(
        "study.html",
        run,
        command=command,
        stopped=stopped,
        samples={"": samples},
        study=study,
        findings=studies.findings(study),
        sections=simulation.sections(run),
        even=_even_share(run),
        bars=length_bars(run.tally.lengths),
        cards=cards,
        rates=simulation.rates_of(cards),
        bots=simulation.bots_in_words(run),
        card_reach=furthest(card.edge for card in cards) or 1,
        shared=[each for each in run.figures.values() if studies.is_shared(study, each)],
        changed={bot: {mine.metric.name for mine, _ in study.changed_figures(bot)} for bot in study.others},
        changed_cards={bot: {mine.name for mine, _ in study.changed_cards(bot)} for bot in study.others},
        other_cards={bot: {card.name: card for card in other.cards} for bot, other in study.others.items()},
    )


def comparison_page(
    comparison: Comparison, files: tuple[str, str], samples: Mapping[str, Sequence[Sample]], command: str, stopped: bool
) -> bytes:
    changes = comparisons.shown_changes(comparison)
    return page_of(
        "comparison.html",
        comparison.after,
        command=command,
        stopped=stopped,
        samples=samples,
        findings=list(comparisons.findings(comparison)),
        versions=comparisons.versions(comparison, files),
        changes=changes,
        share_reach=furthest(change.difference for change in changes if change.metric.is_share) or 1,
        verdict=comparisons.verdict,
        bots=simulation.bots_in_words(comparison.after),
    )


def _tone_of(card: Worth) -> str:
    return _TONES[card.advice.verb] if card.advice else "plain"


def worth_reach(cards: Sequence[Worth]) -> float:
    merits = (abs(card.merit or 0) for card in cards)
    return max([furthest(change for card in cards for change in (card.without, card.forced)), *merits]) or 1


def sample_of(failure: RuleFailure, bots: Sequence[str]) -> Sample:
    """The rules may have failed as they loaded, with no game."""
    seed, decks = (failure.state.seed, decks_of(failure.state.game)) if failure.state else (0, [""])
    return Sample("failure", seed, tuple(bots), tuple(decks), failure, None)


def _broken(run: CardStudy | Tournament, bots: Sequence[str]) -> dict[str, list[Sample]]:
    return {"": [sample_of(run.failure, bots)] if run.failure else []}


def cards_page(run: CardStudy, command: str, stopped: bool) -> bytes:
    cards = worths.named(run)
    pairs = [(value, card) for value, card in run.by_value if type(value) is int and card.without]
    scatters = [card_charts.scatter(run.cell, pairs, names_cards=False)] if pairs else card_charts.scatters(run.cards)
    return page_of(
        "cards.html",
        run,
        command=command,
        stopped=stopped,
        bots=panels.bots_in_words(run.bots),
        findings=list(worths.findings(run)),
        title=run.cell or "Every card",
        cards=cards,
        reach=worth_reach([card for _, card in cards]),
        scale=run.scale,
        samples=_broken(run, run.bots),
        scatters=scatters,
        groupings=list(card_charts.groupings(model_of(run.game), run.cards)),
        worth_of=card_charts.worth_of,
    )


def tournament_page(run: Tournament, found: Discovery | None, command: str, stopped: bool) -> bytes:
    mix, ranking = [] if found else run.mix, run.ranking()
    deck = tournaments.deck_cards(found) if found else []
    carried = worths.named(run.carried) if run.carried else []
    return page_of(
        "tournament.html",
        run,
        command=command,
        stopped=stopped,
        bots=panels.bots_in_words(tournaments.bots_of(run)),
        findings=list(tournaments.discovery_findings(found) if found else tournaments.findings(run, mix)),
        names=tournaments.names_of(run),
        rows=[0] if found else ranking,
        columns=[at for at in ranking if at or not found],
        grid=tournaments.grid(run),
        wins=run.clear_wins(),
        mix=mix,
        deck=deck,
        carried=carried,
        reach=worth_reach([card for _, card in deck + carried]),
        scale=run.carried.scale if run.carried else Scale.of_wins(2),
        samples=_broken(run, tournaments.bots_of(run)),
    )


def page_of(template: str, run: Any, **values: Any) -> bytes:
    """`run` has a `game`, a `seed` and a number of `games`."""
    import jinja2

    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.globals |= {"amount": numbers.amount, "interval": numbers.interval, "percent": numbers.percent}
    pages.globals |= {"tone_of": _tone_of, "on_figures": worths.on_figures}
    pages.filters |= {"count": "{:,}".format, "place": lambda share: f"{100 * share:.2f}%"}
    pages.filters["file_name"] = lambda path: Path(path).name
    script = (_TEMPLATES / "sorting.js").read_text("utf-8")
    page = pages.get_template(template).render(
        run=run,
        settings=changed_settings(run.game),
        broken=[(side, each) for side, some in values.get("samples", {}).items() for each in some if each.failure],
        label=simulation.short_label,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        **values,
    )
    return printable(page).encode()
