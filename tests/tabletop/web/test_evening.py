"""Friends at a shared table: choosing at once, undoing, notes, and what the designer learns afterwards."""

import json

import pytest
from playwright.sync_api import expect

import interpreter
from interpreter.tabletop.session import Session
from interpreter.tabletop.web.shared_session import SharedSession
from tests.tabletop import duel
from tests.tabletop.web.test_page import card, press
from tests.tabletop.web.test_server import OF_THE_TABLE, act, desk_of

IN_TURN = "    for each p in players:\n        p chooses card from p.hand asking"


@pytest.fixture
def at_once(rules):
    duel.edit(rules, IN_TURN, IN_TURN.replace("players:", "players at once:"))
    return rules


def hands(shared):
    return {seat: shared.session.state.evaluate(f"seat({seat}).hand") for seat in shared.session.people}


@pytest.mark.thorough
def test_everyone_picks_in_their_own_time_and_may_change_it(join, serve, at_once):
    _, shared = serve(at_once, ["human"] * 3, share=True)
    held, people = hands(shared), {seat: join(shared.links()[f"Player {seat}"]) for seat in (1, 2, 3)}
    one, two, three = (each.page for each in people.values())
    press(three, "Give your name")
    three.fill("dialog input", "<b>Cy</b>")
    press(three, "OK")
    card(three, held[3][0]).click()
    expect(three.locator(".card.chosen")).to_have_attribute("data-name", held[3][0])
    expect(one.locator(".standing")).to_have_text(["thinking", "thinking", "ready"])
    expect(one.locator(".score h3").last).to_have_text("<b>Cy</b>")
    card(two, held[2][1]).click()
    card(three, held[3][1]).click()
    expect(three.locator("#question")).to_contain_text(f"You chose {held[3][1]}. Waiting for Player 1.")
    card(one, held[1][0]).click()
    expect(one.locator("#choices")).to_contain_text("Boast")
    assert shared.session.labels[:3] == [held[1][0], held[2][1], held[3][1]]
    assert {seat: duel.named_in(x.was_sent()) for seat, x in people.items()} == {n: set(x) for n, x in held.items()}


def test_nobody_can_tell_what_another_picks_or_how_many_times(rules):
    duel.edit(rules, IN_TURN, "    for each p in players at once: p chooses 0 to 2 some from p.hand\n" + IN_TURN)
    seen = []
    for picks in ([2], [0, 0], [1, 0], [2, 2]):
        shared = desk_of(rules, ["human"] * 2)
        shared.revision = 0
        for pick in picks:
            act(shared, "choose", 2, choice=pick)
        scenes = [act(shared, "scene", guest, step=step) for step in range(3) for guest in (0, 1)]
        seen.append([each | OF_THE_TABLE | {"revision": each["revision"]} for each in scenes])
    assert all(each == seen[0] for each in seen)
    assert (seen[0][1]["choosing"], seen[0][1]["thinking"]) == (True, [1])


@pytest.mark.thorough
def test_a_bot_plays_for_an_absent_friend_until_they_are_back(join, serve, at_once):
    designer, shared = serve(at_once, ["human"] * 2, share=True)
    held, host, one = hands(shared), join(designer), join(shared.links()["Player 1"])
    assert (host.page.locator(".curtain").count(), duel.named_in(host.was_sent())) == (0, set())
    card(one.page, held[1][0]).click()
    press(host.page, "Players")
    host.page.check("[name='away 2']")
    press(host.page, "OK")
    expect(one.page.locator("#choices")).to_contain_text("Boast")
    two = join(shared.links()["Player 2"])
    press(two.page, "I am back")
    expect(one.page.locator("#news")).to_have_text("Player 2 is back.")
    press(one.page, "Boast")
    expect(two.page.locator("#choices")).to_contain_text("Boast")


@pytest.mark.parametrize("choice", [0, 1])
def test_a_pick_stands_when_a_bot_takes_over_and_an_undo_asks_everyone_again(at_once, choice):
    shared = desk_of(at_once, ["human"] * 2)
    held = hands(shared)
    act(shared, "choose", 2, choice=choice)
    act(shared, "away", seat=2, away=True)
    act(shared, "choose", 1, choice=0)
    act(shared, "advance", 1)
    assert shared.session.labels == [held[1][0], held[2][choice]]
    act(shared, "away", seat=2, away=False)
    act(shared, "rewind", view="designer", step=1, sure=True)
    assert (shared.session.labels, shared.thinking) == ([], [1, 2])


def test_a_request_to_undo_outlasts_moves_and_every_vote_counts(rules):
    shared = desk_of(rules, ["human"] * 3)
    act(shared, "choose", 1, choice=0)
    act(shared, "undo", 1)
    stale = {"proposal": act(shared, "scene", 3)["proposal"]["id"], "moment": "", "revision": 0}
    act(shared, "choose", 2, choice=0)
    for seat in (2, 3):
        act(shared, "consent", seat, agrees=True, **stale)
    assert (shared.session.labels, act(shared, "scene", 0)["news"]) == (
        [],
        "The game has gone back to Player 1's choice.",
    )
    act(shared, "choose", 1, choice=0)
    act(shared, "undo", 1)
    act(shared, "consent", 3, agrees=False, proposal=shared.proposal.id)
    assert act(shared, "scene", 1)["news"] == "Player 3 refused to let Player 1 undo."


@pytest.mark.thorough
def test_a_note_keeps_its_moment_and_the_designer_opens_it_beside_the_live_table(join, serve, rules):
    designer, shared = serve(rules, ["human"] * 2, share=True)
    act(shared, "choose", 1, choice=0)
    two, first = join(shared.links()["Player 2"]).page, shared.record
    press(two, "Leave a note")
    two.fill("textarea", "Too slow")
    act(shared, "undo", view="designer", sure=True)
    for _ in range(6):
        act(shared, "choose", view="designer", choice=int(not shared.session.labels))
    act(shared, "new")
    two.context.set_offline(True)
    press(two, "Keep it")
    expect(two.locator("#notice")).to_contain_text("will be sent")
    two.context.set_offline(False)
    two.reload()
    expect(two.locator("#notice")).to_contain_text("kept for the designer")
    assert ([note[:4] for note in first.notes], shared.record.notes) == ([(1, 2, "Too slow", 0)], [])

    host, live = join(designer).page, shared.session
    press(host, "Games")
    expect(host.locator(".games li")).to_have_count(1)
    expect(host.locator(".games li")).to_contain_text("the mightier beast")
    expect(host.locator(".noted")).to_have_text("After choice 1, later taken back, Player 2: Too slow")
    expect(host.locator("dialog table").first).to_contain_text("Choices a game66")
    with host.context.expect_page() as opened:
        host.get_by_role("link", name="After choice 1").click()
    expect(opened.value.locator('[data-zone*="kept"] [data-name]')).to_have_attribute("data-name", duel.hand(1)[0])
    assert shared.session is live and not live.labels


def test_what_people_use_far_more_than_the_bots_is_named(rules):
    duel.edit(rules, 'say "{p} boasts."', 'next(p) wins because "pride"')
    shared = SharedSession(Session(interpreter.load(rules), ["human"] * 2, 0))
    for seed in range(30):
        act(shared, "new", seed=seed)
        while not shared.session.state.over:
            act(shared, "choose", view="designer", choice=0)
    found = json.loads(json.dumps(act(shared, "bots")))
    people, bots = {use: counts for use, *counts in found["uses"]}["Boast"]
    assert (found["games"], people, len(act(shared, "games")["games"])) == (30, 30, 30)
    assert bots < 15
