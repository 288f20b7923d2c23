"""No command lets a file's text drive the terminal."""

import re

import pytest
from click.testing import CliRunner

from interpreter.cli import main

TRICKS = "\x1b[2J\x07\x9b\u202e"
CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e]")
GAME = """# About @
game "Title @"
players 2
# Option @
option motto = "Motto @"
# Variant @
variant v: set motto = "Other @"
kind Card:
    note: text
    cost: number = 0
deck pack of Card from "cards.csv"
zone table: public
track last = motto
play:
    create pack in table
    say "Say @ {top(table).note}"
    seat(1) chooses asking "Ask @": "Label @" c from table: set last = c.name
    ENDING
example "Example @":
    create pack in table
    answer "Answer @"
"""
ENDINGS = ['tie because "Reason @"', 'expect no because "Failure @"', 'create "Unknown @" in table', "bad line @"]
COMMANDS = [
    "run FILE --bots random",
    "run FILE --bots random --json",
    "check FILE",
    "test FILE",
    "list FILE",
    "simulate FILE --games 2 --workers 1 --bots random",
    "check FILE --variant @",
    "check FILE --set motto@",
    "check FILE --allow @",
    "check FILE --players @",
    "check FILE --@",
    "check FILE@",
    "list FILE @",
]


@pytest.mark.parametrize("ending", ENDINGS)
def test_control_characters_never_reach_the_terminal(ending, tmp_path):
    path = tmp_path / "game.rules"
    path.write_text(GAME.replace("ENDING", ending).replace("@", TRICKS), "utf-8")
    (tmp_path / "cards.csv").write_text("name,note,cost@\nName @,Note @,1\n".replace("@", TRICKS), "utf-8")
    outputs = {}
    for command in COMMANDS:
        words = [word.replace("@", TRICKS).replace("FILE", str(path)) for word in command.split()]
        result = CliRunner().invoke(main, words, color=True, catch_exceptions=False)
        outputs[command] = result.output
    assert [command for command, output in outputs.items() if CONTROLS.search(output)] == []
    assert "\ufffd" in outputs[COMMANDS[0]]
