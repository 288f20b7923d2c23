"""A resampled state looks the same to its seat, keeps to what that seat saw, and depends on nothing else."""

import random
from collections import Counter

import pytest

import interpreter
from interpreter.game.state import position_of
from interpreter.support import folders

pytestmark = pytest.mark.bounds

SHIPPED = [
    path.stem for path in sorted(folders.shipped("rulesets").glob("*.rules")) if "\nplay:" in path.read_text("utf-8")
]
TABLE = """
players 2
kind Card:
    rank: number
deck pack of Card:
    | name   | rank        |
    | {rank} | each 1 to 6 |
zone stock: hidden
zone hand per player: private
zone table: public
track bid per player = 0, private
track pick per player: Card, private
track scar per Card = 0
rule wait: seat(1) chooses x from 1 to 2
"""


def positions(game, seed, count):
    """Some states from along one random game."""
    state, draw, found = game.start(seed), random.Random(seed), []
    while not state.over and len(found) < 300:
        found.append(state.copy())
        state.choose(draw.randrange(len(state.choices)))
    return draw.sample(found, min(count, len(found)))


def after(script, *picks, seed=0):
    state = interpreter.loads(TABLE + script).start(seed)
    for pick in picks:
        state.choose(pick)
    return state


def outcomes(state, expression, seat=1, count=120):
    return Counter(str(state.resample(seat, seed=seed).evaluate(expression)) for seed in range(count))


@pytest.mark.parametrize("name", SHIPPED)
def test_a_seat_cannot_tell_a_resampled_state_and_no_bot_does(name):
    game = interpreter.load(name)
    for index, state in enumerate(positions(game, 1, 4) + positions(game, 2, 4)):
        for seat in {state.player, 1 + index % game.players}:
            twin = state.resample(seat, seed=index)
            assert twin.view(seat) == state.view(seat)
            assert twin.observations(seat) == state.observations(seat)
            worlds = [position_of(each.resample(seat, seed=9)).view(None) for each in (twin, state)]
            assert worlds[0] == worlds[1]
        twin = state.resample(state.player, seed=index)
        for bot in ("random", "greedy", "search:30"):
            assert interpreter.bot(bot, seed=3).choose(twin) == interpreter.bot(bot, seed=3).choose(state)


@pytest.mark.thorough
@pytest.mark.parametrize("name", SHIPPED)
def test_a_resampled_state_plays_on_by_the_rules(name):
    for index, state in enumerate(positions(interpreter.load(name), 3, 3)):
        twin, bot = state.resample(state.player, seed=index), interpreter.bot("random", seed=index)
        for _ in range(60):
            if not twin.over:
                twin.choose(bot.choose(twin))
        assert len(twin.observations(state.player)) > len(state.observations(state.player))


def test_real_deals_that_look_alike_give_the_same_worlds_and_picks():
    game, by_card = interpreter.load("leduc"), {}
    for seed in range(60):
        state = game.start(seed)
        world = state.resample(1, seed=5)
        seen = (
            position_of(world).view(None),
            position_of(world).cells[12:14],
            interpreter.bot("search:50", seed=1).choose(state),
        )
        assert by_card.setdefault(state.observations(1), seen) == seen
    assert len(by_card) < 10


DEAL = "play:\n create pack in stock; shuffle stock\n for each p in players: draw 2 from stock to p.hand\n"


def test_unknown_pieces_are_dealt_evenly():
    state = after(DEAL + " wait; tie")
    found = outcomes(state, "first(seat(2).hand)", count=800)
    assert set(found) == set("123456") - set(state.evaluate("seat(1).hand"))
    assert all(160 <= count <= 240 for count in found.values())


def test_a_revealed_piece_stays_where_it_is():
    state = after(DEAL + " reveal top(seat(2).hand)\n wait; tie")
    shown = state.evaluate("top(seat(2).hand)")
    assert set(outcomes(state, f'any(seat(2).hand where it.name is "{shown}")')) == {"True"}


def test_future_chance_is_drawn_afresh():
    state = after("play:\n wait\n roll die from 1 to 6\n set seat(1).bid = die\n tie")
    rolls = set()
    for seed in range(60):
        twin = state.resample(1, seed=seed)
        twin.choose(0)
        rolls.add(twin.evaluate("seat(1).bid"))
    assert rolls == {1, 2, 3, 4, 5, 6}


