"""Plays our Hanabi beside OpenSpiel's, which is dealt our cards.

At every step the two must agree on the legal moves, the score, and the table as the player to move sees it.
"""

import random
import re

import pyspiel
import pytest

import interpreter

GAMES = 3
COLOURS = {"red": "R", "yellow": "Y", "green": "G", "white": "W", "blue": "B"}
RANKS = range(1, 6)


def short(card):
    colour, rank = card.split()
    return COLOURS[colour] + rank


def their_move(label, state):
    if label.startswith("Tell"):
        _, _, mate, field, value = label.split()
        offset = (int(mate) - state.player) % state.game.players
        return f"(Reveal player +{offset} {field.replace('colour', 'color')} {COLOURS.get(value, value)})"
    verb, place = re.fullmatch(rf"(\w+) Player {state.player}'s hand #(\d)", label).groups()
    return f"({verb} {int(place) - 1})"


def their_card(piece):
    """As in "R3 || X3|RYB3": the card if it is seen, what was told of it, and what it may still be."""
    told = piece.get("fields", {}) | {each["label"].split()[1]: each["value"] for each in piece.get("shown", ())}
    colour, rank, marks = COLOURS.get(told.get("colour")), told.get("rank"), piece["tracks"]
    colours = colour or "".join(letter for name, letter in COLOURS.items() if not marks[f"not_colour at {name}"])
    ranks = rank or "".join(str(n) for n in RANKS if not marks[f"not_rank {n}"])
    return f"{short(piece['name']) if piece['name'] else 'XX'} || {colour or 'X'}{rank or 'X'}|{colours}{ranks}"


def their_observation(state):
    """Made from nothing but the view of the player to move."""
    view = state.view(state.player)
    tracks = {track["name"]: track["value"] for track in view["tracks"]}
    zones = {zone["label"]: zone["pieces"] for zone in view["zones"]}
    seats = [(state.player - 1 + step) % state.game.players + 1 for step in range(state.game.players)]
    hands = ["\n".join(map(their_card, zones[f"Player {seat}'s hand"])) for seat in seats]
    fireworks = "".join(f"{letter}{len(zones[f'firework {name}'])} " for name, letter in COLOURS.items())
    return "\n".join(
        [
            f"Life tokens: {tracks['lives']}",
            f"Info tokens: {tracks['hints']}",
            f"Fireworks: {fireworks}",
            "Hands:",
            "Cur player",
            "\n-----\n".join(hands),
            f"Deck size: {len(zones['stock'])}",
            " ".join(["Discards:", *(short(piece["name"]) for piece in zones["discards"])]),
        ]
    )


def at_random(state, labels, draw):
    return draw.choice(labels)


def peeking(state, labels, draw):
    """Looks at its own hand. It plays what fits, and else drops a dead card, hints, or drops the least needed card."""
    hand = f"seat({state.player}).hand"

    def moves(verb, cards):
        place = state.evaluate(f"position({hand}, first({cards}))")
        return [label for label in labels if label == f"{verb} Player {state.player}'s hand #{place}"]

    return draw.choice(
        moves("Play", f"lowest({hand} where fits(it), it.rank)")
        or moves("Discard", f"{hand} where it.rank <= count(firework(it.colour))")
        or [label for label in labels if label.startswith("Tell")]
        or moves("Discard", f"highest({hand} as c, count(every(hand) + stock where it.name is c.name), c.rank)")
    )


def careless(state, labels, draw):
    """Loses lives late in the game, when there is a score to lose."""
    return (at_random if draw.random() < 0.25 else peeking)(state, labels, draw)


def play_both(game, seed, pick, settings=""):
    ours, draw = game.start(seed), random.Random(seed)
    theirs = pyspiel.load_game(f"hanabi(players={game.players}{settings})").new_initial_state()
    cards = iter(ours.evaluate("every(hand) + top(stock, 50)"))
    while not theirs.is_terminal():
        legal = {theirs.action_to_string(action): action for action in theirs.legal_actions()}
        if theirs.is_chance_node():
            theirs.apply_action(legal[f"(Deal {short(next(cards))})"])
            continue
        assert ours.player == theirs.current_player() + 1
        labels = [choice.label for choice in ours.choices]
        assert sorted(their_move(label, ours) for label in labels) == sorted(legal)
        assert their_observation(ours) == theirs.observation_string(theirs.current_player())
        label = pick(ours, labels, draw)
        theirs.apply_action(legal[their_move(label, ours)])
        ours.choose(label)
        assert [ours.evaluate("score")] * game.players == theirs.returns()
        assert ours.over == theirs.is_terminal()
    assert list(ours.result.payoffs.values()) == theirs.returns()
    return ours.result


@pytest.mark.thorough
@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_the_same_game_as_open_spiel(players):
    game = interpreter.load("hanabi", players=players)
    results = [play_both(game, seed, pick) for pick in (at_random, peeking, careless) for seed in range(GAMES)]
    endings = {result.reason.split(",")[0] for result in results}
    assert endings == {"the last life is lost", "the cards ran out", "every firework is finished"}


def test_the_options_are_open_spiels_too():
    game = interpreter.load("hanabi", options={"most_hints": 3, "starting_lives": 1})
    settings = ",max_information_tokens=3,max_life_tokens=1"
    assert play_both(game, 1, at_random, settings).payoffs[1] == 0
    assert play_both(game, 1, peeking, settings).payoffs[1] > 20


def test_one_differing_rule_is_noticed():
    game = interpreter.loads('use "hanabi.rules"\ninstead of hint_rank(mate, n): subtract 1 from hints\n')
    with pytest.raises(AssertionError, match="Life tokens"):
        play_both(game, 1, peeking)
