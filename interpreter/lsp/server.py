"""The protocol: which request does what, and when the open files are checked again."""

import asyncio
import logging
import threading
import zlib
from collections.abc import Callable, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from interpreter.diagnostics import RulesError, UsageError
from interpreter.language.project.formatter import format_in_game
from interpreter.language.project.paths import RULES_SUFFIX, resolved
from interpreter.lsp import completion, navigation, renaming
from interpreter.lsp.diagnostics import problems
from interpreter.lsp.project import Project
from interpreter.support import file_watch
from interpreter.support.text_encodings import line_end_of, tidy

_PAUSE = 0.15  # seconds without typing before a check


class _Server(LanguageServer):
    def __init__(self, allow: Sequence[Path]) -> None:
        # Whole texts, since pygls splits lines at characters where editors do not, and would misplace a partial edit.
        super().__init__("run-ruleset", _version(), text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self._allow = allow
        self._project: Project | None = None
        self._due: asyncio.TimerHandle | None = None
        self._published: set[str] = set()
        self._watched: set[Path] = set()
        self._watcher: tuple[threading.Thread, threading.Event] | None = None

    @property
    def project(self) -> Project:
        if self._project is None:
            documents = {_path(each.uri): each for each in self.workspace.text_documents.values()}
            texts = {path: each.source for path, each in documents.items()}
            uris = {path: each.uri for path, each in documents.items()}
            self._project = Project(texts, uris, self._allow, self.workspace.position_codec.client_num_units)
        return self._project

    def forget(self) -> None:
        self._project = None

    def changed(self) -> None:
        self.forget()
        if self._due:
            self._due.cancel()
        self._due = asyncio.get_running_loop().call_later(_PAUSE, self._publish)

    def stop_watching(self) -> None:
        if self._watcher:
            thread, stop = self._watcher
            stop.set()
            thread.join()
        self._watcher = None

    def _publish(self) -> None:
        project = self.project
        found = problems(project)
        self._watch({path for each in project.opened for path in project.game_of(each).source.paths})
        for uri in sorted(self._published | found.keys()):
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found.get(uri, [])))
        self._published = set(found)

    def _watch(self, paths: set[Path]) -> None:
        """Sheets are saved by other programs, which not every editor would tell of."""
        if paths == self._watched:
            return
        self.stop_watching()
        self._watched = paths
        loop, stop, started = asyncio.get_running_loop(), threading.Event(), threading.Event()

        def watch() -> None:
            try:
                for _ in file_watch.saves(lambda: paths, stop, at_once=True):
                    if started.is_set() and not loop.is_closed():
                        loop.call_soon_threadsafe(self.changed)
                    started.set()
            except UsageError as error:
                warning = types.ShowMessageParams(types.MessageType.Warning, str(error))
                loop.call_soon_threadsafe(self.window_show_message, warning)
                started.set()

        if paths:
            self._watcher = threading.Thread(target=watch, daemon=True), stop
            self._watcher[0].start()
            started.wait(1)


def serve(allow: Sequence[Path]) -> None:
    server = _Server(allow)
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_fault)

    def on(method: str, answer: Callable[[Path, Any], Any], options: object = None) -> None:
        def handle(params: Any) -> Any:
            try:
                return answer(_path(params.text_document.uri), params)
            except renaming.Refusal as refusal:
                raise JsonRpcException(str(refusal), types.LSPErrorCodes.RequestFailed.value) from None

        server.feature(method, options)(handle)

    def prepare_rename(path: Path, params: types.PrepareRenameParams) -> types.Range:
        return server.project.text(path).range(renaming.renamable(server.project, path, params.position).span)

    def rename(path: Path, params: types.RenameParams) -> types.WorkspaceEdit:
        server.forget()  # the files of other games are not watched
        return renaming.rename(server.project, path, params.position, params.new_name)

    for method in (
        types.TEXT_DOCUMENT_DID_OPEN,
        types.TEXT_DOCUMENT_DID_CHANGE,
        types.TEXT_DOCUMENT_DID_SAVE,
        types.TEXT_DOCUMENT_DID_CLOSE,
    ):
        on(method, lambda _path, _params: server.changed())
    on(
        types.TEXT_DOCUMENT_COMPLETION,
        lambda path, params: completion.complete(server.project, path, params.position),
        types.CompletionOptions(trigger_characters=[".", '"', "{"]),
    )
    on(types.TEXT_DOCUMENT_HOVER, lambda path, params: navigation.hover(server.project, path, params.position))
    on(
        types.TEXT_DOCUMENT_DEFINITION,
        lambda path, params: navigation.definition(server.project, path, params.position),
    )
    on(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, lambda path, _: navigation.outline(server.project, path))
    on(types.TEXT_DOCUMENT_PREPARE_RENAME, prepare_rename)
    on(types.TEXT_DOCUMENT_RENAME, rename)
    on(types.TEXT_DOCUMENT_FORMATTING, lambda path, _: _formatted(server.project, path))
    try:
        server.start_io()
    finally:
        server.stop_watching()


def _is_fault(record: logging.LogRecord) -> bool:
    """A refused rename has had its answer, and needs no traceback in the editor's log."""
    error = record.exc_info[1] if record.exc_info else None
    return not (error and isinstance(error.__context__, renaming.Refusal))


def _formatted(project: Project, path: Path) -> list[types.TextEdit]:
    """No edits for a file that does not parse: its errors are on show already, and it may be formatted at each save."""
    text = project.text(path)
    try:
        clean = tidy(text.written, str(path))
        formatted = format_in_game(clean, str(path), path, project.files)
    except RulesError:
        return []
    return (
        [] if formatted == clean else [types.TextEdit(text.whole, formatted.replace("\n", line_end_of(text.written)))]
    )


def _path(uri: str) -> Path:
    """A text that has never been saved is taken to be in the current folder."""
    on_disk = to_fs_path(uri) if uri.startswith("file:") else None
    return resolved(Path(on_disk or f"untitled-{zlib.crc32(uri.encode())}{RULES_SUFFIX}"))


def _version() -> str:
    try:
        return metadata.version("run-ruleset")
    except metadata.PackageNotFoundError:
        return ""
