"""Finds the best legal deck, confirms it on fresh deals, and finds the cards that it leans on."""

import attrs

from interpreter.analysis.balance import card_study, tournaments
from interpreter.analysis.balance.card_study import Budget, CardStudy
from interpreter.analysis.balance.card_trials import Subject
from interpreter.analysis.balance.contenders import sides
from interpreter.analysis.balance.deck_search import Field, Search, search
from interpreter.analysis.balance.panels import Panel
from interpreter.analysis.balance.tournaments import Tournament
from interpreter.analysis.worker_pool import WorkerPool
from interpreter.bots.names import needs_training
from interpreter.bots.trainer import Recipe, train
from interpreter.game.game import ruleset_of

_SEARCH_WORK, _CARD_WORK = 14_000_000, 4_000_000  # choices by the learned bot
_CONFIRMING_GAMES = 4_000
_FURTHER_TRAINING = 0.25  # of the first


@attrs.frozen
class Discovery:
    field: Field
    seed: int
    search: Search
    matches: Tournament | None = None  # the new deck is its first contender
    cards: CardStudy | None = None


def _panel_for(field: Field, pool: WorkerPool) -> Panel:
    rival = field.rivals[0]
    learns = needs_training(field.game, rival.bot)
    return Panel.of(field.training_seatings() if learns else [sides(field.game, rival, rival)[0].seating], pool)


def discover(field: Field, games: int | None, seed: int, pool: WorkerPool) -> Discovery:
    """With `games`, the search takes about so many, and the checks fewer."""
    panel = _panel_for(field, pool)
    found = search(field, panel, games, _SEARCH_WORK, seed, pool)
    if not found.best or pool.stopped:
        return Discovery(field, seed, found)
    return _confirmed(Discovery(field, seed, found), panel, games, pool)


def _confirmed(found: Discovery, panel: Panel, games: int | None, pool: WorkerPool) -> Discovery:
    field, best = found.field, found.search.best
    new = field.contender(best)
    fixtures = {(0, at): sides(field.game, new, rival) for at, rival in enumerate(field.rivals, 1)}
    all_sides = [side for each in fixtures.values() for side in each]
    if panel.learned:  # both the new deck's bots and the field's learn these very matches
        recipe = Recipe(parent=panel.learned, share=_FURTHER_TRAINING, is_panel=True)
        panel = Panel.trained(train([ruleset_of(side.seating.game) for side in all_sides], recipe, pool))
    each = max(1, min(games or _CONFIRMING_GAMES, _CONFIRMING_GAMES) // len(fixtures))
    matches = tournaments.play([new, *field.rivals], fixtures, panel, each, found.seed, pool, fresh=True)
    subjects = [Subject(side.seating, side.seats.index(True) + 1) for side in all_sides]
    cards = card_study.study(
        subjects, panel, Budget(games and max(1, games // 2), _CARD_WORK), found.seed + 1, pool, best
    )
    return attrs.evolve(found, matches=matches if matches.games else None, cards=cards)
