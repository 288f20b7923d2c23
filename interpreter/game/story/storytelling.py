"""Tells a game as a person would. It says less than `narration`, from the same events, and so gives away no more."""

import functools
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, zip_longest
from typing import Any, NamedTuple

from interpreter.diagnostics import Span
from interpreter.engine.compiler.layout.image import EntryLabel
from interpreter.engine.compiler.program import Program
from interpreter.engine.machine.state.layout import CHANCE, Entry, Fate, Log, Part
from interpreter.game.story.log_events import Chose, Ended, Moved, Revealed, Sat, SeenEvent, Shuffled, Stored, Told
from interpreter.game.story.log_reader import Seat, SeenOffer, SeenPiece, SeenZone
from interpreter.game.story.narration import Line, LineKind, Narrator, runs, within_limits
from interpreter.game.story.story_words import PICKS, Sentence, Travel, Words, does, first_of, holder_of, pieces_in
from interpreter.language.model.declarations import Track
from interpreter.language.model.nodes import ZoneOrTrack, walk
from interpreter.support.verbs import third_person


class _Said(NamedTuple):
    line: Line
    sentence: Sentence  # of a heading, its doer is a player whom it names


class _Pick(NamedTuple):
    """A choice that named pieces, and that the next move may tell over again."""

    at: int  # among the lines
    chooser: int
    offer: SeenOffer
    pieces: list[SeenPiece]


def tell(program: Program, log: Sequence[int], seat: int | None, start: int = Log.HEADER_SIZE) -> Iterator[Line]:
    return within_limits(_Teller(program, seat, start == Log.HEADER_SIZE).lines(log, start), program, log, start)


def _said(kind: LineKind, sentence: Sentence, span: Span) -> _Said:
    return _Said(Line(kind, sentence.text, span), sentence)


