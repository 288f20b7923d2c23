import threading

import interpreter
from interpreter.game.game import ruleset_of
from interpreter.support import file_watch


def test_each_way_of_saving_is_noticed_once(tmp_path):
    rules, later, stop = tmp_path / "a.rules", tmp_path / "new" / "b.csv", threading.Event()
    rules.write_text("one")

    def files():
        yield from (rules, later)
        if edits:
            edits.pop(0)()  # between two looks, as while the caller reloads

    def replace():
        (tmp_path / "draft").write_text("two")
        (tmp_path / "draft").replace(rules)

    def create():
        later.parent.mkdir()
        later.write_text("name")

    def end():
        (tmp_path / "other.txt").write_text("unrelated")
        threading.Timer(0.5, stop.set).start()

    edits = [lambda: rules.write_text("three"), replace, create, rules.unlink, end]
    guard = threading.Timer(30, stop.set)
    guard.start()
    assert len(list(file_watch.saves(files, stop))) == 4
    guard.cancel()


def test_saves_are_still_noticed_where_the_system_cannot_watch(tmp_path, monkeypatch):
    rules, stop = tmp_path / "a.rules", threading.Event()

    def refuse(*_, **__):
        rules.write_text("saved")
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr("watchfiles.watch", refuse)
    assert next(file_watch.saves(lambda: [rules], stop), "missed") is None


def test_a_deck_list_that_an_option_names_is_among_the_files(tmp_path):
    shipped = interpreter.load("titans")
    mine = tmp_path / "mine.txt"
    mine.write_bytes(next(path for path in ruleset_of(shipped).files if path.suffix == ".txt").read_bytes())
    assert mine.resolve() in ruleset_of(interpreter.load("titans", options={"list": str(mine)})).files
