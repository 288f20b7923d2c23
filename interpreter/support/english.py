"""The little grammar that messages need."""

import re
from collections.abc import Sequence

_BEGINS_WITH_A_VOWEL = re.compile(r"(?!uni[cfoqtv]|use|ut[ie]|eu|one\b)[aeiou]|hour|hono|heir")  # by its sound


def a(noun: str) -> str:
    return f"{'an' if _BEGINS_WITH_A_VOWEL.match(noun) else 'a'} {noun}"


def plural(noun: str) -> str:
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return f"{noun[:-1]}ies"
    return "dice" if noun == "die" else f"{noun}{'es' if noun.endswith(('s', 'x', 'ch', 'sh')) else 's'}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else plural(noun)}"


def listed(names: Sequence[str], most: int | None = None, last: str = "and") -> str:
    """As in "A, B and C"; or, past `most` of them, "A, B and 3 more"."""
    shown = [*names[:most], f"{len(names) - most:,} more"] if most and len(names) > most + 1 else names
    return f"{', '.join(shown[:-1])} {last} {shown[-1]}" if len(shown) > 1 else "".join(shown)
