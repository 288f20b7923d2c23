import os
from pathlib import Path

import pytest

from interpreter import limits
from interpreter.diagnostics import UsageError
from interpreter.language.project.loader import read_source
from interpreter.language.project.paths import find_rules
from interpreter.language.syntax import tree
from interpreter.support import folders
from tests.language.syntax.sketch import errors, in_play, sketch


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes files, from a working folder `game` that has a folder of shipped rulesets beside it."""
    shipped = folders.shipped
    monkeypatch.setattr(folders, "shipped", lambda name: tmp_path / name if name == "rulesets" else shipped(name))
    (tmp_path / "game").mkdir()
    monkeypatch.chdir(tmp_path / "game")

    def write(name, text=""):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write


def tracks(source):
    return [node.name.text for node in source.declarations if isinstance(node, tree.Track)]


def ids(source):
    return [diagnostic.id for diagnostic in source.diagnostics]


def test_used_files_come_first_and_once(write):
    write("parts/a.rules", 'track a\nuse "c.rules"')
    write("b.rules", 'track b\nuse "parts\\c.rules"')
    write("parts/c.rules", "track c\nvalues Vote: Yes, No")
    source = read_source(write("main.rules", 'track m = Yes\nuse "parts/a.rules"\nUse "b.rules"'))
    assert (tracks(source), ids(source), source.complete) == (["c", "a", "b", "m"], [], True)
    assert source.declarations[0].span.file == str(Path("parts/c.rules"))
    assert [path.name for path in source.paths] == ["main.rules", "a.rules", "c.rules", "b.rules"]
    assert isinstance(source.declarations[-3].start, tree.Name)


def test_a_circle(write):
    write("a.rules", 'use "main.rules"')
    [error] = read_source(write("main.rules", 'use "a.rules"')).diagnostics
    assert (error.id, error.file) == ("circular-use", "a.rules")
    assert "main.rules uses a.rules uses main.rules" in error.message


def test_the_examples_of_another_game_are_left_out(write):
    write("base.rules", 'game "B"\nuse "inner.rules"\nexample "base": x')
    write("inner.rules", 'example "inner": x')
    write("part.rules", 'example "part": x')
    source = read_source(write("main.rules", 'game "M"\nuse "base.rules"\nuse "part.rules"\nexample "main": x'))
    assert [node.title for node in source.declarations if isinstance(node, tree.Example)] == ["part", "main"]


def test_files_are_found_beside_then_among_the_shipped(write):
    write("../rulesets/a.rules", "track shipped_a")
    write("../rulesets/main.rules", 'track shipped_main\ndeck d of A from "cards/d.csv"')
    write("../rulesets/cards/d.csv", "name,copies\nRobin,2")
    write("a.rules", "track own_a")
    source = read_source(write("main.rules", 'use "a.rules"\nuse "main.rules"'))
    assert (tracks(source), ids(source)) == (["own_a", "shipped_main"], [])
    assert sketch(source.declarations[2].table.rows) == "[['Robin' '2']]"
    assert source.paths[-1].name == "d.csv"


def test_unsaved_text_wins(write):
    write("main.rules", "track saved")
    files = {Path("new.rules").resolve(): "track new".encode("utf-8-sig")}
    assert tracks(read_source(Path("main.rules"), text='use "new.rules"\ntrack typed', files=files)) == ["new", "typed"]


def test_a_missing_file_is_watched_and_gets_a_hint(write):
    write("pack.rules")
    source = read_source(write("main.rules", 'use "pakc.rules"'))
    assert (ids(source), source.complete, source.paths[-1].name) == (["missing-file"], False, "pakc.rules")
    assert source.diagnostics[0].hint == 'did you mean "pack.rules"?'


@pytest.mark.parametrize("line", ["use pack", 'use "picture.rules"', 'use "folder.rules"', 'import "pack.rules"'])
def test_a_file_that_was_not_read_leaves_the_source_incomplete(write, line):
    write("picture.rules", "\0")
    write("folder.rules/a")
    source = read_source(write("main.rules", line))
    assert (len(source.diagnostics), source.complete) == (1, False)


def test_a_bad_sheet_leaves_its_deck_without_a_table(write):
    write("d.csv", "name\nA")
    source = read_source(write("main.rules", 'deck d of A from "d.csv" sheet "B"\ndeck e of A from "e.csv"'))
    assert ids(source) == ["unknown-worksheet", "missing-file"]
    assert [deck.table for deck in source.declarations] == [None, None]


@pytest.mark.parametrize(
    "name", ["../other/a.rules", "..\\other\\a.rules", "link.rules", "linked/a.rules", "{absolute}"]
)
def test_files_outside_the_folder_need_leave(write, name):
    outside = write("../other/a.rules", "track a").resolve()
    Path("link.rules").symlink_to(outside)
    Path("linked").symlink_to(outside.parent)
    main = write("main.rules", f'use "{name.format(absolute=outside)}"')
    refused, allowed = read_source(main), read_source(main, allow=[Path("../other")])
    assert (ids(refused), tracks(refused), outside in refused.paths) == (["file-not-allowed"], [], False)
    assert (ids(allowed), tracks(allowed)) == ([], ["a"])


@pytest.mark.parametrize(
    ("line", "id"),
    [
        ('use "../other/absent.rules"', "file-not-allowed"),
        ('deck d of A from "../other/absent.csv"', "file-not-allowed"),
        ('use "notes.md"', "wrong-file-type"),
        ('deck d of A from "notes.md"', "wrong-file-type"),
        ('use "disguised.rules"', "wrong-file-type"),
        ('use "pipe.rules"', "wrong-file-type"),
        ('use ""', "wrong-file-type"),
        ('use "loop.rules"', "missing-file"),
        (f'use "{"a" * 5000}.rules"', "missing-file"),
    ],
    ids=lambda value: value[:40],
)
def test_only_ordinary_rule_files_and_sheets_are_read(write, line, id):
    Path("disguised.rules").symlink_to(write("notes.md", "track a"))
    Path("loop.rules").symlink_to("loop.rules")
    os.mkfifo("pipe.rules")
    assert ids(read_source(write("main.rules", line))) == [id]


def test_a_missing_main_file(write):
    source = read_source(Path("absent.rules"))
    assert (ids(source), source.complete) == (["missing-file"], False)


def test_find_rules(write):
    shipped = write("../rulesets/crows.rules").resolve()
    own = write("mine.rules")
    write("mine/cards.csv")
    assert [find_rules(name) for name in ("crows", "crows.rules", "mine", own)] == [shipped, shipped, own, own]
    assert write("crows.rules") == find_rules("crows")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("crwos", 'did you mean "crows"?'),
        ("./crows.rules", "no rule file"),
        ("zzz", "run-ruleset list"),
        ("folder", "is a folder.*a.rules"),
        ("pipe", "not an ordinary file"),
        ("a\0b", "no rule file"),
    ],
)
def test_find_rules_says_what_is_wrong(write, name, words):
    write("../rulesets/crows.rules")
    write("folder/a.rules")
    os.mkfifo("pipe")
    with pytest.raises(UsageError, match=words):
        find_rules(name)


def nested_blocks(depth):
    return "play:\n" + "".join(f"{' ' * level}repeat:\n" for level in range(1, depth)) + " " * depth


@pytest.mark.parametrize(
    ("limit", "text", "id"),
    [
        (limits.RULE_FILE_BYTES, lambda n: "#" * n, "file-too-large"),
        (limits.LARGEST_NUMBER, lambda n: f"track a = -{n}", "number-too-large"),
        (limits.BLOCK_NESTING, lambda n: nested_blocks(n) + "stop", "nested-too-deeply"),
        (limits.BLOCK_NESTING, lambda n: "play: " + "if a: " * (n - 1) + "stop", "nested-too-deeply"),
        (limits.EXPRESSION_NESTING, lambda n: "track a = 1" + " + 1" * (n - 1), "nested-too-deeply"),
        (limits.EXPRESSION_NESTING, lambda n: "track a = a" + ".a" * (n - 1), "nested-too-deeply"),
        (limits.EXPRESSION_NESTING, lambda n: "track a: " + "group of " * (n - 1) + "A", "nested-too-deeply"),
        (
            limits.EXPRESSION_NESTING,
            lambda n: nested_blocks(limits.BLOCK_NESTING) + "f(" * (n - 1) + "1" + ")" * (n - 1),
            "nested-too-deeply",
        ),
        (limits.LINE_WORDS, lambda n: "track a = [" + " ".join(("a," * n)[: n - 5]) + "]", "line-too-long"),
        (limits.SHEET_ROWS, lambda n: "deck d of A:\n|name\n" + "|a\n" * n, "too-many-rows"),
        (limits.SHEET_COLUMNS, lambda n: "deck d of A:\n" + "|a" * n, "too-many-columns"),
    ],
)
def test_limits_from_both_sides(limit, text, id):
    assert errors(text(limit)) == []
    assert [found for _, found in errors(text(limit + 1))] == [id]


@pytest.mark.parametrize(
    "text",
    [nested_blocks(1500) + "stop", in_play("give " + "-" * 3000 + "1"), "track a = " + "9" * 5000],
    ids=["blocks", "signs", "digits"],
)
def test_far_past_a_limit_is_one_error(text):
    assert len(errors(text)) == 1


def test_brackets_that_only_group_are_not_deep():
    assert errors("track a = " + "(" * 1500 + "1" + ")" * 1500) == []


def test_the_limit_on_files(write):
    for number in range(limits.FILES):
        write(f"{number}.rules", f'use "{number + 1}.rules"')
    write(f"{limits.FILES}.rules")
    assert ids(read_source(Path("1.rules"))) == []
    assert ids(read_source(Path("0.rules"))) == ["too-many-files"]


def test_the_limit_on_errors():
    assert {id for _, id in errors("@\n" * limits.SYNTAX_ERRORS)} == {"unknown-sign"}
    assert errors("@\n" * 2 * limits.SYNTAX_ERRORS)[-1] == (limits.SYNTAX_ERRORS + 1, "too-many-errors")
