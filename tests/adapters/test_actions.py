import random
import re

import pytest

import interpreter
from interpreter.adapters.actions import Actions
from interpreter.game.game import ruleset_of
from interpreter.game.state import position_of
from interpreter.game.views import inspection

DECLARATIONS = """
game "Test"
players 2
option most = 3 from 1 to 5
values Colour: red, blue
track n = 60
"""
OWL = """
kind Card:
    text: ability
    active in table
deck pack of Card:
    | name | text                                              |
    | Owl  | offer in turn(p) "Paint" colour from Colour: tie |
zone table: public
rule turn(p: player):
    p chooses:
        "Rest": tie
"""


def game_of(*lines, more=""):
    return interpreter.loads(f"{DECLARATIONS}{more}play:\n" + "".join(f"    {line}\n" for line in (*lines, "tie")))


@pytest.mark.parametrize(
    ("lines", "labels"),
    [
        (["seat(1) may choose x from 1 to most"], ("1", "2", "3", "Pass")),
        (["seat(1) chooses x from 1 to most where it < n"], ("1", "2", "3")),
        (["seat(1) chooses x from [5, 10]"], ("5", "10")),
        (['seat(1) chooses x from ["up", "down"]'], ("up", "down")),
        (["seat(1) chooses x from [yes, no]"], ("no", "yes")),
        (["seat(1) chooses 0 to 2 x from Colour"], ("red", "blue", "Done")),
        (["seat(1) chooses:", '    "Hit" q from players: tie'], ("Hit Player 1", "Hit Player 2")),
        (["roll die from 1 to 6", "seat(1) chooses x from Colour"], ("red", "blue")),
    ],
)
def test_labels_that_the_file_fixes_need_no_spare_actions(lines, labels):
    game = game_of(*lines)
    actions, state = Actions(game, None), game.start(1)
    assert (actions.labels, actions.size) == (labels, len(labels))
    assert all(labels[action] == state.choices[index].label for action, index in actions.on_offer(state).items())


def test_a_cards_own_entries_have_numbers():
    game = game_of("create pack in table", "turn(seat(1))", more=OWL)
    actions = Actions(game, None)
    offered = [actions.labels[each] for each in actions.on_offer(game.start(1))]
    assert offered == ["Rest", "Owl: Paint red", "Owl: Paint blue"]


def test_two_entries_with_one_label_both_fit():
    game = game_of("seat(1) chooses:", '    "Rest": tie', '    "Rest": tie')
    assert Actions(game, None).on_offer(game.start(1)) == {0: 0, 1: 1}


def test_a_choice_that_does_not_fit_says_how_to_make_room():
    game = game_of("seat(1) chooses x from 0 to n")
    assert Actions(game, 10).on_offer(game.start(1)) == {number: number for number in range(61)}
    with pytest.raises(interpreter.UsageError, match=r'such as "60".*room for 9; raise spare_actions to 10 or more'):
        Actions(game, 9).on_offer(game.start(1))


@pytest.mark.parametrize("spare", [-1, 1.5, True])
def test_a_bad_number_of_spare_actions_is_refused(spare):
    with pytest.raises(interpreter.UsageError, match="spare_actions is a whole number"):
        Actions(game_of(), spare)


def test_in_shipped_games_only_namesakes_places_and_groups_take_spare_actions(shipped):
    actions, pick = Actions(shipped, None), random.Random(1).choice
    for seed in range(3):
        state = shipped.start(seed)
        while not state.over:
            on_offer = actions.on_offer(state)
            assert sorted(on_offer.values()) == list(range(len(state.choices)))
            for action, index in on_offer.items():
                label = state.choices[index].label
                if action < len(actions.labels):
                    assert label == actions.labels[action]
                else:
                    entry = inspection.offer(ruleset_of(shipped).program, position_of(state).cells, index).entry
                    assert re.search(r"#\d|\(\d", label) or any(of.is_group for _, of in entry.parts)
            state.choose(pick(state.choices))
