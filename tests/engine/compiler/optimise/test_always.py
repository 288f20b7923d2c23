"""An `always` line is skipped while nothing that it reads has changed, and still catches every break."""

import pytest

from interpreter import RuleFailure, loads

GAME = """players 2
kind Card:
    rank: number
    active in table
deck pack of Card:
    | name | rank |
    | Low  | 1    |
    | Mid  | 2    |
    | High | 3    |
card "High":
    adjust limit by 1
zone stock: public
zone table: public
zone bin: public
zone hand per player: private
zone gear per Card: public
track tally = 0
track score per player = 0
track harm per Card = 0, resets on moving
track pet: Card
track spot: zone of Card
formula limit = 0
formula total = tally + 1
always count(bin) < 9
always {line}
rule wait: seat(1) chooses any_one from [1, 2]
rule blessed:
    until blessed ends: adjust limit by 1
    wait
play:
    create pack in stock
    create 1 "Low" in table face down as made
    set pet = first(made)
    set pet.harm = 1
    set spot = table
    wait
    wait
    {change}
    wait
    tie
"""


@pytest.mark.parametrize(
    ("line", "change"),
    [
        ("count(stock) is 3", "move top(stock) to bin"),
        ("empty(bin)", "move top(stock) to bin"),
        ("top(stock).rank is 3", "move top(stock) to bottom of stock"),
        ("top(stock).rank is 3", "repeat while top(stock).rank is 3: shuffle stock"),
        ("count(every(Card)) is 4", 'create 1 "Low" in bin'),
        ("empty(every(hand))", "draw 1 from stock to seat(2).hand"),
        ("empty(every(gear))", "move top(stock) to pet.gear"),
        ("total is 1", "add 1 to tally"),
        ("seat(2).score is 0", "add 1 to seat(2).score"),
        ("pet.harm is 1", "move pet to seat(1).hand"),
        ("any(table where it.harm is 1)", "move pet to seat(1).hand; move pet to table"),
        ("pet.zone is table", "move pet to seat(1).hand"),
        ("pet.owner is nothing", "move pet to seat(1).hand"),
        ("pet.host is nothing", "move pet to top(stock).gear"),
        ("count(spot) is 1", "move top(stock) to table"),
        ("empty(stock where it.owner is seat(1))", "set top(stock).owner = seat(1)"),
        ("empty(stock where it.face_down)", "move top(stock) to stock face down"),
        ("any(table where it.face_down)", "reveal pet"),
        ("not (seat(1) knows pet)", "reveal pet to seat(1)"),
        ("count(players) is 2", "seat(2) sits out"),
        ("limit is 0", "move top(stock) to table"),
        ("limit is 0", "blessed"),
    ],
)
def test_a_break_is_caught_at_the_next_choice(line, change):
    state = loads(GAME.format(line=line, change=change)).start(1)
    state.choose(0)
    with pytest.raises(RuleFailure) as caught:
        state.choose(0)
    assert caught.value.line == GAME.splitlines().index("always {line}") + 1
