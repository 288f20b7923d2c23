import signal
import threading

import pytest

import interpreter
from interpreter.bots.batch import batch_of
from interpreter.game.thinking import jobs

pytestmark = pytest.mark.bounds

THINKERS = ["greedy", "search:200"]
SCORES = "players 2\ntrack score per player = 0\nformula standing(p: player) = p.score - next(p).score\n"


def picks(text, name, **settings):
    state = interpreter.loads(text, **settings).start(0)
    return {state.choices[interpreter.bot(name, seed=seed).choose(state)].label for seed in range(8)}


def menu(*entries, who="seat(1)"):
    return f"    {who} chooses:\n" + "".join(f"        {entry}\n" for entry in entries)


@pytest.mark.parametrize("name", THINKERS)
@pytest.mark.parametrize("header", [SCORES, "players 2\ntrack score per player = 0\n"])
def test_a_win_is_taken_over_a_better_standing(name, header):
    script = menu('"Hoard": add 50 to seat(1).score', '"Win": seat(1) wins', '"Lose": seat(1) loses')
    assert picks(f"{header}play:\n{script}    seat(2) chooses x from 1 to 2\n    tie", name) == {"Win"}


@pytest.mark.parametrize("name", THINKERS)
def test_a_choice_that_lets_the_other_win_at_once_is_avoided(name):
    script = menu('"Grab": add 5 to seat(1).score', '"Guard": add 1 to seat(1).score')
    reply = menu('"Wait": say "no"', '"Strike" if seat(1).score is 5: seat(2) wins', '"Rest": say "no"', who="seat(2)")
    assert picks(f"{SCORES}play:\n{script}{reply}    tie", name) == {"Guard"}


@pytest.mark.parametrize("name", ["greedy", "search"])
def test_a_gain_that_takes_two_choices_is_seen(name):
    script = menu(
        '"Now": add 1 to seat(1).score',
        '"Later":\n            seat(1) chooses n from 1 to 9\n            add n - 6 to seat(1).score',
    )
    rules = f"{SCORES}play:\n{script}    repeat 20 times: seat(2) chooses x from 1 to 2\n    tie"
    assert picks(rules, name) == {"Later"}


def test_greedy_picks_a_pair_by_what_the_pair_does():
    script = "    seat(1) chooses 2 ns from 1 to 9\n    if sum(ns) is 17: add 1 to seat(1).score\n"
    assert picks(f"{SCORES}play:\n{script}    seat(2) chooses x from 1 to 2\n    tie", "greedy") == {"8", "9"}


def test_greedy_does_not_count_on_knowing_a_secret_at_its_second_choice():
    guess = '"Guess":\n            seat(1) chooses n from 1 to 30\n            if n is die: add 3 to seat(1).score'
    script = "    roll die from 1 to 30 seen by seat(2)\n" + menu('"Sure": add 2 to seat(1).score', guess)
    assert picks(f"{SCORES}play:\n{script}    seat(2) chooses x from 1 to 2\n    tie", "greedy") == {"Sure"}


@pytest.mark.parametrize("name", ["greedy", "search:20"])
@pytest.mark.parametrize("players", [2, 3])
def test_no_seat_is_favoured_where_all_play_a_card_at_once(name, players):
    game = interpreter.load("goofspiel", players=players, options={"highest_card": 5})
    wins = interpreter.simulate(game, 600, bots=name, seed=1, workers=1)["wins"]
    assert max(wins) - min(wins) < 80


@pytest.mark.parametrize("name", THINKERS)
def test_the_first_to_choose_in_secret_sees_as_far_as_the_last(name):
    rules = """players 3
track pick per player = 0, private
track score per player = 0
formula standing(p: player) = p.score
play:
    repeat 2 times:
        for each p in players:
            p secretly chooses n from 1 to 3
            set p.pick = 10 * n
        for each p in players: add p.pick to p.score
    tie
"""
    state, bot = interpreter.loads(rules).start(0), interpreter.bot(name, seed=1)
    while not state.over:
        state.choose(bot.choose(state))
    assert [state.evaluate(f"seat({seat}).score") for seat in (1, 2, 3)] == [60, 60, 60]


def test_search_keeps_to_standing_where_random_play_always_scores_nothing():
    result = interpreter.simulate(interpreter.load("beacons"), 12, bots="search:60", seed=1, measures="payoff(seat(1))")
    assert result["measures"]["payoff(seat(1))"] > 5


def test_search_keeps_a_small_sure_gain_that_luck_would_drown():
    script = menu('"Nothing": say "no"', '"Crumb": add 1 to seat(1).score', '"Nought": say "no"')
    luck = "    repeat 30 times:\n        seat(2) chooses x from 1 to 2\n        roll die from 1 to 100\n"
    rules = f"{SCORES}play:\n{script}{luck}        add die to seat(1).score\n    tie"
    assert picks(rules, "search:200") == {"Crumb"}


