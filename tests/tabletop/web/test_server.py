import http.client
import json
import logging
import os
import signal
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner

import interpreter
from interpreter.cli import main
from interpreter.game.examples import run_examples
from interpreter.game.replays.example_export import as_example
from interpreter.game.replays.replays import Replay
from interpreter.tabletop.session import Session
from interpreter.tabletop.web.actions import ACTIONS
from interpreter.tabletop.web.requests import Request
from interpreter.tabletop.web.server import listen
from interpreter.tabletop.web.shared_session import SharedSession
from interpreter.tabletop.web.table import perform
from tests.paths import ROOT
from tests.tabletop import duel

OF_THE_TABLE = dict.fromkeys(["revision", "moment", "game"])  # these differ between any two tables


def fetch(address, path, body=None, **headers):
    connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=30)
    usual = {"Content-Type": "application/json", "Authorization": f"Bearer {urlsplit(address).fragment}"}
    connection.request("GET" if body is None else "POST", path, body, usual | headers)
    response = connection.getresponse()
    answer = response.status, response.read().decode(), response.headers
    connection.close()
    return answer


def act(shared, name, guest=None, **request):
    seen = Request(shared, request, guest)
    return perform(shared, name, {"revision": seen.revision, "moment": seen.moment, **request}, guest, lambda: None)


def desk_of(rules, seats=("human", "random"), seed=duel.SEED):
    return SharedSession(Session(interpreter.load(rules, players=3 if seats[2:] else None), seats, seed))


def test_only_a_page_with_the_key_is_answered(serve, rules):
    address, shared = serve(rules)
    choice = json.dumps({"moment": act(shared, "scene")["moment"], "choice": 0})
    for key in ("", "#wrong"):
        assert fetch(address.partition("#")[0] + key, "/api/choose", choice)[0] == 401
    assert fetch(address, "/api/choose", choice, **{"Content-Type": "text/plain"})[0] == 400
    assert shared.session.labels == []
    assert fetch(address, "/api/choose", choice)[0] == 200
    assert len(shared.session.labels) == 1
    assert "default-src 'none'" in fetch(address, "/")[2]["Content-Security-Policy"]


def test_no_other_file_is_served(serve, rules):
    address, _ = serve(rules)
    for path in ("/duel.rules", f"/{rules}", "/../server.py", "/%2e%2e/server.py", "/page/main.js", "/api/scene"):
        assert fetch(address, path)[0] == 404


def test_bad_requests_are_refused_in_words(serve, rules):
    address, shared = serve(rules)
    for body in ("", "[]", "{", "[" * 5000, b"\xff"):
        assert fetch(address, "/api/scene", body)[:2] == (400, "a request must be a JSON object")
    for name in ACTIONS:
        for odd in (None, -1, 10**30, True, 1.5, "x", ["\ud800"], {}):
            fields = dict.fromkeys(
                ["choice", "step", "line", "seat", "seats", "variants", "seed", "text", "name", "fork", "id", "away"],
                odd,
            )
            for view in ("designer", odd):
                body = json.dumps(
                    {"revision": shared.revision, "moment": act(shared, "scene")["moment"], "view": view, **fields}
                )
                assert fetch(address, f"/api/{name}", body)[0] in (200, 400), (name, body)


def test_a_seat_chooses_only_for_itself_and_only_once(rules):
    shared = desk_of(rules, ["human", "human"])
    for name in ("choose", "hint"):
        with pytest.raises(interpreter.UsageError, match="not your choice"):
            act(shared, name, view=2, choice=0)
    before = act(shared, "scene", view=2)["moment"]
    act(shared, "choose", view=1, choice=0)
    with pytest.raises(interpreter.UsageError, match="moved on"):
        act(shared, "choose", view=2, choice=0, moment=before)


def test_deals_that_a_seat_cannot_tell_apart_give_it_the_same_scenes(rules):
    scenes = {}
    for seed in range(60):
        shared = desk_of(rules, ["human", "human"], seed)
        seen = scenes.setdefault(tuple(shared.session.state.evaluate("seat(1).hand")), [])
        for choice in (0, seed % 2, 0, 0):
            shared.session.choose(choice)
        seen.append([act(shared, "scene", view=1, step=step) | OF_THE_TABLE for step in range(5)])
    assert any(len(seen) > 2 for seen in scenes.values())
    assert all(each == seen[0] for seen in scenes.values() for each in seen)


def test_another_seat_is_not_told_that_a_pass_is_the_only_choice(rules):
    shared = desk_of(rules, ["human", "human"])
    shared.session.choose(0)
    shared.session.choose(0)
    assert [act(shared, "scene", view=seat)["automatic"] for seat in (1, 2)] == [True, False]
    act(shared, "advance", view=2, all=True)
    act(shared, "advance", view=1, all=True)
    assert shared.session.labels[2:] == ["Pass"]


@pytest.mark.parametrize("name", ["replay", "example", "cause"])
def test_what_gives_the_deal_away_is_for_the_designer_alone(rules, name):
    for view in (None, 1, 2):
        with pytest.raises(interpreter.UsageError, match="Only the designer"):
            act(desk_of(rules), name, view=view, line=0)


def test_a_failure_is_explained_to_the_designer_alone(rules):
    duel.edit(rules, "move card to p.kept", 'expect no because "{first(next(p).hand)}"')
    shared = desk_of(rules)
    act(shared, "choose", choice=0)
    assert act(shared, "scene")["broken"]
    assert duel.named_in(json.dumps(act(shared, "scene"))) == set(duel.hand(1))
    assert duel.named_in(act(shared, "scene", view="designer")["failure"]) == {duel.hand(2)[0]}


