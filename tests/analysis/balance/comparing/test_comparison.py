import math
from pathlib import Path

import attrs
import pytest

import interpreter
from interpreter.analysis.balance.comparing.comparison import compare
from interpreter.analysis.balance.runs.experiments import Experiment
from interpreter.analysis.balance.runs.seatings import seatings
from interpreter.analysis.reports import comparison
from interpreter.analysis.worker_pool import WorkerPool
from tests.paths import ROOT

DICE = Path(__file__).parents[1] / "dice.rules"


def differences(result):
    return {each["metric"]: each for each in result["differences"]}


@pytest.mark.thorough
def test_intervals_cover_known_differences_about_95_times_in_100():
    versions = [
        Experiment(seatings(interpreter.load(DICE, options=options), ["random"]), ["min(die, mark)"])
        for options in ({}, {"mark": 7, "tie_on": 1})
    ]
    runs = [compare(*versions, 150, seed, WorkerPool(1)).changes for seed in range(150)]
    for name, truth in {"seat_1_wins": 0.1, "ties": 0.1, "min(die, mark)": 0.9}.items():
        found = [change.difference for changes in runs for change in changes if change.metric.name == name]
        assert 134 <= sum(each.low <= truth <= each.high for each in found) <= 149


def test_pairing_narrows_the_interval_even_when_an_edit_adds_chance():
    text = (ROOT / "rulesets" / "starter.rules").read_text()
    edited = text.replace(
        "    shuffle stock\n",
        "    chance chooses extra from 1 to 20\n    shuffle stock\n    if extra is 1: seat(1) wins\n",
    )
    result = interpreter.compare(interpreter.loads(text), interpreter.loads(edited), 3000, bots="random", seed=1)
    paired = differences(result)["seat_1_wins"]
    apart = [result[side]["metrics"]["seat_1_wins"] for side in ("before", "after")]
    assert paired["high"] - paired["low"] < math.hypot(*(each["high"] - each["low"] for each in apart)) / 3
    assert paired["low"] < 0.025 < paired["high"]
    assert result["summary"].startswith("With random bots, Player 1 wins: up 2.")


def test_an_ending_of_one_version_is_never_reached_in_the_other():
    edited = interpreter.loads(DICE.read_text().replace("seat(2) wins", 'seat(2) wins because "a high roll"'))
    found = differences(interpreter.compare(interpreter.load(DICE), edited, 100, bots="random", seed=1))
    assert found["ending: a high roll"]["before"] == found["ending: seat(2) wins"]["after"] == 0
    assert found["ending: a high roll"]["after"] == found["seat_2_wins"]["after"]


def test_more_games_are_not_urged_where_it_is_the_bots_that_disagree():
    versions = (Experiment(tuple(seatings(interpreter.load(DICE, options={"mark": n}), ["random"]))) for n in (4, 6))
    found = compare(*versions, 25, 1, WorkerPool(1))
    changes = tuple(attrs.evolve(each, is_clear=False, is_disputed=True) for each in found.changes)
    said = " ".join(x.headline + x.detail for x in comparison.findings(attrs.evolve(found, changes=changes)))
    assert "disagree" in said and "More games would not help" in said and "four times the games" not in said


def test_it_says_when_nothing_changed_and_when_it_cannot_tell():
    def summary(games, **settings):
        return interpreter.compare(
            interpreter.load(DICE), interpreter.load(DICE, **settings), games, bots="random", seed=1
        )["summary"].replace("With random bots, ", "")

    assert summary(100, variants=["unused"]) == "nothing changed: every figure was the same on all 100 deals."
    assert summary(25, options={"mark": 6}) == "these games cannot tell whether anything changed."
    assert "choices a game: up 2.00, from 2.00 to 4.00." in summary(100, options={"rounds": 2})


def test_rules_that_break_in_both_versions_are_not_passed_over():
    game = interpreter.loads(DICE.read_text().replace("    set die = face", "    expect face > 10"))
    assert interpreter.compare(game, game, 9, bots="random", seed=1)["summary"].startswith(
        "Before: the rules broke in 9 of 9 games."
    )
