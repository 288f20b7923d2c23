"""How pieces go from zone to zone, and so which zones a player can see into, or count."""

from collections import defaultdict

import attrs

from interpreter.language.flow.values import Key, Place, Places, Secret, Value
from interpreter.language.model.declarations import Track, Zone
from interpreter.language.model.nodes import Lasting


@attrs.define
class Traffic:
    """It only grows, as the rules are read again and again."""

    seats: int
    face_down: set[Zone] = attrs.Factory(set)  # the open zones that may hold such pieces
    dealt_from: set[Zone] = attrs.Factory(set)  # pieces may leave these unseen, just after a shuffle
    lost_in: set[Zone] = attrs.Factory(set)  # where players may lose track of a piece
    buried: set[Zone] = attrs.Factory(set)  # several pieces may arrive there at once
    stocked_in_secret: set[Zone] = attrs.Factory(set)
    # For each zone, the other end of each move to or from it; and whether that is the same player's.
    routes: dict[Zone, set[tuple[Zone, bool]]] = attrs.Factory(lambda: defaultdict(set))
    tracks: dict[Track, Value] = attrs.Factory(dict)  # those that name pieces or zones
    lastings: dict[Lasting, Value] = attrs.Factory(dict)  # all that each effect keeps

    def extent(self) -> object:
        """It changes whenever something is found that may bear on earlier lines."""
        return len(self.face_down), len(self.lost_in), dict(self.tracks), dict(self.lastings)

    def link(self, origin: Place, target: Place) -> None:
        is_same = origin.key is not None and origin.key == target.key and origin.zone.per == target.zone.per
        self.routes[origin.zone].add((target.zone, is_same))
        self.routes[target.zone].add((origin.zone, is_same))

    def conceals(self, zone: Zone) -> bool:
        return zone.visibility != "public" or zone in self.face_down

    def shows_top(self, zone: Zone) -> bool:
        return zone.visibility == "top only" and zone not in self.face_down

    def can_count(self, player: Key, secret: Secret) -> bool:
        """Every piece that came or went was seen at the other end, or is counted there."""
        zone = secret.of
        if not isinstance(zone, Zone) or not secret.among or zone in self.stocked_in_secret:
            return False
        ends = (Place(other, secret.key if is_same else None) for other, is_same in self.routes.get(zone, ()))
        return all(self._is_accounted_for(player, end, secret.among) for end in ends)

    def sees_all_arrive(self, player: Key, place: Place) -> bool:
        is_open = not self.conceals(place.zone) or (self.shows_top(place.zone) and place.zone not in self.buried)
        return is_open or Secret(*place).is_known_to(player)

    def _is_accounted_for(self, player: Key, place: Place, counted: Places) -> bool:
        if place in counted or Place(place.zone) in counted:
            return True
        if place.zone not in self.dealt_from and self.sees_all_arrive(player, place):
            return True
        is_any_players = place.key is None and place.zone.per is not None and place.zone.per.key.form == "player"
        each_seat = (Place(place.zone, seat) for seat in range(1, self.seats + 1))
        return is_any_players and all(self._is_accounted_for(player, each, counted) for each in each_seat)
