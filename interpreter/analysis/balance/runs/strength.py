"""How strong a run's bots are: each plays against random, greedy and the file's own strategies."""

from collections.abc import Sequence

import attrs
import numpy as np

from interpreter.analysis.balance.runs.played_games import play_all
from interpreter.analysis.balance.runs.seatings import seatings
from interpreter.analysis.balance.statistics import intervals
from interpreter.analysis.balance.statistics.intervals import Difference, Sums
from interpreter.analysis.worker_pool import WorkerPool, deals
from interpreter.bots.players import Named, NetworkBot
from interpreter.bots.training.self_play import has_choices
from interpreter.game.game import Game, model_of, ruleset_of
from interpreter.language.model.declarations import Strategy

_RANDOM = "random"
_FEW_GAMES, _MANY_GAMES = 40, 400  # the first are enough where the result is plain, and greedy can be slow
_GAMES_WITH_RANDOM = 4_000  # where much is luck, it takes so many to show any skill
_PLAIN = 1e-4
_SLIP = 0.05  # between two bots' shares of wins: a bot that mixes its play gives a little away to a flawless one
_LEVEL = 0.1  # a gain of five points in the share of wins


@attrs.frozen
class Match:
    """The figures are shares of wins, or mean payoffs in a game that has a `payoff`."""

    opponent: str
    own: float
    theirs: float
    lead: Difference
    games: int


@attrs.frozen
class Strength:
    bot: str
    matches: tuple[Match, ...]
    by_payoff: bool
    beaten_by: tuple[str, ...]
    training_games: int | None = None  # of a learned bot
    levelled_off: bool | None = None  # None too if its training was stopped, or found nothing to learn
    was_stopped: bool = False  # its training

    @property
    def shows_no_skill(self) -> bool:
        """Whether it is a learned bot that does not clearly beat random play."""
        leads = (each.lead for each in self.matches if each.opponent == _RANDOM)
        return self.training_games is not None and any((lead.low or 0) <= 0 for lead in leads)


def strengths(game: Game, bots: Sequence[Named], seed: int, pool: WorkerPool) -> tuple[Strength, ...]:
    """Where there is nothing to choose, all bots are alike."""
    found = [_strength(game, bot, seed, pool) for bot in bots if has_choices(ruleset_of(game))]
    return () if pool.stopped else tuple(found)


def _strength(game: Game, bot: Named, seed: int, pool: WorkerPool) -> Strength:
    opponents = dict.fromkeys([_RANDOM, "greedy", *(each.name for each in model_of(game).every(Strategy))])
    matches = []
    for opponent in (each for each in opponents if each != _name(bot)):
        match = _match(game, bot, opponent, _FEW_GAMES, seed, pool)
        if match and match.lead.p > _PLAIN:
            match = _match(game, bot, opponent, _MANY_GAMES, seed + 1, pool)
        if match and match.lead.p > _PLAIN and opponent == _RANDOM and isinstance(bot, NetworkBot):
            match = _match(game, bot, opponent, _GAMES_WITH_RANDOM, seed + 2, pool)
        matches += [match] if match else []
    clear = intervals.significant({match: match.lead for match in matches})
    slack = 0 if _is_by_payoff(game) else _SLIP
    beaten_by = tuple(match.opponent for match in matches if match in clear and match.lead.value < -slack)
    strength = Strength(_name(bot), tuple(matches), _is_by_payoff(game), beaten_by)
    if not isinstance(bot, NetworkBot):
        return strength
    trained = bot.trained
    levelled_off = None if trained.late_gain is None else trained.late_gain < _LEVEL
    return attrs.evolve(
        strength, training_games=trained.games, levelled_off=levelled_off, was_stopped=trained.finished < 1
    )


def _match(game: Game, bot: Named, opponent: str, games: int, seed: int, pool: WorkerPool) -> Match | None:
    job = _Match(game, bot, opponent)
    sums = pool.total(job, deals(seed, games, job.games_a_deal, fresh=True), f"{_name(bot)} against {opponent}")
    lead = intervals.difference(sums, not _is_by_payoff(game), first=1, second=0)
    own, theirs = sums.ratio(0), sums.ratio(1)
    if lead is None or own is None or theirs is None:
        return None
    return Match(opponent, own, theirs, lead, sums.deals * job.games_a_deal)


class _Match:
    """Among rivals, the opponent takes each seat in turn. Otherwise each bot has a table of its own."""

    largest_batch = 1000

    def __init__(self, game: Game, bot: Named, opponent: str) -> None:
        mixed: list[Named] = [opponent, *[bot] * (game.players - 1)]
        tables: list[list[Named]] = [mixed] if ruleset_of(game).has_rivals() else [[bot], [opponent]]
        self._seatings = [each for players in tables for each in seatings(game, players, rotate=True)]
        self._is_own = np.array([[name != opponent for name in each.bots] for each in self._seatings]).T[:, :, None]
        self.games_a_deal = len(self._seatings)

    def __call__(self, seeds: range) -> Sums:
        played = play_all(self._seatings, seeds, (), keeps_stats=False)
        scores = played.payoffs if _is_by_payoff(self._seatings[0].game) else played.won
        sides = self._is_own & played.completed, ~self._is_own & played.completed
        return Sums.of([each.sum(axis=(0, 1), dtype=np.int64) for side in sides for each in (scores * side, side)])


def _name(bot: Named) -> str:
    return bot if isinstance(bot, str) else bot.name


def _is_by_payoff(game: Game) -> bool:
    return model_of(game).special("payoff") is not None
