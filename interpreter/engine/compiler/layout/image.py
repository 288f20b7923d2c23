"""The program as it is being put together: one list of integers, and what Python needs to read it back."""

import zlib
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, Literal

import attrs

from interpreter import limits
from interpreter.diagnostics import Diagnostic, RulesError, Span
from interpreter.engine.machine.state import layout
from interpreter.engine.machine.state.layout import GROUP_OF, NO_VALUE, NOTHING, PIECE, PLAIN, TUPLE, ZONE, Code, Entry
from interpreter.language.flow.copies import Fate
from interpreter.language.model.declarations import Deck, Field, Model, Routine, Track, Zone
from interpreter.language.model.nodes import Column, Ending
from interpreter.language.model.types import Type

Role = Literal["say", "phase", "question", "reason", "failure", "cue"]


@attrs.frozen(eq=False)
class Note:
    """Something that the machine tells: text, with the type of each value that it fills in."""

    role: Role
    parts: tuple[str | Type, ...]


@attrs.frozen(eq=False)
class EntryLabel:
    """What an offer is called: a label, a value of this type, or both. `name` is what the rules call that value."""

    label: str
    type: Type | None
    name: str = ""
    routine: str = ""  # that offers it, by name
    parts: tuple[tuple[str, Type], ...] = ()  # in place of a type, for a tuple: each with the word that comes before it


_FATES: dict[Fate, int] = {fate: getattr(layout.Fate, fate.name) for fate in Fate}

Meaning = Note | EntryLabel | Routine | Zone | Track | Deck | Field


class Image:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.words = [0] * Code.HEADER_SIZE
        self.meanings: dict[int, Any] = {}  # by address; each is a Meaning
        self.spans: dict[int, Span] = {}  # of each instruction
        self.callers: dict[int, Span] = {}  # of the call that each return address follows
        self.roots: dict[int, tuple[tuple[int, bool], ...]] = {}
        self.endings: dict[int, Ending] = {}  # by the address of its END
        self.gathering: dict[int, int] = {}  # for the entry of a choice of several pieces, the register with the picks
        self.texts: list[str] = []
        self._labels = Counter[int]()
        self.unwritten: list[Routine] = []
        self._known: dict[Hashable, int] = {}

    def place(self, words: Iterable[int], meaning: Meaning | None = None) -> int:
        words = list(words)  # working them out may place other things
        address = len(self.words)
        self.words += words
        if len(self.words) > limits.PROGRAM_CELLS:
            raise too_big(self.model)
        if meaning:
            self.meanings[address] = meaning
        return address

    def once(self, key: Hashable, make: Callable[[], int]) -> int:
        if key not in self._known:
            self._known[key] = make()
        return self._known[key]

    def constant(self, number: int) -> int:
        """The operand for a number."""
        return -self.once(("constant", number), lambda: self.place([number]))

    def group(self, members: Iterable[int]) -> int:
        words = tuple(members)
        return self.once(words, lambda: self.place([len(words), *words])) if words else 0

    def routine(self, routine: Routine) -> int:
        def reserve() -> int:
            self.unwritten.append(routine)
            return self.place([0] * layout.Routine.RECORD_SIZE, routine)

        return self.once(routine, reserve)

    def note(self, meaning: Note | Field) -> int:
        def words() -> list[int]:
            if isinstance(meaning, Field):
                return [0]
            wording = "".join(part if isinstance(part, str) else "{}" for part in meaning.parts)
            return [stream_key(wording), int(meaning.role in ("say", "phase", "reason"))]

        return self.once(meaning, lambda: self.place(words(), meaning))

    def entry(
        self, note: EntryLabel, fate: Fate = Fate.READ, action: Routine | None = None, source_fate: Fate = Fate.READ,
        form: int = Entry.IN_MENU, fates: Sequence[tuple[Fate, bool]] = (),
    ) -> int:  # fmt: skip
        """For each part of a tuple, `fates` also says whether its order is of no account."""
        shape = TUPLE if note.parts else shape_of(note.type) if note.type else NO_VALUE
        records = zip(note.parts, fates, strict=True)
        parts = [word for (_, of), (each, is_set) in records for word in (shape_of(of), _FATES[each], int(is_set))]
        label = stream_key(f"{note.label}:{'' if shape == PIECE else note.name}")
        self._labels[label] += 1
        listed = self.place([len(parts), *parts]) if parts else 0
        words = [shape, self.routine(action) if action else 0, _FATES[fate], _FATES[source_fate], form, label]
        return self.place([*words, stream_key(f"{label}:{self._labels[label]}"), listed], note)

    def track_plan(self, shape: int, per: int, private: bool, track: Track | None = None) -> int:
        return self.place([shape, per, int(private), 0], track)

    def encode(self, value: Any) -> int:
        """The number for the value of a `Const`. For a group, that is its address in the program."""
        if isinstance(value, int):
            return value
        if isinstance(value, str):
            return self.once(value, lambda: self._new_text(value))
        if isinstance(value, Routine):
            return self.routine(value)
        if isinstance(value, Deck):
            return self.once(value, lambda: self._deck(value))
        return NOTHING if value is None else self.group(map(self.encode, value))

    def table(self, column: Column) -> int:
        """Rows that the column leaves out get 0, which is also no routine and no members."""
        rows = range(len(self.model.rows) + len(self.model.lastings))
        return self.once(column, lambda: self.place(self.encode(column.values.get(row, 0)) for row in rows))

    def _new_text(self, text: str) -> int:
        self.texts.append(text)
        return len(self.texts) - 1

    def _deck(self, deck: Deck) -> int:
        listings, copies_so_far = [], dict.fromkeys((row for row, _ in deck.rows), 0)
        for row, copies in deck.rows:
            for _ in range(copies):
                copies_so_far[row] += 1
                listings.append(-self.place([row.index, stream_key(f"{row.name} {copies_so_far[row]}")]))
        return self.place([len(listings), *listings], deck)


def stream_key(name: str) -> int:
    """Chance is keyed by names, not by positions, so that an edit elsewhere in a file leaves it alone."""
    return zlib.crc32(name.encode(errors="replace")) >> 1


def shape_of(of: Type) -> int:
    return GROUP_OF + shape_of(of.member) if of.is_group else {"piece": PIECE, "zone": ZONE}.get(of.form, PLAIN)


def too_big(model: Model) -> RulesError:
    message = (
        f"this game's tables and rules come to more than {limits.PROGRAM_CELLS:,} numbers, which is too big to run"
    )
    return RulesError([Diagnostic(model.span, "limit", message)])
