"""The language server's answers, for the studio's editor. Places count UTF-16 units, as the browser does."""

from pathlib import Path
from typing import Any

from lsprotocol import types

from interpreter.language.project.paths import resolved
from interpreter.lsp import completion, navigation
from interpreter.lsp.colours import colours
from interpreter.lsp.diagnostics import problems
from interpreter.lsp.project import Project

_LATEST: list[Project] = []


def _project(file: str, is_changed: bool) -> tuple[Project, Path]:
    """With every rule file open, so that each has its own problems."""
    if is_changed or not _LATEST:
        names = {resolved(path): path.as_posix() for path in sorted(Path().rglob("*.rules"))}
        texts = {path: path.read_bytes().decode(errors="replace") for path in names}
        _LATEST[:] = [Project(texts, names, (), lambda text: len(text.encode("utf-16-le", "replace")) // 2)]
    return _LATEST[0], resolved(Path(file))


def _range(place: types.Range) -> list[int]:
    return [place.start.line, place.start.character, place.end.line, place.end.character]


def check(file: str, is_changed: bool) -> dict[str, Any]:
    project, path = _project(file, is_changed)
    found = [
        {"file": name, "range": _range(x.range), "message": x.message, "severity": x.severity.name.lower()}
        for name, some in problems(project).items()
        for x in some
        if x.severity
    ]
    coloured = colours(project, path) if path in project.opened else ()
    return {"problems": found, "colours": [[*_range(place), colour] for place, colour in coloured]}


def complete(file: str, is_changed: bool, line: int, character: int) -> list[dict[str, Any]]:
    items = completion.complete(*_project(file, is_changed), types.Position(line, character))
    return [
        {
            "label": x.label,
            "text": edit.new_text,
            "range": _range(edit.range),
            "detail": x.detail,
            "about": x.documentation,
        }
        for x in items
        if isinstance(edit := x.text_edit, types.TextEdit)
    ]


def hover(file: str, is_changed: bool, line: int, character: int) -> str | None:
    """In Markdown: a block of code, and then plain words."""
    found = navigation.hover(*_project(file, is_changed), types.Position(line, character))
    return found.contents.value if found and isinstance(found.contents, types.MarkupContent) else None
