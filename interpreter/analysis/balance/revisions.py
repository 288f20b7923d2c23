"""A rule file as it was at a git revision, with the files that it read then. The user's own are left as they are."""

import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from interpreter import limits
from interpreter.diagnostics import UsageError
from interpreter.language.project.loader import read_source
from interpreter.language.project.paths import resolved
from interpreter.support import folders
from interpreter.support.files import write_atomically


class Revision:
    """Copies files out of one commit as they are asked for, into the cache, where replays can find them later."""

    def __init__(self, file: Path, name: str) -> None:
        self._file, self._name = resolved(file), name
        top = self._git("rev-parse", "--show-toplevel")
        if top is None:
            raise UsageError(f'"{file}" is not in a git repository, so it has no revision "{name}"')
        commit = self._git("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
        if commit is None:
            raise UsageError(f'there is no git revision called "{name}"; "git log --oneline" lists them')
        self._top = resolved(Path(top.decode(errors="surrogateescape").rstrip("\n")))
        self._commit = commit.decode().strip()
        self._copy = resolved((folders.cache("revisions") or Path(tempfile.mkdtemp())) / self._commit[:12])

    def place_of(self, path: Path) -> Path:
        """Where the copy of a file or folder is. One outside the repository stays where it is."""
        real = resolved(path)
        return self._copy / real.relative_to(self._top) if real.is_relative_to(self._top) else real

    def rules(self, allow: Sequence[Path], beside: Iterable[str] = ()) -> Path:
        """The copy of the rule file. `beside` names deck lists that may be next to it."""
        main, asked = self.place_of(self._file), set[Path]()
        wanted = {main, *(resolved(main.parent / name) for name in beside if name.isprintable())}
        while wanted - asked:
            for path in wanted - asked:
                self._fetch(path)
            if not main.is_file():
                raise UsageError(f'revision "{self._name}" has no file called "{self._file.relative_to(self._top)}"')
            asked |= wanted
            wanted = set(read_source(main, allow=allow).paths)
        return main

    def _fetch(self, path: Path) -> None:
        if not path.is_relative_to(self._copy) or path.exists():
            return
        asked = f"{self._commit}:{path.relative_to(self._copy).as_posix()}\n".encode(errors="surrogateescape")
        match (self._git("cat-file", "--batch-check", "--follow-symlinks", given=asked) or b"").split():
            case [_, b"blob", size] if int(size) > limits.SHEET_BYTES:
                raise UsageError(f'at revision "{self._name}", "{path.name}" is over {limits.SHEET_BYTES:,} bytes')
            case [blob, b"blob", _] if (data := self._git("cat-file", "blob", blob.decode())) is not None:
                path.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(path, data)

    def _git(self, *arguments: str, given: bytes = b"") -> bytes | None:
        try:
            done = subprocess.run(["git", *arguments], cwd=self._file.parent, input=given, capture_output=True)
        except FileNotFoundError:
            raise UsageError("comparing with a revision needs git, which is not installed") from None
        return None if done.returncode else done.stdout
