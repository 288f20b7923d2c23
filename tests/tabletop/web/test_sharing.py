"""`serve --share`, as a real program on loopback, with a browser of its own for each person."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

import interpreter
from interpreter.cli import main
from interpreter.game.replays.replays import Replay
from interpreter.support import folders
from interpreter.tabletop.session import Session
from interpreter.tabletop.web.actions import ACTIONS, FOR_GUESTS
from interpreter.tabletop.web.keeper import Keeper
from interpreter.tabletop.web.links import Links
from interpreter.tabletop.web.requests import Request
from interpreter.tabletop.web.shared_session import Note, SharedSession
from tests.paths import ROOT
from tests.tabletop import duel
from tests.tabletop.web.test_page import card, press
from tests.tabletop.web.test_server import fetch

HANDS = {1: duel.hand(1), 2: duel.hand(2)}


@contextmanager
def sharing(rules, *flags, port=0):
    """Gives each person's link. It is then killed, with no chance to tidy up."""
    words = ["serve", rules, "--share", "--bots", "human", "--seed", str(duel.SEED), "--port", str(port), *flags]
    settings = {"RUN_RULESET_CACHE": str(rules.parent / "cache"), "PYTHONPATH": str(ROOT)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [sys.executable, "-m", "interpreter", *words], cwd=rules.parent, env=os.environ | settings, **pipes
    ) as server:
        try:
            lines = list(iter(lambda: server.stdout.readline().replace("Press Ctrl-C to stop.\n", ""), ""))
            yield {line.split(":")[0].strip(): line.split()[-1] for line in lines if "#" in line}
        finally:
            server.kill()
        assert server.stdout.read() + server.stderr.read() == ""


def ask(link, action, **request):
    status, text, _ = fetch(
        link, f"/api/{action}", json.dumps(request), Authorization=f"Bearer {urlsplit(link).fragment}"
    )
    return json.loads(text) if status == 200 else status


def now(link, action, **request):
    return ask(link, action, revision=ask(link, "scene", view="designer")["revision"], **request)


class Person:
    def __init__(self, browser, link):
        self.page, self._requests = browser.new_context(reduced_motion="reduce").new_page(), []
        self.page.on("requestfinished", lambda request: self._requests.append(request))
        self.page.goto(link)
        self.page.wait_for_selector("body[data-revision]")

    def was_sent(self):
        assert not any("#" in each.url + each.headers.get("referer", "") for each in self._requests)
        return "".join(each.response().text() for each in self._requests if "/api/" in each.url)


def test_friends_play_through_a_restart_and_see_only_their_own(browser, rules):
    with sharing(rules) as links:
        one, two, _ = people = [Person(browser, links[who]) for who in ("Player 1", "Player 2", "Watchers")]
        expect(one.page.locator("#new")).to_be_hidden()
        card(one.page, HANDS[1][0]).click()
        expect(two.page.locator("#question")).to_contain_text("Keep which?")
        press(one.page, "Undo")
        press(two.page, "Agree")
        card(one.page, HANDS[1][1]).and_(one.page.locator(".offered")).click()
        expect(two.page.locator("#question")).to_contain_text("Keep which?")
        press(two.page, "Leave a note")
        two.page.fill("textarea", "Too\nslow \x1b[2J")
        press(two.page, "Keep it")
        expect(two.page.locator("#notice")).to_contain_text("kept for the designer")
    expect(one.page.locator("#notice")).to_contain_text("cannot be reached")
    with sharing(rules, port=urlsplit(links["Designer"]).port) as again:
        assert again == links
        expect(two.page.locator("#notice")).to_be_empty()
        card(two.page, HANDS[2][0]).click()
        for person in (one, two):
            press(person.page, "Boast")
        for person in people:
            expect(person.page.locator("#question")).to_contain_text("the mightier beast")
        sent = [person.was_sent() for person in people]
    assert [duel.named_in(text) for text in sent] == [set(HANDS[1]), set(HANDS[2]), set()]
    keys = [urlsplit(link).fragment for link in links.values()]
    assert not [secret for secret in (str(duel.SEED), "duel.rules", "Too slow", *keys) if secret in "".join(sent)]
    notes, replay = sorted((rules.parent / "duel-games").iterdir())
    assert Replay.read(replay).labels == (HANDS[1][1], HANDS[2][0], "Pass", "Pass", "Boast", "Boast")
    assert notes.read_text().startswith("After choice 1, Player 2: Too slow ")
    assert "\x1b" not in notes.read_text()
    for person in people:
        person.page.context.close()


