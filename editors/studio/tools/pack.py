"""Runs in Pyodide as the site is built. It compiles all the Python, and parts what a table needs from the rest.

A shared game carries the first part, so that is kept small.
"""

import hashlib
import importlib
import importlib.util
import marshal
import re
import sys
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

STAGE = Path("/stage")
NOT_FOR_PLAYING = re.compile(
    r"numpy/(random|fft|polynomial|testing)/|[^/]*dist-info/(?!licenses|LICEN)|"
    r"interpreter/(analysis|cli|lsp|adapters|testing|tabletop/web/page)/"
)
ALSO_FOR_PLAYING = {"_strptime", "_colorize", "calendar", "locale", "traceback", "gzip", "_py_warnings", "_pylong"}
UNCHECKED = (1).to_bytes(4, "little") + bytes(8)  # a header that says not to look for the source
SOURCES = "interpreter/limits.py", "interpreter/build.py"  # the package names its caches by its sources


def compiled(files: Mapping[str, bytes], keeps_help: bool) -> dict[str, bytes]:
    found = {path: data for path, data in files.items() if not path.endswith(".py") or path in SOURCES}
    for path in files.keys() - found.keys():
        code = compile(files[path], path, "exec", optimize=0 if keeps_help or path.startswith("interpreter/") else 2)
        found[f"{path}c"] = importlib.util.MAGIC_NUMBER + UNCHECKED + marshal.dumps(code)
    return found


def pack(name: str, files: Mapping[str, bytes]) -> None:
    with zipfile.ZipFile(STAGE / name, "w") as archive:
        for path in sorted(files):
            archive.writestr(zipfile.ZipInfo(path), files[path])


def files_in(folder: Path) -> dict[str, bytes]:
    return {x.relative_to(folder).as_posix(): x.read_bytes() for x in sorted(folder.rglob("*")) if x.is_file()}


def parser_tables(module: bytes) -> dict[str, bytes]:
    """They are named by their module's file, which will be the compiled one."""
    from interpreter.language.syntax import grammar

    (STAGE / "grammar.pyc").write_bytes(module)
    grammar.__file__ = str(STAGE / "grammar.pyc")
    grammar.BUILT.mkdir()
    grammar.built_in(grammar.BUILT)
    return {x.relative_to(STAGE / "play").as_posix(): x.read_bytes() for x in grammar.BUILT.iterdir()}


def main() -> None:
    sys.dont_write_bytecode = True
    sys.path.append(str(STAGE / "play"))
    play = files_in(STAGE / "play")
    for path in (x for x in play if re.fullmatch(r"interpreter/.*[^_]\.py", x) and not NOT_FOR_PLAYING.match(x)):
        with suppress(ModuleNotFoundError):  # it needs what no table has
            importlib.import_module(path.removesuffix(".py").replace("/", "."))
    needed = {name.split(".")[0] for name in sys.modules} | ALSO_FOR_PLAYING
    with zipfile.ZipFile(next(each for each in sys.path if each.endswith(".zip"))) as archive:
        library = compiled({x: archive.read(x) for x in archive.namelist() if not x.endswith("/")}, False)
    own = b"".join(text for path, text in play.items() if path.startswith("interpreter/"))
    needed |= {name.decode() for name in re.findall(rb"(?m)^ +import (\w+)$", own)}  # inside functions
    play["interpreter/build.py"] = b"# " + hashlib.sha256(b"".join(play.values())).hexdigest().encode()
    play = compiled(play, False)
    play |= parser_tables(play["interpreter/language/syntax/grammar.pyc"])
    design = compiled(files_in(STAGE / "design"), True)
    design |= {path: play.pop(path) for path in list(play) if NOT_FOR_PLAYING.match(path)}
    design |= {path: library.pop(path) for path in list(library) if re.split("[/.]", path)[0] not in needed}
    for name, files in {"stdlib": library, "play": play, "design": design}.items():
        pack(f"{name}.zip", files)


main()
