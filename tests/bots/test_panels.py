"""A training picks its style by the true result, and its equal members share an experiment's deals."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import attrs
import numpy as np
import pytest

import interpreter
from interpreter.analysis.balance.runs.experiments import Experiment
from interpreter.analysis.balance.runs.played_games import play_one
from interpreter.analysis.balance.runs.seatings import seatings
from interpreter.analysis.balance.runs.simulation import simulate
from interpreter.analysis.worker_pool import WorkerPool
from interpreter.bots.players import NetworkBot
from interpreter.bots.training import trained, trainer
from interpreter.bots.training.arena import Arena
from interpreter.bots.training.judging import is_passive
from interpreter.bots.training.settings import SETTINGS
from interpreter.bots.training.trainer import Recipe, train
from interpreter.bots.training.training import Training
from interpreter.game.game import ruleset_of
from interpreter.support.watchers import Watcher
from tests.bots.networks import odds
from tests.paths import TESTS

# Its `standing` praises the very thing that loses.
MISLED = """
players 1
track greed = 0
formula standing(p: player) = greed * greed * greed
play:
    repeat 6 times:
        seat(1) chooses n from 0 to 1
        add n to greed
    if greed <= 2: everyone wins
    everyone loses
"""
PILES = """
players 1
values Colour: red, blue, green, pink
kind Card:
    colour: Colour
    value: number
deck pack of Card:
    | name             | colour      | value       |
    | {colour} {value} | each Colour | each 1 to 6 |
option last = green
zone stock: hidden
zone hand: public
zone pile per Colour: public
play:
    create pack in stock
    shuffle stock
    chance chooses shade from Colour where if last is green then it <= last else it is last
    chance chooses base from stock where it.colour is shade and it.value < 6
    move base to pile(shade)
    move stock where it.colour is shade to hand
    seat(1) chooses card from hand
    if card.value is top(pile(card.colour)).value + 1: everyone wins
    everyone loses
"""
SLOTS = """
players 1
values Slot: north, south, east
kind Card:
    value: number
deck pack of Card:
    | name    | value       |
    | {value} | each 1 to 5 |
option shift = 0
zone hand: public
formula misfit(c: Card, s: Slot) = (c.value + position(Slot, s) + shift) mod 5
play:
    create pack in hand
    seat(1) chooses:
        "Put" card from hand, "in" slot from Slot:
            if misfit(card, slot) is 0: everyone wins
    everyone loses
"""
GRID = """
players 1
option row = 1
kind Stone
deck stones of Stone:
    | name  |
    | Stone |
zone cell per 1 to 5 per 1 to 4: public
play:
    chance secretly chooses column from 1 to 4
    create stones in cell(row, column)
    seat(1) chooses place from zones(cell)
    if place is cell(row + 1, column): everyone wins
    everyone loses
