import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from interpreter import limits
from interpreter.diagnostics import RulesError, Span
from interpreter.language.sheets.deck_lists import read, reread
from interpreter.language.sheets.table import Cell


def cards(text):
    return [(name.text, copies.text) for name, copies in read(text, "f").rows]


@pytest.mark.parametrize(
    "line",
    [
        *["3 Beast Boy", "3x Beast Boy", "3 X Beast Boy", "3× Beast Boy", "3×Beast Boy", "x3 Beast Boy"],
        *["Beast Boy x3", "Beast Boy × 3", "Beast Boy 3x", "Beast Boy (3)", "Beast Boy (x3)", "3 - Beast Boy"],
        *["3\tBeast Boy", "Beast Boy\t3", "  3\xa0Beast\xa0Boy\u200b ", "- 3 Beast Boy", "•Beast Boy x3"],
        *["1. Beast Boy x3", "3 Beast Boy # fast: 2", "Beast Boy x3 // why:"],
    ],
)
def test_ways_to_write_three_copies(line):
    assert cards(line) == [("Beast Boy", "3")]


@pytest.mark.parametrize("name", ["Robin", "Agent #7", "Apollo 13", "Phoenix 2", "7", "Robin: Year One", "C#"])
def test_a_bare_name_is_one_copy(name):
    assert cards(name) == [(name, "1")]
    assert cards(f"2 {name}") == [(name, "2")]


@pytest.mark.parametrize(
    "heading",
    ["# 3 Raven", "// x", "Cast:", "Cast (16):", "[Main]", "== Cast ==", "## Cast", "Cast\n----", "-----", "**Cast:**"],
)
def test_comments_and_headings(heading):
    assert cards(f"{heading}\n3 Robin\n") == [("Robin", "3")]


def test_headings_and_totals_that_add_up():
    text = "Characters (5)\n3 Robin\n2 Raven\n1 field:\nTower\nTotal: 6\n"
    assert cards(text) == [("Robin", "3"), ("Raven", "2"), ("Tower", "1")]


@pytest.mark.parametrize(
    "text",
    [
        "Robn\n3 Raven",
        "Robn (3)\n3 Raven",
        "Robn (3)\nRaven (3)\nTower (3)",
        "Robn (4)\n2 Raven\n1 Tower",
        "3 Robn\n---",
    ],
)
def test_a_misspelt_card_is_never_taken_for_a_heading(text):
    row = read(text, "f").rows[0]
    assert row[0].text == "Robn"
    assert reread(row, {"Robin", "Raven", "Tower"}.__contains__) == row


def test_a_bad_count_is_left_for_the_checker_to_refuse():
    assert cards("2.5 Robin\n-1 Raven") == [("Robin", "2.5"), ("Raven", "-1")]


def test_spans_point_into_the_line():
    table = read("# Deck\n - Robin x12\n", "f")
    assert [cell.text for cell in table.header] == ["name", "copies"]
    assert [cell.span for cell in table.rows[0]] == [
        Span("f", 2, 4, " - Robin x12", 3, 5),
        Span("f", 2, 11, " - Robin x12", 10, 2),
    ]


@pytest.mark.parametrize(
    ("line", "name", "copies"),
    [
        ("2 clubs", "2 clubs", "1"),
        ("2 clubs x3", "2 clubs", "3"),
        ("3 X Wing", "X Wing", "3"),
        ("Robin (2)", "Robin (2)", "1"),
        ("2 Fire // Ice # good", "Fire // Ice", "2"),
        ("2 Robin #1 pick", "Robin", "2"),
        ("Robin: 3", "Robin", "3"),
        ("Robin 3", "Robin", "3"),
        ("3xRobin", "Robin", "3"),
    ],
)
def test_known_names_settle_an_ambiguous_line(line, name, copies):
    row = reread(read(line, "f").rows[0], {name}.__contains__)
    assert [cell.text for cell in row] == [name, copies]


def test_the_title_of_a_list_is_a_heading():
    assert reread(read("Main deck\n3 Robin", "f").rows[0], {"Robin"}.__contains__) is None


def test_rows_of_other_tables_are_not_reread():
    row = (Cell("Robn", Span("f", 1, 3, "| Robn | 3 |", 2, 4)), Cell("3", Span("f", 1, 10, "| Robn | 3 |", 9, 1)))
    assert reread(row, lambda name: True) == row


@pytest.mark.parametrize(
    ("text", "id", "line"),
    [
        ("1. Robin\n3. Raven", "unclear-count", 2),
        ("# nothing\n", "empty-deck-list", 1),
        ("\n" * limits.SHEET_ROWS + "Robin", "sheet-too-large", limits.SHEET_ROWS + 1),
        ("a" * (limits.DECK_LIST_LINE + 1), "sheet-too-large", 1),
    ],
    ids=["ordinal", "empty", "lines", "line"],
)
def test_refusals(text, id, line):
    with pytest.raises(RulesError) as refusal:
        read(text, "f")
    assert [(d.id, d.line) for d in refusal.value.diagnostics] == [(id, line)]


def test_a_list_at_the_limits_is_read():
    name = "a" * limits.DECK_LIST_LINE
    assert cards("\n" * (limits.SHEET_ROWS - 1) + name + "\n") == [(name, "1")]


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([*"3x×()#:-.[]= \t\n\u200b\x1f²", "//", "Robin", "Total", "1. "])).map("".join))
def test_any_text_gives_named_cards_or_an_error(text):
    try:
        rows = read(text, "f").rows
    except RulesError as error:
        assert str(error).startswith("f:")
        return
    for row in rows:
        assert row[0].text
        assert row[0].text in row[0].span.text
        assert reread(row, lambda name: False) == row
