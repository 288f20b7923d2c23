from pathlib import Path

import pytest

import interpreter
from interpreter.analysis import worker_pool
from interpreter.analysis.balance.runs.experiments import Experiment
from interpreter.analysis.balance.runs.seatings import seatings
from interpreter.analysis.balance.runs.simulation import simulate
from interpreter.analysis.worker_pool import WorkerPool

DICE = Path(__file__).parents[1] / "dice.rules"
RACE = """
game "Race"
players 2
track score per player = 0
formula standing(p: player) = p.score
play:
    for each n in 1 to 20:
        seat(1) chooses a from 1 to 2
        set seat(1).score = if n > 5 and n <= 15 then 2 else 0
        set seat(2).score = 1
        repeat REPEATS times:
            seat(2) chooses b from 1 to 4
            seat(1) chooses c from 1 to 2
        seat(2) chooses d from 1 to 4
    seat(2) wins
"""


class Last:
    def choose(self, state):
        return len(state.choices) - 1


class Borrowed:
    """The random bot, as a programmer's object that also tries things out on the state."""

    def choose(self, state):
        if state.seed != getattr(self, "seed", None):
            self.seed, self.bot = state.seed, interpreter.bot("random", state.seed)
        pick = self.bot.choose(state)
        state.choose(0)
        return pick


def covers(figure, truth):
    return figure["low"] <= truth <= figure["high"]


def test_every_count_agrees_with_the_games_played_one_by_one():
    game, first = interpreter.load("starter", players=3), worker_pool.first_seed(5)
    results = []
    for seed in range(first, first + 200):
        state, bot = game.start(seed), interpreter.bot("random", seed)
        while not state.over:
            state.choose(bot.choose(state))
        results.append((state.result, state.evaluate("seat(2).score")))
    run = interpreter.simulate(game, 200, bots="random", seed=5, measures=["seat(2).score"])
    assert run["wins"] == [sum(seat in result.winners for result, _ in results) for seat in (1, 2, 3)]
    assert run["ties"] == sum(result.outcome == "tie" for result, _ in results) > 0
    assert run["mean_payoffs"] == [sum(result.payoffs[seat] for result, _ in results) / 200 for seat in (1, 2, 3)]
    assert run["measures"] == {"seat(2).score": sum(score for _, score in results) / 200}
    assert (run["games"], run["mean_choices"], run["length"]["median"]) == (200, 9, 9)


def test_the_result_does_not_depend_on_workers_or_batches(monkeypatch):
    def run(workers):
        bots = ["greedy", "random"]
        return interpreter.simulate(
            interpreter.load("starter"), 300, seed=2, bots=bots, rotate=True, cards=True, workers=workers
        )

    alone = run(1)
    monkeypatch.setattr(WorkerPool, "batch_seconds", 0.0003)
    assert run(3) == alone


def test_intervals_cover_known_answers_about_95_times_in_100():
    experiment, pool = (
        Experiment(seatings(interpreter.load(DICE, options={"mark": 2}), ["random"]), ["die"]),
        WorkerPool(1),
    )
    runs = [simulate(experiment, 120, seed, pool) for seed in range(200)]
    for name, truth in {"seat_1_wins": 0.2, "die": 5.5}.items():
        assert (
            180
            <= sum(covers({"low": e.low, "high": e.high}, truth) for e in (r.figures[name].estimate for r in runs))
            <= 198
        )


def test_a_fair_game_is_seldom_called_unfair_and_an_unfair_one_is():
    def unfair(mark):
        experiment = Experiment(seatings(interpreter.load(DICE, options={"mark": mark}), ["random"]))
        return sum(
            simulate(experiment, 600, seed, WorkerPool(1)).figures["seat_1_wins"].is_uneven for seed in range(40)
        )

    assert unfair(5) <= 2
    assert unfair(6) >= 38


def test_rotated_bots_share_the_luck_of_each_deal():
    run = interpreter.simulate(
        interpreter.load(DICE, options={"mark": 8}), 399, seed=1, bots=["greedy", "random"], rotate=True
    )
    assert (run["games"], run["deals"], run["metrics"]["bot_greedy_wins"]["value"]) == (400, 200, 0.5)
    alone = interpreter.simulate(interpreter.load(DICE, options={"mark": 8}), 200, bots="random", seed=1)
    assert run["metrics"]["seat_1_wins"]["low"] == pytest.approx(alone["metrics"]["seat_1_wins"]["low"])


