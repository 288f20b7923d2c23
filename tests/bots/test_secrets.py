"""However the rules pass a secret on, a resampled state and a bot depend only on what the seat has seen."""

import pickle
import random
from collections import Counter, defaultdict

import pytest

import interpreter
from interpreter.bots.batch import batch_of
from interpreter.engine.worlds.workspace import REDEAL
from interpreter.game.game import ruleset_of
from interpreter.game.state import position_of
from interpreter.game.thinking.jobs import mode_for
from interpreter.support import folders
from tests.bots.networks import odds, sensitive_bot
from tests.safety import programs

pytestmark = pytest.mark.bounds

TABLE = """players 2
kind Card:
    rank: number
deck pack of Card:
    | name   | rank        |
    | {rank} | each 1 to 4 |
zone stock: hidden
zone table: public
zone hand per player: private
track bid per player = 0, private
track plan per player = 0, private
track pea: Card
track stake per player per 1 to 2 = 0, private
track guessed = 0
track scar per Card = 0
formula bonus = 0
formula dealt = top(seat(1).hand)
rule ask(answer: number):
    seat(2) chooses guess from 1 to 4
    if guess is answer: seat(2) wins
    seat(1) wins
rule hold:
    seat(2) chooses guess from 1 to 4
    set guessed = guess
rule echo(n: number): give n
rule judge(n: number):
    for each each_one in 1 to 3: if n is each_one: give each_one
    give 4
rule keep(n: number): set seat(1).bid = n
strategy peek:
    prefer "1" if top(stock).rank is 1
rule game_round:
    let p = seat(1)
"""
DEAL = "create pack in stock; shuffle stock; draw 1 from stock to p.hand\n"
# Each leaves a secret from 1 to 4 in `n`.
SOURCES = {
    "choice": "p secretly chooses n from 1 to 4",
    "roll": "roll n from 1 to 4 seen by p",
    "several": "p secretly chooses 2 ns from 1 to 4\nlet n = last(ns)",
    "menu": "let n = 0\np secretly chooses:\n" + "\n".join(f'    "E{n}": set n = {n}' for n in range(1, 5)),
    "at once": "let n = 0\nfor each q in [p] at once:\n    q secretly chooses m from 1 to 4\n    set n = m",
    "pair": "p secretly chooses m from 1 to 2, k from 0 to 1\nlet n = m + 2 * k",
    "group": "create pack in table; move table to p.hand\np chooses two from subsets(p.hand, 2)\n"
    "p secretly chooses c from two\nlet n = c.rank",
    "card and place": "create pack in table; move table to p.hand\np chooses c from p.hand, z from [table, stock]\n"
    "let n = c.rank",
    "hand": DEAL + "let n = sum(p.hand, it.rank)",
    "filter": DEAL + "let n = 5 - count(stock where it.rank > top(p.hand).rank) - 1",
    "known hand": "create pack in table; move table to p.hand\np chooses c from p.hand\nlet n = c.rank",
    "so far": DEAL + "until game_round ends: adjust dealt to first(table where it.rank is so_far.rank)\n"
    "create pack in table\nlet n = position(table, dealt)",
    "shown later": DEAL + "let n = top(stock).rank\nmove p.hand to stock; shuffle stock; move stock to table",
    "place": "create pack in table\nlet c = top(table)\nmove table to stock; shuffle stock\nlet n = position(stock, c)",
    "layer": "create pack in table\nlet c = top(table)\nmove shuffled(table) to stock\nlet n = position(stock, c)",
    "track's place": "create pack in table; set pea = top(table)\nmove table to stock; shuffle stock\n"
    "let n = position(stock, pea)",
}
# Each passes it on, and then has Player 2 guess it.
ROUTES = {
    "argument": "ask(n)",
    "track": "set p.plan = n; set p.bid = p.plan\nASK p.bid",
    "add": "add 2 * n to p.bid\nASK p.bid / 2",
    "rule": "keep(n)\nASK p.bid",
    "answer": "ask(echo(n))",
    "answer by line": "let m = judge(n)\nASK m",
    "answer instead": "until game_round ends: instead of echo: give n\nask(echo(0))",
    "answer after a wait": "until game_round ends: after echo: hold\nif echo(n) is guessed: seat(2) wins\nseat(1) wins",
    "second key": "set p.stake(1 + n mod 2) = n\nASK p.stake(1) + p.stake(2)",
    "exact copy": "create pack in p.hand; set last(p.hand).scar = n\ncreate exact copy of last(p.hand) in p.hand\n"
    "ASK last(p.hand).scar",
    "loop": "repeat n times: add 1 to p.bid\nASK p.bid",
    "if": "".join(f"if n is {n}: set p.bid = {n}\n" for n in range(1, 5)) + "ASK p.bid",
    "line": "if n is 1: ask(1)\nelse if n is 2: ask(2)\nelse if n is 3: ask(3)\nelse: ask(4)",
    "lasting": "until game_round ends: adjust bonus by n\nASK bonus",
    "so far": "until game_round ends: adjust bonus to so_far + n\nASK bonus",
    "two keys": "set p.stake(2) = n\nASK p.stake(2)",
    "was": "until game_round ends: after hold: if guessed is was(n): seat(2) wins\nhold\nseat(1) wins",
    "copy": "create pack in table\ncreate copy of nth(table, n) in p.hand\nASK last(p.hand).rank",
    "creation": "".join(f'if n is {n}: create "{n}" in p.hand\n' for n in range(1, 5)) + "ASK last(p.hand).rank",
}


