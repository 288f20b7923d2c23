"""The rules reference, in the order of a rulebook. Most of its words are the comments above declarations."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypeVar

from interpreter.game.game import Game, model_of
from interpreter.language.checker.options import describe_allowed
from interpreter.language.checker.tables.columns import PRINTED_COLUMNS
from interpreter.language.model.calls import reached
from interpreter.language.model.declarations import (
    Container,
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
)
from interpreter.language.sheets.cell_values import key
from interpreter.support.english import counted
from interpreter.tabletop.printing.course_of_play import CourseOfPlay, Item
from interpreter.tabletop.printing.piece_counts import Pile
from interpreter.tabletop.printing.settled import can_apply
from interpreter.tabletop.printing.wording import heading, words

_Sort = TypeVar("_Sort", bound=Declared)

_SEEN_BY = {
    "public": "Open to all.",
    "private": "Only its player may look.",
    "hidden": "Face down: nobody may look.",
    "others": "All but its player may look.",
    "top only": "Only the top card shows.",
}
_NAMES_LISTED = 20  # of a deck; the cards themselves show the rest


def sections(game: Game, piles: Sequence[Pile]) -> list[tuple[str, list[Item]]]:
    model = model_of(game)
    roots = [model.play, model.special("payoff"), *model.legal, *(each for each in model.routines if each.on_piece)]
    played = reached(roots, through_hooks=True)  # without what only examples and bots use
    routines = [each for each in _declared(model, Routine) if each in played or not model.play]
    course = (
        CourseOfPlay(model, model.play, [each for each in model.routines if each in played]) if model.play else None
    )
    others = [each for each in routines if each.description and not (course and each in course.told)]
    counts = [each for each in _declared(model, Track) if _matters(model, each)]
    everything = {
        "Goal" if model.play else "About": [Item("", "", model.description)] if model.description else [],
        "Components": [*_pieces(piles), *_fields(model, {row.kind for pile in piles for row in pile.copies})],
        "The table": [*map(_zone, _declared(model, Zone)), *(_track(model, each) for each in counts)],
        **(course.chapters if course else {}),
        "More rules": [*map(_item, others), *_hooks(model)],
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
        name = pile.name or ("other pieces" if len(times) > 1 else "pieces")
        size = counted(pile.copies.total(), "card")
        about = f"{deck.description if deck else ''} {_contents(pile.copies)}".strip()
        yield Item(heading(name), size if times[deck] == 1 else f"{times[deck]} sets of {size}", about)


def _contents(copies: Counter[Row]) -> str:
    names = [row.name if count == 1 else f"{row.name}\N{NO-BREAK SPACE}×{count}" for row, count in copies.items()]
    return f"{', '.join(names)}." if len(names) <= _NAMES_LISTED or max(copies.values()) > 1 else ""


def _fields(model: Model, printed: set[Kind]) -> Iterator[Item]:
    for kind in _declared(model, Kind):
        if kind in printed:
            shown = [field for field in kind.fields.values() if key(field.name) not in PRINTED_COLUMNS]
            yield from (_item(each) for each in (kind, *shown) if each.description)
    yield from (_item(each, *map(words, each.members)) for each in _declared(model, Values) if each.description)


def _per(part: Container) -> str:
    counts = [str(len(each.keys)) for each in part.written_keys if each.key.form == "number"]
    others = [words(each.key.spelling).lower() for each in part.written_keys if each.key.form != "number"]
    if others:
        return f"{' by '.join(counts) or 'One'} for each {' and each '.join(others)}."
    return f"There are {' by '.join(counts)}." if counts else ""


def _entry(part: Container, *sentences: str) -> Item:
    return Item(heading(part.name), "", " ".join(filter(None, [part.description, _per(part), *sentences])))


def _zone(zone: Zone) -> Item:
    refill = f"When it runs out, shuffle the {words(zone.refill.name)} to make a new one." if zone.refill else ""
    return _entry(zone, _SEEN_BY[zone.visibility], refill)


def _matters(model: Model, track: Track) -> bool:
    return bool(track.description) or (track.type.form == "number" and track not in model.bookkeeping)


def _track(model: Model, track: Track) -> Item:
    start = ""
    if track.start is not None and track.type.form in ("number", "value"):
        value = words(format_value(model.plain(track.start, track.type)))
        start = f"A count, starting at {value}." if track.type.form == "number" else f"It is {value} at first."
    return _entry(track, start, "It is kept secret." * track.private)


def _hooks(model: Model) -> Iterator[Item]:
    """House rules: those of the file, and of the variants that are on."""
    for hook in model.hooks:
        if hook.routine.description and not hook.row and not hook.lasting and can_apply(hook):
            yield Item(heading(hook.target.name), "changed", hook.routine.description)


def _rulings(model: Model) -> Iterator[Item]:
    for example in sorted(model.examples, key=lambda each: bool(each.settings.variants)):
        settings = example.settings
        needs = [*settings.variants, *(f"{name} = {format_value(value)}" for name, value in settings.options.items())]
        needs += [counted(settings.players, "player")] if settings.players else []
        yield Item("", f"with {words(', '.join(needs))}" if needs else "", example.title, "point")
