"""An output replaces only an earlier output of the same kind."""

import shutil
from pathlib import Path

import pytest

from interpreter.analysis.worker_pool import WorkerPool
from interpreter.cli import train
from tests.cli.test_balance import run
from tests.paths import TESTS

OUTPUTS = {
    "simulate dice.rules --games 50 --csv": "out.csv",
    "simulate market.rules --games 5 --cards-csv": "out.csv",
    "compare dice.rules --set mark=1 --games 5 --csv": "out.csv",
    "cards market.rules --bots random --games 50 --csv": "out.csv",
    "tournament ring.rules --bots random --games 5 --csv": "out.csv",
    "compare dice.rules --set mark=1 --games 5 --report": "out.html",
    "tournament ring.rules --bots random --games 50 --discover": "out.txt",
    "train market.rules --games 5 --output": "out.bot",
    "run dice.rules --save": "out.json",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, own_cache):
    for name in ("market.rules", "ring.rules", "dice.rules"):
        shutil.copy(TESTS / "analysis/balance" / name, tmp_path)
    monkeypatch.chdir(tmp_path)


def refused(line, path):
    before, result = Path(path).read_bytes(), run(f"{line} {path}", 2)
    assert Path(path).read_bytes() == before and path in result.stderr
    assert not result.stdout and "games in" not in result.stderr and "Training" not in result.stderr


@pytest.mark.parametrize(("line", "path"), OUTPUTS.items())
def test_it_replaces_its_own_and_nothing_else(line, path):
    Path(path).write_text("3 Rock\n")
    refused(line, path)
    Path(path).unlink()
    run(f"{line} {path} --seed 1")
    first = Path(path).read_bytes()
    run(f"{line} {path} --seed 2")
    assert Path(path).read_bytes() != first or path.endswith(".txt")
    assert [each.name for each in Path().glob("out*")] == [path]


def test_another_kind_of_table_or_an_edited_output_is_kept():
    run("simulate dice.rules --games 5 --csv out.csv")
    refused("simulate dice.rules --cards-csv", "out.csv")
    Path("out.csv").write_bytes(Path("out.csv").read_bytes() + b"my notes,1\r\n")
    refused("simulate dice.rules --csv", "out.csv")
    search = "tournament ring.rules --bots random --games 50 --discover"
    run(f"{search} out.txt")
    Path("out.txt").write_text("1 Dust\n" + Path("out.txt").read_text())
    refused(search, "out.txt")


def test_a_file_that_turns_up_during_the_run_is_kept(monkeypatch):
    monkeypatch.setattr(WorkerPool, "close", lambda _: Path("out.csv").write_text("mine"))
    assert "out-2.csv" in run("simulate dice.rules --games 5 --csv out.csv").stderr
    assert Path("out.csv").read_text() == "mine" and "seat_1_wins" in Path("out-2.csv").read_text()


def test_a_bot_is_not_replaced_unasked_or_by_one_that_was_stopped(monkeypatch):
    def stopped(rulesets, recipe, watcher):
        watcher.on_progress = lambda task, done, total: setattr(watcher, "stopped", done > 0)
        return whole(rulesets, recipe, watcher)

    run("train market.rules --games 5")
    first, whole = Path("market.bot").read_bytes(), train.train
    assert "market-2.bot" in run("train market.rules --games 6").stdout
    monkeypatch.setattr(train, "train", stopped)
    assert "market-3.bot" in run("train market.rules --games 2,000,000 --output market.bot", 130).stdout
    assert Path("market.bot").read_bytes() == first
