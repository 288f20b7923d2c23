import os
import signal
import subprocess
import sys
import threading

import pytest

from interpreter.support.files import write_atomically
from tests.paths import ROOT

GAME = """\
players 2
use "part.rules"
kind Card:
    rank: number
deck pack of Card from "cards.csv"
zone stock: public
play:
    create pack in stock
    seat(winner) wins
example "One card":
    create pack in stock
    expect count(stock) is 1
"""


@pytest.fixture
def watch(tmp_path):
    """Starts a command; gives a function that saves a file, and returns the output of the run that follows."""
    for name, text in {"a.rules": GAME, "part.rules": "formula winner = 1\n", "cards.csv": "name,rank\nA,1\n"}.items():
        (tmp_path / name).write_text(text)
    started = []

    def start(*arguments):
        process = subprocess.Popen(
            [sys.executable, "-m", "interpreter", *arguments, "a.rules", "--watch"],
            cwd=tmp_path,
            env={**os.environ, "PYTHONPATH": str(ROOT)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job would ignore it
        )
        started.append((process, threading.Timer(120, process.kill)))
        started[-1][1].start()

        def after_saving(name=None, text=""):
            if name:
                write_atomically(tmp_path / name, text.encode())
            output = ""
            while "Waiting for a save" not in (line := process.stdout.readline()):
                assert line, output
                output += line
            return output

        return after_saving

    yield start
    for process, deadline in started:
        process.send_signal(signal.SIGINT)
        rest = process.communicate()[0]
        deadline.cancel()
        assert (process.returncode, rest.strip()) == (130, "")


def test_check_follows_used_files_and_sheets_through_errors(watch):
    after_saving = watch("check")
    assert "all is well" in after_saving()
    assert "cards.csv:2:2: error" in after_saving("cards.csv", "name,rank\nA,x\n")
    assert "all is well" in after_saving("cards.csv", "name,rank\nA,2\n")
    assert 'no file called "new.rules"' in after_saving("part.rules", 'use "new.rules"\n')
    assert "all is well" in after_saving("new.rules", "formula winner = 2\n")


def test_examples_run_again(watch):
    after_saving = watch("test")
    assert "1 passed" in after_saving()
    assert "1 failed" in after_saving("a.rules", GAME.replace("is 1", "is 2"))


def test_simulate_goes_on_after_an_error(watch, tmp_path):
    (tmp_path / "part.rules").write_text("formula winner = wrong\n")
    after_saving = watch("simulate", "--games", "4", "--workers", "1", "--bots", "random")
    assert "unknown-name" in after_saving()
    assert "4 games" in after_saving("part.rules", "formula winner = 2\n")
