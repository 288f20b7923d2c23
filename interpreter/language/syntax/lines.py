"""Text to logical lines: a line goes on while a bracket is open, and a table's rows go with the line above them."""

from collections.abc import Iterable, Iterator

from interpreter.diagnostics import Diagnostic, Span
from interpreter.language.syntax.lexer import Token, plain_spaces, stretch, tokenize


class Line:
    """A logical line, with the lines indented under it."""

    __slots__ = ("children", "description", "indent", "last", "problem", "rows", "tokens", "unclosed")

    def __init__(self, tokens: list[Token], indent: str, description: str, number: int) -> None:
        self.tokens = tokens
        self.indent = indent
        self.description = description
        self.last = number  # the last line of the text that it takes up, from 0
        self.children: list[Line] = []
        self.rows: list[Span] = []
        self.unclosed: Token | None = None
        self.problem: Diagnostic | None = None  # with its indentation

    @property
    def span(self) -> Span:
        return stretch(self.tokens[0], self.tokens[-1])

    @property
    def opens_block(self) -> bool:
        return self.tokens[-1].kind == ":"


def file_lines(text: str, file: str) -> list[Line]:
    texts = plain_spaces(text).split("\n")
    origins = (Span(file, number, 1, line, 0, len(line)) for number, line in enumerate(texts, 1))
    return logical_lines(origins, texts, tables=True)


def logical_lines(origins: Iterable[Span], texts: Iterable[str], *, tables: bool) -> list[Line]:
    """The lines that hold something. Each text starts where its origin does."""
    lines: list[Line] = []
    comments: list[str] = []
    for number, (origin, text) in enumerate(zip(origins, texts, strict=True)):
        content = text.lstrip()
        if content.startswith("#"):
            comments.append(content.lstrip("#").strip())
            continue
        if content.startswith("|") and tables and lines:
            lines[-1].rows.append(origin)
        elif content:
            tokens, _ = tokenize(text, origin, origin.start)
            lines.append(Line(tokens, text[: len(text) - len(content)], " ".join(filter(None, comments)), number))
        comments.clear()
    return list(_joined(lines))


def _joined(lines: list[Line]) -> Iterator[Line]:
    reaches = _reaches(lines)
    reach = -1
    for index, line in enumerate(lines):
        if index > reach:
            head = line
            yield head
        else:
            head.tokens += line.tokens
            head.rows = line.rows
            head.last = line.last
            head.unclosed = head.unclosed or line.unclosed
        reach = max(reach, reaches.get(index, index))


def _reaches(lines: list[Line]) -> dict[int, int]:
    """For each line that leaves a bracket open, the line that closes it. One that is never closed joins nothing."""
    reaches: dict[int, int] = {}
    opened: list[tuple[int, Token]] = []
    for index, line in enumerate(lines):
        for token in line.tokens:
            if token.kind in ("(", "["):
                opened.append((index, token))
            elif token.kind in (")", "]") and opened:
                reaches[opened.pop()[0]] = index
        if opened and (line.opens_block or line.rows or line.tokens[-1].kind == "BAD" or line is lines[-1]):
            for start, bracket in opened:
                lines[start].unclosed = bracket
            opened.clear()
    return reaches