def test_the_last_good_game_stays_whatever_is_wrong(rules):
    shared, good = desk_of(rules), rules.read_text()
    act(shared, "choose", choice=0)
    session = shared.session
    for text in ("", good.replace("beasts.csv", "lost.csv"), good.replace("shuffle stock", "expect no"), None):
        rules.unlink() if text is None else rules.write_text(text)
        shared.reload()
        scene = act(shared, "scene")
        assert shared.session is session
        assert scene["errors"] or scene["broken"]
    rules.write_text(good)
    shared.reload()
    assert (shared.errors, shared.failed_start, shared.session.labels) == ([], None, session.labels)


def test_settings_that_an_edit_rules_out_are_left_out_until_it_is_taken_back(rules):
    shared, good = desk_of(rules), rules.read_text()
    act(shared, "new", variants=["lowball"], seats=["human"] * 3)
    rules.write_text(good.replace("lowball", "misere").replace("2 to 3", "2"))
    shared.reload()
    assert (shared.errors, shared.session.game.players, shared.session.game.variants) == ([], 2, ())
    assert 'no variant called "lowball"' in shared.notice
    rules.write_text(good)
    shared.reload()
    assert (shared.notice, shared.session.game.players, shared.session.game.variants) == ("Reloaded.", 3, ("lowball",))


def test_a_saved_games_options_do_not_outlast_it(rules, own_cache):
    shared, saved = desk_of(rules), Session(interpreter.load(rules, options={"Dragon.might": 9}), ["human"] * 2, 1)
    act(shared, "choose", choice=0)
    act(shared, "open", text=saved.replay().as_text(rules.parent))
    assert Replay.read(shared.notice.partition("kept as ")[2]).labels == (duel.hand(1)[0],)
    shared.reload()
    assert "keeps its own options" in shared.notice
    act(shared, "new")
    assert shared.session.game.options == {}


def test_another_games_save_changes_nothing(rules):
    shared, other = desk_of(rules), Session(interpreter.load("starter"), ["human"] * 2, 1)
    other.choose(0)
    act(shared, "choose", choice=0)
    with pytest.raises(interpreter.UsageError, match=r"That is a game of starter\.rules"):
        act(shared, "open", text=other.replay().as_text(rules.parent))
    assert len(shared.session.labels) == 1


def test_two_examples_with_one_deck_list_go_in_one_file(tmp_path):
    (tmp_path / "mine.txt").write_text("4 Dust\n")
    text = (ROOT / "tests/analysis/balance/ring.rules").read_text()
    game = interpreter.loads(text, options={"list": str(tmp_path / "mine.txt")})
    text += "".join(as_example(game.start(seed), f"Seed {seed}") for seed in (1, 2))
    assert [trial.failure for trial in run_examples(interpreter.loads(text))] == [None, None]


def test_a_missing_extra_is_named(rules, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    monkeypatch.setattr(
        "interpreter.tabletop.web.server.Server.serve_forever", lambda _: pytest.fail("it went on to serve")
    )
    result = CliRunner().invoke(main, ["serve", str(rules), "--port", "0"])
    assert (result.exit_code, "[serve]" in result.stderr) == (2, True)


def test_a_copied_moment_is_an_example_that_passes(rules):
    shared = desk_of(rules)
    act(shared, "new", seats=["human", "random", "random"], variants=["lowball"], seed=3)
    act(shared, "choose", choice=1)
    act(shared, "advance", all=True)
    rules.write_text(rules.read_text() + act(shared, "example", view="designer", step=2)["text"])
    [trial] = run_examples(interpreter.load(rules))
    assert (trial.failure, trial.state.game.variants) == (None, ("lowball",))
    assert trial.state.evaluate("every(kept)") == shared.session.labels[:2]


def test_a_port_that_is_taken_is_named(rules):
    with listen(0) as taken:
        host, port = taken.getsockname()
        result = CliRunner().invoke(main, ["serve", str(rules), "--port", str(port)])
    assert (host, result.exit_code) == ("127.0.0.1", 2)
    assert f"port {port} cannot be used, since another program has it" in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="sends Ctrl-C as a signal")
def test_the_command_prints_its_address_and_stops_quietly(rules):
    with subprocess.Popen(
        [sys.executable, "-m", "interpreter", "serve", rules, "--port", "0"],
        cwd=ROOT,
        env=os.environ | {"RUN_RULESET_CACHE": str(rules.parent / "cache")},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits it ignored
    ) as server:
        try:
            address = server.stdout.readline().split()[-1]
            assert json.loads(fetch(address, "/api/scene", "{}")[1])["seats"] == ["human", "greedy"]
            moment = json.loads(fetch(address, "/api/scene", "{}")[1])["moment"]
            fetch(address, "/api/choose", json.dumps({"moment": moment, "choice": 0}))
            server.send_signal(signal.SIGINT)
            assert (server.wait(30), server.stderr.read()) == (130, "")
            assert len(Replay.read(server.stdout.read().split()[-1]).labels) == 1
        finally:
            server.kill()


def test_it_leaves_the_log_handlers_of_other_libraries_open(serve, rules, monkeypatch):
    handler, closed = logging.NullHandler(), []
    monkeypatch.setattr(handler, "close", lambda: closed.append(handler))
    serve(rules)
    assert closed == []
