"""Plays contenders against each other, in every seat and on the same deals."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import combinations

import attrs
import numpy as np

from interpreter.analysis.balance.cards.card_study import CardStudy, study
from interpreter.analysis.balance.cards.card_trials import Subject
from interpreter.analysis.balance.cards.trial_runs import Budget, every_seat
from interpreter.analysis.balance.decks.contenders import Contender, Side, seater_for, sides, usual_decks
from interpreter.analysis.balance.runs.commands import Commands
from interpreter.analysis.balance.runs.panels import Panel, by_member, together
from interpreter.analysis.balance.runs.played_games import play_all, play_one
from interpreter.analysis.balance.runs.seatings import Seating, deck_options, seatings
from interpreter.analysis.balance.runs.tallies import GameId, Summed
from interpreter.analysis.balance.runs.trust import Trust, checked, is_left_unknown, trust_in
from interpreter.analysis.balance.statistics import equilibrium, intervals
from interpreter.analysis.balance.statistics.intervals import Difference, Estimate, Sums
from interpreter.analysis.balance.statistics.training_spread import differ
from interpreter.analysis.worker_pool import WorkerPool, deals
from interpreter.diagnostics import RulesError
from interpreter.game.batches.records import Numbers, Records
from interpreter.game.game import Game, ruleset_of
from interpreter.game.state import RuleFailure

Pair = tuple[int, int]
Seats = tuple[bool, ...]
Fixtures = Mapping[Pair, Sequence[Side]]

_RESAMPLES = 200
_CARD_GAMES = 10  # times those of the matches
_BATCH_GAMES = 200_000


@attrs.frozen
class Match:
    a: int
    b: int
    share: Estimate | None  # a's, where a game that both or neither won counts half
    games: int
    is_clear: bool  # beyond luck, with the number of matches allowed for


@attrs.frozen
class Tournament:
    game: Game  # as it was loaded, and not with the decks of any one match
    contenders: tuple[Contender, ...]
    seed: int
    matches: tuple[Match, ...]
    overall: tuple[Estimate | None, ...]  # each one's share against all the others
    games: int
    undecided: int  # games that both or neither won
    trainings: int
    failures: int
    failure: RuleFailure | None  # the first
    trust: Trust
    commands: Commands = attrs.Factory(Commands)
    carried: CardStudy | None = None  # of the cards of a deck that dominates

    @property
    def dominant(self) -> int | None:
        """The one that clearly beats every other."""
        best, wins = self.ranking()[0], self.clear_wins()
        return best if all((best, other) in wins for other in range(len(self.contenders)) if other != best) else None

    @property
    def is_mostly_undecided(self) -> bool:
        return 2 * self.undecided > self.games

    def ranking(self) -> list[int]:
        return sorted(range(len(self.overall)), key=lambda at: -getattr(self.overall[at], "value", -1))

    def clear_wins(self) -> set[Pair]:
        clear = (each for each in self.matches if each.is_clear and each.share)
        return {(each.a, each.b) if each.share and each.share.value > 0.5 else (each.b, each.a) for each in clear}

    def cycles(self) -> list[tuple[int, ...]]:
        return equilibrium.cycles(self.clear_wins())

    @cached_property
    def mix(self) -> list[Estimate]:
        """Its intervals come of tables that are drawn within those of the matches. Empty if a match has no result."""
        size, random = len(self.contenders), np.random.default_rng(0)
        edges = np.zeros((1 + _RESAMPLES, size, size))
        for match in self.matches:
            if match.share is None:
                return []
            noise = np.concatenate([[0], random.normal(0, intervals.error_of(match.share), _RESAMPLES)])
            edges[:, match.a, match.b] = match.share.value - 0.5 + noise
        own, *others = equilibrium.unbeaten_mixes(edges - edges.transpose(0, 2, 1)).round(4)
        lows, highs = np.quantile(others, [intervals.ALPHA / 2, 1 - intervals.ALPHA / 2], axis=0)
        return [
            Estimate(*map(float, each)) for each in zip(own, np.minimum(lows, own), np.maximum(highs, own), strict=True)
        ]


def round_robin(game: Game, contenders: Sequence[Contender]) -> Fixtures:
    seater, pairs = seater_for(game, contenders), combinations(range(len(contenders)), 2)
    return {(a, b): sides(seater, contenders[a], contenders[b]) for a, b in pairs}


def all_matches(game: Game, bots: Sequence[str]) -> list[Seating]:
    """Each of the file's decks against each other one, in every seat; or else the game as it is set up."""
    options = deck_options(game)
    is_open = options and options[0].name not in ruleset_of(game).settings.options and len(set(bots)) == 1
    names = usual_decks(game) if is_open and ruleset_of(game).has_rivals() else []
    with suppress(RulesError):  # two of them may not be allowed to meet
        if names[1:]:
            fixtures = round_robin(game, [Contender(name, bots[0], name) for name in names])
            return [side.seating for each in fixtures.values() for side in each]
    return seatings(game, bots, rotate_decks=bool(options))


