"""`old_cache/` holds what a release left in its cache, beside a folder `project`. It is never edited."""

import hashlib
import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import interpreter
from interpreter.cli import main
from interpreter.game.replays import replays
from interpreter.game.replays.replays import Replay
from interpreter.support import folders
from interpreter.tabletop.web.server import Server
from tests.tabletop import duel

SAVED = "duel-39317c79.json"
SHARING = ("serve", "duel.rules", "--share", "--bots", "human", "--seed", "424242", "--variant", "lowball")


@pytest.fixture
def cache(tmp_path, monkeypatch, own_cache):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")
    digest = hashlib.sha256(os.fsencode(duel.copy_to(tmp_path / "project").resolve())).hexdigest()
    cache, usual = shutil.copytree(Path(__file__).with_name("old_cache"), tmp_path / "cache"), folders.cache_path
    (cache / "tables/table.json").rename(cache / f"tables/{digest[:16]}.json")
    (cache / "own-rules").mkdir()
    (cache / "own-rules" / digest).touch()
    old = [path.name for path in cache.iterdir()]
    monkeypatch.setattr(folders, "cache_path", lambda name: cache / name if name in old else usual(name))
    monkeypatch.setenv("RUN_RULESET_DATA", str(tmp_path / "deeper/down/data"))
    monkeypatch.setattr(Server, "serve_forever", lambda _: None)
    return cache


def call(*words, typed=""):
    return CliRunner().invoke(main, list(map(str, words)), input=typed, catch_exceptions=False)


def test_after_any_command_the_cache_can_be_deleted(cache):
    assert call("check", "duel.rules").stderr == ""
    shutil.rmtree(cache)
    assert [path.name for path in folders.data_path("games").iterdir()] == [SAVED]
    replayed = call("replay", cache / "replays" / SAVED)
    assert (replayed.exit_code, replayed.stderr, "lowball" in replayed.stdout) == (0, "", True)
    assert "#zk3Yo7wRkTcHWpwF7HOas7mfbwWPKHvn" in call(*SHARING, "--port", 0).stdout
    assert "wins" in call("play", "duel.rules", "--resume", cache / "replays" / SAVED, typed="Wait\n").stdout
    finished = Replay.read(folders.data_path("games") / SAVED)
    assert (finished.version, finished.labels[:5]) == (2, ("Basilisk", "Aardvark", "Pass", "Pass", "Wait"))


def test_nothing_is_brought_over_twice(cache):
    fresh = call(*SHARING, "--port", 0, "--new-links").stdout.split("#")[1].split()[0]
    (folders.data_path("games") / SAVED).unlink()
    assert f"#{fresh}" in call(*SHARING, "--port", 0).stdout
    assert list(folders.data_path("games").iterdir()) == []


def test_samples_make_way_only_for_samples(cache, monkeypatch):
    monkeypatch.setattr(replays, "_MOST_CACHED", 1)
    paths = [Replay.of(interpreter.load("duel.rules").start(seed)).save_in_cache() for seed in range(3)]
    assert (sum(path.exists() for path in paths), (cache / "replays" / SAVED).exists()) == (1, True)


def test_what_cannot_be_brought_over_is_told_and_tried_again(cache, tmp_path):
    (cache / "replays/damaged.json").write_text("{")
    (tmp_path / "deeper").write_text("in the way")
    assert "do not delete it" in call("check", "duel.rules").stderr
    (tmp_path / "deeper").unlink()
    assert call("check", "duel.rules").stderr == ""
    assert (folders.data_path("games") / SAVED).exists()
