"""Whatever the text, the result is a tree or errors in a designer's words."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from interpreter.diagnostics import Span
from interpreter.language.project.formatter import format_text
from interpreter.language.sheets.table import Cell
from interpreter.language.syntax import parser
from interpreter.language.syntax.grammar import grammar
from tests.language.project.test_formatter import UNTIDY
from tests.language.syntax.sketch import read, sketch
from tests.language.syntax.test_parser import DECLARATIONS, EXPRESSIONS, STATEMENTS, in_play

quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)

GOOD = [UNTIDY, *DECLARATIONS, *map(in_play, STATEMENTS), *(f"formula f = {text}" for text in EXPRESSIONS)]
ODD = ["\n", "\n  ", "\n\t", "\n    ", "\n|", "\n#", " ", "", '"', "“", "{", "}", "|", "\\", "#", "x", "1", '"A"', "'"]
pieces = st.deferred(lambda: st.sampled_from(ODD) | st.sampled_from(sorted(grammar().terminals)) | st.text(max_size=2))


@st.composite
def damaged(draw, samples):
    parts = re.findall(r"\w+|\W", draw(st.sampled_from(samples)))
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(parts)))
        parts[at : at + draw(st.integers(0, 2))] = [draw(pieces)]
    return "".join(parts)


def check_wording(diagnostics):
    for error in diagnostics:
        assert not re.search(r"\$END|\b(NAME|INTEGER|TEXT|[LR]PAR|[LR]SQB|COLON)\b|__ANON", str(error))
        assert 0 <= error.span.start <= len(error.span.quote)


@quick
@given(damaged(GOOD))
def test_a_file_has_errors_or_can_be_formatted(text):
    source = read(text)
    check_wording(source.diagnostics)
    if not source.diagnostics:
        formatted = format_text(text, "game.rules")
        assert sketch(read(formatted).declarations) == sketch(source.declarations)
        assert format_text(formatted, "game.rules") == formatted


@quick
@given(damaged([*STATEMENTS, *EXPRESSIONS, "active in a; after f(x): stop"]))
def test_a_cell_gives_nodes_or_errors(text):
    cell = Cell(text.strip(), Span("cards.csv", 2, 2, cell="row 2, column B"))
    for parse in (parser.parse_statements, parser.parse_formula, parser.parse_abilities, parser.parse_expression):
        result, diagnostics = parse(cell, frozenset())
        check_wording(diagnostics)
        assert diagnostics or (result is not None and "Broken" not in sketch(result))
