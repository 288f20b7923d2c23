import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

import interpreter
from interpreter.tabletop.session import Session
from tests.tabletop import duel

MINE, THEIRS = duel.hand(1), duel.hand(2)

pytestmark = pytest.mark.thorough

expect.set_options(timeout=20_000)

PLAYER = Path(__file__).with_name("player.mjs").read_text().replace("export ", "")
PLAY_TO_THE_END = f"async () => {{ {PLAYER}; return playToTheEnd(); }}"


def sit(page, address):
    """Opens the table with instant bots. Gives a list that gathers all that the server tells the page."""
    told = []
    page.on("requestfinished", lambda request: "/api/" in request.url and told.append(request))
    page.goto(address)
    page.wait_for_selector("body[data-revision]")
    page.select_option("#pace", "0", force=True)
    return told


def text_of(told):
    return "".join(request.response().text() for request in told)


def card(page, name):
    return page.locator(f'#play .card[data-name="{name}"]')


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


@pytest.mark.parametrize("name", ["orchard", "three-bridges"])
def test_choices_at_once_and_of_several_things_are_made_at_the_table(page, serve, name):
    address, shared = serve(name, seed=3)
    sit(page, address)
    page.evaluate(PLAY_TO_THE_END)
    expect(page.locator("#question")).to_contain_text(shared.session.state.result.reason)


@pytest.mark.parametrize(("name", "seed"), [("carrion", 35), ("titans", 21)])
def test_a_shipped_game_is_played_to_its_end(page, serve, name, seed):
    address, shared = serve(name, seed=seed)
    sit(page, address)
    assert page.evaluate(PLAY_TO_THE_END) > 10
    expect(page.locator("#question")).to_contain_text(shared.session.state.result.reason)
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_mouse_keyboard_hint_undo_and_looking_back_tell_a_seat_nothing_more(page, serve, rules):
    address, shared = serve(rules)
    told = sit(page, address)
    page.keyboard.press("?")
    expect(page.locator(".card.hinted")).to_have_attribute("data-name", max(MINE))
    card(page, MINE[1]).click()
    expect(page.locator("#choices")).to_contain_text("Boast")
    assert shared.session.labels[::2] == [MINE[1], "Pass"]
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#question")).to_have_text("Looking back: 3 of 4 choices made")
    press(page, "Back to the game")
    page.keyboard.press("Control+z")
    expect(page.locator("#question")).to_contain_text("Keep which?")
    page.keyboard.press("a")
    expect(page.locator("#choices")).to_contain_text("Boast")
    page.keyboard.press("b")
    expect(page.locator("#question")).to_contain_text("the mightier beast")
    assert duel.named_in(text_of(told)) == set(MINE)
    assert str(duel.SEED) not in text_of(told)
    page.select_option("#view", "designer")
    expect(card(page, THEIRS[0])).to_be_visible()


def test_hot_seat_hides_the_table_until_the_next_person_is_there(page, serve, rules):
    told = sit(page, serve(rules, ["human", "human"])[0])
    assert duel.named_in(text_of(told)) == set()
    press(page, "I am Player 1")
    card(page, MINE[0]).click()
    expect(page.locator('[data-zone*="kept"] [data-name]')).to_have_attribute("data-name", MINE[0])
    press(page, "Pass to Player 2")
    expect(page.locator(".curtain")).to_contain_text("Pass to Player 2")
    assert (duel.named_in(page.content()), duel.named_in(text_of(told))) == (set(), set(MINE))
    press(page, "I am Player 2")
    expect(card(page, THEIRS[0])).to_be_visible()
    assert duel.named_in(page.content()) == set(THEIRS)


def test_saving_reloads_and_an_error_leaves_the_last_good_game(page, serve, rules):
    sit(page, serve(rules)[0])
    card(page, MINE[0]).click()
    expect(page.locator("#choices")).to_contain_text("Boast")
    duel.edit(rules, '"Boast"', '"Brag"')
    expect(page.locator("#choices")).to_contain_text("Brag")
    duel.edit(rules, "move card to p.kept", "move card to p.kpt")
    expect(page.locator("#problems")).to_contain_text("duel.rules:26")
    expect(page.locator("#choices")).to_contain_text("Brag")
    duel.edit(rules, "p.kpt", "p.kept")
    expect(page.locator("#problems")).to_be_empty()
    rules.with_name("beasts.csv").write_text("name,copies,might,text\nGorgon,6,1,Stares.\n")
    expect(card(page, "Gorgon").first).to_contain_text("Stares.")
    expect(page.locator("#notice")).to_contain_text(f"Choice 1 of 4, “{MINE[0]}”, no longer fits")


def test_the_designers_tools_ask_first(page, serve, rules, tmp_path):
    address, shared = serve(rules)
    sit(page, address)
    card(page, MINE[0]).click()
    expect(page.locator("#choices")).to_contain_text("Boast")
    page.check("#detail")
    press(page, "stock is shuffled")
    press(page, "Go on")
    expect(page.locator("dialog mark")).to_have_text("22 shuffle stock")
    press(page, "Close")
    press(page, "Copy as example")
    assert f'answer "{MINE[0]}"' in page.locator("textarea").input_value()
    press(page, "Close")
    with page.expect_download() as saved:
        press(page, "Save")
    press(page, "New game")
    page.select_option("[name=players]", "3")
    press(page, "Start")
    expect(page.locator(".score")).to_have_count(3)
    page.set_input_files("#file", saved.value.path())
    expect(page.locator(".score")).to_have_count(2)
    assert shared.session.labels == json.loads(saved.value.path().read_text())["labels"] != []


