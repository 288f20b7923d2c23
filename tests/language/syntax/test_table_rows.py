import pytest

from tests.language.syntax.sketch import declarations, errors, read, sketch

HEADER = "deck d of A:\n    | name | text |\n"


@pytest.mark.parametrize(
    ("rows", "cells"),
    [
        ('| A #1 | say "a | b" |', ["A #1", 'say "a | b"']),
        ("| A | say “a | b” |", ["A", "say “a | b”"]),
        ('| 9" nail | b |', ['9" nail', "b"]),
        ('| 9" nail | 2" wide |', ['9" nail', '2" wide']),
        (r"| a \| b | |", ["a | b", ""]),
        ("|A|b", ["A", "b"]),
        ("| - | - |", ["-", "-"]),
        ("  |---|:-:|\n# note\n\n  | | |\n\t| A | it's (b |", ["A", "it's (b"]),
    ],
)
def test_cells(rows, cells):
    [deck] = declarations(HEADER + rows)
    assert [[cell.text for cell in row] for row in deck.table.rows] == [cells]


@pytest.mark.parametrize("row", ["| B |", "| B | b | c |", "| B | b | # note", "B | b |"])
def test_a_bad_row_spoils_no_other_and_keeps_its_name(row):
    text = f"{HEADER}    | A | a |\n    {row}\n    | C | c |"
    deck, broken = read(text).declarations
    assert errors(text) == [(4, "bad-row")]
    assert (sketch(deck.table.rows), broken.names) == ("[['A' 'a'] ['C' 'c']]", ("B",))


def test_a_header_that_fits_no_row_is_the_one_error():
    text = f"{HEADER}    | A | a | 1 |\n    | B | b | 2 |"
    deck, *lost = read(text).declarations
    assert errors(text) == [(2, "bad-row")]
    assert (deck.table, sketch(lost)) == (None, "[Broken([A]) Broken([B])]")
