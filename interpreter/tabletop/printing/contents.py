"""Gathers all that is to be printed, whatever the format, as plain data."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import attrs

from interpreter import limits
from interpreter.diagnostics import RulesError, Span, UsageError
from interpreter.game.game import Game, model_of
from interpreter.language.model.declarations import Row
from interpreter.support.english import counted
from interpreter.tabletop.printing.backs import Back, backs_of
from interpreter.tabletop.printing.faces import Data, face
from interpreter.tabletop.printing.images import Picture, Pictures
from interpreter.tabletop.printing.markup import Run, by_direction, runs
from interpreter.tabletop.printing.piece_counts import piles
from interpreter.tabletop.printing.reference import sections
from interpreter.tabletop.printing.wording import Paragraph, Wording, words


class Card(NamedTuple):
    face: int
    pile: str
    back: int | None


@attrs.frozen
class Contents:
    title: str
    span: Span
    rows: list[Row]  # one for each face
    faces: list[Data]
    backs: list[Back]
    cards: list[Card]  # every copy, pile by pile
    reference: Data
    pictures: list[Picture]


def gather(
    game: Game, copies: Counter[Row], allow: Sequence[Path], markup: bool, mixed: Iterable[frozenset[Row]] | None
) -> Contents:
    """Cards have backs if `mixed` is given. Raises RulesError, with every picture and text that cannot be used."""
    if copies.total() > limits.PRINTED_CARDS:
        raise UsageError(
            f"that is {copies.total():,} cards, and at most {limits.PRINTED_CARDS:,} can be printed;"
            f' lower some with --copies, as in --copies "{copies.most_common(1)[0][0].name}=10"'
        )
    model, wording, pictures, rows = model_of(game), Wording(game), Pictures(game, allow), list(+copies)
    sorted_out = piles(model, copies)
    images = {row: pictures.in_column(row, "image") for row in rows}
    said = {row: list(_set_out(wording.of(row), row, pictures, markup)) for row in rows}
    backs: dict[Row, Back] = {}
    if mixed is not None:
        backs = backs_of(sorted_out, mixed, {row: pictures.in_column(row, "back image") for row in rows})
    if pictures.problems:
        raise RulesError(dict.fromkeys(pictures.problems))
    # Numbers keep to one place on all cards of a kind.
    wordy = {row.kind for row in rows if said[row] or images[row]}
    faces = [face(model, row, said[row], images[row], row.kind not in wordy) for row in rows]
    face_number = {row: number for number, row in enumerate(rows)}
    back_number = {back: number for number, back in enumerate(dict.fromkeys(backs.values()))}
    cards = [
        Card(face_number[row], words(pile.label) * (len(sorted_out) > 1), back_number[backs[row]] if backs else None)
        for pile in sorted_out
        for row in pile.copies.elements()
    ]
    reference = {
        "settings": ", ".join([counted(game.players, "player"), *map(words, game.variants)]) if model.play else "",
        "sections": sections(game, sorted_out),
    }
    used = list(pictures.found.values())
    return Contents(game.title, model.span, rows, faces, list(back_number), cards, reference, used)


def _set_out(paragraphs: list[Paragraph], row: Row, pictures: Pictures, markup: bool) -> Iterator[Data]:
    for style, text, caption in paragraphs:
        if style == "code":
            yield {"style": style, "runs": [Run("plain", text)], "rtl": False}
            continue
        is_marked = markup and style in ("plain", "aside", "gloss")
        lines = [runs(line, row, pictures) if is_marked else [Run("plain", line)] for line in text.split("\n")]
        before = [Run("plain", f"{caption}: ")] if caption else []
        for is_right_to_left, joined in by_direction(lines):
            yield {"style": style, "runs": before + joined, "rtl": is_right_to_left}
            before = []
