"""Who first held a card must not show in a choice, unless the rules care."""

import pytest

import interpreter

RULES = """
game "Twins"
players 2
kind Card
deck pack of Card:
    | name |
    | Twin |
zone stock: hidden
zone hand per player: private
play:
    for each p in players: create pack in p.hand
    move every(hand) to stock
    shuffle stock
    draw 2 from stock to seat(1).hand
    seat(1) chooses card from seat(1).hand
    card.{property} wins
"""


@pytest.mark.parametrize(("read", "labels"), [("holder", ["Twin"]), ("owner", ["Twin", "Twin (2)"])])
def test_owners_part_copies_only_in_rules_that_use_them(read, labels):
    state = interpreter.loads(RULES.format(property=read)).start(seed=1)
    assert [choice.label for choice in state.choices] == labels
