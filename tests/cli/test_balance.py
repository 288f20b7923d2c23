"""`simulate`, `compare` and `tune`, as a designer types them."""

import csv
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from interpreter.cli import main
from interpreter.game.replays.replays import Replay
from tests.paths import ROOT, TESTS


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    for name in ("dice.rules", "gifts.rules"):
        shutil.copy(TESTS / "analysis" / "balance" / name, tmp_path)
    monkeypatch.chdir(tmp_path)


def run(line, status=0):
    words = shlex.split(line)
    if words[0] in ("simulate", "compare", "tune") and "--bots" not in words:
        words += ["--bots", "random"]  # they need no training
    result = CliRunner().invoke(main, words, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def data(line, status=0):
    return json.loads(run(f"{line} --seed 1 --json", status).stdout)


def edit(name, old, new):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))


def change(result, metric):
    found = next(each for each in result["differences"] if each["metric"] == metric)
    return found["before"], found["after"]


def test_simulate_puts_its_findings_first_and_timings_apart():
    result = run("simulate dice.rules --set mark=10 --games 100 --seed 1")
    assert result.stdout.splitlines()[:5] == [
        "Dice: 2 players, mark = 10, seed 1, 100 games, random bots",
        "",
        "- These figures describe random bots, and are no verdict on the game. For a verdict, run:",
        "  run-ruleset simulate dice.rules --bots learned --set mark=10",
        "- With random bots, Player 1 has an edge. Player 1 wins 100.0%, and Player 2 wins 0.0%.",
    ]
    assert "a second" in result.stderr


def test_a_tie_an_unfinished_game_and_each_failure_have_a_replay():
    edit("dice.rules", "    repeat rounds", "    expect die > 1\n    expect die > 2\n    repeat rounds + die / 10 * 9")
    result = data("simulate dice.rules --set tie_on=3 --max-choices 6 --bots random,greedy --rotate --replays odd", 1)
    ends = []
    for sample in result["samples"]:
        replay = Replay.read(sample["replay"])
        followed = replay.follow(replay.load())
        ends.append((sample["kind"], followed.failure.line if followed.failure else followed.state.result.outcome))
    assert sorted(ends[:2]) + ends[2:] == [
        ("failure", 20),
        ("failure", 21),
        ("unfinished", "unfinished"),
        ("tie", "tie"),
    ]


def test_a_game_that_always_fails_still_gets_every_output():
    edit("gifts.rules", "    shuffle stock", "    expect empty(stock)\n    shuffle stock")
    assert (
        "The rules broke in 5 of 5 games" in run("simulate gifts.rules --games 5 --report r.html --csv f.csv", 1).stdout
    )
    assert data("simulate gifts.rules --games 5", 1)["mean_choices"] is None
    assert change(data("compare gifts.rules --set crowns=0 --games 5 --report c.html", 1), "failures") == (1, 1)
    assert data("tune gifts.rules --target ties=0 --games 5", 1)["best"] is None


def test_skill_is_found_only_where_there_is_some():
    by_skill, by_luck = (
        data(f"simulate {name}.rules --skill --games 4000 --skill-games 4000") for name in ("gifts", "dice")
    )
    assert by_skill["skill"][0]["wins"]["low"] > by_skill["skill"][0]["luck"] == 0.5
    assert by_luck["skill"][0]["skill"] == 0
    assert any("“the Crown”" in each["detail"] for each in by_skill["findings"] if "greedy bots" in each["headline"])
    assert any("nothing clearly changes" in each["headline"] for each in by_luck["findings"])


def test_no_name_becomes_a_formula():
    for old, new in {"| Ghost": "| =1+1 ", "Pebble {rank}": "@a;-b,{rank}"}.items():
        edit("gifts.rules", old, new)
    run("simulate gifts.rules --games 400 --seed 1 --cards-csv cards.csv --csv all.csv --measure '-1 - crowns'")
    cards, figures = (
        list(csv.reader(Path(name).read_text("utf-8-sig").splitlines())) for name in ("cards.csv", "all.csv")
    )
    assert {"Crown", "'=1+1", "'@a;'-b,1"} < {row[0] for row in cards}
    assert figures[-1][:2] == ["'-1 - crowns", "-2.0"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("simulate dice.rules --report dice.rules", "ends in .html"),
        ("simulate dice.rules --csv nowhere/out.csv", "cannot be written"),
        ("simulate dice.rules --csv a.csv --cards-csv a.csv", "named twice"),
        ("simulate sheet.rules --cards-csv pack.csv", "the game reads it"),
        ("simulate dice.rules --rotate-decks", "no decks to rotate"),
        ("simulate dice.rules --skill-bots serch", 'did you mean "search"'),
        ("compare dice.rules gifts.rules --measure die", "cannot be measured in gifts.rules"),
        ("compare dice.rules gifts.rules --revision HEAD", "not both"),
        ("compare dice.rules --revision HEAD", "not in a git repository"),
        ("tune dice.rules --target choises=3", 'did you mean "choices"'),
        ("tune dice.rules --target ties", "FIGURE=NUMBER"),
        ("tune dice.rules --target ties=nan", "FIGURE=NUMBER"),
        ("tune dice.rules --target ties=50", "is a share"),
        ("tune dice.rules --target ties=0 --vary marc", 'did you mean "mark"'),
        ("tune dice.rules --target ties=0 --vary mark=5..11", "it can be 0 to 10"),
        ("tune gifts.rules --target ties=0 --set crowns=1", "nothing to vary"),
    ],
)
def test_a_bad_call_is_refused_before_any_game(line, message):
    Path("pack.csv").write_text("name,rank\nAce,1\n")
    Path("sheet.rules").write_text('use "gifts.rules"\ndeck more of Card from "pack.csv"\n')
    assert message in run(line, 2).stderr
    assert Path("pack.csv").read_text() == "name,rank\nAce,1\n"


