import threading

import pytest

import interpreter
from interpreter.diagnostics import UsageError
from interpreter.game.game import ruleset_of
from interpreter.support import file_watch


def test_each_way_of_saving_is_noticed_once(tmp_path):
    rules, later, stop = tmp_path / "a.rules", tmp_path / "new" / "b.csv", threading.Event()
    rules.write_text("one")

    def replace():
        (tmp_path / "draft").write_text("two")
        (tmp_path / "draft").replace(rules)

    def create():
        later.parent.mkdir()
        later.write_text("name")

    def end():
        (tmp_path / "other.txt").write_text("unrelated")
        threading.Timer(0.5, stop.set).start()

    edits = [lambda: rules.write_text("three"), replace, create, lambda: later.write_text("x"), rules.unlink, end]
    guard = threading.Timer(30, stop.set)
    guard.start()
    for _ in file_watch.saves(lambda: [rules, later], stop, at_once=True):
        edits.pop(0)()  # while the caller is busy
    guard.cancel()
    assert not edits


def test_a_system_that_cannot_watch_is_named(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr("watchfiles.watch", refuse)
    with pytest.raises(UsageError, match="cannot be watched for saves: OS file watch limit reached"):
        next(file_watch.saves(lambda: [tmp_path / "a.rules"]))


def test_a_deck_list_that_an_option_names_is_among_the_files(tmp_path):
    shipped = interpreter.load("titans")
    mine = tmp_path / "mine.txt"
    mine.write_bytes(next(path for path in ruleset_of(shipped).files if path.suffix == ".txt").read_bytes())
    assert mine.resolve() in ruleset_of(interpreter.load("titans", options={"list": str(mine)})).files
