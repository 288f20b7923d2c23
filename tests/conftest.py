import gc
import os
import shutil
import subprocess
import sys

import pytest

from interpreter.game import RUNTIME
from interpreter.support import folders

# Slow tests that do without the compiled machine. They come first, to keep the workers busy while it is compiled.
PLAIN = ("tests/engine/machine/test_instructions.py", "tests/lsp/", "tests/support/", "tests/tabletop/web/test_sharing")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes(config):
    """Or every worker would wait for the first one that needs the machine."""
    if not RUNTIME.is_cached:
        line = "from interpreter.game import RUNTIME; RUNTIME.compile()"
        compiler = subprocess.Popen([sys.executable, "-c", line], stderr=subprocess.DEVNULL)
        config.add_cleanup(lambda: (compiler.kill(), compiler.wait()))


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: (not item.nodeid.startswith(PLAIN), not item.nodeid.startswith("tests/language/")))
    # As the command does, since looking for cycles among the libraries' objects takes long.
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture
def own_cache(tmp_path_factory, monkeypatch):
    """Keeps a test's replays and faults out of the user's cache, and still shares the compiled machine."""
    root, shared = tmp_path_factory.mktemp("cache"), folders.cache

    def cache(name):
        if not name.startswith(("replays", "faults", "own-rules", "bots")):
            return shared(name)
        (root / name).mkdir(parents=True, exist_ok=True)
        return root / name

    monkeypatch.setattr(folders, "cache", cache)


@pytest.fixture(scope="module")
def browser():
    """Module-wide, since Playwright keeps an event loop running that other tests would trip over."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no Chromium: apt-get install chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def brief_training(monkeypatch):
    from interpreter.bots.training import SETTINGS

    monkeypatch.setattr(SETTINGS, "most_work", 0.4)
    monkeypatch.setattr(SETTINGS, "round_size", 512)
