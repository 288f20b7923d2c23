"""What sort of thing each word of a rule file is, for an editor that colours it."""

from collections.abc import Iterator
from pathlib import Path

from lsprotocol.types import Range

from interpreter.diagnostics import Span
from interpreter.language.checker.code.built_ins import FUNCTIONS
from interpreter.language.syntax.grammar import grammar
from interpreter.language.syntax.lexer import Token, tokenize, within
from interpreter.language.syntax.table_rows import split_row
from interpreter.lsp.project import Project

_PLAIN = {"TEXT": "text", "INTEGER": "number"}


def colours(project: Project, path: Path) -> Iterator[tuple[Range, str]]:
    text, game = project.text(path), project.game_of(path)
    meant = {(x.span.line, x.span.start) for x in game.mentions if game.path_of(x.span.file) == path}
    keywords, is_in_table = grammar().terminals, False

    def sort(token: Token, line: int) -> str:
        if token.kind != "NAME":
            return _PLAIN.get(token.kind, "")
        if token.origin.quote[token.end : token.end + 1] == "(" and token.word in FUNCTIONS:
            return "function"
        if (line, token.start) in meant:
            return "name" if token.text in game.source.declared else ""
        return "keyword" * (token.word in keywords)

    for number, line in enumerate(text.lines, 1):
        whole, was_in_table = Span(str(path), number, 1, line, 0, len(line)), is_in_table
        if is_in_table := line.lstrip().startswith("|"):
            found = [(x.span, "number" * x.text.isdecimal() if was_in_table else "name") for x in split_row(whole)]
        else:
            tokens, comment = tokenize(line, whole)
            found = [(each.span, sort(each, number)) for each in tokens]
            found.append((within(whole, len(line) - len(comment), len(comment)), "comment"))
        yield from ((text.range(span), colour) for span, colour in found if colour and span.length)
