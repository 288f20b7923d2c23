from pathlib import Path

import pytest

import interpreter
from interpreter.engine.compiler.disassembler import disassemble, operands
from interpreter.engine.machine.instructions.instruction_set import Op
from interpreter.game.game import model_of, ruleset_of
from interpreter.game.state import position_of
from interpreter.support import folders

CARDS = "players 2\noption big = no\nkind Card:\n rank: number\n"
CARDS += "deck pack of Card:\n | name | rank |\n | {rank} | each 1 to 5 |\n"
CARDS += "zone stock: public\ntrack total = 0\n"


def compiled(text):
    game = interpreter.loads(CARDS + text + "\n tie")
    ruleset_of(game).compile_play()
    lines = list(disassemble(ruleset_of(game).program))
    return [line.split()[3] for line in lines[lines.index("play:") :] if not line.endswith(":")]


@pytest.mark.parametrize("path", sorted(folders.shipped("rulesets").glob("*.rules")), ids=lambda path: Path(path).stem)
def test_instructions_are_as_long_as_described_and_jump_to_instructions(path):
    game = interpreter.load(path)
    for routine in [model_of(game).play, *(example.routine for example in model_of(game).examples)]:
        if routine:
            ruleset_of(game).entry_point(routine)
    program = ruleset_of(game).program
    for pc in program.image.spans:
        words = operands(program, pc)
        assert all(word in program.image.spans for form, word in words if form == "j")
        assert pc + 1 + len(words) in program.image.spans or program.code[pc] in (
            Op.RETURN,
            Op.RETURN_GROUP,
            Op.FAIL,
            Op.HALT,
            Op.GAME_OVER,
        )


def test_a_branch_on_an_option_is_folded_away():
    assert compiled("play:\n if big: shuffle stock") == compiled("play:")


def test_a_filter_through_a_small_formula_is_one_instruction():
    ops = compiled("formula odd(c: Card) = c.rank mod 2 is 1\nplay:\n set total = count(stock where odd(it))")
    assert "TALLY" in ops
    assert not {"CALL", "NEXT", "MODULO"} & set(ops)


def test_a_hook_that_is_off_costs_nothing():
    rule = "rule gain: add 1 to total\nplay:\n gain"
    assert compiled("variant rich:\n after gain: add 1 to total\n" + rule) == compiled(rule)


def test_a_group_that_grows_in_a_loop_leaves_nothing_behind():
    loop = "play:\n let g = []\n for each n in 1 to 2000: set g = g + [n]\n seat(1) chooses x from first(g, 2)\n tie"
    assert len(position_of(interpreter.loads(CARDS + loop).start(0)).cells) < 20_000
