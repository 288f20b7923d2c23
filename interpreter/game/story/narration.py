"""Puts every event into words, for one seat or for someone who sees everything."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, Literal, NamedTuple

from interpreter import limits
from interpreter.diagnostics import Span
from interpreter.engine.compiler.program import Program
from interpreter.engine.machine.state import event_layout
from interpreter.engine.machine.state.layout import CHANCE, Log
from interpreter.game.story.log_events import (
    Chose,
    Ended,
    Moved,
    Revealed,
    Sat,
    SeenEvent,
    Shuffled,
    Stored,
    Told,
    seen_events,
)
from interpreter.game.story.log_reader import Namer, SeenPiece, SeenZone, seats_in
from interpreter.language.model.declarations import Zone
from interpreter.support.english import a, listed, plural

_LONGEST_STOCK_LIST = 20
_CUT_SHORT = "… and more, which is too long to tell"
_SEATING = {
    event_layout.Sat.SITS_OUT: ("sits out", "sit out"),
    event_layout.Sat.RETURNS: ("returns", "return"),
    event_layout.Sat.HAS_LOST: ("is out", "are out"),
}

LineKind = Literal["phase", "choice", "effect", "say", "end"]


class Line(NamedTuple):
    kind: LineKind
    text: str
    span: Span  # the rule line that caused it


def narrate(program: Program, log: Sequence[int], seat: int | None, start: int = Log.HEADER_SIZE) -> Iterator[Line]:
    return within_limits(Narrator(program, seat).lines(log, start), program, log, start)


def runs(program: Program, log: Sequence[int], seat: int | None, start: int) -> Iterator[tuple[int, list[Any]]]:
    """The events that one instruction causes one after another, if they are of one kind."""
    for (pc, _), run in groupby(seen_events(program, log, seat, start), lambda each: (each[0], type(each[1]))):
        yield pc, [event for _, event in run]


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


def verdict(outcome: str, winners: Sequence[int]) -> str:
    named = f"{listed([f'Player {seat}' for seat in winners])} {'win' if len(winners) > 1 else 'wins'}"
    return {"tie": "It is a tie", "loss": "The game is lost", "unfinished": "The game is unfinished"}.get(
        outcome, named
    )


def _unnamed(pieces: Sequence[SeenPiece]) -> str:
    kind = pieces[0].row.kind.name.lower()
    return a(kind) if len(pieces) == 1 else f"{len(pieces)} {plural(kind)}"


def _is_stock(pieces: Sequence[SeenPiece]) -> bool:
    """A whole pack that no player sees arrive is not worth listing."""
    return len(pieces) > _LONGEST_STOCK_LIST and not any(piece.seats for piece in pieces)


class Narrator(Namer):
    _question = ""  # an `asking` is told just before its choice

    def __init__(self, program: Program, seat: int | None) -> None:
        super().__init__(program, seat)
        self._reasons: dict[object, str] = {}  # a `because` is told before what it explains

    def lines(self, log: Sequence[int], start: int) -> Iterator[Line]:
        for pc, run in runs(self.program, log, self.seat, start):
            span = self.program.image.spans[pc]
            if isinstance(run[0], Moved | Revealed):
                texts = self._travels(run) if isinstance(run[0], Moved) else self._reveals(run)
                yield from (Line("effect", text, span) for text in texts)
            else:
                yield from (Line(*told, span) for told in map(self.line, run) if told)

    def line(self, event: SeenEvent) -> tuple[LineKind, str] | None:
        match event:
            case Told(note, values):
                text = self.text(note, values)
                if note.role in ("phase", "say"):
                    return note.role, text
                if note.role == "question":
                    self._question = f"{text} "
                self._reasons[note] = f": {text}"
                return None
            case Chose():
                question, self._question = self._question, ""
                return "choice", question + self._choice(event, is_asked=bool(question))
            case Ended(outcome, winners, reason):
                return "end", verdict(outcome, winners) + self._reasons.get(reason, "")
            case Shuffled(zone, is_whole=False):
                return "effect", f"what was just put in {self.value(zone)} is shuffled"
            case Shuffled(zone):
                return "effect", f"{self.value(zone)} is shuffled"
            case Sat(seats, change, reason):
                verb = _SEATING[change][len(seats_in(seats)) > 1]
                return "effect", f"{self.players(seats)} {verb}{self._reasons.get(reason, '')}"
            case Stored(track, key, value):
                return "effect", f"{self.part(track, key)} is now {self.value(value)}"
        return None

    def _travels(self, moves: Iterable[Moved]) -> Iterator[str]:
        """One line for each run of pieces that go the same way."""
        for (origin, target, manner, in_order), run in groupby(moves, self._way):
            pieces = [move.piece for move in run]
            names = _unnamed(pieces) if not origin and _is_stock(pieces) else self._counted(pieces, in_order)
            yield f"{names}: {origin} → {target}{manner}" if origin else f"{target} gets {names}{manner}"

    def _reveals(self, events: Iterable[Revealed]) -> Iterator[str]:
        """One line for the pieces that one zone shows, unless each has a place or shows only a field."""
        lines: list[str] = []
        together: dict[tuple[str, str], list[SeenPiece]] = {}
        hides_order = False
        for piece, zone, seats, field in events:
            where = self.place(piece) or self.part(*zone)
            to = "" if len(seats_in(seats)) == self.program.model.seats else f" to {self.players(seats)}"
            hides_order |= self._hides_order(zone.zone)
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

    def _way(self, move: Moved) -> tuple[str, str, str, bool]:
        piece, origin, target, face_down, bottom = move
        if origin is None:
            return "", self.part(*target), "", True
        manner = ", at the bottom" * bottom + ", face down" * face_down
        in_order = not self._hides_order(origin.zone) or (target.zone.visibility == "public" and not face_down)
        place = self.place(piece) if origin.zone.visibility == "others" or not self.among(piece.seats) else ""
        return place or self.part(*origin), self.part(*target), manner, in_order or self._holds(origin)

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

    def _choice(self, event: Chose, is_asked: bool) -> str:
        chooser, offer = event.chooser, event.offer
        who = "Chance" if chooser == CHANCE else f"Player {chooser}"
        if offer is None:
            return f"{who} chooses in secret"
        label = self.label(offer, CHANCE != chooser == self.seat) + f" ({event.namesakes + 1})" * bool(event.namesakes)
        says_little = offer.entry.type is not None and (chooser == CHANCE or offer.entry.type.form != "piece")
        name = f"{offer.entry.name}: " if offer.entry.name and says_little and not is_asked else ""
        return f"{who}{' secretly' * event.is_secret} chooses {name}{label}"
