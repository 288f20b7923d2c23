"""Reads files out of a git commit as a checkout would write them. The repository is left as it is."""

from __future__ import annotations

import os
import posixpath
import subprocess
import tempfile
from pathlib import Path

import attrs

from interpreter import limits
from interpreter.diagnostics import UsageError
from interpreter.language.project.paths import resolved
from interpreter.support.files import read_up_to

_LINK, _SUBMODULE, _FOLDER = "120000", "160000", "040000"
_MOST_LINKS = 40
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_WHOLE_INDEX = ("-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "core.fsmonitor=")


class GitError(UsageError):
    """In git's own words."""


@attrs.frozen
class Commit:
    top: Path
    id: str
    environment: dict[str, str]

    @classmethod
    def named(cls, name: str, file: Path) -> Commit:
        """A revision of the repository that holds this file."""
        top, environment = _repository(file, name)
        try:
            found = _git(top, environment, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
        except GitError:
            raise UsageError(f'there is no git revision called "{name}"; "git log --oneline" lists them') from None
        return cls(top, found.strip(), environment)

    def read(self, path: str, links: int = 0) -> bytes | None:
        """The file at this path from the top, through links and submodules. None if there was none."""
        parts = path.split("/")
        for depth in range(1, len(parts) + 1) if parts[0] not in ("", ".", "..") and links < _MOST_LINKS else ():
            here, rest = "/".join(parts[:depth]), parts[depth:]
            listing = self._git("--literal-pathspecs", "ls-tree", "--long", "-z", self.id, "--", here)
            if not listing:
                break
            mode, _, entry, size = listing.partition("\t")[0].split()
            if mode == _LINK:
                target = posixpath.join(posixpath.dirname(here), self._git("cat-file", "blob", entry), *rest)
                return self.read(posixpath.normpath(target), links + 1)
            if mode == _SUBMODULE:
                return self._submodule(here, entry).read("/".join(rest), links)
            if mode != _FOLDER and not rest:
                return self._contents(path, int(size))
        return None

    def _submodule(self, path: str, commit: str) -> Commit:
        folder, environment = self.top / path, _own_environment()
        if (folder / ".git").exists():
            if "missing" not in _git(folder, environment, "cat-file", "--batch-check", given=f"{commit}\n"):
                return Commit(folder, commit, environment)
            raise UsageError(f'the submodule "{path}" lacks its commit {commit[:12]}; run "git fetch" in that folder')
        raise UsageError(f'the submodule "{path}" is not checked out; try "git submodule update --init"')

    def _contents(self, path: str, size: int) -> bytes:
        if size <= limits.SHEET_BYTES:
            with tempfile.TemporaryDirectory() as folder:
                data = read_up_to(self._check_out(path, Path(folder)), limits.SHEET_BYTES)
            if data.startswith(_LFS_POINTER):
                raise UsageError(f'"{path}" is kept in Git LFS; install that, and run "git lfs install"')
            if len(data) <= limits.SHEET_BYTES:
                return data
        raise UsageError(f'"{path}" is over {limits.SHEET_BYTES:,} bytes')

    def _check_out(self, path: str, folder: Path) -> Path:
        """Through an index of its own, with the filters that the commit's .gitattributes name."""
        environment, out = self.environment | {"GIT_INDEX_FILE": str(folder / "index")}, folder / "out"

        def git(*arguments: str) -> str:
            return _git(self.top, environment, *_WHOLE_INDEX, *arguments)

        out.mkdir()
        git("read-tree", self.id)
        # Git prefers today's .gitattributes. They are hidden only if they differ, as a filter may be a script there.
        if git("check-attr", "--all", "--", path) != git("check-attr", "--all", "--cached", "--", path):
            environment |= {"GIT_DIR": git("rev-parse", "--absolute-git-dir").strip("\n"), "GIT_WORK_TREE": str(out)}
        git("checkout-index", f"--prefix={out.as_posix()}/", "--", path)
        return out / path

    def _git(self, *arguments: str) -> str:
        return _git(self.top, self.environment, *arguments)


def _repository(file: Path, revision: str) -> tuple[Path, dict[str, str]]:
    """Its top folder, and the environment in which git finds it."""
    environment = _own_environment()
    try:
        top = _git(file.parent, environment, "rev-parse", "--show-toplevel")
        return resolved(Path(top.removesuffix("\n"))), environment
    except GitError as error:
        if "not a git repository (or any" not in str(error):
            raise UsageError(f'git will not read the repository that holds "{file.name}": {error}') from None
    # A repository that is kept apart from its files is found only by these two.
    apart = {name: resolved(Path(os.environ[name])) for name in ("GIT_DIR", "GIT_WORK_TREE") if os.environ.get(name)}
    if len(apart) == 2 and file.is_relative_to(apart["GIT_WORK_TREE"]):
        return apart["GIT_WORK_TREE"], environment | {name: str(path) for name, path in apart.items()}
    raise UsageError(f'"{file.name}" is not in a git repository, so it has no revision "{revision}"')


def _own_environment() -> dict[str, str]:
    """Without what ties git to some other repository, as in a hook; and with its messages in English."""
    tying = _git(None, dict(os.environ), "rev-parse", "--local-env-vars").split()
    kept = {name: value for name, value in os.environ.items() if name not in tying or name.startswith("GIT_CONFIG_")}
    return kept | {"LANGUAGE": "en"}


def _git(folder: Path | None, environment: dict[str, str], *arguments: str, given: str = "") -> str:
    try:
        done = subprocess.run(
            ["git", *arguments], cwd=folder, env=environment, input=given.encode(), capture_output=True, check=False
        )
    except FileNotFoundError:
        raise UsageError("comparing with a revision needs git, which is not installed") from None
    complaint = done.stderr.decode(errors="replace")
    # When a filter fails, git may only say so, and write the file unfiltered.
    if done.returncode or "error: external filter" in complaint or "error: failed to encode" in complaint:
        raise GitError(complaint.strip().removeprefix("fatal: ").replace("\t", "    "))
    return os.fsdecode(done.stdout)
