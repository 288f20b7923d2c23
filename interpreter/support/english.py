"""The little grammar that messages need."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

_BEGINS_WITH_A_VOWEL = re.compile(r"(?!uni[cfoqtv]|use|ut[ie]|eu|one\b)[aeiou]|hour|hono|heir")  # by its sound


def a(noun: str) -> str:
    return f"{'an' if _BEGINS_WITH_A_VOWEL.match(noun) else 'a'} {noun}"


@lru_cache(maxsize=1024)
def plural(noun: str) -> str:
    return _pluralizer()(noun)


@cache
def _pluralizer() -> Callable[[str], str]:
    from pluralizer import Pluralizer

    rules = Pluralizer()  # type: ignore[no-untyped-call]
    rules.add_plural_rule(re.compile(r"(?:sha|talis|\bro|\bger|otto|hu)man$|(?:\bo|speci)men$"), "$0s")  # not "shamen"
    return rules.plural


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else plural(noun)}"


def listed(names: Sequence[str], most: int | None = None, last: str = "and") -> str:
    """As in "A, B and C"; or, past `most` of them, "A, B and 3 more"."""
    shown = [*names[:most], f"{len(names) - most:,} more"] if most and len(names) > most + 1 else names
    return f"{', '.join(shown[:-1])} {last} {shown[-1]}" if len(shown) > 1 else "".join(shown)
