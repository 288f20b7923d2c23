"""Lark's parser for grammars/rules.lark, and the choice between reading a word as a keyword and as a name."""

import contextlib
import functools
import io
import zlib
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

import lark
from lark.lexer import Lexer

from interpreter.diagnostics import Span, UsageError
from interpreter.language.syntax.keywords import EXPRESSION_WORDS, PRONOUNS, STATEMENT_WORDS
from interpreter.language.syntax.lexer import Token
from interpreter.support import folders
from interpreter.support.files import write_atomically

Form = Literal["declaration", "field", "ability", "card_line", "change", "advice", "statement", "entry", "source"]
END = "$END"
BUILT = Path(__file__).with_name("built")
_END_TOKEN: Any = Token(END, "", Span(""), 0)
_KEYWORDS_FIRST = STATEMENT_WORDS | EXPRESSION_WORDS
_NEVER_VALUES = EXPRESSION_WORDS - PRONOUNS
_MOST_READINGS = 32
_MOST_TOKENS_REREAD = 20_000


class Parse:
    """One use of a grammar rule. Its children are parses, tokens (keywords too), and None for what is left out."""

    __slots__ = ("children", "rule")

    def __init__(self, rule: str, children: list[Any]) -> None:
        self.rule = rule
        self.children = children


class Failure(NamedTuple):
    """No reading fits. `taken` is what each token was read as, up to the one at fault, in the one that got furthest."""

    taken: tuple[str, ...]


class _NoLexer(Lexer):
    """Tokens are fed to the parser by hand, so Lark need not compile a lexer."""

    def __init__(self, _: object) -> None:
        pass

    def lex(self, lexer_state: object, parser_state: object) -> Iterator[lark.Token]:
        return iter(())


class Grammar:
    def __init__(self, parser: lark.Lark) -> None:
        self._parser = parser
        # Lark's own name for each keyword and sign.
        self.terminals = {t.pattern.value: t.name for t in parser.terminals if t.pattern.type == "str"}

    def parse(self, tokens: Sequence[Token], form: Form, declared: Collection[str]) -> Parse | Token | Failure:
        """Reads each word the likelier way first, and on failure goes back to the last word that fits both ways."""
        furthest: tuple[str, ...] = ()
        swapped: list[int] = []
        for _ in range(min(_MOST_READINGS, 2 + _MOST_TOKENS_REREAD // (len(tokens) + 1))):
            forks: list[int] = []
            outcome = self._read(tokens, form, declared, swapped, forks)
            if not isinstance(outcome, int):
                return outcome
            if outcome > len(furthest):
                furthest = tuple(token.type for token in tokens[:outcome])
            if not forks:
                break
            swapped = [index for index in swapped if index < forks[-1]] + forks[-1:]
        return Failure(furthest)

    def expected(self, taken: Sequence[str], form: Form) -> set[str]:
        """The keywords, signs, NAME, INTEGER, TEXT and END that could come after tokens read as these."""
        parser: Any = self._parser.parse_interactive(start=form)
        spelling = {name: text for text, name in self.terminals.items()}
        for terminal in taken:
            parser.feed_token(lark.Token(terminal, ""))
        return {spelling.get(name, name) for name in parser.accepts()}

    def _read(
        self, tokens: Sequence[Token], form: Form, declared: Collection[str], swapped: list[int], forks: list[int]
    ) -> Parse | Token | int:
        """The parse, or the index of the token at fault. Adds to `forks` the words with a reading still untried."""
        state: Any = self._parser.parse_interactive(start=form).parser_state
        actions, stack = state.parse_conf.states, state.state_stack
        for index, token in enumerate(tokens):
            terminal = self.terminals.get(token.word, token.kind)
            fits = actions[stack[-1]]
            if token.kind == "NAME" and terminal != "NAME" and "NAME" in fits:
                terminal, *other = _readings(token.text, terminal, fits, declared)
                if index in swapped:
                    terminal = other[0]
                elif other:
                    forks.append(index)
            token.type = terminal
            try:
                state.feed_token(token)
            except lark.UnexpectedToken:
                return index
        try:
            parsed: Parse | Token = state.feed_token(_END_TOKEN, True)
        except lark.UnexpectedToken:
            return len(tokens)
        return parsed


def _readings(word: str, keyword: str, fits: Collection[str], declared: Collection[str]) -> tuple[str, ...]:
    """What a word that is spelt like a keyword may be where a name fits. Any value fits where a number does."""
    if word in _NEVER_VALUES and "INTEGER" in fits and word not in declared:
        return (keyword,)
    if keyword not in fits:
        return ("NAME",)
    if word in _KEYWORDS_FIRST:
        return (keyword, "NAME") if word in declared or "INTEGER" not in fits else (keyword,)
    return ("NAME", keyword) if word in declared else (keyword, "NAME")


def grammar_text() -> str:
    return (folders.shipped("grammars") / "rules.lark").read_text("utf-8")


@functools.cache
def grammar() -> Grammar:
    """The one parser. It keeps nothing between lines, so threads may share it."""
    return Grammar(_load(BUILT / _stored_name()) or _cached())


def _cached() -> lark.Lark:
    """For when the grammar or Lark has changed since the package was built."""
    folder = folders.cache("grammar")
    return (folder and _load(folder / _stored_name())) or built_in(folder)


def built_in(folder: Path | None) -> lark.Lark:
    """It takes a second to build, so it is stored."""
    parser = build(grammar_text(), lexer=_NoLexer)
    if folder:
        _store(parser, folder / _stored_name())
    return parser


def _stored_name() -> str:
    return f"{lark.__version__}-{zlib.crc32(grammar_text().encode() + Path(__file__).read_bytes()):08x}.pickle"


def build(text: str, **options: Any) -> lark.Lark:
    return lark.Lark(text, parser="lalr", start=list(get_args(Form)), keep_all_tokens=True, tree_class=Parse, **options)


def _load(path: Path) -> lark.Lark | None:
    # Whatever is wrong with the stored parser, the cure is to build it again. zlib's checksum notices damage.
    with contextlib.suppress(Exception):
        return lark.Lark.load(io.BytesIO(zlib.decompress(path.read_bytes())))
    return None


def _store(parser: lark.Lark, path: Path) -> None:
    data = io.BytesIO()
    parser.save(data)
    with contextlib.suppress(UsageError):
        write_atomically(path, zlib.compress(data.getvalue()))
