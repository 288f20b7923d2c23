"""A review as one web page, with its charts."""

from collections.abc import Iterator
from typing import NamedTuple

from interpreter.analysis.reports import cards, changes, pages
from interpreter.analysis.reports import review as words
from interpreter.analysis.reports.card_charts import round_step
from interpreter.analysis.reports.findings import is_cooperative
from interpreter.analysis.reports.panels import bots_in_words
from interpreter.analysis.review.reviewing import Review
from interpreter.analysis.review.traces import Pace, Traces
from interpreter.display.story import result_lines
from interpreter.game.state import position_of

_MOST_CHARTS, _MOST_LINES = 6, 1_500
_STILL_GOING = 0.15  # of the games, for a point to be drawn
_SIDES = {"winners": "good", "losers": "warning", "table": "note"}


class Chart(NamedTuple):
    """Places are shares of its width and height."""

    title: str
    lines: dict[str, list[tuple[float, float]]]  # by side
    levels: list[tuple[float, float]]
    ticks: list[tuple[float, int]]


def charts(traces: Traces, pace: Pace) -> Iterator[Chart]:
    """Of each number that moves."""
    for label in dict.fromkeys(label for label, _ in traces.series):
        means = {}
        for side in (each for each in _SIDES if (label, each) in traces.series):
            totals, counts = traces.series[label, side].tolist()
            means[side] = {at: totals[at] / n for at, n in enumerate(counts) if n > _STILL_GOING * max(counts)}
        if all(len(set(line.values())) < 2 for line in means.values()):
            continue
        values, last = [0, *(y for line in means.values() for y in line.values())], max(map(max, means.values()))
        step, across = round_step(max(values) - min(values), 4), max(1, round(round_step(last * pace.step, 5)))
        bottom, top = min(values) // step, -(-max(values) // step)
        yield Chart(
            label,
            {
                side: [(at / last, (y / step - bottom) / (top - bottom)) for at, y in line.items()]
                for side, line in means.items()
            },
            [((n - bottom) / (top - bottom), n * step) for n in range(int(bottom), int(top) + 1)],
            [(n / pace.step / last, n) for n in range(0, last * pace.step + 1, across)],
        )


def review_page(review: Review, command: str) -> bytes:
    found, pace = changes.changes(review), review.run and Pace.of(review.run)
    typical = review.typical
    worths = cards.named(review.cards) if review.cards else []
    story = [line for line in position_of(typical).story(None) if line.kind != "end"] if typical else []
    return pages.page_of(
        "review.html",
        review,
        command=command,
        stopped=not review.is_whole,
        bots=bots_in_words(review.bots),
        samples={"": [pages.sample_of(each, ()) for each in changes.failures(review)]},
        changes=found,
        caveats=list(changes.caveats(review, found)),
        parts=words.parts(review),
        uses=words.use_rows(review),
        on_uses=words.on_uses(review),
        counts=words.count_rows(review),
        on_counts=words.on_counts(review),
        has_race=bool(review.run and review.run.value("comebacks") is not None and not is_cooperative(review.run)),
        trends=list(charts(review.traces, pace))[:_MOST_CHARTS] if review.traces and pace else [],
        unit=pace and pace.unit,
        sides=_SIDES,
        bars=pages.length_bars(review.run.tally.lengths) if review.run else [],
        cards=worths,
        reach=pages.worth_reach([card for _, card in worths]),
        story=story[:_MOST_LINES],
        untold=max(0, len(story) - _MOST_LINES),
        ending=list(result_lines(typical, None)) if typical else [],
    )
