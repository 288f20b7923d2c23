"""How people and their programs head the column that says how many copies there are of each card."""

import re

_COUNT = (
    "copies|count|qty|qnty|quantity|how many|anzahl|kopien|exemplare|quantité|quantite|qté|exemplaires|cantidad|copias"
    "|quantità|quantidade|cópias|aantal|antal|ilość|количество|枚数|数量|數量"
)
_NUMBER = "#|no|nr|nb|num|number|n|amount|amt"
_IN_DECK = "(?:in|per)(?: the| each)? deck"
_PLAIN = re.compile(
    rf"(?:(?:card|cards|deck|copy|#) )?(?:{_COUNT})(?: of (?:cards|copies))?(?: {_IN_DECK})?"
    rf"|(?:{_NUMBER})(?: of)? (?:copies|cards)(?: {_IN_DECK})?|(?:{_NUMBER}|cards) {_IN_DECK}"
)
_NUMBERING = re.compile(r"(?:(?:card|collector|set) )?(?:#|no|nr|num|number|n|nº)")
_POSSIBLE = re.compile(
    rf"\b(?:{_COUNT}|counts|quantities|quant|qt|cnt|copy|amount|amt|freq|frequency|dupes|duplicates|instances"
    rf"|occurrences|repeats?|multiples?|multiplier|{_IN_DECK})\b"
    r"|^(?:x|×|q|ct|nb|nombre|cards|total|total cards|times|pcs|pieces|deck|main|main deck|mainboard|print)$"
)


def words(heading: str) -> str:
    """Without capitals or signs, so that `@count`, `Qty.` and `NumCopies` are plain words. `#` is a word."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).casefold()
    return " ".join(re.findall(r"[^\W_]+|[#×]", spaced))


def is_count(heading: str) -> bool:
    return _PLAIN.fullmatch(words(heading)) is not None


def may_be_count(heading: str) -> bool:
    return may_be_numbering(heading) or _POSSIBLE.search(words(heading)) is not None


def may_be_numbering(heading: str) -> bool:
    """As `#` and `No.` may: either the copies, or a number that tells the cards apart."""
    return _NUMBERING.fullmatch(words(heading)) is not None
