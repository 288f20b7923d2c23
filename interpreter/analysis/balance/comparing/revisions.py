"""A game as it was at a git revision, with the files that it read then. The user's own are left as they are."""

import os
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

import attrs
import filelock

from interpreter.analysis.balance.comparing.git import Repository
from interpreter.diagnostics import RulesError, UsageError
from interpreter.game.game import Game
from interpreter.game.ruleset import deep_recursion
from interpreter.language.checker.pipeline import check
from interpreter.language.model.declarations import Deck, DeckList, Option, Settings
from interpreter.language.project.loader import Source, read_source
from interpreter.language.project.paths import resolved
from interpreter.limits import Limits
from interpreter.support import folders
from interpreter.support.files import read_up_to

_LFS_POINTER = b"version https://git-lfs.github.com/spec/"


class Revision:
    """It is checked out into the cache, where the replays of its games can find it later."""

    def __init__(self, file: Path, name: str) -> None:
        self._file, self._name = resolved(file), name
        self._repository = Repository(self._file.parent)
        if not (commit := self._repository.commit(name)):
            raise UsageError(f'there is no git revision called "{name}"; "git log --oneline" lists them')
        self._commit, self._absent = commit, dict[Path, str]()
        self._copy = resolved((folders.cache("revisions") or Path(tempfile.mkdtemp())) / commit[:12])
        self.current_files: list[Path] = []  # those that the commit does not hold, and that were read as they are now

    def load(self, settings: Settings, limits: Limits, allow: Sequence[Path]) -> Game:
        """`allow` are folders of the copy."""
        main = self.place_of(self._file)
        with filelock.FileLock(f"{self._copy}.lock"):
            shutil.rmtree(self._copy, ignore_errors=True)  # git's filters may have changed since an earlier run
            try:
                self._absent = self._repository.check_out(self._commit, self._copy)
                if self._use(main):
                    source = read_source(main, allow=allow)
                    for path in source.paths:
                        self._use(path)
                    return Game(source, self._with_old_lists(source, settings), limits)
            except UsageError as error:
                raise UsageError(f'at revision "{self._name}", {error}') from None
        raise UsageError(f'revision "{self._name}" has no file called "{main.relative_to(self._copy)}"')

    def _with_old_lists(self, source: Source, settings: Settings) -> Settings:
        """With each deck list that an option names as it was then, but still under the name that was typed."""
        if not settings.options:
            return settings
        with deep_recursion():
            model = check(source, attrs.evolve(settings, options={})).model
        typed: dict[str, list[str]] = {}
        for option in model.every(Option):
            if option.type.form == "deck" and (text := settings.options.get(option.name)):
                is_several = option.per_player and "," in text and not self._list_file(text)
                typed[option.name] = [each.strip() for each in (text.split(",") if is_several else [text])]
        names = {name for names in typed.values() for name in names if not isinstance(model.names.get(name), Deck)}
        files = {name: str(file) for name in sorted(names) if (file := self._list_file(name))}
        if not files:
            return settings

        def with_values(values: dict[str, str] | dict[str, DeckList]) -> Settings:
            lists = {option: [values.get(name, name) for name in names] for option, names in typed.items()}
            options = {option: each if each[1:] else each[0] for option, each in lists.items()}
            return attrs.evolve(settings, options={**settings.options, **options})

        with deep_recursion():
            checker = check(source, with_values(files))
        if checker.has_errors():
            raise RulesError(checker.diagnostics)
        read = {deck.name: DeckList.of(deck) for deck in checker.model.deck_lists()}
        return with_values({name: attrs.evolve(read[file], name=name) for name, file in files.items()})

    def _list_file(self, name: str) -> Path | None:
        """It is looked for as `--set` looks: from the current folder, and then beside the rules."""
        for path in (Path(name).absolute(), self._file.parent / name) if name.isprintable() else ():
            # If it is a link, it may have led elsewhere then.
            copies = (self.place_of(real) for real in (resolved(path.parent) / path.name, resolved(path)))
            if found := next(filter(self._use, [*copies, path]), None):
                return found
        return None

    def place_of(self, real: Path) -> Path:
        """Where the copy of a file or folder is. One outside the repository stays where it is."""
        top = self._repository.top
        return self._copy / real.relative_to(top) if real.is_relative_to(top) else real

    def _use(self, path: Path) -> bool:
        """Whether there is such a file. It is noted if it is today's, and refused if git could not give it."""
        path = resolved(path)
        for folder, why in self._absent.items():
            if path.is_relative_to(folder):
                raise UsageError(why)
        if not os.path.isfile(path):
            return False
        if read_up_to(path, len(_LFS_POINTER)).startswith(_LFS_POINTER):
            raise UsageError(f'"{path.name}" is kept in Git LFS; install that, and run "git lfs install"')
        if not any(map(path.is_relative_to, (self._copy, folders.shipped("rulesets"), *self.current_files))):
            self.current_files.append(path)
        return True
