"""Gives each deck a back. Decks that get mixed share one, so that a back never tells what a hidden card is."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from interpreter.language.model.declarations import Row
from interpreter.tabletop.printing.piece_counts import Pile
from interpreter.tabletop.printing.wording import heading

_COLOURS = ("#24466b", "#7a2a2a", "#27573d", "#523675", "#7a5a12", "#145a61", "#7a2a55", "#414a53")


class Back(NamedTuple):
    label: str = ""
    colour: str = ""
    image: str | None = None


def backs_of(
    piles: Sequence[Pile], mixed: Iterable[frozenset[Row]], images: Mapping[Row, str | None]
) -> dict[Row, Back]:
    """Where those that share a back name just one picture, it serves for them all."""
    decks = [set(pile.copies) for pile in piles if pile.deck]
    loose = {row for pile in piles for row in pile.copies}.difference(*decks)
    in_order = [row for pile in piles for row in pile.copies]
    # A spare card may go into any deck of its kind.
    kinds = [{row for row in in_order if row.kind is kind} for kind in {row.kind for row in loose}]
    groups = _joined([*decks, *kinds, *map(set, mixed)])
    backs: dict[Row, Back] = {}
    for number, group in enumerate(dict.fromkeys(groups[row] for row in in_order)):
        rows = [row for row in in_order if row in group]
        names = {pile.name or row.kind.name for pile in piles for row in pile.copies if row in group}
        label = heading(names.pop()) if len(names) == 1 and not group.issuperset(in_order) else ""
        named = {images[row] for row in rows} - {None}
        usual = Back(image=named.pop()) if len(named) == 1 else Back(label, _COLOURS[number % len(_COLOURS)])
        backs |= {row: Back(image=images[row]) if images[row] else usual for row in rows}
    return backs


def _joined(sets: Iterable[set[Row]]) -> dict[Row, frozenset[Row]]:
    groups: dict[Row, frozenset[Row]] = {}
    for rows in sets:
        whole = frozenset(rows.union(*{groups[row] for row in rows if row in groups}))
        groups.update(dict.fromkeys(whole, whole))
    return groups
