"""Finishes a half-typed line somehow, so that the checker will look at it."""

from collections.abc import Sequence

from interpreter.diagnostics import Span
from interpreter.language.syntax.errors import recovery
from interpreter.language.syntax.grammar import END, Failure, Form, grammar
from interpreter.language.syntax.indentation import outline
from interpreter.language.syntax.lexer import Token, tokenize
from interpreter.language.syntax.lines import Line, file_lines

# Of the words that could come next, the first in this list leads to the end of a line soonest.
_WAY_OUT = {
    ")": ")", "]": "]", ":": ":", "=": "=", "then": "then", "else": "else", "times": "times", "ends": "ends",
    "wins": "wins", "from": "from", "to": "to", "by": "by", "INTEGER": "0", "public": "public", "NAME": "x",
    "TEXT": '""', "as": "as", "in": "in", "of": "of",
}  # fmt: skip
_MOST_WORDS = 24


def tokens_of(text: str) -> list[Token]:
    return tokenize(text, Span("", quote=text, length=len(text)))[0]


def expected(text: str, form: Form, declared: frozenset[str]) -> set[str]:
    """What could follow; nothing if the text is already wrong."""
    count = len(tokens_of(text))
    # With a name after it, a last word that could itself be a name, as `roll` could, is read as the keyword.
    tokens = tokens_of(f"{text} x")
    outcome = grammar().parse(tokens, form, declared)
    taken = outcome.taken if isinstance(outcome, Failure) else [token.type for token in tokens]
    return grammar().expected(taken[:count], form) if len(taken) >= count else set()


def finished(text: str, forms: Sequence[Form], declared: frozenset[str]) -> str:
    """The text with words added until it parses; as it is, if none will do."""
    for form in forms:
        longer = text
        for _ in range(_MOST_WORDS):
            following = expected(longer, form, declared)
            if END in following:
                return longer
            word = next((word for kind, word in _WAY_OUT.items() if kind in following), None)
            if word is None:
                break
            longer += f" {word}"
    return text


def form_of(lines: Sequence[str]) -> Form:
    """What the last of these lines must be, going by those that it is indented under."""
    form: Form = "declaration"
    level: list[Line] = outline(file_lines("\n".join(lines), ""))
    while level and level[-1].children:
        is_menu = level[-1].opens_block and any(token.word == "chooses" for token in level[-1].tokens[-4:])
        form = recovery.form_under(level[-1], form) or ("entry" if is_menu else "statement")
        level = level[-1].children
    return form


def open_statement(lines: Sequence[str]) -> int:
    """The index of the line that starts the last one's statement, which is earlier if a bracket is open."""
    depth = 0
    for index in reversed(range(len(lines) - 1)):
        tokens = tokens_of(lines[index])
        if tokens and (tokens[-1].kind == ":" or tokens[0].text == "|"):
            break
        depth += sum((token.kind in ("(", "[")) - (token.kind in (")", "]")) for token in tokens)
        if depth > 0:
            return open_statement(lines[: index + 1])
    return len(lines) - 1


def without_comment(line: str) -> str:
    tokens = tokens_of(line)
    return line[: tokens[-1].end] if tokens else ""