def game_of(*parts):
    text = "\n".join(parts).replace("ASK ", "seat(2) chooses guess from 1 to 4\nif guess is ")
    text += ": seat(2) wins\nseat(1) wins" if text.splitlines()[-1].startswith("if guess") else ""
    return interpreter.loads(TABLE + "".join(f"    {line}\n" for line in text.splitlines()) + "play:\n game_round; tie")


def at_the_guess(game, seed, chance="seeded"):
    state, picks = game.start(seed, chance=chance), random.Random(seed)
    while state.player != 2:
        state.choose(picks.randrange(len(state.choices)))
    return state


def answer(state):
    def wins(guess):
        twin = state.copy()
        twin.choose(guess)
        return twin.result.winners == (2,)

    return next(guess + 1 for guess in range(4) if wins(guess))


@pytest.mark.parametrize(
    ("source", "route"),
    [(source, route) for source in SOURCES for route in ROUTES if source in ("choice", "hand") or route == "argument"],
)
def test_games_that_look_alike_give_the_same_worlds_and_picks(source, route):
    game, found = game_of(SOURCES[source], ROUTES[route]), defaultdict(set)
    for seed in range(8):
        state = at_the_guess(game, seed)
        worlds = tuple(answer(state.resample(2, seed=each)) for each in range(3))
        picks = tuple(interpreter.bot(name, seed=1).choose(state) for name in ("greedy", "search:20", "peek"))
        found[state.observations(2)].add((worlds, picks))
    assert [len(each) for each in found.values()] == [1] * len(found)
    assert {answer(state.resample(2, seed=seed)) for seed in range(30)} == {1, 2, 3, 4}


@pytest.mark.parametrize("source", SOURCES)
def test_a_bot_guesses_a_secret_no_better_than_by_luck(source):
    result = interpreter.simulate(game_of(SOURCES[source], ROUTES["add"]), 200, bots=["random", "greedy"], seed=1)
    assert 30 <= result["wins"][1] <= 70


def test_a_value_still_agrees_with_the_cards_that_it_came_from():
    state = at_the_guess(game_of(SOURCES["hand"], ROUTES["track"]), 1)
    worlds = [state.resample(2, seed=seed) for seed in range(200)]
    assert all(world.evaluate("seat(1).bid is top(seat(1).hand).rank") for world in worlds)
    assert min(Counter(map(answer, worlds))[n] for n in range(1, 5)) > 30


@pytest.mark.parametrize("chance", ["seeded", "manual"])
def test_a_resampled_state_that_has_played_on_is_resampled_afresh_and_pickles(chance):
    state = at_the_guess(game_of(SOURCES["hand"], "seat(2) chooses x from 1 to 2", ROUTES["add"]), 1, chance)
    twin = state.resample(2, seed=1)
    twin.choose(0)
    interpreter.bot("greedy", seed=1).choose(twin)
    assert {answer(twin.resample(2, seed=seed)) for seed in range(30)} == {1, 2, 3, 4}
    assert {answer(twin.resample(1, seed=seed)) for seed in range(10)} == {answer(twin)}
    world = twin.resample(2, seed=5)
    assert position_of(pickle.loads(pickle.dumps(world))).view(None) == position_of(world).view(None)


@pytest.mark.parametrize(
    ("told", "possible"),
    [
        ('say "{n}"', {3}),
        ('say "{n mod 2}"', {1, 3}),
        ('if n > 1: say "High"', {2, 3, 4}),
        ('if n > 1: say "Done"\nelse: say "Done"', {1, 2, 3, 4}),
        ('p secretly chooses m from 1 to 4\nsay "{n + m}"', {2, 3, 4}),
    ],
)
def test_guesses_keep_to_what_was_told(told, possible):
    state = game_of(SOURCES["choice"], told, ROUTES["argument"]).start(0)
    while state.player == 1:
        state.choose("3")
    assert {answer(state.resample(2, seed=seed)) for seed in range(40)} == possible


def test_where_no_guess_fits_the_real_secret_is_not_used():
    rolls = "".join(f"roll {name} from 0 to 29 seen by p\n" for name in "abcde")
    riddle = 'say "{((((a * 30 + b) * 30 + c) * 30 + d) * 30 + e) * 7}"\nlet n = 1 + a mod 4'
    game = game_of(rolls + riddle, ROUTES["argument"])
    with pytest.raises(interpreter.UsageError, match="no way was found"):
        game.start(1).resample(2, seed=1)
    batch, seeds = batch_of(game, ["random", "greedy"]), range(12)
    records = batch.records(seeds)
    assert records.blind.sum() == 12
    assert records.won[1].sum() < 8
    said = str(interpreter.simulate(game, 2, bots=["random", "greedy"], seed=1)["findings"])
    assert "In 2 of 2 games, a bot had to choose without looking ahead" in said