@pytest.mark.parametrize(
    ("line", "module", "extra"),
    [
        ("simulate dice.rules --cluster unused", "distributed", "cluster"),
        ("tune dice.rules --target ties=0", "optuna", "tune"),
    ],
)
def test_a_missing_extra_is_named_and_plain_runs_need_none(line, module, extra, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    assert f"[{extra}]" in run(line, 2).stderr
    run("simulate dice.rules --games 5 --cards")
    run("compare dice.rules --set mark=1 --games 5")


def test_settings_go_to_the_second_version_or_with_two_files_to_both():
    shutil.copy("dice.rules", "other.rules")
    assert change(data("compare dice.rules --set rounds=3"), "choices") == (2, 6)
    assert change(data("compare dice.rules --before-set rounds=2 --set rounds=3"), "choices") == (4, 6)
    assert change(data("compare dice.rules other.rules --set rounds=3"), "choices") == (6, 6)


def test_a_revision_brings_its_own_sheets_and_used_files():
    Path("game/parts").mkdir(parents=True)
    shutil.move("gifts.rules", "game/parts")
    Path("game/parts/more.csv").write_text("name,copies,rank\nAce,2,1\n")
    Path("game/parts/more.rules").write_text('deck more of Card from "more.csv"\n')
    Path("game/main.rules").write_text('use "parts/gifts.rules"\nuse "parts/more.rules"\n')
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for words in (["init", "-q"], ["add", "game"], ["commit", "-qm", "First"]):
        subprocess.run([*git, *words], check=True)
    edit("game/parts/more.csv", "2", "5")
    assert change(data("compare game/main.rules --revision HEAD --measure count(more)"), "count(more)") == (2, 5)
    assert "Ace,5" in Path("game/parts/more.csv").read_text()
    assert "no git revision" in run("compare game/main.rules --revision=--all", 2).stderr
    assert 'has no file called "dice.rules"' in run("compare dice.rules --revision HEAD", 2).stderr


def test_tune_finds_a_known_setting_and_confirms_it_on_fresh_deals():
    result = data("tune dice.rules --set tie_on=0 --target seat_1_wins=70% --target choices=24 --games 500 --trials 60")
    assert result["best"]["options"] == {"mark": 7, "rounds": 12}
    assert len({json.dumps(trial["options"]) for trial in result["trials"]}) == 60
    wins, choices = result["confirmed"]
    assert (wins["verdict"], wins["games"], choices["value"], choices["untuned"]) == ("met", 2000, 24, 2)
    assert wins["value"] != data("simulate dice.rules --set mark=7 --games 2000")["metrics"]["seat_1_wins"]["value"]


def test_tune_leaves_out_illegal_settings_and_says_when_it_missed():
    edit("dice.rules", "track die", 'legal:\n    expect rounds < 4 because "too long"\ntrack die')
    shown = run("tune dice.rules --target choices=80 --vary rounds=2..4 --vary unused --games 30 --seed 1").stdout
    assert "the best of 6 settings tried: --set rounds=3\n" in shown
    assert "missed" in shown
    assert "--variant unused --set rounds=4: too long" in shown


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_shows_progress_and_ctrl_c_prints_what_there_is():
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "interpreter", "simulate", "dice.rules", "--games", "2000000000", "--json"]
    command += ["--bots", "random"]
    environment = os.environ | {"PYTHONPATH": str(ROOT), "TERM": "xterm", "COLUMNS": "100"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, env=environment) as process:
        os.close(terminal)
        try:
            shown = b""
            while shown.count(b"/2000000000") < 4:
                shown += os.read(screen, 4096)
            process.send_signal(signal.SIGINT)
            result = json.loads(process.communicate(timeout=60)[0])
        finally:
            process.kill()
            os.close(screen)
    assert (process.returncode, result["stopped"]) == (130, True)
    assert 0 < result["games"] == sum(result["wins"])
