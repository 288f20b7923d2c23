"""Plays our rule files and OpenSpiel's C++ side by side: the same player, legal moves and returns at every step.

Our game is seeded. Each of OpenSpiel's chance nodes is given what our chance did, and must accept it.
"""

import random
from collections.abc import Callable
from typing import NamedTuple

import pyspiel
import pytest

import interpreter

GAMES = 200
SUITS = ["clubs", "diamonds", "hearts", "spades"]
RANKS = [*map(str, range(2, 11)), "Jack", "Queen", "King", "Ace"]
CARDS = {f"{rank} of {suit}": 4 * r + s for r, rank in enumerate(RANKS) for s, suit in enumerate(SUITS)}
COURTS = {"Jack": 0, "Queen": 1, "King": 2}


def dealt(state, first=1):
    """The hands, as if dealt one card at a time from that seat."""
    count = state.game.players
    hands = [state.evaluate(f"seat({(first - 1 + step) % count + 1}).hand") for step in range(count)]
    return [card for cards in zip(*hands, strict=True) for card in cards]


def poker_chance(state, theirs):
    return [COURTS[card] for card in (state.evaluate("board") if theirs.history() else dealt(state))]


def goofspiel_chance(state, _):
    return [state.evaluate("top(pot).rank") - 1]


def hearts_chance(state, _):
    direction = ["nowhere", "left", "across", "right"].index(state.evaluate("passing"))
    return [direction, *(CARDS[card] for card in dealt(state))]


def eights_chance(state, theirs):
    if theirs.history():
        return [CARDS[state.evaluate(f"top(seat({state.player}).hand)")]]
    dealer = (state.player - 2) % state.game.players
    return [52 + dealer, *(CARDS[card] for card in dealt(state, state.player) + state.evaluate("pile"))]


def oh_hell_chance(state, _):
    size, dealer = state.evaluate("count(seat(1).hand)"), state.evaluate("dealer")
    return [size, dealer - 1, *(OH_HELL[card] for card in dealt(state) + state.evaluate("turned_up"))]


def dice_chance(state, _):
    rolls = [line for seat in (1, 2) for line in state.observations(seat) if "chooses face: " in line]
    return [int(line[-1]) - 1 for line in rolls]


def pig_chance(state, _):
    return [int(next(line for line in reversed(state.observations(1)) if "chooses die: " in line)[-1]) - 1]


def bids(dice):
    ladder = [f"Bid {quantity} × {face}s" for quantity in range(1, dice + 1) for face in range(1, 7)]
    return {label: action for action, label in enumerate([*ladder, "Liar"])}


def signs(returns):
    return [(each > 0) - (each < 0) for each in returns]


class Pairing(NamedTuple):
    ours: str
    theirs: str
    actions: dict[str, int]
    chance: Callable
    players: int | None = None
    options: dict | None = None
    variants: tuple[str, ...] = ("open_spiel",)
    scale: Callable = list  # OpenSpiel shares out one point among several winners or losers; we pay whole numbers


KUHN = {"Check": 0, "Fold": 0, "Bet": 1, "Call": 1}
LEDUC = {"Fold": 0, "Check": 1, "Call": 1, "Raise": 2}
GOOFSPIEL = {str(rank): rank - 1 for rank in range(1, 14)}
EIGHTS = {f"Play {card}": action for card, action in CARDS.items()} | {
    label: 52 + index for index, label in enumerate(["Draw", "Pass", *SUITS])
}
OH_HELL = {
    f"{rank} of {suit}": 4 * r + s
    for r, rank in enumerate(RANKS)
    for s, suit in enumerate(["clubs", "diamonds", "spades", "hearts"])
} | {str(bid): 52 + bid for bid in range(18)}
PIG = {"Roll": 0, "Hold": 1}
PAIRINGS = [
    Pairing("kuhn", "kuhn_poker", KUHN, poker_chance, variants=()),
    Pairing("leduc", "leduc_poker(suit_isomorphism=True)", LEDUC, poker_chance, variants=()),
    Pairing("goofspiel", "goofspiel", GOOFSPIEL, goofspiel_chance),
    Pairing(
        "goofspiel",
        "goofspiel(players=3,num_cards=5)",
        GOOFSPIEL,
        goofspiel_chance,
        3,
        {"highest_card": 5},
        scale=signs,
    ),
    Pairing("hearts", "hearts", CARDS, hearts_chance),
    Pairing("oh-hell", "oh_hell", OH_HELL, oh_hell_chance),
    Pairing("oh-hell", "oh_hell(players=7)", OH_HELL, oh_hell_chance, 7),
    Pairing("crazy-eights", "crazy_eights", EIGHTS, eights_chance, 5),
    Pairing("crazy-eights", "crazy_eights(players=2,max_draw_cards=2)", EIGHTS, eights_chance, 2, {"most_draws": 2}),
    Pairing("liars-dice", "liars_dice", bids(2), dice_chance),
    Pairing("liars-dice", "liars_dice(numdice=3)", bids(6), dice_chance, options={"dice": 3}),
    Pairing("pig", "pig", PIG, pig_chance),
    Pairing("pig", "pig(players=3,winscore=10)", PIG, pig_chance, 3, {"target": 10}, scale=signs),
]


def play_both(pairing, game, their_game, seed):
    ours, theirs, pick = game.start(seed), their_game.new_initial_state(), random.Random(seed).choice

    def choose(player):
        assert ours.player == player + 1
        labels = [choice.label for choice in ours.choices]
        assert sorted(pairing.actions[label] for label in labels) == theirs.legal_actions(player)
        label = pick(labels)
        ours.choose(label)
        return pairing.actions[label]

    while not theirs.is_terminal():
        if theirs.is_chance_node():
            for outcome in pairing.chance(ours, theirs):
                assert outcome in dict(theirs.chance_outcomes())
                theirs.apply_action(outcome)
        elif theirs.is_simultaneous_node():
            theirs.apply_actions([choose(player) for player in range(game.players)])
        else:
            assert not any(theirs.returns())
            theirs.apply_action(choose(theirs.current_player()))
    assert ours.over
    assert list(ours.result.payoffs.values()) == pairing.scale(theirs.returns())


def load(pairing, **options):
    options = (pairing.options or {}) | options
    return interpreter.load(pairing.ours, players=pairing.players, variants=pairing.variants, options=options)


@pytest.mark.thorough
@pytest.mark.parametrize("pairing", PAIRINGS, ids=lambda pairing: pairing.theirs)
def test_the_same_game_as_open_spiel(pairing):
    game, their_game = load(pairing), pyspiel.load_game(pairing.theirs)
    for seed in range(GAMES):
        play_both(pairing, game, their_game, seed)


def test_one_differing_rule_is_noticed():
    pairing = next(each for each in PAIRINGS if each.ours == "hearts")
    game, their_game = load(pairing, queen_breaks_hearts=False), pyspiel.load_game(pairing.theirs)
    with pytest.raises(AssertionError):
        for seed in range(GAMES):
            play_both(pairing, game, their_game, seed)
