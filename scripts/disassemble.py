"""Prints the bytecode of a rule file. Run as: python scripts/disassemble.py FILE [VARIANT…]"""

import sys

import interpreter
from interpreter.engine.compiler.disassembler import disassemble
from interpreter.game.game import ruleset_of

if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    ruleset = ruleset_of(interpreter.load(sys.argv[1], variants=sys.argv[2:]))
    ruleset.compile_play()
    print("\n".join(disassemble(ruleset.program)))
