"""Changing one cell for a run, or in a variant."""

import pickle

import pytest

import interpreter
from interpreter.analysis.parameters import parameters
from interpreter.display.faces import face_of
from interpreter.display.story import heading
from interpreter.game.examples import run_examples
from interpreter.game.game import model_of
from interpreter.game.replays.example_export import as_example
from interpreter.game.replays.replays import Replay

RULES = """players 2
values Suit: sun, moon
kind Card:
    cost: number
    bonus: number = 1
    suits: group of Suit = []
    text: text
    effect: rule
deck all of Card:
    | name      | copies | cost | bonus | effect          |
    | Sun Eater | 2      | 5    | 3     | add 1 to points |
    | St. Ives  | 1      | 2    |       |                 |
    | Spare     | 1      | 0    |       |                 |
deck ours of Card:
    | name      | copies |
    | Sun Eater | 1      |
    | St. Ives  | 1      |
deck theirs of Card:
    | name     |
    | St. Ives |
card "St. Ives":
    effect: add 10 to points
option list per player = ours, theirs
variant dear:
    set "Sun Eater".cost = 6
    set "Sun Eater".suits = sun, moon
    set "Sun Eater".effect = "add 100 to points"
zone hand per player: public
track points = 0
play:
    for each p in players: create p.list in p.hand
    for each c in seat(1).hand: c.effect
    seat(1) chooses card from seat(1).hand
    expect card.cost < 9
    tie
"""


def value(expression, options=None, **more):
    return interpreter.loads(RULES, options=options, **more).start(1).evaluate(expression)


@pytest.mark.parametrize(
    ("options", "expression", "expected"),
    [
        ({"Sun Eater.cost": "7"}, "first(all).cost", 7),
        ({"sun eater.Cost": 7}, "first(all).cost", 7),
        ({"St. Ives.cost": -1}, "last(ours).cost", -1),
        ({"Sun Eater.bonus": ""}, "first(all).bonus", 1),
        ({"Sun Eater.suits": ["sun", "moon"]}, "count(first(all).suits)", 2),
        ({"Sun Eater.text": "1, 2"}, "first(all).text", "1, 2"),
        ({"Sun Eater.effect": ""}, "points", 10),
        ({"St. Ives.effect": "add 5 to points"}, "points", 6),
        ({"Sun Eater.copies": 4}, "count(seat(1).hand)", 5),
        ({"Sun Eater.copies": 0}, "count(seat(1).hand)", 1),
        ({"theirs.Spare.copies": 3}, "count(seat(2).hand)", 4),
    ],
)
def test_a_run_changes_a_cell(options, expression, expected):
    assert value(expression, options) == expected


def test_a_variant_changes_cells_and_the_run_wins():
    assert (value("first(all).cost"), value("points")) == (5, 11)
    assert (value("first(all).cost", variants=["dear"]), value("points", variants=["dear"])) == (6, 110)
    assert value("first(all).cost", {"Sun Eater.cost": 8}, variants=["dear"]) == 8


@pytest.mark.parametrize(
    ("name", "given", "told"),
    [
        ("Sun Eatr.cost", "1", 'no piece called "Sun Eatr"; did you mean "Sun Eater"'),
        ("Sun Eater.cots", "1", 'did you mean "cost"'),
        ("Sun Eater.name", "x", "it has cost, bonus"),
        ("Sun Eater.cost", "dear", "Sun Eater.cost"),
        ("Sun Eater.cost", "1.5", "whole"),
        ("Sun Eater.cost", "", "needs a value"),
        ("Sun Eater.copies", "-1", "copies must be from 0"),
        ("St. Ives.copies", "2", 'several decks that are in play; say which deck, as in "ours.St. Ives"'),
        ("Spare.copies", "2", "no deck that is in play"),
    ],
)
def test_a_bad_cell_is_explained(name, given, told):
    with pytest.raises(interpreter.UsageError, match=told):
        interpreter.loads(RULES, options={name: given})


def test_a_variant_is_checked_while_it_is_off():
    with pytest.raises(interpreter.RulesError, match=r'25:21.*no field called "cots"'):
        interpreter.loads(RULES.replace('"Sun Eater".cost', '"Sun Eater".cots'))


def test_the_change_shows_and_is_kept(tmp_path):
    path = tmp_path / "game.rules"
    path.write_text(RULES)
    cells = {"sun eater.cost": "7", "Sun Eater.copies": 3, "Sun Eater.text": 'Say "{boo}"', "St. Ives.effect": ""}
    game = interpreter.load(path, options=cells | {"St. Ives.suits": "moon, sun"})
    assert "Sun Eater.cost = 7" in heading(game)
    assert face_of(model_of(game), model_of(game).rows["Sun Eater"]).fields["cost"] == "7"
    assert pickle.loads(pickle.dumps(game)).options == game.options
    state = game.start(1)
    state.choose(0)
    Replay.of(state).save(tmp_path / "kept.json")
    assert Replay.read("kept", (tmp_path / "kept.json").read_bytes()).load(path).options == game.options
    pasted = interpreter.loads(RULES + as_example(state, "Kept") + "    expect points is 3 and first(all).cost is 7")
    assert [trial.failure for trial in run_examples(pasted)] == [None]


def test_searches_can_vary_a_cell():
    game = interpreter.loads(RULES, options={"Sun Eater.cost": 4})
    cost, copies = parameters(game, ["sun eater.cost=2..8", "Sun Eater.copies=1,3"])
    assert (cost.name, cost.usual, cost.values) == ("Sun Eater.cost", 4, range(2, 9))
    assert (copies.usual, copies.values) == (1, (1, 3))


def test_fuzz_finds_the_value_that_breaks_the_rules(own_cache):
    from interpreter.analysis.fuzzing.fuzzer import Fuzzer

    game = interpreter.loads(RULES)
    fuzzer = Fuzzer(game, 1, parameters(game, ["Sun Eater.cost=0..12"]))
    list(fuzzer.run(games=2000))
    assert [fault.replay.options for fault in fuzzer.findings().faults] == [{"Sun Eater.cost": 9}]
