"""The plain run, `check`, `test`, `list` and `new`."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from unittest.mock import MagicMock

import click
import pytest
from click.testing import CliRunner

from interpreter import loads
from interpreter.cli import main
from interpreter.game.examples import run_examples
from interpreter.game.game import model_of


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch, own_cache):
    monkeypatch.chdir(tmp_path)


def run(line, status=0):
    result = CliRunner().invoke(main, line.split(), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


@pytest.mark.parametrize(("name", "phase"), [("carrion.rules", "Battle"), ("titans", "Staging")])
def test_the_plain_run_tells_a_whole_game(name, phase):
    story = run(f"{name} --seed 5").stdout
    for part in (f"\n{phase}", "Player 2 draws", " goes from ", "The table at the end", "seed 5"):
        assert part in story
    result = json.loads(run(f"--seed 5 --json {name}").stdout)
    assert f"Player {result['winners'][0]} wins: {result['reason']}" in story


def test_a_file_here_comes_before_a_shipped_one():
    Path("carrion.rules").write_text('game "Mine"\nplayers 1\nplay: tie')
    assert run("carrion.rules").stdout.startswith("Mine")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("carion", 'did you mean "carrion"'),
        ("simulat carrion", 'did you mean "simulate"'),
        ("export carrion.rules", 'no command called "export"; the commands are run, new'),
        ("export --json carrion.rules", 'no command called "export"'),
        ("carrion extra", "unexpected extra argument"),
        ("carrion --set hand_size=9", "3 to 5"),
        ("carrion --set hand_size", "OPTION=VALUE"),
        ("carrion --variant short_fight", 'did you mean "short_flight"'),
        ("carrion --players 3", "2 players"),
        ("carrion --bots random,random,random", "one for each"),
        ("carrion --bots gredy", 'did you mean "greedy"'),
        ("titans --set list=mine.txt", "no such deck and no file"),
        ("check nowhere.rules", "no rule file"),
    ],
)
def test_a_bad_call_exits_with_2(line, message):
    result = run(line, 2)
    assert message in result.stderr
    assert result.stdout == ""


def test_faulty_rules_exit_with_1():
    Path("bad.rules").write_text("players 2\nplay:\n    shuffle stok\n    nobody wins\n")
    assert [line.split(": ")[0] for line in run("check bad.rules", 1).stderr.splitlines()[::3]] == [
        "bad.rules:3:13",
        "bad.rules:4:5",
    ]
    assert [each["line"] for each in json.loads(run("check bad.rules --json", 1).stdout)["diagnostics"]] == [3, 4]
    Path("open.rules").write_text('players 2\nplay: say "hello"\nexample "Sums": expect 1 + 1 is 3\n')
    assert "open.rules:2:" in run("open.rules", 1).stderr
    assert "1 example, 0 passed, 1 failed" in run("test open.rules", 1).stdout


def test_list_shows_games_and_then_settings_with_their_descriptions():
    games = run("list").stdout
    assert "carrion.rules" in games and "standard-pack" not in games
    settings = json.loads(run("list carrion --json").stdout)
    assert all(each["description"] for each in settings["options"] + settings["variants"])
    assert "hand_size = 4   (3 to 5)" in run("list carrion").stdout


@pytest.mark.parametrize("model", ["", "--from titans", "--from hearts"])
def test_new_makes_a_game_that_runs_and_never_overwrites(model):
    run(f"new mine {model}")
    assert run("check mine.rules").stderr == ""
    run("mine.rules --bots random")
    Path("mine.rules").write_text("my work")
    assert "already there" in run(f"new mine {model}", 2).stderr
    assert Path("mine.rules").read_text() == "my work"


def test_a_failed_new_leaves_nothing_behind(monkeypatch):
    really_open = Path.open

    def full_disk(path, mode="r", *rest, **more):
        file = really_open(path, mode, *rest, **more)
        if mode == "xb" and path.suffix == ".txt":
            file.close()
            file = MagicMock(**{"__enter__.return_value.write.side_effect": OSError(28, "No space left on device")})
        return file

    monkeypatch.setattr(Path, "open", full_disk)
    assert "cannot be written: No space left" in run("new games/mine --from titans", 2).stderr
    assert list(Path().iterdir()) == []


def test_save_writes_over_a_replay_and_nothing_else():
    Path("package.json").write_text('{"name": "mine"}')
    assert "is not a replay" in run("kuhn --save package.json", 2).stderr
    assert Path("package.json").read_text() == '{"name": "mine"}'
    for seed in (1, 2):
        run(f"kuhn --bots random --seed {seed} --save game.json")
    assert json.loads(Path("game.json").read_text())["seed"] == 2


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
def test_closed_streams_are_let_be():
    Path("bad.rules").write_text("zone")
    command = f"{shlex.quote(sys.executable)} -m interpreter check"
    done = subprocess.run(f"{command} kuhn >&-", shell=True, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    done = subprocess.run(f"{command} bad.rules 2>&-", shell=True, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "bad.rules: 1 error\n")


def test_an_example_with_settings_has_only_its_like_checked_again():
    text = "option n = 0\n" + "".join(f'example "e" with n = {n % 3 + 1}: expect n is {n % 3 + 1}\n' for n in range(6))
    results = list(run_examples(loads(text)))
    assert [(each.failure, len(model_of(each.state.game).examples)) for each in results] == [(None, 2)] * 6
    assert [each.span.line for each in results] == [2, 3, 4, 5, 6, 7]


def test_a_copy_reads_its_own_folder():
    run("new mine --from titans")
    Path("mine/dawn-watch.txt").write_text("1 Sparrow")
    assert "not-legal" in run("check mine.rules", 1).stderr


def test_every_command_and_flag_is_explained():
    for name in main.list_commands(None):
        command = main.get_command(None, name)
        assert command.help
        assert all(flag.help for flag in command.params if isinstance(flag, click.Option) and not flag.hidden), name


@pytest.mark.parametrize(("line", "idle"), [("kuhn", "--workers"), ("check kuhn", "--seed"), ("test kuhn", "--bots")])
def test_a_shared_flag_that_has_no_bearing_is_noted_and_let_be(line, idle):
    result = run(f"{line} --seed 1 --bots random --workers 2 --players 2 --json")
    assert f"{idle} makes no difference" in result.stderr
    assert json.loads(result.stdout)
