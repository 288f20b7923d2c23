"""Gathers the Python that the site ships, and builds the game machine as WebAssembly. It needs only Python and pip."""

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from types import ModuleType

HERE = Path(__file__).resolve().parent
ROOT, STAGE = HERE.parents[2], HERE.parent / ".stage"
FOR_PYODIDE = (
    "--no-deps", "--only-binary=:all:", "--ignore-requires-python", "--python-version=3.14",
    "--platform=pyemscripten_2026_0_wasm32",
)  # fmt: skip
MARKUPSAFE = "markupsafe==3.0.3"  # it has no such wheel, and works without its compiled part


def installed(*wanted: str) -> Path:
    """A folder with them in it, which is kept for the next build."""
    folder = STAGE / "pip" / hashlib.sha256(repr((wanted, sys.version)).encode()).hexdigest()[:12]
    if not folder.exists():
        shutil.rmtree(partial := folder.with_suffix(".part"), ignore_errors=True)
        pip = sys.executable, "-m", "pip", "--disable-pip-version-check", "install", "--quiet", "--no-compile"
        subprocess.run([*pip, "--target", partial, *wanted], check=True)
        partial.rename(folder)
    return folder


def listed(name: str) -> list[str]:
    return [line for line in (HERE / name).read_text().splitlines() if not line.startswith("#")]


def machine() -> Path:
    if importlib.util.find_spec("ziglang") is None:
        tools = installed(*tomllib.loads((ROOT / "pyproject.toml").read_text())["build-system"]["requires"])
        sys.path.append(str(tools))
        os.environ["PYTHONPATH"] = str(tools)  # for Zig, which is run as a module
    # The package's own __init__ would import what may not be installed.
    package = sys.modules["interpreter"] = ModuleType("interpreter")
    package.__path__ = [str(ROOT / "interpreter")]
    from interpreter.engine.native import building, libraries

    building.build([libraries.WEB])
    return libraries.WEB.path


def main() -> None:
    play, design = STAGE / "play", STAGE / "design"
    for folder in (play, design):
        shutil.rmtree(folder, ignore_errors=True)
    unused = "bin", "tests", "f2py", "include", "*.pyi", "*.a", "*.c", "*_tests.*", "_simd.*", "__pycache__", "built"
    for source, target in [
        (installed(*FOR_PYODIDE, *listed("play.txt")), play),
        (installed(*FOR_PYODIDE, *listed("design.txt")), design),
        (ROOT / "interpreter", play / "interpreter"),
        (ROOT / "grammars", play / "interpreter" / "grammars"),
        (ROOT / "rulesets", play / "interpreter" / "rulesets"),
    ]:
        shutil.copytree(source, target, ignore=shutil.ignore_patterns(*unused))
    compiled = shutil.ignore_patterns("*.so", "*.pyd", "*.c", "*.pyi")
    shutil.copytree(installed("--no-deps", MARKUPSAFE), design, ignore=compiled, dirs_exist_ok=True)
    shutil.copy(machine(), STAGE / "machine.wasm")


if __name__ == "__main__":
    main()
