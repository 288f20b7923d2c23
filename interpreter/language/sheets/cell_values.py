"""What the text of a cell means: a name to match, a whole number, or yes or no."""

import re
import unicodedata

from interpreter import limits

_ZERO_WIDTH = "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\xad"
_BLANKS = _ZERO_WIDTH + " \t\n\r\v\f\xa0\u1680\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2212"
_PLAIN = str.maketrans("‘’“”" + _DASHES, "''\"\"" + "-" * len(_DASHES), _ZERO_WIDTH + "\ufe0e\ufe0f")

_YES = (
    "yes y true x 1 on ✓ ✔ ☑ ✅ ☒ √ ja j wahr waar oui vrai sí si sì sim verdadero verdadeiro vero tak prawda да истина"
)
_NO = "no n false 0 off - ☐ nein falsch nee onwaar non faux não nao falso nie fałsz нет ложь"
_FLAGS = dict.fromkeys(_YES.split(), True) | dict.fromkeys([*_NO.split(), ""], False)

_SPREADSHEET_ERROR = (
    r"#(?:N/[AD]|NV|N/B|SPILL!|CALC!|ERROR!|[¡¿]?(?:DIV/0|REF|NUM|NULL?|VALUE|VALOR|VALORE|VALEUR|WERT|BEZUG|ZAHL|RIF"
    r"|NOMBRE|NAME|NOME?)[!?])|Err:\d{3}"
)
_DATE = r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}(?:[ T].*)?|\d{1,2}[-. ]+[^\W\d]{3}\.?|[^\W\d]{3}-\d\d|\d+:\d\d(?::\d\d)?"
_NUMBER = r"(?P<whole>\d+|[1-9]\d{0,2}(?P<group>[,. '])\d{3}(?:(?P=group)\d{3})*)(?:(?!(?P=group))[.,](?P<part>\d*))?"
_DUSTY = r"\d{1,10}[.,]\d{10,20}|\d(?:[.,]\d{1,20})?[eE]-\d\d"
_DUST = 1e-9


def trim(text: str) -> str:
    """The text without the spaces round it, invisible ones included."""
    return text.strip(_BLANKS)


def clean(text: str) -> str:
    """The text as a cell holds it: trimmed, and with ordinary spaces for no-break ones."""
    return trim(text).replace("\xa0", " ").replace("\u202f", " ")


def key(text: str) -> str:
    """The form in which names are matched: case is ignored, and spaces, `_` and `-` between words are alike."""
    words = " ".join(unicodedata.normalize("NFC", text.casefold()).translate(_PLAIN).split())
    if "-" not in words and "_" not in words:
        return words
    # A sign is not between words, so "-1" and "1" stay apart.
    return re.sub(r"(?<=[^ _-])(?! -\d)[ _-]++(?=.)|(?<=[^ _-]) (?=-\d)", " ", words)


def is_dash(text: str) -> bool:
    """As people write for "none"."""
    return 0 < len(text) < 4 and not text.strip("-" + _DASHES)


def is_spreadsheet_error(text: str) -> bool:
    """Whether this is what a spreadsheet shows for a formula that failed, such as #REF!."""
    return text.startswith(("#", "Err:")) and re.fullmatch(_SPREADSHEET_ERROR, text) is not None


def without_dust(value: float) -> float:
    """A spreadsheet works out (100.1 - 100) * 10 as 0.99999999999994, where 1 is meant."""
    return round(value, 0) if abs(value - round(value, 0)) < _DUST else value


def number(text: str) -> int:
    """The whole number in a cell. The text of the ValueError is a message for the designer."""
    shown = _shortened(text)
    plain = " ".join(text.translate(_PLAIN).split()).removeprefix("'")
    sign, digits = (plain[0], plain[1:].lstrip()) if plain.startswith(("+", "-")) else ("", plain)
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits):
        grouped = sign + digits[:-4] + digits[-3:]
        other = f" or {sign}{digits[:-4]}" if digits.endswith("000") else ""
        raise ValueError(f"{shown} could have a decimal point or a thousands separator; write {grouped}{other}")
    if re.fullmatch(_DUSTY, digits) and (value := without_dust(float(digits.replace(",", ".")))).is_integer():
        digits = f"{value:.0f}"
    # In scientific format, a number is exact only if every digit is shown.
    if (power := re.fullmatch(r"(\d)(?:[.,]|(?=[eE]))(\d*)[eE]\+?0?(\d)", digits)) and len(power[2]) >= int(power[3]):
        digits = f"{power[1]}{power[2][: int(power[3])]}.{power[2][int(power[3]) :]}"
    match = re.fullmatch(_NUMBER, digits)
    if not match:
        raise ValueError(_why_not_a_number(plain, shown))
    if any(map(int, match["part"] or "")):
        raise ValueError(f"{shown} is not a whole number")
    whole = re.sub(r"\D", "", match["whole"]).lstrip("0") or "0"
    if len(whole) > len(str(limits.LARGEST_NUMBER)) or int(whole) > limits.LARGEST_NUMBER:
        raise ValueError(f"{shown} is too large; numbers go up to {limits.LARGEST_NUMBER:,} either side of 0")
    return int(sign + whole)


def flag(text: str) -> bool:
    """Yes or no; an empty cell is no. The text of the ValueError is a message for the designer."""
    word = re.sub(r"^([01])[.,]0{1,2}$", r"\1", key(text).removeprefix("'"))
    if word not in _FLAGS:
        raise ValueError(f"{_shortened(text)} is neither yes nor no")
    return _FLAGS[word]


def _why_not_a_number(plain: str, shown: str) -> str:
    if not plain:
        return "this cell is empty, but a whole number is needed"
    if is_spreadsheet_error(plain):
        return f"{shown} is not a number; the formula in this cell has failed"
    if re.fullmatch(_DATE, plain):
        return f"{shown} looks like a date or a time, not a number; format the cell as a number and type it again"
    if re.fullmatch(r"[-+]?\d[.,]?\d*[eE]\+\d+", plain):
        return f"{shown} may have been rounded; write the number in full"
    if plain.startswith("="):
        return f"{shown} is a formula, not a number; save the sheet with its values"
    return f"{shown} is not a whole number"


def _shortened(text: str) -> str:
    line = " ".join(text.split())
    return f'"{line[:40]}…"' if len(line) > 40 else f'"{line}"'
