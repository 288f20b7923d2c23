"""Puts the log into words, for one seat or for someone who sees everything."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, takewhile
from typing import Any, Literal, NamedTuple

from interpreter import limits
from interpreter.diagnostics import Span
from interpreter.engine.compiler.program import Program
from interpreter.engine.machine.at_once import is_veiled
from interpreter.engine.machine.codes import Event, Outcome
from interpreter.engine.machine.layout import CHANCE, EventAt, Log
from interpreter.engine.machine.seats import HAS_LOST, RETURNS, SITS_OUT
from interpreter.game.log_reader import A_PIECE, Namer, Reader, SeenPiece, SeenZone, a_kind, seats_in
from interpreter.language.model.declarations import Zone
from interpreter.support.english import listed, plural

_LONGEST_STOCK_LIST = 20
_CUT_SHORT = "… and more, which is too long to tell"


class Line(NamedTuple):
    kind: Literal["phase", "choice", "effect", "say", "end"]
    text: str
    span: Span  # the rule line that caused it


def events(log: Sequence[int], start: int = Log.HEADER_SIZE) -> Iterator[int]:
    while start < log[Log.END]:
        yield start
        start += log[start + EventAt.LENGTH]


def narrate(program: Program, log: Sequence[int], seat: int | None, start: int = Log.HEADER_SIZE) -> Iterator[Line]:
    return within_limits(_lines(program, log, seat, start), program, log, start)


def within_limits(lines: Iterable[Line], program: Program, log: Sequence[int], start: int) -> Iterator[Line]:
    told = 0
    for line in lines:
        told += 1 + len(line.text) // 100
        if told > limits.STORY_LINES:
            yield Line("say", _CUT_SHORT, line.span)
            return
        yield line
    if start < log[Log.STORY_END] <= log[Log.END]:
        yield Line("say", _CUT_SHORT, program.model.span)


def _lines(program: Program, log: Sequence[int], seat: int | None, start: int) -> Iterator[Line]:
    narrator = Narrator(program, seat)
    told = as_learnt(program, log, seat, start)
    for (kind, pc), run in groupby(told, lambda event: (log[event + EventAt.KIND], log[event + EventAt.PC])):
        readers, span = (Reader(program, log, event + EventAt.DATA) for event in run), program.image.spans[pc]
        if kind in (Event.CREATED, Event.MOVED):
            yield from (Line("effect", text, span) for text in narrator.travels(readers, kind == Event.CREATED))
        elif kind == Event.REVEALED:
            yield from (Line("effect", text, span) for text in narrator.reveals(readers))
        else:
            yield from filter(None, (narrator.line(Event(kind), reader, span) for reader in readers))


def as_learnt(program: Program, log: Any, seat: int | None, start: int) -> Iterator[int]:
    """The events to tell. Where players choose at once, a seat learns of the others' choices when all are made."""
    veiled: list[int] = []
    for event in takewhile(lambda event: event < log[Log.STORY_END], events(log, start)):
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
    for event in takewhile(lambda event: event < end, events(log)):
        found.append(event)
        if log[event + EventAt.KIND] == Event.UNVEILED:
            found.clear()
    return found


def verdict(outcome: str, winners: Sequence[int]) -> str:
    named = f"{listed([f'Player {seat}' for seat in winners])} {'win' if len(winners) > 1 else 'wins'}"
    return {"tie": "It is a tie", "loss": "The game is lost", "unfinished": "The game is unfinished"}.get(
        outcome, named
    )


def _unnamed(pieces: Sequence[SeenPiece]) -> str:
    kind = pieces[0].row.kind.name.lower()
    return a_kind(kind) if len(pieces) == 1 else f"{len(pieces)} {plural(kind)}"


def _is_stock(pieces: Sequence[SeenPiece]) -> bool:
    """A whole pack that no player sees arrive is not worth listing."""
    return len(pieces) > _LONGEST_STOCK_LIST and not any(piece.seats for piece in pieces)