@pytest.mark.parametrize("name", ["greedy", "search:30"])
def test_a_sealed_auction_is_fair(name):
    rules = """players 2
track coins per player = 6
track bid per player = 0, private
track points per player = 0
formula standing(p: player) = p.points * 10 + p.coins
play:
    repeat 3 times:
        for each p in players:
            p secretly chooses amount from 0 to p.coins
            add amount to p.bid
        for each p in players: say "{p} bids {p.bid}"
        let best = highest(players, it.bid)
        if count(best) is 1: add 1 to first(best).points
        for each p in players:
            subtract p.bid from p.coins
            set p.bid = 0
    highest(players, it.points) wins
"""
    first, second = interpreter.simulate(interpreter.loads(rules), 400, bots=name, seed=1)["wins"]
    assert abs(first - second) < 3 * (first + second) ** 0.5


def test_what_a_bot_worked_out_earlier_does_not_change_its_pick():
    game = interpreter.load("liars-dice")
    state, fresh, bot = game.start(3), game.start(3), interpreter.bot("search:10", seed=3)
    while not state.over:
        pick = bot.choose(state)
        assert bot.choose(fresh.copy()) == pick
        state.choose(pick)
        fresh.choose(pick)


def test_a_loop_over_those_who_hold_a_card_does_not_tell_a_bot_what_later_players_hold():
    game = interpreter.loads(f"""{TABLE.replace("players 2", "players 3")}
    create pack in stock; shuffle stock
    for each q in others(p): draw 1 from stock to q.hand
    for each rival in others(p) where any(rival.hand where it.rank > 1): rival chooses x from 1 to 2
play:
    game_round; tie""")
    found, truths = defaultdict(set), defaultdict(set)

    def asks_the_third(state):
        state.choose(0)
        return state.player == 3

    for state in (each for each in map(game.start, range(40)) if each.player == 2):
        worlds = [state.resample(2, seed=seed) for seed in range(12)]
        holds = [world.evaluate("top(seat(3).hand).rank > 1") for world in worlds]
        assert list(map(asks_the_third, worlds)) == holds
        found[state.observations(2)].add(tuple(holds))
        truths[state.observations(2)].add(asks_the_third(state))
    assert all(len(each) == 1 for each in found.values())
    assert {True, False} in truths.values()


@pytest.mark.parametrize("asking", ["if n > 2: high\nelse: low", "if n > 2: high\nif n <= 2: low"])
def test_a_bot_cannot_tell_which_of_two_rules_puts_the_same_question(asking):
    rules = "rule high: seat(2) chooses big from 1 to 4\nrule low: seat(2) chooses small from 1 to 4\n"
    body = "".join(f"    {line}\n" for line in f"{SOURCES['choice']}\n{asking}".splitlines())
    game = interpreter.loads(f"{rules}{TABLE}{body}play:\n game_round; tie")
    bot, seen = sensitive_bot(game), []
    for secret in "14":
        state = game.start(1)
        state.choose(secret)
        given = odds(bot, state)
        state.choose(0)
        seen.append((given, state.observations(2)))
    assert seen[0] == seen[1]


def test_only_a_game_with_secret_values_is_run_again():
    games = [path for path in folders.shipped("rulesets").glob("*.rules") if "\nplay:" in path.read_text("utf-8")]
    rerun = [path.stem for path in games if mode_for(ruleset_of(interpreter.load(path)), is_seeded=True) != REDEAL]
    assert sorted(rerun) == ["hanabi", "liars-dice"]


@pytest.mark.parametrize("seed", range(12))
def test_in_generated_programs_a_seat_cannot_tell_a_world_and_the_real_secrets_do_not_shape_it(seed):
    draw = random.Random(seed)
    game = interpreter.loads(programs.program(draw))
    try:
        state = game.start(seed)
        for _ in range(draw.randrange(6)):
            if not state.over:
                state.choose(draw.randrange(len(state.choices)))
    except interpreter.RuleFailure:
        state = game_of(SOURCES["menu"], ROUTES["line"]).start(seed)
    seat = state.player or 1
    twin = state.resample(seat, seed=1)
    assert twin.view(seat) == state.view(seat)
    worlds = [position_of(each.resample(seat, seed=2)).view(None) for each in (state, twin)]
    assert worlds[0] == worlds[1]


def test_the_offers_do_not_tell_whether_a_card_that_was_shuffled_away_has_come_back():
    game = interpreter.loads(f"""{TABLE}
    create 3 "1" in table
    let marked = top(table)
    move table to stock; shuffle stock; draw 2 from stock to p.hand
    p chooses card from p.hand
    if card is marked: p wins
play:
    game_round; tie""")
    assert len({tuple(each.label for each in game.start(seed).choices) for seed in range(12)}) == 1
