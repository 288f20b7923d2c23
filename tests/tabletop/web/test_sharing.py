"""`serve --share`, as a real program on loopback, with a browser of its own for each person."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import closing, contextmanager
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
from interpreter.tabletop.web.records import Note
from interpreter.tabletop.web.server import listen
from interpreter.tabletop.web.shared_session import SharedSession
from tests.paths import ROOT
from tests.tabletop import duel
from tests.tabletop.web.test_page import card, press
from tests.tabletop.web.test_server import fetch

HANDS = {1: duel.hand(1), 2: duel.hand(2)}


@contextmanager
def sharing(rules, *flags, port=0):
    """Gives each person's link. It is then killed, with no chance to tidy up."""
    words = ["serve", rules, "--share", "--bots", "human", "--seed", str(duel.SEED), *flags]
    words += [] if port is None else ["--port", str(port)]
    settings = {"RUN_RULESET_CACHE": str(rules.parent / "cache"), "PYTHONPATH": str(ROOT)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [sys.executable, "-m", "interpreter", *words], cwd=rules.parent, env=os.environ | settings, **pipes
    ) as server:
        try:
            lines = list(iter(lambda: server.stdout.readline().replace("Press Ctrl-C to stop.\n", ""), ""))
            yield {line.split(":")[0].split(" at ")[0].strip(): line.split()[-1] for line in lines if "://" in line}
        finally:
            server.kill()
        assert server.stdout.read() + server.stderr.read() == ""


def ask(link, action, **request):
    status, text, _ = fetch(link, f"/api/{action}", json.dumps(request))
    return json.loads(text) if status == 200 else status


def now(link, action, **request):
    return ask(link, action, moment=ask(link, "scene", view="designer")["moment"], **request)


@pytest.mark.thorough
def test_friends_play_through_a_restart_and_see_only_their_own(join, rules):
    with sharing(rules) as links:
        one, two, _ = people = [join(links[who]) for who in ("Player 1", "Player 2", "Watchers")]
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
    for person in people:
        expect(person.page.locator("#contact")).to_contain_text("cannot be reached")
    with sharing(rules, port=None) as again:
        assert again == links
        for person in people:
            expect(person.page.locator("#contact")).to_be_empty()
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
        asked = {"proposal": ask(two, "scene")["proposal"]["id"], "view": 2}
        assert now(watchers, "consent", agrees=True, **asked) == now(watchers, "undo") == 400
        assert now(one, "consent", agrees=True, **asked) is None
        assert now(two, "consent", agrees=False, **asked) is None
        assert {ask(link, "name", seat=2, text="Mine") for link in (one, watchers)} == {400}
        assert {ask(link, "away", seat=2, away=True) for link in (one, watchers)} == {400}
        scene = ask(designer, "scene", view="designer")
        assert (scene["steps"], scene["proposal"], scene["links"]) == (1, None, links)
        now(designer, "new", seats=["human", "random"], seed=duel.SEED)
        assert duel.named_in(json.dumps(ask(two, "scene", view=2))) == set()
        assert ask(one, "note", text="x" * 9000) == 400
        assert 429 in (ask(watchers, "nothing") for _ in range(3000))
        assert ask(one, "scene")["title"] == "Duel"
    with sharing(rules, "--new-links", "--public-url", "https://cards.example.test/duel") as fresh:
        assert fresh["Player 1"].startswith("https://cards.example.test/duel/#")
        assert fresh["Point your tunnel"].startswith("http://127.0.0.1:")
        assert urlsplit(fresh["Player 1"]).fragment != urlsplit(one).fragment


@pytest.mark.thorough
def test_two_tables_of_one_file_have_their_own_keys_and_keep_them(rules):
    with sharing(rules) as first, sharing(rules) as second:
        assert not {urlsplit(x).fragment for x in first.values()} & {urlsplit(x).fragment for x in second.values()}
    with sharing(rules, port=urlsplit(second["Designer"]).port) as again:
        assert again == second


@pytest.mark.thorough
def test_a_restart_with_a_wrong_flag_or_a_taken_port_loses_nothing(rules):
    with sharing(rules) as links:
        now(links["Player 1"], "choose", choice=0)
    with sharing(rules, "--variant", "lowball", port=None) as again:
        assert (again, ask(links["Player 1"], "scene")["steps"]) == (links, 0)
    with listen(urlsplit(links["Designer"]).port):
        refused = CliRunner().invoke(main, ["serve", str(rules), "--share"])
    assert (refused.exit_code, "the links that you have sent need it" in refused.stderr) == (2, True)
    with sharing(rules, port=None) as again:
        assert (again, ask(links["Player 1"], "scene")["steps"]) == (links, 1)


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
    shared.record.notes.append(Note(6, 1, "Fun"))
    keeper.keep(shared, links)
    (path,) = keeper.games_folder.glob("*.json")
    first = path.read_bytes()
    for text in (good.replace("= c.might", "= 0 - c.might"), good.replace("Boast", "Brag")):
        rules.write_text(text)
        shared.reload()
        keeper.keep(shared, links)
    keeper.close()
    assert (path.read_bytes(), len(Keeper(rules, "").record.replay.labels)) == (first, 6)
    for _ in range(2):
        shared.choose(1)
    keeper.keep(shared, links)
    assert list(keeper.games_folder.glob("*.json")) == [path]
    assert Keeper(rules, "").records[shared.record.name].replay_of(0).labels == tuple(json.loads(first)["labels"])


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_table_opens_whole(rules, version):
    command = "serve duel.rules --share"
    with closing(Keeper(rules, command)) as keeper:
        keeper.keep(SharedSession(Session(interpreter.load(rules), ["human"] * 2, 1)), Links({}, ""))
    (path,) = folders.data("tables").glob("*.json")
    shutil.copy(Path(__file__).with_name(f"table-version-{version}.json"), path)
    with closing(Keeper(rules, command)) as kept:
        assert (kept.keys["2"], kept.record.notes) == ("key-2", [Note(1, 2, "Too slow")])
        assert (kept.record.replay.seed, kept.record.replay.labels) == (duel.SEED, ("Basilisk",))
        if version > 1:
            assert (kept.port, kept.record.names, kept.record.waits) == (8770, {1: "Ana"}, {0: 2.5})
            assert kept.record.replay_of(0).labels == ("Basilisk", "Dragon")
