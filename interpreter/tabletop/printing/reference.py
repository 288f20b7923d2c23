"""The rules reference, from the comments above a file's declarations."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from interpreter.game.game import Game, model_of
from interpreter.language.checker.options import describe_allowed
from interpreter.language.model.declarations import (
    Declared,
    Kind,
    Model,
    Option,
    Routine,
    Row,
    Track,
    Values,
    Variant,
    Zone,
    format_value,
    reached,
)
from interpreter.support.english import counted
from interpreter.tabletop.printing.piece_counts import Pile
from interpreter.tabletop.printing.wording import heading, words

_Sort = TypeVar("_Sort", bound=Declared)

_SEEN_BY = {
    "public": "seen by all",
    "private": "seen by its player",
    "hidden": "seen by nobody",
    "others": "seen by all but its player",
    "top only": "only the top is seen",
}
_NAMES_LISTED = 20  # of a deck; the cards themselves show the rest


class Item(NamedTuple):
    term: str
    facts: str
    description: str


def sections(game: Game, piles: Sequence[Pile]) -> list[tuple[str, list[Item]]]:
    model = model_of(game)
    roots = [model.play, model.special("payoff"), *model.legal, *(each for each in model.routines if each.on_piece)]
    played = reached(roots, through_hooks=True)  # without what only examples and bots use
    routines = [each for each in _declared(model, Routine) if each in played or not model.play]
    described = [each for each in routines if each.form != "phase" and each.description]
    everything = {
        "Components": [*_pieces(piles), *_fields(model, {row.kind for pile in piles for row in pile.copies})],
        "The table": [*map(_zone, _declared(model, Zone)), *(_track(model, each) for each in _declared(model, Track))],
        "Phases": [*_play(model), *(_item(each) for each in routines if each.form == "phase")],
        "Rules": [*map(_item, described), *_hooks(model)],
        "Options": [
            _item(each, f"{words(format_value(game.options[each.name]))} ({words(describe_allowed(model, each))})")
            for each in _declared(model, Option)
        ],
        "Variants": [_item(each, "on" if each.on else "off") for each in _declared(model, Variant)],
        "Rulings": list(_rulings(model)),
    }
    return [(title, items) for title, items in everything.items() if items]


def _declared(model: Model, sort: type[_Sort]) -> list[_Sort]:
    """The main file's come first."""
    named = (each for each in model.every(sort) if model.names[each.name] is each)
    return sorted(named, key=lambda each: each.span.file != model.span.file)


def _item(declared: Declared, *facts: str) -> Item:
    return Item(heading(declared.name), ", ".join(filter(None, facts)), declared.description)


def _pieces(piles: Sequence[Pile]) -> Iterator[Item]:
    times = Counter(pile.deck for pile in piles)
    for deck, pile in {pile.deck: pile for pile in piles}.items():
        name = (deck.file.stem if deck.file else deck.name) if deck else "other pieces" if len(times) > 1 else "pieces"
        size = counted(pile.copies.total(), "card")
        about = f"{deck.description if deck else ''} {_contents(pile.copies)}".strip()
        yield Item(heading(name), size if times[deck] == 1 else f"{times[deck]} sets of {size}", about)


def _contents(copies: Counter[Row]) -> str:
    names = [row.name if count == 1 else f"{row.name} ×{count}" for row, count in copies.items()]
    return f"{', '.join(names)}." if len(names) <= _NAMES_LISTED or max(copies.values()) > 1 else ""


def _fields(model: Model, printed: set[Kind]) -> Iterator[Item]:
    for kind in _declared(model, Kind):
        if kind in printed:
            yield from (_item(each) for each in (kind, *kind.fields.values()) if each.description)
    yield from (_item(each, *map(words, each.members)) for each in _declared(model, Values) if each.description)


def _per(part: Zone | Track) -> str:
    counts = [len(each.keys) for each in part.written_keys if each.key.form == "number"]
    others = [f"per {each.key.spelling}" for each in part.written_keys if each.key.form != "number"]
    return " ".join([f"{' by '.join(map(str, counts))} of them"] * bool(counts) + others)


def _zone(zone: Zone) -> Item:
    refill = f"refills from {words(zone.refill.name)}" if zone.refill else ""
    return _item(zone, _per(zone), _SEEN_BY[zone.visibility], refill)


def _track(model: Model, track: Track) -> Item:
    start = f"starts at {format_value(model.plain(track.start, track.type))}" if track.start is not None else ""
    return _item(track, "a track", _per(track), start, "private" * track.private)


def _play(model: Model) -> Iterator[Item]:
    if model.play and model.play.description:
        yield _item(model.play)


def _hooks(model: Model) -> Iterator[Item]:
    """House rules: those of the file, and of the variants that are on."""
    for hook in model.hooks:
        if hook.routine.description and not hook.row and not hook.lasting and (not hook.variant or hook.variant.on):
            yield Item(heading(hook.target.name), "changed", hook.routine.description)


def _rulings(model: Model) -> Iterator[Item]:
    for example in sorted(model.examples, key=lambda each: bool(each.settings.variants)):
        settings = example.settings
        needs = [*settings.variants, *(f"{name} = {format_value(value)}" for name, value in settings.options.items())]
        needs += [counted(settings.players, "player")] if settings.players else []
        yield Item("", f"with {words(', '.join(needs))}" if needs else "", example.title)
