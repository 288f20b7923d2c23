"""Holds what the machine does to what the instruction table says."""

import random
from contextlib import suppress

import pytest

from interpreter import Limits, RuleFailure, loads
from interpreter.engine.compiler.disassembler import operands
from interpreter.engine.machine.instructions.instruction_set import HANDLERS, OPS, Op, Trait
from interpreter.engine.machine.state.codes import Status
from interpreter.engine.machine.state.layout import STOP, Cell, Frame, Routine
from interpreter.game.game import ruleset_of
from tests.safety import programs
from tests.safety.harness import Strict, plain_machine, transcript, trials

# These leave the stack higher for another reason than a new group.
MOVES_THE_STACK = {Op.OFFER, Op.SHUFFLE, Op.KEEP, Op.RESTORE, Op.RELEASE}


class Watcher:
    def __init__(self, monkeypatch):
        self.program, self.ran, self.allocated = None, set(), set()
        for number, handler in dict(HANDLERS).items():
            monkeypatch.setitem(HANDLERS, number, lambda *given, handler=handler: self.check(handler, *given))

    def check(self, handler, code, cells, log, pc):
        op, words, read = OPS[code[pc]], operands(self.program, pc), set()
        frame, top, after = cells[Cell.FP], cells[Cell.SP], pc + 1 + len(words)
        registers = range(frame + Frame.LOCALS, frame + code[cells[frame + Frame.ROUTINE] + Routine.SIZE])
        before = {at: cells[at] for at in registers if cells[frame + Frame.ROUTINE]}
        following = handler(Strict(code, read), cells, log, pc)
        self.ran.add(op)
        if following == STOP:
            waits = cells[Cell.STATUS] in (Status.CHOOSING, Status.OVER, Status.NEEDS_PIECES)
            assert not waits or Trait.MAY_GROW in op.traits, op
        elif Trait.LEAVES not in op.traits:
            assert following in {after, *(word for form, word in words if form == "j")}, op
            assert after not in read or after not in self.program.image.spans, op
            written = {at - frame for at, old in before.items() if cells[at] != old}
            named = {
                word + i for form, word in words if form == "r" for i in range(3 + code[pc + 7] if op is Op.ASK else 1)
            }
            assert written <= named, op
            self.allocated |= {op} if cells[Cell.SP] > top and op not in MOVES_THE_STACK else set()
        return following

    def play(self, seed, text=""):
        text, variants = (text, []) if text else (programs.program(random.Random(seed)), ["spicy"] * (seed % 2))
        game = loads(text, limits=Limits(2000, 20, 60), variants=variants)
        self.program = ruleset_of(game).program
        with plain_machine(), suppress(RuleFailure):
            transcript(game, seed, resamples=False)  # which would run the same instructions hundreds of times
            trials(game)


def test_every_instruction_has_a_handler():
    assert set(HANDLERS) == set(Op)


@pytest.mark.thorough
def test_each_instruction_does_what_the_table_says(monkeypatch):
    watcher, allocating = Watcher(monkeypatch), {op for op in Op if Trait.ALLOCATES in op.traits}
    watcher.play(1, programs.RARE)
    for seed in range(300):
        watcher.play(seed)
        if watcher.ran == set(Op) and watcher.allocated >= allocating:
            break
    assert watcher.ran == set(Op)
    assert watcher.allocated == allocating


@pytest.mark.parametrize("wrong", ["rvn", "vv"])
def test_a_wrong_row_is_caught(monkeypatch, wrong):
    monkeypatch.setattr(Op.LOAD, "operands", wrong)
    with pytest.raises(AssertionError, match="LOAD"):
        Watcher(monkeypatch).play(0)
