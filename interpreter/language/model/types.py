"""The types of values."""

from __future__ import annotations

from typing import Literal, NamedTuple

Form = Literal["number", "flag", "text", "player", "value", "piece", "zone", "deck", "group", "nothing", "unknown"]


class Type(NamedTuple):
    form: Form
    name: str = ""  # the `values` of a value; the kind of a piece, zone or deck
    of: Type | None = None

    @property
    def member(self) -> Type:
        return self.of or UNKNOWN

    @property
    def is_group(self) -> bool:
        return self.form == "group"

    @property
    def is_nested(self) -> bool:
        return self.is_group and self.member.is_group

    @property
    def holds_pieces(self) -> bool:
        return self.member.holds_pieces if self.is_group else self.form == "piece"

    @property
    def is_unknown(self) -> bool:
        return self.form == "unknown" or (self.of is not None and self.of.is_unknown)

    @property
    def is_ordered(self) -> bool:
        return self.form in ("number", "value", "unknown")

    @property
    def spelling(self) -> str:
        if self.form in ("value", "piece"):
            return self.name
        if self.of is not None:
            return "group" if self.of.form == "nothing" else f"group of {self.of.spelling}"
        return f"{self.form} of {self.name}" if self.name else self.form

    def __str__(self) -> str:
        plain = {"flag": "yes or no", "text": "text", "nothing": "nothing", "unknown": "a value"}
        return plain.get(self.form) or f"{'an' if self.spelling[0] in 'AEIOaeio' else 'a'} {self.spelling}"


NUMBER = Type("number")
FLAG = Type("flag")
TEXT = Type("text")
PLAYER = Type("player")
NOTHING = Type("nothing")
UNKNOWN = Type("unknown")  # of something whose error has been reported; it fits everywhere


def group_of(member: Type) -> Type:
    return Type("group", of=member)


def as_group(given: Type) -> Type | None:
    """The group that a value of this type stands for where one is needed."""
    if given.form == "zone" or (given.form == "deck" and given.name):
        return group_of(Type("piece", given.name))
    if given.form in ("unknown", "nothing"):
        return group_of(given)
    return given if given.is_group else None


def common(a: Type, b: Type) -> Type | None:
    """The type that both can be taken as."""
    if a == b or b.form == "unknown":
        return a
    if a.form in ("unknown", "nothing"):
        return b
    if b.form == "nothing":
        return a
    if a.form == b.form == "deck":
        return Type("deck")
    a_group, b_group = as_group(a), as_group(b)
    if a_group is None or b_group is None:
        return None
    members = (a_group.member, b_group.member)
    if members[0] == members[1] or members[1].form in ("unknown", "nothing"):
        return a_group
    return b_group if members[0].form in ("unknown", "nothing") else None
