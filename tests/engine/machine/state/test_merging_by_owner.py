"""Owners tell copies apart, but only as far as the chooser can tell who they are."""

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
zone table: public
zone hand per player: private
play:
    for each p in players: create pack in p.hand
    {steps}
    seat(1) chooses card from seat(1).hand + table
    tie because "{{card.{read}}}"
"""
RESHUFFLE = "move every(hand) to stock; shuffle stock"
MERGED, APART = ["Twin"], ["Twin", "Twin (2)"]


def labels(state):
    return [choice.label for choice in state.choices]


@pytest.mark.parametrize(
    ("steps", "read", "offered"),
    [
        ("move every(hand) to table", "holder", APART),
        ("move every(hand) to table", "owner", APART),
        ("move seat(2).hand to seat(1).hand", "holder", MERGED),
        ("move seat(2).hand to seat(1).hand", "owner", APART),
        (f"{RESHUFFLE}; draw 2 from stock to seat(1).hand", "owner", MERGED),
        (f"{RESHUFFLE}; draw 2 from stock to seat(1).hand; move every(hand) to table", "owner", MERGED),
        (f"{RESHUFFLE}; draw 2 from stock to table; set top(table).owner = seat(2)", "owner", APART),
        ("move seat(2).hand to stock; shuffle stock; draw 1 from stock to seat(1).hand", "owner", MERGED),
    ],
)
def test_copies_are_offered_apart_by_the_owners_that_players_can_tell(steps, read, offered):
    assert labels(interpreter.loads(RULES.format(steps=steps, read=read)).start(seed=1)) == offered


@pytest.mark.parametrize(("read", "offered"), [("holder", MERGED), ("owner", APART)])
def test_chance_keeps_true_owners_apart_where_the_rules_use_them(read, offered):
    steps = f"{RESHUFFLE}; draw 2 from stock to seat(1).hand"
    state = interpreter.loads(RULES.format(steps=steps, read=read)).start(chance="manual")
    assert (state.player == interpreter.CHANCE, labels(state)) == (read == "owner", offered)
