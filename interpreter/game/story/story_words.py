"""The sentences of the story. Verbs are guessed from how zones are seen and what they are called, for any rule file."""

import re
from collections import Counter
from typing import Any, NamedTuple

from interpreter.game.story.log_reader import Namer, SeenOffer, SeenPiece, SeenZone, seats_in, tuple_label
from interpreter.language.model.declarations import Field, Track, Zone
from interpreter.support.english import a, listed, plural
from interpreter.support.verbs import third_person

PICKS = "Chance picks "

_MOST_NAMED = 8
_DISCARDS = re.compile(r"discard|trash|grave|scrap|waste", re.IGNORECASE)
_SURFACES = re.compile(r"table|board|stack|pile|side|bench", re.IGNORECASE)
# There is no need to say where these are.
_PLAYED = re.compile(r"^(played|table|trick|stack|field|pile|board|play|in_play)$", re.IGNORECASE)


class Travel(NamedTuple):
    pieces: list[SeenPiece]
    origin: SeenZone | None  # None for new pieces
    target: SeenZone
    face_down: bool
    bottom: bool


class Sentence(NamedTuple):
    words: str
    doer: int = 0  # the player whom it begins with, if any
    verb: str = ""  # what that player does
    pieces: tuple[SeenPiece, ...] = ()  # those that it ends with

    @property
    def text(self) -> str:
        """A designer's own names keep their letter case."""
        first = self.words[0].upper() if re.match(r"(the|an?) ", self.words) else self.words[0]
        return f"{first}{self.words[1:]}" + "." * (self.words[-1] not in ".!?")


def does(doer: int, verb: str, rest: str = "") -> Sentence:
    return Sentence(f"Player {doer} {verb} {rest}".rstrip(), doer, verb)


def pieces_in(value: Any) -> list[SeenPiece]:
    return (
        [x for each in value for x in pieces_in(each)]
        if isinstance(value, list)
        else [value] * isinstance(value, SeenPiece)
    )


def _spaced(name: str) -> str:
    return name.replace("_", " ")


def _in(zone: SeenZone) -> str:
    return "on" if _SURFACES.search(zone.zone.name) else "in"


def first_of(seats: int) -> int:
    return min(seats_in(seats), default=0)


def holder_of(zone: SeenZone | None) -> int:
    is_own = zone and zone.zone.per and zone.zone.per.key.form == "player"
    return zone.key if zone and is_own and isinstance(zone.key, int) else 0


