from concurrent.futures import ThreadPoolExecutor

import pytest

from interpreter.language.checker.code.actions import ACTIONS
from interpreter.language.syntax import grammar
from interpreter.support import folders
from tests.language.syntax.sketch import LANGUAGE_FILES, read, sketch

fresh_grammar = grammar.grammar.__wrapped__


def test_the_grammar_has_no_conflicts():
    parser = grammar.build((folders.shipped("grammars") / "rules.lark").read_text(), strict=True, lexer="basic")
    assert parser.parse("stop", start="statement").rule == "leave_loop"


@pytest.fixture
def builds(tmp_path, monkeypatch):
    """Counts the builds of the parser, which all give the one already built."""
    parser, builds = grammar.grammar()._parser, []
    monkeypatch.setattr(grammar, "build", lambda *_, **__: builds.append(1) or parser)
    monkeypatch.setattr(grammar, "BUILT", tmp_path)
    monkeypatch.setenv("RUN_RULESET_CACHE", str(tmp_path / "cache"))
    return builds


def test_the_parser_is_built_once_and_again_if_its_file_is_damaged(builds, tmp_path):
    assert fresh_grammar().terminals == fresh_grammar().terminals
    assert len(builds) == 1
    [stored] = (tmp_path / "cache" / "grammar").iterdir()
    stored.write_bytes(stored.read_bytes()[:-9])
    assert fresh_grammar().terminals == fresh_grammar().terminals
    assert len(builds) == 2


def test_the_parser_that_was_built_with_the_package_is_used(builds, tmp_path):
    grammar.built_in(tmp_path)
    assert "move" in fresh_grammar().terminals
    assert len(builds) == 1 and not (tmp_path / "cache").exists()


def test_writers_at_the_same_time_leave_one_good_file(builds, tmp_path):
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: fresh_grammar(), range(3)))
    [stored] = (tmp_path / "cache" / "grammar").iterdir()
    assert grammar._load(stored)


def test_no_cache_is_needed(builds, tmp_path):
    (tmp_path / "cache").write_text("a file in the way")
    assert "move" in fresh_grammar().terminals


def test_threads_share_the_parser():
    def parsed(path):
        return sketch(read(path.read_text(encoding="utf-8")).declarations)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(parsed, LANGUAGE_FILES[:10])) == list(map(parsed, LANGUAGE_FILES[:10]))


def test_the_checker_knows_every_action():
    rules = grammar.grammar()._parser.rules
    assert {rule.alias for rule in rules if rule.origin.name == "action"} == set(ACTIONS)