def test_the_server_holds_each_link_to_its_seat(rules):
    with sharing(rules) as links:
        one, two, watchers, designer = links.values()
        for action in (*ACTIONS, "wait"):
            assert {ask(one.partition("#")[0] + key, action) for key in ("", "#wrong")} == {401}
        for link in (one, watchers):
            assert {now(link, action, view="designer") for action in ACTIONS.keys() - FOR_GUESTS} == {403}
        for view in (1, 2, "designer", None):
            assert duel.named_in(json.dumps(ask(two, "scene", view=view))) == set(HANDS[2])
            assert {
                now(link, name, view=view, choice=0) for link in (two, watchers) for name in ("choose", "hint")
            } == {400}
        assert now(one, "choose", choice=0) is now(one, "undo", sure=True) is None
        assert (
            {now(link, "consent", view=2, agrees=True) for link in (one, watchers)} == {now(watchers, "undo")} == {400}
        )
        assert now(two, "consent", agrees=False) is None
        scene = ask(designer, "scene", view="designer")
        assert (scene["steps"], scene["proposal"], scene["links"]) == (1, None, links)
        now(designer, "new", seats=["human", "random"], seed=duel.SEED)
        assert duel.named_in(json.dumps(ask(two, "scene", view=2))) == set()
        assert ask(one, "note", text="x" * 9000) == 400
        assert 429 in (ask(watchers, "nothing") for _ in range(3000))
        assert ask(one, "scene")["title"] == "Duel"
    with sharing(rules, "--new-links", "--public-url", "https://cards.example.test/duel") as fresh:
        assert fresh["Player 1"].startswith("https://cards.example.test/duel/#")
        assert urlsplit(fresh["Player 1"]).fragment != urlsplit(one).fragment


def test_a_guest_cannot_count_the_picks_that_another_makes_at_once(rules):
    duel.edit(
        rules,
        "    for each p in players:\n        p chooses card",
        """    for each p in players at once: p chooses 0 to 2 some from p.hand
    for each p in players:
        p chooses card""",
    )
    seen = []
    for picks in ([2], [0, 0]):
        shared = SharedSession(Session(interpreter.load(rules), ["human"] * 2, duel.SEED))
        shared.revision = 0
        for pick in picks:
            shared.choose(pick)
        seen.append(
            [ACTIONS["scene"](shared, Request(shared, {"step": step}, guest)) for step in range(3) for guest in (0, 2)]
        )
    assert seen[0] == seen[1]
    assert seen[0][1]["choosing"]


@pytest.mark.parametrize(
    ("flags", "told"),
    [
        (["--host", "127.0.0.1"], "only with --share"),
        (["--share", "--public-url", "cards.example.test"], "takes an address such as"),
    ],
)
def test_a_bad_call_is_explained(rules, flags, told, monkeypatch):
    result = CliRunner().invoke(main, ["serve", str(rules), "--port", "0", *flags])
    assert (result.exit_code, told in result.stderr) == (2, True)


def test_an_edit_or_an_undo_never_spoils_a_kept_game(rules, monkeypatch):
    monkeypatch.chdir(rules.parent)
    shared = SharedSession(Session(interpreter.load(rules), ["human"] * 2, duel.SEED))
    keeper, links, good = Keeper(rules, ""), Links({}, ""), rules.read_text()
    for _ in range(6):
        shared.choose(0)
    shared.notes.append(Note(6, 1, "Fun"))
    keeper.keep(shared, links)
    (path,) = keeper.games_folder.glob("*.json")
    first = path.read_bytes()
    for text in (good.replace("= c.might", "= 0 - c.might"), good.replace("Boast", "Brag")):
        rules.write_text(text)
        shared.reload()
        keeper.keep(shared, links)
    assert len(Keeper(rules, "").replay.labels) == 6
    for _ in range(2):
        shared.choose(1)
    keeper.keep(shared, links)
    assert (path.read_bytes(), len(list(keeper.games_folder.glob("*.json")))) == (first, 2)


def test_a_stored_table_of_version_1_opens_whole(rules):
    command = "serve duel.rules --share"
    Keeper(rules, command).keep(SharedSession(Session(interpreter.load(rules), ["human"] * 2, 1)), Links({}, ""))
    (path,) = folders.data("tables").glob("*.json")
    shutil.copy(Path(__file__).with_name("table-version-1.json"), path)
    kept = Keeper(rules, command)
    assert (kept.keys["2"], kept.notes) == ("key-2", [Note(1, 2, "Too slow")])
    assert (kept.replay.seed, kept.replay.labels) == (duel.SEED, ("Basilisk",))
