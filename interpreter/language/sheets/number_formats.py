"""What a spreadsheet shows for a number, given its format code (ECMA-376, part 1, 18.8.31). Dates are not handled."""

import operator
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

LONGEST_CODE = 255  # as in Excel
_TOKEN = re.compile(r'(?i)"[^"]*"|[\\_*].|\[[^\]]*\]|general|e[-+]|.', re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) *(-?\d+(?:\.\d+)?)\]")
_COMPARISONS = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq, "<>": operator.ne
}  # fmt: skip
_PADDING = {"0": "0", "?": " ", "#": ""}  # what each sign for a digit shows where there is none
_EXACT = Context(prec=1_500, rounding=ROUND_HALF_UP)

Tokens = tuple[str, ...]


@lru_cache(maxsize=4096)
def shown(number: float, code: str) -> str | None:
    """None if the code is not one for numbers."""
    sections = _sections(code)
    if not sections:
        return None
    tokens, is_signed = _section_for(number, sections)
    text = _formatted(abs(Decimal(f"{number:.15g}")), tokens)
    sign = "-" if is_signed and text != _formatted(Decimal(0), tokens) else ""
    return " ".join((sign + text).split())


@lru_cache(maxsize=256)
def _sections(code: str) -> tuple[Tokens, ...]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code) if len(code) <= LONGEST_CODE else ["d"]:
        if re.fullmatch(r"(?i)[ymdhs]|\[[hms]+\]", token):
            return ()
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return tuple(tuple(tokens) for tokens in sections[:3] if "@" not in tokens)


def _section_for(number: float, sections: tuple[Tokens, ...]) -> tuple[Tokens, bool]:
    """And whether a minus sign goes before it. A section that is only for negative numbers spells its own."""
    usual = (">=" if len(sections) == 2 else ">", "0"), ("<", "0")
    written = [next(filter(None, map(_CONDITION.fullmatch, tokens)), None) for tokens in sections]
    for index, (tokens, condition) in enumerate(zip(sections, written, strict=True)):
        if not condition and index == len(sections) - 1:
            return tokens, number < 0 and (index == 0 or _may_be_positive(written[0], index))
        sign, limit = condition.groups() if condition else usual[index]
        if _COMPARISONS[sign](number, float(limit)):
            return tokens, number < 0 and not (sign in ("<", "<=") and float(limit) <= 0)
    return ("General",), number < 0


def _may_be_positive(first: re.Match[str] | None, index: int) -> bool:
    """Of the last section, which takes the numbers that the others leave."""
    return index == 2 or (first is not None and not (first[1] in (">", ">=") and float(first[2]) <= 0))


def _formatted(number: Decimal, tokens: Tokens) -> str:
    number *= 100 ** tokens.count("%")
    shape = _shape(tokens)
    if "G" in shape or _PADDING.keys().isdisjoint(shape):
        return "".join(f"{float(number):.15g}" if each.lower() == "general" else _literal(each) for each in tokens)
    if (power := shape.find("E")) > 0:
        return _scientific(number, tokens[:power], tokens[power], tokens[power + 1 :])
    if "/" in shape and (parts := re.search(r"([0#?]+)/([0#?]+|[1-9]\d*)", shape)):
        return _fraction(number, tokens[: parts.start()], parts[2], tokens[parts.end() :])
    return _decimal(number, tokens)


def _decimal(number: Decimal, tokens: Tokens) -> str:
    before, after, thousands, is_grouped = _decimal_layout(tokens)
    places = sum(token in _PADDING for token in after)
    whole, _, part = f"{_EXACT.quantize(number.scaleb(-3 * thousands), Decimal(1).scaleb(-places)):f}".partition(".")
    digits = list(part.rstrip("0"))
    texts = [(digits.pop(0) if digits else _PADDING[t]) if t in _PADDING else _literal(t) for t in after]
    return _whole(whole.lstrip("0"), before, is_grouped) + "".join(texts)


@lru_cache(maxsize=256)
def _decimal_layout(tokens: Tokens) -> tuple[Tokens, Tokens, int, bool]:
    """Commas between digits group them. Each one after the digits divides by 1,000."""
    shape = _shape(tokens)
    thousands = sum(map(len, re.findall(r"(?<=[0#?]),++(?![0#?])", shape)))
    commas = {index for found in re.finditer(r"(?<=[0#?]),+", shape) for index in range(*found.span())}
    tokens = tuple(token for index, token in enumerate(tokens) if index not in commas)
    point = tokens.index(".") if "." in tokens else len(tokens)
    return tokens[:point], tokens[point:], thousands, bool(re.search("[0#?],+[0#?]", shape))


@lru_cache(maxsize=256)
def _shape(tokens: Tokens) -> str:
    """One character for each token: G for General, E for an exponent, and _ for other words."""
    signs = {"general": "G", "e+": "E", "e-": "E"}
    return "".join(token if token in tuple("0123456789#?,/") else signs.get(token.lower(), "_") for token in tokens)


def _whole(digits: str, tokens: Tokens, is_grouped: bool = False) -> str:
    """Fills the signs for digits from the right. The first takes all the digits that are left."""
    places = [index for index, token in enumerate(tokens) if token in _PADDING]
    texts, count = list(map(_literal, tokens)), 0
    for index in reversed(places):
        taken, digits = (digits, "") if index == places[0] else (digits[-1:], digits[:-1])
        texts[index] = ""
        for digit in reversed(taken or _PADDING[tokens[index]]):
            comma = "," * (is_grouped and count > 0 and count % 3 == 0 and digit != " ")
            texts[index], count = digit + comma + texts[index], count + 1
    return "".join(texts) + digits


def _scientific(number: Decimal, before: Tokens, mark: str, after: Tokens) -> str:
    point = before.index(".") if "." in before else len(before)
    width, places = (sum(token in _PADDING for token in part) for part in (before[:point], before[point:]))
    width, power = max(width, 1), 0
    for _ in range(2):  # rounding may add a digit
        power = number.adjusted() // width * width if number else 0
        number = _EXACT.quantize(number, Decimal(1).scaleb(power - places))
    sign = "-" if power < 0 else mark[1].strip("-")
    return _decimal(number.scaleb(-power), before) + mark[0] + sign + _whole(str(abs(power)), after)


def _fraction(number: Decimal, before: Tokens, under: str, after: Tokens) -> str:
    fixed = int(under) if under[0] not in _PADDING else 0
    nearest = Fraction(number).limit_denominator(10 ** len(under) - 1)
    top, bottom = (int(number * fixed + Decimal("0.5")), fixed) if fixed else nearest.as_integer_ratio()
    whole, top = divmod(top, bottom) if any(token in _PADDING for token in before) else (None, top)
    start = _whole(str(whole) if whole or (whole == 0 and not top) else "", before)
    return start + (f"{top}/{bottom}" if top or whole is None else "") + "".join(map(_literal, after))


def _literal(token: str) -> str:
    if len(token) == 1:
        return token
    if token.startswith("[$"):  # a currency, and then perhaps a locale
        return token[2:-1].partition("-")[0]
    return {'"': token[1:-1], "\\": token[1:], "_": " "}.get(token[0], "")
