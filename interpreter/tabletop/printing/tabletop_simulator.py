"""Card sheets and a saved object, by https://kb.tabletopsimulator.com/custom-content/save-file-format/"""

import hashlib
import json
import math
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from PIL import Image, ImageOps

from interpreter.diagnostics import printable
from interpreter.tabletop.printing.card_images import File, back_images, encoded, file_name, front_images
from interpreter.tabletop.printing.contents import Card, Contents
from interpreter.tabletop.printing.faces import Data, text_of
from interpreter.tabletop.printing.typesetter import Typesetter
from interpreter.tabletop.printing.wording import heading

_COLUMNS, _ROWS, _PIXELS = 10, 7, 4096  # the most for a sheet
_CARDS_ON_A_SHEET = _COLUMNS * _ROWS - 1  # the last place is for what others see of a card in a hand
_THUMBNAIL = 256, 256
_DECKS_IN_A_ROW = 6
_BB_CODE = re.compile(r"\[(/?(?:[biusc]|sub|sup|url(?:=[^\]]*)?)|-|[0-9a-f]{6}|[0-9a-f]{8})\]", re.I)


def files(setter: Typesetter, folder: Path, name: str) -> Iterator[File]:
    """The saved object is `name`.json, and finds its images in `folder`."""
    contents = setter.contents
    ids: dict[Card, int] = {}
    sheets: dict[int, Data] = {}
    for number, back in enumerate(back_images(setter)):
        back_file = _named(f"back-{number + 1}", back)
        yield back_file
        if number == 0:
            yield f"{name}.png", encoded(ImageOps.pad(back, _THUMBNAIL, color="white"))
        different = list(dict.fromkeys(card for card in contents.cards if card.back == number))
        for start in range(0, len(different), _CARDS_ON_A_SHEET):
            cards, key = different[start : start + _CARDS_ON_A_SHEET], len(sheets) + 1
            columns, rows = _shape(len(cards) + 1)
            sheet_file = _named(f"sheet-{key}", _sheet(front_images(setter, cards), back, columns, rows))
            yield sheet_file
            ids.update((card, 100 * key + place) for place, card in enumerate(cards))
            sheets[key] = {
                "FaceURL": _address(folder / sheet_file[0]),
                "BackURL": _address(folder / back_file[0]),
                "NumWidth": columns,
                "NumHeight": rows,
                "BackIsHidden": True,
                "UniqueBack": False,
            }
    saved = {"SaveName": _plain(contents.title), "ObjectStates": list(_decks(contents, ids, sheets))}
    yield f"{name}.json", json.dumps(saved, indent=2).encode()


def _shape(places: int) -> tuple[int, int]:
    """Nearly square, since a card then gets the most pixels."""
    rows = max(2, min(_ROWS, math.isqrt(places)))
    return max(2, math.ceil(places / rows)), rows


def _sheet(fronts: Iterator[Image.Image], back: Image.Image, columns: int, rows: int) -> Image.Image:
    scale = min(1, _PIXELS // columns / back.width, _PIXELS // rows / back.height)
    width, height = round(back.width * scale), round(back.height * scale)
    sheet = Image.new("RGB", (columns * width, rows * height), "white")

    def put(place: int, image: Image.Image) -> None:
        fitted = image.resize((width, height), Image.Resampling.LANCZOS)
        sheet.paste(fitted, (place % columns * width, place // columns * height))

    for place, front in enumerate(fronts):
        put(place, front)
    put(columns * rows - 1, back)
    return sheet


def _named(name: str, image: Image.Image) -> File:
    """Tabletop Simulator remembers an image by its address, so a changed one needs a new name."""
    png = encoded(image)
    return f"{file_name(name, hashlib.sha256(png).hexdigest()[:8])}.png", png


def _address(path: Path) -> str:
    """Its own saves do not escape spaces either."""
    return f"file:///{path.absolute().as_posix().removeprefix('/')}"


def _decks(contents: Contents, ids: dict[Card, int], sheets: dict[int, Data]) -> Iterator[Data]:
    for number, (pile, grouped) in enumerate(groupby(contents.cards, key=lambda card: card.pile)):
        place = _place(number)
        cards = [_card(contents, card, ids[card], sheets) | {"Transform": place} for card in grouped]
        if len(cards) == 1:  # a deck has two cards or more
            yield cards[0]
            continue
        yield {
            "Name": "DeckCustom",
            "Transform": place,
            "Nickname": _plain(heading(pile) or contents.title),
            "ColorDiffuse": dict.fromkeys("rgb", 1.0),
            "Hands": False,
            "HideWhenFaceDown": True,
            "DeckIDs": [card["CardID"] for card in cards],
            "CustomDeck": {key: sheet for card in cards for key, sheet in card["CustomDeck"].items()},
            "ContainedObjects": cards,
        }


def _card(contents: Contents, card: Card, id: int, sheets: dict[int, Data]) -> Data:
    return {
        "Name": "Card",
        "Nickname": _plain(contents.rows[card.face].name),
        "Description": _plain(text_of(contents.faces[card.face])),
        "ColorDiffuse": dict.fromkeys("rgb", 1.0),
        "Hands": True,
        "HideWhenFaceDown": True,
        "CardID": id,
        "CustomDeck": {str(id // 100): sheets[id // 100]},
    }


def _place(number: int) -> dict[str, float]:
    """Side by side, face down."""
    row, column = divmod(number, _DECKS_IN_A_ROW)
    position = {"posX": 4.0 * column, "posY": 1.0, "posZ": 4.5 * row}
    return position | {"rotX": 0.0, "rotY": 180.0, "rotZ": 180.0, "scaleX": 1.0, "scaleY": 1.0, "scaleZ": 1.0}


def _plain(text: str) -> str:
    """Tabletop Simulator would obey "[b]" in a name, and not show it."""
    return _BB_CODE.sub(r"(\1)", printable(text))