def test_save_gives_the_whole_game_after_an_edit_and_open_says_what_is_left_out(page, serve, rules):
    address, shared = serve(rules)
    shared.replace(Session(interpreter.load(rules, variants=["lowball"]), ["human", "random"], duel.SEED))
    sit(page, address)
    page.select_option("#view", "designer")
    expect(card(page, THEIRS[0])).to_be_visible()
    page.evaluate(PLAY_TO_THE_END)
    whole = shared.session.labels
    rules.write_text(rules.read_text().replace("Boast", "Brag").replace("Wait", "Stay").replace("lowball", "misere"))
    expect(page.locator("#notice")).to_contain_text("no longer fits")
    press(page, "Undo")
    expect(page.locator("#question")).to_contain_text("Keep which?")
    with page.expect_download() as download:
        press(page, "Save")
    saved = json.loads(download.value.path().read_text())
    assert (saved["labels"], saved["variants"]) == (whole, ["lowball"])
    page.set_input_files("#file", download.value.path())
    expect(page.locator("#notice")).to_contain_text('saved under other rules. The variant "lowball" is left out')


def test_names_and_text_stay_text(page, serve, rules):
    markup = "<img src=x onerror=alert(1)><b id=bold>"
    duel.edit(rules, 'game "Duel"', f'game "{markup}"')
    duel.edit(rules, "Keep which?", markup)
    duel.edit(rules, "shuffle stock", f'say "{markup}"')
    duel.edit(rules, "draw 2 from stock", "move top(stock, 2)")
    rules.with_name("beasts.csv").write_text(
        f"name,copies,might,text\nAnt,2,1,\n{markup},1,1,{markup}\n__proto__,1,1,\n"
    )
    sit(page, serve(rules)[0])
    card(page, markup).click(button="right")
    for place in ("h1", "#question", "#choices", "#log", "#hand", "dialog"):
        expect(page.locator(place)).to_contain_text(markup)
    expect(card(page, "__proto__")).to_be_visible()
    assert page.locator("img, #bold").count() == 0


def test_a_double_click_and_a_held_key_make_one_choice(page, serve, rules):
    address, shared = serve(rules, ["human", "human"])
    sit(page, address)
    press(page, "I am Player 1")
    page.locator("button.choice").first.focus()
    page.keyboard.down("Enter")
    press(page, "Pass to Player 2")
    expect(page.locator(".curtain")).to_contain_text("Pass to Player 2")
    page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    page.locator(".curtain button").dispatch_event("click", {"detail": 2})
    page.wait_for_timeout(200)
    assert (len(shared.session.labels), duel.named_in(page.content())) == (1, set())


def test_a_reload_keeps_the_view_but_never_in_a_bots_seat(page, serve, rules):
    address, shared = serve(rules, ["human", "human"])
    sit(page, address)
    page.select_option("#view", "2")
    expect(card(page, THEIRS[0])).to_be_visible()
    page.reload()
    expect(card(page, THEIRS[0])).to_be_visible()
    shared.replace(Session(shared.session.game, ["human", "random"], duel.SEED))
    expect(card(page, MINE[0])).to_be_visible()
    expect(page.locator("#view")).to_have_value("playing")


def test_undo_asks_before_it_drops_another_persons_move(page, serve, rules):
    address, shared = serve(rules, ["human", "human"])
    shared.choose(0)
    sit(page, address)
    press(page, "I am Player 2")
    press(page, "Hint")
    expect(page.locator("#notice")).to_contain_text("Hint:")
    press(page, "Undo")
    expect(page.locator("dialog")).to_contain_text("This takes back 1 choice by Player 1.")
    assert len(shared.session.labels) == 1
    press(page, "Take it back")
    expect(page.locator(".curtain")).to_contain_text("Pass to Player 1")
    assert (shared.session.labels, page.inner_text("#notice")) == ([], "")


def test_new_game_keeps_the_seats_when_their_number_changes(page, serve, rules):
    sit(page, serve(rules)[0])
    press(page, "New game")
    page.locator("[name=seats]").last.select_option("human")
    page.select_option("[name=players]", "3")
    assert [each.input_value() for each in page.locator("[name=seats]").all()] == ["human", "human", "greedy"]


def test_displays_marks_and_rules_are_on_the_page(page, serve, rules):
    duel.edit(
        rules,
        "play:",
        """show "Cards" per player = count(it.hand) out of 2
show "might" per Card = worth(it) + 100
zone nest per 1 to 2: public
# Keep your best beast.
play:""",
    )
    duel.edit(
        rules,
        "    for each p in players:\n        p chooses card",
        """    seat(1) chooses 2 both from seat(1).hand
    seat(1) chooses n from 1 to 2 asking "Which nest for {first(both)}?"
    move first(both) to nest(n)
    for each p in players:
        p chooses card""",
    )
    address, shared = serve(rules)
    sit(page, address)
    expect(page.locator(".score .shown").first).to_have_text("Cards2 of 2")
    assert int(card(page, MINE[0]).locator("mark").inner_text()) == 100 + int(
        card(page, MINE[0]).locator("s").inner_text()
    )
    card(page, MINE[1]).click()
    expect(page.locator("#hand .picked")).to_have_attribute("data-name", MINE[1])
    card(page, MINE[0]).click()
    expect(page.locator("#hand .about")).to_have_attribute("data-name", MINE[1])
    page.locator('[data-zone="nest 2"] .pieces').click()
    expect(page.locator('[data-zone="nest 2"] .card')).to_have_count(1)
    card(page, MINE[0]).dispatch_event("pointerdown", {"pointerType": "touch"})
    expect(page.locator("dialog h2")).to_have_text(MINE[0])
    page.keyboard.press("Escape")
    press(page, "Rules")
    expect(page.locator("dialog")).to_contain_text("Keep your best beast.")
    assert len(shared.session.labels) == 3
