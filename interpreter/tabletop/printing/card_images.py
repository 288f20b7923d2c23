"""An image for each card and each back, as print shops take them."""

import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from PIL import Image

from interpreter.support.files import as_on_disk
from interpreter.tabletop.printing.contents import Card
from interpreter.tabletop.printing.typesetter import DOTS_PER_INCH, Typesetter

File = tuple[str, bytes]  # a name, with no folder

_CARDS_IN_A_BATCH = 70
_NAME_LENGTH = 40  # letters of up to four bytes


def files(setter: Typesetter) -> Iterator[File]:
    contents, copies = setter.contents, Counter(setter.contents.cards)
    backs = [f"{file_name('back', str(number), back.label)}.png" for number, back in enumerate(contents.backs, 1)]
    yield from zip(backs, map(encoded, back_images(setter)), strict=True)
    lines, digits = ["front,back,copies"], max(3, len(str(len(copies))))
    for number, (card, image) in enumerate(zip(copies, front_images(setter, list(copies)), strict=True), 1):
        name = f"{file_name(f'{number:0{digits}}', contents.rows[card.face].name)}.png"
        lines.append(f"{name},{backs[card.back or 0]},{copies[card]}")
        yield name, encoded(image)
    setter.refuse_spoilt_cards()
    yield "copies.csv", "\n".join([*lines, ""]).encode("utf-8-sig", "surrogateescape")


def front_images(setter: Typesetter, cards: Sequence[Card]) -> Iterator[Image.Image]:
    for start in range(0, len(cards), _CARDS_IN_A_BATCH):
        batch = cards[start : start + _CARDS_IN_A_BATCH]
        yield from map(_decoded, setter.pngs("single_cards.typ", {"cards": batch, "shown_backs": []}))
        setter.forget()


def back_images(setter: Typesetter) -> Iterator[Image.Image]:
    numbers = list(range(len(setter.contents.backs)))
    for start in range(0, len(numbers), _CARDS_IN_A_BATCH):
        batch = numbers[start : start + _CARDS_IN_A_BATCH]
        yield from map(_decoded, setter.pngs("single_cards.typ", {"cards": [], "shown_backs": batch}))


def encoded(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG", dpi=(DOTS_PER_INCH, DOTS_PER_INCH), compress_level=3)
    return file.getvalue()


def file_name(*parts: str) -> str:
    """Only letters, digits and dashes, which any system takes. The caller's parts keep names apart."""
    plain = (re.sub(r"[\W_]+", "-", part.lower())[:_NAME_LENGTH].strip("-") for part in parts)
    return as_on_disk("-".join(filter(None, plain)))


def _decoded(png: bytes) -> Image.Image:
    """Without transparency, which print shops turn away."""
    return Image.open(io.BytesIO(png)).convert("RGB")
