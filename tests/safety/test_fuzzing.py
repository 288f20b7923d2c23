"""Any rule file gives a game, diagnostics or a rule failure; and never takes the machine out of bounds."""

import os
import random
import re
import subprocess
import sys
from array import array
from itertools import pairwise

import pytest
from hypothesis import HealthCheck, given, note, settings
from hypothesis import strategies as st

from interpreter import RulesError, loads
from interpreter.engine.machine.instructions.instruction_set import Op
from interpreter.engine.machine.state import memory
from interpreter.engine.machine.state.layout import WAITING, Cell
from interpreter.engine.native.runtime import RUNTIME, flavour
from interpreter.game.game import ruleset_of
from tests.paths import ROOT, TESTS
from tests.safety import programs
from tests.safety.harness import SMALL, Strict, plain_machine, transcript, trials

pytestmark = pytest.mark.bounds

# FUZZ_ROUNDS=100 runs a hundred times as many cases, and new ones each time.
ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "1"))
LANGUAGE = TESTS / "language"
SAMPLES = [path.read_text("utf-8") for path in [*sorted(LANGUAGE.glob("examples/*")), LANGUAGE / "cases/slips.rules"]]
WORD = re.compile(r'"[^"\n]*"|\w+|\S')
ODD_WORDS = ["nothing", "[]", "0", "-1", "2000000000", "it", "this", "players", "seat(1)", "yes", '""', "each", "\x1b"]


def fuzz(cases):
    quiet = list(HealthCheck)
    return settings(
        max_examples=cases * ROUNDS, derandomize=ROUNDS == 1, database=None, deadline=None, suppress_health_check=quiet
    )


def play_both_ways(game, seed, questions=()):
    """Gives the instructions that ran. The first game has to grow, and the second starts with room."""
    chance = "manual" if seed % 4 == 0 else "seeded"
    with plain_machine() as read:
        plain = transcript(game, seed, questions, chance) + trials(game)
    assert transcript(game, seed, questions, chance) + trials(game) == plain
    assert programs.DAMAGED not in str(plain)
    return {Op(ruleset_of(game).program.code[pc]) for pc in read & ruleset_of(game).program.image.spans.keys()}


def play_a_program(seed):
    source = random.Random(seed)
    text = programs.program(source)
    game = loads(text, limits=SMALL, variants=["spicy"] * (seed % 2))
    return play_both_ways(game, seed, [programs.question(source) for _ in range(2)])


@fuzz(8)
@given(st.integers(0, 2**32))
def test_well_typed_programs(seed):
    note(programs.program(random.Random(seed)))
    play_a_program(seed)


@pytest.mark.thorough
def test_well_typed_programs_reach_every_instruction():
    unreached = set(Op) - play_both_ways(loads(programs.RARE), 1)
    for seed in range(300):
        unreached -= play_a_program(seed)
        if not unreached:
            break
    assert unreached == set()


def mutated(text, source):
    words, lines = list(WORD.finditer(text)), text.splitlines(keepends=True)
    word, line = source.choice(words), source.randrange(len(lines))
    how = source.random()
    if how < 0.3:
        lines[line : line + 1] = source.choice([[], [lines[line]] * 2, [source.choice(lines)], [f"  {lines[line]}"]])
        return "".join(lines)
    # A word that follows the same word elsewhere is likely to get past the parser.
    before = words[words.index(word) - 1][0]
    alike = [after[0] for each, after in pairwise(words) if each[0] == before]
    other = source.choice(ODD_WORDS if how < 0.5 or not alike else ["", source.choice(words)[0], *alike * 4])
    return text[: word.start()] + other + text[word.end() :]


@fuzz(80)
@given(st.integers(0, 2**32))
def test_mutated_rule_files(seed):
    source = random.Random(seed)
    text = programs.program(source) if source.random() < 0.1 else source.choice(SAMPLES)
    for _ in range(source.randint(1, 3)):
        text = mutated(text, source)
    note(text)
    try:
        game = loads(text, limits=SMALL)
        ruleset_of(game).compile_play()
    except RulesError as error:
        assert "error[" in str(error)
        return
    with plain_machine():
        plain = transcript(game, seed) + trials(game)
    assert transcript(game, seed) + trials(game) == plain


@pytest.mark.skipif(flavour() != "checked", reason="needs RUN_RULESET_MACHINE=checked")
@pytest.mark.parametrize("index", [-1, 64])
def test_the_compiled_machine_checks_its_bounds(index):
    script = f"""
from array import array
from interpreter.engine.native.runtime import RUNTIME
cells = array("i", [0] * 64)
cells[{Cell.PC}] = 1
RUNTIME.run(array("i", {[0, int(Op.POKE), index, 0, int(Op.HALT)]}), cells, {memory.new_log(8)!r}, {WAITING})
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode != 0
    assert re.search(r"machine/instructions/\w+\.py:\d+: an index is out of bounds", done.stderr)


@pytest.mark.parametrize("index", [-1, 64])
def test_the_plain_machine_is_held_to_its_bounds(index):
    cells = array("i", [0] * 64)
    cells[Cell.PC] = 1
    with plain_machine(), pytest.raises(IndexError):
        RUNTIME.run(array("i", [0, Op.POKE, index, 0, Op.HALT]), cells, memory.new_log(), WAITING)
    with pytest.raises(IndexError):
        Strict(cells, set())[index]
