"""Builds the game machine and the parser whenever the package is built or installed from its source."""

import shutil
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packaging.tags import mac_platforms, sys_tags


class MachineHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # The package's own __init__ would import what is not installed yet.
        package = sys.modules["interpreter"] = ModuleType("interpreter")
        package.__path__ = [str(Path(self.root, "interpreter"))]
        from interpreter.engine.native import building, libraries
        from interpreter.language.syntax import grammar

        wanted = libraries.for_this_computer()
        # A 32-bit Python on 64-bit Linux gives the system's processor as its own.
        if sys.maxsize < 2**32 or wanted[0].processor not in ("x86_64", "aarch64"):
            sys.exit("run-ruleset needs a 64-bit Python, on an Intel, AMD or Arm processor (Apple silicon is one).")
        building.build(wanted)
        shutil.rmtree(grammar.BUILT, ignore_errors=True)
        grammar.BUILT.mkdir()
        grammar.built_in(grammar.BUILT)
        if version != "editable":
            built = [*(each.path for each in wanted), *grammar.BUILT.iterdir()]
            build_data["artifacts"] += [each.relative_to(self.root).as_posix() for each in built]
            platform = next(sys_tags()).platform
            if wanted[0].system == "macos":  # that tag would shut out every Mac older than this one
                platform = next(mac_platforms((libraries.OLDEST_MACOS, 0)))
            build_data["pure_python"], build_data["tag"] = False, f"py3-none-{platform}"
