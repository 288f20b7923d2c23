"""A small game with secrets, for the tests of `play` and `serve`."""

import shutil
from pathlib import Path

import interpreter

SEED = 424242
BEASTS = {"Aardvark", "Basilisk", "Chimera", "Dragon", "Ettin", "Firebird"}


def copy_to(folder):
    for name in ("duel.rules", "beasts.csv"):
        shutil.copy(Path(__file__).with_name(name), folder)
    return folder / "duel.rules"


def hand(seat):
    return interpreter.load(Path(__file__).with_name("duel.rules")).start(SEED).evaluate(f"seat({seat}).hand")


def named_in(text):
    return {name for name in BEASTS if name in text}


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))
