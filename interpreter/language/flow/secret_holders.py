"""Finds the zones in which a secret may single out one piece. To offer just that copy apart would tell the secret."""

from collections.abc import Collection, Hashable, Iterable

from interpreter.language.flow.graphs import Marks
from interpreter.language.flow.piece_flow import Guard, PieceFlow, is_private
from interpreter.language.model.declarations import Routine, Track, Zone
from interpreter.language.model.nodes import Code, Const, Local, Read, ZoneOrTrack, children

_SECRET_CHOICE = 1  # the other bits are for zones and private tracks


class SecretHolders:
    def __init__(self, flow: PieceFlow, secret: Collection[Hashable], face_down: Collection[Zone]) -> None:
        """`secret` has the locals of choices that some seat cannot follow."""
        self._flow, self._secret, self._face_down = flow, secret, face_down
        self._bits: dict[Hashable, int] = {}

    def zones(self, holders: Iterable[Hashable]) -> list[Zone]:
        """The zones of each local or track for which a secret decides which of their pieces it holds."""
        origins = Marks(self._flow.feeding, lambda part: self._bit(part) if isinstance(part, Zone) else 0)
        secrets = Marks(self._depends_on, self._secret_in)
        zones_of = {holder: origins.of(holder) for holder in holders}
        zones = {part: bit for part, bit in self._bits.items() if isinstance(part, Zone)}
        outside_hands = sum(bit for zone, bit in zones.items() if zone.visibility != "private")
        marked = 0
        for holder, own in zones_of.items():
            if not own & ~marked:
                continue
            itself = self._bit(holder) if is_private(holder) else 0
            if (itself and own & outside_hands) or secrets.of(holder) & ~(own | itself):
                marked |= own
        return [zone for zone, bit in zones.items() if bit & marked]

    def _bit(self, part: Hashable) -> int:
        return self._bits.setdefault(part, 2 << len(self._bits))

    def _secret_in(self, part: Hashable) -> int:
        if isinstance(part, ZoneOrTrack) and part.second:
            return sum(self._secret_in(ZoneOrTrack(part.span, part.type, each, None)) for each in part.parts)
        named = named_by(part)
        if (isinstance(named, Zone) and named.visibility != "public") or named in self._face_down or is_private(named):
            return self._bit(named)
        return _SECRET_CHOICE * (part in self._secret or (isinstance(part, Guard) and part.is_secret))

    def _depends_on(self, part: Hashable) -> Iterable[Hashable]:
        if isinstance(part, Local | Track):
            return self._flow.definitions.get(part, ())
        if isinstance(part, Routine):
            return part.body
        if isinstance(part, Guard):
            return (*part.tests, part.outer) if part.outer else part.tests
        if isinstance(part, Read | Const):
            named = named_by(part)
            return (named,) if isinstance(named, Local | Routine) else ()
        return children(part) if isinstance(part, Code) else ()


def named_by(node: object) -> Hashable:
    """The local, zone, track or routine that this node itself names, if any."""
    if isinstance(node, Read):
        return node.local
    if isinstance(node, ZoneOrTrack):
        return node.of
    return node.value if isinstance(node, Const) and isinstance(node.value, Routine | Zone) else None
