import interpreter
from interpreter.adapters.features import Features


def seen(state, seat, places=20):
    features = Features(state.game, places)
    return {name: number for name, number in zip(features.names, features.of(state.view(seat)), strict=True) if number}


def after(game, *labels):
    state = game.start(chance="manual")
    for label in labels:
        state.choose(label)
    return state


def test_what_a_seat_sees_of_kuhn_poker():
    assert seen(after(interpreter.load("kuhn"), "King", "Jack", "Bet"), 2) == {
        "seat: Player 2": 1,
        "to choose: Player 2": 1,
        "Player 1's stake: known": 1,
        "Player 1's stake: value": 2,
        "Player 2's stake: known": 1,
        "Player 2's stake: value": 1,
        "stock: size": 1,
        "stock: #1: piece": -1,
        "Player 1's hand: size": 1,
        "Player 1's hand: #1: piece": -1,
        "Player 2's hand: size": 1,
        "Player 2's hand: holds: Jack": 1,
        "Player 2's hand: #1: piece": 1,
    }


def test_hidden_cards_change_nothing():
    king, queen = (after(interpreter.load("kuhn"), card, "Jack") for card in ("King", "Queen"))
    assert seen(king, 2) == seen(queen, 2)
    assert seen(king, 1) != seen(queen, 1)


def test_a_private_track_on_a_piece_shows_only_to_its_holder():
    state = after(interpreter.load("liars-dice", options={"dice": 2}), "3", "5", "6", "2")
    pips = {name: number for name, number in seen(state, 1).items() if name.endswith("pips: value")}
    assert pips == {"Player 1's cup: #1: pips: value": 3, "Player 1's cup: #2: pips: value": 5}


def test_cards_past_the_last_place_are_still_counted():
    numbers = seen(interpreter.load("hearts").start(1), 1, places=2)
    assert sum(name.startswith("Player 1's hand: holds") for name in numbers) == 13
    assert sum(name.startswith("Player 1's hand: #") for name in numbers) == 2
