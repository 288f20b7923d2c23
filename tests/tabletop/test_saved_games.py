"""No way of stopping, and no edit, costs a person their game."""

import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import attrs
import pytest
from click.testing import CliRunner

import interpreter
from interpreter.cli import main
from interpreter.game.game import model_of
from interpreter.game.replays.replays import Replay
from interpreter.support import folders
from interpreter.tabletop.saved_games import Autosave
from interpreter.tabletop.session import Session
from interpreter.tabletop.web.server import Server
from interpreter.tabletop.web.shared_session import SharedSession
from tests.paths import ROOT, TESTS
from tests.tabletop import duel
from tests.tabletop.test_session import play_on
from tests.tabletop.web.test_server import act, desk_of, fetch

MINE = duel.hand(1)
SEED = ("--seed", duel.SEED)


@pytest.fixture(autouse=True)
def rules(tmp_path, monkeypatch, own_cache):
    monkeypatch.chdir(tmp_path)
    rules = duel.copy_to(tmp_path)
    duel.edit(rules, "kind Card:", "option dealt = 2 from 2 to 3\nkind Card:")
    duel.edit(rules, "draw 2", "draw dealt")
    return rules


def call(*words, typed=""):
    return CliRunner().invoke(main, list(map(str, words)), input=typed, catch_exceptions=False)


@pytest.fixture
def served(monkeypatch):
    """Runs `serve` in this process, makes these choices, and stops it. Gives what it said, and its table."""

    def run(*words, choices=()):
        tables = []

        def serve_forever(server):
            tables.append(server._shared)
            for choice in choices:
                server._shared.choose(choice)
            server._keep()
            server.on_stop()

        monkeypatch.setattr(Server, "serve_forever", serve_forever)
        result = call("serve", "duel.rules", "--port", 0, *words)
        return result, tables[0] if tables else None

    return run


def kept():
    return [Replay.read(path) for path in sorted(folders.data("games").iterdir(), key=os.path.getmtime)]


def suggested(text):
    return shlex.split(next(line for line in text.splitlines() if "--resume" in line).partition(": run-ruleset ")[2])


@pytest.mark.skipif(sys.platform == "win32", reason="sends signals")
@pytest.mark.parametrize(("command", "name"), [("play", "SIGKILL"), ("serve", "SIGHUP")])
def test_a_game_that_is_cut_off_is_offered_at_the_next_start(command, name):
    words = [command, "duel.rules", "--seed", str(duel.SEED), *["--port", "0"] * (command == "serve")]
    with subprocess.Popen(
        [sys.executable, "-m", "interpreter", *words],
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),  # nohup hands it down ignored
    ) as program:
        try:
            if command == "play":
                print("b", file=program.stdin, flush=True)
                assert any("Boast" in line for line in program.stdout)
            else:
                address = program.stdout.readline().split()[-1]
                moment = json.loads(fetch(address, "/api/scene", "{}")[1])["moment"]
                fetch(address, "/api/choose", json.dumps({"moment": moment, "choice": 1}))
        finally:
            program.send_signal(getattr(signal, name))
    assert [each.labels[0] for each in kept()] == [MINE[1]]
    assert "wins" in call(*suggested(call("play", "duel.rules").stderr), typed="Wait\n").stdout
    assert [len(each.labels) for each in kept()] == [6]
    assert call("play", "duel.rules").stderr == ""


def test_a_shared_game_has_one_file_through_restarts_and_a_changed_command(served):
    words = ("--share", "--bots", "human", *SEED)
    served(*words, choices=[1])
    assert "--resume" not in served(*words, choices=[0])[0].stdout
    assert "The command has changed" in served("--share", "--new-links")[0].stdout
    assert served(*words)[1].session.labels == [MINE[1], duel.hand(2)[0]]
    assert len(kept()) == 1


def test_a_suggested_command_has_what_it_needs(rules, served, tmp_path_factory):
    far = tmp_path_factory.mktemp("far & away")
    rules.with_name("beasts.csv").rename(far / "beasts.csv")
    duel.edit(rules, "beasts.csv", (far / "beasts.csv").as_posix())
    flags = ("--allow", far, "--max-choices", "1,000", "--players", 3)
    assert "wins" in call(*suggested(call("play", rules, *flags, typed="a\n").stdout), typed="a\n").stdout
    table = served(*suggested(served(*flags, choices=[0])[0].stdout)[2:])[1]
    assert (len(table.session.labels), table.session.replay().limits.choices) == (1, 1000)


