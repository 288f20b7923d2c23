"""Experiments on cards, in games where the true figures can be worked out."""

from pathlib import Path

import numpy as np
import pytest

import interpreter
from interpreter.analysis.balance.cards.card_study import study
from interpreter.analysis.balance.cards.card_verdicts import Evidence, worth
from interpreter.analysis.balance.cards.trial_runs import Budget, every_seat
from interpreter.analysis.balance.runs.panels import Panel
from interpreter.analysis.balance.runs.scores import Scale
from interpreter.analysis.balance.runs.seatings import seatings
from interpreter.analysis.balance.statistics.intervals import Sums
from interpreter.analysis.worker_pool import WorkerPool
from interpreter.bots.batch import batch_of
from interpreter.game.batches.batches import Trial, Way
from interpreter.game.game import model_of

MARKET = (Path(__file__).parents[1] / "market.rules").read_text()


def judged(rules=MARKET, bots=("random",), games=60_000, seed=1, workers=None):
    table, pool = seatings(interpreter.loads(rules), bots), WorkerPool(workers)
    found = study(every_seat(table[0]), Panel.of(table, pool), Budget(games), seed, pool)
    assert found.games == pool.games <= 1.1 * games + 200
    return {card.row.name: card for card in found.cards}


def holds(estimate, truth):
    return estimate.low <= truth <= estimate.high and estimate.high - estimate.low < 0.25


@pytest.mark.parametrize(
    ("name", "how", "verdict", "without", "forced"),
    [
        ("Crown", "barred", "needed", 0.05 * (-1 - 1 / 4), 0.05 * (4 - 1 / 4)),
        ("Pebble", "barred", "no difference", 0.05 * (1 / 3 - 1 / 4), 0.05 * -1 / 4),
        ("Curse", "barred", "harmful", 0.05 * (4 / 3 - 1 / 4), 0.05 * (-3 - 1 / 4)),
        ("Engine", "swapped", "needed", -0.1, None),
        ("Anchor", "swapped", "harmful", 0.1, None),
        ("Fluff", "swapped", "no difference", 0, None),
        ("Ace", "swapped", "needed", -0.15, None),
    ],
)
def test_the_intervals_hold_the_true_changes(market, name, how, verdict, without, forced):
    card = market[name]
    assert (card.how, card.verdict) == (how, verdict)
    assert holds(card.without, without)
    assert card.forced is None if forced is None else holds(card.forced, forced)


@pytest.fixture(scope="module")
def market():
    return judged()


def test_games_go_to_the_cards_that_are_still_open(market):
    assert market["Crown"].deals > 2 * market["Fluff"].deals
    assert (market["Ghost"].verdict, market["Ghost"].doubt, market["Ghost"].without) == ("unsure", "never tried", None)


def test_the_result_does_not_depend_on_the_workers():
    one, three = (judged(games=4000, workers=workers) for workers in (1, 3))
    assert [(x.deals, x.without, x.forced) for x in one.values()] == [
        (x.deals, x.without, x.forced) for x in three.values()
    ]


@pytest.mark.parametrize("secret", ["", "        set p.hope = standing(p)\n"])
def test_a_bot_that_looks_ahead_takes_its_next_best(secret):
    rules = MARKET.replace("        p chooses:", f"{secret}        p chooses:") + "track hope per player = 0, private\n"
    cards = judged(rules, ["greedy"], 12_000)
    assert cards["Crown"].taken == 1
    assert holds(cards["Crown"].without, -0.2)
    assert (cards["Curse"].without.value, cards["Crown"].forced.value) == (0, 0)
    assert holds(cards["Curse"].forced, -0.35)


def test_learned_bots_are_a_panel(own_cache, brief_training):
    cards = judged(bots=["learned"], games=20_000)
    assert (cards["Crown"].verdict, cards["Curse"].verdict) == ("needed", "harmful")
    assert cards["Crown"].taken > 0.6


def test_a_card_that_the_rules_cannot_do_without_gets_no_verdict():
    rules = MARKET.replace(
        "        create wares", '        expect "Fluff" in distinct(p.hand, it.name)\n        create wares'
    )
    card = judged(rules, games=4000)["Fluff"]
    assert (card.verdict, card.doubt, card.without) == ("unsure", "breaks", None)


