"""How questions, reveals and large packs are told."""

import interpreter
from interpreter.game.state import position_of

RULES = """
game "Wording"
players 2
kind Card:
    rank: number
deck pack of Card:
    | name   | rank         |
    | {rank} | each 1 to 21 |
zone stock: hidden
zone hand per player: private
play:
    create pack in stock
    repeat 3 times: move top(stock) to seat(1).hand
    seat(1) chooses guess from 1 to 2 asking "Is {first(seat(1).hand)} high?"
    seat(1) chooses bid from 1 to 2
    reveal seat(1).hand
    tie
"""


def told(seat):
    state = interpreter.loads(RULES).start(seed=1)
    state.choose("1")
    state.choose("2")
    return [line.text for line in position_of(state).lines(seat)]


def test_a_question_goes_with_its_own_choice_only():
    assert told(None)[2:4] == ["Is 21 high? Player 1 chooses 1", "Player 1 chooses bid: 2"]


def test_an_onlooker_is_not_told_the_question():
    assert told(2)[2] == "Player 1 chooses guess: 1"


def test_a_large_hidden_pack_is_counted():
    assert told(None)[0] == "stock gets 21 cards"


def test_pieces_shown_together_share_a_line_that_hides_their_order():
    assert told(None)[4] == "Player 1's hand shows 21, 20 and 19"
    assert told(2)[4] == "Player 1's hand shows 19, 20 and 21"
