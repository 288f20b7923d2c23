"""What creating, moving, shuffling and revealing pieces does to what players know."""

from __future__ import annotations

from typing import TYPE_CHECKING

from interpreter.language.flow import frames
from interpreter.language.flow.expressions import contents, value
from interpreter.language.flow.values import NONE, PLAIN, Cause, Place, Places, Secret, Table, Value, are_known
from interpreter.language.model import nodes
from interpreter.language.model.declarations import Zone
from interpreter.language.model.nodes import Const, Local, Operator

if TYPE_CHECKING:
    from interpreter.language.flow.frames import Frame

Travel = nodes.Create | nodes.Move | nodes.Draw


def travel(frame: Frame, line: Travel) -> None:
    traffic, findings, target = frame.reading.traffic, frame.reading.findings, value(frame, line.zone)
    moved, reach = _moved(frame, line), frame.reach | frame.guard
    is_down = line.face_down or any(each.of in traffic.face_down for each in moved.faces)
    traffic.face_down |= {zone for zone in target.zones if is_down and zone.visibility in ("public", "top only")}
    traffic.buried |= set() if _is_one(line) else target.zones
    for origin in moved.places:
        for place in target.places:
            traffic.link(origin, place)
    frame.table = frame.table.with_new_pieces(target.zones)
    faces = contents(frame, target.places).faces if is_down or not target.lies_in_a_row else NONE
    if isinstance(line, nodes.Create) and faces and (secrets := moved.secrets | reach):
        findings.store(secrets)
        traffic.stocked_in_secret |= target.zones
    findings.covert |= {line} if reach else set()
    _follow(frame, moved.zones, target.places)
    # What leaves a pile just after a shuffle is dealt face down.
    is_hidden = line.face_down or not target.lies_in_a_row
    dealt = frozenset(zone for zone in moved.zones & frame.table.mixed if is_hidden and zone.visibility == "public")
    if dealt:
        traffic.lost_in |= target.zones
        traffic.dealt_from |= dealt
        frame.go_through(frames.Effects(shuffled=dealt))
    frame.table = frame.table._replace(stacked=frame.table.stacked | _stacked(frame, line, moved, target))
    if not isinstance(line, nodes.Move):
        frame.locals |= {line.arrivals: Value(NONE, target.places, faces)} if line.arrivals else {}
    elif local := nodes.local_in(line.pieces):
        # All saw where it went, and can point to it there, unless that is in a hand.
        in_hand = any(zone.visibility == "private" for zone in target.zones)
        is_known = not (moved.faces or in_hand or dealt)
        frame.locals[local] = Value(moved.secrets if in_hand else NONE, target.places, NONE if is_known else faces)
    if isinstance(line, nodes.Move) and line.shuffled:
        shuffle(frame, target.zones)
        layered = frozenset(zone for zone in target.zones if zone.visibility == "hidden")
        frame.table = frame.table._replace(stacked=frame.table.stacked | layered)


def _moved(frame: Frame, line: Travel) -> Value:
    if isinstance(line, nodes.Move):
        return value(frame, line.pieces)
    count = value(frame, line.count)
    if isinstance(line, nodes.Create):
        faces = value(frame, line.like).faces if line.like else NONE
        return Value(value(frame, line.deck).secrets | count.secrets, faces=faces)
    origin, findings = value(frame, line.origin), frame.reading.findings
    findings.taken_by_place |= origin.zones
    for zone, key in origin.places:
        if zone.refill:
            findings.shuffles = True
            frame.reading.traffic.link(Place(zone.refill, key if zone.refill.per else None), Place(zone, key))
            frame.table = frame.table.with_new_pieces(frozenset([zone]))
    return contents(frame, origin.places)


def _is_one(line: Travel) -> bool:
    if isinstance(line, nodes.Move):
        return nodes.is_apply(line.pieces, Operator.SINGLE)
    return isinstance(line, nodes.Draw) and isinstance(line.count, Const) and line.count.value == 1


def _follow(frame: Frame, origins: frozenset[Zone], targets: Places) -> None:
    """Any piece there that a local or a track names may be among those that move."""
    tracks = frame.reading.traffic.tracks
    for local, held in frame.locals.items():
        if local.type.holds_pieces and held.zones & origins:
            frame.locals[local] = held._replace(places=held.places | targets)
    for track, held in tracks.items():
        if track.type.form == "piece" and held.zones & origins:
            tracks[track] = held._replace(places=held.places.union(Place(place.zone) for place in targets))


def _stacked(frame: Frame, line: Travel, moved: Value, target: Value) -> frozenset[Zone]:
    """The hidden zones whose order it tells something of: that of a list, of a sort, or of a pile laid on a pile."""
    hidden = frozenset(zone for zone in target.zones if zone.visibility == "hidden")
    if isinstance(line, nodes.Create):
        is_fixed = not isinstance(line.deck, Const) or len(line.deck.value.rows) > 1
        return hidden if is_fixed else frozenset()
    if not isinstance(line, nodes.Move) or not all(zone.visibility == "hidden" for zone in moved.zones):
        return frozenset()
    is_sorted = isinstance(line.pieces, nodes.Aggregate) and line.pieces.operator == "sorted"
    is_by_face = (is_sorted or moved.zones == target.zones) and not are_known(moved.secrets, None)
    is_a_layer = nodes.is_apply(line.pieces, Operator.CONTENTS) and moved.zones & (
        frame.table.mixed | frame.table.stacked
    )
    is_picked = any(each.cause is Cause.PICK for each in moved.secrets)
    return hidden if (is_by_face and not is_picked) or is_a_layer else frozenset()


def shuffle(frame: Frame, zones: frozenset[Zone]) -> None:
    traffic = frame.reading.traffic
    lost_in = frozenset(filter(traffic.conceals, zones))
    traffic.lost_in |= lost_in
    frame.reading.findings.shuffles = True
    shown, mixed, stacked = frame.table.with_new_pieces(zones)
    frame.table = Table(shown, mixed | zones, stacked - zones)
    frame.go_through(frames.Effects(shuffled=lost_in))


def reveal(frame: Frame, pieces: Value, local: Local | None) -> None:
    """To everyone."""
    if local:
        frame.show(local)
    elif not pieces.secrets:
        frame.table = frame.table._replace(shown=frame.table.shown | pieces.whole)
        for other, held in frame.locals.items():
            faces = frozenset(each for each in held.faces if not _is_among(each, pieces.whole))
            frame.locals[other] = held._replace(faces=faces) if held != PLAIN else held


def _is_among(face: Secret, places: Places) -> bool:
    return face[:2] in places or (face.of, None) in places
