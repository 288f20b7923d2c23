"""Edits in the studio's grid change the cells that they name, and nothing else."""

import pytest

import interpreter
from interpreter.language.project.formatter import format_text
from interpreter.studio.card_grids import grids, put, remove

RULES = """game "G"
players 2
kind Card:
    text: text
deck cards of Card:
    | name | text |
    |------|------|
    # The first
    | Ant  | a \\| b |
    | Bee  | "x" |
zone pile: public
play:
    create cards in pile
    tie
"""


def rows(file, text):
    return grids(file, text)[0]["rows"]


def test_a_block_that_is_pasted_into_a_rule_file_reads_back_as_it_was_pasted():
    text = put("g.rules", RULES, 0, 2, 0, 'Cat\tp | q\r\nDog\t"two\nlines"\r\n', True)
    assert rows("g.rules", text) == [["name", "text"], ["Ant", "a | b"], ["Cat", "p | q"], ["Dog", "two lines"]]
    assert interpreter.loads(text).start(0).evaluate('first(pile where it.name is "Cat").text') == "p | q"
    assert [x for x in text.splitlines() if "|" not in x] == [x for x in RULES.splitlines() if "|" not in x]
    assert "Ant" not in remove("g.rules", text, 0, 1)


def test_an_edited_table_is_laid_out_as_the_formatter_would_and_loses_no_cell():
    text = put("g.rules", RULES, 0, 1, 1, "a much longer text", False)
    assert "|------|--------------------|" in text and format_text(text, "g.rules") == text
    too_wide = put("g.rules", RULES.replace('"x" |', '"x" | stray |'), 0, 1, 0, "Gnat", False)
    assert rows("g.rules", too_wide)[1:] == [["Gnat", "a | b"], ["Bee", '"x"', "stray"]]


@pytest.mark.parametrize("mark", [",", ";", "\t"])
def test_a_sheet_keeps_its_separator_and_its_other_rows(mark):
    sheet = 'name,text\n"Ant" ,"one\ntwo"\nBee,b\n'.replace(",", mark)
    text = put("a.csv", "\ufeff" + sheet.replace("\n", "\r\n"), 0, 2, 1, f'say "x"{mark} y', False)
    assert text == sheet.replace("b\n", f'"say ""x""{mark} y"\n')
    assert rows("a.csv", put("a.csv", text, 0, 4, 0, "Cat", False))[3:] == [["", ""], ["Cat", ""]]
