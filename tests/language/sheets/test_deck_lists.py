import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from interpreter import limits
from interpreter.diagnostics import RulesError, Span
from interpreter.language.sheets.card_names import CardNames
from interpreter.language.sheets.deck_lists import read
from interpreter.language.sheets.list_sections import from_list

MARKS = {"deck": "", "sideboard": "SB: ", "maybeboard": "MB: "}


def cards(text):
    return [(name.text, copies.text) for name, copies in read(text, "f").rows]


def listed(text, *names):
    """As the list reads in a game with these cards. An unknown name gets a "?"."""
    entries = from_list(read(text, "f"), CardNames(names)).entries
    return [f"{MARKS[e.board]}{e.copies.text} {e.card or e.name.text + '?'}" for e in entries]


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
    assert listed(text, "Robin", "Raven", "Tower")[0].endswith(" Robn?")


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
    assert listed(line, name) == [f"{copies} {name}"]


def test_the_title_of_a_list_is_a_heading():
    assert listed("Main deck\n3 Robin", "Robin") == ["3 Robin"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        *[(f"2 Ebb{join}Flow", "2 Ebb // Flow") for join in (" // ", "//", " /// ", "/")],
        ("Ebb // Flow x2 // good", "2 Ebb // Flow"),
        ("2 Ebb // Flow (BRD) 12", "2 Ebb // Flow"),
        ("2 Ebb # Flow", "2 Ebb"),
        ("2 Agent # 7", "2 Agent # 7"),
        ("2 Agent # 8", "2 Agent"),
    ],
)
def test_a_whole_name_wins_over_a_name_and_a_comment(line, expected):
    assert listed(line, "Ebb", "Flow", "Ebb // Flow", "Agent", "Agent # 7") == [expected]


def test_a_comment_that_may_be_a_misspelt_half_is_doubted():
    (doubt,) = from_list(read("2 Ebb // Flwo\n2 Crow // x", "f"), CardNames(["Ebb", "Ebb // Flow", "Crow"])).doubts
    assert (doubt.id, doubt.line, doubt.severity) == ("unclear-name", 1, "error")


@pytest.mark.parametrize(
    "code",
    ["(BRD) 12", "(m21) 12a *F*", "(PLST) MH2-12", "(BRD)", "[M21]", "*F*", "SVI 94", "PR-SV 47", "HIF SV25 PH"],
)
def test_a_set_code_is_dropped(code):
    assert listed(f"3 Crow {code}", "Crow") == ["3 Crow"]


@pytest.mark.parametrize("line", ["3 Crow (Red)", "3 Crow 2", "Crow (BRD) 12", "Crow EX 3", "3 Wren MK 2"])
def test_what_may_not_be_a_set_code_is_kept(line):
    assert listed(line, "Crow", "Wren", "Wren MK 1")[0].endswith("?")


def test_an_arena_export():
    text = (
        "About\nName Night Birds\n\nCommander\n1 Owl (BRD) 1\n\nCompanion\n1 Jay (BRD) 2\n\n"
        "Deck\n3 Crow (BRD) 12\n\nSideboard\n1 Jay (BRD) 2\n2 Crow (BRD) 12\n"
    )
    assert listed(text, "Owl", "Jay", "Crow") == ["1 Owl", "3 Crow", "SB: 1 Jay", "SB: 2 Crow"]
    assert listed("Companion\n1 Jay\n\n3 Crow", "Jay", "Crow") == ["3 Crow", "SB: 1 Jay"]


def test_a_cockatrice_export():
    text = "// Birds\n\n// 3 Maindeck\n// 3 Creature\n3 Crow (BRD) 12\n\n// 3 Sideboard\nSB: 1 Wren\nSB: 2 Wern\n"
    assert listed(text, "Crow", "Wren") == ["3 Crow", "SB: 1 Wren", "SB: 2 Wern?"]
    assert from_list(read(text, "f"), CardNames(["Crow"])).doubts == []


@pytest.mark.parametrize("counts", [(2, 1), (5, 4)], ids=["lines", "cards"])
def test_a_pokemon_live_export(counts):
    text = (
        "Pokémon: {}\n3 Crow ex BRD 12\n2 Wren BRD 7 PH\n\nEnergy: {}\n4 Basic {{R}} Energy Energy 10\n\nTotal Cards: 9"
    )
    names = "Crow", "Crow ex", "Wren", "Basic {R} Energy"
    assert listed(text.format(*counts), *names) == ["3 Crow ex", "2 Wren", "4 Basic {R} Energy"]


@pytest.mark.parametrize(
    ("text", "unknown"),
    [
        ("Birds: 4\n3 Crow\n\nMore: 1\n1 Wren", "Birds: 4"),
        ("Birds: 3\n3 Crow\n\nMore: 1\n1 Wren\nTotal Cards: 6", "Total Cards: 6"),
        ("Crw: 1\n4 Wren", "Crw: 1"),
        ("Crw: 1\nWren: 1\nCrow: 2\nTotal: 3", "Crw: 1"),
        ("Companion\nCrow", "Companion"),
        ("About\n3 Crow", "About"),
    ],
)
def test_a_heading_or_total_that_the_list_does_not_bear_out(text, unknown):
    assert [line for line in listed(text, "Crow", "Wren") if line.endswith("?")] == [f"1 {unknown}?"]


def test_a_card_is_never_taken_for_a_heading():
    assert listed("Commander\n2 Crow\nCrow: 2\nTotal: 5", "Commander", "Crow") == ["1 Commander", "2 Crow", "2 Crow"]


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
@given(st.lists(st.sampled_from([*"3x×()#:-.[]= \t\n\u200b\x1f²", "//", "Robin", "Total", "1. ", "SB:"])).map("".join))
def test_any_text_gives_named_cards_or_an_error(text):
    try:
        rows = read(text, "f").rows
    except RulesError as error:
        assert str(error).startswith("f:")
        return
    for row in rows:
        assert row[0].text
        assert row[0].text in row[0].span.text
    assert len(listed(text, "Robin")) <= len(rows)
