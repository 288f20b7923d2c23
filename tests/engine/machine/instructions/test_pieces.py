import pytest

import interpreter

RULES = """
game "Face down"
players 2
kind Card
deck cards of Card:
    | name |
    | Ace  |
zone start: public
zone place per player: {visibility}
play:
    create cards in start
    move start to seat(1).place face down
    tie
"""


@pytest.mark.parametrize(
    ("visibility", "face_down"),
    [("public", True), ("top only", True), ("private", False), ("hidden", False), ("others", False)],
)
def test_a_piece_lies_face_down_only_where_all_could_see_it(visibility, face_down):
    state = interpreter.loads(RULES.format(visibility=visibility)).start(seed=1)
    assert state.evaluate("first(seat(1).place).face_down") is face_down
