"""The report, in a real browser."""

import json
import shlex
from collections import Counter

import pytest
from click.testing import CliRunner

from interpreter.analysis.reports.pages import Bar, length_bars
from interpreter.cli import main
from tests.paths import TESTS

MARKUP = "<img src=x onerror=alert(1)>"
GIFTS = TESTS / "analysis" / "balance" / "gifts.rules"


def run(*words):
    words += ("--bots", "random") * ("--bots" not in words)
    return json.loads(CliRunner().invoke(main, [*map(str, words), "--json"], catch_exceptions=False).stdout)


@pytest.fixture
def rules(tmp_path):
    path = tmp_path / "my gifts.rules"
    path.write_text(GIFTS.read_text().replace("Gifts", MARKUP).replace("Curse", MARKUP).replace("a coin", MARKUP))
    return path


def opened(browser, path):
    page, events = browser.new_page(viewport={"width": 360, "height": 700}), []
    page.on("request", lambda request: events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    page.goto(path.as_uri())
    assert events == [path.as_uri()]
    assert (page.inner_text("h1"), page.locator("img").count()) == (MARKUP, 0)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator("h2").first.inner_text() == "Findings"
    return page


def test_the_report_stands_alone_sorts_its_cards_and_repeats(browser, rules, tmp_path):
    result = run("simulate", rules, "--games", 3000, "--skill-games", 3000, "--report", tmp_path / "out.html")
    page = opened(browser, tmp_path / "out.html")
    names = page.locator("#cards tbody th")
    assert names.first.inner_text() == "Crown"
    page.get_by_role("button", name="Card").click()
    assert names.all_inner_texts() == [MARKUP, "Crown", *(f"Pebble {rank}" for rank in range(1, 11))]
    page.get_by_role("button", name="Chosen").click()
    assert names.last.inner_text() == MARKUP
    assert page.locator("#bots tr", has_text="the Crown").locator("mark").count() == 1
    assert run(*shlex.split(page.inner_text("#repeat pre"))[1:]) == result


def test_a_comparison_has_a_page_too(browser, rules, tmp_path):
    run("compare", rules, "--set", "crowns=0", "--seed", 1, "--report", tmp_path / "out.html")
    page = opened(browser, tmp_path / "out.html")
    assert "Ends by “the Crown”" in page.locator("tr.flagged th").all_inner_texts()
    verdict = (
        page.locator("tr.flagged", has_text="the Crown").get_by_text("down").locator("visible=true").bounding_box()
    )
    table = page.locator("#changes .scroll").bounding_box()
    assert verdict["x"] + verdict["width"] <= table["x"] + table["width"] + 1


@pytest.mark.parametrize("command", ["simulate", "compare"])
def test_a_page_says_where_and_how_the_rules_broke(command, browser, rules, tmp_path, own_cache):
    check = f'expect card.rank is not 7 because "{MARKUP} seven"'
    rules.write_text(rules.read_text().replace("        move card", f"        {check}\n        move card"))
    run(command, rules, "--games", 100, "--seed", 1, "--report", tmp_path / "out.html")
    (sample,) = run("simulate", rules, "--games", 100, "--seed", 1)["samples"]
    said = opened(browser, tmp_path / "out.html").inner_text("#failures")
    assert f"my gifts.rules, line {sample['line']}: {MARKUP} seven" in said
    assert check in said
    assert f"Seed {sample['seed']}; bots random, random." in said


@pytest.mark.parametrize("command", ["cards", "tournament"])
def test_the_pages_on_cards_and_decks_give_a_failure_with_its_seed(command, browser, tmp_path, own_cache):
    rules = marked_up("ring.rules", "Ring", "Flint", tmp_path)
    breaking = '\nplay:\n    roll luck from 1 to 9\n    expect luck > 1 because "Out of luck"'
    rules.write_text(rules.read_text().replace("\nplay:", breaking))
    run(command, rules, "--games", 300, "--seed", 1, "--report", tmp_path / "out.html")
    said = opened(browser, tmp_path / "out.html").inner_text("#failures")
    assert "Out of luck" in said and "Seed " in said


def test_bars_of_length_lose_no_game_and_have_no_false_gaps():
    assert length_bars(Counter({4: 1, 6: 2, 10: 3})) == [Bar(4, 4, 1), Bar(6, 6, 2), Bar(8, 8, 0), Bar(10, 10, 3)]
    assert [bar.games for bar in length_bars(Counter(range(0, 180, 2)))] == [3] * 30


def marked_up(name, title, card, tmp_path):
    path = tmp_path / name
    path.write_text(GIFTS.with_name(name).read_text().replace(title, MARKUP).replace(card, MARKUP))
    return path


@pytest.mark.thorough
def test_worth_is_drawn_against_cost_and_by_group(browser, tmp_path):
    rules = marked_up("market.rules", "Market", "Crown", tmp_path)
    result = run("cards", rules, "--bots", "greedy", "--games", 6000, "--report", tmp_path / "out.html")
    page = opened(browser, tmp_path / "out.html")
    assert page.locator("h2").all_inner_texts()[1:4] == ["Worth against cost", "Worth against points", "Worth by sort"]
    spots = page.locator(".scatter").first.locator(".spot").all()
    highest = min(spots, key=lambda spot: spot.bounding_box()["y"])
    assert highest.inner_text() == MARKUP
    assert highest.bounding_box()["x"] == max(spot.bounding_box()["x"] for spot in spots)
    assert run(*shlex.split(page.inner_text("#repeat pre"))[1:]) == result
    run(
        "cards",
        rules,
        "--bots",
        "random",
        "--games",
        900,
        "--vary",
        "Stone.points=1..3",
        "--report",
        tmp_path / "v.html",
    )
    assert opened(browser, tmp_path / "v.html").locator(".spot").count() == 3


@pytest.mark.thorough
def test_a_tournament_is_a_heat_map(browser, tmp_path):
    rules = marked_up("ring.rules", "Ring", "Flint", tmp_path)
    run("tournament", rules, "--bots", "random", "--games", 200, "--report", tmp_path / "out.html")
    page = opened(browser, tmp_path / "out.html")
    assert (
        page.locator(".heat td.up.clear").count(),
        page.locator(".heat tbody tr").last.locator(".down").count(),
    ) == (6, 3)
    assert page.evaluate(
        "[...document.querySelectorAll('.heat td')].every((x) => x.getBoundingClientRect().right < 360)"
    )
    search = "--discover", tmp_path / "best.txt", "--games", 20_000, "--seed", 1
    run("tournament", rules, "--bots", "random", *search, "--report", tmp_path / "best.html")
    assert MARKUP in opened(browser, tmp_path / "best.html").inner_text("#cards")
