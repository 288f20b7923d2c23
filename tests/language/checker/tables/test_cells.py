"""Columns, values and names as people type them."""

import pytest

from interpreter import RulesError, load

GAME = """players 2
values Suit: clubs, no_trump, each_turn
values Vote: Yes, No
option top_cost = 9
option list = pack
track x = 0
kind Card:
    hit_points: number
    suit: Suit = clubs
    flying: flag
    suits: group of Suit
deck pack of Card from "cards.csv"
zone table: public
play:
    create list in table
    tie
"""


@pytest.fixture
def table(tmp_path):
    def played(sheet, deck_list=None):
        for name, text in (("game.rules", GAME), ("cards.csv", sheet), ("list.txt", deck_list or "")):
            (tmp_path / name).write_text(text, "utf-8")
        options = {} if deck_list is None else {"list": str(tmp_path / "list.txt")}
        return load(tmp_path / "game.rules", options=options).start(1)

    return played


@pytest.mark.parametrize(
    ("column", "cell", "expected"),
    [
        ("suit", "No Trump", "no_trump"),
        ("suit", "NO-TRUMP\xa0", "no_trump"),
        ("suit", "each turn", "each_turn"),
        ("suit", "", "clubs"),
        ("flying", "Yes", True),
        ("flying", "No", False),
        ("flying", "x", True),
        ("flying", "top_cost > 3", True),
        ("suits", '"Clubs; no trump"', ["clubs", "no_trump"]),
        ("suits", '"clubs\nclubs,"', ["clubs", "clubs"]),
        ("suits", "nothing", []),
    ],
)
def test_values(table, column, cell, expected):
    state = table(f" NAME,Hit Points,{column.title()}\nCrow,1,{cell}\n")
    assert state.evaluate(f"top(table).{column}") == expected


@pytest.mark.parametrize(("cell", "expected"), [("4.0", 4), ("−3", -3), ("1 200", 1200), ("top_cost - 1", 8)])
def test_numbers(table, cell, expected):
    assert table(f"name;hit-points\nCrow;{cell}\n").evaluate("top(table).hit_points") == expected


def test_a_deck_list_finds_names_however_they_are_typed(table):
    state = table("name,hit_points\nO'Brien,1\nShield Wall,2\nSpäher,3\n", "2 o’brien\nSHIELD  WALL x1\nSpa\u0308her\n")
    assert state.evaluate("table") == ["O'Brien", "O'Brien", "Shield Wall", "Späher"]


@pytest.mark.parametrize(
    ("sheet", "deck_list", "expected"),
    [
        ("name,hit_points\n", None, "cards.csv:1:1: error.empty-deck"),
        ("name,hit_points\nCrow,1\n", "", "list.txt:1:1: error.empty-deck"),
        ("name,hit_points\nCrow,1\n", "2 Crw", 'did you mean "Crow"'),
        ("name,hit_points\nCrow,4.5\n", None, r"not a whole number \(row 2, column B\)"),
        ("name,hit_points,suit\nCrow,1,clubs.\n", None, 'did you mean "clubs"'),
        ("name,hit points,Hit_Points\nCrow,1,1\n", None, 'two columns called "hit_points"'),
    ],
)
def test_what_is_unclear_is_refused(table, sheet, deck_list, expected):
    with pytest.raises(RulesError, match=expected) as caught:
        table(sheet, deck_list)
    assert len(caught.value.diagnostics) == 1
