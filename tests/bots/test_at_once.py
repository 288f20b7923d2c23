"""While players choose at once, nothing that a seat is given depends on what the others have picked, or how many."""

import random

import pytest

import interpreter
from interpreter.engine.worlds.workspace import REAL_SHUFFLES, REDEAL, RERUN
from interpreter.game.game import ruleset_of
from interpreter.game.state import position_of
from interpreter.game.thinking.jobs import mode_for
from tests.bots.networks import odds, sensitive_bot

pytestmark = pytest.mark.bounds

RULES = """players 3
kind Card:
    rank: number
deck pack of Card:
    | name   | rank         |
    | {{rank}} | each 1 to 15 |
zone stock: hidden
zone hand per player: private
zone table per player: public
track hope per player = 0, private
formula standing(p: player) = sum(p.table, it.rank) mod 7
play:
    create pack in stock
    shuffle stock
    for each p in players: draw 4 from stock to p.hand
    {secret}
    repeat 2 times:
        for each p in players at once:
            p chooses 0 to 2 cards from p.hand asking "Play which, {{p}}?"
            p chooses n from 1 to 3
            move cards to p.table
            move p.hand to next(p).hand
    highest(players, standing(it)) wins
"""
# Each has bots make their worlds in another way.
SECRETS = {
    "redeal": "",
    "real shuffles": "seat(1) secretly chooses n from 1 to 2; set seat(1).hope = n",
    "rerun": "for each p in players: set p.hope = sum(p.hand, it.rank)",
}
every_mode = pytest.mark.parametrize("mode", SECRETS)


def game_of(mode):
    return interpreter.loads(RULES.format(secret=SECRETS[mode]))


def after(game, seed, rounds, counts):
    """Once so many rounds are over, and the first players have picked so many cards in the next."""
    state = game.start(seed)
    while "Done" not in [choice.label for choice in state.choices]:
        state.choose(0)
    for count in [1, 1, 1] * rounds + counts:
        for label in [0] * count + ["Done"] * (count < 2) + [count]:
            state.choose(label)
    return state


def given(state, seat, learned):
    worlds = [position_of(state.resample(seat, seed=seed)).view(None) for seed in range(2)]
    if state.player != seat:
        return state.observations(seat), state.view(seat), worlds
    picks = [interpreter.bot(name, seed=seed).choose(state) for name in ("greedy", "search:20") for seed in range(3)]
    return state.observations(seat), state.view(seat), worlds, picks, odds(learned, state)


def test_only_secrets_of_its_own_make_such_a_game_run_again():
    assert [mode_for(ruleset_of(game_of(mode)), is_seeded=True) for mode in SECRETS] == [REDEAL, REAL_SHUFFLES, RERUN]


@every_mode
@pytest.mark.parametrize("rounds", [0, 1])
def test_the_last_to_choose_is_given_the_same_whatever_the_others_picked(mode, rounds):
    game = game_of(mode)
    learned = sensitive_bot(game)
    found = [given(after(game, 5, rounds, counts), 3, learned) for counts in ([0, 0], [2, 1], [1, 2])]
    assert found[0] == found[1] == found[2]


@every_mode
def test_so_is_a_seat_that_is_waiting(mode):
    game = game_of(mode)
    for seat in (1, 3):
        states = [after(game, 5, 0, [1]) for _ in range(3)]
        for picks, state in enumerate(states):
            for _ in range(picks):
                state.choose(0)
        assert given(states[0], seat, None) == given(states[1], seat, None) == given(states[2], seat, None)


@every_mode
def test_a_world_keeps_the_seats_own_picks_and_can_be_played_out(mode):
    state = after(game_of(mode), 5, 0, [2, 2])
    card = state.choices[1].label
    state.choose(card)
    tables = set()
    for seed in range(8):
        world, picks = state.resample(3, seed=seed), random.Random(seed)
        assert (world.view(3), world.observations(3)) == (state.view(3), state.observations(3))
        while not world.evaluate("seat(3).table"):
            world.choose(picks.randrange(len(world.choices)))
        assert world.evaluate("seat(3).table")[0] == card
        tables.add(len(world.evaluate("seat(1).table")))
        assert world.resample(world.player, seed=1).view(world.player) == world.view(world.player)
    assert len(tables) > 1


def test_the_picks_are_told_when_all_are_made_however_often_the_log_is_read():
    game = game_of("redeal")
    state, picks = game.start(1), random.Random(1)
    made, seen = [], ()
    while not state.over:
        made.append(picks.randrange(len(state.choices)))
        state.choose(made[-1])
        assert state.observations(2)[: len(seen)] == seen
        seen = state.observations(2)
    unread = game.start(1)
    for pick in made:
        unread.choose(pick)
    assert unread.observations(2) == seen
    choosers = [line.split()[1] for line in seen if " chooses n: " in line]
    assert choosers == ["2", "1", "3"] * 2


def test_a_pick_that_waits_while_another_player_is_asked_is_a_secret():
    asking = "rule show(p: player, c: Card):\n    p chooses n from 1 to 2\n    move c to p.table\n"
    loop = "for each p in players at once:\n        p chooses c from p.hand\n        {}"
    for line, is_secret in (("move c to p.table; show(p, c)", False), ("show(p, c)", True)):
        rules = RULES.format(secret=loop.format(line)) + asking
        assert mode_for(ruleset_of(interpreter.loads(rules)), is_seeded=True) == (RERUN if is_secret else REDEAL)


def test_bots_with_one_seed_do_not_all_throw_the_same_sign():
    rules = """players 2
play:
    let signs = []
    for each p in players at once:
        p chooses sign from 0 to 2
        set signs = signs + sign
    if first(signs) is last(signs): tie
    seat(1 + ((first(signs) - last(signs)) mod 3) / 2) wins
"""
    for name in ("greedy", "search:20"):
        wins = interpreter.simulate(interpreter.loads(rules), 300, bots=name, seed=1)["wins"]
        assert 70 < min(wins) <= max(wins) < 130


def test_the_order_of_the_log_does_not_tell_a_secret_entry():
    game = interpreter.loads("""players 2
kind Card
deck pack of Card:
    | name |
    | A    |
zone hand per player: private
zone table per player: public
track attacks per player = no, private
play:
    for each p in players: create pack in p.hand
    for each p in players at once:
        p secretly chooses:
            "Attack" c from p.hand: set p.attacks = yes; move c to p.table face down
            "Defend" c from p.hand: set p.attacks = no; move c to p.table face down
    seat(2) chooses guess from [yes, no]
    if guess is seat(1).attacks: seat(2) wins
    seat(1) wins
""")
    logs = []
    for pick in ("Attack A", "Defend A"):
        state = game.start(1)
        state.choose(pick)
        state.choose("Attack A")
        logs.append(state.observations(2))
    assert logs[0] == logs[1]
