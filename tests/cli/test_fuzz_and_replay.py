import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from interpreter.cli import main
from tests.paths import TESTS

TOWER = TESTS / "game/replays/samples/tower.rules"
FUZZ = ("fuzz", "tower.rules", "--players", "2", "--set", "list=light", "--set", "height=5", "--games", "100")
FAILURE = "tower.rules:32:8: failure[expectation]: the tower is too heavy"


@pytest.fixture(autouse=True)
def rules(tmp_path, monkeypatch, own_cache):
    monkeypatch.chdir(tmp_path)
    return Path(shutil.copy(TOWER, tmp_path))


def call(*words):
    return CliRunner().invoke(main, words, catch_exceptions=False)


def test_a_fault_is_saved_and_replayed_to_the_same_failure(tmp_path):
    fuzzed = call(*FUZZ, "--save", "fault.json", "--json")
    [fault] = json.loads(fuzzed.stdout)["faults"]
    assert (fuzzed.exit_code, fault["file"], fault["line"], fault["players"]) == (1, "tower.rules", 32, 2)
    assert (fault["options"]["height"], fault["variants"], fault["choices"]) == (5, [], ['"Big" log'] * 3)
    replayed = call("replay", "fault.json")
    assert (replayed.exit_code, FAILURE in replayed.stderr, fault["message"] in replayed.stderr) == (1, True, True)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["fault.json", "tower.rules"]


def test_the_game_is_told_and_its_example_can_be_pasted(rules):
    told = call(*FUZZ, "--example").stdout
    assert all(words in told for words in (FAILURE, "has 3 choices", "Player 2 chooses", "Cards never played: 1 of 3"))
    rules.write_text(rules.read_text() + told[told.index("\nexample") : told.index("\nCoverage")])
    assert FAILURE in call("test", "tower.rules").stderr


def test_sound_rules_exit_with_0_and_save_nothing():
    result = call("fuzz", "starter", "--seconds", "0.1", "--save", "fault.json")
    assert (result.exit_code, "No faults in" in result.stdout, Path("fault.json").exists()) == (0, True, False)


@pytest.mark.parametrize(
    "flag", [("--save", "tower.rules"), ("--save", "no/such.json"), ("--seconds", "0"), ("--seconds", "nan")]
)
def test_a_bad_call_is_refused_before_the_search(rules, flag):
    result = call(*FUZZ, *flag)
    assert (result.exit_code, flag[0] in result.stderr, rules.read_text()) == (2, True, TOWER.read_text())


def test_a_game_that_does_not_end_replays_as_a_fault():
    shutil.copy(TESTS / "language/cases/endless-choice.rules", ".")
    assert (
        call("fuzz", "endless-choice.rules", "--games", "1", "--max-choices", "99", "--save", "f.json").exit_code == 1
    )
    result = call("replay", "f.json")
    assert (result.exit_code, "still going after 99 choices" in result.stderr) == (1, True)


def test_the_plain_run_saves_a_failure():
    result = call("tower.rules", "--set", "height=2", "--bots", "random")
    assert (result.exit_code, FAILURE in result.stderr) == (1, True)
    assert FAILURE in call("replay", result.stderr.split()[-1]).stderr


def test_a_replay_tells_the_same_game_whole_or_for_a_seat():
    whole = json.loads(call("starter", "--seed", "4", "--bots", "random", "--save", "game.json", "--json").stdout)
    assert json.loads(call("replay", "game.json", "--json").stdout)["log"] == whole["log"]
    hand = next(line for line in whole["log"] if line.endswith("Player 2's hand"))
    assert hand in call("replay", "game.json", "--seat", "2", "--detail").stdout
    assert "Player 2 draws 20, 3 and 5." in call("replay", "game.json", "--seat", "2").stdout
    seen = call("replay", "game.json", "--seat", "1")
    assert (seen.exit_code, hand in seen.stdout, "seed" in seen.stdout) == (0, False, False)
    assert call("replay", "game.json", "--seat", "3").exit_code == 2


def test_edited_rules_are_noticed_and_the_first_misfit_is_named(rules):
    call(*FUZZ, "--save", "fault.json")
    assert "have changed" not in call("replay", "fault.json").stderr
    Path("mended.rules").write_text(rules.read_text().replace("<= height", "<= 9 * height"))
    mended = call("replay", "fault.json", "--rules", "mended.rules")
    assert (mended.exit_code, "have changed" in mended.stderr) == (0, True)
    rules.write_text(
        rules.read_text().replace("from p.hand\n", "from p.hand where count(tower) < 2 or it.weight < 2\n")
    )
    edited = call("replay", "fault.json")
    assert (edited.exit_code, 'choice 3, ""Big" log", no longer fits' in edited.stderr) == (1, True)
    assert "log" not in call("replay", "fault.json", "--seat", "2").stderr


def test_only_fuzz_says_that_it_tries_every_number_of_players():
    helps = {name: " ".join(CliRunner().invoke(main, [name, "--help"]).stdout.split()) for name in ("fuzz", "simulate")}
    assert "How many play. Default: every number" in helps["fuzz"]
    assert "How many play. Default: the fewest" in helps["simulate"]
