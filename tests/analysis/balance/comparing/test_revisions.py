"""`compare --revision`, on real git repositories."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from interpreter.cli import main

RULES = """game "Lists"
players 2
option list per player = pack
option motto = "none"
kind Card:
    rank: number = 0
deck pack of Card from "parts/cards.csv"
play:
    seat(1) wins
"""


def git(*words, folder="."):
    settings = ("user.name=Test", "user.email=test@example.com", "commit.gpgsign=false", "protocol.file.allow=always")
    flags = [word for setting in settings for word in ("-c", setting)]
    subprocess.run(["git", *flags, *words], cwd=folder, check=True, capture_output=True)


def commit(folder="."):
    git("add", "-A", folder=folder)
    git("commit", "-qm", "More", folder=folder)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def aces(count):
    return f"name,copies\nAce,{count}\n"


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    write(tmp_path / "game" / "main.rules", RULES)
    monkeypatch.chdir(tmp_path / "game")
    write("parts/cards.csv", aces(2))
    write("mine.txt", "3 Ace\n")
    git("init", "-q")


def run(flags="", file="main.rules", status=0):
    line = f"compare {file} --revision HEAD --games 4 --bots random --measure count(seat(1).list) --json {flags}"
    result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def sizes(result):
    return [json.loads(result.stdout)[side]["measures"]["count(seat(1).list)"] for side in ("before", "after")]


@pytest.mark.parametrize(
    ("folder", "file", "name"),
    [
        (".", "main.rules", "mine.txt"),
        ("parts", "../main.rules", "../mine.txt"),
        ("..", "game/main.rules", "mine.txt"),
        ("..", "game/main.rules", "game/mine.txt"),
        (".", "main.rules", "{here}/mine.txt"),
    ],
)
def test_a_deck_list_is_read_as_it_was_however_it_is_named(folder, file, name, monkeypatch):
    commit()
    write("mine.txt", "7 Ace\n")
    name = name.format(here=Path.cwd().as_posix())
    monkeypatch.chdir(folder)
    result = run(f"--set list={name},pack --set motto=mine.txt", file)
    assert sizes(result) == [3, 7]
    assert json.loads(result.stdout)["before"]["options"] == {"list": [name, "pack"], "motto": "mine.txt"}


def test_a_list_that_only_one_version_has():
    commit()
    os.rename("mine.txt", "new.txt")
    write("new.txt", "7 Ace\n")
    assert sizes(run("--before-set list=mine.txt --set list=new.txt")) == [3, 7]
    result = run("--set list=new.txt")
    assert sizes(result) == [7, 7]
    assert 'does not hold "new.txt"' in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs links")
def test_a_link_leads_where_it_did_then():
    os.symlink("../mine.txt", "parts/best.txt")
    commit()
    write("new.txt", "7 Ace\n")
    os.remove("parts/best.txt")
    os.symlink("../new.txt", "parts/best.txt")
    assert sizes(run("--set list=parts/best.txt")) == [3, 7]


def test_a_file_goes_through_the_filter_that_its_commit_names():
    git("config", "filter.mask.clean", "tr 2 8")
    git("config", "filter.mask.smudge", "tr 8 2")
    write(".gitattributes", "*.csv filter=mask\n")
    commit()
    write("parts/cards.csv", aces(5))
    assert sizes(run()) == [2, 5]
    write(".gitattributes", "")
    index = Path(".git/index").read_bytes()
    assert sizes(run()) == [2, 5]
    assert Path(".git/index").read_bytes() == index
    git("config", "filter.mask.smudge", "false")
    assert "external filter 'false' failed" in run(status=2).stderr


def test_a_pointer_to_large_file_storage_is_not_read_as_a_sheet():
    write("parts/cards.csv", f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 20\n")
    commit()
    write("parts/cards.csv", aces(5))
    assert "is kept in Git LFS" in run(status=2).stderr


def test_a_submodule_is_read_at_the_commit_that_it_had():
    os.rename("parts", "../cards")
    git("init", "-q", folder="../cards")
    commit("../cards")
    git("submodule", "add", str(Path("../cards").resolve()), "parts")
    commit()
    write("parts/cards.csv", aces(5))
    commit("parts")
    assert sizes(run()) == [2, 5]
    os.rename("parts/.git", "../unlinked")
    assert 'the submodule "parts" is not checked out' in run(status=2).stderr


def test_an_inherited_git_dir_counts_only_if_it_is_the_files_own(monkeypatch):
    commit()
    write("../other/main.rules", RULES)
    write("../other/parts/cards.csv", aces(9))
    git("init", "-q", folder="../other")
    commit("../other")
    monkeypatch.setenv("GIT_DIR", str(Path("../other/.git").resolve()))
    assert sizes(run()) == [2, 2]
    os.rename(".git", "../apart")
    assert "not in a git repository" in run(status=2).stderr
    monkeypatch.setenv("GIT_DIR", "../apart")
    monkeypatch.setenv("GIT_WORK_TREE", ".")
    assert sizes(run()) == [2, 2]


def test_a_repository_of_another_user_is_refused_with_gits_own_advice(monkeypatch):
    commit()
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    assert "safe.directory" in run(status=2).stderr


def test_a_deck_list_stays_as_it_was_when_the_decks_are_rotated():
    commit()
    write("mine.txt", "7 Ace\n")
    assert sizes(run("--set list=mine.txt,pack --rotate-decks")) == [(3 + 2) / 2, (7 + 2) / 2]


@pytest.mark.skipif(sys.platform == "win32", reason="needs shell scripts")
def test_the_repository_is_left_as_it_was_and_runs_no_hook():
    commit()
    write("parts/cards.csv", aces(5))
    for name in ("post-index-change", "post-checkout", "reference-transaction"):
        write(f".git/hooks/{name}", f"#!/bin/sh\ntouch '{Path.cwd()}/hooked'\n")
        os.chmod(f".git/hooks/{name}", 0o755)

    def files():
        return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    before = files()
    assert sizes(run()) == [2, 5]
    assert files() == before


@pytest.mark.skipif(sys.platform == "win32", reason="needs links")
def test_a_link_to_todays_files_is_owned_up_to():
    os.symlink(Path("mine.txt").resolve(), "parts/best.txt")
    commit()
    assert 'does not hold "mine.txt"' in run("--set list=parts/best.txt").stderr


def test_the_replay_of_an_old_game_is_allowed_the_old_folders():
    write("parts/main.rules", RULES.replace("parts/", "../sheets/").replace("seat(1) wins", 'tie because "level"'))
    write("sheets/cards.csv", aces(2))
    commit()
    shown = run("--allow sheets --replays odd", "parts/main.rules").stderr
    line = shown.partition("To see a tie: run-ruleset ")[2].splitlines()[0]
    assert CliRunner().invoke(main, shlex.split(line), catch_exceptions=False).exit_code == 0