def test_cards_keep_to_the_decks_that_they_could_be_in():
    state = interpreter.load("carrion").start(1)
    armies = [sorted(state.evaluate(f"cards_of(seat({seat}))")) for seat in (1, 2)]
    for seed in range(40):
        twin = state.resample(1, seed=seed)
        assert [sorted(twin.evaluate(f"cards_of(seat({seat}))")) for seat in (1, 2)] == armies


def test_the_filter_that_a_piece_moved_by_is_kept_to():
    state = after(
        "play:\n create pack in stock\n move stock where it.rank > 4 to table face down\n shuffle table\n wait; tie"
    )
    assert set(outcomes(state, "table")) == {"['5', '6']", "['6', '5']"}


def test_a_track_in_a_deck_goes_with_the_name():
    script = "play:\n create pack in table\n set top(table).scar = 1\n move table to stock; shuffle stock\n wait; tie"
    assert set(outcomes(after(script), "stock where it.scar is 1")) == {"['6']"}


@pytest.mark.parametrize(
    "secret",
    [
        "seat(2) secretly chooses n from 1 to 3\n set seat(2).bid = n\n wait",
        "seat(2) secretly chooses n from 1 to 3\n wait\n set seat(2).bid = n",
        "seat(2) secretly chooses n from 1 to 3\n place(n)",
        'seat(2) secretly chooses:\n  "A": set seat(2).bid = 1\n  "B": set seat(2).bid = 2\n'
        '  "C": set seat(2).bid = 3\n wait',
        "seat(2) secretly chooses 2 ns from 1 to 3\n wait\n set seat(2).bid = last(ns)",
        "roll 2 dice from 1 to 3 seen by seat(2)\n for each n in dice: set seat(2).bid = n\n wait",
    ],
)
def test_secret_values_are_drawn_from_their_candidates_for_others_only(secret):
    state = after(f"rule place(n: number):\n wait\n set seat(2).bid = n\nplay:\n {secret}\n tie")
    while state.player == 2:
        state.choose(0)

    def bids(seat):
        twins = [state.resample(seat, seed=seed) for seed in range(40)]
        for twin in twins:
            twin.choose(0)
        return {twin.evaluate("seat(2).bid") for twin in twins}

    assert bids(1) == {1, 2, 3}
    assert len(bids(2)) == 1


def test_a_secret_that_has_been_told_is_kept():
    script = 'play:\n seat(2) secretly chooses n from 1 to 3\n set seat(2).bid = n\n say "{seat(2).bid}"\n wait; tie'
    assert set(outcomes(after(script, "2"), "seat(2).bid")) == {"2"}


def test_which_known_card_was_chosen_from_a_hand_is_a_secret():
    script = "play:\n create pack in table; move table to seat(2).hand\n seat(2) chooses c from seat(2).hand\n"
    assert set(outcomes(after(script + " set seat(2).pick = c\n wait; tie", "3"), "seat(2).pick")) == set("123456")


def test_another_players_choices_fit_their_new_hand():
    state = after(DEAL + " seat(2) chooses c from seat(2).hand where c.rank > 0\n tie")
    for seed in range(10):
        twin = state.resample(1, seed=seed)
        assert [choice.label for choice in twin.choices] == twin.evaluate("seat(2).hand")


def test_resampling_leaves_the_state_alone_and_works_at_the_end_and_amid_a_shuffle():
    state = interpreter.load("kuhn").start(chance="manual")
    before = position_of(state).cells[:]
    assert state.resample(1, seed=1).player == interpreter.CHANCE
    assert position_of(state).cells == before
    while not state.over:
        state.choose(0)
    assert state.resample(2, seed=1).result == state.result


@pytest.mark.parametrize("chance", ["seeded", "manual"])
def test_worlds_keep_the_layers_of_a_deck_and_vary_within_them(chance):
    script = """play:
    create pack in stock
    move shuffled(stock where it.rank <= 3) to stock
    move shuffled(stock where it.rank > 4) to bottom of stock
    wait
    draw 1 from stock to table
    tie
"""
    state = interpreter.loads(TABLE + script).start(0, chance=chance)
    while state.player != 1:
        assert {each.label for each in state.resample(1, seed=1).choices} <= set("12356")
        state.choose(0)
    assert set(outcomes(state, "top(stock).rank")) == {"1", "2", "3"}
    assert set(outcomes(state, "first(stock).rank")) == {"5", "6"}
    assert set(outcomes(state, "nth(stock, 3).rank")) == {"4"}
