"""How strong a run's bots are: each plays against random, greedy, the file's own strategies and its challengers."""

from collections.abc import Sequence

import attrs
import numpy as np

from interpreter.analysis.balance.runs.experiments import Experiment
from interpreter.analysis.balance.runs.panels import Panel, by_member, together
from interpreter.analysis.balance.runs.played_games import play_all
from interpreter.analysis.balance.runs.seatings import Player, Seating, name_of, seatings
from interpreter.analysis.balance.runs.simulation import simulate
from interpreter.analysis.balance.statistics import intervals
from interpreter.analysis.balance.statistics.intervals import Difference, Sums
from interpreter.analysis.worker_pool import WorkerPool, deals
from interpreter.bots.names import parse
from interpreter.bots.players import Named, NetworkBot
from interpreter.bots.training.self_play import has_choices
from interpreter.game.game import Game, model_of, ruleset_of
from interpreter.game.story.endings import endings
from interpreter.language.model.declarations import Strategy

_RANDOM = "random"
_FEW_GAMES, _MANY_GAMES = 40, 400  # the first are enough where the result is plain, and greedy can be slow
_MOST_GAMES = 4_000  # between quick bots; where much is luck, it takes so many to show any skill
_PLAIN = 1e-4
_SLIP = 0.05  # between two bots' shares of wins: a bot that mixes its play gives a little away to a flawless one
_OUTPLAYED = 0.1  # for a challenger, as a share of the wins: some habit of any bot can be made use of
_LEVEL, _STEEP = 0.1, 0.2  # gains of five and ten points in the share of wins


@attrs.frozen
class Match:
    """The figures are shares of wins, or mean payoffs in a game that has a `payoff`."""

    opponent: str
    own: float
    theirs: float
    lead: Difference
    games: int
    is_challenger: bool = False  # a network that was trained to test the bot


@attrs.frozen
class Strength:
    bot: str
    matches: tuple[Match, ...]
    by_payoff: bool
    beaten_by: tuple[str, ...]
    training_games: int | None = None  # of a learned bot
    levelled_off: bool | None = None  # None too if its training was stopped, or found nothing to learn
    was_stopped: bool = False  # its training
    leaves_room: bool = True  # for better play to change the answer
    falls_short: bool = False  # it was still improving fast, and has no rival whose skill would grow with its own
    missed_wins: tuple[str, ...] = ()  # in a game with no rivals, the endings that win and that nobody got to

    @property
    def shows_no_skill(self) -> bool:
        """Whether it is a learned bot that does not clearly beat random play."""
        leads = (each.lead for each in self.matches if each.opponent == _RANDOM)
        return self.training_games is not None and any((lead.low or 0) <= 0 for lead in leads)

    @property
    def is_doubted(self) -> bool:
        return bool(self.beaten_by or self.shows_no_skill or self.falls_short or self.missed_wins)


def strengths(
    game: Game, bots: Sequence[Named], seed: int, pool: WorkerPool, others: Sequence[Player] = ()
) -> tuple[Strength, ...]:
    """`others` are further opponents. Where there is nothing to choose, all bots are alike."""
    found = [_strength(game, bot, others, seed, pool) for bot in bots if has_choices(ruleset_of(game))]
    return () if pool.stopped else tuple(found)


def _strength(game: Game, bot: Named, others: Sequence[Player], seed: int, pool: WorkerPool) -> Strength:
    own = [each.name for each in model_of(game).every(Strategy)]
    opponents = {name_of(each): each for each in (_RANDOM, "greedy", *own, *others) if name_of(each) != name_of(bot)}
    slacks = dict.fromkeys(opponents, 0 if _is_by_payoff(game) else _SLIP)
    for number, network in enumerate(bot.trained.challengers if isinstance(bot, NetworkBot) else (), 1):
        assert isinstance(bot, NetworkBot)
        name, sides = f"challenger_{number}", 1 + ruleset_of(game).has_rivals()  # what one gains, a rival loses
        opponents[name] = NetworkBot(name, attrs.evolve(bot.trained, networks=(network,), challengers=()))
        slacks[name] = _OUTPLAYED * sides * (sides * network.scale / 16 if _is_by_payoff(game) else 1)
    found = (_settled(game, bot, each, slacks[name], seed, pool) for name, each in opponents.items())
    matches = [each for each in found if each]
    clear = intervals.significant({match: match.lead for match in matches})
    beaten_by = tuple(x.opponent for x in matches if x in clear and x.lead.value < -slacks[x.opponent])
    strength = Strength(name_of(bot), tuple(matches), _is_by_payoff(game), beaten_by)
    if not isinstance(bot, NetworkBot):
        return strength
    trained = bot.trained
    levelled_off = None if trained.late_gain is None else trained.late_gain < _LEVEL
    has_rivals = ruleset_of(game).has_rivals()
    is_relative = has_rivals or strength.by_payoff  # so no share of wins is the most that can be had
    leaves_room = is_relative or any(each.own < 1 - _OUTPLAYED for each in strength.matches)
    return attrs.evolve(
        strength,
        training_games=trained.games,
        levelled_off=levelled_off,
        was_stopped=trained.finished < 1,
        leaves_room=leaves_room,
        falls_short=(trained.late_gain or 0) > _STEEP and leaves_room and not has_rivals,
        missed_wins=_missed_wins(game, [bot, *own], seed, pool) if leaves_room and not is_relative else (),
    )


