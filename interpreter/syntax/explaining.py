"""Why a line does not parse, in a designer's words."""

from collections.abc import Sequence

from interpreter.syntax.grammar import Failure, Form
from interpreter.syntax.tokens import LineError, Token


def explain(tokens: Sequence[Token], form: Form, failure: Failure, declared: frozenset[str]) -> LineError:
    if len(failure.taken) == len(tokens):
        return LineError(tokens[-1].span, "unfinished-line", "this line stops too soon")
    token = tokens[len(failure.taken)]
    return LineError(token.span, "unexpected-word", f'"{token.text}" does not fit here')
