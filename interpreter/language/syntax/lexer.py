"""One line of text to its words, numbers, texts and signs."""

import re
import unicodedata

from interpreter import limits
from interpreter.diagnostics import Diagnostic, Span

OPENING_QUOTES = '"“”„‟«'
_TEXT = r""" "(?:\\.|[^"\\])*+" | [“”„‟"](?:\\.|[^"“”\\])*+["“”] | «[^»]*+» """
_TOKEN = re.compile(
    rf"""\s*+(?:
        (?P<NAME>[^\W\d_]\w*+)
      | (?P<sign>[<>]=(?![=>])|[<>](?![<>])|[-+*/](?!=)|=(?![=<>])|[()\[\],.:;])
      | (?P<TEXT>{_TEXT})
      | (?P<INTEGER>[0-9]++(?!\w|\.[0-9]|,0[0-9][0-9]))
      | (?P<comment>\#.*)
      | (?P<BAD>[{OPENING_QUOTES}].*|[0-9]+(?:[.,][0-9]+)+|\w+|[-+*/]=|[=!<>]+|&&|\|\||['‘’][^'‘’]*['‘’]|.)
    )""",
    re.VERBOSE | re.DOTALL,
)
# A text in which quotes may stand inside curly brackets.
_TEMPLATE = re.compile(r'["“”„](?:\\.|\{\{|\{[^{}]*+\}|[^"\\])*+"')
BEFORE_TEMPLATE = frozenset(("say", "because", "asking"))
_ESCAPE = re.compile(r'\\(["\\])')
_ZERO_WIDTH = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_WIDE_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u205f]")
_UNUSUAL = re.compile(r"[^\w\x00-\x7f]")
_LOOKALIKES = {"−": "-", "–": "-", "‐": "-", "‑": "-"}


class LineError(Exception):
    """Abandons the line being read."""

    def __init__(self, span: Span, id: str, message: str, hint: str = "") -> None:
        self.diagnostic = Diagnostic(span, id, message, hint)


class Token:
    """`kind` is NAME (any word), INTEGER, TEXT, BAD or the sign itself. `type` is what the parser last took it for."""

    __slots__ = ("kind", "origin", "start", "text", "type", "word")

    def __init__(self, kind: str, text: str, origin: Span, start: int) -> None:
        self.kind = self.type = kind
        self.text = text
        self.word = text.lower()
        self.origin = origin
        self.start = start

    @property
    def span(self) -> Span:
        return within(self.origin, self.start, len(self.text))

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def content(self) -> str:
        """What a TEXT says."""
        return unescaped(self.text[1:-1])


def within(origin: Span, start: int, length: int) -> Span:
    """A stretch of the line that `origin` quotes. In a sheet, the column stays that of the cell."""
    file, line, column, quote, _, _, cell = origin
    return Span(file, line, column if cell else start + 1, quote, start, length, cell)


def stretch(first: Token, last: Token) -> Span:
    """From one token to another, or to the end of the first one's line."""
    end = last.end if last.origin is first.origin else len(first.origin.quote)
    return within(first.origin, first.start, end - first.start)


def unescaped(text: str) -> str:
    return _ESCAPE.sub(r"\1", text) if "\\" in text else text


def plain_spaces(text: str) -> str:
    """The text without the odd spaces that word processors and web pages leave in it."""
    return text if text.isascii() else _WIDE_SPACE.sub(" ", _ZERO_WIDTH.sub("", text))


def tokenize(text: str, origin: Span, offset: int = 0) -> tuple[list[Token], str]:
    """The tokens and the comment of `text`, which stands at `offset` in the line that `origin` quotes."""
    shape = text if text.isascii() else _UNUSUAL.sub(_stand_in, text)
    tokens: list[Token] = []
    position = 0
    while found := _TOKEN.match(shape, position):
        kind = found.lastgroup or ""
        start, position = found.span(kind)
        if kind == "comment":
            return tokens, text[start:]
        if len(tokens) == limits.LINE_WORDS:
            return [*tokens, Token("BAD", text[start:], origin, offset + start)], ""
        if kind == "sign":
            tokens.append(Token(found[kind], found[kind], origin, offset + start))
            continue
        if kind == "TEXT" and tokens and tokens[-1].word in BEFORE_TEMPLATE:
            position = _template_end(shape, start, position)
        tokens.append(Token(kind, text[start:position], origin, offset + start))
    return tokens, ""


def _template_end(shape: str, start: int, end: int) -> int:
    """Where a template ends whose first closing quote is at `end`: later, if that quote is inside curly brackets."""
    inside = shape[start:end].replace("{{", "")
    longer = inside.rfind("{") > inside.rfind("}") and _TEMPLATE.match(shape, start)
    return longer.end() if longer else end


def _stand_in(found: re.Match[str]) -> str:
    """A plain character for the pattern to see. Vowel signs and joiners are part of a word, which `\\w` overlooks."""
    character = found[0]
    if unicodedata.category(character)[0] == "M" or character in "\u200c\u200d":
        return "_"
    return _LOOKALIKES.get(character, character)