def with_cards(run: Tournament, fixtures: Fixtures, panel: Panel, pool: WorkerPool) -> Tournament:
    """Finds what a deck that dominates owes that to."""
    best = run.dominant
    if best is None or not run.contenders[best].deck or pool.stopped:
        return run
    own = [(side, pair[0] == best) for pair, each in fixtures.items() if best in pair for side in each]
    subjects = [Subject(side.seating, side.seats.index(is_first) + 1) for side, is_first in own]
    alike = every_seat(*(each.seating for each in subjects))
    subjects = [each for each in subjects if each in alike]
    found = study(subjects, panel, Budget(_CARD_GAMES * run.games), run.seed, pool)
    return attrs.evolve(run, carried=attrs.evolve(found, cards=tuple(card for card in found.cards if card.without)))


def points(played: Records, seats: Sequence[Sequence[bool]]) -> Numbers:
    """For each game: 2 if only the first contender won, 0 if only the second did or the rules broke, and else 1."""
    own = np.array(seats).T[:, :, None]
    found: Numbers = (1 + (played.won & own).any(axis=0) - (played.won & ~own).any(axis=0) * 1) * played.completed
    return found


def play(
    game: Game, contenders: Sequence[Contender], fixtures: Fixtures, panel: Panel, games: int, seed: int,
    pool: WorkerPool, fresh: bool = False,
) -> Tournament:  # fmt: skip
    """About so many games of each match."""
    all_sides = [side for each in fixtures.values() for side in each]
    tables, seats = [side.seating for side in all_sides], [side.seats for side in all_sides]
    jobs = [_Matches(len(contenders), list(fixtures), member, seats) for member in panel.seated(tables)]
    seeds = deals(seed, games, len(all_sides) // len(fixtures), fresh)
    tallies = by_member(jobs, seeds, pool, "Playing")
    results = {pair: [each.matches[at] for each in tallies] for at, pair in enumerate(fixtures)}
    edges = {pair: edge for pair, sums in results.items() if (edge := panel.figure(sums, _edge, (-1, 1)))}
    clear, total = intervals.significant(edges), together(tallies)
    matches = (
        Match(*pair, _share(sums, panel), together(sums).totals[1] // 2, pair in clear)
        for pair, sums in results.items()
    )
    failures = (job.failure(*each.first_failure) for job, each in zip(jobs, tallies, strict=True) if each.first_failure)
    apart = [[each.overall[at] for each in tallies] for at in range(len(contenders))]
    overall = tuple(_share(sums, panel) for sums in apart)
    disagree = any(
        is_left_unknown(total.overall[at], overall[at]) and differ(list(map(intervals.share, sums)))
        for at, sums in enumerate(apart)
    )
    trust = _trust(contenders, tables, panel, seed, pool)
    return Tournament(
        game,
        tuple(contenders),
        seed,
        tuple(matches),
        overall,
        total.matches[0].deals * len(all_sides),
        total.undecided,
        panel.size * (panel.size > 1),
        total.failures,
        next(failures, None),
        attrs.evolve(trust, disagree=trust.disagree or disagree),
    )


def _trust(
    contenders: Sequence[Contender], seatings: Sequence[Seating], panel: Panel, seed: int, pool: WorkerPool
) -> Trust:
    if contenders[0].deck:
        return checked(panel, seatings, seed, pool)
    # Here the bots are what is being measured, so a strategy is as fit as any.
    trust = trust_in(panel.seated(seatings)[0])
    simple = tuple(name for name in trust.simple if name in ("random", "greedy"))
    return attrs.evolve(trust, simple=simple, unchecked=())


def _share(sums: Sequence[Sums], panel: Panel) -> Estimate | None:
    return panel.figure(sums, intervals.share, (0, 1))


def _edge(sums: Sums) -> Difference | None:
    share = intervals.share(sums)
    if share is None or share.low is None or share.high is None:
        return None
    reach = share.value - share.low if share.value > 0.5 else share.high - share.value  # it is lopsided near 0 and 1
    return intervals.normal_difference(share.value - 0.5, intervals.error_of(Estimate(0, -reach, reach)))


@attrs.frozen
class _Tally(Summed):
    matches: list[Sums]
    overall: list[Sums]
    undecided: int
    failures: int
    first_failure: GameId | None


class _Matches:
    def __init__(self, contenders: int, pairs: list[Pair], seatings: list[Seating], seats: list[Seats]) -> None:
        self._contenders, self._pairs, self._seatings, self._seats = contenders, pairs, seatings, seats
        self.games_a_deal, self.largest_batch = len(seatings), max(1, _BATCH_GAMES // len(seatings))

    def __call__(self, seeds: range) -> _Tally:
        played = play_all(self._seatings, seeds, (), False)
        scored = points(played, self._seats)
        shape = len(self._pairs), len(self._seatings) // len(self._pairs), len(seeds)
        won, possible = (each.reshape(shape).sum(axis=1) for each in (scored, 2 * played.completed))
        overall = np.zeros((self._contenders, 2, len(seeds)), int)
        for (a, b), own, most in zip(self._pairs, won, possible, strict=True):
            overall[a] += own, most
            overall[b] += most - own, most
        broken = np.argwhere(~played.completed.T).tolist()
        return _Tally(
            [Sums.of(each) for each in zip(won, possible, strict=True)],
            [Sums.of(list(each)) for each in overall],
            int(np.count_nonzero(scored == 1)),
            len(broken),
            GameId(seeds[broken[0][0]], broken[0][1]) if broken else None,
        )

    def failure(self, seed: int, side: int) -> RuleFailure | None:
        return play_one(self._seatings[side], seed)[1]
