import csv
import random

import pytest

import interpreter
from interpreter.game.examples import run_examples
from tests.paths import ROOT

FOLDER = ROOT / "rulesets" / "titans"
RULES = FOLDER.with_suffix(".rules")
DAWN_WATCH = (FOLDER / "dawn-watch.txt").read_text()


@pytest.fixture(scope="module")
def game():
    return interpreter.load(RULES)


def with_list(tmp_path, text):
    path = tmp_path / "mine.txt"
    path.write_text(text)
    return interpreter.load(RULES, options={"list": [str(path), "night_shift"]})


def test_the_examples_pass(game):
    trials = list(run_examples(game))
    assert trials
    assert [f"{trial.title}: {trial.failure}" for trial in trials if trial.failure] == []
    assert game.warnings == ()


def test_card_text_is_readable_and_has_an_example():
    cards = list(csv.DictReader((FOLDER / "cards.csv").read_text().splitlines()))
    examples = (FOLDER / "card-examples.rules").read_text()
    with_text = [card for card in cards if card["special"]]
    assert with_text == [card for card in cards if card["text"]]
    assert {card["type"] for card in with_text} == {"character", "skillz", "storyline", "field"}
    assert [card["name"] for card in with_text if f'example "{card["name"]} ' not in examples] == []


def test_a_designers_list_is_played(tmp_path):
    state = with_list(tmp_path, DAWN_WATCH.replace("Old Harbour", "Scrapyard")).start(seed=1)
    assert "Scrapyard" in state.evaluate("seat(1).fields")


def test_an_illegal_list_is_refused_with_each_reason(tmp_path):
    with pytest.raises(interpreter.RulesError) as refusal:
        with_list(tmp_path, "4 Sparrow\n2 Old Harbour\n")
    assert [each.message.split(" (expected")[0] for each in refusal.value.diagnostics] == [
        "a deck needs 30 Characters, Skillz and Storylines, and Player 1's has 4",
        "a deck needs 3 Fields, and Player 1's has 2",
        "the Limits of a deck's Fields must total 10, and Player 1's total 6",
        "Player 1's deck has 4 copies of Sparrow, and max_copies is 3",
    ]


def test_neither_fields_nor_decks_are_known_by_their_order(game):
    states = [game.start(seed) for seed in range(12)]
    for seat in (1, 2):
        assert len({state.evaluate(f"first(seat({seat}).fields)") for state in states}) == 3
        assert len({state.evaluate(f"first(seat({seat}).deck)") for state in states}) > 3


def test_a_face_down_field_is_not_named_to_the_enemy(game):
    state, chooser = game.start(seed=1), random.Random(1)
    names = state.evaluate("seat(2).fields")
    while hidden := state.evaluate("seat(2).fields where it.face_down"):
        seen = str([state.view(1), state.observations(1), state.choices if state.player == 1 else ()])
        assert [name for name in hidden if name in seen] == []
        state.choose(chooser.randrange(len(state.choices)))
    assert all(name in str(state.observations(1)) for name in names)


@pytest.mark.parametrize(
    ("variants", "options"),
    [
        ([], {}),
        (["teams"], {"limit_test": "grades_summed", "equal_power": "both_trashed", "empty_deck": "lose"}),
        ([], {"side_power": "strongest_only", "captives": "just_one", "any_field": True, "one_attack": True}),
        (
            ["early_storylines"],
            {
                "field_damage": "one_each",
                "damage_on_win": True,
                "damage_regardless": True,
                "equal_power": "defender_wins",
                "empty_deck": "reshuffle",
            },
        ),
    ],
)
def test_random_games_end_and_each_seat_wins_a_fair_share(variants, options):
    run = interpreter.simulate(
        interpreter.load(RULES, variants=variants, options=options), bots="random", games=200, seed=1, workers=1
    )
    assert (run["failures"], run["unfinished"]) == (0, 0)
    assert min(run["wins"]) > 0.35 * sum(run["wins"]) > 50