def _missed_wins(game: Game, bots: Sequence[Named], seed: int, pool: WorkerPool) -> tuple[str, ...]:
    """With no rivals, a way to win that was never found may be all that the game is about."""
    ruleset = ruleset_of(game)
    missed = [name for name, at in endings(ruleset).items() if "wins" in ruleset.program.image.endings[at[0]].verb]
    for games, bot in ((games, bot) for games in (_FEW_GAMES, _MANY_GAMES, _MOST_GAMES) for bot in bots):
        if missed and (games < _MOST_GAMES or _is_quick(bot)):
            run = simulate(Experiment(seatings(game, [bot])), games, seed, pool, "Looking for each way to win")
            missed = [name for name in missed if not run.figures[f"ending: {name}"].amount]
    return tuple(missed)


def _is_quick(bot: Named) -> bool:
    return isinstance(bot, NetworkBot) and parse(bot.name)[1] is None


def _settled(game: Game, bot: Named, opponent: Player, slack: float, seed: int, pool: WorkerPool) -> Match | None:
    """Each longer match is on fresh deals."""
    is_quick, is_challenger = _is_quick(bot), isinstance(opponent, NetworkBot)
    match = _match(game, bot, opponent, _FEW_GAMES, seed, pool)
    if match and (match.lead.p > _PLAIN or (is_quick and (is_challenger or opponent == _RANDOM))):
        match = _match(game, bot, opponent, _MANY_GAMES, seed + 1, pool)
    if not (match and is_quick):
        return match
    is_borderline = is_challenger and (match.lead.low or 0) < -slack < (match.lead.high or 0)
    if is_borderline or (opponent == _RANDOM and match.lead.p > _PLAIN):
        return _match(game, bot, opponent, _MOST_GAMES, seed + 2, pool)
    return match


def _match(game: Game, bot: Named, opponent: Player, games: int, seed: int, pool: WorkerPool) -> Match | None:
    """A challenger meets the first member of the panel, which it may have learned to beat. Others meet them all."""
    mixed: list[Player] = [opponent, *[bot] * (game.players - 1)]
    tables: list[list[Player]] = [mixed] if ruleset_of(game).has_rivals() else [[bot], [opponent]]
    seated = [each for players in tables for each in seatings(game, players, rotate=True)]
    jobs = [_Match(member, name_of(bot)) for member in Panel.at(seated).seated(seated)]
    seeds, task = deals(seed, games, len(seated), fresh=True), f"{name_of(bot)} against {name_of(opponent)}"
    # An object may remember things, so it is asked by one thread, in the order of the games.
    sums = together(by_member(jobs, seeds, pool, task)) if isinstance(opponent, Named) else _in_order(jobs, seeds)
    lead = intervals.difference(sums, not _is_by_payoff(game), first=1, second=0)
    own, theirs = sums.ratio(0), sums.ratio(1)
    if lead is None or own is None or theirs is None:
        return None
    return Match(name_of(opponent), own, theirs, lead, sums.deals * len(seated), isinstance(opponent, NetworkBot))


def _in_order(jobs: Sequence["_Match"], seeds: range) -> Sums:
    return together(by_member(jobs, seeds, WorkerPool(1), ""))


class _Match:
    """Among rivals, the opponent takes each seat in turn. Otherwise each bot has a table of its own."""

    largest_batch = 1000

    def __init__(self, seated: Sequence[Seating], own: str) -> None:
        self._seatings, self.games_a_deal = seated, len(seated)
        self._is_own = np.array([[name == own for name in each.bots] for each in seated]).T[:, :, None]

    def __call__(self, seeds: range) -> Sums:
        played = play_all(self._seatings, seeds, (), keeps_stats=False)
        scores = played.payoffs if _is_by_payoff(self._seatings[0].game) else played.won
        sides = self._is_own & played.completed, ~self._is_own & played.completed
        return Sums.of([each.sum(axis=(0, 1), dtype=np.int64) for side in sides for each in (scores * side, side)])


def _is_by_payoff(game: Game) -> bool:
    return model_of(game).special("payoff") is not None
