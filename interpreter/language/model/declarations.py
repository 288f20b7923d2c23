"""A checked game under one set of settings."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

import attrs

from interpreter.diagnostics import Diagnostic, Span
from interpreter.language.model.nodes import Block, Column, Entry, Expr, Lasting, Local, ZoneOrTrack
from interpreter.language.model.types import UNKNOWN, Type
from interpreter.language.sheets.table import Cell, Table

# How rules are read. A replay's version is its edition, so that it comes to its old end: see docs/replays.md.
EDITION = 3


@attrs.frozen
class Settings:
    """What a run asks for. An option's value may be text, as it is typed after `--set`."""

    players: int | None = None
    variants: tuple[str, ...] = ()
    options: Mapping[str, Any] = attrs.Factory(dict)
    reads_files: bool = attrs.field(default=True, eq=False)  # whether a deck option may name a file
    edition: int = EDITION

    def with_more(self, more: Settings) -> Settings:
        players = self.players if more.players is None else more.players
        variants = tuple(dict.fromkeys(self.variants + more.variants))
        return Settings(players, variants, {**self.options, **more.options}, edition=self.edition)


def names_a_cell(setting: str) -> bool:
    """As "Sun Eater.cost" does. No option has a dot in its name."""
    return isinstance(setting, str) and "." in setting


@attrs.frozen
class CellChange:
    """A value is a number, a flag, or else text as a cell holds it."""

    piece: str
    value: Any
    usual: Any
    deck: str = ""  # whose copies it is


@attrs.frozen
class DeckList:
    """A value for a deck option that needs no file."""

    name: str
    rows: tuple[tuple[str, ...], ...]  # the header first

    @classmethod
    def counting(cls, name: str, copies: Iterable[tuple[str, int]]) -> DeckList:
        return cls(name, (("name", "copies"), *((piece, str(count)) for piece, count in copies)))

    @classmethod
    def of(cls, deck: Deck) -> DeckList:
        rows = (deck.table.header, *deck.table.rows) if deck.table else ()
        spans = {cell.span for row in rows for cell in row}
        if any(row.span in spans for row, _ in deck.rows + deck.sideboard):  # it has pieces of its own
            return cls(deck.name, tuple(tuple(cell.text for cell in row) for row in rows))
        parts = (("", deck.rows), ("SB: ", deck.sideboard))
        return cls.counting(deck.name, ((mark + row.name, copies) for mark, part in parts for row, copies in part))

    def table(self) -> Table:
        header, *rows = (
            tuple(Cell(text, Span(self.name, line, column, text, 0, len(text))) for column, text in enumerate(row, 1))
            for line, row in enumerate(self.rows, 1)
        )
        return Table(header, tuple(rows), from_sheet=True)


@attrs.define(eq=False, repr=False)
class Declared:
    name: str
    span: Span
    description: str = attrs.field(default="", kw_only=True)

    @property
    def noun(self) -> str:
        return type(self).__name__.lower()

    def __repr__(self) -> str:
        return f"<{self.noun} {self.name}>"


@attrs.define(eq=False, repr=False)
class Values(Declared):
    members: list[str] = attrs.Factory(list)

    @property
    def noun(self) -> str:
        return "list of values"


@attrs.define(eq=False, repr=False)
class Value(Declared):
    of: Values
    index: int


@attrs.define(eq=False, repr=False)
class Option(Declared):
    """Values are as in a `Const`, one for each seat if the option is per player."""

    per_player: bool
    type: Type = UNKNOWN
    allowed: range | tuple[Any, ...] | None = None
    default: tuple[Any, ...] = ()  # as the file has it, with its top-level `set` lines
    value: tuple[Any, ...] = ()


@attrs.define(eq=False, repr=False)
class Variant(Declared):
    on: bool = False


@attrs.define(eq=False, repr=False)
class Field(Declared):
    form: Literal["value", "rule", "formula", "ability"]
    type: Type = UNKNOWN
    parameters: tuple[tuple[str, Type], ...] = ()
    column: Column = attrs.Factory(Column)  # values as in a `Const`; routines for a rule or formula
    defaults: tuple[Any, ...] = ()  # none, or one
    revealed_alone: bool = False  # some line reveals it alone


@attrs.frozen(eq=False)
class Active:
    zones: tuple[Zone, ...]
    condition: Routine | None


@attrs.define(eq=False, repr=False)
class Kind(Declared):
    fields: dict[str, Field] = attrs.Factory(dict)
    active: Active | None = None

    @property
    def type(self) -> Type:
        return Type("piece", self.name)


@attrs.define(eq=False, repr=False)
class Row(Declared):
    """What all copies of one piece share."""

    index: int
    kind: Kind
    active: Active | None = None
    texts: dict[str, str] = attrs.Factory(dict)  # each cell as written, by field or by the sheet's own header
    deck: Deck | None = None  # whose table defines it

    @property
    def noun(self) -> str:
        return "piece"


