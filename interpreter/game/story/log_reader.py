"""Reads values back from the log, and names them as one seat may."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from interpreter import limits
from interpreter.engine.compiler.layout.image import EntryLabel, Note
from interpreter.engine.compiler.program import Program
from interpreter.engine.machine.state.layout import NOTHING, Code
from interpreter.language.model.declarations import Row, Track, Zone, format_value
from interpreter.language.model.types import Type
from interpreter.support.english import a, listed

A_PIECE = Type("piece")
BETWEEN_MEMBERS = " + "  # of a group, in a label


class SeenZone(NamedTuple):
    zone: Zone
    key: int | SeenPiece


class SeenPiece(NamedTuple):
    row: Row
    seats: int  # those who can tell which it is
    place: int
    zone: SeenZone | None


class SeenOffer(NamedTuple):
    entry: EntryLabel
    place: int
    source: SeenPiece | None
    value: Any


class Reader:
    def __init__(self, program: Program, log: Sequence[int], at: int) -> None:
        self._program, self._log, self._at = program, log, at

    def number(self) -> int:
        self._at += 1
        return self._log[self._at - 1]

    def meaning(self) -> Any:
        return self._program.image.meanings.get(self.number())

    def piece(self) -> Any:
        """A `SeenPiece`, or None."""
        row = self.number()
        return None if row == NOTHING else SeenPiece(self._program.rows[row], self.number(), self.number(), self.zone())

    def zone(self) -> Any:
        """A `SeenZone`, or None."""
        zone = self.meaning()
        if zone is None:
            return None
        host = self.piece() if zone.per and zone.per.key.form == "piece" else None
        return SeenZone(zone, host or self.number())

    def value(self, of: Type | None) -> Any:
        """A sighting, a list, None for `nothing`, or a plain value as users see it."""
        if of is None or of.form not in ("piece", "zone", "group"):
            return plain(self._program, self.number(), of)
        if of.is_group:
            return [self.value(of.member) for _ in range(self.number())]
        return self.piece() if of.form == "piece" else self.zone()

    def offer(self) -> SeenOffer:
        entry = self.meaning()
        place, source = self.number(), self.piece()
        if entry.parts:
            return SeenOffer(entry, 0, source, [self.value(of) for _, of in entry.parts])
        return SeenOffer(entry, place, source, self.value(entry.type))


class Seat(int):
    """A player, where a number would be read differently."""


def plain(program: Program, number: int, of: Type | None) -> Any:
    if number == NOTHING or of is None:
        return None
    if of.form == "player":
        return Seat(number)
    if of.form == "text":
        return program.image.texts[number]
    return program.model.plain(program.image.meanings[number] if of.form == "deck" else number, of)


class Namer:
    """Names things for one seat. Seat 0 is a bystander; None sees everything."""

    def __init__(self, program: Program, seat: int | None) -> None:
        self.program, self.seat = program, seat

    def among(self, seats: int) -> bool:
        if self.seat == 0:
            return seats == self.program.code[Code.ALL_SEATS]
        return self.seat is None or bool(seats >> self.seat & 1)

    def players(self, seats: int) -> str:
        return listed([f"Player {seat}" for seat in seats_in(seats)]) or "nobody"

    def value(self, value: Any) -> str:
        if isinstance(value, SeenPiece):
            return self.piece(value)
        if isinstance(value, SeenZone):
            return self.part(*value)
        if isinstance(value, list):
            members = (f"[{self.value(each)}]" if isinstance(each, list) else self.value(each) for each in value)
            return _clipped(members, ", ") or "none"
        return f"Player {value}" if isinstance(value, Seat) else format_value(value)

    def piece(self, piece: SeenPiece) -> str:
        return piece.row.name if self.among(piece.seats) else self.place(piece) or a(piece.row.kind.name.lower())

    def place(self, piece: SeenPiece) -> str:
        """Where it lies, if that is there for all to see."""
        if piece.place and piece.zone and piece.zone.zone.visibility != "hidden":
            return f"{self.part(*piece.zone)} #{piece.place}"
        return ""

    def part(self, part: Zone | Track, key: int | SeenPiece) -> str:
        if isinstance(key, SeenPiece):
            host = self.piece(key)
            return f"{self.on_piece(part)} at {host}" if part.holder else f"{host}'s {self.on_piece(part)}"
        if part.per is None:
            return part.name
        named = self.value(plain(self.program, key, part.per.key))
        if part.per.key.form == "player":
            return f"{named}'s {self.on_piece(part)}"
        return f"{part.name} {self._second(part)}, {named}" if part.family else f"{part.name} {named}"

    def on_piece(self, part: Zone | Track) -> str:
        """What it is called among the zones and tracks of one piece, or of one player."""
        if part.family is None:
            return part.name
        if part.holder:
            return f"{self._second(part)}'s {part.name}"
        link = {"value": " at ", "player": " for "}.get(part.family.per.key.form, " ")
        return f"{part.name}{link}{self._second(part)}"

    def _second(self, part: Zone | Track) -> str:
        return self.value(plain(self.program, part.second, part.family.per.key if part.family else None))

    def text(self, note: Note, values: Iterable[Any]) -> str:
        named = map(self.value, values)
        return _clipped((part if isinstance(part, str) else next(named) for part in note.parts), "")

    def label(self, offer: SeenOffer, choosing: bool) -> str:
        """Whoever chooses among pieces that it does not know can still point at one."""
        entry, value = offer.entry, offer.value
        named = self.candidate(value, choosing, offer.place) if entry.type else ""
        if entry.parts:
            named = tuple_label([word for word, _ in entry.parts], [self.candidate(each, choosing) for each in value])
        source = f"{self.piece(offer.source)}:" if offer.source else ""
        return " ".join(filter(None, [source, entry.label, named]))

    def candidate(self, value: Any, choosing: bool, place: int = 0) -> str:
        if isinstance(value, list):
            return _clipped((self.candidate(each, choosing) for each in value), BETWEEN_MEMBERS) or "none"
        if choosing and isinstance(value, SeenPiece) and value.zone and not self.among(value.seats):
            return f"{self.part(*value.zone)} #{place or value.place}"
        return self.value(value)


def tuple_label(words: Sequence[str], names: Sequence[str]) -> str:
    links = [f" {word} " if word else ", " for word in words]
    return _clipped(
        (f"{link * bool(index)}{name}" for index, (link, name) in enumerate(zip(links, names, strict=True))), ""
    )


def _clipped(parts: Iterable[str], separator: str) -> str:
    text = ""
    for index, part in enumerate(parts):
        text += separator + part if index else part
        if len(text) > limits.TEXT_LENGTH:
            return text[: limits.TEXT_LENGTH] + "…"
    return text


def seats_in(mask: int) -> tuple[int, ...]:
    return tuple(seat for seat in range(1, mask.bit_length()) if mask >> seat & 1)
