"""The plain and the compiled machine play the same games, and those never change."""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from click.testing import CliRunner

import interpreter
from interpreter.cli import main
from interpreter.engine.native.runtime import RUNTIME
from tests.paths import ROOT

EXAMPLES = ROOT / "tests" / "language" / "examples"
SCRIPT = """
import sys
from interpreter.cli import main
try:
    main(sys.argv[1:])
finally:
    print("numba" in sys.modules, file=sys.stderr)
"""


def on_an_empty_cache(cache, *arguments):
    environment = os.environ | {"RUN_RULESET_CACHE": str(cache), "PYTHONPATH": str(ROOT)}
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT, *arguments], env=environment, capture_output=True, text=True, check=True
    )
    assert done.stderr == "False\n"
    return done.stdout


@pytest.mark.parametrize(
    "line",
    ["carrion --seed 4 --json", "leduc --bots search:40 --seed 2 --json", "liars-dice --seed 3 --json", "test carrion"],
)
def test_a_newcomer_gets_the_compiled_machines_result_without_numba(tmp_path, line):
    RUNTIME.compile()
    assert on_an_empty_cache(tmp_path, *line.split()) == CliRunner().invoke(main, line.split()).stdout


def test_check_works_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "file").touch()
    assert on_an_empty_cache(tmp_path / "file" / "cache", "check", "titans") == "titans: all is well\n"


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
