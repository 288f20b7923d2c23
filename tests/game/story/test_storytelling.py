"""The story, as a person would tell it."""

import random
import re

import pytest

import interpreter
from interpreter.game.game import model_of
from interpreter.game.state import position_of
from interpreter.support import folders
from interpreter.support.english import a

RULES = """players 2
kind Unit
deck pack of Unit:
    | name    | copies |
    | Lancers | 6      |
zone war_chest: hidden
zone hand per player: private
zone played per player: public
zone back_row per player: private
track quiet_turns = 0
track hit_points per player = 5
play:
    create pack in war_chest
    shuffle war_chest
    for each p in players: draw 3 from war_chest to p.hand
    turn(seat(1))
    tie
phase turn(p: player):
    add 1 to quiet_turns
    p chooses unit from p.hand
    move unit to p.played
    subtract 2 from next(p).hit_points
    repeat:
        p chooses:
            "Bank" spare from p.hand: move spare to p.back_row
            "Zigzag": stop
"""
GAMES = [path.name for path in sorted(folders.shipped("rulesets").glob("*.rules")) if "\nplay:" in path.read_text()]


def story(state, seat):
    return [line.text for line in position_of(state).story(seat)]


def test_a_choice_and_its_move_are_one_sentence():
    state = interpreter.loads(RULES).start(1)
    while not state.over:
        state.choose(0)
    assert story(state, 2) == [
        "Player 1 draws 3 units.",
        "Player 2 draws 3 × Lancers.",
        "Player 1's turn",
        "Player 1 plays Lancers.",
        "Player 2's hit points go down to 3.",
        "Player 1 banks 2 units.",
        "Player 1 chooses “Zigzag”.",
        "It is a tie",
    ]
    assert "Player 1 chooses a unit" in state.observations(2)


@pytest.mark.parametrize(
    ("entry", "told"),
    [
        (
            '"Keep" x from p.hand: move first(p.hand - x) to p.played',
            ["Player 1 keeps a unit.", "Lancers goes from Player 1's hand to Player 1's played."],
        ),
        ('"Play" x from p.hand: move x to p.played', ["Player 1 plays Lancers."]),
        ('"Play" x from p.hand: move x to q.hand', ["Player 1 plays a unit.", "Player 1 passes Lancers to Player 2."]),
        (
            '"Wait": move first(q.hand) to q.played',
            ["Player 1 waits.", "Lancers goes from Player 2's hand to Player 2's played."],
        ),
    ],
)
def test_no_move_is_lost_or_put_down_to_the_wrong_card_or_player(entry, told):
    rules = (
        RULES.partition("phase turn")[0]
        + f"phase turn(p: player):\n    let q = next(p)\n    p chooses:\n        {entry}\n"
    )
    state = interpreter.loads(rules).start(1)
    state.choose(0)
    assert story(state, 2)[3:-1] == told


def test_the_article_goes_by_the_sound():
    assert [a(noun) for noun in ("unit", "undead", "hour", "elf", "card")] == [
        "a unit",
        "an undead",
        "an hour",
        "an elf",
        "a card",
    ]


@pytest.mark.parametrize("name", GAMES)
def test_a_story_has_no_raw_names_and_names_no_piece_that_the_log_does_not(name):
    game, picks = interpreter.load(name), random.Random(1)
    state = game.start(1)
    for _ in range(40):
        if not state.over:
            state.choose(picks.randrange(len(state.choices)))
    for seat in range(1, game.players + 1):
        told, known = "\n".join(story(state, seat)), "\n".join(state.observations(seat))
        assert not re.search(r"\w_\w|→", told)
        assert not [row for row in model_of(game).rows if row in told and row not in known and not row.isdigit()]
