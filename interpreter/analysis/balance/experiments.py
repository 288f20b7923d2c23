"""What is to be played and counted, and the counts themselves."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import attrs
import numpy as np

from interpreter.analysis.balance.card_stats import CardTally
from interpreter.analysis.balance.intervals import Numbers, Sums
from interpreter.analysis.balance.metrics import Columns, metrics
from interpreter.analysis.balance.played_games import Played, record_size
from interpreter.analysis.balance.seatings import Lineup
from interpreter.bots.names import seated
from interpreter.diagnostics import UsageError
from interpreter.engine.machine.batch import G_CHOICES, G_STOPPED_AT
from interpreter.engine.machine.codes import Outcome
from interpreter.game.game import Game

_BATCH_CELLS = 200_000


class Spot(NamedTuple):
    """Where one game of a run is."""

    seed: int
    lineup: int


@attrs.frozen
class Tally:
    """What some deals came to. Its size does not grow with their number."""

    deals: int
    sums: dict[str, Sums]
    lengths: Counter[int]
    firsts: dict[tuple[str, str], Spot]  # the first tie, unfinished game, and failure at each line
    cards: CardTally | None

    def __add__(self, later: Tally) -> Tally:
        sums = {name: mine + later.sums[name] for name, mine in self.sums.items()}
        cards = self.cards and later.cards and self.cards + later.cards
        return Tally(self.deals + later.deals, sums, self.lengths + later.lengths, later.firsts | self.firsts, cards)


class Experiment:
    def __init__(self, lineups: Sequence[Lineup], measures: Sequence[str] = (), watches: bool = False) -> None:
        self.lineups, self.measures = tuple(lineups), tuple(dict.fromkeys(measures))
        self.game: Game = lineups[0].game
        if watches and not lineups[0].is_compiled:
            raise UsageError("cards and the lead are followed only among named bots")
        self.watches = watches  # the cards and the lead
        self.metrics = metrics(self.lineups, self.measures, watches)
        for lineup in lineups:
            for player in lineup.players:
                if isinstance(player, str):
                    seated(lineup.game, player)
        self.games_a_deal = len(lineups)
        self.largest_batch = max(1, _BATCH_CELLS // (len(lineups) * record_size(self.game, self.measures, watches)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Experiment, (self.lineups, self.measures, self.watches)

    def __call__(self, seeds: range) -> Tally:
        played = self.play(seeds)
        return self.tally(played, self.columns(played))

    def play(self, seeds: range) -> Played:
        return Played(self.lineups, seeds, self.measures, self.watches)

    def columns(self, played: Played) -> dict[str, Columns]:
        """What each deal adds to each metric."""
        return {name: tuple(map(by_deal, metric.count(played))) for name, metric in self.metrics.items()}

    def tally(self, played: Played, columns: dict[str, Columns]) -> Tally:
        lengths, games = np.unique(played.fields[G_CHOICES][played.sound], return_counts=True)
        return Tally(
            deals=len(played.seeds),
            sums={name: Sums.of(each) for name, each in columns.items()},
            lengths=Counter(dict(zip(lengths.tolist(), games.tolist(), strict=True))),
            firsts=self._firsts(played),
            cards=CardTally.of(played, self.lineups) if self.watches else None,
        )

    def _firsts(self, played: Played) -> dict[tuple[str, str], Spot]:
        kinds = {("tie", ""): played.ended(Outcome.TIE), ("unfinished", ""): played.ended(Outcome.UNFINISHED)}
        stops = played.fields[G_STOPPED_AT]
        for index, lineup in enumerate(self.lineups):
            for at in np.unique(stops[index][~played.sound[index]]).tolist():
                span = lineup.game._program.image.spans.get(at, lineup.game._model.span)
                games = kinds.setdefault(("failure", f"{span.file}:{span.line}"), np.zeros_like(played.sound))
                games[index] |= (stops[index] == at) & ~played.sound[index]
        places = {kind: divmod(int(games.T.argmax()), len(games)) for kind, games in kinds.items() if games.any()}
        return {kind: Spot(played.seeds[deal], lineup) for kind, (deal, lineup) in places.items()}


def by_deal(by_game: Numbers) -> Numbers:
    totals: Numbers = by_game[0] if len(by_game) == 1 else by_game.sum(axis=0, dtype=np.int64)
    return totals
