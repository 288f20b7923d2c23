"""Decides where each track and zone lives in the state, and what an empty table and a new piece hold."""

from collections.abc import Sequence

from interpreter.engine.compiler.layout.coverage_sites import Site
from interpreter.engine.compiler.layout.image import EntryLabel, Image, shape_of, stream_key
from interpreter.engine.machine.state import layout
from interpreter.engine.machine.state.layout import EMPTY, NOTHING, Cell, Code, Per, Piece, Seen, ZonePlan
from interpreter.language.flow.copies import Fate
from interpreter.language.model.declarations import Deck, Field, Hook, Kind, Option, Routine, Track, Zone
from interpreter.language.model.nodes import Column, Unseated
from interpreter.language.model.types import Type

_FIRST_PLACES = {"number": 0, "value": 1}  # what is added to a key to give a row or column


def per_of(part: Zone | Track) -> int:
    return {"player": Per.PLAYER, "piece": Per.PIECE}.get(part.per.key.form, Per.INDEX) if part.per else Per.GAME


def _counted_with(hook: Hook) -> tuple[Routine, str]:
    """A formula has one count for all its hooks, so that one test tells whether it is as written."""
    return hook.target, "" if hook.target.form == "formula" else hook.when


def _in_grid(zone: Zone, count: int) -> list[int]:
    """From `ZonePlan.ROW` on. Numbers count as themselves, and named values from 1."""
    keys = zone.per, zone.family and zone.family.per
    own, second = (_FIRST_PLACES.get(per.key.form) if per else None for per in keys)
    if second is None:
        return [NOTHING, NOTHING, 0, 0, 0] if own is None else [1, own, 1, 0, 0]
    step, members = count * layout.Zone.SIZE, zone.namesakes
    place = [1, zone.second + second, 0] if own is None else [zone.second + second, own, 1]
    return [*place, -step * (zone is not members[0]), step * (zone is not members[-1])]