"""


def bot_for(game, **recipe):
    return train([ruleset_of(game)], Recipe(**recipe), Watcher(1))


def wins(game, bot, games=400):
    return interpreter.simulate(game, games, bots=NetworkBot("learned", bot), seed=1)["wins"][0] / games


def test_a_poor_standing_does_no_harm(brief_training):
    game = interpreter.loads(MISLED)
    assert wins(game, bot_for(game)) > 0.95


@pytest.mark.thorough
def test_a_plan_that_pays_only_at_its_last_step_is_found(monkeypatch):
    monkeypatch.setattr(SETTINGS, "work_an_input", 0.08)
    monkeypatch.setattr(SETTINGS, "members", 1)
    game = interpreter.load(TESTS / "cli/answers/ritual.rules", options={"steps": 6})
    assert wins(game, bot_for(game)) > 0.9


@pytest.mark.thorough
def test_a_way_to_win_that_is_never_taken_is_chased(monkeypatch):
    monkeypatch.setattr(SETTINGS, "work_an_input", 0.04)
    monkeypatch.setattr(SETTINGS, "members", 1)
    game = interpreter.load(TESTS.parent / "benchmarks/answers/vault.rules")
    assert wins(game, bot_for(game)) < 0.1


def test_a_style_that_has_learned_to_do_nothing_is_not_chosen(match, monkeypatch):
    tried = []

    def seems_passive(arena, training):
        tried.append(training)
        return len(tried) <= 3 or training.style.fade < 0.9 or training.style.mixing > 0.4

    monkeypatch.setattr(trainer, "is_passive", seems_passive)
    bot = bot_for(interpreter.load(match, players=2))
    assert len(set(tried)) == 6 and bot.games == tried[-1].games and tried[-1].progress == 1


@pytest.mark.parametrize(("ending", "expected"), [("tie", True), ("seat(n) wins", False)])
def test_rivals_who_always_tie_are_passive(ending, expected, brief_training):
    script = f"seat(1) chooses n from 1 to 2\n    if n is 2: seat(2) wins\n    {ending}"
    arena = Arena([ruleset_of(interpreter.loads(f"players 2\nplay:\n    {script}\n"))], ())
    training = Training(arena, [1], games=20_000)
    with ThreadPoolExecutor(1) as workers:
        while training.progress < 1:
            training.play_round(workers)
    assert is_passive(arena, training) == expected


def test_what_is_learned_of_some_colours_holds_for_another(brief_training):
    bot = bot_for(interpreter.loads(PILES))
    assert wins(interpreter.loads(PILES, options={"last": "pink"}), bot) > 0.8


def test_what_is_learned_of_the_places_beside_some_cells_holds_for_others(brief_training):
    bot = bot_for(interpreter.loads(GRID))
    assert wins(interpreter.loads(GRID, options={"row": 4}), bot) > 0.8


def test_a_formula_of_the_things_that_an_offer_names_is_an_input(brief_training):
    bot = bot_for(interpreter.loads(SLOTS))
    assert wins(interpreter.loads(SLOTS, options={"shift": 2}), bot) > 0.5  # by rote it would never win


def test_large_numbers_are_told_apart(brief_training, monkeypatch):
    monkeypatch.setattr(SETTINGS, "most_work", 0.6)
    game = interpreter.loads(
        "players 1\ntrack size = 0\nplay:\n    chance secretly chooses n from 101 to 104\n    set size = n\n"
        "    seat(1) chooses odd from 0 to 1\n    if odd is size mod 2: everyone wins\n    everyone loses\n"
    )
    assert wins(game, bot_for(game)) > 0.9


@pytest.mark.parametrize(("work_an_input", "is_shared"), [(0.2, True), (0.001, False)])
def test_members_share_only_the_training_that_they_cannot_afford_apart(match, monkeypatch, work_an_input, is_shared):
    monkeypatch.setattr(SETTINGS, "work_an_input", work_an_input)
    game = interpreter.load(match, players=2)
    bot = bot_for(game)
    assert (len(bot.networks), len(bot.challengers), bot.shared > 0) == (SETTINGS.members, 3 - is_shared, is_shared)
    assert len({tuple(odds(bot.spec(network=at), game.start(1))) for at in range(SETTINGS.members)}) == SETTINGS.members
    trained.write(bot, Path("mine.bot"))
    again = trained.read(Path("mine.bot"))
    assert again.shared == bot.shared and np.array_equal(again.challengers[1].weights, bot.challengers[1].weights)


@pytest.mark.bounds
def test_each_deal_is_played_by_the_member_that_it_falls_to(match):
    game = interpreter.load(match)
    good, new = bot_for(game), bot_for(game, games=1)
    bot = attrs.evolve(good, networks=(good.networks[0], new.networks[0], good.networks[1]))
    run = simulate(Experiment(seatings(game, [NetworkBot("learned", bot)])), 100, 0, WorkerPool(2))
    seating = run.experiment.seatings[0]
    by_hand = [play_one(run.panel.playing(seating, seed), seed)[0].result.payoffs[1] > 0 for seed in range(100)]
    assert [each.figures["seat_1_wins"].amount for each in run.members] == [sum(by_hand[at::3]) for at in range(3)]
    assert run.games == 100 and run.figures["seat_1_wins"].amount == sum(by_hand)
