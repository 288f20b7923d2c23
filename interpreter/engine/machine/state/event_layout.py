"""A name for every offset in the log's events. Each kind's offsets count from the start of the event.

A sighting of a piece is NOTHING, or a `Sighting`. A sighting of a zone is NOTHING, or its plan and then its key, which
for a piece's own zone is a sighting of that piece. Sightings differ in length, so what follows one has no offset.
"""

from enum import IntEnum, auto

from interpreter.engine.machine.subset import offsets


class Event(IntEnum):
    TOLD = auto()
    CHOSE = auto()
    CREATED = auto()
    MOVED = auto()
    SHUFFLED = auto()  # a sighting of the zone
    REVEALED = auto()
    STORED = auto()
    SAT = auto()
    ENDED = auto()
    KNEW = auto()
    UNVEILED = auto()  # all have chosen at once, and now learn of each other's choices


@offsets
class EventAt:
    KIND = 0
    LENGTH = 1
    PC = 2
    DATA = 3


@offsets
class Sighting:
    ROW = 0
    SEATS = 1  # that can tell which piece it is
    PLACE = 2  # in its zone, from 1; or 0
    ZONE = 3


@offsets
class Told:
    NOTE = 3
    VALUES = 4


@offsets
class Chose:
    SEAT = 3
    AUDIENCE = 4
    NAMESAKES = 5  # earlier offers that have the same label
    ENTRY = 6
    PLACE = 7
    SOURCE = 8  # a sighting of the piece that offers it; then its value, or each value of its tuple
    VALUE = 9  # if there is no such piece


@offsets
class Created:
    ZONE = 3
    HOLDER = 4
    PIECE = 5


@offsets
class Moved:
    FROM = 3
    TO = 4
    FACE_DOWN = 5
    BOTTOM = 6
    PIECE = 7  # and then a sighting of the zone that it goes to


@offsets
class Revealed:
    AUDIENCE = 3
    FIELD = 4  # its note; 0 for the whole piece
    PIECE = 5


@offsets
class Stored:
    TRACK = 3
    AUDIENCE = 4
    KEY = 5  # and then the value


@offsets
class Sat:
    SEATS = 3
    CHANGE = 4
    REASON = 5  # its note, or 0
    RETURNS, SITS_OUT, HAS_LOST = range(3)


@offsets
class Ended:
    OUTCOME = 3
    WINNERS = 4
    REASON = 5


@offsets
class Knew:
    ROW = 3
    ZONE = 4
    GAINED = 5  # the seats that learn which piece it is
    LOST = 6  # and those that lose track of it
    OWNER = 7
    PIECE = 8
    SIZE = 9
