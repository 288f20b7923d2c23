"""What goes where on a card, worked out from its kind's fields."""

import re
from typing import Any

from interpreter.display.colours import SUITS, colour_of
from interpreter.language.model.declarations import Model, Row, format_value
from interpreter.tabletop.printing.wording import is_plain_number, is_text, words

Data = dict[str, Any]

_SIGNS = {sign for sign, _ in SUITS.values()}
_RANK_OF_SUIT = re.compile(rf"(\d{{1,2}}|[^\W\d]+) of ({'|'.join(SUITS)})", re.IGNORECASE)


def face(model: Model, row: Row, paragraphs: list[Data], image: str | None, large_numbers: bool) -> Data:
    tags, numbers = [], []
    for field in row.kind.fields.values():
        if field in model.bookkeeping:
            continue
        if is_plain_number(row, field):
            numbers.append((words(field.name), row.texts[field.name]))
        if field.form != "value" or is_text(field):
            continue
        value = model.plain(field.column.values[row.index], field.type)
        if value is True:
            tags.append(("", words(field.name)))
        elif type(value) is int:
            if value or field.name in row.texts:
                numbers.append((words(field.name), str(value)))
        elif value:
            suit, _ = SUITS.get(format_value(value).casefold(), ("", ""))
            tags.append((words(field.name), f"{suit} {words(format_value(value))}".strip()))
    is_bare = not paragraphs and not image and len(numbers) <= 1 and all(tag[0] in _SIGNS for _, tag in tags)
    return {
        "name": row.name,
        "colour": colour_of(model, row),
        "tags": tags,
        "numbers": numbers,
        "large_numbers": large_numbers and bool(numbers),
        "paragraphs": paragraphs,
        "image": image,
        "suited": _suited(row.name) if is_bare else None,
    }


def text_of(face: Data) -> str:
    return "\n".join("".join(run.text for run in each["runs"]) for each in face["paragraphs"])


def _suited(name: str) -> Data | None:
    """A name such as "7 of hearts" is drawn as a playing card."""
    found = _RANK_OF_SUIT.fullmatch(name)
    if not found or found[2].casefold() not in SUITS:
        return None
    rank, (sign, colour) = found[1], SUITS[found[2].casefold()]
    pips = int(rank) if rank.isdecimal() else int(rank.casefold() == "ace")
    return {"index": rank if rank.isdecimal() else rank[0].upper(), "sign": sign, "pips": pips, "colour": colour}
