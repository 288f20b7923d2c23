"""Which words are spoken for, and a quick scan for the names that a file gives to things."""

from collections.abc import Iterable, Iterator, Sequence

from interpreter.language.syntax.lexer import Token
from interpreter.language.syntax.lines import Line

# These two lists never grow: a word that the language gains later yields to a file's own name.
STATEMENT_WORDS = frozenset(
    "let set add subtract create move draw shuffle reveal if else for repeat take stop end say expect tie give "  # noqa: SIM905
    "answer everyone chance".split()
)
EXPRESSION_WORDS = frozenset(
    "if then else not and or is in mod where to from as yes no nothing it this chance everyone".split()  # noqa: SIM905
)
PRONOUNS = frozenset(("it", "this"))

NAMING_WORDS = frozenset(
    ("option", "variant", "values", "kind", "deck", "zone", "track", "rule", "phase", "formula", "strategy")
)
_BEFORE_LOCAL = frozenset(("let", "as", "each"))
_PICKING = frozenset(("chooses", "choose", "roll"))
_WITH_PARAMETERS = frozenset(("rule", "phase", "formula", "before", "after", "instead", "adjust", "offer"))


def declared_names(lines: Iterable[Line]) -> frozenset[str]:
    """Every name that these lines seem to declare or bind, but for fields, which only ever follow a dot."""
    names: set[str] = set()
    for line in lines:
        if line.tokens[0].word in NAMING_WORDS:
            named = line.tokens[1:] if line.tokens[0].word == "values" else line.tokens[1:2]
            names.update(token.text for token in named if token.kind == "NAME")
        names.update(local_names(line.tokens))
    return frozenset(names)


def local_names(tokens: Sequence[Token]) -> Iterator[str]:
    """The locals and parameters of one line."""
    picking = tokens[0].kind == "TEXT"
    in_header = in_parameters = has_picked = False
    if tokens[0].word == "show" and [token.word for token in tokens[4:7:2]] == ["as", ","]:  # it gives two names
        yield from (token.text for token in tokens[7:8])
    before, last = "", tokens[0]
    for token in tokens:
        word = token.word
        if token.kind == "NAME" and (before in _BEFORE_LOCAL or (in_parameters and before in ("(", ","))):
            yield token.text
        if word == "from" and picking and last.kind == "NAME":
            picking, has_picked = False, True
            yield last.text
        elif word in _PICKING or token.kind == "TEXT" or (word == "," and has_picked and not in_parameters):
            picking = True
        elif word in _WITH_PARAMETERS and before in ("", ":", ";"):
            in_header = True
        elif word == "(":
            in_header, in_parameters = False, in_header
        elif word == ")":
            in_parameters = False
        elif word in ("if", "by", "to", "=", ":"):
            in_header = False
        before, last = word, token