class _Teller(Words):
    def __init__(self, program: Program, seat: int | None, from_start: bool) -> None:
        super().__init__(program, seat)
        self._plain, self._from_start = Narrator(program, seat), from_start
        self._said: list[_Said | None] = []
        self._picks: list[_Pick] = []
        self._asked_at, self._is_setup = 0, from_start
        self._values: dict[tuple[Track, Any], Any] = {}
        shown = walk(*(each.value.body for each in program.model.displays))
        self._displayed = {part for node in shown if isinstance(node, ZoneOrTrack) for part in node.parts}

    @functools.cached_property
    def _entries(self) -> dict[EntryLabel, int]:
        return {note: at for at, note in self.program.image.meanings.items() if isinstance(note, EntryLabel)}

    def lines(self, log: Sequence[int], start: int) -> Iterator[Line]:
        for pc, run in runs(self.program, log, self.seat, start):
            span = self.program.image.spans[pc]
            if isinstance(run[0], Chose) and pc != self._asked_at and not run[0].is_at_once:
                self._picks, self._asked_at = [], pc
            if isinstance(run[0], Moved):
                for way, moves in groupby(run, lambda move: move[1:]):
                    self._travel(Travel([move.piece for move in moves], *way), span)
            elif isinstance(run[0], Revealed):
                self._reveal(run, span)
            else:
                for event in run:
                    self._hear(event, span)
        yield from self._merged(_without_idle_lines(list(filter(None, self._said))))

    def _merged(self, said: Iterable[_Said]) -> Iterator[Line]:
        """A player who does the same to one card after another does it to them all."""

        def lead(each: _Said) -> object:
            words, _, _, pieces = each.sentence
            return words.removesuffix(self.counted(list(pieces))) if pieces else object()

        for words, run in groupby(said, lead):
            first, *more = run
            pieces = [piece for each in (first, *more) for piece in each.sentence.pieces]
            yield first.line._replace(text=Sentence(f"{words}{self.counted(pieces)}").text) if more else first.line

    def _about(self, sentence: Sentence, pieces: list[SeenPiece]) -> Sentence:
        ends_with_them = sentence.doer and sentence.words.endswith(self.counted(pieces))
        return sentence._replace(pieces=tuple(pieces)) if ends_with_them else sentence

    def _say(self, kind: LineKind, sentence: Sentence | None, span: Span) -> None:
        self._said.append(sentence and _said(kind, sentence, span))
        if sentence and kind == "effect":  # a piece that moves after something else has happened was only a target
            self._picks = [each for each in self._picks if each.offer.entry.label]

    def _hear(self, event: SeenEvent, span: Span) -> None:
        if isinstance(event, Chose):
            self._choice(event, span)
        elif isinstance(event, Stored):
            self._say("effect", self._stored(event), span)
        elif isinstance(event, Shuffled):
            if not self._is_setup:
                self._say("effect", self.shuffling(event.zone, event.is_whole), span)
        elif told := self._plain.line(event):
            kind, text = told
            if isinstance(event, Told) and kind == "phase":
                self._heading(event, text, span)
            else:
                self._said.append(_Said(Line(kind, text, span), Sentence(text, _subject(event))))

    def _heading(self, event: Told, text: str, span: Span) -> None:
        players = [each for each in event.values if isinstance(each, Seat)]
        self._picks = []
        if players and len(event.values) == 1:
            self.active, text = players[0], f"Player {players[0]}'s {str(event.note.parts[0]).lower()}"
        self._said.append(_Said(Line("phase", text, span), Sentence(text, players[0] if players else 0)))

    def _choice(self, event: Chose, span: Span) -> None:
        chooser, offer = event.chooser, event.offer
        if chooser == CHANCE:
            words, last = offer and self.by_chance(offer), self._said[-1] if self._said else None
            if (
                words
                and last
                and last.line.span == span
                and words.startswith(PICKS)
                and last.line.text.startswith(PICKS)
            ):
                words = f"{last.sentence.words}, then {words.removeprefix(PICKS)}"
                self._said.pop()
            self._say("choice", Sentence(words) if words else None, span)
            return
        is_again, self.active, self._is_setup = chooser == self.active, chooser, False
        if offer is None:
            self._say("choice", does(chooser, "chooses", "in secret"), span)
        elif not (
            offer.entry.label == "Done" or (offer.entry.label == "Pass" and is_again and self._follows_own(chooser))
        ):
            if pieces := pieces_in(offer.value):
                self._picks.append(_Pick(len(self._said), chooser, offer, pieces))
            self._say("choice", self.deed(chooser, offer, event.is_secret), span)

    def _follows_own(self, chooser: int) -> bool:
        """Whether they have already acted since the last heading, so that passing only ends their move."""
        last = next((each for each in reversed(self._said) if each and each.line.kind in ("choice", "phase")), None)
        return last is not None and last.line.kind == "choice" and last.sentence.doer == chooser

    def _travel(self, travel: Travel, span: Span) -> None:
        if (picks := self._picks_of(travel, span)) and self._is_told_by(picks[0], travel):
            self._retell(picks, travel)
            return
        is_shared_or_hidden = travel.target.zone.per is None or travel.target.zone.visibility == "hidden"
        last = self._said[-1] if self._said else None
        sentence = self._about(self.travelling(travel, None), travel.pieces)
        if last and last.line.kind == "choice" and sentence.words.startswith(f"{last.sentence.words} "):
            self._said[-1] = _said("choice", sentence, last.line.span)  # as after "Draw"
        elif not (travel.origin in (None, travel.target) and self._is_setup and is_shared_or_hidden):
            self._say("effect", sentence, span)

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
        code, entry = self.program.code, self._entries[pick.offer.entry]
        parts = (code[entry + Entry.PARTS] + 1 + index * Part.SIZE for index in range(len(pick.offer.entry.parts)))
        fates = code[entry + Entry.FATE], *(code[part + Part.FATE] for part in parts)
        return Fate.MOVED in fates or Fate.SHUFFLED in fates

    def _retell(self, picks: list[_Pick], travel: Travel) -> None:
        """The choice and the move, in one sentence."""
        (at, chooser, offer, _), down, host = picks[0], " face down" * travel.face_down, travel.target.key
        self._picks, said = [each for each in self._picks if each not in picks], self._said[at]
        assert said
        if not offer.entry.label:
            sentence = self.travelling(travel, chooser)
        elif offer.entry.parts and travel.pieces != pieces_in(offer.value):  # the move may show what the choice did not
            sentence = self.deed(chooser, offer._replace(value=_with_pieces(offer.value, iter(travel.pieces))), False)
            sentence = sentence._replace(words=sentence.words + down)
        elif not isinstance(offer.value, SeenPiece):
            return
        elif offer.value.zone != travel.origin:
            verb, _, link = third_person(offer.entry.label).partition(" ")
            sentence = does(chooser, verb, f"{self.counted(travel.pieces)}{down} {link} {self.located(offer.value)}")
        else:
            shown = offer._replace(value=travel.pieces[0]) if self.name(travel.pieces[0]) else offer
            sentence = self.deed(chooser, shown, False)
            onto = f" on {self.piece(host)}" if isinstance(host, SeenPiece) else ""
            sentence = sentence._replace(words=sentence.words + down + onto)
        for each in picks:
            self._said[each.at] = None
        self._said[at] = _said("choice", self._about(sentence, travel.pieces), said.line.span)

    def _picks_of(self, travel: Travel, span: Span) -> list[_Pick]:
        """Those by one player that named just these pieces, as far as this seat can tell, or where they go."""
        last = self._picks[-1] if self._picks and self._picks[-1].at == len(self._said) - 1 else None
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
            is_by_name = picks == [last] and f"move {picks[0].offer.entry.name} to " in span.quote
            is_same = is_by_name or all(map(self._is_moved_at_once, picks))
            is_same = is_same if is_unseen else sorted(named) == sorted(moved)
            if len(named) == len(moved) and is_same:
                return picks
        return []

    def _reveal(self, events: Iterable[Revealed], span: Span) -> None:
        together: dict[tuple[SeenZone, int, Any], list[SeenPiece]] = {}
        for event in events:
            together.setdefault(event[1:], []).append(event.piece)
        sentences = [self.revealing(pieces, *how) for how, pieces in together.items()]
        for sentence in sorted(sentences) if self.seat is not None else sentences:
            self._say("effect", sentence, span)

    def _stored(self, event: Stored) -> Sentence | None:
        """Scores and counters are told. A shared track counts as bookkeeping, unless it is shown or has names."""
        track, key, value = event
        if isinstance(key, SeenPiece) and not self.name(key):
            return None
        start = self.program.model.plain(track.start, track.type) if self._from_start else NotImplemented
        slot = track, key.row if isinstance(key, SeenPiece) else key
        before, self._values[slot] = self._values.get(slot, start), value
        # Copies cannot be told apart here, so of a piece it is known only that putting a counter back changed nothing.
        before = NotImplemented if isinstance(key, SeenPiece) and not value == before == start else before
        is_counter = track.per and track.type.form == "number"
        matters = is_counter or track.type.form == "value" or track in self._displayed
        if not matters or value == before or value is None or track in self.program.model.bookkeeping:
            return None
        return Sentence(self.changing(track, key, before, value))