def test_endings_go_by_their_reason_or_else_their_line():
    run = interpreter.simulate(interpreter.load(DICE, options={"tie_on": 10}), 500, bots="random", seed=1)
    wanted = {"the tying number": run["ties"], "a roll of … or so": run["wins"][0], "seat(2) wins": run["wins"][1]}
    assert run["endings"] == wanted
    assert min(wanted.values()) > 0


def test_going_first_is_told_apart_from_the_seat():
    game = interpreter.loads(
        'game "G"\nplayers 3\nplay:\n    chance chooses p from players\n    p chooses n from 1 to 2\n    p wins\n'
    )
    run = interpreter.simulate(game, 300, bots="random", seed=1)
    assert run["metrics"]["first_player_wins"]["value"] == 1
    assert [finding["headline"] for finding in run["findings"]][1:3] == [
        "With random bots, no seat has a clear edge.",
        "With random bots, going first helps.",
    ]


def test_failures_and_unfinished_games_are_kept_apart():
    text = DICE.read_text().replace("    repeat rounds", "    expect die > 2\n    repeat rounds + die / 10 * 9")
    run = interpreter.simulate(
        interpreter.loads(text, limits=interpreter.Limits(choices=6)), 400, bots="random", seed=1, measures=["die"]
    )
    assert sum(run["wins"]) + run["failures"] + run["unfinished"] == 400
    assert (run["ties"], run["metrics"]["die"]["count"]) == (0, 400 - run["failures"])
    assert covers(run["metrics"]["failures"], 0.2)
    assert covers(run["metrics"]["unfinished"], 1 / 8)
    assert run["mean_choices"] == pytest.approx(2 + 4 * run["metrics"]["unfinished"]["value"])


def test_a_measure_may_be_a_flag_or_a_player_and_may_have_no_value():
    measures = ["die > 5", "first(winners)", "10 / (die / 10)"]
    run = interpreter.simulate(interpreter.load(DICE), 300, bots="random", seed=1, measures=measures)
    assert [run["metrics"][name]["total"] for name in ("first(winners) is seat(1)", "die > 5")] == run["wins"]
    assert run["measures"]["10 / (die / 10)"] == 10
    assert 0 < run["metrics"]["10 / (die / 10)"]["count"] < 60


def test_a_measure_does_not_take_the_name_of_a_figure():
    run = interpreter.simulate(
        interpreter.loads(DICE.read_text().replace("mark", "ties")), 10, bots="random", seed=1, measures=["ties"]
    )
    assert (run["ties"], run["measures"]) == (0, {"(ties)": 5})


@pytest.mark.parametrize("repeats", [0, 7])
def test_the_lead_is_followed_through_short_games_and_long(repeats):
    run = interpreter.simulate(
        interpreter.loads(RACE.replace("REPEATS", str(repeats))), 3, bots="random", seed=1, cards=True
    )
    values = {name: figure["value"] for name, figure in run["metrics"].items()}
    assert (values["lead_changes"], values["comebacks"]) == (2, 1)
    assert [values[f"leader_at_{tenths}0_wins"] for tenths in range(1, 10)] == [1, 1, 0, 0, 0, 0, 0, 1, 1]
    assert (values["turns"], values["choices_per_turn"], values["offers_per_choice"]) == (40 * (repeats + 1), 1, 3)


def lead_figures(game, games):
    run = interpreter.simulate(game, games, bots="random", seed=1, cards=True)
    return run["metrics"], [finding["headline"] for finding in run["findings"]]


def test_a_leader_who_only_ties_has_not_won():
    figures, headlines = lead_figures(interpreter.load("starter", options={"hand_size": 4}), 4000)
    assert covers(figures["leader_at_50_wins"], 0.75)
    assert figures["comebacks"]["total"] == 0
    assert "With random bots, comebacks are rare." in headlines


def test_to_win_from_behind_is_to_take_the_lead():
    figures, _ = lead_figures(interpreter.load("kuhn"), 500)
    assert figures["lead_changes"]["total"] == figures["comebacks"]["total"] > 50
    assert figures["leader_at_90_wins"] == figures["leader_at_50_wins"]


