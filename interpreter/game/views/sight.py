"""Whether a seat now knows what some answer depends on. It goes only by what that seat's own view shows."""

from collections.abc import Iterator

from interpreter.engine.compiler.program import Program
from interpreter.engine.machine.instructions import tracks
from interpreter.engine.machine.state import events, layout, zones
from interpreter.engine.machine.state.accessors import has_seat, is_piece, zone_of
from interpreter.engine.machine.state.layout import NOTHING, Cell, Code, Piece
from interpreter.engine.machine.subset import Cells
from interpreter.game.views.inspection import members
from interpreter.language.flow.knowledge import HOLDER
from interpreter.language.flow.values import Secret
from interpreter.language.model.declarations import Field, Row, Track, Zone


class Sight:
    def __init__(self, program: Program, cells: Cells, seat: int) -> None:
        self._program, self._code, self._cells, self._seat = program, program.code, cells, seat
        self._known: dict[Secret, bool] = {}

    def knows(self, secret: Secret, holder: int) -> bool:
        """`holder` is that of the piece which the answer is about, if any."""
        secret = secret._replace(key=holder) if secret.key is HOLDER else secret
        if secret not in self._known:
            is_idle = secret.carrier is not None and not self._sees_in_play(secret.carrier)
            is_sure = is_idle or self._program.knowledge.always_knows(self._seat, secret)
            self._known[secret] = is_sure or self._sees(secret)
        return self._known[secret]

    def _sees(self, secret: Secret) -> bool:
        if isinstance(secret.of, Zone):
            return all(self._sees_into(secret, secret.of, key) for key in self._keys(secret.of, secret))
        return isinstance(secret.of, Track) and all(
            self._sees_track(secret.of, x) for x in self._keys(secret.of, secret)
        )

    def _pieces(self) -> Iterator[int]:
        code, cells = self._code, self._cells
        records = range(code[Code.PIECES], cells[Cell.PIECES_END], code[Code.PIECE_SIZE])
        return (piece for piece in records if is_piece(code, cells, piece))

    def _keys(self, part: Zone | Track, secret: Secret) -> list[int]:
        """All that the secret may be about."""
        wanted = secret.key if isinstance(secret.key, int) and part.per else None
        if part.per and part.per.key.form == "piece":
            holders = {x: zones.holder_of(self._code, self._cells, zone_of(self._cells, x)) for x in self._pieces()}
            return [piece for piece, holder in holders.items() if wanted in (None, part.holder or holder)]
        return [key for key in part.keys if wanted in (None, key)]

    def _sees_into(self, secret: Secret, zone: Zone, key: int) -> bool:
        cells, address = self._cells, self._program.plan.address(zone, key)
        pieces = members(cells, cells[address + layout.Zone.GROUP])
        told = [
            at
            for part, at in self._program.plan.places.items()
            if isinstance(part, Field) and part.column is secret.column
        ]
        if not all(any(has_seat(cells[piece + mask], self._seat) for mask in (Piece.KNOWN, *told)) for piece in pieces):
            return False
        hides_order = zone.visibility == "private" and zones.holder_of(self._code, cells, address) != self._seat
        rows = {cells[piece + Piece.ROW] for piece in pieces}
        looks = {secret.column.values.get(row) for row in rows} if secret.column else rows
        return not hides_order or bool(secret.among) or len(looks) < 2

    def _sees_track(self, track: Track, key: int) -> bool:
        code, cells, plan = self._code, self._cells, self._program.plan
        held = cells[plan.address(track, key)] if track.type.form == "piece" else NOTHING
        is_told = held < 0 or has_seat(events.identifiers(code, cells, held), self._seat)
        return is_told and has_seat(tracks.track_viewers(code, cells, plan.plans[track], key), self._seat)

    def _sees_in_play(self, row: Row) -> bool:
        cells, plans = self._cells, {self._program.plan.plans[zone] for zone in row.active.zones} if row.active else ()
        copies = (x for x in self._pieces() if cells[x + Piece.ROW] == row.index and not cells[x + Piece.FACE_DOWN])
        return any(
            has_seat(cells[piece + Piece.KNOWN], self._seat)
            and cells[zone_of(cells, piece) + layout.Zone.PLAN] in plans
            for piece in copies
        )
