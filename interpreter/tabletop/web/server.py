"""Serves the page and its actions to whoever has a link."""

import asyncio
import errno
import json
import socket
import threading
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any

import uvicorn
from starlette import requests
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from interpreter import limits
from interpreter.diagnostics import RulesError, UsageError
from interpreter.display.console import complain
from interpreter.game.results import IllegalChoice
from interpreter.tabletop.web.actions import ACTIONS, FOR_GUESTS
from interpreter.tabletop.web.keeper import Keeper
from interpreter.tabletop.web.links import Links
from interpreter.tabletop.web.requests import Request
from interpreter.tabletop.web.shared_session import SharedSession
from interpreter.tabletop.web.table import perform

_LOOPBACK = "127.0.0.1"
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_LONGEST_REQUEST = 2 * limits.REPLAY_BYTES  # a replay, quoted
_LONGEST_FROM_A_GUEST = 8_192
_MOST_CONNECTIONS = 500
_LONGEST_WAIT_SECONDS = 50  # proxies commonly give up after 60
_LONGEST_UPLOAD_SECONDS = 20
_IDLE_SECONDS = 120  # longer than a tunnel keeps a connection for use again, or it would send on one that is closing
_GLANCE_SECONDS = 0.025
_STOPPING_SECONDS = 0.2


def listen(port: int, or_any: bool = False, host: str | None = None, advice: str = "") -> socket.socket:
    host = host or _LOOPBACK
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", 0) not in (errno.EADDRINUSE, errno.EACCES):
            raise UsageError(f'--host takes one of this computer\'s own addresses, and "{host}" is not one') from None
        if or_any:
            return listen(0, host=host)
        cause = "another program has it" if getattr(error, "errno", 0) == errno.EADDRINUSE else "it is not allowed"
        raise UsageError(
            f"port {port} cannot be used, since {cause}; {advice or 'choose another with --port'}"
        ) from None


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return f"http://{host}:{port}/"


class Server(uvicorn.Server):
    def __init__(
        self, shared: SharedSession, listener: socket.socket, links: Links, keeper: Keeper | None = None
    ) -> None:
        """Every action needs a link's key. It is sent in a header, which no other site can make a page add."""
        self.on_stop: Callable[[], None] = lambda: None
        self._shared, self._listener, self._links, self._keeper = shared, listener, links, keeper
        self._keeping_error = ""
        # Read once, so that no request ever names a path.
        page = Path(__file__).with_name("page").iterdir()
        self._files = {file.name: (file.read_bytes(), _TYPES[file.suffix]) for file in page if file.suffix in _TYPES}
        routes = [Route("/api/{action}", self._admit, methods=["POST"]), Route("/{name:path}", self._file)]
        app = Starlette(routes=routes)
        config = uvicorn.Config(
            app,
            log_config=None,  # its own would close the log handlers of other libraries
            log_level="error",
            headers=list(_HEADERS.items()),
            ws="none",
            timeout_keep_alive=_IDLE_SECONDS,
            proxy_headers=False,
            limit_concurrency=_MOST_CONNECTIONS,
        )
        super().__init__(config)

    def serve_forever(self) -> None:
        stop = threading.Event()
        watcher = threading.Thread(target=self._shared.watch, args=[stop])
        watcher.start()
        try:
            self.run([self._listener])
        finally:
            stop.set()
            watcher.join()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Here, since a signal ends the program before `run` returns."""
        await super().shutdown(sockets)
        self._keep()
        with self._shared.lock:
            self.on_stop()

    def _keep(self) -> None:
        with self._shared.lock:
            self._shared.keep()
            trouble = self._shared.not_kept and f"warning: {self._shared.not_kept}"
            try:
                if self._keeper:
                    self._keeper.keep(self._shared, self._links)
            except (UsageError, OSError) as error:
                trouble = f"error: {error}"
            if trouble and trouble != self._keeping_error:
                complain(trouble)
            self._keeping_error = trouble

    async def _file(self, request: requests.Request) -> Response:
        found = self._files.get(request.path_params["name"] or "index.html")
        return Response(found[0], media_type=found[1]) if found else PlainTextResponse("There is no such page.", 404)

    async def _admit(self, request: requests.Request) -> Response:
        link = self._links.find(request.headers.get("authorization", "").removeprefix("Bearer "))
        if link is None:
            return _refusal("This link does not open this table. Ask its host for a new one.", 401)
        if not link.admits():
            return _refusal("This link has asked for too much at once. Wait a moment.", 429)
        link.under_way += 1
        try:
            return await self._act(request, link.guest)
        finally:
            link.under_way -= 1

    async def _act(self, request: requests.Request, guest: int | None) -> Response:
        name = request.path_params["action"]
        if name != "wait" and name not in ACTIONS:
            return _refusal("There is no such action.", 404)
        if name != "wait" and guest is not None and name not in FOR_GUESTS:
            return _refusal("Only the designer's link can do that.", 403)
        try:
            longest = _LONGEST_REQUEST if guest is None else _LONGEST_FROM_A_GUEST
            data = await asyncio.wait_for(_json_of(request, longest), _LONGEST_UPLOAD_SECONDS)
            waiting = name == "wait" and self._wait(Request(self._shared, data, guest))
            work = asyncio.ensure_future(waiting or _apart(perform, self._shared, name, data, guest, self._keep))
            while not work.done():
                if self.should_exit:
                    work.cancel()
                    return PlainTextResponse("The server is stopping.", 503)
                await asyncio.wait([work], timeout=_STOPPING_SECONDS)
            return Response(json.dumps(work.result()), media_type="application/json")
        except (UsageError, RulesError, IllegalChoice, requests.ClientDisconnect, TimeoutError) as error:
            return _refusal(str(error), 400)

    async def _wait(self, request: Request) -> dict[str, int | None]:
        """Answers when the game or its rules change."""
        revision = known = request.optional("revision", int)
        for _ in range(int(_LONGEST_WAIT_SECONDS / _GLANCE_SECONDS)):
            if self._shared.lock.acquire(blocking=False):  # half way through a change, the count could tell a secret
                revision = request.revision
                self._shared.lock.release()
            if revision != known:
                break
            await asyncio.sleep(_GLANCE_SECONDS)
        return {"revision": revision}


def _refusal(text: str, status: int) -> Response:
    """Marked, so that a page can tell it from what a tunnel says when it cannot reach us."""
    return PlainTextResponse(text.encode(errors="replace"), status, {"X-Refusal": "1"})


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


async def _json_of(request: requests.Request, longest: int) -> dict[str, Any]:
    # A form on another site cannot send this type.
    if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        raise UsageError("a request must be of type application/json")
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > longest:
            raise UsageError(f"a request may have at most {longest:,} bytes")
    try:
        data = json.loads(body)
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict):
        raise UsageError("a request must be a JSON object")
    return data
