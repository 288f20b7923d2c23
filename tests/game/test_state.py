"""The Python interface."""

import copy
import json

import numpy as np
import pytest

import interpreter
from tests.paths import TESTS

EXAMPLES = TESTS / "language" / "examples"


def labels(state):
    return [choice.label for choice in state.choices]


@pytest.fixture(scope="module")
def kuhn():
    return interpreter.load(EXAMPLES / "kuhn.rules")


def test_a_choice_is_an_index_a_label_or_a_choice(kuhn):
    states = [kuhn.start(1) for _ in range(4)]
    for state, choice in zip(states, [1, np.int64(1), "Bet", states[0].choices[1]], strict=True):
        state.choose(choice)
    assert len({state.observations(1) for state in states}) == 1


@pytest.mark.parametrize("choice", [2, -1, "Fold", True, None, 1.0])
def test_an_illegal_choice_changes_nothing(kuhn, choice):
    state = kuhn.start(1)
    before = state.view(1), state.observations(1)
    with pytest.raises(interpreter.IllegalChoice):
        state.choose(choice)
    assert (state.view(1), state.observations(1)) == before


def test_choices_keep_their_labels_after_the_state_has_moved_on():
    state = interpreter.load(EXAMPLES / "high-card.rules").start(1)
    hand, choices = state.evaluate("seat(1).hand"), state.choices
    state.choose(0)
    assert [choice.label for choice in choices] == hand


def test_the_end(kuhn):
    state = kuhn.start(1)
    assert state.result is None
    for label in ("Bet", "Pass"):
        state.choose(label)
    assert state.result == interpreter.Result("win", (1,), {1: 1, 2: -1}, "fold")
    assert (state.over, state.player, len(state.choices)) == (True, None, 0)
    assert json.loads(json.dumps(state.view(2))) == state.view(2)
    with pytest.raises(interpreter.IllegalChoice, match="over"):
        state.choose(0)


def test_every_way_of_copying_is_independent(kuhn):
    state = kuhn.start(1)
    for twin in (state.copy(), copy.copy(state), copy.deepcopy(state)):
        twin.choose("Bet")
        assert (state.player, twin.player) == (1, 2)


def test_manual_chance_merges_copies_and_stops_when_all_are_alike():
    rules = "players 1\nkind Card\ndeck pack of Card:\n | name | copies |\n | A | 3 |\n | B | 1 |\nzone stock: hidden\n"
    state = interpreter.loads(rules + "play:\n create pack in stock\n shuffle stock\n tie").start(chance="manual")
    assert state.player == interpreter.CHANCE
    assert list(state.choices) == [interpreter.Choice("A", 0.75), interpreter.Choice("B", 0.25)]
    for label in "AB":
        state.choose(label)
    assert state.over
    assert state.evaluate("top(stock, 4)") == ["A", "B", "A", "A"]


def test_evaluate_gives_plain_values():
    state = interpreter.load(EXAMPLES / "carrion-core.rules").start(1)
    asked = [
        "first(flock)",
        "first(flock).bird",
        "players",
        "first(box)",
        "1 < 2",
        "army",
        "top(flock).zone is flock",
        "box",
    ]
    assert [state.evaluate(text) for text in asked] == ["One crow", "one", [1, 2], None, True, "army", True, []]
    with pytest.raises(interpreter.RulesError, match="flock"):
        state.evaluate("count(flok)")
    with pytest.raises(interpreter.RuleFailure, match="zero"):
        state.evaluate("1 / count(box)")
    assert not state.over


def test_a_rule_failure_names_its_line_and_is_no_result():
    state = interpreter.loads(
        "players 1\nrule odd(n: number): expect n is 1\nplay:\n seat(1) chooses n from 1 to 2\n odd(n)"
    ).start(0)
    with pytest.raises(interpreter.RuleFailure) as caught:
        state.choose("2")
    assert (caught.value.line, caught.value.message) == (2, "expected n is 1, but n is 2")
    assert caught.value.chain == ("in rule odd, at line 2", "in play, at line 5")
    assert state.over and state.result is None


@pytest.mark.parametrize(
    "settings",
    [
        {"players": 3},
        {"variants": ["short_fight"]},
        {"options": {"hand_size": 6}},
        {"options": {"hand": 4}},
        {"options": {"hand_size": True}},
    ],
)
def test_bad_settings_are_usage_errors(settings):
    with pytest.raises(interpreter.UsageError):
        interpreter.load(EXAMPLES / "carrion-core.rules", **settings)


@pytest.mark.parametrize("seat", [0, 3, None, "1", True])
def test_a_view_needs_a_real_seat(kuhn, seat):
    with pytest.raises(interpreter.UsageError):
        kuhn.start(0).view(seat)


def test_any_whole_number_is_a_seed():
    game = interpreter.load(EXAMPLES / "hearts.rules")
    seeds = [0, 1, -1, 2**32, 2**64, 10**30]
    deals = [tuple(game.start(seed).evaluate("every(hand)")) for seed in seeds * 2]
    assert len(set(deals)) == len(seeds)


def test_a_zone_in_text_lists_what_each_seat_sees_and_may_secretly_is_secret():
    state = interpreter.loads(
        "players 2\nkind Card\ndeck pack of Card:\n | name |\n | Ace |\n | Two |\n"
        "zone hand per player: private\nplay:\n"
        ' create pack in seat(1).hand\n say "{seat(1).hand} in {top(seat(1).hand).zone}"\n'
        " seat(1) may secretly choose n from 1 to 2\n tie"
    ).start(0)
    state.choose("Pass")
    assert state.observations(1)[-3:-1] == ("Ace, Two in Player 1's hand", "Player 1 secretly chooses Pass")
    assert state.observations(2)[-3:-1] == ("a card, a card in Player 1's hand", "Player 1 chooses in secret")
