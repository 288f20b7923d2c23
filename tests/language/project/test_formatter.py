import pytest

from interpreter.diagnostics import RulesError
from interpreter.language.project.formatter import format_text
from tests.language.syntax.sketch import LANGUAGE_FILES, read, sketch

UNTIDY = """

   # The pack.
deck d of A:\t
|name|text
 |-|:-:|
      # Wide letters.
  | 手札 | a \\| b |
  |Krähe|



play:   # Go.
  # First.
  if a:
\t\tlet x = f(1,
\t\t          2)
\t\t# Last in the block.
  # Then.
  stop
# The end.""".replace("|Krähe|", "|Krähe||").replace("\t\t", "     ")

TIDY = """\
# The pack.
deck d of A:
    | name  | text   |
    |-------|:------:|
    # Wide letters.
    | 手札  | a \\| b |
    | Krähe |        |

play:   # Go.
    # First.
    if a:
        let x = f(1,
                  2)
        # Last in the block.
    # Then.
    stop
# The end.
"""


def test_layout():
    assert format_text(UNTIDY, "game.rules") == TIDY
    assert format_text(TIDY, "game.rules") == TIDY


def test_an_empty_file_stays_empty():
    assert format_text(" \n\n", "game.rules") == ""


def test_a_file_that_does_not_parse_is_refused():
    with pytest.raises(RulesError, match=r"game.rules:1:5: error\[missing-colon\]"):
        format_text("play\n  stop", "game.rules")


@pytest.mark.parametrize(
    "path", sorted(LANGUAGE_FILES[0].parents[1].glob("examples/*.rules")), ids=lambda path: path.name
)
def test_real_files_keep_their_meaning(path):
    text = path.read_text(encoding="utf-8")
    formatted = format_text(text.replace("    ", "\t").replace("\n", " \r\n"), path.name)
    assert sketch(read(formatted).declarations) == sketch(read(text).declarations)
    assert formatted == format_text(text, path.name)
