"""The plain and the compiled machine play the same games, and those never change."""

import json
import os
import subprocess
import sys
from array import array
from collections import Counter
from pathlib import Path

import pytest
from click.testing import CliRunner

import interpreter
from interpreter.cli import main
from interpreter.engine.native.runtime import RUNTIME
from tests.paths import ROOT

EXAMPLES = ROOT / "tests" / "language" / "examples"
CELLS = array("i", [0])


def said_by(machine, line, **more):
    environment = os.environ | {"RUN_RULESET_MACHINE": machine, "PYTHONPATH": str(ROOT)} | more
    command = [sys.executable, "-m", "interpreter", *line.split()]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("machine", ["plain", "basic"])
@pytest.mark.parametrize("line", ["carrion --seed 4 --json", "leduc --bots search:40 --seed 2 --json"])
def test_every_machine_gives_the_same_result(machine, line):
    assert said_by(machine, line) == CliRunner().invoke(main, line.split()).stdout


def test_check_works_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "file").touch()
    assert said_by("", "check titans", RUN_RULESET_CACHE=str(tmp_path / "file" / "cache")) == "titans: all is well\n"


@pytest.mark.parametrize(
    "arguments",
    [
        (),
        ([0], CELLS, CELLS, 0),
        (CELLS, array("q", [0]), CELLS, 0),
        (CELLS, CELLS, CELLS, "a"),
        (CELLS, CELLS, CELLS, 0.5),
    ],
)
def test_the_library_refuses_arguments_of_another_kind(arguments):
    with pytest.raises(TypeError):
        RUNTIME.run(*arguments)
    CELLS.append(0)  # which Python would refuse, if the library had kept hold of it


def test_a_seed_gives_the_recorded_game():
    """Saved replays hold seeds, so a change here breaks them."""
    recorded = json.loads(Path(__file__).with_name("recorded_games.json").read_text())
    for name, expected in recorded.items():
        state, bot, labels = interpreter.load(EXAMPLES / name).start(12345), interpreter.bot("random", 1), []
        while not state.over:
            labels.append(state.choices[bot.choose(state)].label)
            state.choose(labels[-1])
        assert ", ".join(labels) == expected


def test_every_order_of_a_shuffle_is_as_likely():
    rules = "players 1\nkind Card\ndeck pack of Card:\n | name |\n | A |\n | B |\n | C |\n | D |\nzone stock: hidden\n"
    game = interpreter.loads(rules + "play:\n create pack in stock\n shuffle stock\n tie")
    orders = Counter("".join(game.start(seed).evaluate("stock")) for seed in range(4800))
    assert len(orders) == 24
    assert sum((count - 200) ** 2 / 200 for count in orders.values()) < 49.7  # chi-squared, 23 degrees, 0.1%


def test_an_added_roll_and_an_added_card_leave_the_rest_of_a_deal_alone():
    rules = (EXAMPLES / "high-card.rules").read_text().replace("draw 3", "draw 0")
    edited = rules.replace("each 1 to 20", "each 1 to 21").replace(
        "    shuffle stock", "    roll die from 1 to 6\n    shuffle stock"
    )
    before, after = (
        interpreter.loads(text.split("    repeat 3")[0] + "    tie").start(3).evaluate("stock")
        for text in (rules, edited)
    )
    assert [card for card in after if card != "21"] == before