def test_a_card_that_is_bought_and_used_at_once_is_taken():
    used = "move card to box; set p.bonus = card.points; create copy of card in shelf"
    rules = MARKET.replace("move card to p.hand", used).replace("        move shelf to box\n", "")
    rules = rules.replace("        create wares in shelf\n", "").replace("play:", "play:\n    create wares in shelf")
    cards = judged(rules.replace("= sum(p.hand", "= p.bonus + sum(p.hand") + "track bonus per player = 0\n", games=6000)
    assert cards["Curse"].how == "barred"
    assert holds(cards["Curse"].forced, 0.05 * (-3 - 1 / 4))


def test_the_least_bad_card_is_not_called_needed():
    rules = MARKET.replace("from shelf: move", "from shelf where card.name in wanted(luck): move").replace(
        "| -3 ", "| -6 "
    )
    rules = rules.replace("        p chooses:", "        chance chooses toss from 1 to 3\n        p chooses:").replace(
        "(luck)", "(toss)"
    )
    rules += 'formula wanted(n: number) = if n is 1 then ["Pebble", "Curse"] else ["Pebble", "Crown"]\n'
    card = judged(rules, ["greedy"], 20_000)["Pebble"]
    assert (card.verdict, card.doubt) == ("unsure", "both ways")
    assert card.forced.high < 0 > card.without.high


@pytest.mark.parametrize(
    ("may_always_win", "usual", "without", "verdict", "doubt", "is_spare"),
    [
        (False, 500, 400, "needed", "", False),
        (False, 500, 450, "unsure", "", False),
        (False, 500, 500, "no difference", "", True),
        (False, 500, 550, "unsure", "not needed", True),
        (False, 500, 600, "harmful", "", True),
        (False, 10, 60, "unsure", "one-sided", False),
        (False, 990, 990, "unsure", "one-sided", False),
        (True, 990, 990, "no difference", "", True),
    ],
)
def test_a_card_at_a_margin_gets_no_verdict(may_always_win, usual, without, verdict, doubt, is_spare):
    deals = np.arange(10_000) // 10
    sums = Sums.of([column * 1 for wins in (usual, without) for column in (deals < wins, deals >= 0)])
    card = worth(None, "swapped", Evidence([[sums]]), Panel(), Scale(0.05), 100, may_always_win)
    assert (card.verdict, card.doubt, card.is_spare) == (verdict, doubt, is_spare)


def advice(cards):
    return {name: card.advice.verb for name, card in cards.items() if card.advice}


def answer(name, bots=("greedy",)):
    return judged((Path(__file__).parent / f"{name}.rules").read_text(), bots, 20_000)


def test_two_broken_cards_that_stand_in_for_each_other_are_both_found():
    cards = answer("twins")
    assert advice(cards) == {"Dragon": "weaken", "Wyvern": "weaken"}
    assert (cards["Dragon"].verdict, cards["Dragon"].twin.name) == ("needed", "Wyvern")
    assert cards["Dragon"].advice.excess == pytest.approx(0.5, abs=0.06)


def test_a_card_that_turns_losses_into_ties_is_found():
    cards = answer("shield", ["random"])
    assert advice(cards) == {"Shield": "weaken"}
    assert cards["Shield"].advice.excess == pytest.approx(1 / 8, abs=0.03)


def test_a_card_that_changes_only_the_payoff_is_found():
    rules = MARKET.replace("standing(seat(1)) - standing(seat(2))", "0") + "formula payoff(p: player) = standing(p)\n"
    cards = judged(rules, games=20_000)
    assert (advice(cards)["Crown"], advice(cards)["Curse"]) == ("weaken", "strengthen")
    assert cards["Crown"].forced.value == pytest.approx((4 - 1 / 4) / 2, abs=0.2)  # the table's mean moves too