def test_a_limit_that_is_typed_wins_over_the_saved_one():
    again = suggested(call("play", "duel.rules", typed="a\n").stdout)
    assert "wins" not in call(*again, "--max-choices", 4, typed="a\n").stdout


def test_an_earlier_sitting_is_only_added_to(rules):
    again = suggested(call("play", "duel.rules", *SEED, typed="a\nundo\nb\n").stdout)
    call(*again, typed="undo\na\n")
    assert [each.labels[0] for each in kept()] == [MINE[1], MINE[0]]


def test_two_programs_that_go_on_with_one_game_keep_both(rules):
    sessions = [play_on(Session(interpreter.load(rules), ["human", "random"], duel.SEED), [0]) for _ in range(2)]
    Autosave(sessions[0]).keep(sessions[0])
    for choice, autosave in enumerate([Autosave(session) for session in sessions]):
        autosave.keep(play_on(sessions[choice], [choice]))
    assert {each.labels[4] for each in kept()} == {"Boast", "Wait"}


def test_a_game_that_cannot_be_kept_says_so(rules, served, monkeypatch):
    monkeypatch.setenv("RUN_RULESET_DATA", str(rules))
    played = call("play", "duel.rules", typed="a\nundo\na\n")
    assert (played.stderr.count("not being kept"), "is kept" in played.stdout) == (1, False)
    result, table = served(choices=[0])
    assert "RUN_RULESET_DATA" in result.stderr
    assert "not being kept" in act(table, "scene")["notice"]


def test_save_and_undo_keep_the_choices_that_an_edit_cut_off(rules):
    shared, good = desk_of(rules), rules.read_text()
    whole = play_on(shared.session, [0, 0]).labels
    duel.edit(rules, '"Boast"', '"Brag"')
    shared.reload()
    act(shared, "undo")
    shared.reload()
    assert shared.session.labels == []
    act(shared, "choose", choice=0)
    assert json.loads(act(shared, "replay", view="designer")["text"])["labels"] == whole
    rules.write_text(good)
    shared.reload()
    assert shared.session.labels == whole


def test_playing_on_after_a_cut_leaves_the_first_game_whole(rules):
    call("play", "duel.rules", *SEED, typed="a\nBoast\n")
    duel.edit(rules, '"Boast"', '"Brag"')
    call("play", "duel.rules", "--resume", kept()[0].file, typed="undo\nsave copy.json\na\nBrag\n")
    assert [each.labels[4] for each in (Replay.read("copy.json"), *kept())] == ["Boast", "Boast", "Brag"]


@pytest.mark.parametrize(("before", "after"), [("3", "2"), ("2 to 3", "3"), ("3", "2 to 3")])
def test_an_edit_to_players_keeps_the_game_that_was_played(rules, before, after):
    duel.edit(rules, "players 2 to 3", f"players {before}")
    good, shared = rules.read_text(), desk_of(rules, ["human"] * int(before[0]))
    played = play_on(shared.session, [0, 1]).replay()
    duel.edit(rules, f"players {before}", f"players {after}")
    shared.reload()
    assert attrs.evolve(Replay.read(shared.kept_in_progress()), fingerprint=played.fingerprint) == played
    assert ("left out" in shared.notice) == (before[0] not in after)
    rules.write_text(good)
    shared.reload()
    assert shared.session.replay() == played


def test_a_game_that_goes_on_without_a_setting_stays_without_it(rules):
    shared, good = desk_of(rules), rules.read_text()
    act(shared, "new", seats=["human"] * 3)
    duel.edit(rules, "2 to 3", "2")
    shared.reload()
    act(shared, "choose", view=1, choice=0)
    rules.write_text(good)
    shared.reload()
    assert (shared.session.game.players, len(shared.session.labels)) == (2, 1)


