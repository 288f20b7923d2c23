"""How large cards are, and how many fit on a page. All lengths are in millimetres."""

import re
from typing import NamedTuple

from interpreter.diagnostics import UsageError, did_you_mean

INCH = 25.4
CARDS = {"poker": (63, 88), "bridge": (57, 89), "mini": (44, 63), "tarot": (70, 120), "square": (70, 70)}
PAPERS = {"a4": (210, 297), "letter": (215.9, 279.4)}

_SHORTEST, _LONGEST, _MOST_BLEED = 40, 180, 10
_MARGIN = 5  # that a home printer cannot reach
_NUMBER, _UNIT = r"([0-9]+(?:\.[0-9]*)?|\.[0-9]+)", r"\s*(mm|in)?"


class Size(NamedTuple):
    width: float
    height: float
    bleed: float = 0


class Grid(NamedTuple):
    columns: int
    rows: int
    sideways: bool

    @property
    def places(self) -> int:
        return self.columns * self.rows


class Shop(NamedTuple):
    name: str
    bleed: float  # in inches, as are its cards
    cards: dict[str, tuple[float, float]]


_IN_INCHES = {
    "poker": (2.5, 3.5),
    "bridge": (2.25, 3.5),
    "mini": (1.75, 2.5),
    "tarot": (2.75, 4.75),
    "square": (2.75, 2.75),
}
SHOPS = {
    "mpc": Shop("MakePlayingCards", 0.12, _IN_INCHES | {"poker": (2.48, 3.46)}),
    "tgc": Shop("The Game Crafter", 0.125, _IN_INCHES),
}


def shop(text: str) -> Shop:
    """By its initials or its name, however that is spaced."""
    typed = re.sub(r"^the|com$", "", re.sub(r"[\W_]+", "", text.lower()))
    for initials, each in SHOPS.items():
        if typed in (initials, each.name.lower().replace(" ", "").removeprefix("the")):
            return each
    known = " or ".join(f"{initials} ({each.name})" for initials, each in SHOPS.items())
    raise UsageError(f'--shop takes {known}, not "{text}"; for another shop, give its --size and --bleed')


def at_shop(shop: Shop, text: str) -> Size:
    inches = shop.cards.get(text.strip().lower())
    width, height = (inches[0] * INCH, inches[1] * INCH) if inches else card_size(text)
    return Size(width, height, shop.bleed * INCH)


def card_size(text: str) -> tuple[float, float]:
    typed = text.strip().lower()
    if typed in CARDS:
        return CARDS[typed]
    found = re.fullmatch(rf"{_NUMBER}\s*[x×]\s*{_NUMBER}{_UNIT}", typed)
    if not found:
        message = f'--size takes {", ".join(CARDS)}, or a width and height such as 59x86 or 2.5x3.5in, not "{text}"'
        raise UsageError("; ".join(filter(None, [message, did_you_mean(typed, CARDS)])))
    width, height = _length(found[1], found[3]), _length(found[2], found[3])
    if not _SHORTEST <= min(width, height) <= max(width, height) <= _LONGEST:
        raise UsageError(
            f"--size {text} is {width:g} by {height:g} mm, and each side must be from {_SHORTEST} to {_LONGEST} mm;"
            ' for inches, add "in", as in 2.5x3.5in'
        )
    return width, height


def bleed(text: str) -> float:
    found = re.fullmatch(_NUMBER + _UNIT, text.strip().lower())
    length = _length(found[1], found[2]) if found else -1
    # Under half a millimetre is of no use, so inches were meant.
    if length != 0 and not 0.5 <= length <= _MOST_BLEED:
        raise UsageError(f'--bleed takes 0, or 0.5 to {_MOST_BLEED} mm, as in 3 or 0.125in, not "{text}"')
    return length


def grid(size: Size, paper: str) -> Grid:
    """Cards lie sideways only if more fit that way."""
    across, down = (side - 2 * _MARGIN for side in PAPERS[paper])
    width, height = size.width + 2 * size.bleed, size.height + 2 * size.bleed
    upright = Grid(int(across // width), int(down // height), False)
    sideways = Grid(int(across // height), int(down // width), True)
    return sideways if sideways.places > upright.places else upright


def _length(number: str, unit: str | None) -> float:
    return float(number) * (INCH if unit == "in" else 1)