class Narrator(Namer):
    _question = ""  # an `asking` is told just before its choice

    def __init__(self, program: Program, seat: int | None) -> None:
        super().__init__(program, seat)
        self._reasons: dict[object, str] = {}  # a `because` is told before what it explains

    def line(self, kind: Event, reader: Reader, span: Span) -> Line | None:
        if kind == Event.TOLD:
            note = reader.meaning()
            if note.role in ("phase", "say"):
                return Line(note.role, self.text(note, reader), span)
            if note.role == "question" and self.seat is None:
                self._question = f"{self.text(note, reader)} "
            if note.role == "reason":
                self._reasons[note] = f": {self.text(note, reader)}"
            return None
        if kind == Event.CHOSE:
            question, self._question = self._question, ""
            return Line("choice", question + self._choice(reader, is_asked=bool(question)), span)
        if kind == Event.ENDED:
            text = verdict(Outcome(reader.number()).name.lower(), seats_in(reader.number()))
            return Line("end", text + self._reasons.get(reader.meaning(), ""), span)
        if kind == Event.SHUFFLED:
            text = f"{self.value(reader.zone())} is shuffled"
        else:
            text = self._seating(reader) if kind == Event.SAT else self._stored(reader)
        return Line("effect", text, span) if text else None

    def travels(self, readers: Iterable[Reader], created: bool) -> Iterator[str]:
        """One line for each run of pieces that go the same way."""
        steps = [self._creation(reader) if created else self._move(reader) for reader in readers]
        for (origin, target, manner, in_order), run in groupby(steps, lambda step: step[1]):
            pieces = [piece for piece, _ in run]
            names = _unnamed(pieces) if created and _is_stock(pieces) else self._counted(pieces, in_order)
            yield f"{names}: {origin} → {target}{manner}" if origin else f"{target} gets {names}{manner}"

    def reveals(self, readers: Iterable[Reader]) -> Iterator[str]:
        """One line for the pieces that one zone shows, unless each has a place or shows only a field."""
        lines: list[str] = []
        together: dict[tuple[str, str], list[SeenPiece]] = {}
        hides_order = False
        for reader in readers:
            seats, field, piece = reader.number(), reader.meaning(), reader.piece()
            assert piece
            assert piece.zone
            where = self.place(piece) or self.part(*piece.zone)
            to = "" if len(seats_in(seats)) == self.program.model.seats else f" to {self.players(seats)}"
            hides_order |= self._hides_order(piece.zone.zone)
            if field:
                value = self.value(self.program.model.plain(field.column.values[piece.row.index], field.type))
                what = f"{field.name} {value}" if self.among(seats | piece.seats) else f"its {field.name}"
                lines.append(f"{where} shows {what}{to}")
            else:
                together.setdefault((where, to), []).append(piece)
        lines += [
            f"{where} shows {self._counted(pieces, not hides_order)}{to}" for (where, to), pieces in together.items()
        ]
        yield from sorted(lines) if hides_order else lines

    def _hides_order(self, zone: Zone) -> bool:
        """The order of a private zone would tell when each piece arrived, so nobody is told it."""
        return self.seat is not None and zone.visibility == "private"

    def _creation(self, reader: Reader) -> tuple[SeenPiece, tuple[str, str, str, bool]]:
        _, _, piece = reader.number(), reader.number(), reader.piece()
        assert piece
        return piece._replace(place=0), ("", self.value(piece.zone), "", True)

    def _move(self, reader: Reader) -> tuple[SeenPiece, tuple[str, str, str, bool]]:
        _, _, face_down, bottom = (reader.number() for _ in range(4))
        piece, target = reader.piece(), reader.zone()
        assert piece
        assert piece.zone
        assert target
        manner = ", at the bottom" * bottom + ", face down" * face_down
        in_order = not self._hides_order(piece.zone.zone) or (target.zone.visibility == "public" and not face_down)
        origin = f"{self.part(*piece.zone)} #{piece.place}" if piece.zone.zone.visibility == "others" else ""
        origin = origin or ("" if self.among(piece.seats) else self.place(piece)) or self.part(*piece.zone)
        return piece._replace(place=0), (origin, self.part(*target), manner, in_order or self._holds(piece.zone))

    def _holds(self, zone: SeenZone) -> bool:
        is_per_player = zone.zone.per is not None and zone.zone.per.key.form == "player"
        return (zone.key if is_per_player else zone.zone.holder or None) == self.seat and self.seat is not None

    def _counted(self, pieces: list[SeenPiece], in_order: bool) -> str:
        names = [piece.row.name if self.among(piece.seats) else "" for piece in pieces]
        counted = []
        for name, run in groupby(names if in_order else sorted(names)):
            count = len(list(run))
            counted.append(_unnamed(pieces[:count]) if not name else name if count == 1 else f"{count} × {name}")
        return listed(counted)

    def _choice(self, reader: Reader, is_asked: bool) -> str:
        chooser, audience, namesakes, offer = reader.number(), reader.number(), reader.number(), reader.offer()
        who, name = "Chance" if chooser == CHANCE else f"Player {chooser}", "" if is_asked else offer.entry.name
        if not self.among(audience):
            return f"{who} chooses in secret"
        is_own = chooser == self.seat
        label = self.label(offer, is_own) + (
            f" ({namesakes + 1})" if namesakes and (is_own or self.seat is None) else ""
        )
        says_little = offer.entry.type is not None and (chooser == CHANCE or offer.entry.type.form != "piece")
        secretly = "" if len(seats_in(audience)) == self.program.model.seats else " secretly"
        return f"{who}{secretly} chooses {f'{name}: ' if name and says_little else ''}{label}"

    def _seating(self, reader: Reader) -> str:
        seats, change = reader.number(), reader.number()
        one, several = {
            SITS_OUT: ("sits out", "sit out"),
            RETURNS: ("returns", "return"),
            HAS_LOST: ("is out", "are out"),
        }[change]
        reason = self._reasons.get(reader.meaning(), "")
        return f"{self.players(seats)} {several if len(seats_in(seats)) > 1 else one}{reason}"

    def _stored(self, reader: Reader) -> str:
        track, audience = reader.meaning(), reader.number()
        key = reader.value(A_PIECE) if track.per and track.per.key.form == "piece" else reader.number()
        if not self.among(audience) or (
            isinstance(key, SeenPiece) and not self.among(key.seats) and not self.place(key)
        ):
            return ""
        return f"{self.part(track, key)} is now {self.value(reader.value(track.type))}"
