import pytest

from interpreter import folders


@pytest.fixture
def own_cache(tmp_path_factory, monkeypatch):
    """Keeps a test's replays and faults out of the user's cache, and still shares the compiled machine."""
    root, shared = tmp_path_factory.mktemp("cache"), folders.cache

    def cache(name):
        if not name.startswith(("replays", "faults", "own-rules")):
            return shared(name)
        (root / name).mkdir(parents=True, exist_ok=True)
        return root / name

    monkeypatch.setattr(folders, "cache", cache)
