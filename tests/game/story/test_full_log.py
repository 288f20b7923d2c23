"""A game whose story outgrows the log plays on, as it does in a batch that keeps no log."""

import pytest

import interpreter
from interpreter import limits
from interpreter.analysis.balance.runs.played_games import play_one
from interpreter.analysis.balance.runs.seatings import seatings
from interpreter.engine.machine.state.layout import Log
from interpreter.game.seeds import first_seed
from interpreter.game.state import position_of

pytestmark = pytest.mark.bounds

RULES = """players 2
kind Card:
    rank: number
deck pack of Card:
    | name   | copies | rank        |
    | {rank} | 2      | each 1 to 5 |
zone a: public
zone b: hidden
zone hand per player: private
track score per player = 0
formula standing(p: player) = p.score
play:
    create pack in a
    for each round in 1 to 60:
        move a + every(hand) to b
        shuffle b
        repeat 20 times: say "Round {round}"
        for each p in players:
            draw 2 from b to p.hand
            p chooses card from p.hand asking "Which card in round {round}?"
            p chooses bonus from 0 to 1
            add card.rank + bonus to p.score
        move b to a
    seat(1) secretly chooses bid from 1 to 9
    seat(2) chooses guess from 1 to 9
    ENDING
"""


@pytest.fixture(autouse=True)
def small_log(monkeypatch):
    monkeypatch.setattr(limits, "LOG_CELLS", 12_000)


def game(ending='highest(players, it.score) wins because "{max(players, it.score)} points"'):
    return interpreter.loads(RULES.replace("ENDING", ending))


def before_the_guess(rules, bid):
    state = rules.start(1)
    for _ in range(240):
        state.choose(0)
    state.choose(bid)
    return state


@pytest.mark.parametrize("bot", ["random", "greedy"])
def test_one_game_ends_as_it_does_in_a_batch(bot):
    rules = game()
    state, failure = play_one(seatings(rules, [bot], False)[0], first_seed(1))
    batch = interpreter.simulate(rules, 1, bots=bot, seed=1, workers=1, measures="seat(1).score")
    assert (failure, batch["failures"]) == (None, 0)
    assert batch["measures"] == {"seat(1).score": state.evaluate("seat(1).score")}
    assert state.result.reason == f"{state.evaluate('max(seats, it.score)')} points"


def test_the_story_says_once_that_it_is_cut_short_and_questions_are_still_asked():
    state = game().start(1)
    for step in range(240):
        assert state.question == ("" if step % 2 else f"Which card in round {step // 4 + 1}?")
        seen = state.observations(1)
        state.choose(0)
    assert [line for line in seen if "too long to tell" in line] == [seen[-1]]


def test_a_failure_still_gives_its_reason():
    with pytest.raises(interpreter.RuleFailure, match="the bid was 4"):
        before_the_guess(game('expect bid is guess because "the bid was {bid}"; tie'), "4").choose("5")


def test_a_secret_is_still_kept_from_bots():
    rules = game("if bid is guess: seat(2) wins\n    seat(1) wins")
    low, high = (before_the_guess(rules, bid) for bid in ("1", "9"))
    guesses = [[interpreter.bot("greedy", seed).choose(state) for seed in range(10)] for state in (low, high)]
    assert guesses[0] == guesses[1]


FILLED = 'players 1\ntrack n = 0\nplay:\n    repeat 3000 times: say "{n}"\n'


def test_a_full_log_takes_no_text_that_nobody_will_see():
    choice = "chance chooses x from 1 to 2"
    lines = (choice, f'say "{{1 to 5000}}"; {choice} asking "{{1 to 5000}}"')
    ends = [position_of(interpreter.loads(f"{FILLED}    {line}\n    tie").start(1)).log[Log.END] for line in lines]
    assert ends[0] == ends[1]


def test_chance_is_still_asked_its_question_when_it_is_chosen_by_hand():
    rules = interpreter.loads(FILLED + '    chance chooses x from 1 to 2 asking "Heads?"\n    tie')
    assert rules.start(chance="manual").question == "Heads?"


def test_a_question_is_still_asked_wherever_it_falls_in_a_long_rule():
    asks = "".join(
        f'    seat(1) chooses x{i} from 1 to 2 asking "Q{i}"\n' + "    set n = 1\n" * (i % 3) for i in range(190)
    )
    state = interpreter.loads(f"{FILLED}{asks}    tie").start(1)
    for index in range(190):
        assert state.question == f"Q{index}"
        state.choose(0)


@pytest.mark.parametrize(
    ("value", "parts", "text"),
    [
        ("1 to 200000", 10, ", ".join(map(str, range(1, 2000)))),
        ("subsets(1 to 199, 198)", 50, str(list(range(1, 199)))),
    ],
    ids=["group", "groups"],
)
def test_no_text_is_too_big_for_the_log(value, parts, text, monkeypatch):
    monkeypatch.setattr(limits, "LOG_CELLS", 200_000)
    rules = interpreter.loads(f'players 1\nplay:\n    let g = {value}\n    tie because "{"{g}" * parts}"')
    reason = rules.start(1).result.reason
    assert reason.startswith(text[: limits.TEXT_LENGTH - 10])
    assert reason.endswith("…")