@pytest.mark.parametrize(("standing", "changes"), [("p.score", 1), ("p.score / (p.score - 1)", 0)])
def test_the_lead_can_change_by_way_of_being_shared_but_not_by_a_standing_that_fails(standing, changes):
    text = f"""game "Three"
players 3
track score per player = 0
formula standing(p: player) = {standing}
play:
    set seat(1).score = 1
    for each p in players:
        p chooses n from 1 to 2
        add 1 to seat(2).score
    seat(2) wins
"""
    assert lead_figures(interpreter.loads(text), 3)[0]["lead_changes"]["value"] == changes


@pytest.mark.parametrize("ending", ["take turns from seat(1) as p: p chooses n from 1 to 2", "tie"])
def test_a_game_that_nobody_wins_is_called_neither_cooperative_nor_fair(ending):
    game = interpreter.loads(f'game "G"\nplayers 2\nplay:\n    {ending}\n', limits=interpreter.Limits(choices=9))
    said = " ".join(
        finding["headline"] for finding in interpreter.simulate(game, 200, bots="random", seed=1)["findings"]
    )
    assert "no game was won or lost." in said.lower()
    assert not any(words in said for words in ("is won", "clear edge", "9 choices"))


def test_going_first_is_reported_even_when_it_wins_as_often_as_a_seat():
    text = """game "G"
players 2
play:
    chance chooses p from players
    p chooses n from 1 to 2
    chance chooses lucky from players
    lucky wins
"""
    game = interpreter.loads(text)
    runs = [interpreter.simulate(game, 10, bots="random", seed=seed) for seed in range(20)]
    assert any(run["metrics"]["first_player_wins"]["total"] in run["wins"] for run in runs)
    assert all(any("going first" in each["headline"].lower() for each in run["findings"]) for run in runs)


def test_following_cards_changes_no_game():
    game = interpreter.load("carrion")
    plain, watched = (
        interpreter.simulate(game, 6, seed=3, bots=["greedy", "random"], cards=cards) for cards in (False, True)
    )
    assert plain["metrics"].items() < watched["metrics"].items()


def test_an_object_gives_the_figures_that_the_same_bot_does_by_name():
    game, measures = interpreter.load("starter"), ["seat(1).score", "first(winners)", "1 / seat(1).score"]
    by_name, by_object = (
        interpreter.simulate(game, 60, seed=1, bots=bot, measures=measures) for bot in ("random", Borrowed())
    )
    assert by_object["metrics"] == by_name["metrics"]


def test_objects_are_told_apart_and_mix_with_named_bots():
    game = interpreter.load("starter", players=3)
    run = interpreter.simulate(game, 9, seed=1, bots=[Last(), Last(), "greedy"], rotate=True)
    assert run["bots"] == ["Last", "Last (2)", "greedy"]
    assert run["metrics"]["bot_Last (2)_wins"]["count"] == 9


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ({"games": 0}, "number of games"),
        ({"workers": 0}, "number of workers"),
        ({"bots": ["random"] * 3}, "one for each of the 2"),
        ({"bots": "gredy"}, 'did you mean "greedy"'),
        ({"bots": 3}, '"choose" method'),
        ({"bots": Last(), "cards": True}, "named bots"),
        ({"measures": ["dye"]}, 'did you mean "die"'),
        ({"measures": ["players"]}, r"try count\(players\)"),
    ],
)
def test_a_bad_call_is_refused(call, message):
    with pytest.raises(interpreter.UsageError, match=message):
        interpreter.simulate(interpreter.load(DICE), **call)


def test_a_stopped_run_gives_what_a_shorter_one_would():
    experiment, pool = Experiment(seatings(interpreter.load(DICE), ["random"])), WorkerPool(2)
    pool.on_progress = lambda task, done, total: setattr(pool, "stopped", done > 100)
    stopped = simulate(experiment, 10**9, 1, pool)
    assert 100 < stopped.games < 10**6
    assert stopped.value("seat_1_wins") == simulate(experiment, stopped.games, 1, WorkerPool(1)).value("seat_1_wins")
