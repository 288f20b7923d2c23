"""Tells the learned bot's inputs what everything in a program is called. network/layout.py has the layout."""

from array import array
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from interpreter.engine.compiler.layout.image import EntryLabel, Note, stream_key
from interpreter.engine.compiler.layout.state_plan import per_of
from interpreter.engine.compiler.program import Program
from interpreter.engine.machine.instructions.instruction_set import Op
from interpreter.engine.machine.state.layout import NOTHING, Code, Entry, Part, Per
from interpreter.engine.network.keys import Tag, joined, root_of
from interpreter.engine.network.layout import ONE, SUITS, Coding, Keyed, Plan, RowPlan
from interpreter.language.model.calls import code_of, reached
from interpreter.language.model.declarations import Container, Field, Kind, Model, Routine, Row, Track, Zone
from interpreter.language.model.nodes import Operator, is_apply
from interpreter.language.model.relations import relations
from interpreter.language.model.table_formulas import Fitting, fittings, tallies
from interpreter.language.model.types import FLAG, NUMBER, Type

_CODINGS = {"number": Coding.NUMBER, "player": Coding.PLAYER, "piece": Coding.PIECE, "zone": Coding.ZONE}
_MOST_FORMULAS = 12
_MOST_KEYED, _MOST_TALLIES, _MOST_FITTINGS = 400, 32, 48
_MOST_SORTS = 32  # a field with more values than this tells no more than the piece's name


def input_plan(program: Program, settings: Mapping[str, Any]) -> "array[int]":
    """The game must have been compiled. `settings` are further inputs, by name."""
    return array("i", _Planner(program).finish(settings))


def _key(*names: object) -> int:
    return stream_key("\0".join(map(str, names))) | 1


