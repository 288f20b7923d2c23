"""Runs the rule files beside this one. Each holds its own expectations.

subjects/  Every example passes. In one, `# Player 2 sees: TEXT` and `# Player 2 never sees: TEXT` are about that
           seat's observations.
failures/  Every example fails, each on a line that ends in `# failure[id]`.
errors/    Loading gives an error on each line that ends in `# error[id]`, and on no other.
"""

import re
from pathlib import Path

import pytest

import interpreter
from interpreter.game.examples import run_examples


def files_in(folder):
    paths = sorted((Path(__file__).parent / folder).glob("*.rules"))
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


def comments(path, pattern):
    lines = enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
    return [(number, found) for number, line in lines for found in re.findall(f"# {pattern}", line)]


@files_in("subjects")
def test_examples_pass(path):
    trials = list(run_examples(interpreter.load(path)))
    failures = [f"{trial.title}\n{trial.failure}" for trial in trials if trial.failure]
    assert trials
    assert not failures, "\n".join(failures)
    for number, (seat, never, text) in comments(path, r"Player (\d) (never )?sees: (.+)"):
        state = [trial.state for trial in trials if trial.span.line < number][-1]
        seen = "\n".join(state.observations(int(seat)))
        assert (text in seen) != bool(never), f"line {number}:\n{seen}"


@files_in("failures")
def test_examples_fail_where_marked(path):
    trials = list(run_examples(interpreter.load(path)))
    assert [trial.title for trial in trials if not trial.failure] == []
    assert sorted((trial.failure.line, trial.failure.id) for trial in trials) == comments(path, r"failure\[(.+)\]")


@files_in("errors")
def test_errors_are_where_marked(path):
    with pytest.raises(interpreter.RulesError) as raised:
        interpreter.load(path)
    errors = [(each.line, each.id) for each in raised.value.diagnostics if each.severity == "error"]
    assert errors == comments(path, r"error\[(.+)\]"), str(raised.value)


@pytest.mark.parametrize(
    ("players", "script", "outcome", "payoffs"),
    [
        (3, "seat(2) wins", "win", [-1, 1, -1]),
        (3, "others(seat(2)) wins", "win", [1, -1, 1]),
        (3, "players wins", "tie", [0, 0, 0]),
        (3, "seat(1) loses; players wins", "win", [-1, 1, 1]),
        (3, "seat(1) loses; tie", "tie", [-1, 0, 0]),
        (3, "seat(1) loses; players loses", "tie", [-1, 0, 0]),
        (3, "seat(1) sits out; tie", "tie", [0, 0, 0]),
        (2, "everyone wins", "win", [1, 1]),
        (2, "everyone loses", "loss", [-1, -1]),
        (1, "seat(1) wins", "win", [1]),
        (1, "seat(1) loses", "loss", [-1]),
        (2, "seat(1) wins\nformula payoff(p: player) = if p in winners then 7 else -2", "win", [7, -2]),
        (2, "repeat: seat(1) chooses n from [1]\nformula payoff(p: player) = 7", "unfinished", [0, 0]),
    ],
)
def test_results_which_examples_cannot_see(players, script, outcome, payoffs):
    state = interpreter.loads(f"players {players}\nplay:\n    {script}", limits=interpreter.Limits(choices=5)).start(0)
    while not state.over:
        state.choose(0)
    assert (state.result.outcome, list(state.result.payoffs.values())) == (outcome, payoffs)
