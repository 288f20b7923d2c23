import os
import re
import subprocess
import sys
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from interpreter.cli import main
from interpreter.display import menu
from interpreter.display.console import clear_screen
from tests.paths import ROOT
from tests.tabletop import duel

MINE, THEIRS = duel.hand(1), duel.hand(2)


@pytest.fixture(autouse=True)
def rules(tmp_path, monkeypatch, own_cache):
    monkeypatch.chdir(tmp_path)
    return duel.copy_to(tmp_path)


def play(typed, *flags, seed=("--seed", str(duel.SEED))):
    return CliRunner().invoke(main, ["play", "duel.rules", *seed, *flags], input=typed)


def test_a_whole_game_by_letter_and_label_with_no_key_for_a_lone_pass():
    result = play("b\n  BOAST \n")
    assert result.exit_code == 0
    assert f"Player 1: Keep which?\n  a) {MINE[0]}\n  b) {MINE[1]}\n" in result.stdout
    assert "Player 1 passes." in result.stdout
    assert result.stdout.count("Player 1 boasts.") == 1
    assert "wins: the mightier beast" in result.stdout
    assert duel.named_in(result.stdout) == set(MINE)
    assert str(duel.SEED) not in result.stdout.partition("wins")[0]
    assert "\x1b" not in result.stdout


def test_a_slip_asks_again():
    output = play(f"z\n\n{MINE[0][:-1]}\n".encode() + b"\xff\n").stdout
    assert '"z" is not on offer. Type a letter from a to b, or "help".' in output
    assert f'did you mean "{MINE[0]}"?' in output
    assert "chooses" not in output


def test_card_text_hint_and_undo():
    output = play("card dragon\ncard\nundo\nhint\na\nundo\n").stdout
    assert "  Dragon (might 4)\n      Breathes fire." in output
    assert f"{MINE[0]} (might" in output
    assert "There is nothing to undo." in output
    assert re.search(f"Hint: .\\) {max(MINE)}", output)
    assert "Keep which?" in output.partition("Undone.")[2]


def test_save_and_resume_with_the_same_seats():
    assert "--resume duel-1.json" in play("\na\n\nsave\n", "--bots", "human,human").stdout
    result = play("", "--resume", "duel-1.json", seed=())
    assert "Pass the keyboard to Player 2" in result.stdout
    assert "duel-2.json" in play("save\n").stdout
    assert "cannot go with --resume" in play("", "--resume", "duel-1.json").stderr


def test_resuming_under_edited_rules_says_where_the_game_stops_fitting(rules):
    play("a\nsave kept.json\n")
    duel.edit(rules, "shuffle stock", "move stock where it.might > 0 to bottom of stock")
    duel.edit(rules, "p chooses card from p.hand asking", "p chooses card from stock asking")
    assert "have changed" in (said := play("", "--resume", "kept.json", seed=()).stderr)
    assert "Choice 1 of 4 no longer fits" in said


def test_save_overwrites_nothing_but_a_saved_game(rules):
    before = rules.read_text()
    assert play("save duel.rules\nsave no/such/folder.json\n").stdout.count("Not saved") == 2
    assert rules.read_text() == before


def test_a_game_that_is_left_is_kept():
    kept = re.search(r"--resume (\S+)", play("a\nquit\n").stdout)[1]
    assert "wins" in play("Wait\n", "--resume", kept, seed=()).stdout


def test_people_who_share_a_keyboard_see_only_their_own_and_are_paused_even_to_pass():
    turns = re.split(r"Pass the keyboard to Player \d", play("\na\n\na\n\n\n\na\n\na\n", "--bots", "human").stdout)
    assert [duel.named_in(turn) for turn in turns] == [set(), *map(set, [MINE, THEIRS, (), (), MINE, THEIRS])]


def test_a_rule_failure_names_its_line(rules):
    duel.edit(rules, 'say "{p} boasts."', "expect no")
    result = play("a\na\n")
    assert (result.exit_code, "duel.rules:31" in result.stderr) == (1, True)


def test_an_unknown_bot_is_refused():
    assert play("", "--bots", "human,nobody").exit_code == 2


@pytest.mark.parametrize(("typed", "index"), [("a", 0), ("A", 1), ("k", 0), ("C", 2), ("it's  on", 2), ("d", None)])
def test_letters_and_labels(typed, index):
    assert menu.chosen(typed, ["K", "A", "It’s on"]) == index


def test_a_long_menu_goes_on_past_z_in_columns():
    lines = list(menu.menu_lines([str(number) for number in range(28)]))
    assert lines[-1].split() == ["g)", "6", "n)", "13", "u)", "20", "ab)", "27"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("no_color", ["", "1"])
def test_on_a_terminal_the_screen_is_cleared_between_people_and_colour_can_be_refused(no_color):
    ours, theirs = os.openpty()
    setting = {"NO_COLOR": no_color, "TERM": "xterm", "PYTHONPATH": ROOT}
    command = [sys.executable, "-m", "interpreter", "play", "duel.rules", "--bots", "human"]
    subprocess.run(command, input=b"\na\n", stdout=theirs, env=os.environ | setting, check=True, timeout=60)
    os.write(theirs, b"THE END")
    shown = b""
    while not shown.endswith(b"THE END"):
        shown += os.read(ours, 65536)
    os.close(ours)
    os.close(theirs)
    assert b"\x1b[2J\x1b[3J" in shown.partition(b"Keep which?")[2]
    assert (b"\x1b[1m" in shown) == (not no_color)


def test_a_windows_console_is_made_to_obey_escapes_before_it_is_cleared(monkeypatch, capsys):
    colorama = SimpleNamespace(just_fix_windows_console=lambda: print("obeying", end=""))
    with monkeypatch.context() as windows:
        windows.setitem(sys.modules, "colorama", colorama)
        windows.setattr(sys, "platform", "win32")
        windows.setattr(sys.stdout, "isatty", lambda: True)
        windows.delenv("TERM", raising=False)
        clear_screen()
    assert capsys.readouterr().out == "obeying\x1b[H\x1b[2J\x1b[3J"