class _Planner:
    def __init__(self, program: Program) -> None:
        self._formulas = {formula: program.entry_point(formula) for formula in _formulas_of_a_piece(program.model)}
        self._tallies = {each: program.entry_point(each.formula) for each in tallies(program.model, _MOST_TALLIES)}
        self._fittings = {each: program.entry_point(each.formula) for each in fittings(program.model, _MOST_FITTINGS)}
        self._program, self._model, self._code = program, program.model, program.code
        self._fields: list[int] = []
        self._words = [0] * Plan.HEADER_SIZE
        self._traits: dict[int, int] = {}
        self._codings: dict[Type, int] = {}
        fields = [field for kind in self._model.every(Kind) for field in kind.fields.values() if field.form == "value"]
        self._sorts = {field: len(set(field.column.values.values())) for field in fields}

    def finish(self, settings: Mapping[str, Any]) -> list[int]:
        model, places = self._model, self._program.plan.places
        tracks, zones = model.every(Track), [zone for zone in model.every(Zone) if per_of(zone) != Per.PIECE]
        revealed = [field for field in places if isinstance(field, Field)]
        firsts = {row.kind: row.index for row in reversed(self._program.rows)}
        parts = {
            Plan.NAMES: self._place(self._names()),
            Plan.ROWS: self._place(map(self._row, self._program.rows)),
            Plan.ZONES: self._place(self._part_key(zone, key) for zone in zones for key in zone.keys),
            Plan.TRACKS: self._group(
                word for track in tracks for key in track.keys for word in self._track(track, key)
            ),
            Plan.PIECE_TRACKS: self._group(
                word for track in tracks if per_of(track) == Per.PIECE for word in self._track(track, 0)
            ),
            Plan.REVEALED: self._group(word for field in revealed for word in (places[field], self._column(field))),
            Plan.SETTINGS: self._group(word for pair in settings.items() for word in _setting(*pair)),
            Plan.TRAITS: self._group(self._traits),
            Plan.FIELDS: self._place(self._fields),
            Plan.FORMULAS: self._group(word for formula in self._formulas for word in self._formula(formula)),
            Plan.BLANK: self._place(self._program.plan.fixed[: self._code[Code.ZONES]]),
            Plan.STAND_INS: self._place(firsts.get(kind, 0) for kind in model.every(Kind)),
            Plan.TALLIES: self._group(
                word
                for each, entry in self._tallies.items()
                for word in (entry, _key("tally", each.name), each.seat, each.is_private)
            ),
            Plan.FITTINGS: self._group(word for each in self._fittings for word in self._fitting(each)),
            **self._grid(zones),
            **self._relations(zones, [track for track in tracks if per_of(track) != Per.PIECE]),
        }
        for part, address in parts.items():
            self._words[part] = address
        return self._words

    def _grid(self, zones: list[Zone]) -> dict[int, int]:
        grid = next((each for each in zones if [per.key for per in each.written_keys] == [NUMBER, NUMBER]), None)
        if grid is None:
            played = reached([self._model.play], through_hooks=True, through_pieces=True)
            code = (node for each in played for node in code_of(each))
            return {Plan.SEES_NEIGHBOURS: any(is_apply(node, Operator.NEIGHBOURS) for node in code)}
        sizes = (word for per in grid.written_keys for word in (per.keys.start, len(per.keys)))
        return {Plan.SEES_NEIGHBOURS: 1, Plan.GRID: self._place([self._program.plan.places[grid], *sizes])}

    def _relations(self, zones: list[Zone], tracks: list[Track]) -> dict[int, int]:
        found = relations(self._model)
        suits: list[Field | None] = [*found.suits, *[None] * SUITS][:SUITS]
        records = [_key("related", each and each.name) for each in (*suits, found.rank)]

        def value(row: Row, like: Field | None) -> int | None:
            field = row.kind.fields.get(like.name) if like else None
            return field.column.values.get(row.index) if like and field and field.type == like.type else None

        for row in self._program.rows:
            records += [self._topic(value(row, suit), suit.type) if suit else 0 for suit in suits]
            records.append(NOTHING if (rank := value(row, found.rank)) is None else rank)

        def sorted_by(zone: Zone) -> int:
            keys = [per.key for per in zone.written_keys if per.key.form == "value"]
            return sum(1 << index for index, suit in enumerate(suits) if suit and suit.type in keys)

        parts: list[Zone | Track] = [*zones, *tracks]
        keyed = [word for part in parts for key in part.keys for word in self._keyed(part, key)]
        return {
            Plan.RELATIONS: self._place(records),
            Plan.SUIT_CODINGS: self._place(self._coding(suit.type if suit else None) for suit in suits),
            Plan.SORTED_ZONES: self._place(sorted_by(zone) for zone in zones for _ in zone.keys),
            Plan.KEYED: self._group(keyed[: _MOST_KEYED * Keyed.SIZE]),
        }

    def _topic(self, value: int | None, of: Type) -> int:
        if value is None:
            return 0
        if of.form in ("player", "number"):
            return joined(Tag.SEAT if of.form == "player" else Tag.BAND, value)
        return _key(self._model.plain(value, of))

    def _keyed(self, part: Zone | Track, key: int) -> Iterator[int]:
        keys = [(key, part.per.key)] if part.per else []
        keys += [(part.second, part.family.per.key)] if part.family else []
        is_private = isinstance(part, Track) and part.private
        for index, (value, of) in enumerate(keys):
            seats = [other for at, (other, its) in enumerate(keys) if at != index and its.form == "player"]
            yield from (self._topic(value, of), self._program.plan.address(part, key), _key("keyed", part.name, index))
            yield from (sum(seats), isinstance(part, Zone), of.form == "player")
            yield from ((key if per_of(part) == Per.PLAYER else -1) * is_private, self._coding(part.type))

    def _place(self, words: Iterable[int]) -> int:
        words = list(words)  # working them out may place other things
        self._words += words
        return len(self._words) - len(words)

    def _group(self, words: Iterable[int]) -> int:
        words = list(words)
        return self._place([len(words), *words])

    def _trait(self, name: str, *value: object) -> int:
        """A number, or with a value whether the piece has that one."""
        key = _key(name, *value)
        if key not in self._traits:
            self._traits[key] = len(self._traits)
            self._fields.append(_key(name) if value else 0)
        return self._traits[key]

    def _formula(self, formula: Routine) -> list[int]:
        kind = self._program.plan.kinds[formula.parameters[0].type.name]
        return [self._formulas[formula], _key("formula", formula.name), kind, formula.result == FLAG]

    def _fitting(self, fitting: Fitting) -> list[int]:
        kinds = [self._program.plan.kinds[each.type.name] for each in fitting.formula.parameters]
        of, value = fitting.value or (None, 0)
        key = _key("fitting", fitting.name)
        return [self._fittings[fitting], key, next(iter(kinds), -1), fitting.seat, self._coding(of), value]

    def _coding(self, of: Type | None) -> int:
        if of is None or of.form not in ("value", "text", "flag"):
            return _CODINGS.get(of.form if of else "", Coding.IGNORED)
        if of not in self._codings:
            names = {"text": self._program.image.texts, "flag": ["no", "yes"]}.get(of.form)
            self._codings[of] = self._group(map(_key, self._model.values[of.name].members if names is None else names))
        return self._codings[of]

    def _names(self) -> list[int]:
        code, image = self._code, self._program.image
        names = [0] * len(code)
        for at, meaning in list(image.meanings.items()):
            if at < len(code) and isinstance(meaning, EntryLabel):
                names[at : at + 2] = _key(meaning.routine, meaning.label, meaning.name), self._coding(meaning.type)
                for index, (_, of) in enumerate(meaning.parts):
                    names[code[at + Entry.PARTS] + 1 + index * Part.SIZE] = self._coding(of.of or of)
            elif at < len(code) and isinstance(meaning, Routine) and meaning.form == "phase":
                names[at] = _key("phase", meaning.name)
        for pc in list(image.spans):
            note: Note | None = image.meanings[code[pc + 1]] if pc < len(code) and code[pc] == Op.TELL else None
            if note and note.role in ("question", "say"):
                names[pc : pc + 2] = _key(*(p for p in note.parts if isinstance(p, str))), note.role == "question"
                for index, of in enumerate(part for part in note.parts if isinstance(part, Type)):
                    names[pc + 3 + 2 * index] = self._coding(of)
        return names

    def _row(self, row: Row) -> int:
        coarse: list[int] = []
        fine: list[int] = []
        for name, field in row.kind.fields.items():
            value = self._model.plain(field.column.values.get(row.index), field.type) if field in self._sorts else None
            has_sorts = value is not None and 1 < self._sorts[field] <= _MOST_SORTS
            if field.type.form == "number" and value:
                coarse += self._trait(name), value
            if isinstance(value, list):
                coarse += [word for member in value for word in (self._trait(name, member), 1)]
            elif has_sorts and field.type.form == "number":
                fine += (self._trait(name, value), 1) if value else ()
            elif has_sorts and (field.type.form != "text" or 2 * self._sorts[field] <= len(field.column.values)):
                coarse += self._trait(name, value), 1
        traits = len(self._words) + RowPlan.TRAITS
        ends = traits + len(coarse), traits + len(coarse) + len(fine)
        return self._place([_key("piece", row.name), *ends, *coarse, *fine])

    def _column(self, field: Field) -> int:
        values = (self._model.plain(field.column.values.get(row.index), field.type) for row in self._program.rows)
        return self._place(_key(field.name, value) for value in values)

    def _part_key(self, part: Container, key: int) -> int:
        is_indexed = part.per is not None and part.per.key.form not in ("player", "piece")
        return _key(self._name(part), self._model.plain(key, part.per.key) if part.per and is_indexed else "")

    def _name(self, part: Container) -> str:
        return f"{part.name} {self._model.second_key(part)}" if part.family else part.name

    def _track(self, track: Track, key: int) -> list[int]:
        per, plan = per_of(track), self._program.plan
        seat = self._trait(f"track {self._name(track)}") if per == Per.PIECE else key if per == Per.PLAYER else 0
        return [plan.address(track, key), self._part_key(track, key), seat, track.private, self._coding(track.type)]


def _setting(name: str, value: Any) -> list[int]:
    amount = [_key("setting", name), int(root_of(value) * ONE / 2)] if type(value) is int else []
    return [_key("setting", name, value), ONE, *amount]


def _formulas_of_a_piece(model: Model) -> list[Routine]:
    """Those that play itself uses. The others may be slow, and say only what a bot should learn for itself."""
    used = reached([model.play], through_hooks=True)
    return [
        formula
        for formula in model.every(Routine)
        if formula in used
        and formula.result in (NUMBER, FLAG)
        and [p.type.form for p in formula.parameters] == ["piece"]
    ][:_MOST_FORMULAS]
