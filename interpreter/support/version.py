"""Tells one version of this program from another."""

import functools
import hashlib
from pathlib import Path


@functools.cache
def version() -> str:
    """Two copies of the program with the same sources play the same games."""
    sources = sorted(Path(__file__).parent.parent.rglob("*.py"), key=Path.as_posix)
    return hashlib.sha256(b"".join(source.read_bytes().replace(b"\r", b"") for source in sources)).hexdigest()
