"""A game as it was at a git revision, with the files that it read then. The user's own are left as they are."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

import attrs

from interpreter.analysis.balance.comparing.git import Commit, GitError
from interpreter.diagnostics import RulesError, UsageError
from interpreter.game.game import Game
from interpreter.game.ruleset import deep_recursion
from interpreter.language.checker.pipeline import check
from interpreter.language.model.declarations import Deck, DeckList, Option, Settings
from interpreter.language.project.loader import Source, read_source
from interpreter.language.project.paths import resolved
from interpreter.limits import Limits
from interpreter.support import folders
from interpreter.support.files import write_atomically


class Revision:
    """Copies files out of one commit as they are asked for, into the cache, where replays can find them later."""

    def __init__(self, file: Path, name: str) -> None:
        self._file, self._name = resolved(file), name
        self._commit = Commit.named(name, self._file)
        self._copy = resolved((folders.cache("revisions") or Path(tempfile.mkdtemp())) / self._commit.id[:12])
        self._fetched: dict[Path, bool] = {}
        self.current_files: list[Path] = []  # those that the commit does not hold, and that were read as they are now

    def load(self, settings: Settings, limits: Limits, allow: Sequence[Path]) -> Game:
        main = self._place_of(self._file)
        try:
            is_there = self._fetch(main)
            if is_there:
                source = self._source(main, [self._place_of(resolved(folder)) for folder in allow])
                return Game(source, self._with_old_lists(source, settings), limits)
        except UsageError as error:
            raise UsageError(f'at revision "{self._name}", {error}') from None
        raise UsageError(f'revision "{self._name}" has no file called "{main.relative_to(self._copy)}"')

    def _source(self, main: Path, allow: Sequence[Path]) -> Source:
        """Each file that is fetched may name more."""
        source = read_source(main, allow=allow)
        while wanted := [path for path in source.paths if path not in self._fetched]:
            for path in wanted:
                if not self._fetch(path) and path.is_file() and not path.is_relative_to(folders.shipped("rulesets")):
                    self.current_files.append(path)
            source = read_source(main, allow=allow)
        return source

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
            for copy in map(self._place_of, (resolved(path.parent) / path.name, resolved(path))):
                if self._fetch(copy):
                    return copy
            if os.path.isfile(path):
                self.current_files += [path] * (path not in self.current_files)
                return path
        return None

    def _place_of(self, real: Path) -> Path:
        """Where the copy of a file or folder is. One outside the repository stays where it is."""
        return self._copy / real.relative_to(self._commit.top) if real.is_relative_to(self._commit.top) else real

    def _fetch(self, copy: Path) -> bool:
        """Whether the commit holds it. A copy from an earlier run is not trusted, since git's filters may differ."""
        if copy not in self._fetched:
            try:
                is_inside = copy.is_relative_to(self._copy)
                data = self._commit.read(copy.relative_to(self._copy).as_posix()) if is_inside else None
            except GitError as error:
                raise UsageError(f'git could not give "{copy.name}": {error}') from None
            if data is not None:
                copy.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(copy, data)
            self._fetched[copy] = data is not None
        return self._fetched[copy]
