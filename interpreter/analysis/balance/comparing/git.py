"""Has git check a commit out into a folder apart. The repository is left as it is, and none of its hooks is run."""

import functools
import os
import subprocess
import tempfile
from pathlib import Path

from interpreter.diagnostics import UsageError
from interpreter.language.project.paths import RULES_SUFFIX, resolved
from interpreter.language.sheets.sheet_reader import SUFFIXES

_LINK, _SUBMODULE = "120000", "160000"
_APART = "GIT_DIR", "GIT_WORK_TREE"  # they alone find a repository that is kept apart from its files
_SETTINGS = (f"core.hooksPath={os.devnull}", "core.fsmonitor=", "core.splitIndex=false", "core.sparseCheckout=false")


class Repository:
    """The one that holds a folder."""

    def __init__(self, folder: Path) -> None:
        self.top, self._environment = folder, {**os.environ, "LANGUAGE": "en"}
        # In a hook, these tie git to some other repository.
        for name in self._git("rev-parse", "--local-env-vars").split():
            if not name.startswith("GIT_CONFIG_"):
                self._environment.pop(name, None)
        try:
            self.top = resolved(Path(self._git("rev-parse", "--show-toplevel").removesuffix("\n")))
        except UsageError as error:
            if "not a git repository (or any" not in str(error):
                raise
            apart = {name: resolved(Path(os.environ[name])) for name in _APART if os.environ.get(name)}
            if len(apart) < 2 or not folder.is_relative_to(apart["GIT_WORK_TREE"]):
                raise UsageError(f'"{folder}" is not in a git repository') from None
            self.top = apart["GIT_WORK_TREE"]
            self._environment |= {name: str(path) for name, path in apart.items()}

    def commit(self, revision: str) -> str | None:
        try:
            return self._git("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}").strip()
        except UsageError:
            return None

    def check_out(self, commit: str, folder: Path) -> dict[Path, str]:
        """Only the kinds of file that a game can read. Gives the submodules that could not be had, each with why."""
        wanted, absent = [], dict[Path, str]()
        for entry in self._git("ls-tree", "-r", "-z", commit).split("\0")[:-1]:
            about, _, path = entry.partition("\t")
            mode, _, content = about.split()
            if mode == _SUBMODULE:
                absent |= self._check_out_submodule(path, content, folder / path)
            elif mode == _LINK or path.lower().endswith((RULES_SUFFIX, *SUFFIXES)):
                wanted.append(path)
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as scratch:
            git = functools.partial(self._git, given="\0".join(wanted), GIT_INDEX_FILE=f"{scratch}/index")
            git("read-tree", commit)
            # Git prefers today's .gitattributes. They are hidden only if they differ: a filter may be a script there.
            if git("check-attr", "--all", "--stdin", "-z") != git("check-attr", "--all", "--stdin", "-z", "--cached"):
                own = git("rev-parse", "--absolute-git-dir").removesuffix("\n")
                git = functools.partial(git, GIT_DIR=own, GIT_WORK_TREE=str(folder))
            git("checkout-index", "--force", f"--prefix={folder.as_posix()}/", "--stdin", "-z")
        return absent

    def _check_out_submodule(self, path: str, commit: str, folder: Path) -> dict[Path, str]:
        if not (self.top / path / ".git").exists():
            return {folder: f'the submodule "{path}" is not checked out; try "git submodule update --init"'}
        inner = Repository(self.top / path)
        if not inner.commit(commit):
            return {folder: f'the submodule "{path}" lacks its commit {commit[:12]}; run "git fetch" in that folder'}
        return inner.check_out(commit, folder)

    def _git(self, *arguments: str, given: str = "", **more: str) -> str:
        command = ["git", *(word for setting in _SETTINGS for word in ("-c", setting)), *arguments]
        environment = self._environment | more
        try:
            done = subprocess.run(command, cwd=self.top, env=environment, input=os.fsencode(given), capture_output=True)
        except FileNotFoundError:
            raise UsageError("comparing with a revision needs git, which is not installed") from None
        complaint = done.stderr.decode(errors="replace").strip().removeprefix("fatal: ").replace("\t", "    ")
        # When a filter fails, git may only say so, and write the file unfiltered.
        if done.returncode or "error: external filter" in complaint or "error: failed to encode" in complaint:
            raise UsageError(f"git could not check the revision out: {complaint}")
        return os.fsdecode(done.stdout)
