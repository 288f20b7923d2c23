"""`review`, as a designer types it."""

import json
import shutil
from pathlib import Path

import pytest

import interpreter
from interpreter.analysis.balance.runs.seatings import seatings
from interpreter.analysis.review.knobs import Knob, search
from interpreter.analysis.review.remedies import Workshop
from interpreter.analysis.worker_pool import WorkerPool
from interpreter.bots.training.settings import SETTINGS
from tests.cli.test_balance import edit, run
from tests.paths import TESTS

# A prize is worth its points, and "Rest" is right only on a bad day.
FAIR = """game "Fete"
players 2 to 3
option head_start = 0
option rest = 4
kind Prize:
    points: number
deck prizes of Prize:
    | name  | copies | points |
    | Bear  | 3      | 5      |
    | Doll  | 3      | 5      |
    | Drum  | 3      | 5      |
zone shelf: public
zone bag per player: hidden
track is_wet = no
track score per player = 0
play:
    create prizes in shelf
    set seat(1).score = head_start
    for each p in players:
        roll day from 1 to 3
        set is_wet = day is 1
        p chooses:
            "Win" prize from shelf:
                move prize to p.bag
                add (if is_wet then prize.points - 5 else prize.points) to p.score
            "Rest": add (if is_wet then rest else rest - 4) to p.score
    for each p in players:
        roll luck from 1 to 12
        add luck to p.score
    highest(players, it.score) wins
example "A dry day":
    expect not is_wet
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, own_cache, brief_training):
    monkeypatch.chdir(tmp_path)
    Path("fete.rules").write_text(FAIR)


def reviewed(flags="", status=0, file="fete.rules"):
    return json.loads(run(f"review {file} --seed 1 --games 6000 --json {flags}", status).stdout)


@pytest.mark.thorough
def test_a_fair_game_needs_no_change_and_gets_a_page(browser):
    result = run("review fete.rules --seed 1 --games 4000")
    text = " ".join(result.stdout.split())
    assert "What to change - Nothing needs changing." in text and "Examples passed: 1 of 1" in result.stderr
    assert [line.split()[0] for line in result.stdout.partition("wins least")[2].splitlines()[1:3]] == ["2", "3"]
    assert "wins" in run(result.stderr.partition("typical game: run-ruleset ")[2].splitlines()[0]).stdout
    page = browser.new_page(viewport={"width": 390, "height": 700})
    page.goto(Path("fete-review.html").resolve().as_uri())
    assert page.locator("h2").all_inner_texts()[:3] == ["What to change", "How the game is won", "How it feels"]
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.locator("figure", has_text="Score").locator("polyline").count() == 2
    page.get_by_role("link", name="Read a typical game").click()
    assert "Player 1" in page.inner_text(":target")


@pytest.mark.parametrize(
    ("planted", "kind", "card", "remedy"),
    [
        ("Doll.points=11", "weaken", "Doll", "Doll.points=5"),
        pytest.param("Drum.points=0", "strengthen", "Drum", "Drum.points=5", marks=pytest.mark.thorough),
        pytest.param("head_start=4", "seat", None, "head_start=0", marks=pytest.mark.thorough),
        pytest.param("rest=-3", "action", None, "rest=", marks=pytest.mark.thorough),
    ],
)
def test_a_planted_fault_comes_first_with_what_mends_it(planted, kind, card, remedy):
    edit("fete.rules", "2 to 3", "2")
    found = reviewed(f"--set {planted}")
    first = found["changes"][0]
    assert found["trusted"] and (first["kind"], first["card"]) == (kind, card)
    assert first["set"][0].startswith(remedy) and not list(Path().glob("*.html"))


@pytest.mark.thorough
def test_a_deck_that_wins_too_often_is_mended_by_one_of_its_cards(monkeypatch):
    monkeypatch.setattr(SETTINGS, "most_work", 1.0)
    shutil.copy(TESTS / "analysis/balance/market.rules", ".")
    edit("market.rules", "= plain, plain", "= plain, rich from plain, rich")
    edit(
        "market.rules",
        "deck luck",
        "deck rich of Card:\n    | name | points |\n    | Gold | 2 |\n    | Gem | 2 |\n\ndeck luck",
    )
    deck = next(each for each in reviewed(file="market.rules")["changes"] if each["kind"] == "deck")
    assert deck["headline"] == "The deck “rich” wins too often." and deck["set"][0].startswith(("Gold.", "Gem."))


@pytest.mark.thorough
def test_common_ties_are_mentioned():
    edit("fete.rules", "2 to 3", "2")
    edit("fete.rules", "1 to 12", "1 to 2")
    found = reviewed()
    assert found["trusted"] and "Ties are common." in [each["headline"] for each in found["findings"]]


def test_a_cell_that_the_rules_never_read_is_not_tried():
    game = interpreter.loads(FAIR.replace("points: number", "points: number\n    cost: number = 0"))
    workshop = Workshop(game, lambda each: seatings(each, ["random"]), *[None] * 4, 1, None)
    knobs = [Knob(name, 0, 1, range(9)) for name in ("Doll.cost", "Doll.points", "rest")]
    assert list(map(workshop._has_bearing, knobs)) == [False, True, True]


def test_broken_rules_and_examples_are_listed_whatever_the_bots():
    edit("fete.rules", "expect not is_wet", "expect is_wet")
    edit("fete.rules", "        add luck", '        expect luck is not 7 because "seven is unlucky"\n        add luck')
    found = reviewed("--bots random --set head_start=9", 1)
    assert [each["kind"] for each in found["changes"]] == ["failure", "example"] and not found["trusted"]
    assert "Seven is unlucky" in found["changes"][0]["detail"]
    assert "no verdict" in found["findings"][0]["headline"]


def test_a_game_that_stalls_is_listed():
    edit("fete.rules", "    highest(", "    repeat while is_wet: seat(1) chooses n from 1 to 2\n    highest(")
    assert reviewed("--bots random --max-choices 50", 1)["changes"][0]["kind"] == "stall"


@pytest.mark.parametrize("calls", [0, 12, 40])
def test_a_stopped_review_gives_what_it_has_and_never_says_that_all_is_well(calls, monkeypatch):
    awaited, left = WorkerPool._awaited, [calls]

    def stopping(pool, pending):
        left[0] -= 1
        pool.stopped = left[0] < 0
        return awaited(pool, pending)

    monkeypatch.setattr(WorkerPool, "_awaited", stopping)
    monkeypatch.setattr("threading.active_count", lambda: 1)
    Path("fete-review.html").write_text("An earlier one")
    text = run("review fete.rules --bots greedy", 130).stdout
    assert "not finished" in text and "Examples passed" in text and "Nothing needs" not in text
    pages = {path.name: path.read_text("utf-8") for path in Path().glob("*.html")}
    assert pages.pop("fete-review.html") == "An earlier one"
    assert list(pages) == ["fete-review-unfinished.html"] * ("How it feels" in text)
    assert all("not finished" in page for page in pages.values())


def test_the_usual_page_replaces_nothing_of_the_users():
    Path("fete-review.html").write_text("mine")
    assert "fete-review-2.html" in run("review fete.rules --bots random --games 200").stderr
    assert Path("fete-review.html").read_text() == "mine"


@pytest.mark.parametrize(("usual", "first", "right"), [(20, 10, 4), (0, 1, 7), (3, 2, 5), (9, 2, 6)])
def test_a_search_closes_in_on_the_value_that_evens_things_out(usual, first, right):
    tries, tried = search([Knob("cost", usual, first, range(100))], usual - right), []
    with pytest.raises(StopIteration):
        tried.append(next(tries)[1])
        while True:
            tried.append(tries.send(tried[-1] - right)[1])
    assert right in tried
