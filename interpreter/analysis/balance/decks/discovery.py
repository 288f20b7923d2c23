"""Finds the best legal deck, confirms it on fresh deals, and finds the cards that it leans on."""

from operator import add

import attrs

from interpreter.analysis.balance.cards.card_verdicts import Evidence, Worth, worth
from interpreter.analysis.balance.decks import tournaments
from interpreter.analysis.balance.decks.contenders import seater_for, sides
from interpreter.analysis.balance.decks.deck_breeding import Copies
from interpreter.analysis.balance.decks.deck_field import Field
from interpreter.analysis.balance.decks.deck_search import Search, search
from interpreter.analysis.balance.decks.list_trials import Bench, Breakage, Score
from interpreter.analysis.balance.decks.synergies import find_synergies
from interpreter.analysis.balance.decks.tournaments import Tournament
from interpreter.analysis.balance.runs.panels import Panel
from interpreter.analysis.balance.runs.scores import Scale
from interpreter.analysis.balance.statistics.intervals import Sums
from interpreter.analysis.worker_pool import WorkerPool
from interpreter.bots.names import needs_training
from interpreter.bots.training.trained import Trained
from interpreter.game.game import model_of
from interpreter.game.state import RuleFailure

_SEARCH_WORK = 16_000_000  # choices by the learned bot
_CONFIRMING_GAMES, _GAMES_A_PILOT, _GAMES_A_CARD = 4_000, 600, 1_200
_SUBSTITUTES = 4  # for each card


@attrs.frozen
class Discovery:
    field: Field
    seed: int
    search: Search
    matches: Tournament | None = None  # the new deck is its first contender
    cards: tuple[Worth, ...] = ()
    breakage: Breakage | None = None  # among all the lists that were tried

    @property
    def failures(self) -> int:
        return (self.breakage.games if self.breakage else 0) + (self.matches.failures if self.matches else 0)

    @property
    def failure(self) -> RuleFailure | None:
        return (self.matches and self.matches.failure) or (self.breakage and self.breakage.failure) or None


def discover(field: Field, games: int | None, seed: int, pool: WorkerPool) -> Discovery:
    """With `games`, the search takes about so many, and each check no more."""
    bench = Bench(field, pool)
    return attrs.evolve(_discover(bench, games, seed), breakage=bench.breakage())


def _discover(bench: Bench, games: int | None, seed: int) -> Discovery:
    field, pool = bench.field, bench.pool
    synergies = find_synergies(bench)  # the same for any seed, so that the bots which learn from them can be kept
    if pool.stopped:
        return Discovery(field, seed, Search(Copies(), 0, 0))
    bench.start(seed)
    learns = needs_training(field.game, field.rivals[0].bot)
    panel = Panel.of(field.training_seatings(synergies) if learns else [field.seating()], pool)
    found = search(bench, panel, synergies, games, _SEARCH_WORK)
    if pool.stopped:
        return Discovery(field, seed, found)
    new = field.contender(found.best)
    seater = seater_for(field.game, [new, *field.rivals])
    fixtures = {(0, at): sides(seater, new, rival) for at, rival in enumerate(field.rivals, 1)}
    if panel.learned and panel.learned.networks:
        pilot = _best_pilot(bench, panel, panel.learned, found.best)
        panel = Panel(pilot).adapted([side.seating for each in fixtures.values() for side in each], pool)
    each = max(1, min(games or _CONFIRMING_GAMES, _CONFIRMING_GAMES) // len(fixtures))
    matches = tournaments.play(field.game, [new, *field.rivals], fixtures, panel, each, seed, pool, fresh=True)
    cards = _swapped(bench, panel, found.best, min(_GAMES_A_CARD, games / len(found.best)) if games else _GAMES_A_CARD)
    return Discovery(
        field, seed, found, matches if matches.games else None, () if matches.is_mostly_undecided else cards
    )


def _best_pilot(bench: Bench, panel: Panel, bots: Trained, best: Copies) -> Trained:
    """A deck is broken if anyone can make it so, and not every bot finds the way."""
    players = bench.players(panel)
    pairs = [(own, theirs) for own in players for theirs in players]
    scores = bench.scores([(best, pairs)], _GAMES_A_PILOT * len(players), "Finding the bot that plays it best")
    pilot = int(scores[0].points.reshape(len(players), -1).sum(axis=1).argmax()) if scores else 0
    return attrs.evolve(bots, networks=(bots.networks[pilot],))


def _swapped(bench: Bench, panel: Panel, best: Copies, games: float) -> tuple[Worth, ...]:
    model, pilots = model_of(bench.field.game), [(each, each) for each in bench.players(panel)]
    sums: dict[str, list[Sums]] = {}  # by member of the panel
    for _ in range(_SUBSTITUTES):
        lists = {name: other for name in best if (other := bench.breeder.without(best, name))}
        scores = bench.scores(
            [(each, pilots) for each in (best, *lists.values())], games / _SUBSTITUTES, "Swapping out each card"
        )
        for name, score in zip(lists, scores[1:], strict=False):
            paired = _paired(scores[0], score)
            sums[name] = list(map(add, sums[name], paired)) if name in sums else paired
    scale = Scale.of_wins(2)  # the sides of a match share the wins
    return tuple(
        worth(model.rows[name], "swapped", Evidence([sums[name]]), panel, scale, len(sums), may_always_win=True)
        if name in sums
        else Worth(model.rows[name], "swapped")
        for name in best
    )


def _paired(usual: Score, other: Score) -> list[Sums]:
    return [
        Sums.of(columns) for columns in zip(usual.points, usual.possible, other.points, other.possible, strict=True)
    ]
