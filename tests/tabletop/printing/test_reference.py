import pytest

import interpreter
from interpreter.tabletop.printing.reference import sections

RULES = """# Empty your hand.
game "Shed"
players 2 to 3
# Points that win.
option target = 7 from 1 to 9
option sudden = no
kind Card:
    rank: number
deck pack of Card:
    | name   | rank        |
    | {rank} | each 1 to 9 |
zone stock: hidden
zone hand per player: private
track score per player = 2
track warned = no
track steps = 0
hide steps
formula dealt = if count(players) is 2 then 3 else 2
play:
    create pack in stock
    create 2 "9" in stock
    shuffle stock
    for each p in players: draw dealt from stock to p.hand
    SETUP
    repeat 4 times:
        for each p in players: turn(p)
    ENDING
# Shed a card, or wait.
phase turn(p: player):
    repeat:
        p chooses:
            "Shed" c from p.hand: shed(p, c)
            "Flee" if sudden: p loses because "fled"
            "Wait": stop
# It scores its rank.
rule shed(p: player, c: Card):
    move c to stock
    add c.rank to p.score
# Hurry up.
before turn(p) if sudden and empty(p.hand): p loses because "too slow"
"""


@pytest.fixture
def chapters(tmp_path):
    def read(setup="set warned = no", ending='highest(players, it.score) wins because "most points"', **settings):
        (tmp_path / "shed.rules").write_text(RULES.replace("SETUP", setup).replace("ENDING", ending))
        found = sections(interpreter.load(tmp_path / "shed.rules", **settings), [])
        return {title: [" ".join(filter(None, item[:3])) for item in items] for title, items in found}

    return read


def test_it_reads_as_a_rulebook(chapters):
    assert list(chapters().items())[:6] == [
        ("Goal", ["Empty your hand."]),
        (
            "The table",
            [
                "Stock Face down: nobody may look.",
                "Hand One for each player. Only its player may look.",
                "Score One for each player. A count, starting at 2.",
            ],
        ),
        (
            "Setup",
            [
                "Put the pack deck in the stock.",
                "Put 2 × 9 in the stock.",
                "Shuffle the stock.",
                "Each player: deal 3 cards from the stock to your hand.",
                "Set the warned to no.",
            ],
        ),
        ("How to play", ["Play 4 rounds."]),
        ("A turn", ["Shed a card, or wait.", "The choices are “Shed” and “Wait”.", "Shed It scores its rank."]),
        ("Winning", ["A win at the end: most points."]),
    ]
    assert "More rules" not in chapters()


def test_it_tells_the_game_with_the_settings_given(chapters):
    told = chapters(players=3, options={"sudden": True})
    assert "Each player: deal 2 cards from the stock to your hand." in told["Setup"]
    assert told["How to play"] == ["Play up to 4 rounds."]
    assert "The choices are “Shed”, “Flee” and “Wait”." in told["A turn"]
    assert {"A loss: fled.", "A loss: too slow."} < set(told["Winning"])


def test_a_line_with_no_words_is_shown_as_written(chapters):
    lines = ["if any(stock):", "move top(stock) to seat(1).hand", "else:", "shuffle stock"]
    assert chapters("{}\n        {}\n    {}\n        {}".format(*lines))["Setup"][4:] == lines


def test_winning_gives_the_options_that_an_ending_uses(chapters):
    told = chapters(ending='(players where it.score >= target) wins because "enough points"')
    assert told["Winning"] == ["A win at the end: enough points.", "Target 7 Points that win."]
