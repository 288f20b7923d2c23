"""What the rules alone tell of a value: where its pieces may lie, and which secrets it depends on."""

from collections.abc import Callable, Hashable, Iterable
from enum import Enum, auto
from typing import NamedTuple

from interpreter.diagnostics import Span
from interpreter.language.model.declarations import Row, Track, Zone
from interpreter.language.model.nodes import Column, Operator

# Equal keys stand for the same player or index: a constant, the local that holds it, or (NEXT, key). None may be any.
Key = Hashable


class Place(NamedTuple):
    zone: Zone
    key: Key = None  # its index or its player; for a zone on a piece, that piece's holder


Places = frozenset[Place]


def held_by(holder: Key, zones: Iterable[Zone]) -> Places:
    return frozenset(Place(zone, holder if zone.belongs_to_players else None) for zone in zones)


class Cause(Enum):
    """Of a secret that is not simply what some zone or track now holds."""

    PICK = auto()  # a secret choice or roll
    FACE = auto()  # what some piece was, or where a shuffle put it
    TRACK = auto()  # what some private track held
    APART = auto()  # no secret itself: pieces that could be counted together are being told apart


class Secret(NamedTuple):
    of: Zone | Track | Cause
    key: Key = None  # whose it is
    among: Places = frozenset()  # if it matters only which pieces are in these places together, and not their order
    carrier: Row | None = None  # it matters only while this piece's hooks are active
    span: Span | None = None  # where a question reads it
    column: Column | None = None  # if a question reads only this of the pieces

    @property
    def cause(self) -> Cause:
        return self.of if isinstance(self.of, Cause) else Cause.FACE if isinstance(self.of, Zone) else Cause.TRACK

    def is_known_to(self, player: Key) -> bool:
        if isinstance(self.of, Zone) and self.of.visibility == "others":
            is_another_seat = isinstance(player, int) and isinstance(self.key, int) and player != self.key
            return is_another_seat or self.key in ((Operator.NEXT, player), (Operator.PREVIOUS, player))
        is_own = self.of.visibility == "private" if isinstance(self.of, Zone) else getattr(self.of, "private", True)
        return is_own and player is not None and self.key == player


Secrets = frozenset[Secret]
NONE: Secrets = frozenset()
LOST: Secrets = frozenset([Secret(Cause.FACE)])
APART = Secret(Cause.APART)


class Value(NamedTuple):
    secrets: Secrets = NONE  # that the value itself depends on
    places: Places = frozenset()  # where its pieces may lie; or the zones that it may be
    faces: Secrets = NONE  # that it would take to know which pieces those are
    whole: Places = frozenset()  # the places from which it takes in every piece, whatever their order
    key: Key = None
    asked: frozenset[tuple[Span, bool]] = frozenset()  # choices since it became a secret; whether by one who knows it
    is_counted: bool = False  # all saw how many were picked, if not which

    @property
    def zones(self) -> frozenset[Zone]:
        return frozenset(place.zone for place in self.places)

    @property
    def lies_in_a_row(self) -> bool:
        """Its counters, and who put it there, are then plain to see, even if it is face down."""
        return all(place.zone.visibility == "public" for place in self.places)

    @property
    def holder(self) -> Key:
        keys = {key for zone, key in self.places if zone.belongs_to_players}
        return keys.pop() if len(keys) == 1 else None

    def read(self, span: Span | None = None) -> Secrets:
        """What anything that is written on its pieces depends on."""
        if not (self.whole or span):
            return self.secrets | self.faces
        return self.secrets.union(
            each._replace(among=self.whole if each[:2] in self.whole else frozenset(), span=span) for each in self.faces
        )

    def renamed(self, rename: Callable[[Key], Key]) -> "Value":
        def places(old: Places) -> Places:
            return frozenset(Place(zone, rename(key)) for zone, key in old)

        def secrets(old: Secrets) -> Secrets:
            return frozenset(each._replace(key=rename(each.key), among=places(each.among)) for each in old)

        parts = secrets(self.secrets), places(self.places), secrets(self.faces), places(self.whole)
        return Value(*parts, rename(self.key), self.asked, self.is_counted)


PLAIN = Value()


def either(values: Iterable[Value]) -> Value:
    """One of these."""
    total, *rest = list(values) or [PLAIN]
    for each in rest:
        if each != total:
            total = Value(
                total.secrets | each.secrets,
                total.places | each.places,
                total.faces | each.faces,
                total.whole & each.whole if total.places and each.places else total.whole | each.whole,
                total.key if total.key == each.key else None,
                total.asked | each.asked,
                total.is_counted and each.is_counted,
            )
    return total


class Table(NamedTuple):
    """What the lines so far have done to the zones."""

    shown: Places = frozenset()  # all their pieces have been revealed since any arrived
    mixed: frozenset[Zone] = frozenset()  # shuffled since a player last chose
    stacked: frozenset[Zone] = frozenset()  # hidden, yet all know something of their order

    def either(self, other: "Table") -> "Table":
        return Table(self.shown & other.shown, self.mixed | other.mixed, self.stacked | other.stacked)

    def with_new_pieces(self, zones: frozenset[Zone]) -> "Table":
        return self._replace(shown=frozenset(place for place in self.shown if place.zone not in zones))


def in_order(secrets: Secrets) -> Secrets:
    """The same, once it matters where each piece lies."""
    return frozenset(each._replace(among=frozenset()) for each in secrets if each != APART)


def blurred(secrets: Secrets) -> Secrets:
    """For where it can no longer be told whose they are, or the table may have changed since."""
    return frozenset(Secret(each.cause) for each in secrets if each != APART)


def are_known(secrets: Secrets, player: Key) -> bool:
    """A private track is a secret only by what was stored in it, which is judged there."""
    return all(each.cause in (Cause.TRACK, Cause.APART) or each.is_known_to(player) for each in secrets)
