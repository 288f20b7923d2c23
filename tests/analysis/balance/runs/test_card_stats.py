from pathlib import Path

import pytest

import interpreter
from interpreter.analysis.balance.runs.experiments import Experiment
from interpreter.analysis.balance.runs.seatings import seatings
from interpreter.analysis.balance.runs.simulation import simulate
from interpreter.analysis.worker_pool import WorkerPool

GIFTS = Path(__file__).parents[1] / "gifts.rules"
DECKS = """
game "Decks"
players 2
option list per player = strong, weak
kind Card:
    power: number = 0
deck strong of Card:
    | name  | power |
    | Sword | 1     |
    | Axe   | 1     |
deck weak of Card:
    | name  | power |
    | Spoon | 0     |
    | Fork  | 0     |
zone stock per player: hidden
zone hand per player: private
play:
    for each p in players:
        create p.list in p.stock
        shuffle p.stock
        draw 1 from p.stock to p.hand
    highest(players, sum(it.hand as c, c.power)) wins
"""


def test_each_card_has_its_known_figures():
    run = interpreter.simulate(interpreter.load(GIFTS), 100_000, bots="random", seed=1, cards=True)
    cards = {card["name"]: card for card in run["cards"]}
    crown, curse = cards["Crown"], cards["Curse"]
    assert crown["seen"] == crown["offered"] == crown["had"] == pytest.approx(100_000 * 4 / 12, rel=0.03)
    assert crown["chosen"] == run["endings"]["the Crown"]
    # It is kept 6 times in 11, being certain beside the Curse.
    assert crown["wins_with"] == pytest.approx(6 / 11 + 5 / 22, abs=0.008)
    assert crown["flagged"]
    assert crown["pick_rate"] == crown["chosen"] / crown["offered"]
    assert crown["edge"] == pytest.approx((17 / 22 - 0.5) * 6 / 5, abs=0.01)
    assert (curse["offered"], curse["chosen"], cards["Ghost"]["seen"], cards["Ghost"]["edge"]) == (0, 0, 0, None)
    said = " ".join(f"{finding['headline']} {finding['detail']}" for finding in run["findings"])
    assert "“Crown” goes with winning" in said
    assert "correlation" in said
    assert "Nobody saw “Ghost”" in said


def test_cards_that_do_nothing_are_seldom_flagged_and_their_intervals_cover_nought():
    experiment = Experiment(seatings(interpreter.load(GIFTS, options={"crowns": 0}), ["random"]), keeps_stats=True)
    runs = [simulate(experiment, 400, seed, WorkerPool(1)).cards for seed in range(80)]
    edges = [card.edge for cards in runs for card in cards if card.edge]
    assert len(edges) == 80 * 11
    assert 0.93 < sum(edge.low < 0 < edge.high for edge in edges) / len(edges) < 0.98
    assert sum(any(card.is_flagged for card in cards) for cards in runs) <= 8


def test_a_card_takes_no_credit_for_its_deck():
    experiment = Experiment(seatings(interpreter.loads(DECKS), ["random"], rotate_decks=True), keeps_stats=True)
    run = simulate(experiment, 400, 1, WorkerPool(1))
    assert (run.value("deck_strong_wins"), run.value("seat_1_wins")) == (1, 0.5)
    assert [(card.edge.value, card.is_flagged) for card in run.cards] == [(0, False)] * 4


def test_a_captured_card_is_not_one_that_the_captor_had():
    ending = """    for each p in players: move p.hand to next(p).spoils
    repeat 2 times:
        seat(1) chooses:
            "Show" card from seat(1).spoils: say "shown"
            "Wave" card from seat(1).spoils: say "waved"
    seat(1) wins
zone spoils per player: public
"""
    text = DECKS[: DECKS.index("    highest")].replace("p.hand\n", "p.hand\n        p chooses n from 1 to 2\n") + ending
    sword, axe, spoon, fork = interpreter.simulate(interpreter.loads(text), 50, bots="random", seed=1, cards=True)[
        "cards"
    ]
    assert sword["had"] + axe["had"] == spoon["had"] + fork["had"] == 50
    assert (sword["pick_rate"], spoon["pick_rate"]) == (None, 1)


def test_a_card_that_all_get_in_the_end_is_judged_by_the_opening_hand():
    ending = """    for each p in players: p chooses n from 1 to 2
    let armed = any(seat(1).hand where it.name is "Sword")
    for each p in players: draw 1 from p.stock to p.hand
    (if armed then seat(1) else seat(2)) wins
"""
    game = interpreter.loads(DECKS[: DECKS.index("    highest")] + ending)
    cards = interpreter.simulate(game, 200, bots="random", seed=1, cards=True)["cards"]
    assert [(card["had"], card["by_opening"]) for card in cards] == [(200, True)] * 4
    assert [card["edge"] for card in cards if card["flagged"]] == [1, -1]


@pytest.mark.parametrize(
    ("line", "check"),
    [("        p chooses", "empty(p.offer where it.rank is 7)"), ("        move card", "card.rank is not 7")],
)
def test_a_card_that_breaks_the_game_is_not_called_unseen_or_unchosen(line, check):
    game = interpreter.loads(GIFTS.read_text().replace(line, f"        expect {check}\n{line}"))
    findings = interpreter.simulate(game, 400, bots="random", seed=1, cards=True)["findings"]
    (detail,) = [each["detail"] for each in findings if "“Pebble 7”" in each["detail"]]
    assert "Those games are left out. Check whether" in detail