@attrs.define(eq=False, repr=False)
class Deck(Declared):
    kind: Kind | None = None
    rows: list[tuple[Row, int]] = attrs.Factory(list)  # with their copies
    file: Path | None = None  # of a deck list that a run sets an option to
    table: Table | None = None  # what that list holds
    sideboard: list[tuple[Row, int]] = attrs.Factory(list)  # not among its rows


@attrs.frozen
class Per:
    """What there is one zone or track for."""

    key: Type
    keys: range = range(0)  # empty for pieces


@attrs.frozen(eq=False)
class Family:
    """A zone or track with two keys is one for each value of its second key. The first of those has the name."""

    per: Per  # the second key
    is_written_first: bool
    members: list[Any] = attrs.Factory(list)


@attrs.define(eq=False, repr=False)
class Container(Declared):
    """A zone or a track."""

    per: Per | None = attrs.field(default=None, kw_only=True)
    type: Type = attrs.field(default=UNKNOWN, kw_only=True)
    family: Family | None = attrs.field(default=None, kw_only=True)
    second: int = attrs.field(default=0, kw_only=True)  # its key in that family

    @property
    def namesakes(self) -> list[Self]:
        """Itself too."""
        return self.family.members if self.family else [self]

    @property
    def written_keys(self) -> list[Per]:
        keys = [each for each in (self.per, self.family and self.family.per) if each]
        return keys[::-1] if self.family and self.family.is_written_first else keys

    @property
    def holder(self) -> int:
        """The seat that it belongs to wherever its piece is, if it is per player and per piece. Otherwise 0."""
        return self.second if {per.key.form for per in self.written_keys} == {"player", "piece"} else 0

    @property
    def belongs_to_players(self) -> bool:
        """Each of them is a player's, or goes with a piece to whoever holds that."""
        return self.per is not None and self.per.key.form in ("player", "piece")

    @property
    def keys(self) -> range:
        return self.per.keys if self.per else range(1)


@attrs.define(eq=False, repr=False)
class Zone(Container):
    visibility: str
    refill: Zone | None = None


@attrs.define(eq=False, repr=False)
class Track(Container):
    private: bool
    resets: bool  # on moving
    start: Any = None
    leaving: tuple[Zone, ...] = ()  # it resets when its piece leaves these


@attrs.define(eq=False, repr=False)
class Routine(Declared):
    """A piece's text and every hook have `this` as their first parameter."""

    form: Literal["rule", "phase", "formula", "play", "legal", "always", "example", "hook"]
    parameters: tuple[Local, ...] = ()
    body: Block = ()
    result: Type | None = None  # of a formula, once it is known
    answer: Type | None = attrs.field(default=None, kw_only=True)  # of a rule that gives one, or a hook in its place
    on_piece: bool = False
    hooks: list[Hook] = attrs.Factory(list)  # those on this routine, in order, but not those of variants that are off
    hook: Hook | None = None  # the one that this routine carries out
    ends_effects: bool = False
    cuts_loops_short: bool = False  # an `end` of it may leave a loop in which players lose together
    only_shows: bool = False  # it is part of a display

    @property
    def gives(self) -> Type | None:
        """The type of its value, be it a formula or a rule that answers."""
        return self.result or self.answer

    @property
    def noun(self) -> str:
        return self.form


@attrs.define(eq=False, repr=False)
class Hook:
    when: Literal["before", "after", "instead", "by", "to", "so_far", "offer", "was"]  # "so_far": an `adjust` using it
    target: Routine
    routine: Routine  # an offer's gives its candidates
    row: Row | None = None
    variant: Variant | None = None
    lasting: Lasting | None = None
    condition: Expr | None = None
    entry: Entry | None = None
    action: Routine | None = None  # what an offer does; its last parameter is the candidate
    memory: Hook | None = None  # of an `after` hook that uses `was`: it binds those values before the rule begins

    @property
    def routines(self) -> list[Routine]:
        return [self.routine, self.action] if self.action else [self.routine]

    @property
    def is_carried(self) -> bool:
        """Whether it belongs to a piece or a lasting effect, and so counts only at times."""
        return bool(self.row or self.lasting)


@attrs.frozen(eq=False)
class Example:
    title: str
    routine: Routine
    settings: Settings
    seed: int


@attrs.frozen(eq=False)
class Display:
    """Its formulas take the keys of its subject: a player, a piece, or those of a zone."""

    label: str
    span: Span
    subject: Kind | Zone | None  # None for the game, or for each player
    value: Routine
    most: Routine | None
    condition: Routine | None
    private: bool
    at_end: bool
    public: bool  # all are shown it, whatever it is worked out from
    by_second_key: dict[tuple[Routine, Zone], Routine] = attrs.Factory(dict)  # made as they are needed


