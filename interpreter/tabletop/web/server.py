"""Serves the page and its actions, to this computer alone."""

import asyncio
import errno
import json
import re
import socket
import threading
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any

import uvicorn
from starlette import requests
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from interpreter import limits
from interpreter.diagnostics import RulesError, UsageError
from interpreter.game.results import IllegalChoice
from interpreter.tabletop.web.actions import ACTIONS, Request
from interpreter.tabletop.web.shared_session import SharedSession

_LOOPBACK = "127.0.0.1"
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?", re.IGNORECASE)
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_LONGEST_REQUEST = 2 * limits.REPLAY_BYTES  # a replay, quoted
_LONGEST_WAIT_SECONDS = 20
_GLANCE_SECONDS = 0.025
_STOPPING_SECONDS = 0.2


def listen(port: int, or_any: bool = False) -> socket.socket:
    try:
        return socket.create_server((_LOOPBACK, port))
    except OSError as error:
        if or_any:
            return listen(0)
        cause = "another program has it" if error.errno == errno.EADDRINUSE else "it is not allowed"
        raise UsageError(f"port {port} cannot be used, since {cause}; choose another with --port") from None


class Server(uvicorn.Server):
    def __init__(self, shared: SharedSession, listener: socket.socket) -> None:
        self.address = f"http://{_LOOPBACK}:{listener.getsockname()[1]}/"
        self._shared, self._listener = shared, listener
        # Read once, so that no request ever names a path.
        page = Path(__file__).with_name("page").iterdir()
        self._files = {file.name: (file.read_bytes(), _TYPES[file.suffix]) for file in page if file.suffix in _TYPES}
        routes = [Route("/api/{action}", self._act, methods=["POST"]), Route("/{name:path}", self._file)]
        app = Starlette(routes=routes, middleware=[Middleware(_OwnPagesOnly)])
        headers = list(_HEADERS.items())
        super().__init__(uvicorn.Config(app, log_level="error", headers=headers, ws="none", proxy_headers=False))

    def serve_forever(self) -> None:
        stop = threading.Event()
        watcher = threading.Thread(target=self._shared.watch, args=[stop])
        watcher.start()
        try:
            self.run([self._listener])
        finally:
            stop.set()
            watcher.join()

    async def _file(self, request: requests.Request) -> Response:
        found = self._files.get(request.path_params["name"] or "index.html")
        return Response(found[0], media_type=found[1]) if found else PlainTextResponse("There is no such page.", 404)

    async def _act(self, request: requests.Request) -> Response:
        name, shared = request.path_params["action"], self._shared
        if name != "wait" and name not in ACTIONS:
            return PlainTextResponse("There is no such action.", 404)
        try:
            asked = Request(shared, await _json_of(request))
            work = asyncio.ensure_future(self._wait(asked) if name == "wait" else _apart(ACTIONS[name], shared, asked))
            while not work.done():
                if self.should_exit:
                    work.cancel()
                    return PlainTextResponse("The server is stopping.", 503)
                await asyncio.wait([work], timeout=_STOPPING_SECONDS)
            return Response(json.dumps(work.result()), media_type="application/json")
        except (UsageError, RulesError, IllegalChoice, requests.ClientDisconnect) as error:
            return PlainTextResponse(str(error).encode(errors="replace"), 400)

    async def _wait(self, request: Request) -> dict[str, int]:
        """Answers when the game or its rules change."""
        for _ in range(int(_LONGEST_WAIT_SECONDS / _GLANCE_SECONDS)):
            if self._shared.revision != request.optional("revision", int):
                break
            await asyncio.sleep(_GLANCE_SECONDS)
        return {"revision": self._shared.revision}


async def _apart(action: Callable[..., Any], *arguments: Any) -> Any:
    """Runs it on a daemon thread: a pool's would keep Ctrl-C waiting for a bot to finish thinking."""
    outcome: Future[Any] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(action(*arguments))
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(outcome)


class _OwnPagesOnly:
    """Another site can make a browser call this address, by its own name (Host) or from its own page (Origin)."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "http":
            headers = Headers(scope=scope)
            host = ",".join(headers.getlist("host"))
            if not _OWN_HOST.fullmatch(host) or set(headers.getlist("origin")) - {f"http://{host}"}:
                app = PlainTextResponse("This table answers only its own page, on this computer.", 403)
        await app(scope, receive, send)


async def _json_of(request: requests.Request) -> dict[str, Any]:
    # A form on another site cannot send this type.
    if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        raise UsageError("a request must be of type application/json")
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _LONGEST_REQUEST:
            raise UsageError(f"a request may have at most {_LONGEST_REQUEST:,} bytes")
    try:
        data = json.loads(body)
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict):
        raise UsageError("a request must be a JSON object")
    return data
