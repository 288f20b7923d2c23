"""Rename. The edited games are checked again, and it goes ahead only if every name still means what it did."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from interpreter.diagnostics import Span
from interpreter.language.model.declarations import Declared, Routine, Row, Strategy, Value, Zone
from interpreter.language.model.nodes import Cue, Local, Menu, statements_in
from interpreter.language.project.paths import resolved
from interpreter.language.sheets.cell_values import key
from interpreter.lsp.analysis import Analysis, Mention
from interpreter.lsp.line_repair import tokens_of
from interpreter.lsp.project import Project
from interpreter.support import folders
from interpreter.support.english import a

_SPECIAL = ("payoff", "standing")


class Refusal(Exception):
    """Its text is for the designer."""


class _Spot(NamedTuple):
    path: Path
    span: Span  # with no file, which two games may spell differently

    def __str__(self) -> str:
        return f"{self.path.name}, {self.span.cell or f'line {self.span.line}'}"


def renamable(project: Project, path: Path, position: types.Position) -> Mention:
    game = project.game_of(path)
    mention = game.at(path, *project.text(path).place(position))
    if mention is None or game.origin(mention) is None:
        _require_no_errors(game)
        raise Refusal("there is no name of the game's own here to rename")
    if isinstance(mention.meaning, Row):
        raise Refusal("a piece cannot be renamed here, since deck lists and answers name it too; search and replace it")
    if isinstance(mention.meaning, Routine) and mention.meaning.name in _SPECIAL:
        raise Refusal(f'"{mention.meaning.name}" is special by its name, so it cannot be renamed')
    return mention


def rename(project: Project, path: Path, position: types.Position, new: str) -> types.WorkspaceEdit:
    mention, new = renamable(project, path, position), unicodedata.normalize("NFC", new.strip())
    if [(token.kind, token.text) for token in tokens_of(new)] != [("NAME", new)]:
        raise Refusal(f'"{new}" is not a name: a name starts with a letter, and has only letters, digits and "_"')
    if new in _SPECIAL and isinstance(mention.meaning, Routine):
        raise Refusal(f'a formula called "{new}" is special, so the game would change')
    old = mention.span.text if isinstance(mention.meaning, Local) else mention.meaning.name
    spots, games = _everywhere(project, _spot(project.game_of(path), mention.span), project.game_of(path))
    for game in games:
        _require_no_errors(game)
    by_file: dict[Path, list[Span]] = defaultdict(list)
    for spot in sorted(spots):
        _require_editable(project, spot, old)
        by_file[spot.path].append(spot.span)
    after = project.edited({file: _replaced(project.text(file).lines, by_file[file], new) for file in by_file})
    for game in games:
        _require_same_meaning(game, after.analysis(game.main), new)
        _require_same_labels(game, after.analysis(game.main), mention.meaning)
    return types.WorkspaceEdit(
        {
            project.uri(file): [types.TextEdit(project.text(file).range(span), new) for span in spans]
            for file, spans in by_file.items()
        }
    )


def _spot(game: Analysis, span: Span) -> _Spot:
    return _Spot(game.path_of(span.file), span._replace(file="", column=span.column if span.cell else 0))


def _everywhere(project: Project, start: _Spot, own: Analysis) -> tuple[set[_Spot], list[Analysis]]:
    """All that must change together, and the games that read it. A shared file ties their names to each other."""
    spots, games, searched = {start}, [own], set[Path]()
    while True:
        count = len(spots), len(games)
        for game in games:
            for group in _symbols(game).values():
                if not spots.isdisjoint(group):
                    spots |= group
        if any(_is_shipped(spot.path) for spot in spots):
            return spots, games
        for path in sorted({spot.path for spot in spots if not project.is_sheet(spot.path)} - searched):
            searched.add(path)
            readers = (project.game_of(reader) for reader in (path, *project.files.users(path)))
            games = list(dict.fromkeys([*games, *readers]))
        if count == (len(spots), len(games)):
            return spots, games


def _symbols(game: Analysis) -> dict[Hashable, set[_Spot]]:
    symbols: dict[Hashable, set[_Spot]] = defaultdict(set)
    for mention in game.mentions:
        symbols[mention.symbol].add(_spot(game, mention.span))
    return symbols


def _is_shipped(path: Path) -> bool:
    return path.is_relative_to(resolved(folders.shipped("rulesets")))


def _require_no_errors(game: Analysis) -> None:
    for error in game.checker.diagnostics:
        if error.severity == "error":
            raise Refusal(f"mend the errors first, or a use may be missed: {_spot(game, error.span)}: {error.message}")


def _require_editable(project: Project, spot: _Spot, old: str) -> None:
    if _is_shipped(spot.path):
        hint = f'take a copy of your own first, with "run-ruleset new mygame --from {spot.path.stem}"'
        raise Refusal(f'"{old}" is in {spot.path.name}, which comes with the program; {hint}')
    if project.is_sheet(spot.path):
        raise Refusal(f'"{old}" is also in a sheet, which cannot be edited from here: {spot}')
    if not project.text(spot.path).quotes(spot.span) or key(spot.span.text) != key(old):
        raise Refusal(f'"{old}" is written in a way that cannot be edited from here: {spot}')


def _replaced(lines: list[str], spans: list[Span], new: str) -> str:
    for span in sorted(spans, key=lambda span: -span.start):
        line = lines[span.line - 1]
        lines[span.line - 1] = line[: span.start] + new + line[span.start + span.length :]
    return "\n".join(lines)


def _require_same_meaning(before: Analysis, after: Analysis, new: str) -> None:
    for error in after.checker.diagnostics:
        if error.severity == "error":
            raise Refusal(f'"{new}" would cause an error at {_spot(after, error.span)}: {error.message}')
    old_meanings, new_meanings = list(_meanings(before)), list(_meanings(after))
    for index, (spot, meaning, mention) in enumerate(new_meanings):
        if [each[1] for each in old_meanings[index : index + 1]] != [meaning]:
            other = a(mention.meaning.noun) if isinstance(mention.meaning, Declared) else "a local"
            raise Refusal(f'"{new}" would clash: at {spot} it would come to mean {other} that it does not mean now')
    if len(old_meanings) != len(new_meanings):
        raise Refusal(f'"{new}" would clash with a word of the language at {old_meanings[len(new_meanings)][0]}')


def _meanings(game: Analysis) -> Iterator[tuple[_Spot, tuple[int, int], Mention]]:
    """Each mention as it was heard, with its line and a number for what it means."""
    numbers: dict[Hashable, int] = {}
    for mention in game.mentions:
        yield _spot(game, mention.span), (mention.span.line, numbers.setdefault(mention.symbol, len(numbers))), mention


def _require_same_labels(before: Analysis, after: Analysis, meaning: Declared | Local) -> None:
    """Values and zones show in the labels of choices and the names of pieces, which the checker takes as mere text."""
    if not isinstance(meaning, Value | Zone):
        return
    lost = {key(name) for name in (meaning.name, *(before.model.rows.keys() - after.model.rows.keys()))}
    menus = (line for each in before.model.routines for line in statements_in(each.body) if isinstance(line, Menu))
    fixed = {key(entry.label) for menu in menus for entry in menu.entries if entry.source is None}
    for span, label in _labels(before):
        if key(label) not in fixed and any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", key(label)) for name in lost):
            raise Refusal(f'the choice "{label}" at {_spot(before, span)} may be named after "{meaning.name}"')


def _labels(game: Analysis) -> Iterator[tuple[Span, str]]:
    for strategy in game.model.every(Strategy):
        yield from ((strategy.span, each.label) for each in strategy.preferences)
    for example in game.model.examples:
        cues = (line for line in statements_in(example.routine.body) if isinstance(line, Cue))
        yield from ((label.span, label.value) for cue in cues for label in cue.labels)
