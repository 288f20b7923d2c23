"""The studio, built once and served as plain files on loopback."""

import functools
import http.server
import subprocess
import threading

import pytest
from filelock import FileLock

from tests.paths import ROOT

STUDIO = ROOT / "editors" / "studio"


class _Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def _is_stale():
    built = STUDIO / "site" / "offline.js"
    folders = STUDIO / "src", STUDIO / "tools", ROOT / "interpreter", ROOT / "rulesets"
    sources = (x for folder in folders for x in folder.rglob("*.*") if not {"__pycache__", "built"} & set(x.parts))
    return not built.exists() or max(each.stat().st_mtime for each in sources) > built.stat().st_mtime


@pytest.fixture(scope="session")
def built():
    (STUDIO / ".stage").mkdir(exist_ok=True)
    with FileLock(STUDIO / ".stage" / "lock"):
        if _is_stale():
            subprocess.run(["npm", "run", "build"], cwd=STUDIO, check=True, capture_output=True)


@pytest.fixture
def host(built):
    """The site is in a folder of the host's, as on GitHub Pages."""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(_Quiet, directory=STUDIO)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        server.address = f"http://127.0.0.1:{server.server_port}/site/"
        yield server
        server.shutdown()


@pytest.fixture
def studio(browser, host):
    """Its first screen. A script error, or a request to anywhere else, fails the test."""
    context, faults = browser.new_context(viewport={"width": 1400, "height": 850}, reduced_motion="reduce"), []
    context.set_default_timeout(90_000)
    own = host.address, "blob:", "data:", "file:"
    context.on("weberror", lambda error: faults.append(str(error.error)))
    context.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    context.on("dialog", lambda dialog: faults.append(dialog.message) or dialog.dismiss())
    page = context.new_page()
    page.goto(host.address)
    yield page
    context.close()
    assert faults == []
