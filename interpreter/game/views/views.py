"""What one seat knows now, as JSON-ready data. docs/python.md describes its shape."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from interpreter.engine.compiler.layout.state_plan import per_of
from interpreter.engine.compiler.program import Program
from interpreter.engine.machine.instructions import tracks
from interpreter.engine.machine.state import layout, memory, zones
from interpreter.engine.machine.state.codes import Status
from interpreter.engine.machine.state.layout import NOTHING, Cell, Frame, Per, Piece
from interpreter.engine.machine.subset import Cells
from interpreter.game.story.log_reader import Namer, Seat, SeenPiece, SeenZone, plain, seats_in
from interpreter.game.views.displays import Shown
from interpreter.game.views.inspection import members, sight
from interpreter.game.views.pointing import Pointers
from interpreter.game.views.sight import Sight
from interpreter.language.flow.values import Key
from interpreter.language.model.declarations import Kind, Routine, Row, Track, Zone
from interpreter.language.model.types import NUMBER, Type

Data = dict[str, Any]


def table(
    program: Program,
    cells: Cells,
    seat: int | None,
    work_out: Callable[[Routine, int], int] | None = None,
    pointers: Pointers | None = None,
    tidy: bool = False,
) -> Data:
    """Displays need `work_out`. With `pointers`, what is on offer lists the `choices` that name it. A `tidy` table has
    no bookkeeping.
    """
    viewer = _Viewer(program, cells, seat, pointers, work_out, tidy)
    model = program.model
    running = [program.image.meanings[cells[frame + Frame.ROUTINE]] for frame, _ in memory.frames(cells)]
    turn = cells[cells[Cell.FP] + Frame.TURN]
    return {
        "phases": [routine.name for routine in reversed(running) if routine.form == "phase"],
        "turn": None if turn == NOTHING else turn,
        "out": list(seats_in(cells[Cell.LOST])),
        "sitting_out": list(seats_in(cells[Cell.SITTING_OUT] & ~cells[Cell.LOST])),
        "zones": [viewer.zone(zone, key) for zone in model.every(Zone) for key in zone.keys],
        "tracks": [
            {**viewer.heading(track, key), "value": viewer.track(track, key)}
            for track in model.every(Track)
            for key in track.keys
            if viewer.sees(track, key)
        ],
    } | ({"shown": viewer.shown.general(model.seats)} if work_out else {})


def numbers(program: Program, cells: Cells, work_out: Callable[[Routine, int], int]) -> dict[tuple[str, int], int]:
    model, address = program.model, program.plan.address
    shown = Shown(
        model.displays, work_out, lambda value, of: value if of == NUMBER else NOTHING, None, False, lambda *_: True
    )
    found = {(each["label"], each["seat"] or 0): each["value"] for each in shown.general(model.seats)}
    for track in (x for x in model.every(Track) if x.type == NUMBER and not x.family and x not in model.bookkeeping):
        for key in track.keys if per_of(track) in (Per.GAME, Per.PLAYER) else ():
            found.setdefault((track.name.replace("_", " ").capitalize(), key), cells[address(track, key)])
    for zone in (each for each in model.every(Zone) if per_of(each) == Per.PLAYER and not each.family):
        for key in zone.keys:
            size = cells[cells[address(zone, key) + layout.Zone.GROUP]]
            found[f"Size of {zone.name.replace('_', ' ')}", key] = size
    return {name: value for name, value in found.items() if value != NOTHING}


class _Viewer(Namer):
    def __init__(
        self,
        program: Program,
        cells: Cells,
        seat: int | None,
        pointers: Pointers | None,
        work_out: Callable[[Routine, int], int] | None = None,
        tidy: bool = False,
    ) -> None:
        super().__init__(program, seat)
        pointers = pointers or Pointers({}, set(), set())
        self._pointers, self._tidy, self._offered = pointers, tidy, pointers.choices
        self._unseen = program.model.bookkeeping if tidy else set()
        displays, is_over = program.model.displays if work_out else [], cells[Cell.STATUS] == Status.OVER
        self.shown = Shown(displays, work_out or (lambda *_: NOTHING), self._single, seat, is_over, self._could_know)
        seats = [] if seat is None or not displays else [seat] if seat else range(1, program.model.seats + 1)
        self._sights = [Sight(program, cells, each) for each in seats]
        self._cells, self._code, self._plan = cells, program.code, program.plan
        hosted = [part for part in self._plan.plans if per_of(part) == Per.PIECE]
        self._parts = {
            kind: [p for p in hosted if p.per and p.per.key == kind.type] for kind in program.model.every(Kind)
        }

    def _could_know(self, formula: Routine, keys: Sequence[Key], holder: int) -> bool:
        secrets = self.program.knowledge.secrets_in(formula, keys) if self._sights else ()
        return all(sight.knows(secret, holder) for secret in secrets for sight in self._sights)

    def heading(self, part: Zone | Track, key: int) -> Data:
        per = per_of(part)
        keys = [plain(self.program, key, part.per.key)] if part.per and per == Per.INDEX else []
        if part.family and not part.holder:
            keys.insert(0, self.program.model.second_key(part))
        return {
            "name": part.name,
            "label": self.on_piece(part) if per == Per.PIECE else self.part(part, key),
            "seat": key if per == Per.PLAYER else part.holder or None,
            "key": keys if keys[1:] else next(iter(keys), None),
        }

    def sees(self, track: Track, key: int) -> bool:
        viewers = tracks.track_viewers(self._code, self._cells, self._plan.plans[track], key)
        return self.among(viewers) and track not in self._unseen

    def track(self, track: Track, key: int) -> Any:
        return self._single(self._cells[self._plan.address(track, key)], track.type)

    def _single(self, item: int, of: Type) -> Any:
        value = sight(self.program, self._cells, item, of)
        return self.value(value) if isinstance(value, SeenPiece | SeenZone | Seat) else value

    def zone(self, zone: Zone, key: int) -> Data:
        address = self._plan.address(zone, key)
        inside = members(self._cells, self._cells[address + layout.Zone.GROUP])
        pieces = [self._piece(piece, zone) for piece in inside]
        if self._offered:
            self._point(inside, pieces)
        if zone.visibility == "private" and not self.among(zones.viewers(self._code, self._cells, address)):
            # Their real order would tell when each one arrived.
            pieces.sort(key=lambda piece: (piece["name"] is None, piece["name"] or "", json.dumps(piece)))
        holder = zones.holder_of(self._code, self._cells, address)
        extras = {"shown": self.shown.of_zone(zone, key, holder), "choices": self._offered.get(address)}
        found = {**self.heading(zone, key), "visibility": zone.visibility, "size": len(inside), "pieces": pieces}
        return found | {name: value for name, value in extras.items() if value}

    def _point(self, inside: list[int], pieces: list[Data]) -> None:
        """Copies are offered once, so a known piece stands for the first that looks the same and is on offer."""
        looks = [
            json.dumps(shown | {"about": 0}, sort_keys=True) if shown["name"] else piece
            for piece, shown in zip(inside, pieces, strict=True)
        ]
        firsts: dict[str | int, list[int] | None] = {}
        for piece, look in zip(inside, looks, strict=True):
            firsts[look] = firsts.get(look) or self._offered.get(piece)
        for piece, look, shown in zip(inside, looks, pieces, strict=True):
            if choices := self._offered.get(piece) or firsts[look]:
                shown["choices"] = choices

    def _piece(self, piece: int, zone: Zone) -> Data:
        cells, row = self._cells, self.program.rows[self._cells[piece + Piece.ROW]]
        known = self.among(cells[piece + Piece.KNOWN])
        shown: Data = {"name": row.name if known else None}
        if cells[piece + Piece.FACE_DOWN]:
            shown["face_down"] = True
        revealed_alone = {
            name: self.program.model.plain(field.column.values[row.index], field.type)
            for name, field in row.kind.fields.items()
            if field.revealed_alone and not known and self.among(cells[piece + self._plan.places[field]])
        }
        # A counter on a card that lies in a row is there to see. In a hand or a deck it would give the card away.
        parts = self._parts[row.kind] if known or zone.visibility not in ("private", "hidden") else []
        marks = {self.on_piece(p): self.track(p, piece) for p in parts if isinstance(p, Track) and self.sees(p, piece)}
        attached = [self.zone(part, piece) for part in parts if isinstance(part, Zone)]
        extras = {
            "fields": revealed_alone,
            "tracks": marks,
            "zones": [each for each in attached if each["size"] or "choices" in each],
        }
        holder = zones.holder_of(self._code, cells, cells[piece + Piece.ZONE])
        figures = self.shown.of_piece(row.kind, piece, holder) if known else []
        extras["shown"] = [each for each in figures if not (self._tidy and self._is_printed(row, each))]
        if self._tidy:
            extras |= self._marks(piece, row, zone, holder if known else NOTHING)
        return shown | {name: value for name, value in extras.items() if value}

    def _is_printed(self, row: Row, shown: Data) -> bool:
        field = row.kind.fields.get(shown["label"])
        return field is not None and field.form == "value" and field.column.values[row.index] == shown["value"]

    def _marks(self, piece: int, row: Row, zone: Zone, holder: int) -> Data:
        """`holder` is NOTHING for a piece that this seat does not know."""
        cells, is_partners = self._cells, zone.visibility == "others" and holder != NOTHING
        fields = (field for field in row.kind.fields.values() if field.revealed_alone and is_partners)
        is_in_sight = self.among(cells[piece + Piece.KNOWN]) and zone.visibility not in ("hidden", "top only")
        return {
            "told": [field.name for field in fields if cells[piece + self._plan.places[field]] >> holder & 1],
            "picked": piece in self._pointers.picked,
            "about": piece in self._pointers.about
            and is_in_sight
            and (zone.visibility == "public" or holder == self.seat),
        }
