import shutil

import pytest

from tests.paths import TESTS


@pytest.fixture
def match(tmp_path, monkeypatch, own_cache, brief_training):
    """A small game in a folder of its own."""
    monkeypatch.chdir(tmp_path)
    return shutil.copy(TESTS / "bots/match.rules", tmp_path)
