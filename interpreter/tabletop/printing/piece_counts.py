"""Counts the pieces that a game needs by playing it, since only the rules know what they create."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import attrs

from interpreter import limits
from interpreter.bots.players import RandomBot
from interpreter.game.game import Game, model_of
from interpreter.game.state import RuleFailure, position_of
from interpreter.language.model.declarations import Deck, Model, Row, Zone
from interpreter.language.model.nodes import Const, Create, statements_in

_GAMES = 100
_CHOICES = 20_000  # in all, after which games are only set up
_CHOICES_BETWEEN_LOOKS = 25  # for pieces that are mixed


@attrs.frozen
class PieceCounts:
    copies: Counter[Row]
    late: Counter[Row] = attrs.Factory(Counter)  # those of the copies that are made after the first choice
    short: Counter[Row] = attrs.Factory(Counter)  # further ones that some game made, past the limit
    failure: RuleFailure | None = None  # that cut a game short
    mixed: set[frozenset[Row]] = attrs.Factory(set)  # that lay in one zone, unseen by some player


@attrs.frozen
class Pile:
    """Pieces that belong together: one whole copy of a deck, or those that are left over."""

    label: str
    deck: Deck | None
    copies: Counter[Row]

    @property
    def name(self) -> str:
        return deck_name(self.deck) if self.deck else ""


def deck_name(deck: Deck) -> str:
    return deck.file.stem if deck.file else deck.name


def count_pieces(game: Game, find_mixed: bool = False) -> PieceCounts:
    """The most of each piece that any sample game has. A file with no `play:` has what its decks list."""
    model = model_of(game)
    listed: Counter[Row] = Counter()
    for deck in (*model.every(Deck), *_decks_created(model)):
        listed |= _contents(deck)
    if model.play is None:
        return PieceCounts(listed)
    at_start: Counter[Row] = Counter()
    at_end: Counter[Row] = Counter()
    choices, failure = 0, None
    mixed: set[frozenset[Row]] = set()
    for seed in range(_GAMES):
        state, bot = game.start(seed), RandomBot(seed)
        at_start |= Counter(position_of(state).rows_on_table())
        unseen: defaultdict[str, set[Row]] = defaultdict(set)
        try:
            while True:
                is_done = state.over or choices >= _CHOICES
                if find_mixed and (is_done or not unseen or choices % _CHOICES_BETWEEN_LOOKS == 0):
                    _note_unseen(model, position_of(state).view(None, shown=False), unseen)
                if is_done:
                    break
                state.choose(bot.choose(state))
                choices += 1
        except RuleFailure as error:
            failure = failure or error
        mixed.update(frozenset(rows) for rows in unseen.values() if rows)
        at_end |= Counter(position_of(state).rows_on_table())
    made = at_end - at_start
    late = made & Counter({row: max(limits.PRINTED_SPARES, listed[row] * game.players) for row in made})
    return PieceCounts(at_start + late, late, made - late, failure, mixed)


def _note_unseen(model: Model, holder: dict[str, Any], unseen: defaultdict[str, set[Row]]) -> None:
    """Adds to what each zone has hidden so far. `holder` is a view of the whole table, or a piece in it."""
    refills = {zone.refill.name for zone in model.every(Zone) if zone.refill}
    for zone in holder.get("zones", ()):
        is_open = zone["visibility"] == "public" and zone["name"] not in refills
        hidden = (model.rows[piece["name"]] for piece in zone["pieces"] if not is_open or piece.get("face_down"))
        unseen[f"{holder.get('name', '')}: {zone['label']}"].update(hidden)
        for piece in zone["pieces"]:
            if "zones" in piece:
                _note_unseen(model, piece, unseen)


def piles(model: Model, copies: Counter[Row]) -> list[Pile]:
    """Sorts pieces into whole decks. The most varied deck is filled first, as a small one may be a part of it."""
    decks, left, times = list(dict.fromkeys(_decks_created(model))), +copies, {}
    for deck in sorted(decks, key=lambda deck: -len(deck.rows)):
        contents = _contents(deck)
        times[deck] = min((left[row] // count for row, count in contents.items()), default=0)
        left -= Counter({row: count * times[deck] for row, count in contents.items()})
    whole = [
        Pile(name if times[deck] == 1 else f"{name} {number}", deck, _contents(deck))
        for deck in decks
        for name in [deck_name(deck)]
        for number in range(1, times[deck] + 1)
    ]
    rest = Counter({row: left[row] for row in model.rows.values() if left[row]})
    return [*whole, Pile("", None, rest)] if rest else whole


def _decks_created(model: Model) -> Iterator[Deck]:
    lines = (line for each in model.routines if each.form != "example" for line in statements_in(each.body))
    given = (line.deck for line in lines if isinstance(line, Create))
    created = {each.value for each in given if isinstance(each, Const)}
    yield from (deck for deck in model.every(Deck) if deck in created)
    yield from model.deck_lists()


def _contents(deck: Deck) -> Counter[Row]:
    contents: Counter[Row] = Counter()
    for row, copies in deck.rows:
        contents[row] += copies
    return +contents
