"""The log's events as records, each holding only what one seat saw of it."""

from array import array
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from interpreter.engine.compiler.layout.image import Note
from interpreter.engine.compiler.program import Program
from interpreter.engine.machine.instructions.at_once import is_veiled
from interpreter.engine.machine.state import event_layout as at
from interpreter.engine.machine.state.codes import Outcome, Shuffling
from interpreter.engine.machine.state.event_layout import Event, EventAt
from interpreter.engine.machine.state.layout import Log
from interpreter.engine.machine.state.redaction import Signs
from interpreter.engine.native.runtime import RUNTIME
from interpreter.game.story.log_reader import A_PIECE, Reader, SeenOffer, SeenPiece, SeenZone, seats_in
from interpreter.language.model.declarations import Field, Track


class Told(NamedTuple):
    note: Note
    values: list[Any]


class Chose(NamedTuple):
    chooser: int
    offer: SeenOffer | None  # None if it is a secret from this seat
    is_secret: bool = True
    namesakes: int = 0
    is_at_once: bool = False


class Moved(NamedTuple):
    piece: SeenPiece
    origin: SeenZone | None  # None for a new piece
    target: SeenZone
    face_down: bool = False
    bottom: bool = False


class Shuffled(NamedTuple):
    zone: SeenZone
    is_whole: bool = True  # or else only the pieces that have just arrived


class Revealed(NamedTuple):
    piece: SeenPiece
    zone: SeenZone
    audience: int
    field: Field | None


class Stored(NamedTuple):
    track: Track
    key: int | SeenPiece
    value: Any


class Sat(NamedTuple):
    seats: int
    change: int
    reason: Note | None


class Ended(NamedTuple):
    outcome: str
    winners: tuple[int, ...]
    reason: Note | None


SeenEvent = Told | Chose | Moved | Shuffled | Revealed | Stored | Sat | Ended


def addresses(log: Sequence[int], start: int = Log.HEADER_SIZE) -> Iterator[int]:
    while start < log[Log.END]:
        yield start
        start += log[start + EventAt.LENGTH]


def seen_events(program: Program, log: Any, seat: int | None, start: int) -> Iterator[tuple[int, SeenEvent]]:
    """Each with the instruction that caused it. Seat None sees everything."""
    signs = array("i")
    for event in _as_learnt(program, log, seat, start):
        if seat is None:
            yield log[event + EventAt.PC], record(program, log, event)
            continue
        if len(signs) < (size := Signs.FIRST + Signs.SIZE * log[event + EventAt.LENGTH]):
            signs = array("i", [log[event + EventAt.LENGTH]]) * size
        if count := RUNTIME.redact_if_seen(program.code, log, event, seat, signs):
            numbers = signs[Signs.FIRST + Signs.NUMBER : Signs.FIRST + Signs.SIZE * count : Signs.SIZE]
            yield numbers[EventAt.PC], record(program, numbers, 0)


def _as_learnt(program: Program, log: Any, seat: int | None, start: int) -> Iterator[int]:
    """Where players choose at once, a seat learns of the others' choices when all are made."""
    veiled: list[int] = []
    for event in takewhile(lambda event: event < log[Log.STORY_END], addresses(log, start)):
        kind = log[event + EventAt.KIND]
        if kind == Event.UNVEILED and seat is not None:
            yield from (each for each in _since_unveiling(log, start) if is_veiled(program.code, log, each, seat))
            yield from veiled
            start, veiled = Log.HEADER_SIZE, []
        elif kind == Event.CHOSE and seat is not None and is_veiled(program.code, log, event, seat):
            veiled.append(event)
        elif kind not in (Event.KNEW, Event.UNVEILED):
            yield event


def _since_unveiling(log: Sequence[int], end: int) -> list[int]:
    found: list[int] = []
    for event in takewhile(lambda event: event < end, addresses(log)):
        found.append(event)
        if log[event + EventAt.KIND] == Event.UNVEILED:
            found.clear()
    return found


def told(program: Program, log: Sequence[int], event: int) -> Told:
    note, reader = program.image.meanings[log[event + at.Told.NOTE]], Reader(program, log, event + at.Told.VALUES)
    return Told(note, [reader.value(part) for part in note.parts if not isinstance(part, str)])


def record(program: Program, log: Any, event: int) -> SeenEvent:
    kind, meanings = log[event + EventAt.KIND], program.image.meanings
    if kind == Event.TOLD:
        return told(program, log, event)
    if kind == Event.CHOSE:
        return _choice(program, log, event)
    if kind == Event.MOVED:
        reader = Reader(program, log, event + at.Moved.PIECE)
        piece, target = reader.piece(), reader.zone()
        return Moved(
            piece, piece.zone, target, bool(log[event + at.Moved.FACE_DOWN]), bool(log[event + at.Moved.BOTTOM])
        )
    if kind == Event.CREATED:
        piece = Reader(program, log, event + at.Created.PIECE).piece()
        return Moved(piece, None, piece.zone)
    if kind == Event.SHUFFLED:
        is_whole = program.code[log[event + EventAt.PC] + 2] == Shuffling.ALL
        return Shuffled(Reader(program, log, event + EventAt.DATA).zone(), is_whole)
    if kind == Event.REVEALED:
        piece = Reader(program, log, event + at.Revealed.PIECE).piece()
        return Revealed(
            piece, piece.zone, log[event + at.Revealed.AUDIENCE], meanings.get(log[event + at.Revealed.FIELD])
        )
    if kind == Event.STORED:
        track, reader = meanings[log[event + at.Stored.TRACK]], Reader(program, log, event + at.Stored.KEY)
        key = reader.value(A_PIECE) if track.per and track.per.key.form == "piece" else reader.number()
        return Stored(track, key, reader.value(track.type))
    if kind == Event.SAT:
        return Sat(log[event + at.Sat.SEATS], log[event + at.Sat.CHANGE], meanings.get(log[event + at.Sat.REASON]))
    outcome, winners = Outcome(log[event + at.Ended.OUTCOME]).name.lower(), seats_in(log[event + at.Ended.WINNERS])
    return Ended(outcome, winners, meanings.get(log[event + at.Ended.REASON]))


def _choice(program: Program, log: Any, event: int) -> Chose:
    audience = log[event + at.Chose.AUDIENCE]
    return Chose(
        log[event + at.Chose.SEAT],
        Reader(program, log, event + at.Chose.ENTRY).offer() if audience else None,
        len(seats_in(audience)) < program.model.seats,
        log[event + at.Chose.NAMESAKES] if audience else 0,
        is_veiled(program.code, log, event, 0),  # seat 0 makes no choice, so only those made at once are veiled from it
    )
