import gc
import os
import shutil
import tempfile

import pytest


def pytest_configure(config):
    """No test, and no program that one starts, may reach the user's own saved games."""
    folder = os.environ["RUN_RULESET_DATA"] = tempfile.mkdtemp(prefix="run-ruleset-data-")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each program that a test starts takes seconds more
    config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))


def pytest_collection_finish():
    # As the command does, since looking for cycles among the libraries' objects takes long.
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture
def own_cache(tmp_path_factory, monkeypatch):
    """Gives a test a data folder and a cache of its own."""
    monkeypatch.setenv("RUN_RULESET_CACHE", str(tmp_path_factory.mktemp("cache")))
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
    from interpreter.bots.training.settings import SETTINGS

    monkeypatch.setattr(SETTINGS, "most_work", 0.4)
    monkeypatch.setattr(SETTINGS, "round_size", 512)
