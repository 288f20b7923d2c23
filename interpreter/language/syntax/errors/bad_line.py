"""A line that does not parse, and what can be found out about it."""

from collections.abc import Sequence
from functools import cached_property

from interpreter.diagnostics import Span
from interpreter.language.syntax.grammar import Failure, Form, grammar
from interpreter.language.syntax.lexer import Token, tokenize, within

_LONGEST_MENDED = 200  # tokens
# What may follow a colon or a semicolon, each told by a word that can start it.
_STARTERS: tuple[tuple[Form, str], ...] = (
    ("statement", "let"),
    ("change", "set"),
    ("ability", "adjust"),
    ("advice", "prefer"),
    ("field", "active"),
    ("entry", "TEXT"),
)


class BadLine:
    """`at` is the token at fault, `start` is where its step begins, and `inner` is the form of that step."""

    def __init__(self, tokens: Sequence[Token], form: Form, failure: Failure, declared: frozenset[str]) -> None:
        self.tokens, self.form, self.failure, self.declared = tokens, form, failure, declared
        self.at = len(failure.taken)
        self.token = tokens[self.at] if self.at < len(tokens) else None
        self.word = self.token.word if self.token else ""
        self.start, self.inner = self._step()
        self.step = tokens[self.start :]

    @cached_property
    def expected(self) -> set[str]:
        return grammar().expected(self.failure.taken, self.form)

    @property
    def span(self) -> Span:
        last = self.tokens[-1]
        return self.token.span if self.token else within(last.origin, last.end, 0)

    def mended_by(self, words: str, start: int, end: int) -> bool:
        """Whether the parser gets well past the fault with these words in the place of some tokens."""
        if len(self.tokens) > _LONGEST_MENDED:
            return False
        added = tokenize(words, Span(""))[0]
        mended = [*self.tokens[:start], *added, *self.tokens[end:]]
        outcome = grammar().parse(mended, self.form, self.declared)
        return not isinstance(outcome, Failure) or len(outcome.taken) - len(added) + end - start > self.at + 2

    def step_is(self, form: Form) -> bool:
        """Whether the step would be right as a line of another form."""
        return len(self.step) <= _LONGEST_MENDED and not isinstance(
            grammar().parse(self.step, form, self.declared), Failure
        )

    def _step(self) -> tuple[int, Form]:
        taken = self.failure.taken
        marks = [index for index, token in enumerate(self.tokens[: self.at]) if token.kind in (":", ";")]
        for index in reversed(marks[-3:] if self.form != "source" else []):
            starters = grammar().expected(taken[: index + 1], self.form)
            for form, word in _STARTERS:
                if word in starters and index + 1 < len(self.tokens):
                    return index + 1, form
        return 0, self.form
