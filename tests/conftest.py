import gc
import os
import shutil
import subprocess
import sys
import tempfile

import pytest

from interpreter.game import RUNTIME
from interpreter.support import folders

# Slow tests that do without the compiled machine. They come first, to keep the workers busy while it is compiled.
PLAIN = (
    "tests/engine/machine/instructions/test_instructions.py",
    "tests/lsp/",
    "tests/support/",
    "tests/tabletop/web/test_sharing",
)


def pytest_configure(config):
    """No test, and no program that one starts, may reach the user's own saved games."""
    folder = os.environ["RUN_RULESET_DATA"] = tempfile.mkdtemp(prefix="run-ruleset-data-")
    config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))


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
    """Gives a test a data folder and a cache of its own, and still shares the compiled machine."""
    root, shared = tmp_path_factory.mktemp("cache"), folders.cache_path
    own = ("samples", "faults", "bots", "replays", "tables", "own-rules")
    monkeypatch.setattr(folders, "cache_path", lambda name: root / name if name.startswith(own) else shared(name))
    monkeypatch.setenv("RUN_RULESET_DATA", str(tmp_path_factory.mktemp("data")))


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
    from interpreter.bots.training.recipe import SETTINGS

    monkeypatch.setattr(SETTINGS, "most_work", 0.4)
    monkeypatch.setattr(SETTINGS, "round_size", 512)
