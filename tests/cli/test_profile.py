"""`simulate --profile` names the lines that take the time."""

import json

import pytest
from click.testing import CliRunner

from interpreter.analysis.balance.runs import profiles
from interpreter.cli import main

# Line 4 does thousands of times the work of all the rest, so no computer can put another first.
SLOW = """players 2
track total = 0
formula slow(p: player):
    give sum(1 to 20000, (it * it + total) mod 7)
formula standing(p: player) = {standing}
play:
    for each p in players:
        p chooses n from 1 to 3
        add {added} to total
    tie
"""


@pytest.fixture(autouse=True)
def briefly(monkeypatch):
    monkeypatch.setattr(profiles, "_SECONDS", 0.3)


def simulate(folder, *flags, **parts):
    (folder / "slow.rules").write_text(SLOW.format(**parts))
    bots = ["--bots", "random"] * ("--bots" not in flags)
    result = CliRunner().invoke(
        main, ["simulate", str(folder / "slow.rules"), "--games", "4", "--seed", "1", *bots, *flags]
    )
    assert result.exit_code == 0, result.output
    return result.stdout


def test_the_costly_line_comes_first_with_its_text(tmp_path):
    lines = simulate(tmp_path, "--profile", standing="0", added="slow(p)").partition("Where the time goes")[2]
    assert lines.splitlines()[1].endswith("%  slow.rules:4  give sum(1 to 20000, (it * it + total) mod 7)")


def test_a_line_that_only_bots_run_is_found_and_the_figures_stay_as_they_were(tmp_path):
    flags, parts = ["--json", "--bots", "greedy", "--rotate"], {"standing": "slow(p)", "added": "n"}
    found = json.loads(simulate(tmp_path, "--profile", *flags, **parts))
    profile = found.pop("profile")
    assert profile["lines"][0]["line"] == 4
    assert sum(line["share"] for line in profile["lines"]) + profile["elsewhere"] == pytest.approx(1)
    assert found["metrics"] == json.loads(simulate(tmp_path, *flags, **parts))["metrics"]
