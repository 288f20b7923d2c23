"""Builds the game machine whenever the package is built or installed from its source."""

import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packaging.tags import sys_tags


class MachineHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # The package's own __init__ would import what is not installed yet.
        package = sys.modules["interpreter"] = ModuleType("interpreter")
        package.__path__ = [str(Path(self.root, "interpreter"))]
        from interpreter.engine.native import building, libraries

        wanted = libraries.for_this_computer()
        building.build(wanted)
        if version != "editable":
            build_data["artifacts"] += [each.path.relative_to(self.root).as_posix() for each in wanted]
            build_data["pure_python"], build_data["tag"] = False, f"py3-none-{next(sys_tags()).platform}"
