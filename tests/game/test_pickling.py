"""Games, states and both adapters, on their way to another process."""

import copy
import os
import pickle
import subprocess
import sys

import pytest

import interpreter
from interpreter.adapters.openspiel import wrap
from interpreter.adapters.pettingzoo import env
from interpreter.game import parcels
from tests.paths import ROOT

RULES = """game "Lists"
players 2
option list per player = pack
variant lowball:
    adjust worth(c) to -c.rank
kind Card:
    rank: number
deck pack of Card from "pack.csv"
zone stock per player: hidden
zone hand per player: private
track score per player = 0
formula worth(c: Card) = c.rank
play:
    for each p in players:
        create p.list in p.stock
        shuffle p.stock
        draw 2 from p.stock to p.hand
    repeat 2 times:
        for each p in players:
            p chooses card from p.hand
            add worth(card) to p.score
    highest(players, it.score) wins
"""
PLAY_ON = """
def play_on(game, state, table, spiel, spiel_state):
    import interpreter
    while not state.over:
        state.choose(0)
    while not table.game_state.over:
        table.step(table.last()[0]["action_mask"].argmax())
    for each in (spiel_state, spiel.new_initial_state()):
        while not each.is_terminal():
            each.apply_action(each.legal_actions()[-1])
    figures = interpreter.simulate(game, 10, bots="random", seed=1)
    return [figures, state.observations(1), table.render(), spiel_state.history(), str(spiel_state), str(each)]
"""


def test_all_of_them_play_on_in_a_process_that_has_none_of_the_files(tmp_path):
    files = {"g.rules": RULES, "pack.csv": "name,rank\nLow,1\nMid,2\nHigh,3\n", "mine.txt": "2 Low\n2 High\n"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    game = interpreter.load(tmp_path / "g.rules", variants=["lowball"], options={"list": ["mine.txt", "pack"]})
    for name in files:
        (tmp_path / name).unlink()
    state, table, spiel = game.start(5), env(game, render_mode="ansi"), wrap(game)
    state.choose(0)
    table.reset(seed=3)
    spiel_state = spiel.new_initial_state()
    spiel_state.apply_action(spiel_state.legal_actions()[0])
    everything = game, state.resample(2, seed=8), table, spiel, spiel_state

    program = f"import pickle, sys\n{PLAY_ON}\nprint(ascii(play_on(*pickle.load(sys.stdin.buffer))))"
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    there = subprocess.run(
        [sys.executable, "-c", program], input=pickle.dumps(everything), env=environment, capture_output=True
    )
    here = {}
    exec(PLAY_ON, here)
    from_copies = here["play_on"](*copy.deepcopy(everything))
    assert not (table.game_state.over or spiel_state.is_terminal())
    assert here["play_on"](*everything) == from_copies
    assert there.stdout.decode().strip() == ascii(from_copies), there.stderr.decode()


def test_a_state_comes_back_whatever_was_compiled_before_it_and_however_often_it_was_resampled():
    game = interpreter.load("carrion")
    interpreter.simulate(game, 1, bots="random", seed=1, measures=["count(players)"])
    state = game.start(2)
    for seat in (1, 2, 1):
        for _ in range(5):
            state.choose(0)
        state = state.resample(seat, seed=seat)
    twin = pickle.loads(pickle.dumps(state))
    for _ in range(20):
        assert [twin.view(seat) for seat in (1, 2)] == [state.view(seat) for seat in (1, 2)]
        state.choose(0)
        twin.choose(0)


@pytest.mark.parametrize("first", ["", "seat(1) chooses n from 1 to 2\n    "])
def test_a_rule_failure_comes_back_with_its_state(first):
    game = interpreter.loads(f'game "G"\nplayers 1\nplay:\n    {first}expect 1 > 2\n    tie\n')
    with pytest.raises(interpreter.RuleFailure) as raised:
        game.start(1).choose(1)
    twin = pickle.loads(pickle.dumps(raised.value))
    assert (str(twin), twin.state.observations(1)) == (str(raised.value), raised.value.state.observations(1))


def test_the_deepest_rules_can_be_pickled_with_little_stack_left():
    blocks = "".join(f"{' ' * depth}if t is 0:\n" for depth in range(1, 38))
    line = f"{' ' * 38}set t = {'abs(' * 140}t + 1{')' * 140}"
    game = interpreter.loads(f'game "G"\nplayers 1\ntrack t = 0\nplay:\n{blocks}{line}\n tie\n')
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(400)
    try:
        pickled = pickle.dumps(game)
    finally:
        sys.setrecursionlimit(before)
    assert pickle.loads(pickled).start(1).evaluate("t") == 1


def test_another_version_refuses_a_game_but_opens_an_openspiel_state_after_wrap(monkeypatch):
    game = interpreter.load("kuhn")
    with monkeypatch.context() as patch:
        patch.setattr(parcels, "version", lambda: "0" * 64)
        old_game, old_state = pickle.dumps(game), pickle.dumps(wrap(game).new_initial_state().child(0))
    with pytest.raises(interpreter.UsageError, match="another version"):
        pickle.loads(old_game)
    wrap(interpreter.load("kuhn"))
    assert pickle.loads(old_state).history() == [0]
