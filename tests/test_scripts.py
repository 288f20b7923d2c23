import runpy
import subprocess
import sys

import pytest

from tests.paths import ROOT

WORD_LISTS = runpy.run_path(str(ROOT / "scripts" / "word_lists.py"))


@pytest.mark.parametrize("name", WORD_LISTS["WRITERS"])
def test_the_word_lists_are_up_to_date(name):
    text = (ROOT / name).read_text("utf-8")
    assert WORD_LISTS["WRITERS"][name](text) == text, "run: python scripts/word_lists.py"


@pytest.mark.parametrize(
    ("name", "word"),
    [("docs/language/expressions.md", "subsets"), ("editors/vscode/rules.tmLanguage.json", "|subsets")],
)
def test_a_missing_word_is_put_back(name, word):
    text = (ROOT / name).read_text("utf-8")
    assert word in WORD_LISTS["WRITERS"][name](text.replace(word, ""))


def test_the_disassembler_prints_a_game():
    command = [sys.executable, ROOT / "scripts" / "disassemble.py", "kuhn"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "\nplay:\n" in printed
    assert " SHUFFLE " in printed
