"""The default answer is right, is the same whatever ran before, and is given only by bots that can be trusted."""

import json
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import interpreter
from interpreter.bots.training.recipe import SETTINGS
from interpreter.cli import main
from interpreter.support import folders
from tests.cli.test_balance import edit
from tests.paths import TESTS

RITUAL = "ritual.rules --set steps=2"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, own_cache, brief_training):
    shutil.copytree(TESTS / "cli/answers", tmp_path, dirs_exist_ok=True)
    for name in ("market.rules", "ring.rules"):
        shutil.copy(TESTS / "analysis/balance" / name, tmp_path)
    monkeypatch.chdir(tmp_path)
    edit("ring.rules", "play:\n", "play:\n    seat(1) chooses n from 1 to 2\n")


def run(line, status=0):
    result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def data(line):
    return json.loads(run(f"{line} --seed 1 --json").stdout)


def headlines(found):
    return " ".join(each["headline"] for each in found["findings"])


def suggested(text):
    return [line.partition("run-ruleset ")[2] for line in text.splitlines() if "run-ruleset " in line]


def test_by_default_the_seat_that_wins_with_good_play_has_the_edge(monkeypatch):
    monkeypatch.setattr(SETTINGS, "most_work", 1.0)
    found = data("simulate reverse.rules --set n=4")
    assert found["trusted"] and found["bots"] == ["learned"] * 2
    assert found["findings"][0]["headline"] == "Player 2 has an edge."
    assert interpreter.simulate(interpreter.load("reverse.rules", options={"n": 4}), seed=1)["wins"] == found["wins"]


@pytest.mark.parametrize("bots", ["random", "greedy"])
@pytest.mark.parametrize(
    "line",
    [
        "simulate reverse.rules",
        "compare reverse.rules --set n=2",
        "tune reverse.rules --vary n=2,3 --target seat_1_wins=0.5",
        "cards market.rules",
        "cards market.rules --vary Crown.points=0,6",
        "tournament ring.rules",
        "tournament ring.rules --discover best.txt",
    ],
)
def test_simple_bots_give_no_verdict(line, bots):
    found = data(f"{line} --bots {bots} --games 200")
    first, *rest = found["findings"]
    assert found["trusted"] is False and f"describe {bots} bots, and are no verdict" in first["headline"]
    assert all(each["tone"] == "note" and each["headline"].startswith(f"With {bots} bots, ") for each in rest)


@pytest.mark.parametrize("line", ["simulate", "tournament", "simulate --bots random", "compare --set list=heavy"])
def test_with_nothing_to_choose_there_is_no_training_and_any_bot_is_trusted(line):
    result = run(f"{line} no-choices.rules --seed 1 --json")
    assert "Training" not in result.stderr and json.loads(result.stdout)["trusted"]


def test_an_answer_does_not_depend_on_what_ran_before():
    first = data(f"simulate {RITUAL}")
    assert first["wins"][0] > 950
    shutil.rmtree(folders.cache("bots"))
    run(f"simulate {RITUAL} --set prize=0")
    run(f"train {RITUAL} --games 20")
    assert data(f"simulate {RITUAL}") == first == data(f"simulate {RITUAL}")


def test_a_bot_that_was_trained_under_other_settings_gives_no_verdict():
    run(f"train {RITUAL} --set prize=0 --output mine.bot")
    assert data(f"simulate {RITUAL} --set prize=0 --bots mine.bot")["trusted"]
    for line in (f"simulate {RITUAL}", f"compare {RITUAL} --before-set steps=2 --before-set prize=0"):
        found = data(f"{line} --bots mine.bot")
        assert not found["trusted"] and "other settings (prize was 0, and is now 100)" in headlines(found)


def test_cards_and_tournaments_flag_such_a_bot_too():
    run("train market.rules --games 50 --output mine.bot")
    for line in ("cards market.rules --bots mine.bot", "tournament market.rules --bots mine.bot,search:5"):
        found = data(f"{line} --set Crown.points=1 --games 20")
        assert not found["trusted"] and "Crown.points was as written, and is now 1" in headlines(found)


def test_seats_are_judged_by_the_payoff_where_there_is_one():
    Path("stakes.rules").write_text(
        "players 2\ntrack pot per player = 0\nformula payoff(p: player) = p.pot - next(p).pot\nplay:\n"
        "    roll die from 1 to 4\n    if die is 1:\n        set seat(2).pot = 9\n        seat(2) wins\n"
        "    set seat(1).pot = 1\n    seat(1) wins\n"
    )
    warnings = [each["headline"] for each in data("simulate stakes.rules")["findings"] if each["tone"] == "warning"]
    assert warnings == ["Player 2 has an edge in payoff."]


def test_a_card_that_may_change_only_the_payoff_is_not_called_idle():
    line = "cards market.rules --bots random --games 9000"
    idle = {card["name"] for card in data(line)["cards"] if card["verdict"] == "no difference"}
    edit("market.rules", "zone box", "formula payoff(p: player) = count(p.hand)\nzone box")
    assert idle and idle <= {card["name"] for card in data(line)["cards"] if card["doubt"] == "payoff"}


def test_suggested_commands_work_when_pasted():
    Path("market.rules").rename("-my $market.rules")
    flags = "--set 'Crown.points=5' --games 50 --retrain --max-choices 99"
    said = run(f"simulate --bots random --cards {flags} -- '-my $market.rules'").stdout
    said += run(f"train {flags} -- '-my $market.rules'").stdout
    lines = suggested(said)
    assert {line.split()[0] for line in lines} >= {"simulate", "cards"}
    for line in lines:
        assert "Crown.points=5" in line
        run(f"{line} --games 20{' --bots random' * line.startswith('cards')}")


def test_a_suggested_replay_may_read_what_the_run_could():
    Path("game").mkdir()
    Path("parts").mkdir()
    Path("parts/part.rules").write_text("track score = 0\n")
    Path("game/main.rules").write_text('use "../parts/part.rules"\nplayers 2\nplay: tie\n')
    (line,) = suggested(run("simulate game/main.rules --allow parts --games 5 --replays 'my games'").stderr)
    run(line)


@pytest.mark.parametrize(
    "line",
    ["run", "list", "test", "fuzz --games 1", "simulate", "compare --set list=heavy", "tournament", "cards", "train"],
)
def test_every_command_shows_a_warning_once(line):
    edit("no-choices.rules", "zone scale", "track idle = 0\nzone scale")
    (warning,) = interpreter.load("no-choices.rules").warnings
    assert run(f"{line} no-choices.rules").stderr.count(f"warning[{warning.id}]") == 1