class Plan:
    def __init__(self, image: Image, sites: Sequence[Site] = ()) -> None:
        model = image.model
        self._image = image
        self.kinds = {kind.name: index for index, kind in enumerate(model.every(Kind))}
        self.with_copies = {row.kind.type for deck in model.every(Deck) for row, count in deck.rows if count > 1}
        self.fixed = [0] * Cell.HEADER_SIZE
        self._piece = [0] * Piece.EXTRA
        # The address of the first of them; or the offset in a piece.
        self.places: dict[Zone | Track | Field, int] = {}
        self.plans: dict[Zone | Track, int] = {}
        self.counters = {name: Cell.HEADER_SIZE + index for index, name in enumerate(sorted(model.chance_names))}
        self.fixed += [0] * len(self.counters)
        self.marks = {site: len(self.fixed) + index for index, site in enumerate(sites)}
        self.fixed += [0] * len(self.marks)
        self.seated_decks = len(self.fixed)  # by seat, if an option leaves them to the state
        self.fixed += [0] * model.seats * any(isinstance(each.value, Unseated) for each in model.every(Option))
        self.lasting_rows = {lasting: len(model.rows) + index for index, lasting in enumerate(model.lastings)}
        counted = dict.fromkeys(_counted_with(hook) for hook in model.hooks if hook.is_carried)
        self._live_counts = {key: len(self.fixed) + index for index, key in enumerate(counted)}
        self.fixed += [0] * len(counted)
        header = image.words
        for track in model.every(Track):
            self._add_track(track)
        header[Code.FIELD_MASKS] = len(self._piece)
        for field in [field for kind in model.every(Kind) for field in kind.fields.values() if field.revealed_alone]:
            self.places[field] = len(self._piece)
            self._piece.append(0)
        header[Code.ZONES], header[Code.HOSTED] = len(self.fixed), len(self._piece)
        for zone in model.every(Zone):
            self.add_zone(zone)
        header[Code.PIECES], header[Code.HOSTED_END] = len(self.fixed), len(self._piece)
        self._link_refills()
        self._describe_pieces()
        header[Code.SEATS], header[Code.ALL_SEATS] = model.seats, (1 << model.seats + 1) - 2
        header[Code.SHUFFLE_ENTRY] = image.entry(EntryLabel("", Type("piece")), Fate.SHUFFLED)

    def address(self, part: Zone | Track, key: int) -> int:
        if per_of(part) == Per.PIECE:
            return key + self.places[part]
        return self.places[part] + (key - part.keys.start) * (layout.Zone.SIZE if isinstance(part, Zone) else 1)

    def live_count(self, hook: Hook) -> int:
        """The address of how many pieces and effects now have a hook of its sort, on its routine."""
        return self._live_counts[_counted_with(hook)]

    def row_of(self, hook: Hook) -> int:
        if hook.lasting:
            return self.lasting_rows[hook.lasting]
        assert hook.row
        return hook.row.index

    def _cells_for(self, part: Zone | Track) -> tuple[list[int], range]:
        cells, keys = (self._piece, range(1)) if per_of(part) == Per.PIECE else (self.fixed, part.keys)
        self.places[part] = len(cells)
        return cells, keys

    def _add_track(self, track: Track) -> None:
        cells, keys = self._cells_for(track)
        cells += [self._image.encode(track.start)] * len(keys)
        self.plans[track] = self._image.track_plan(shape_of(track.type), per_of(track), track.private, track)

    def add_zone(self, zone: Zone) -> None:
        cells, keys = self._cells_for(zone)
        kind, stream = self.kinds[zone.type.name], stream_key(zone.name)
        if zone.family and not zone.holder:
            stream = stream_key(f"{zone.name} {self._image.model.second_key(zone)}")
        seen = getattr(Seen, zone.visibility.upper().replace(" ", "_"))
        words = [seen, per_of(zone), kind, stream, NOTHING, 0, len(cells), len(keys), layout.Ordering.UNREAD, 0]
        plan = self.plans[zone] = self._image.place([*words, zone.holder, *_in_grid(zone, len(keys))], zone)
        for key in keys:
            cells += [EMPTY, plan, key] + [0] * (layout.Zone.SIZE - layout.Zone.DRAWS)

    def _link_refills(self) -> None:
        for zone in self._image.model.every(Zone):
            if zone.refill:
                shared, words, plan = zone.refill.per is None, self._image.words, self.plans[zone]
                words[plan + ZonePlan.REFILL] = self.places[zone.refill] - (0 if shared else self.places[zone])
                words[plan + ZonePlan.REFILL_SHARED] = int(shared)

    def _describe_pieces(self) -> None:
        image, header, model = self._image, self._image.words, self._image.model
        kept = max((len(lasting.kept) for lasting in model.lastings), default=0)
        self._piece += [0] * (Piece.EXTRA + kept - len(self._piece))
        tracks = [track for track in model.every(Track) if per_of(track) == Per.PIECE]
        rows = model.rows.values()
        active = {row.index: tuple(self.plans[zone] for zone in row.active.zones) for row in rows if row.active}
        active |= {row: tuple(map(self.plans.__getitem__, each.zones)) for each, row in self.lasting_rows.items()}
        leaving = [(self.places[each], image.group(map(self.plans.__getitem__, each.leaving))) for each in tracks]
        header[Code.LEAVING_RESETS] = image.group(word for pair in leaving if pair[1] for word in pair)
        header[Code.WATCHES_LEAVING] = int(bool(header[Code.LEAVING_RESETS]) or any(x.zones for x in model.lastings))
        header[Code.HOOKS_BY_HOLDER] = int(model.hooks_go_by_holder)
        header[Code.ONE_ORDERS_ALL] = int(model.one_orders_all)
        header[Code.PIECE_SIZE], header[Code.ROWS] = len(self._piece), len(rows)
        header[Code.PIECE_TEMPLATE] = image.place(self._piece)
        header[Code.RESETS] = image.group(self.places[track] for track in tracks if track.resets)
        header[Code.REVEALED_FIELDS] = image.group(
            image.table(part.column) for part in self.places if isinstance(part, Field)
        )
        header[Code.PIECE_TRACKS] = image.group(self.plans[track] for track in tracks)
        header[Code.PRIVATE_PIECE_TRACKS] = int(any(track.private for track in tracks))
        holders = [track for track in model.every(Track) if track.private and track.type.form == "piece"]
        header[Code.PRIVATE_HOLDERS_ON_PIECES] = image.group(self.places[each] for each in holders if each in tracks)
        header[Code.PRIVATE_HOLDERS] = image.group(
            word
            for track in holders
            for key in track.keys
            for word in (self.address(track, key), key if per_of(track) == Per.PLAYER else 0)
        )
        header[Code.OWNERS_MATTER] = int(model.uses_owners or any(hook.row for hook in model.hooks))  # they order hooks
        first = {row.kind: row.index for row in sorted(rows, key=lambda row: -row.index)}
        header[Code.FIRST_OF_KIND] = image.table(Column({row.index: first[row.kind] for row in rows}))
        header[Code.ROW_KINDS] = image.table(Column({row.index: self.kinds[row.kind.name] for row in rows}))
        header[Code.ROW_ACTIVE] = image.table(Column(active))
        counts: dict[int, set[int]] = {}
        for hook in model.hooks:
            if hook.is_carried:
                counts.setdefault(self.row_of(hook), set()).add(self.live_count(hook))
        header[Code.ROW_COUNTS] = image.table(Column({row: sorted(each) for row, each in counts.items()}))