class Words(Namer):
    active = 0  # whose turn it is, or who chose last

    def name(self, piece: SeenPiece) -> str:
        """Empty if this seat cannot tell which it is."""
        return piece.row.name if self.among(piece.seats) else ""

    def piece(self, piece: SeenPiece) -> str:
        return self.name(piece) or a(_spaced(piece.row.kind.name.lower()))

    def located(self, piece: SeenPiece) -> str:
        return self.piece(piece) + (f" in {self.spot(*piece.zone)}" if piece.zone and not self.name(piece) else "")

    def counted(self, pieces: list[SeenPiece]) -> str:
        """In their order only if that is there for all to see."""
        is_open = all(each.zone and each.zone.zone.visibility == "public" for each in pieces)
        names, kind = Counter(map(self.name, pieces)), _spaced(pieces[0].row.kind.name.lower())
        unnamed = len(pieces) if len(names) > _MOST_NAMED else names[""]
        rest = [f"{unnamed} {plural(kind)}" if unnamed > 1 else a(kind)] * bool(unnamed)
        named = [
            f"{count} × " * (count > 1) + name
            for name, count in (names.items() if is_open else sorted(names.items()))
            if name
        ]
        return listed(rest if unnamed == len(pieces) else named + rest)

    def spot(self, part: Zone | Track, key: int | SeenPiece, doer: int = 0) -> str:
        own = _spaced(self.on_piece(part))
        if isinstance(key, SeenPiece):
            return f"{own} at {self.piece(key)}" if part.holder else f"{self.piece(key)}'s {own}"
        if part.per and part.per.key.form == "player":
            return f"their {own}" if key == doer else f"Player {key}'s {own}"
        return "the " * (part.per is None) + _spaced(self.part(part, key))

    def deed(self, chooser: int, offer: SeenOffer, is_secret: bool) -> Sentence:
        entry, value, secretly = offer.entry, offer.value, "secretly " * is_secret
        if entry.parts:
            thing = tuple_label([word for word, _ in entry.parts], [self._thing(each) for each in value])
        else:
            thing = self._thing(value) if entry.type else ""
        if isinstance(value, SeenPiece) and self.name(value) and holder_of(value.zone) not in (0, chooser):
            thing = f"Player {holder_of(value.zone)}'s {thing}"
        source = f", with {self.piece(offer.source)}" if offer.source else ""
        if verb := third_person(entry.label):
            return does(chooser, secretly + verb, thing + source) if thing else does(chooser, secretly + verb + source)
        if entry.label:
            return does(chooser, f"{secretly}chooses", f"“{f'{entry.label} {thing}'.rstrip()}”{source}")
        kinds = {"card", value.row.kind.name.lower()} if isinstance(value, SeenPiece) else set()
        has_role = entry.type and len(entry.name) > 2 and entry.name.lower().removesuffix("s") not in kinds
        role = f" as {'one of ' * bool(kinds and entry.name.endswith('s'))}the {_spaced(entry.name)}"
        is_told = has_role and entry.type and entry.type.form != "value"
        return does(chooser, f"{secretly}chooses", thing + role * bool(is_told))

    def _thing(self, value: Any) -> str:
        if isinstance(value, list):
            return self.counted(value) if pieces_in(value) else listed(list(map(self._thing, value))) or "none"
        if isinstance(value, SeenZone):
            return self.spot(*value)
        is_name = isinstance(value, str) and value in self.program.model.names
        return _spaced(value) if is_name else self.value(value)

    def by_chance(self, offer: SeenOffer) -> str:
        entry, thing = offer.entry, self._thing(offer.value) if offer.entry.type else offer.entry.label
        if entry.type and entry.type.form == "number":
            return f"the {_spaced(entry.name) if len(entry.name) > 2 else 'roll'} comes up {thing}"
        is_role = entry.type is not None and entry.type.form != "piece" and len(entry.name) > 2
        if is_role:  # the log does not say whether there was more than one to pick from
            return f"the {_spaced(entry.name)} is {thing}"
        return f"{PICKS}{thing or self.label(offer, False)}"

    def shuffling(self, zone: SeenZone, is_whole: bool) -> Sentence:
        holder, what = holder_of(zone), "what was just put in " * (not is_whole)
        if holder:
            return does(holder, "shuffles", what + self.spot(*zone, holder))
        return Sentence(f"{what}{self.spot(*zone)} is shuffled")

    def travelling(self, travel: Travel, chooser: int | None) -> Sentence:
        """`chooser` is the player who picked these very pieces, if one did. Only such a player plays them."""
        pieces, origin, target, face_down, bottom = travel
        things, giver, taker = self.counted(pieces), holder_of(origin), holder_of(target)
        seen, lands, down = origin.zone.visibility if origin else "", target.zone.visibility, " face down" * face_down
        is_in_hand = lands in ("private", "others")
        if taker and is_in_hand and seen == "hidden" and giver in (0, taker):
            return does(taker, "draws", things)
        if giver and seen in ("private", "others") and chooser in (None, giver):
            if _DISCARDS.search(target.zone.name) and taker in (0, giver):
                return does(giver, "discards", things + down)
            if taker not in (0, giver) and is_in_hand:
                return does(giver, "passes", f"{things} to Player {taker}")
            is_open = lands in ("public", "top only") and not isinstance(target.key, SeenPiece)
            if chooser and is_open and taker in (0, giver) and _PLAYED.search(target.zone.name):
                return does(giver, "plays", things + down)
        if origin and chooser and chooser == taker != giver:
            return does(chooser, "takes", f"{things} from {self.spot(*origin)}")
        place = f"the bottom of {self.spot(*target, chooser or 0)}" if bottom else self.spot(*target, chooser or 0)
        if chooser:
            return does(chooser, "puts", f"{things}{down} {'at' if bottom else _in(target)} {place}")
        if origin is None:
            return Sentence(f"{things} {'are' if pieces[1:] else 'is'} put{down} {_in(target)} {place}")
        return Sentence(f"{things} {'go' if pieces[1:] else 'goes'}{down} from {self.spot(*origin)} to {place}")

    def revealing(self, pieces: list[SeenPiece], zone: SeenZone, seats: int, field: Field | None) -> Sentence:
        holder, things, viewers = holder_of(zone), self.counted(pieces), self.players(seats)
        where, s = self.spot(*zone, holder * (seats == 1 << holder)), "s" * (len(seats_in(seats)) == 1)
        if field:
            model, what = self.program.model, f"the {_spaced(field.name)}"
            if self.among(seats):
                values = {self._thing(model.plain(field.column.values[x.row.index], field.type)) for x in pieces}
                what += f" ({listed(sorted(values))})"
            which = listed([f"#{each.place}" for each in pieces]) if zone.zone.visibility == "others" else things
            return Sentence(f"{viewers} learn{s} {what} of {which} in {where}", first_of(seats))
        if len(seats_in(seats)) < self.program.model.seats:
            return Sentence(f"{viewers} look{s} at {things} in {where}", first_of(seats))
        if holder and zone.zone.visibility == "private":
            return does(holder, "reveals", things)
        return Sentence(f"{things} {'are' if pieces[1:] else 'is'} turned up {_in(zone)} {self.spot(*zone)}")

    def changing(self, track: Track, key: int | SeenPiece, before: Any, value: Any) -> str:
        spot = self.spot(track, key)
        verb = "go" if spot.endswith("s") and not spot.endswith(("ss", "us")) else "goes"
        if type(before) is int and type(value) is int:
            return f"{spot} {verb} {'up' if value > before else 'down'} to {value}"
        return f"{spot} {'are' if verb == 'go' else 'is'} now {self._thing(value)}"
