"""Fills a folder, and replaces or removes only what an earlier run of the same job left there unchanged."""

import hashlib
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from interpreter.diagnostics import UsageError
from interpreter.support.files import is_same_file, write_atomically


def fill(folder: Path, job: str, files: Iterable[tuple[str, bytes]], read: Sequence[Path]) -> None:
    """The folder is touched only once all the files are made. Those in `read` are never changed."""
    try:
        with tempfile.TemporaryDirectory() as drafts:
            made: dict[str, str] = {}
            for name, data in files:
                (Path(drafts) / name).write_bytes(data)
                made[name] = _checksum(Path(drafts) / name)
            _replace(folder, folder / f".{job}.written", Path(drafts), made, read)
    except OSError as error:
        raise UsageError(f'"{error.filename or folder}" cannot be written: {error.strerror}') from None


def _replace(folder: Path, record: Path, drafts: Path, made: dict[str, str], read: Sequence[Path]) -> None:
    if record.is_symlink():
        raise _in_the_way(record)
    before = set(record.read_text("ascii", "replace").split()) if record.exists() else set()
    after = set(made.values())
    there = [path for path in sorted(folder.iterdir()) if path != record] if folder.exists() else []
    names = {checksum.partition(":")[0] for checksum in before | after}
    sums = {path: _checksum(path) for path in there if _name_sum(path) in names and _is_plain(path)}
    current = {path.name for path, checksum in sums.items() if checksum in after}
    outdated = [path for path, checksum in sums.items() if checksum in before - after]
    ours = {path for path in outdated if not any(is_same_file(path, other) for other in read)}
    changing = [folder / name for name in made if name not in current]
    for path in changing:
        if (path.exists() or path.is_symlink()) and path not in ours:
            raise _in_the_way(path)
    folder.mkdir(parents=True, exist_ok=True)
    # If the run is cut short, the next one knows the files of both.
    write_atomically(record, "\n".join(sorted(before | after)).encode("ascii", "replace"))
    for path in changing:
        write_atomically(path, (drafts / path.name).read_bytes())
    for path in ours.difference(changing):
        path.unlink()
    write_atomically(record, "\n".join(sorted(after)).encode())


def _is_plain(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def _name_sum(path: Path) -> str:
    return hashlib.sha256(path.name.encode(errors="replace")).hexdigest()[:16]


def _checksum(path: Path) -> str:
    """Of its name and of its bytes, so that a copy under another name is the user's own."""
    with path.open("rb") as file:
        return f"{_name_sum(path)}:{hashlib.file_digest(file, 'sha256').hexdigest()}"


def _in_the_way(path: Path) -> UsageError:
    return UsageError(
        f'"{path}" will not be written over, since it is not as this command left it, or the game reads it;'
        " move it away, or name another folder with --output"
    )
