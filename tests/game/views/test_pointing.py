import pytest

import interpreter
from interpreter.display.faces import Face, face_of
from interpreter.game.game import model_of
from interpreter.game.state import position_of

TABLE = """
game "Pointing"
players 2
kind Card:
    cost: number
    bonus: number = 0
    rare: flag
    text: text
    worth: formula(you: player) = 0
    effect: rule(you: player)
deck pack of Card:
    | name | copies | cost | rare | worth | effect    | text      |
    | Ant  | 2      | 0    |      | 3     |           |           |
    | Bee  | 1      | 2    | yes  |       | say "Zzz" | It hums.  |
zone row: public
zone hand per player: private
play:
    create pack in ZONE
    seat(1) chooses card from ZONE
    tie
"""


def pointed(zone, seat):
    view = position_of(interpreter.loads(TABLE.replace("ZONE", zone)).start(1)).view(seat, pointing=True)
    return [piece.get("choices") for zone in view["zones"] for piece in zone["pieces"]]


def test_copies_share_their_choice_and_only_the_chooser_is_told():
    assert pointed("row", 1) == [[0], [0], [1]]
    assert pointed("row", 2) == [None] * 3


def test_unknown_pieces_in_anothers_hand_are_not_tied_to_choices():
    assert pointed("seat(2).hand", 1) == [None] * 3


def test_a_face_leaves_out_blank_defaults():
    model = model_of(interpreter.loads(TABLE.replace("ZONE", "row")))
    assert [face_of(model, row) for row in model.rows.values()] == [
        Face("Ant", "Card", {"cost": "0", "worth": "3"}, "", ""),
        Face("Bee", "Card", {"cost": "2", "rare": "yes"}, "It hums.", 'say "Zzz"'),
    ]


@pytest.mark.parametrize("name", ["titans", "beacons", "go-fish", "goofspiel", "klondike", "night-ferry", "wardens"])
def test_pointing_depends_on_nothing_that_the_seat_does_not_know(name):
    state, player = interpreter.load(name).start(1), interpreter.bot("random", 1)
    while (seat := state.player) and len(position_of(state).picks) < 40:
        assert position_of(state).view(seat, pointing=True) == position_of(state.resample(seat, seed=2)).view(
            seat, pointing=True
        )
        state.choose(player.choose(state))
