import pytest

import interpreter
from interpreter.game.game import model_of
from interpreter.language.model.relations import relations, tells_seats_apart
from interpreter.language.model.table_formulas import tallies

CARDS = """
players 2
values Colour: red, blue
kind Card:
    colour: Colour
    value: number
deck pack of Card:
    | name             | colour      | value       |
    | {colour} {value} | each Colour | each 1 to 3 |
zone hand per player: private
zone row per player per Colour: public
formula worth(cards: zone of Card) = count(cards)
formula held(p: player) = count(p.hand)
formula three = 3
play:
    for each p in players: create pack in p.hand
"""


def model(*lines):
    return model_of(interpreter.loads(CARDS + "".join(f"    {line}\n" for line in (*lines, "tie"))))


@pytest.mark.parametrize(
    ("line", "suits", "rank"),
    [
        ("move c to p.row(c.colour)", ["colour"], None),
        ("move p.hand where it.colour is c.colour to p.row(red)", ["colour"], None),
        ("move p.hand where it.colour is red to p.row(red)", [], None),
        ("move p.hand where it.value > c.value to p.row(red)", [], "value"),
        ("move p.hand where it.value is c.value to p.row(red)", ["value"], "value"),
    ],
)
def test_a_field_relates_pieces_only_if_the_rules_set_it_against_something_that_varies(line, suits, rank):
    found = relations(model("for each p in players:", "    p chooses c from p.hand", f"    {line}"))
    assert ([each.name for each in found.suits], found.rank and found.rank.name) == (suits, rank)


@pytest.mark.parametrize(
    ("line", "is_told"),
    [
        ("for each p in players at once: p chooses n from 1 to 2", False),
        ("for each p in players: p secretly chooses n from 1 to 2", False),
        ("for each p in players: p chooses n from 1 to 2", True),
        ("seat(1) chooses n from 1 to 2", True),
        ("first(players) chooses n from 1 to 2", True),
    ],
)
def test_seats_are_told_apart_by_name_or_by_their_order(line, is_told):
    assert tells_seats_apart(model(line)) == is_told


def test_a_formula_about_the_table_is_written_out_for_each_player_and_value():
    game = model("for each p in players:", '    for each c in Colour: say "{worth(p.row(c))} {held(p)} {three}"')
    found = [(each.name, each.seat, each.is_private) for each in tallies(game, 32)]
    assert sorted(found) == [("held", 1, True), ("held", 2, True), *(("worth row", x, False) for x in (1, 1, 2, 2))]
    assert [each.name for each in tallies(game, 3)] == ["held", "held"]