def _with_pieces(value: Any, pieces: Iterator[SeenPiece]) -> Any:
    if isinstance(value, list):
        return [_with_pieces(each, pieces) for each in value]
    return next(pieces, value) if isinstance(value, SeenPiece) else value


def _subject(event: SeenEvent) -> int:
    """The player whom its line begins with."""
    match event:
        case Told(note, [Seat() as first, *_]):
            parts = [part for part in note.parts if part != ""]
            return first if not isinstance(parts[0], str) and str(parts[1:2] and parts[1]).startswith(" ") else 0
        case Sat(seats):
            return first_of(seats)
        case Ended("win", [first, *_]):
            return first
    return 0


def _is_told_again(choice: _Said, following: _Said) -> bool:
    """By the designer's own words, or by the showing of what was chosen."""
    if following.line.kind == "say":
        return following.sentence.words.startswith(choice.sentence.words)
    return (
        choice.sentence.words.replace(" chooses ", " reveals ", 1) == following.sentence.words != choice.sentence.words
    )


def _without_idle_lines(said: list[_Said]) -> Iterator[_Said]:
    """A heading with nothing under it, unless it names a player; and a pass by a player who then goes on."""
    for each, following in zip_longest(said, said[1:]):
        doer, has_heading_next = each.sentence.doer, following and following.line.kind == "phase"
        is_bare = each.line.kind == "phase" and has_heading_next and not doer
        is_pass = each.line.kind == "choice" and each.sentence == does(doer, "passes")
        goes_on = following and not has_heading_next and following.sentence.doer == doer
        if following and each.line.kind == "choice" and _is_told_again(each, following):
            continue
        if not (is_bare or (is_pass and goes_on and following.sentence.verb not in ("draws", "passes"))):
            yield each
