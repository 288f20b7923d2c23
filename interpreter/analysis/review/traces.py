"""Follows games choice by choice: what is used and when, by winners and by losers, and how the numbers move."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import attrs
import numpy as np

from interpreter.analysis.balance.runs.panels import by_member, cost_of_a_choice, together
from interpreter.analysis.balance.runs.seatings import Seating
from interpreter.analysis.balance.runs.simulation import Simulation
from interpreter.analysis.balance.runs.tallies import GameId, Summed
from interpreter.analysis.balance.statistics import intervals
from interpreter.analysis.balance.statistics.intervals import Sums
from interpreter.analysis.worker_pool import WorkerPool, deals
from interpreter.bots.players import Named, seated
from interpreter.game.batches.actions import cards_named, labels_on_offer
from interpreter.game.batches.records import Numbers
from interpreter.game.state import RuleFailure, State, position_of

_WORK, _FEWEST_GAMES, _MOST_GAMES = 40_000, 24, 2_000  # the first is in choices by the learned bot
_POINTS = 30  # on a chart
_FEWEST_TURNS = 3  # with fewer, a chart goes by choices
_DRAGGED = 3  # times the longest of nearly all games


class Move(NamedTuple):
    """An action; or a card that is chosen with no menu."""

    name: str
    is_card: bool = False


class Habit(NamedTuple):
    """The share of their choices in which they make a move."""

    winners: float
    losers: float


class _Played(NamedTuple):
    game: GameId
    moves: dict[Move, list[int]]  # by winners, and by losers
    choices: list[int]
    ending: str


@attrs.frozen(eq=False)
class Traces(Summed):
    games: tuple[_Played, ...]
    uses: Counter[tuple[Move, bool]]  # in the first half of a game, or in the second
    offered: Counter[str]  # the choices at which an action was one of several
    picked: Counter[str]  # at those
    needed: frozenset[str]  # actions that were at some time all that there was
    series: dict[tuple[str, str], Numbers]  # by label and by side: totals and counts, at each point

    def habits(self) -> dict[Move, Habit]:
        """The actions that winners use clearly more or less than losers."""
        found, tests = {}, {}
        for move in dict.fromkeys(move for move, _ in self.uses if not move.is_card):
            rows = [(*game.moves.get(move, (0, 0)), *game.choices) for game in self.games]
            sums = Sums.of(list(np.array(rows).T[[0, 2, 1, 3]]))
            if gap := intervals.difference(sums, of_shares=False):
                found[move], tests[move] = Habit(sums.ratio(0) or 0, sums.ratio(1) or 0), gap
        clear = intervals.significant(tests)
        return {move: found[move] for move in sorted(tests, key=lambda move: -abs(tests[move].value)) if move in clear}

    def typical(self) -> GameId | None:
        """Of middling length, among those with the commonest ending."""
        endings = Counter(game.ending for game in self.games)
        alike = [game for game in self.games if game.ending == endings.most_common(1)[0][0]]
        return sorted(alike, key=lambda game: (sum(game.choices), game.game))[len(alike) // 2].game if alike else None


class Pace(NamedTuple):
    """How far apart the points of a chart are."""

    unit: str
    step: int

    @classmethod
    def of(cls, run: Simulation) -> "Pace":
        turns, choices = run.value("turns") or 0, run.value("choices") or 1
        longest = (run.length_at(0.9) or 1) * (turns / choices if turns >= _FEWEST_TURNS else 1)
        return cls("turn" if turns >= _FEWEST_TURNS else "choice", max(1, -int(-longest // _POINTS)))


def trace(run: Simulation, pool: WorkerPool) -> Traces:
    """Of the first games of this run, again."""
    seatings, most = run.experiment.seatings, _DRAGGED * (run.length_at(0.95) or 1)
    games = int(_WORK / cost_of_a_choice(seatings[0]) / max(1, run.value("choices") or 1))
    jobs = [_Tracing(member, Pace.of(run), most) for member in run.panel.seated(seatings)]
    seeds = deals(run.seed, min(max(games, _FEWEST_GAMES), _MOST_GAMES, max(1, run.games)), len(seatings))
    return together(by_member(jobs, seeds, pool, "Following games"))


class _Tracing:
    largest_batch = 20

    def __init__(self, seatings: Sequence[Seating], pace: Pace, most_choices: int) -> None:
        self._seatings, self._pace, self._most_choices, self.games_a_deal = seatings, pace, most_choices, len(seatings)

    def __call__(self, seeds: range) -> Traces:
        total = _nothing()
        for game in (GameId(seed, at) for seed in seeds for at in range(len(self._seatings))):
            try:
                total += self._follow(game)
            except RuleFailure:  # the run has told of it
                continue
        return total

    def _follow(self, game: GameId) -> Traces:
        seating, found, needed = self._seatings[game.seating], _nothing(), set[str]()
        bots = [seated(player, game.seed) for player in seating.players if isinstance(player, Named)]
        state, made, readings, mark, ticks = seating.game.start(game.seed), list[tuple[int, list[Move]]](), [], None, 0
        while (seat := state.player) and len(made) < self._most_choices:
            position = position_of(state)
            now = position.turn_mark if self._pace.unit == "turn" else len(made)
            if now != mark:
                readings += [position.numbers()] if ticks % self._pace.step == 0 else []
                mark, ticks = now, ticks + 1
            pick, labels = bots[seat - 1].choose(state), labels_on_offer(position)
            if len(set(labels)) > 1:
                found.offered.update(set(labels))
                found.picked[labels[pick]] += 1
            else:
                needed.add(labels[0])
            cards = () if labels[pick] else cards_named(position, pick)
            made.append((seat, [Move(name, True) for name in cards] or [Move(labels[pick])] * bool(labels[pick])))
            state.choose(pick)
        if not state.result or state.result.outcome == "unfinished":
            return _nothing()
        sides, moves, choices = _sides(state), dict[Move, list[int]](), [0, 0]
        for at, (seat, some) in enumerate(made):
            found.uses.update((move, 2 * at >= len(made)) for move in some)
            if sides[seat] != "tied":
                choices[sides[seat] == "losers"] += 1
                for move in some:
                    moves.setdefault(move, [0, 0])[sides[seat] == "losers"] += 1
        for at, reading in enumerate([*readings, position_of(state).numbers()][: 2 * _POINTS]):
            for (label, seat), value in reading.items():
                found.series.setdefault((label, sides[seat]), np.zeros((2, 2 * _POINTS), np.int64))[:, at] += value, 1
        played = _Played(game, moves, choices, state.result.outcome + state.result.reason)
        return attrs.evolve(found, games=(played,), needed=frozenset(needed))


def _nothing() -> Traces:
    return Traces((), Counter(), Counter(), Counter(), frozenset(), {})


def _sides(state: State) -> dict[int, str]:
    """By seat; 0 is the table's."""
    assert state.result
    seats, winners = range(1, state.game.players + 1), state.result.winners
    rest = "tied" if state.result.outcome == "tie" else "losers"
    return {0: "table"} | {seat: "winners" if seat in winners else rest for seat in seats}
