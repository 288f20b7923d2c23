"""Finds the card that a name in a deck list stands for."""

import re
from collections.abc import Iterable
from functools import cached_property

from interpreter.language.sheets.boards import without_categories
from interpreter.language.sheets.cell_values import key

_NUMBER_IN_SET = r"(?:[A-Z0-9]{2,5}-|[A-Z]{0,4})\d{1,4}[a-z★†]?"
# What deck builders put after a name to say which printing it is.
_PRINTING = re.compile(
    rf"(?: \(\w{{2,6}}\) {_NUMBER_IN_SET}| [(\[](?=\d*[A-Z])[A-Z0-9]{{3,6}}[)\]]"
    rf"| (?:(?=\d*[A-Z])[A-Z0-9]{{2,6}}(?:-[A-Z]{{1,4}})?|(?<=Energy )Energy) {_NUMBER_IN_SET}(?: PH)?)?"
    r"(?: \*[A-Z]{1,4}\*){0,2}$"
)
_SET_BEFORE_CATEGORIES = re.compile(r" \([a-z0-9]{2,6}\)$")
_SET_BEFORE_NAME = re.compile(r"^\[\w{2,6}(?:#\w{1,6})?\] ")
_HALVES = re.compile(r" ?/{1,3} ?")


class CardNames:
    def __init__(self, names: Iterable[str]) -> None:
        self._exact = dict.fromkeys(names)
        self._by_key: dict[str, list[str]] = {}
        for name in self._exact:
            self._by_key.setdefault(key(name), []).append(name)

    def find(self, written: str) -> str | None:
        """The very spelling, or else the only one that differs from it in letter case and spacing alone."""
        alike = self._by_key.get(key(written), [])
        return written if written in self._exact else alike[0] if len(alike) == 1 else None

    def find_exported(self, written: str, *, with_set: bool) -> str | None:
        """Also with the halves of a split card joined in another way, and perhaps with a set code after the name."""
        names = [written]
        # Where printings have names of their own, an unknown printing is not the plain card.
        if with_set and (plain := _without_printing(written)) != written and key(plain) not in self._printed:
            names.append(plain)
        if with_set and (short := _SET_BEFORE_NAME.sub("", without_categories(written))) != written:
            plain = _SET_BEFORE_CATEGORIES.sub("", _without_printing(short))
            names += [name for name in (short, plain) if key(name) not in self._with_more]
        for name in names:
            joined = self._split.get(_halves(name), []) if "/" in name else []
            if found := self.find(name) or (joined[0] if len(joined) == 1 else None):
                return found
        return None

    def starting_with_half(self, name: str) -> str | None:
        """A split card whose first half has this name."""
        return self._first_halves.get(key(name))

    @cached_property
    def _printed(self) -> set[str]:
        return {key(plain) for name in self._exact if (plain := _without_printing(name)) != name}

    @cached_property
    def _with_more(self) -> set[str]:
        """The names that some card has with a printing or with brackets after them."""
        return self._printed | {key(plain) for name in self._exact if (plain := without_categories(name)) != name}

    @cached_property
    def _split(self) -> dict[tuple[str, ...], list[str]]:
        found: dict[tuple[str, ...], list[str]] = {}
        for name in self._exact:
            if "/" in name:
                found.setdefault(_halves(name), []).append(name)
        return found

    @cached_property
    def _first_halves(self) -> dict[str, str]:
        return {halves[0]: names[0] for halves, names in self._split.items()}


def _without_printing(name: str) -> str:
    return _PRINTING.sub("", " ".join(name.split()), count=1)


def _halves(name: str) -> tuple[str, ...]:
    return tuple(map(key, _HALVES.split(name)))
