"""Turns a seat's view into numbers. It is given the view and never the state, so it cannot show more."""

import zlib
from collections.abc import Iterable, Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from interpreter.diagnostics import UsageError
from interpreter.game.game import Game, model_of, ruleset_of
from interpreter.game.story.log_reader import Namer
from interpreter.language.model.declarations import Kind, Routine, Track, Zone
from interpreter.language.model.types import Type

PLACES = 20

Data = dict[str, Any]
Name = tuple[str, ...]
Reading = Iterator[tuple[Name, float]]

_UNKNOWN = -1
_EXACT_IN_FLOAT32 = 1 << 24


class Features:
    def __init__(self, game: Game, places: int) -> None:
        if type(places) is not int or places < 0:
            raise UsageError(f"places is a whole number, 0 or more, not {places!r}")
        self._game = game
        self._model, self._places, self._words = model_of(game), places, Namer(ruleset_of(game).program, None)
        self._seats = [f"Player {seat}" for seat in range(1, game.players + 1)]
        self._types = {name: x.type for x in self._model.every(Track) for name in (x.name, self._words.on_piece(x))}
        self._kinds = {kind.name: kind for kind in self._model.every(Kind)}
        self._zone_kinds = {zone.name: self._kinds[zone.type.name] for zone in self._model.every(Zone)}
        self._positions = {name: position for position, name in enumerate(dict.fromkeys(self._layout()))}
        self.names = tuple(": ".join(name) for name in self._positions)

    def __reduce__(self) -> tuple[Any, ...]:
        return Features, (self._game, self._places)

    def __deepcopy__(self, _: object) -> Self:
        return self

    def of(self, view: Data) -> NDArray[np.float32]:
        numbers = np.zeros(len(self.names), np.float32)
        for name, amount in self._read(view):
            numbers[self._positions[name]] += amount
        return numbers

    def _layout(self) -> Iterator[Name]:
        for role in ("seat", "to choose", "whose turn", "is out", "sits out"):
            yield from ((role, seat) for seat in self._seats)
        yield from (("in phase", each.name) for each in self._model.every(Routine) if each.form == "phase")
        for track in self._model.every(Track):
            for key in track.keys:
                yield from self._value_layout((self._words.part(track, key),), track.type)
        for zone in self._model.every(Zone):
            for key in zone.keys:
                yield from self._zone_layout(self._words.part(zone, key), zone)

    def _read(self, view: Data) -> Reading:
        for role, key in (("seat", "seat"), ("to choose", "player"), ("whose turn", "turn")):
            if view[key]:
                yield (role, f"Player {view[key]}"), 1
        for role, key in (("is out", "out"), ("sits out", "sitting_out")):
            yield from (((role, f"Player {seat}"), 1) for seat in view[key])
        yield from ((("in phase", phase), 1) for phase in view["phases"])
        for track in view["tracks"]:
            yield from self._value((track["label"],), self._types[track["name"]], track["value"])
        for zone in view["zones"]:
            yield from self._zone(zone)

    def _zone_layout(self, label: str, zone: Zone) -> Iterator[Name]:
        kind = self._zone_kinds[zone.name]
        names = [row.name for row in self._model.rows.values() if row.kind is kind]
        yield label, "size"
        yield from ((label, "holds", name) for name in names)
        yield from ((label, "top", name) for name in names if zone.visibility != "private")
        for place in range(1, self._places + 1):
            yield from self._piece_layout((label, f"#{place}"), kind)

    def _zone(self, zone: Data) -> Reading:
        label, pieces = zone["label"], zone["pieces"]
        yield (label, "size"), zone["size"]
        yield from (((label, "holds", piece["name"]), 1) for piece in pieces if piece["name"] is not None)
        if pieces and pieces[-1]["name"] is not None and zone["visibility"] != "private":
            yield (label, "top", pieces[-1]["name"]), 1
        for place, piece in enumerate(pieces[: self._places], 1):
            yield from self._piece((label, f"#{place}"), self._zone_kinds[zone["name"]], piece)

    def _piece_layout(self, at: Name, kind: Kind) -> Iterator[Name]:
        def on_it(parts: Iterable[Track | Zone]) -> list[Any]:
            return [part for part in parts if part.per and part.per.key == kind.type]

        yield from ((*at, "piece"), (*at, "face down"))
        for field in kind.fields.values():
            yield from self._value_layout((*at, "field", field.name), field.type) if field.revealed_alone else ()
        for track in on_it(self._model.every(Track)):
            yield from self._value_layout((*at, self._words.on_piece(track)), track.type)
        for zone in on_it(self._model.every(Zone)):
            yield from ((*at, self._words.on_piece(zone), what) for what in ("size", "top"))

    def _piece(self, at: Name, kind: Kind, piece: Data) -> Reading:
        yield (*at, "piece"), self._piece_number(piece["name"])
        yield (*at, "face down"), piece.get("face_down", False)
        for name, value in piece.get("fields", {}).items():
            yield from self._value((*at, "field", name), kind.fields[name].type, value)
        for name, value in piece.get("tracks", {}).items():
            yield from self._value((*at, name), self._types[name], value)
        for zone in piece.get("zones", ()):
            yield (*at, zone["label"], "size"), zone["size"]
            yield from (((*at, zone["label"], "top"), self._piece_number(top["name"])) for top in zone["pieces"][-1:])

    def _piece_number(self, name: str | None) -> int:
        return self._model.rows[name].index + 1 if name in self._model.rows else _UNKNOWN

    def _value_layout(self, at: Name, of: Type) -> Iterator[Name]:
        if of.form in ("player", "value"):
            members = self._seats if of.form == "player" else self._model.values[of.name].members
            yield from ((*at, member) for member in members)
        else:
            yield from ((*at, "known"), (*at, "value"))

    def _value(self, at: Name, of: Type, value: Any) -> Reading:
        if value is None:
            return
        if of.form in ("player", "value"):
            yield (*at, value), 1
            return
        if of.form == "piece":
            value = self._piece_number(value)
        elif of.form not in ("number", "flag"):
            value = zlib.crc32(str(value).encode(errors="replace")) % _EXACT_IN_FLOAT32
        yield from (((*at, "known"), 1), ((*at, "value"), value))
