"""Lettered choices and card faces, as lines of text."""

import unicodedata
from collections.abc import Iterator, Sequence
from string import ascii_lowercase

from interpreter.display.faces import Face

_WIDTH = 80
_LONGEST_COLUMN = 8


def letter(index: int) -> str:
    """a to z, then aa, ab and so on."""
    higher, last = divmod(index, len(ascii_lowercase))
    return (letter(higher - 1) if higher else "") + ascii_lowercase[last]


def menu_lines(labels: Sequence[str]) -> Iterator[str]:
    """A long menu of short labels is set in columns."""
    entries = [f"{letter(index):>3}) {label}" for index, label in enumerate(labels)]
    width = max(map(len, entries)) + 1
    columns = max(1, min(_WIDTH // width, -(-len(entries) // _LONGEST_COLUMN)))
    height = -(-len(entries) // columns)
    for row in range(height):
        yield "".join(entry.ljust(width) for entry in entries[row::height]).rstrip()


def chosen(typed: str, labels: Sequence[str]) -> int | None:
    """A letter or a label as it is shown wins over one in another letter case: "a" is the first choice, "A" an ace."""
    letters, folded = [letter(index) for index in range(len(labels))], [_folded(label) for label in labels]
    for wanted, among in ((typed, letters), (typed, labels), (_folded(typed), folded), (_folded(typed), letters)):
        if typed and among.count(wanted) == 1:
            return among.index(wanted)
    return None


def face_lines(face: Face) -> Iterator[str]:
    fields = ", ".join(f"{name} {value}" for name, value in face.fields.items())
    yield f"  {face.name}" + f" ({fields})" * bool(fields)
    yield from (f"      {line}" for line in (face.text or face.rules).splitlines())


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).casefold().replace("’", "'").split())
