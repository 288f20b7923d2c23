"""Reads and writes the files of users, with care."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from interpreter.diagnostics import UsageError


def read_up_to(path: Path, most: int) -> bytes:
    """With one byte more if the file is longer, so that the caller can tell."""
    with path.open("rb") as file:
        return file.read(most + 1)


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
