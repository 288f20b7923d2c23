"""Each file in cases/ does what its first line says, through the command line."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import interpreter
from interpreter.cli import main
from interpreter.engine.worlds.workspace import REDEAL
from interpreter.game.game import ruleset_of
from interpreter.game.thinking.jobs import mode_for

CASES = Path(__file__).with_name("cases")


def run(command, case, *flags):
    return CliRunner().invoke(main, [command, str(CASES / f"{case}.rules"), *flags], catch_exceptions=False)


def test_every_case_is_tested():
    source = Path(__file__).read_text("utf-8")
    assert [path.stem for path in CASES.iterdir() if f'"{path.stem}"' not in source] == []


def test_endless_choice():
    one = run("run", "endless-choice", "--bots", "random", "--max-choices", "20", "--json")
    assert (one.exit_code, json.loads(one.stdout)["outcome"]) == (0, "unfinished")
    batch = run("simulate", "endless-choice", "--games", "5", "--bots", "random", "--workers", "1", "--json")
    assert (batch.exit_code, json.loads(batch.stdout)["unfinished"]) == (0, 5)


def test_endless_trigger():
    result = run("run", "endless-trigger", "--bots", "random")
    heading = result.stderr.splitlines()[0]
    assert result.exit_code == 1
    assert "endless-trigger.rules:11:" in heading
    assert "failure[too-deep]" in heading
    assert '"Echo"' in heading
    assert "It is a tie" not in result.output


def test_misspelt():
    result = run("check", "misspelt", "--json")
    assert result.exit_code == 1
    assert [(each["line"], each["hint"]) for each in json.loads(result.stdout)["diagnostics"]] == [
        (11, 'did you mean "destroy"?'),
        (19, 'did you mean "table"?'),
        (20, 'did you mean "Raven"?'),
    ]


@pytest.mark.parametrize("case", ["sheet", "slips", "same-pick", "shuffle-public"])
def test_every_example_passes(case):
    result = run("test", case, "--json")
    report, written = json.loads(result.stdout), (CASES / f"{case}.rules").read_text("utf-8").count('\nexample "')
    assert (result.exit_code, report["passed"], report["failed"]) == (0, written, 0)


def game(case, **settings):
    return interpreter.load(CASES / f"{case}.rules", **settings)


def test_all_lose():
    result = game("all-lose").start(1).result
    assert (result.outcome, result.reason) == ("tie", "all out together")


def test_last_standing():
    assert json.loads(run("run", "last-standing", "--json").stdout)["reason"] == "last one standing"


def test_group_where_is_refused_with_a_fix_that_works():
    (error,) = json.loads(run("check", "group-where", "--json").stdout)["diagnostics"]
    fix = "chooses cards from subsets(seat(1).hand, 1 to 3)"
    assert fix in error["hint"]
    text = (CASES / "group-where.rules").read_text("utf-8").replace("chooses 1 to 3 cards from seat(1).hand", fix)
    assert [each.label for each in interpreter.loads(text).start(1).choices] == ["7", "8", "9"]


def test_display():
    state = game("display").start(1)
    assert state.view(1)["shown"] == state.view(2)["shown"] == []


def test_phase_heading():
    states = [game("phase-heading").start(1) for _ in range(2)]
    for state, secret in zip(states, "13", strict=True):
        state.choose(secret)
    assert states[0].observations(2) == states[1].observations(2)
    assert "Resolve" in states[0].observations(2)


def test_slow_draft_needs_no_game_to_be_run_again():
    assert mode_for(ruleset_of(game("slow-draft")), is_seeded=True) == REDEAL


def test_sorted_deck():
    state = game("sorted-deck").start(1)
    assert {state.resample(1, seed=seed).evaluate("top(castle)") for seed in range(30)} == {"Baron A", "Baron B"}
    assert interpreter.simulate(game("sorted-deck"), 20, bots="greedy", seed=1)["wins"] == [20]


@pytest.mark.parametrize("players", [1, 3])
def test_turn_count(players):
    result = interpreter.simulate(game("turn-count", players=players), 10, bots="random", seed=1)
    assert result["metrics"]["turns"]["value"] == 6


def test_a_pass_that_only_ends_the_game_is_no_turn():
    text = (
        "players 2\ntrack n = 0\nplay:\n    take turns from seat(1) as p:\n        if n is 4: tie\n        add 1 to n"
    )
    assert interpreter.simulate(interpreter.loads(text), 2, bots="random", seed=1)["metrics"]["turns"]["value"] == 4


def test_a_heading_has_the_number_of_a_round_although_a_secret_ends_the_rounds():
    state = interpreter.loads("""players 2
phase Round(n: number): do nothing
play:
    roll last from 2 to 3 seen by seat(1)
    let n = 0
    repeat until n is last:
        add 1 to n
        Round(n)
    tie""").start(1)
    assert "Round: 2" in state.observations(2)
