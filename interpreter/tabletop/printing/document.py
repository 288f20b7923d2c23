"""The PDF: pages of cards, and then the reference."""

from collections.abc import Sequence

from interpreter.tabletop.printing import own_pdfs, sizes
from interpreter.tabletop.printing.contents import Card
from interpreter.tabletop.printing.course_of_play import Item
from interpreter.tabletop.printing.faces import Data, text_of
from interpreter.tabletop.printing.typesetter import Typesetter

_FACES_IN_A_BATCH = 300


def document(setter: Typesetter, cards: Sequence[Card], paper: str) -> bytes:
    """To save memory, the first pages of a big game are made as PDFs of their own, which the last batch takes in."""
    grid = sizes.grid(setter.size, paper)
    layout = {"paper": paper, "grid": grid._asdict(), "keyword": own_pdfs.KEYWORD}
    *first, last = _batches(cards, grid.places)
    earlier: list[tuple[str, int]] = []
    for number, batch in enumerate(first):
        name, sides = f"batch-{number}.pdf", 2 if setter.contents.backs else 1
        pdf = setter.pdf("document.typ", layout | {"cards": batch, "earlier": [], "reference": None})
        (setter.folder / name).write_bytes(pdf)
        earlier.append((name, sides * len(batch) // grid.places))
        setter.forget()

    def whole() -> bytes:
        return setter.pdf("document.typ", layout | {"cards": last, "earlier": earlier, "reference": _reference(setter)})

    # Only setting a card shows whether its text fits.
    crowded, pdf = set(setter.crowded), whole()
    return pdf if crowded == setter.crowded else whole()


def _reference(setter: Typesetter) -> Data:
    """It ends with all that is said on each card that has no room for it."""
    contents, items = setter.contents, []
    for index in sorted(setter.crowded):
        face = contents.faces[index]
        facts = ", ".join(" ".join(pair).strip() for pair in (*face["tags"], *face["numbers"]))
        items.append(Item(face["name"], facts, text_of(face)))
    sections = [*contents.reference["sections"], *[("Cards in full", items)] * bool(items)]
    return contents.reference | {"sections": sections}


def _batches(cards: Sequence[Card], on_a_page: int) -> list[list[Card]]:
    """Of whole pages."""
    batches: list[list[Card]] = [[]]
    faces: set[int] = set()
    for start in range(0, len(cards), on_a_page):
        if len(faces) >= _FACES_IN_A_BATCH:
            batches.append([])
            faces.clear()
        page = cards[start : start + on_a_page]
        batches[-1] += page
        faces.update(card.face for card in page)
    return batches