def test_search_trusts_a_partner_and_not_a_rival():
    rules = """players 4
option helper = 3 from 2 to 3
play:
    seat(1) chooses:
        "Settle": tie
        "Pass it on":
            seat(helper) chooses n from 1 to 5
            if n is 4: [seat(1), seat(3)] wins
            [seat(2), seat(4)] wins
"""
    assert picks(rules, "search:300") == {"Pass it on"}
    assert picks(rules, "search:300", options={"helper": 2}) == {"Settle"}


def test_search_goes_by_the_games_own_payoffs():
    rules = "players 1\ntrack won = 0\nformula payoff(p: player) = won\nplay:\n"
    script = menu(
        '"Sure": set won = 3', '"Dice":\n            roll die from 1 to 6\n            set won = die * die - 9'
    )
    assert picks(f"{rules}{script}    everyone wins", "search:1000") == {"Dice"}


STYLES = """
strategy meek:
    formula standing(p: player) = -p.score
strategy fussy:
    prefer "Take 2"
strategy wary:
    avoid "Take 3", "Rest"
play:
    seat(1) chooses:
        "Take" n from 1 to 3: add n to seat(1).score
        "Rest": subtract 1 from seat(1).score
    repeat 30 times: seat(2) chooses x from 1 to 2
    tie
"""


@pytest.mark.parametrize(("name", "label"), [("meek", "Rest"), ("fussy", "Take 2"), ("wary", "Take 2")])
def test_a_strategy_sets_the_style(name, label):
    assert picks(SCORES + STYLES, "greedy") == {"Take 3"}
    assert picks(SCORES + STYLES, name) == picks(SCORES + STYLES, f"{name}:100") == {label}


@pytest.mark.parametrize("name", ["gredy", "search:0", "search:x", "random:5", "", "search:99999999"])
def test_a_bad_name_is_a_usage_error(name):
    with pytest.raises(interpreter.UsageError, match="bot"):
        interpreter.bot(name).choose(interpreter.load("kuhn").start(0))


def test_a_random_bot_that_is_used_again_does_not_repeat_itself():
    game, bot = interpreter.load("kuhn"), interpreter.bot("random", seed=1)
    assert {bot.choose(game.start(0)) for _ in range(20)} == {0, 1}


@pytest.mark.parametrize("bots", [["random", "random"], ["greedy", "search:10"]])
def test_a_batch_plays_the_games_that_python_does(bots):
    game = interpreter.load("carrion")
    batch, seeds = batch_of(game, bots), range(5, 8)
    records = batch.records(seeds)
    for seed, *record in zip(seeds, records.choices[0], records.winners[0], strict=True):
        state, players, choices = game.start(seed), [interpreter.bot(name, seed) for name in bots], 0
        while not state.over:
            state.choose(players[state.player - 1].choose(state))
            choices += 1
        assert [choices, sum(1 << seat for seat in state.result.winners)] == record


@pytest.mark.parametrize("name", ["carrion", "titans"])
def test_greedy_beats_random_in_four_games_of_five(name):
    result = interpreter.simulate(interpreter.load(name), 40, bots=["greedy", "random"], seed=1, workers=1)
    other = interpreter.simulate(interpreter.load(name), 40, bots=["random", "greedy"], seed=1, workers=1)
    assert result["wins"][0] + other["wins"][1] >= 64


def test_ctrl_c_stops_a_bot_that_would_think_for_hours(monkeypatch):
    rules = "players 1\nplay:\n repeat 900 times:\n  seat(1) chooses x from 1 to 2\n  repeat 99 times: say 'a'\n tie"
    state, stopped = interpreter.loads(rules.replace("'", '"')).start(0), threading.Event()
    interpreter.bot("search:1").choose(state)
    work = jobs.RUNTIME.work

    def interrupted(*arrays):
        threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
        pick = work(*arrays)
        stopped.set()
        return pick

    monkeypatch.setattr(jobs.RUNTIME, "work", interrupted)
    # A run that was started in the background ignores the signal, and would then think for those hours.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            interpreter.bot("search:1000000").choose(state)
    finally:
        signal.signal(signal.SIGINT, before)
    assert stopped.wait(60)


def test_a_playout_that_needs_more_room_gets_it():
    rules = f"{SCORES}kind Card\ndeck pack of Card:\n    | name |\n    | Ant |\nzone hill: public\nplay:\n"
    script = menu('"Few": create 1 "Ant" in hill', '"Swarm": create 900 "Ant" in hill')
    ending = (
        "    set seat(1).score = count(hill + hill + hill)\n    repeat 20 times: seat(2) chooses x from 1 to 2\n    tie"
    )
    assert picks(rules + script + ending, "greedy") == picks(rules + script + ending, "search:50") == {"Swarm"}
