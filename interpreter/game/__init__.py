"""Games and states, and the only door to the engine: other packages take even these few names from here."""

from interpreter.engine.compiler.coverage_sites import Site, Sort
from interpreter.engine.machine.bots.fuzz_policies import FuzzPolicy
from interpreter.engine.machine.layout import CHANCE
from interpreter.engine.machine.runtime import RUNTIME

__all__ = ["CHANCE", "RUNTIME", "FuzzPolicy", "Site", "Sort"]
