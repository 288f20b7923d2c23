import shlex
from pathlib import Path

import pytest

from interpreter.support import shell


def test_a_command_is_read_back_as_its_words(monkeypatch):
    monkeypatch.setattr(shell.sys, "platform", "linux")
    words = ["run-ruleset", "Ann's game.rules", "--set", "Sun Eater.cost=7", "", "$HOME", "count(deck) > 1"]
    assert shlex.split(shell.command_line(words)) == words
    assert shell.command_line(["replay", Path("a.json"), 3]) == "replay a.json 3"


@pytest.mark.parametrize(
    ("word", "typed"),
    [
        (r"C:\games\é.rules", r"C:\games\é.rules"),
        ("Ann's game.rules", '"Ann\'s game.rules"'),
        ("R&D.rules", '"R&D.rules"'),
        ("greedy,learned", '"greedy,learned"'),
        ("count(deck)", '"count(deck)"'),
        ('name is "Ace"', '"name is ""Ace"""'),
        ("my games\\", '"my games\\\\"'),
        ("", '""'),
    ],
)
def test_windows_gets_double_quotes(monkeypatch, word, typed):
    monkeypatch.setattr(shell.sys, "platform", "win32")
    assert shell.command_line([word]) == typed
