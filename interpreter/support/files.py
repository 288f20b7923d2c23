"""Reads and writes the files of users, with care."""

import itertools
import os
import shutil
import tempfile
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from interpreter.diagnostics import UsageError


def read_up_to(path: Path, most: int) -> bytes:
    """With one byte more if the file is longer, so that the caller can tell."""
    with path.open("rb") as file:
        return file.read(most + 1)


def as_written(name: str) -> str:
    """A file's name as text. In an ASCII locale, Python gives each byte of an accented letter as half a character."""
    with suppress(UnicodeError):
        return name.encode(errors="surrogateescape").decode()
    return name


def as_on_disk(name: str) -> str:
    """A written name as this computer takes it: in UTF-8, if the locale has no way to spell it."""
    name = as_written(name)
    try:
        return os.fsdecode(os.fsencode(name))
    except UnicodeError:
        return os.fsdecode(name.encode(errors="backslashreplace"))


def is_same_file(first: Path, second: Path) -> bool:
    """Whatever links lead to them, and in a folder that ignores capitals too. They need not be there yet."""
    first, second = Path(os.path.realpath(first)), Path(os.path.realpath(second))
    with suppress(OSError):
        if first.exists() or second.exists():
            return first.samefile(second)
        if first.parent.samefile(second.parent) and _folded(first.name) == _folded(second.name):
            return first.name == second.name or _ignores_case(first.parent)
    return first == second


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _ignores_case(folder: Path) -> bool:
    with tempfile.NamedTemporaryFile(prefix=".probe", dir=folder) as probe:
        return (folder / Path(probe.name).name.upper()).exists()


def may_replace(path: Path, is_own: Callable[[bytes], bool]) -> bool:
    """Whether writing there loses nothing but an earlier output, which `is_own` tells by its contents."""
    try:
        data = path.read_bytes() if path.is_file() else b""
    except OSError:
        return False
    return not data or is_own(data)


def refuse_to_replace(path: Path, is_own: Callable[[bytes], bool], flag: str) -> None:
    if not may_replace(path, is_own):
        raise UsageError(
            f'"{path}" will not be written over, since it is not an unchanged output of the same kind;'
            f" move it away, or name another file with {flag}"
        )


def free_name(path: Path) -> Path:
    """That one, or else the first like it that nothing has."""
    others = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(each for each in itertools.chain([path], others) if not os.path.lexists(each))


def write_new(files: Mapping[Path, bytes]) -> None:
    """Writes all of them, or leaves nothing behind. No file is overwritten."""
    with ExitStack() as undo:
        for path, data in files.items():
            try:
                for folder in reversed(path.parents):
                    if not folder.is_dir():
                        folder.mkdir()
                        undo.callback(folder.rmdir)
                with path.open("xb") as file:
                    undo.callback(path.unlink)
                    file.write(data)
            except OSError as error:
                raise UsageError(f'"{path}" cannot be written: {error.strerror}') from None
        undo.pop_all()


def write_atomically(path: Path, data: bytes) -> None:
    """A crash or a full disk leaves the old file as it was."""
    try:
        if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
            path.write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise UsageError(f'"{path}" cannot be written: {error.strerror}') from None


def _replace(path: Path, data: bytes) -> None:
    draft = path.with_name(f".{os.urandom(8).hex()}.part")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(path, draft)
        os.replace(draft, path)
    finally:
        with suppress(OSError):
            draft.unlink()