@pytest.mark.parametrize(
    ("flags", "old", "new", "told"),
    [
        (("--variant", "lowball"), "lowball", "misere", 'The variant "lowball" is left out'),
        (("--set", "dealt=3"), "from 2 to 3", "from 1 to 2", 'The setting of "dealt" is left out'),
        (("--players", 3), "players 2 to 3", "players 2", "The number of players is left out"),
    ],
)
def test_a_save_opens_everywhere_without_what_the_rules_no_longer_allow(rules, served, flags, old, new, told):
    sharing = ("--share", *SEED, *flags)
    served(*sharing, choices=[0])
    call("play", "duel.rules", "--resume", path := kept()[0].file, typed="Wait\n")
    saved = path.read_bytes()
    duel.edit(rules, old, new)
    replayed, data = call("replay", path), json.loads(call("replay", path, "--json").stdout)
    assert (replayed.exit_code, told in replayed.stderr, "not the game that was" in replayed.stdout) == (1, True, True)
    assert (data["result"], told in data["problem"], len(data["left_out"])) == (None, True, 1)
    for words in (("--resume", path), sharing):
        result, table = served(*words)
        assert told in result.stderr
        assert told in act(table, "scene")["notice"]
    act(table, "new")
    assert told in act(table, "scene", **act(table, "open", text=saved.decode()))["notice"]
    assert told in call("play", "duel.rules", "--resume", path, typed="undo\na\na\n").stderr
    assert path.read_bytes() == saved


def test_a_finished_save_is_not_given_another_end_as_its_own(rules):
    assert "add --seed" in call("play", "duel.rules", "--variant", "lowball", typed="a\na\n").stdout
    duel.edit(rules, "lowball", "misere")
    told = call("play", "duel.rules", "--resume", kept()[0].file).stdout
    assert ("not the game that was saved" in told, "add --seed" in told) == (True, False)


@pytest.mark.parametrize(
    ("old", "new"), [("Stone", "Rock"), ("\nplay:", '\nlegal: expect count(list(seat(1))) < 9 because "Big"\nplay:')]
)
def test_a_save_opens_without_a_deck_list_that_no_longer_fits(old, new):
    rules = Path("tower.rules")
    rules.write_text((TESTS / "game/replays/samples/tower.rules").read_text())
    Path("mine.txt").write_text("30 Stone\n")
    call("play", rules, "--set", "list=mine.txt", typed="save tower.json\n")
    duel.edit(rules, old, new)
    result = call("play", rules, "--resume", "tower.json")
    assert (result.exit_code, 'The setting of "list" is left out' in result.stderr) == (0, True)


def test_a_save_opens_without_a_bot_that_is_gone(rules):
    Replay.of(interpreter.load(rules).start(1), ["human", "wily"]).save("wily.json")
    result = call("play", "duel.rules", "--resume", "wily.json", typed="a\na\n")
    assert ('The bot "wily" is left out' in result.stderr, "wins" in result.stdout) == (True, True)


def test_a_restarted_table_still_follows_its_deck_list(served, rules):
    rules.write_text((TESTS / "game/replays/samples/tower.rules").read_text())
    Path("mine.txt").write_text("30 Straw\n")
    served("--share", "--set", "list=mine.txt", choices=[0])
    table = served("--share", "--set", "list=mine.txt")[1]
    Path("mine.txt").write_text("30 Stone\n")
    table.reload()
    assert [choice.label for choice in table.session.state.choices] == ["Stone"]


def test_an_old_game_keeps_its_edition_and_a_new_one_has_the_present(rules, served):
    old = attrs.evolve(Replay.of(interpreter.load(rules).start(duel.SEED), ["human"] * 2), version=2)
    old.save("old.json")
    sheet = rules.with_name("beasts.csv")
    good = sheet.read_text()
    sheet.write_text("name,copies,might,text\nAnt,6,1,\nTotal,5,2,\n")  # it was a card, and is now refused
    assert call("check", "duel.rules").exit_code == 1
    served("--share", "--resume", "old.json", choices=[0])
    Path("old.json").unlink()
    table = served("--share", "--resume", "old.json", choices=[0])[1]
    table.reload()
    assert (table.errors, "release that saved it" in table.notice) == ([], True)
    assert [(each.version, len(each.labels)) for each in (*kept(), table.session.replay())] == [(2, 2)] * 2
    with pytest.raises(interpreter.UsageError, match=r"this release refuses the rules.*beasts\.csv:3"):
        act(table, "new")
    sheet.write_text(good)
    table.reload()
    assert model_of(table.session.game).edition == 2
    for shared in (SharedSession(table.session), table):
        act(shared, "new")
        assert shared.session.replay().version == 3


def test_warnings_are_shown_with_a_saved_game(rules, served):
    duel.edit(rules, "zone stock: hidden", "zone stock: hidden\nzone attic: public")
    served("--share", choices=[0])
    path = kept()[0].file
    results = [call("replay", path), call("play", "duel.rules", "--resume", path), served("--share")[0]]
    assert [result.stderr.count("warning[") for result in results] == [1, 1, 1]
