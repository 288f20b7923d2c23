"""Where a line with an error says something as a rulebook would, tells how this language says it."""

import functools
import re
import tomllib
from pathlib import Path

import attrs

from interpreter.diagnostics import Diagnostic

_LONGEST = 300  # characters
_OTHER_WORDS = "the rule language says this in other words"
# These say only that a line did not parse, and the first two not even where it went wrong.
_OF_A_WHOLE_STEP = "not-a-step", "misplaced-line"
_OF_A_WORD = (
    "unknown-word", "foreign-word", "unexpected-word", "reserved-word", "missing-word", "missing-comma",
    "missing-colon", "unfinished-line", "unknown-sign", "not-constant",
)  # fmt: skip
_NAME = r"\w+(?:\([\w., ]*\))?"
_SHORTHANDS = {"<start>": r"(?:^\s*|(?<=[:;])\s+)", "<thing>": rf"{_NAME}(?:\.{_NAME})*"}
_TEXT, _NEXT_WORD = re.compile(r'"(\\.|[^"\\])*"'), re.compile(r"\s*\w*\W*")


@functools.cache
def _phrases() -> list[tuple[re.Pattern[str], str]]:
    written = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    spelt_out = (functools.reduce(lambda text, pair: text.replace(*pair), _SHORTHANDS.items(), x) for x in written)
    return [(re.compile(each, re.IGNORECASE), hint) for each, hint in zip(spelt_out, written.values(), strict=True)]


def explained(error: Diagnostic) -> Diagnostic:
    span, is_a_name = error.span, error.id == "unknown-name"
    if not (is_a_name or error.id in _OF_A_WHOLE_STEP + _OF_A_WORD) or len(span.quote) > _LONGEST:
        return error
    line = _TEXT.sub(lambda text: f'"{"_" * (len(text[0]) - 2)}"', span.quote).partition("#")[0].rstrip()
    for pattern, hint in _phrases():
        if found := next((each for each in pattern.finditer(line) if _is_at(error, each)), None):
            for group in range(1, pattern.groups + 1):
                hint = hint.replace(f"${group}", span.quote[slice(*found.span(group))])
            return attrs.evolve(error, message=error.message if is_a_name else _OTHER_WORDS, hint=hint)
    return error


def _is_at(error: Diagnostic, phrase: re.Match[str]) -> bool:
    if error.id in _OF_A_WHOLE_STEP:
        return True
    if error.id == "unknown-name" and error.hint.startswith("did you mean"):
        return phrase.start() == error.span.start
    # The parser may stop a word after the phrase that misled it.
    beyond = _NEXT_WORD.match(phrase.string, phrase.end()) if error.id != "unknown-name" else None
    first = phrase.start() - (not error.span.length)  # what is missing is marked just after the word before
    return first <= error.span.start <= (beyond.end() if beyond else phrase.end() - 1)
