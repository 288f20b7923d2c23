"""What goes where on a card, worked out from its kind's fields."""

import re
from typing import Any

from interpreter.checker.model import Field, Kind, Model, Row, spoken
from interpreter.reports.printing.wording import Paragraph, is_plain_number, is_text, words

Data = dict[str, Any]

_BLACK, _RED = "#22252a", "#b8232f"
_PALETTE = ("#1f5f99", "#b4451f", "#2b7a4b", "#6d4399", "#96700a", "#12777f", "#a8336f", "#55606b")
_SUITS = {"clubs": ("♣", _BLACK), "diamonds": ("♦", _RED), "hearts": ("♥", _RED), "spades": ("♠", _BLACK)}
_SIGNS = {sign for sign, _ in _SUITS.values()}
# A value called "red" must not be printed in blue.
_COLOURS = {
    word: colour
    for names, colour in {
        "red crimson scarlet ruby": _RED,
        "orange": "#cc5a0a",
        "yellow amber gold": "#b58500",
        "green jade emerald": "#2b7a4b",
        "teal cyan": "#12777f",
        "blue azure sapphire": "#1f5f99",
        "purple violet": "#6d4399",
        "pink magenta": "#c2458a",
        "brown": "#75492a",
        "black": _BLACK,
        "grey gray silver": "#6c737b",
        "white": "#999999",
    }.items()
    for word in names.split()
} | {suit: colour for suit, (_, colour) in _SUITS.items()}
_RANK_OF_SUIT = re.compile(rf"(\d{{1,2}}|[^\W\d]+) of ({'|'.join(_SUITS)})", re.IGNORECASE)


def face(model: Model, row: Row, paragraphs: list[Paragraph], image: str | None, large_numbers: bool) -> Data:
    tags, numbers = [], []
    for field in row.kind.fields.values():
        if is_plain_number(row, field):
            numbers.append((words(field.name), row.texts[field.name]))
        if field.form != "value" or is_text(field):
            continue
        value = _value(model, row, field)
        if value is True:
            tags.append(("", words(field.name)))
        elif type(value) is int:
            if value or field.name in row.texts:
                numbers.append((words(field.name), str(value)))
        elif value:
            suit, _ = _SUITS.get(spoken(value).casefold(), ("", ""))
            tags.append((words(field.name), f"{suit} {words(spoken(value))}".strip()))
    is_bare = not paragraphs and not image and len(numbers) <= 1 and all(tag[0] in _SIGNS for _, tag in tags)
    return {
        "name": row.name,
        "colour": _colour(model, row),
        "tags": tags,
        "numbers": numbers,
        "large_numbers": large_numbers and bool(numbers),
        "paragraphs": paragraphs,
        "image": image,
        "suited": _suited(row.name) if is_bare else None,
    }


def _value(model: Model, row: Row, field: Field) -> Any:
    return model.plain(field.column.values[row.index], field.type)


def _colour(model: Model, row: Row) -> str:
    """That of a value which names a colour; or else one for each value of the first named field, or for each kind."""
    named: list[tuple[str, list[str]]] = []
    for field in row.kind.fields.values():
        of = field.type.member if field.type.is_group else field.type
        if field.form == "value" and of.form == "value" and (value := _value(model, row, field)):
            named.append((value[0] if field.type.is_group else value, model.values[of.name].members))
    for value, _ in named:
        if value.casefold() in _COLOURS:
            return _COLOURS[value.casefold()]
    index = named[0][1].index(named[0][0]) if named else model.every(Kind).index(row.kind)
    return _PALETTE[index % len(_PALETTE)]


def _suited(name: str) -> Data | None:
    """A name such as "7 of hearts" is drawn as a playing card."""
    found = _RANK_OF_SUIT.fullmatch(name)
    if not found or found[2].casefold() not in _SUITS:
        return None
    rank, (sign, colour) = found[1], _SUITS[found[2].casefold()]
    pips = int(rank) if rank.isdecimal() else int(rank.casefold() == "ace")
    return {"index": rank if rank.isdecimal() else rank[0].upper(), "sign": sign, "pips": pips, "colour": colour}
