"""Errors and warnings, by the file in which the editor is to show them."""

from pathlib import Path

from lsprotocol import types

from interpreter.diagnostics import Diagnostic, Span, printable
from interpreter.language.syntax import tree
from interpreter.lsp.analysis import Analysis
from interpreter.lsp.project import Project
from interpreter.support.english import counted

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


def problems(project: Project) -> dict[str, list[types.Diagnostic]]:
    """For the games of all open files, by URI. One that two games share is given once."""
    found: dict[str, list[types.Diagnostic]] = {project.uri(path): [] for path in project.opened}
    for game in dict.fromkeys(map(project.game_of, project.opened)):
        for uri, shown in [*(_placed(project, game, each) for each in game.diagnostics), *_on_use_lines(project, game)]:
            if shown not in found.setdefault(uri, []):
                found[uri].append(shown)
    return found


def _placed(project: Project, game: Analysis, problem: Diagnostic) -> tuple[str, types.Diagnostic]:
    """An editor cannot open a workbook, so a sheet's problem stands on the line that names the sheet."""
    path = game.path_of(problem.file)
    message = f"{problem.message}\n{problem.hint}" if problem.hint else problem.message
    if not project.is_sheet(path):
        return _shown(project, problem.span, problem, message, [])
    place = f"{path.name}, {problem.span.cell or f'line {problem.line}'}"
    return _shown(project, _deck_line(game, problem.file), problem, f"{place}: {message}", [problem])


def _deck_line(game: Analysis, sheet: str) -> Span:
    decks = game.source.every(tree.Deck)
    read = [node for node in decks if node.table and node.table.header[0].span.file == sheet]
    unread = [node for node in decks if node.table is None and Path(sheet).name in node.span.quote]
    return next((node.span for node in read + unread), game.model.span)


def _on_use_lines(project: Project, game: Analysis) -> list[tuple[str, types.Diagnostic]]:
    """Many editors show only the problems of open files, and a game must not look well while it has errors."""
    errors: dict[Path, list[Diagnostic]] = {}
    for each in game.diagnostics:
        path = game.path_of(each.file)
        path = game.path_of(_deck_line(game, each.file).file) if project.is_sheet(path) else path
        if each.severity == "error" and path not in project.opened:
            errors.setdefault(path, []).append(each)
    return [
        _shown(project, span, errors[path][0], f"{path.name} has {counted(len(errors[path]), 'error')}", errors[path])
        for path, (_, span) in project.files.reach(game.main).items()
        if path in errors
    ]


def _shown(
    project: Project, span: Span, problem: Diagnostic, message: str, causes: list[Diagnostic]
) -> tuple[str, types.Diagnostic]:
    location = project.location(span)
    related = [
        types.DiagnosticRelatedInformation(project.location(each.span), printable(each.message)) for each in causes
    ]
    return location.uri, types.Diagnostic(
        location.range,
        printable(message),
        _SEVERITIES[problem.severity],
        code=problem.id,
        source="run-ruleset",
        related_information=related or None,
    )
