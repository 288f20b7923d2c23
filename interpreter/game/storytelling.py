"""Tells a game as a person would. It says less than `narration`, from the same events, and so gives away no more."""

import functools
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, zip_longest
from typing import Any, NamedTuple

from interpreter.diagnostics import Span
from interpreter.engine.compiler.image import EntryLabel
from interpreter.engine.compiler.program import Program
from interpreter.engine.machine.at_once import is_veiled
from interpreter.engine.machine.codes import Event
from interpreter.engine.machine.layout import CHANCE, Entry, EventAt, Fate, Log
from interpreter.game import story_words
from interpreter.game.log_reader import A_PIECE, Reader, SeenOffer, SeenPiece, SeenZone, seats_in
from interpreter.game.narration import Line, Narrator, as_learnt, within_limits
from interpreter.game.story_words import Travel, Words, holder_of, sentence
from interpreter.language.model.declarations import Track
from interpreter.language.model.nodes import ZoneOrTrack, walk
from interpreter.support.verbs import third_person


class _Pick(NamedTuple):
    """A choice that named pieces, and that the next move may tell over again."""

    at: int  # among the lines
    chooser: int
    offer: SeenOffer
    pieces: list[SeenPiece]


def tell(program: Program, log: Sequence[int], seat: int | None, start: int = Log.HEADER_SIZE) -> Iterator[Line]:
    return within_limits(_Teller(program, seat, start == Log.HEADER_SIZE).lines(log, start), program, log, start)


