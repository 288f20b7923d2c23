"""Why a line does not parse, in a designer's words."""

from collections.abc import Sequence

from interpreter.diagnostics import did_you_mean
from interpreter.language.syntax.errors.bad_line import BadLine
from interpreter.language.syntax.errors.bad_tokens import shown
from interpreter.language.syntax.errors.common_mistakes import MISTAKES
from interpreter.language.syntax.errors.usage_examples import CHOICE, EXAMPLES, PLACES
from interpreter.language.syntax.grammar import END, Failure, Form
from interpreter.language.syntax.lexer import LineError, Token
from interpreter.support.english import listed

# These can follow any value, so naming them would only hide what the line still needs.
_OPERATORS = frozenset(
    "+ - * / mod . ( is not in < <= > >= knows offered and or as where".split()  # noqa: SIM905
)
_KINDS = {"NAME": "a name", "INTEGER": "a number", "TEXT": "a text in quotes"}
_MOST_LISTED = 6


def explain(tokens: Sequence[Token], form: Form, failure: Failure, declared: frozenset[str]) -> LineError:
    line = BadLine(tokens, form, failure, declared)
    return next(filter(None, (mistake(line) for mistake in MISTAKES)), None) or _plain_error(line)


def _plain_error(line: BadLine) -> LineError:
    first = line.step[0]
    place, belongs = PLACES[line.inner]
    if line.at == line.start and line.inner != "source":
        return LineError(first.span, "unknown-word", f"a line {place} cannot start with {shown(first)}", belongs)
    keywords = [word for word in line.expected if word.islower()]
    misspelt = line.token and line.token.kind == "NAME" and len(line.word) > 2 and did_you_mean(line.word, keywords)
    hint = misspelt or _model(line)
    if line.inner == "statement" and first.word not in EXAMPLES["statement"] and "wins" in line.expected:
        follows_a_name = first.kind == "NAME" and line.at == line.start + 1
        if follows_a_name and line.token and line.token.kind != ":" and not misspelt:
            hint = f"to run a rule, put what it needs in brackets, as in: {first.text[:40]}(p)"
        return LineError(line.span, "not-a-step", "this line does not say what happens", hint or belongs)
    needed = _needed(line.expected)
    if not line.token:
        message = f"{needed} is missing at the end" if needed else "this line stops too soon"
        return LineError(line.span, "unfinished-line", message, hint)
    if needed:
        message = f"{needed} is needed here, not {shown(line.token)}"
    else:
        message = f"{shown(line.token)} does not fit here"
    return LineError(line.span, "unexpected-word", message, hint)


def _model(line: BadLine) -> str:
    choosing = any(token.word in ("chooses", "choose") for token in line.tokens[line.start : line.at])
    model = CHOICE if choosing else EXAMPLES[line.inner].get(line.step[0].word)
    if model:
        return f"as in: {model}"
    runs_a_rule = line.inner == "statement" and any(token.kind == "(" for token in line.step[1:2])
    return "as in: attack(p, 2)" if runs_a_rule else PLACES[line.inner][1]


def _needed(expected: set[str]) -> str:
    """What could come next, or "" if the line could have ended or there is too much to list."""
    if END in expected:
        return ""
    if {"NAME", "INTEGER"} <= expected:
        return "a value"
    if "." in expected:
        # `in` and `as` also join the parts of some statements, where no comparison can stand.
        own = {word for word, partner in (("in", "is"), ("as", "where")) if partner not in expected}
        expected = expected - (_OPERATORS - own)
        if expected - {"to"} and expected & {")", "]", ":"}:
            expected = expected - {"to"}
    names = [_KINDS.get(item, f'"{item}"') for item in sorted(expected)]
    return listed(names, last="or") if len(names) <= _MOST_LISTED else ""
