"""What the examples in these games cannot say: whole games, views, and scoring against a second count."""

import random
from itertools import combinations

import interpreter

RANKS = ["Ace", *map(str, range(2, 11)), "Jack", "Queen", "King"]


def labels(state):
    return [choice.label for choice in state.choices]


def pieces(state, seat, label):
    return next(zone["pieces"] for zone in state.view(seat)["zones"] if zone["label"] == label)


def cribbage_points(ranks):
    groups = [group for size in range(2, 6) for group in combinations(sorted(ranks), size)]
    fifteens = sum(sum(min(rank, 10) for rank in group) == 15 for group in groups)
    pairs = sum(a == b for a, b in combinations(ranks, 2))
    runs = [len(group) for group in groups if len(group) > 2 and group == tuple(range(group[0], group[0] + len(group)))]
    return 2 * fifteens + 2 * pairs + sum(size for size in runs if size == max(runs))


def test_cribbage_counts_hands_as_a_second_count_does():
    game, seen = interpreter.load("cribbage"), set()
    for seed in range(300):
        state = game.start(seed=seed)
        ranks = [RANKS.index(name.split()[0]) + 1 for name in state.evaluate("top(stock, 5)")]
        points = state.evaluate("for_combinations(top(stock, 5))")
        assert points == cribbage_points(ranks), ranks
        seen.add(points)
    assert max(seen) >= 16


def test_a_signal_stays_with_its_card_as_the_hand_changes():
    state = interpreter.load("beacons").start(seed=1)
    colours = [name.split()[0] for name in state.evaluate("seat(2).hand")]
    told = {"name": None, "fields": {"colour": colours[-1]}}
    state.choose("Signal to Player 2")
    state.choose(f"Colour {colours[-1]}")
    state.choose("Scrap Player 2's hand #1")
    expected = [told if colour == colours[-1] else {"name": None} for colour in colours[1:]]
    assert pieces(state, 2, "Player 2's hand") == [*expected, {"name": None}]


def test_a_crew_that_peeks_lights_every_beacon():
    state = interpreter.load("beacons").start(seed=1)
    while not state.over:
        hand = f"seat({state.player}).hand"
        place = state.evaluate(f"position({hand}, first({hand} where fits(it)))")
        spent = state.evaluate(f"position({hand}, first(lowest({hand}, it.level - count(beacon(it.colour)))))")
        wanted = [f"Build Player {state.player}'s hand #{place}", f"Scrap Player {state.player}'s hand #{spent}"]
        state.choose(next((label for label in wanted if label in labels(state)), len(state.choices) - 1))
    assert (state.result.outcome, state.result.payoffs) == ("win", {1: 16, 2: 16})


def test_the_waste_shows_only_cards_that_were_on_top():
    state = interpreter.load("klondike", options={"cards_turned": 3}).start(seed=1)
    state.choose("Turn the stock")
    assert pieces(state, 1, "waste")[-1]["name"] == state.evaluate("top(waste)")
    assert [piece["name"] for piece in pieces(state, 1, "waste")[:-1]] == [None, None]


def test_klondike_can_be_won():
    game, outcomes = interpreter.load("klondike"), set()
    for seed in range(12):
        state = game.start(seed=seed)
        while not state.over:
            useful = state.evaluate(
                "top(waste, 1) + (every(column) where it is first(it.zone as c where not c.face_down))"
            )
            moves = [label for label in labels(state) if not label.startswith("Move") or label[5:] in useful]
            state.choose(moves[0])
        outcomes.add(state.result.outcome)
    assert outcomes == {"win", "loss"}


def test_partners_win_together_at_spades():
    game, chooser = interpreter.load("spades"), random.Random(1)
    winners = set()
    for seed in range(10):
        state = game.start(seed=seed)
        while not state.over:
            state.choose(chooser.randrange(len(state.choices)))
        winners.add(tuple(state.result.winners))
    assert winners - {()} == {(1, 3), (2, 4)}
