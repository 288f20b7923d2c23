"""What is to be played and counted, and the counts themselves."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

import attrs
import numpy as np

from interpreter.analysis.balance.runs.card_stats import CardTally
from interpreter.analysis.balance.runs.metrics import Columns, card_metrics, metrics
from interpreter.analysis.balance.runs.played_games import play_all, record_size
from interpreter.analysis.balance.runs.seatings import Seating
from interpreter.analysis.balance.runs.tallies import GameId, Summed
from interpreter.analysis.balance.statistics.intervals import Sums
from interpreter.diagnostics import UsageError
from interpreter.game.batches.records import Numbers, Records
from interpreter.game.game import Game, ruleset_of

_BATCH_CELLS = 200_000
_PYTHON_DEALS = 8  # in a batch; a program's own bot may spend its time waiting, which a pool does not count


@attrs.frozen
class Tally(Summed):
    """What some deals came to. Its size does not grow with their number."""

    deals: int
    sums: dict[str, Sums]
    lengths: Counter[int]
    openers: frozenset[int]  # the seats that made the first choice of some game
    firsts: dict[tuple[str, str], GameId]  # the first tie, unfinished game, and failure at each line
    cards: CardTally | None
    blind: int  # games in which a bot found no guess at the secrets, and so chose without looking ahead


class Experiment:
    def __init__(
        self,
        seatings: Sequence[Seating],
        measures: Sequence[str] = (),
        keeps_stats: bool = False,
        cards: Sequence[str] = (),
    ) -> None:
        """`cards` get figures of their own."""
        self.seatings, self.measures = tuple(seatings), tuple(dict.fromkeys(measures))
        self.game: Game = seatings[0].game
        if keeps_stats and not seatings[0].is_compiled:
            raise UsageError("cards and the lead are followed only among named bots")
        self.keeps_stats = keeps_stats  # the cards and the lead
        self.metrics = metrics(self.seatings, self.measures, keeps_stats)
        self.cards = tuple(cards) if seatings[0].is_compiled else ()
        self.metrics |= {metric.name: metric for metric in card_metrics(self.game, self.cards)}
        self._needs_stats = keeps_stats or bool(self.cards)
        for seating in seatings:
            seating.check_names()
        self.games_a_deal = len(seatings)
        fitting = _BATCH_CELLS // (len(seatings) * record_size(self.game, self.measures, self._needs_stats))
        self.largest_batch = max(1, fitting if seatings[0].is_compiled else min(fitting, _PYTHON_DEALS))

    def __reduce__(self) -> tuple[Any, ...]:
        return Experiment, (self.seatings, self.measures, self.keeps_stats, self.cards)

    def but(self, seatings: Sequence[Seating] = (), cards: Sequence[str] = ()) -> Experiment:
        """The same, with whichever of these is given in place of its own."""
        return Experiment(seatings or self.seatings, self.measures, self.keeps_stats, cards or self.cards)

    def __call__(self, seeds: range) -> Tally:
        played = self.play(seeds)
        return self.tally(played, self.columns(played))

    def play(self, seeds: range) -> Records:
        return play_all(self.seatings, seeds, self.measures, self._needs_stats)

    def columns(self, played: Records) -> dict[str, Columns]:
        """What each deal adds to each metric."""
        return {name: tuple(map(by_deal, metric.count(played))) for name, metric in self.metrics.items()}

    def tally(self, played: Records, columns: dict[str, Columns]) -> Tally:
        lengths, games = np.unique(played.choices[played.completed], return_counts=True)
        return Tally(
            deals=len(played.seeds),
            sums={name: Sums.of(each) for name, each in columns.items()},
            lengths=Counter(dict(zip(lengths.tolist(), games.tolist(), strict=True))),
            openers=frozenset(np.flatnonzero(np.bincount(played.first_player[played.completed])).tolist()) - {0},
            firsts=self._firsts(played),
            cards=CardTally.of(played, self.seatings) if self.keeps_stats else None,
            blind=int(np.count_nonzero(played.blind)),
        )

    def _firsts(self, played: Records) -> dict[tuple[str, str], GameId]:
        kinds = {("tie", ""): played.ended("tie"), ("unfinished", ""): played.ended("unfinished")}
        stops = played.stopped_at
        for index, seating in enumerate(self.seatings):
            for at in np.unique(stops[index][~played.completed[index]]).tolist():
                span = ruleset_of(seating.game).span_at(at)
                games = kinds.setdefault(("failure", f"{span.file}:{span.line}"), np.zeros_like(played.completed))
                games[index] |= (stops[index] == at) & ~played.completed[index]
        places = {kind: divmod(int(games.T.argmax()), len(games)) for kind, games in kinds.items() if games.any()}
        return {kind: GameId(played.seeds[deal], seating) for kind, (deal, seating) in places.items()}


def by_deal(by_game: Numbers) -> Numbers:
    totals: Numbers = by_game[0] if len(by_game) == 1 else by_game.sum(axis=0, dtype=np.int64)
    return totals
