"""How strong a run's bots are: each plays against random, greedy and the file's own strategies."""

from collections.abc import Sequence

import attrs

from interpreter.analysis.balance import intervals
from interpreter.analysis.balance.experiments import Experiment
from interpreter.analysis.balance.intervals import Difference
from interpreter.analysis.balance.seatings import seatings
from interpreter.analysis.balance.simulation import Simulation, simulate
from interpreter.analysis.worker_pool import WorkerPool
from interpreter.bots.players import Named, NetworkBot
from interpreter.game.game import Game, model_of, ruleset_of
from interpreter.language.model.declarations import Strategy

_FEW_GAMES, _MANY_GAMES = 40, 400  # the first are enough where the result is plain, and greedy can be slow
_PLAIN = 1e-4
_LEVEL = 0.1  # a gain of five points in the share of wins


@attrs.frozen
class Match:
    """Among rivals, the figures are shares of wins, with the opponent alone among the bots. Otherwise they are the
    mean payoffs of a table of each."""

    opponent: str
    own: float
    theirs: float
    lead: Difference
    games: int


@attrs.frozen
class Strength:
    bot: str
    matches: tuple[Match, ...]
    among_rivals: bool
    beaten_by: tuple[str, ...]
    training_games: int | None = None  # of a learned bot
    levelled_off: bool | None = None  # None too if its training was stopped
    knows_the_rules: bool = True  # whether it was trained on these very ones


def strengths(experiment: Experiment, bots: Sequence[Named], seed: int, pool: WorkerPool) -> tuple[Strength, ...]:
    found = [_strength(experiment.game, bot, seed, pool) for bot in bots]
    return () if pool.stopped else tuple(found)


def _strength(game: Game, bot: Named, seed: int, pool: WorkerPool) -> Strength:
    name, among_rivals = bot if isinstance(bot, str) else bot.name, ruleset_of(game).has_rivals()
    opponents = dict.fromkeys(["random", "greedy", *(each.name for each in model_of(game).every(Strategy))])
    matches = []
    for opponent in (each for each in opponents if each != name):
        match = _match(game, bot, opponent, _FEW_GAMES, seed, pool)
        if match and match.lead.p > _PLAIN:
            match = _match(game, bot, opponent, _MANY_GAMES, seed + 1, pool)
        matches += [match] if match else []
    clear = intervals.significant({match: match.lead for match in matches})
    beaten_by = tuple(match.opponent for match in matches if match in clear and match.lead.value < 0)
    strength = Strength(name, tuple(matches), among_rivals, beaten_by)
    if not isinstance(bot, NetworkBot):
        return strength
    gain, is_current = bot.trained.late_gain, ruleset_of(game).source.fingerprint in bot.trained.fingerprints
    levelled_off = None if gain is None else gain < _LEVEL
    return attrs.evolve(
        strength, training_games=bot.trained.games, levelled_off=levelled_off, knows_the_rules=is_current
    )


def _match(game: Game, bot: Named, opponent: str, games: int, seed: int, pool: WorkerPool) -> Match | None:
    name = bot if isinstance(bot, str) else bot.name

    def play(*players: Named) -> Simulation:
        experiment = Experiment(seatings(game, players, rotate=True))
        return simulate(experiment, games, seed, pool, f"{name} against {opponent}", fresh=True, controlled=False)

    if ruleset_of(game).has_rivals():
        run = play(opponent, *[bot] * (game.players - 1))
        own, theirs = (run.figures[f"bot_{each}_wins"] for each in (name, opponent))
        if not (own.estimate and theirs.estimate and own.edge):
            return None
        return Match(opponent, own.estimate.value, theirs.estimate.value, own.edge, run.games)
    mine, other = (play(each).figures["seat_1_payoff"].estimate for each in (bot, opponent))
    if not (mine and other and mine.high is not None and other.high is not None):
        return None
    error = ((mine.high - mine.value) ** 2 + (other.high - other.value) ** 2) ** 0.5 / intervals.student(games - 1)
    lead = intervals.student_difference(mine.value - other.value, error, games - 1)
    return Match(opponent, mine.value, other.value, lead, games)
