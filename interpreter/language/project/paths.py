"""Where a rule file or a sheet is, and whether a rule file may read it."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from interpreter.diagnostics import Span, UsageError, did_you_mean, printable
from interpreter.language.syntax.lexer import LineError
from interpreter.support import folders
from interpreter.support.files import as_on_disk

RULES_SUFFIX = ".rules"


class Place(NamedTuple):
    shown: Path  # as the user would name it
    real: Path  # with links followed


def find_rules(name: str | os.PathLike[str]) -> Path:
    """The file at this path; or, for a bare name, the ruleset of that name, here or among those that ship."""
    path, shipped = Path(name), folders.shipped("rulesets")
    candidates = [path, Path(f"{path}{RULES_SUFFIX}")]
    if os.fspath(name) == path.name:
        candidates += [shipped / candidate for candidate in candidates]
    for candidate in candidates:
        if os.path.isfile(candidate):
            if not os.access(candidate, os.R_OK):
                raise UsageError(printable(f'"{candidate}" cannot be read: you do not have permission'))
            return candidate
    if os.path.isdir(path):
        inside = files_in(path, [RULES_SUFFIX])
        problem = f'"{path}" is a folder, not a rule file'
        hint = f'did you mean "{path / inside[0]}"?' if inside else ""
    elif os.path.exists(path):
        problem, hint = f'"{path}" is not an ordinary file', ""
    else:
        problem = f'there is no rule file called "{path}"'
        known = [Path(file).stem for folder in (shipped, path.parent) for file in files_in(folder, [RULES_SUFFIX])]
        hint = did_you_mean(path.stem, known) or '"run-ruleset list" shows the rulesets that come with the program'
    raise UsageError(printable(f"{problem}; {hint}" if hint else problem))


def resolved(path: Path) -> Path:
    return Path(os.path.realpath(path))


class Finder:
    """Finds the files that rule files name, within the folders that they may read."""

    def __init__(self, main: Path, allow: Sequence[Path], unsaved: Collection[Path]) -> None:
        self._shipped = folders.shipped("rulesets")
        self._roots = [resolved(folder) for folder in (main.parent, self._shipped, *allow)]
        self._unsaved = unsaved
        self.tried: dict[Path, None] = {resolved(main): None}

    def find(self, written: str, span: Span, beside: Path, suffixes: Collection[str]) -> Place:
        """Looks beside the file that names it, then among the shipped rulesets. Raises LineError."""
        relative = Path(as_on_disk(written).replace("\\", "/"))
        if not written.isprintable() or relative.suffix.lower() not in suffixes:
            message = f'"{written}" is not a {"rule file" if RULES_SUFFIX in suffixes else "sheet or a deck list"}'
            raise LineError(span, "wrong-file-type", message, f"its name must end in {' or '.join(sorted(suffixes))}")
        near = beside.parent / relative
        # Whether a file is there is itself something that a stranger's rules may not learn.
        if not self._allowed(resolved(near)):
            message = f'"{written}" is outside the folder of the rule file'
            hint = "move it into that folder, or if you trust these rules, add --allow and the folder it is in"
            raise LineError(span, "file-not-allowed", message, hint)
        for shown in (near, self._shipped / relative):
            real = resolved(shown)
            # A file may take in the shipped ruleset whose name it shares.
            if not self._allowed(real) or (real == resolved(beside) and self._also_ships(relative, real)):
                continue
            exists = real in self._unsaved or os.path.exists(real)
            if exists or shown is near:
                self.tried[real] = None
            if not exists:
                continue
            if real.suffix.lower() not in suffixes or not (real in self._unsaved or os.path.isfile(real)):
                raise LineError(span, "wrong-file-type", f'"{written}" is not an ordinary file of that type')
            return Place(shown, real)
        known = [file for folder in (near.parent, self._shipped) for file in files_in(folder, suffixes)]
        hint = did_you_mean(relative.name, known) or f"it was looked for beside {beside.name}"
        raise LineError(span, "missing-file", f'there is no file called "{written}"', hint)

    def _allowed(self, real: Path) -> bool:
        return any(real.is_relative_to(root) for root in self._roots)

    def _also_ships(self, relative: Path, real: Path) -> bool:
        shipped = resolved(self._shipped / relative)
        return shipped != real and os.path.isfile(shipped)


def files_in(folder: Path, suffixes: Collection[str]) -> list[str]:
    try:
        return sorted(name for name in os.listdir(folder) if Path(name).suffix.lower() in suffixes)
    except (OSError, ValueError):
        return []