def dealt(values, deal):
    rows = "".join(f"    | Card {at} | {value} |\n" for at, value in enumerate(values))
    return judged(
        f"players 2\nkind Card:\n    points: number\ndeck pack of Card:\n    | name | points |\n{rows}"
        "zone pile per player: hidden\nzone stock: hidden\nzone hand per player: private\n"
        f"play:\n    create pack in stock\n    shuffle stock\n    for each p in players:\n        {deal}\n"
        "    roll die from 1 to 20\n"
        "    if die <= 10 + sum(seat(1).hand, it.points) - sum(seat(2).hand, it.points): seat(1) wins\n"
        "    seat(2) wins\n",
        games=60_000,
    )


STARTING = "create pack in p.pile; shuffle p.pile; draw 3 from p.pile to p.hand"
BID = "p chooses bid from 0 to 1; if bid is 1: move top(stock) to p.hand"


@pytest.mark.parametrize("deal", [STARTING, "move first(stock, 2) to p.hand", BID])
def test_a_card_that_a_player_gets_is_set_against_a_middling_one(deal):
    deal = deal.replace("; if", "\n        if")
    cards = dealt([1, 1, 1, 1, 1, 8], deal)
    assert advice(cards) == {"Card 5": "weaken"}
    assert {card.verdict for name, card in cards.items() if name != "Card 5"} == {"no difference"}


@pytest.mark.parametrize("ranks", [4, 5, 6, 9])
def test_an_even_ladder_of_ranks_needs_no_change(ranks):
    assert not advice(dealt(range(0, ranks * (10 // ranks + 1), 10 // ranks + 1), "draw 1 from stock to p.hand"))


def test_a_game_that_nobody_wins_shows_nothing():
    cards = judged(MARKET.replace("    chance chooses roll", "    everyone loses\n    chance chooses roll"), games=8000)
    assert {(card.verdict, card.doubt) for card in cards.values() if card.deals} == {("unsure", "one-sided")}


@pytest.mark.parametrize(
    "choice",
    [
        "p chooses card from shelf; move card to p.hand",
        'p chooses card from shelf, "for" x from p.hand where it.name is "Fluff"; move card to p.hand; move x to box',
        "p chooses card from wares; move first(shelf where it.name is card.name) to p.hand",
        'p chooses:\n            "Rule": create "Crown" in p.hand\n            "Sulk": create "Curse" in p.hand',
        "move shelf to p.stall; p chooses card from p.stall; move card to p.hand; move p.stall to box",
        "move shelf to p.stall; p chooses card from p.stall; move card to p.hand",
    ],
)
def test_any_way_of_gaining_a_card_is_found(choice):
    rules = MARKET.replace('p chooses:\n            "Buy" card from shelf: move card to p.hand', choice)
    cards = judged(rules + "zone stall per player: public\n", games=3000)
    assert (cards["Crown"].how, cards["Fluff"].how) == ("barred", "swapped")
    assert cards["Crown"].forced.value > 0 > cards["Curse"].forced.value


@pytest.mark.bounds
@pytest.mark.parametrize("bot", ["random", "greedy"])
@pytest.mark.parametrize("file", ["harbour.rules", "orchard.rules"])
def test_a_trial_changes_only_its_own_seat_and_only_once_it_bites(file, bot):
    if file == "harbour.rules":
        game, card, held = interpreter.load(file), "Cutter", "(p.pile + p.hand + p.table + p.discard)"
    else:  # where players choose at once
        rules = f'use "{file}"\ntrack pears per player = 0\n'
        rules += 'after pick: for each p in seats: set p.pears = count(p.basket where it.name is "Pear")'
        game, card, held = interpreter.loads(rules), "Pear", "(1 to p.pears)"
    named = f' where it.name is "{card}"' * (file == "harbour.rules")
    row, measures = model_of(game).rows[card], [f"sum([seat({seat})] as p, count({held}{named}))" for seat in (1, 2)]
    batch, seeds = batch_of(game, [bot] * 2, measures), range(12 if bot == "greedy" else 200)
    usual, barred, forced = (
        batch.records(seeds, [Trial(deal, way, 1, row.index) for deal in seeds])
        for way in (Way.NONE, Way.BARRED, Way.FORCED)
    )
    assert barred.completed.all()
    assert barred.measures[0].sum() < 0.7 * min(usual.measures[0].sum(), forced.measures[0].sum())
    assert (barred.choices == usual.choices)[~barred.tried].all()
    assert barred.measures[1].sum() >= usual.measures[1].sum() / 2