@attrs.frozen(eq=False)
class Preference:
    verb: Literal["prefer", "avoid"]
    label: str
    condition: Routine | None  # its one parameter is the chooser


@attrs.define(eq=False, repr=False)
class Strategy(Declared):
    standing: Routine | None = None
    preferences: list[Preference] = attrs.Factory(list)

    @property
    def conditions(self) -> list[Routine]:
        return list(dict.fromkeys(each.condition for each in self.preferences if each.condition))


@attrs.define(eq=False, repr=False)
class Model:
    span: Span  # the top of the main file
    edition: int = EDITION
    title: str = ""
    description: str = ""
    seats: int = 2
    seat_range: range = range(2, 3)
    names: dict[str, Declared] = attrs.Factory(dict)
    bot_names: dict[str, Declared] = attrs.Factory(dict)  # the strategies, which no rule can name, so they are apart
    values: dict[str, Values] = attrs.Factory(dict)  # by the name in their type; those that options bring are here too
    rows: dict[str, Row] = attrs.Factory(dict)
    changed_cells: dict[str, CellChange] = attrs.Factory(dict)  # by the run, as "NAME.FIELD"
    piece_names: Column = attrs.Factory(Column)
    routines: list[Routine] = attrs.Factory(list)  # all that have a body, hooks and examples too
    hooks: list[Hook] = attrs.Factory(list)
    lastings: list[Lasting] = attrs.Factory(list)
    chance_names: set[str] = attrs.Factory(set)  # each has a random stream of its own; a menu's is ""
    uses_owners: bool = False
    hooks_go_by_holder: bool = False
    hooks_go_by_choice: bool = False
    one_orders_all: bool = False  # the player whose turn it is makes that choice, for all pieces
    has_joint_losses: bool = False  # in some loop, players lose together
    last_standing: str = "last one standing"  # why the last player left wins, if the `loses` line does not say
    play: Routine | None = None
    legal: list[Routine] = attrs.Factory(list)
    always: list[Routine] = attrs.Factory(list)
    examples: list[Example] = attrs.Factory(list)
    displays: list[Display] = attrs.Factory(list)
    bookkeeping: set[Track | Field] = attrs.Factory(set)  # what players are not shown
    warnings: list[Diagnostic] = attrs.Factory(list)
    _by_sort: dict[type, list[Any]] = attrs.Factory(dict)

    def all_declared(self) -> list[Declared]:
        return [*self.names.values(), *self.bot_names.values()]

    def every(self, sort: type[_Sort]) -> list[_Sort]:
        """Ask only once all names are declared."""
        if sort not in self._by_sort:
            found: list[Any] = [declared for declared in self.all_declared() if isinstance(declared, sort)]
            self._by_sort[sort] = [y for x in found for y in (x.namesakes if isinstance(x, Container) else [x])]
        return list(self._by_sort[sort])

    def names_of(self, *sorts: type[Declared]) -> list[str]:
        return [name for name, declared in self.names.items() if isinstance(declared, sorts)]

    def add_family(self, first: Container, family: Family) -> None:
        first.family, first.second = family, family.per.keys[0]
        family.members.extend([first, *(attrs.evolve(first, second=key) for key in family.per.keys[1:])])
        self._by_sort.pop(type(first), None)

    def zones_meant(self, given: Sequence[Expr]) -> set[Zone]:
        """Those that these may stand for. One that is worked out may be any of its type."""
        written = {zone for each in given if isinstance(each, ZoneOrTrack) for zone in each.parts}
        types = {each.type for each in given if not isinstance(each, ZoneOrTrack)}
        return {zone for zone in self.every(Zone) if zone in written or zone.type in types}

    def second_key(self, part: Container) -> Any:
        """As `plain` gives it."""
        return self.plain(part.second, part.family.per.key) if part.family else None

    def special(self, name: Literal["payoff", "standing"]) -> Routine | None:
        found = self.names.get(name)
        return found if isinstance(found, Routine) and found.form == "formula" else None

    def deck_lists(self) -> list[Deck]:
        """The decks that options are set to."""
        return [value for option in self.every(Option) for value in option.value if isinstance(value, Deck)]

    def plain(self, value: Any, of: Type) -> Any:
        """A constant as users see it: named values and decks as text, flags as bools, groups as lists."""
        if value is None:
            return None
        if of.is_group:
            return [self.plain(member, of.member) for member in value]
        if of.form == "value":
            return self.values[of.name].members[value]
        return bool(value) if of.form == "flag" else value.name if of.form == "deck" else value


_Sort = TypeVar("_Sort", bound=Declared)


def format_value(plain: Any) -> str:
    """A value from `Model.plain`, as a rule file spells it."""
    if isinstance(plain, list):
        return ", ".join(map(format_value, plain))
    return "nothing" if plain is None else ("yes" if plain else "no") if isinstance(plain, bool) else str(plain)
