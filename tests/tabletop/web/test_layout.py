"""How the table looks in a real browser, and choosing by pointing at it."""

import json
import random

import pytest
from PIL import Image
from playwright.sync_api import expect

import interpreter
from interpreter.game.game import model_of
from interpreter.tabletop.session import Session
from interpreter.tabletop.web.shared_session import SharedSession
from tests.paths import ROOT
from tests.tabletop import duel
from tests.tabletop.web.test_page import MINE, PLAYER, card, press, sit
from tests.tabletop.web.test_server import act

GAMES = sorted(path.stem for path in (ROOT / "rulesets").glob("*.rules") if "\nplay:" in path.read_text("utf-8"))
SIZES = [(1280, 800), (1366, 650), (390, 720)]


def seats_for(name):
    return ["human"] + ["random"] * (model_of(interpreter.load(name)).seat_range[0] - 1)


def boxes(page, selector):
    return page.evaluate("x => [...document.querySelectorAll(x)].map((each) => each.getBoundingClientRect())", selector)


@pytest.mark.thorough
@pytest.mark.parametrize("name", GAMES)
def test_the_hand_the_choices_and_the_scores_are_in_view_at_every_choice(page, serve, name):
    address, _ = serve(name, ["human"] * len(seats_for(name)))
    sit(page, address)
    page.select_option("#view", "1")
    shared, scenes, luck = SharedSession(Session(interpreter.load(name), seats_for(name), 1)), [], random.Random(1)
    while not (state := shared.session.state).over:
        scenes += [act(shared, "scene")] if shared.session.needs_answer else []
        shared.choose(luck.randrange(len(state.choices)))
    sent, found = json.dumps([*scenes, act(shared, "scene")]), {}
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        found[width] = page.evaluate(f"(sent) => {{ {PLAYER}; return faultsIn(JSON.parse(sent)); }}", sent)
    assert {width: faults for width, faults in found.items() if faults} == {}


@pytest.mark.thorough
def test_that_check_notices_a_table_that_does_not_fit(page, serve, rules):
    address, shared = serve(rules)
    sit(page, address)
    page.set_viewport_size({"width": 390, "height": 120})
    found = page.evaluate(f"(scene) => {{ {PLAYER}; return faultsIn([scene]); }}", act(shared, "scene"))
    assert f"out of view: {MINE[0]}" in found


def test_lanes_line_up_and_a_card_is_dragged_to_one(page, serve, rules):
    duel.edit(rules, "play:", "zone lane per player per 1 to 3: public\nplay:")
    duel.edit(
        rules,
        '''p chooses card from p.hand asking "Keep which?"''',
        """p chooses:
            "Lay in a lane" card from p.hand, n from 1 to 3: move card to p.lane(n)
        p chooses card from p.hand""",
    )
    sit(page, serve(rules)[0])
    far, near = boxes(page, ".lanes > .zone")[1::3]
    assert far["x"] == near["x"] and far["y"] < near["y"]
    near = page.locator(".lanes > .zone").nth(4)
    expect(page.locator("button.choice")).to_have_count(0)
    card(page, MINE[0]).drag_to(near)
    expect(near.locator(".card")).to_have_attribute("data-name", MINE[0])
    press(page, "Undo")
    expect(page.locator("#hand .offered")).to_have_count(2)
    card(page, MINE[1]).click()
    near.click()
    expect(near.locator(".card")).to_have_attribute("data-name", MINE[1])


@pytest.mark.thorough
def test_a_grid_is_drawn_as_a_grid(page, serve):
    sit(page, serve("rock-pool")[0])
    cells = boxes(page, ".grid > .zone")
    columns, rows = ({round(each[side]) for each in cells} for side in "xy")
    assert len(cells) == len(columns) * len(rows) > max(len(columns), len(rows))


@pytest.mark.thorough
def test_the_designers_pictures_are_on_the_cards(page, serve, rules):
    Image.new("RGB", (30, 20), "red").save(rules.with_name("art.png"))
    duel.edit(rules, "    text: text", "    image: text")
    rules.with_name("beasts.csv").write_text("name,copies,might,image\nGorgon,6,1,art.png\n")
    sit(page, serve(rules)[0])
    expect(page.locator("#hand img").first).to_have_js_property("naturalWidth", 30)


@pytest.mark.thorough
def test_a_finished_trick_stays_with_who_played_what(page, serve):
    sit(page, serve("spades", seats_for("spades"))[0])
    page.evaluate(f"async () => {{ {PLAYER}; await playToTheEnd(3); }}")
    expect(page.locator(".last .zone-name")).to_contain_text("Last trick")
    assert sorted(page.locator(".last .by").all_inner_texts()) == [f"Player {seat}" for seat in range(1, 5)]


@pytest.mark.thorough
def test_quick_clicks_on_undo_all_count_and_the_result_gives_the_scores(page, serve):
    address, shared = serve("starter")
    sit(page, address)
    page.evaluate(f"async () => {{ {PLAYER}; await playToTheEnd(); }}")
    expect(page.locator("#choices")).to_contain_text("Player 2: score")
    made = shared.session.answers_from(0)[1]
    page.locator("#undo").click(click_count=3)
    expect(page.locator("#moment")).to_contain_text(str(2 * (made - 3)))
    assert shared.session.answers_from(0)[1] == made - 3
