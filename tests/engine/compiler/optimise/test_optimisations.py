"""A game plays the same with any optimisation switched off: its events, offers, bots' picks, results and failures."""

import os
import random
import re
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given, note
from hypothesis import strategies as st

from interpreter import Game, Limits, UsageError, load
from interpreter.bots.batch import batch_of
from interpreter.engine.compiler.optimise.switches import SETTING, Optimisation
from interpreter.game.game import ruleset_of
from interpreter.language.model.declarations import Settings
from interpreter.language.project.loader import read_source
from tests.safety import programs
from tests.safety.harness import transcript
from tests.safety.test_fuzzing import fuzz
from tests.test_contract import GAMES

SHIPPED = [path for path in GAMES if path.parent.name == "rulesets"]
NAMES = [each.name.lower() for each in Optimisation]
# Optimised code takes fewer steps and calls. With this many, only an endless game reaches the limit.
ROOMY = Limits(steps=300_000, depth=150, choices=25)
AT_A_LIMIT = re.compile(r"failure\[(too-many-steps|too-deep)\]")


def without(off, make):
    with mock.patch.dict(os.environ, {SETTING: off}):
        game = make()
        ruleset_of(game).compile_play()
    return game


def told(game, seed, choices):
    """A failure is compared by its line and its id. It may quote more of the line, and list fewer calls."""
    lines = transcript(game, seed, choices=choices)
    return [
        re.sub(r"(?s):\d+(: failure\[[\w-]+\]).*", r"\1", each) if isinstance(each, str) else each for each in lines
    ]


def results(game, bots, seeds):
    """Games in a batch keep no log, and so take other paths."""
    batch = batch_of(game, [bots] * game.players)
    played = batch.records(seeds)
    lines = [ruleset_of(game).span_at(at).line for at in played.stopped_at[0].tolist()]
    return played.completed.tolist(), played.choices.tolist(), played.payoffs.tolist(), lines


@pytest.mark.thorough
@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_shipped_games(path):
    def played(off):
        game = without(off, lambda: load(path))
        return told(game, 1, 150), results(game, "random", range(40)), results(game, "greedy", range(2))

    assert played("") == played("all")


@pytest.mark.thorough
@fuzz(150)
@given(st.integers(0, 2**32), st.sampled_from(["all"] * len(NAMES) + NAMES))
def test_generated_programs(seed, off):
    text = programs.program(random.Random(seed))
    note(text)
    source, settings = read_source(Path("<text>"), text=text), Settings(variants=("spicy",) * (seed % 2))
    games = [without(each, lambda: Game(source, settings, ROOMY)) for each in ("", off)]
    if not AT_A_LIMIT.search(str(plain := told(games[1], seed, 40))):
        assert told(games[0], seed, 40) == plain
        assert results(games[0], "random", range(8)) == results(games[1], "random", range(8))


@pytest.mark.parametrize("name", NAMES)
def test_each_switch_changes_the_program_of_some_game(name):
    def differs(game):
        on, off = (ruleset_of(without(each, lambda: load(game))) for each in ("", name))
        for ruleset in (on, off):
            if standing := ruleset.model.special("standing"):
                ruleset.entry_point(standing)
        return on.program.code != off.program.code

    assert any(map(differs, ["tollbridge", "cribbage"]))


def test_an_unknown_switch_is_refused():
    with pytest.raises(UsageError, match=f'{SETTING} has "tabels", which is not one of inlining, tables'):
        without("tabels", lambda: load("kuhn"))