class _Teller(Words):
    def __init__(self, program: Program, seat: int | None, from_start: bool) -> None:
        super().__init__(program, seat)
        self._plain, self._from_start = Narrator(program, seat), from_start
        self._lines: list[Line | None] = []
        self._picks: list[_Pick] = []
        self._asked_at, self._is_setup = 0, from_start
        self._deeds: dict[str, tuple[str, list[SeenPiece]]] = {}  # by sentence: its start, and the pieces that end it
        self._values: dict[tuple[Track, Any], Any] = {}
        shown = walk(*(each.value.body for each in program.model.displays))
        self._displayed = {node.of for node in shown if isinstance(node, ZoneOrTrack)}

    @functools.cached_property
    def _entries(self) -> dict[EntryLabel, int]:
        return {note: at for at, note in self.program.image.meanings.items() if isinstance(note, EntryLabel)}

    def lines(self, log: Any, start: int) -> Iterator[Line]:
        events = as_learnt(self.program, log, self.seat, start)
        for (kind, pc), group in groupby(events, lambda event: (log[event + EventAt.KIND], log[event + EventAt.PC])):
            run = list(group)
            readers = [Reader(self.program, log, event + EventAt.DATA) for event in run]
            # Seat 0 makes no choice, so only those that are made at once are veiled from it.
            if kind == Event.CHOSE and pc != self._asked_at and not is_veiled(self.program.code, log, run[0], 0):
                self._picks, self._asked_at = [], pc
            self._hear(Event(kind), readers, self.program.image.spans[pc])
        yield from self._merged(_without_idle_lines(list(filter(None, self._lines))))

    def _merged(self, lines: Iterable[Line]) -> Iterator[Line]:
        """A player who does the same to one card after another does it to them all."""

        def deed(line: Line) -> object:
            return self._deeds[line.text][0] if line.text in self._deeds else object()

        for lead, run in groupby(lines, deed):
            first, *more = run
            pieces = [piece for line in (first, *more) for piece in self._deeds[line.text][1]] if more else []
            yield first._replace(text=sentence(f"{lead}{self.counted(pieces)}")) if more else first

    def _told_of(self, text: str, pieces: list[SeenPiece]) -> str:
        lead = text.removesuffix(self.counted(pieces))
        if lead != text and lead.startswith("Player "):
            self._deeds[sentence(text)] = lead, pieces
        return text

    def _say(self, kind: Any, text: str, span: Span) -> None:
        self._lines.append(Line(kind, sentence(text), span) if text else None)
        if text and kind == "effect":  # a piece that moves after something else has happened was only a target
            self._picks = [each for each in self._picks if each.offer.entry.label]

    def _hear(self, kind: Event, readers: list[Reader], span: Span) -> None:
        if kind in (Event.MOVED, Event.CREATED):
            steps = [self._step(reader, kind == Event.CREATED) for reader in readers]
            for way, run in groupby(steps, lambda step: step[1:]):
                self._travel(Travel([piece for piece, *_ in run], *way), span)
        elif kind == Event.REVEALED:
            for text in self._reveals(readers):
                self._say("effect", text, span)
        for reader in readers:
            if kind == Event.CHOSE:
                self._choice(reader, span)
            elif kind == Event.STORED:
                self._say("effect", self._stored(reader), span)
            elif kind == Event.SHUFFLED and (zone := reader.zone()) and not self._is_setup:
                self._say("effect", self.shuffling(zone), span)
            elif kind in (Event.TOLD, Event.SAT, Event.ENDED) and (line := self._plain.line(kind, reader, span)):
                self._lines.append(self._heading(line) if line.kind == "phase" else line)

    def _heading(self, line: Line) -> Line:
        named = re.search(r": Player (\d+)$", line.text)
        self._picks, self.active = [], int(named[1]) if named else self.active
        return line._replace(text=story_words.heading(line.text))

    def _step(self, reader: Reader, is_new: bool) -> tuple[SeenPiece, SeenZone | None, SeenZone, bool, bool]:
        _, _, *manner = (reader.number() for _ in range(2 if is_new else 4))
        piece = reader.piece()
        assert piece
        origin, target = (None, piece.zone) if is_new else (piece.zone, reader.zone())
        assert target
        return piece, origin, target, bool(manner and manner[0]), bool(manner and manner[1])

    def _choice(self, reader: Reader, span: Span) -> None:
        chooser, audience, _, offer = reader.number(), reader.number(), reader.number(), reader.offer()
        if chooser == CHANCE:
            self._say("choice", self.by_chance(offer) if self.among(audience) else "", span)
            return
        is_again, self.active, self._is_setup = chooser == self.active, chooser, False
        if not self.among(audience):
            self._say("choice", f"Player {chooser} chooses in secret", span)
        elif not (
            offer.entry.label == "Done" or (offer.entry.label == "Pass" and is_again and self._follows_own(chooser))
        ):
            if pieces := story_words.pieces_in(offer.value):
                self._picks.append(_Pick(len(self._lines), chooser, offer, pieces))
            self._say("choice", self.deed(chooser, offer, len(seats_in(audience)) < self.program.model.seats), span)

    def _follows_own(self, chooser: int) -> bool:
        """Whether they have already acted since the last heading, so that passing only ends their move."""
        last = next((line for line in reversed(self._lines) if line and line.kind in ("choice", "phase")), None)
        return last is not None and last.kind == "choice" and last.text.startswith(f"Player {chooser} ")

    def _travel(self, travel: Travel, span: Span) -> None:
        if (picks := self._picks_of(travel)) and self._is_told_by(picks[0], travel):
            self._retell(picks, travel)
            return
        is_stocking = (
            travel.origin is None
            and self._is_setup
            and (travel.target.zone.per is None or travel.target.zone.visibility == "hidden")
        )
        last, text = (
            self._lines[-1] if self._lines else None,
            self._told_of(self.travelling(travel, None), travel.pieces),
        )
        if last and last.kind == "choice" and text.startswith(f"{last.text.removesuffix('.')} "):  # as after "Draw"
            self._lines[-1] = last._replace(text=sentence(text))
        elif not is_stocking:
            self._say("effect", text, span)

    def _is_told_by(self, pick: _Pick, travel: Travel) -> bool:
        """A label stands for the move only if it is a verb, and no other player loses or gains the pieces."""
        others = {holder_of(travel.origin), holder_of(travel.target)} - {0, pick.chooser}
        is_own = (
            pick.chooser in (holder_of(travel.origin), holder_of(travel.target))
            or pick.offer.value == travel.target.key
        )
        return not pick.offer.entry.label or (bool(third_person(pick.offer.entry.label)) and is_own and not others)

    def _is_moved_at_once(self, pick: _Pick) -> bool:
        """By the rules. Without that, an unseen piece that moves may well be another one."""
        return self.program.code[self._entries[pick.offer.entry] + Entry.FATE] in (Fate.MOVED, Fate.SHUFFLED)

    def _retell(self, picks: list[_Pick], travel: Travel) -> None:
        """The choice and the move, in one sentence."""
        (at, chooser, offer, _), down, host = picks[0], " face down" * travel.face_down, travel.target.key
        self._picks, line = [each for each in self._picks if each not in picks], self._lines[at]
        assert line
        if not offer.entry.label:
            text = self.travelling(travel, chooser)
        elif not isinstance(offer.value, SeenPiece):
            return
        elif offer.value.zone != travel.origin:
            verb, _, link = third_person(offer.entry.label).partition(" ")
            text = f"Player {chooser} {verb} {self.counted(travel.pieces)}{down} {link} {self.located(offer.value)}"
        else:
            text = self.deed(
                chooser, offer._replace(value=travel.pieces[0]) if self.name(travel.pieces[0]) else offer, False
            )
            text += down + (f" on {self.piece(host)}" if isinstance(host, SeenPiece) else "")
        for each in picks:
            self._lines[each.at] = None
        self._lines[at] = line._replace(text=sentence(self._told_of(text, travel.pieces)))

    def _picks_of(self, travel: Travel) -> list[_Pick]:
        """Those by one player that named just these pieces, as far as this seat can tell, or where they go."""
        last = self._picks[-1] if self._picks and self._picks[-1].at == len(self._lines) - 1 else None
        is_onto = last and re.fullmatch(r"\w+ (to|on|onto)", third_person(last.offer.entry.label))
        if last and is_onto and isinstance(travel.target.key, SeenPiece) and last.offer.value == travel.target.key:
            return [last]
        for chooser in dict.fromkeys(each.chooser for each in self._picks):
            picks = [x for x in self._picks if x.chooser == chooser and all(y.zone == travel.origin for y in x.pieces)]
            picks = picks[-1:] if picks and picks[-1].offer.entry.label else picks[-len(travel.pieces) :]
            named, moved = (
                [self.name(x) for x in some] for some in ([y for x in picks for y in x.pieces], travel.pieces)
            )
            is_unseen = "" in named or "" in moved
            is_same = all(map(self._is_moved_at_once, picks)) if is_unseen else sorted(named) == sorted(moved)
            if len(named) == len(moved) and is_same:
                return picks
        return []

    def _reveals(self, readers: Iterable[Reader]) -> Iterator[str]:
        together: dict[tuple[SeenZone, int, Any], list[SeenPiece]] = {}
        for reader in readers:
            seats, field, piece = reader.number(), reader.meaning(), reader.piece()
            assert piece
            assert piece.zone
            together.setdefault((piece.zone, seats, field), []).append(piece)
        texts = [self.revealing(pieces, *how) for how, pieces in together.items()]
        yield from sorted(texts) if self.seat is not None else texts

    def _stored(self, reader: Reader) -> str:
        """Scores and counters are told. A shared track counts as bookkeeping, unless it is shown or has names."""
        track, audience = reader.meaning(), reader.number()
        key = reader.value(A_PIECE) if track.per and track.per.key.form == "piece" else reader.number()
        value, is_piece = reader.value(track.type), isinstance(key, SeenPiece)
        if not self.among(audience) or (isinstance(key, SeenPiece) and not self.name(key)):
            return ""
        start = self.program.model.plain(track.start, track.type) if self._from_start else NotImplemented
        slot = track, key.row if isinstance(key, SeenPiece) else key
        before, self._values[slot] = self._values.get(slot, start), value
        # Copies cannot be told apart here, so of a piece it is known only that putting a counter back changed nothing.
        before = NotImplemented if is_piece and not value == before == start else before
        is_counter = track.per and track.type.form == "number"
        matters = is_counter or track.type.form == "value" or track in self._displayed
        if not matters or value == before or value is None or track in self.program.model.bookkeeping:
            return ""
        return self.changing(track, key, before, value)


def _without_idle_lines(lines: list[Line]) -> Iterator[Line]:
    """A heading with nothing under it, unless it names a player; and a pass by a player who then goes on."""
    for line, following in zip_longest(lines, lines[1:]):
        is_bare = line.kind == "phase" and following and following.kind == "phase" and "Player" not in line.text
        passer = re.fullmatch(r"(Player \d+ )passes\.", line.text) if line.kind == "choice" else None
        if not (is_bare or (passer and following and re.match(f"{passer[1]}(?!draws|passes)", following.text))):
            yield line
