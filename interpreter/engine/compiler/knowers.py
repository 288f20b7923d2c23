"""Who knows a value, as far as that can be told from the rules alone."""

from collections.abc import Hashable
from typing import NamedTuple

from interpreter.diagnostics import Span
from interpreter.language.model.declarations import Zone
from interpreter.language.model.nodes import Local

ALL, NOBODY = "all", "nobody"  # otherwise one player is meant: a seat, or the local that holds it
Who = Hashable


class Value(NamedTuple):
    knower: Who = ALL  # of the value itself
    seer: Who = ALL  # of the faces of its pieces
    player: Who = NOBODY  # which player it is
    zones: frozenset[Zone] = frozenset()  # where its pieces lie
    asked: frozenset[tuple[Span, bool]] = frozenset()  # choices since it became a secret; whether by its knower
    is_counted: bool = False  # all saw how many were picked, if not which


class Effects(NamedTuple):
    """What a call gives and does."""

    result: Value = Value()
    asks: frozenset[tuple[Span, Who]] = frozenset()
    shuffled: frozenset[Zone] = frozenset()
    shown: tuple[bool, ...] = ()  # for each argument, whether all then know it


def both(a: Who, b: Who) -> Who:
    return b if a in (ALL, b) else a if b == ALL else NOBODY


def joined(*values: Value) -> Value:
    total = values[0] if values else Value()
    for each in values[1:]:
        player = total.player if total.player == each.player else NOBODY
        knower, seer = both(total.knower, each.knower), both(total.seer, each.seer)
        is_counted = total.is_counted and each.is_counted
        total = Value(knower, seer, player, total.zones | each.zones, total.asked | each.asked, is_counted)
    return total


def face_of(piece: Value) -> Value:
    return Value(both(piece.knower, piece.seer))


def is_in_a_row(piece: Value) -> bool:
    """Its counters, and who put it there, are then plain to see, even if it is face down."""
    return all(zone.visibility == "public" for zone in piece.zones)


def holds_pieces(local: Local) -> bool:
    of = local.type
    while of.is_group:
        of = of.member
    return of.form == "piece"
