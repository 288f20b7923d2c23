"""Games and states, and the only door to the engine: other packages take even these few names from here."""

from interpreter.engine.bots.fuzz_policies import FuzzPolicy
from interpreter.engine.compiler.layout.coverage_sites import Site, Sort
from interpreter.engine.machine.state.layout import CHANCE

__all__ = ["CHANCE", "FuzzPolicy", "Site", "Sort"]
