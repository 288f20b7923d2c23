"""Compiles the machine's C with Zig, which comes as a Python package and can build for any system."""

import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from interpreter.engine.native import source
from interpreter.engine.native.libraries import DIGEST, FOLDER, OLDEST_MACOS, Library, digest

_FLAGS = (
    "-O2 -g0 -fomit-frame-pointer -Werror=return-type -fvisibility=hidden",
    "-ffreestanding -nostdlib -fno-stack-protector -fno-math-errno",
    "-ffp-contract=off",  # so that all computers agree
)
_FLAVOURS = {"basic": "", "wide": "-mcpu=x86_64_v3", "checked": "-DCHECKED -O1"}
_SYSTEMS = {
    "linux": "-shared -fPIC -Wl,-z,defs",
    "macos": "-shared -fPIC",
    "windows": "-shared",  # a frame of 4 KB or more fails to link, since Windows needs a library's help to grow it
    "freestanding": "-msimd128 -mbulk-memory -Wl,--no-entry -Wl,--import-memory "
    "-Wl,--export=__heap_base -Wl,--export=__stack_pointer",
}


class BuildError(Exception):
    pass


def build(libraries: Sequence[Library]) -> None:
    """Those that are missing. It deletes any that were built from other sources. Raises OutsideSubset too."""
    text, missing = source.machine(), [each for each in libraries if not each.path.exists()]
    if digest() != DIGEST:
        raise BuildError("the game machine's source was edited while this ran; run it again")
    FOLDER.mkdir(exist_ok=True)
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda each: compile_c(text, each, each.path), missing))
    for stale in FOLDER.iterdir():
        if stale.is_file() and DIGEST not in stale.name:
            stale.unlink(missing_ok=True)


def compile_c(text: str, library: Library, output: Path) -> None:
    """The output appears whole, or not at all."""
    with tempfile.TemporaryDirectory(dir=output.parent) as scratch:
        written, built = Path(scratch, "machine.c"), Path(scratch, output.name)
        written.write_text(text, "utf-8")
        target = f"{library.processor}-{library.system}" + (f".{OLDEST_MACOS}.0" if library.system == "macos" else "")
        flags = " ".join(["-target", target, *_FLAGS, _FLAVOURS[library.flavour], _SYSTEMS[library.system]])
        command = [sys.executable, "-m", "ziglang", "cc", *flags.split(), f"-I{Path(__file__).with_name('c')}"]
        done = subprocess.run([*command, written, "-o", built], capture_output=True, text=True, errors="replace")
        if done.returncode != 0:
            raise BuildError(f"the game machine does not compile for {target}:\n{done.stderr}")
        built.replace(output)
