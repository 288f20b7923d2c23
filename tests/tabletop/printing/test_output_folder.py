import pytest

from interpreter.diagnostics import UsageError
from interpreter.tabletop.printing.output_folder import fill


def held(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if not path.name.startswith(".")}


def test_a_second_run_replaces_and_removes_only_its_own_unchanged_files(tmp_path):
    fill(tmp_path, "job", [("kept", b"1"), ("old", b"2"), ("edited", b"3"), ("read", b"4")], [])
    fill(tmp_path, "other job", [("theirs", b"5")], [])
    (tmp_path / "edited").write_bytes(b"mine")
    (tmp_path / "copy").write_bytes(b"2")
    fill(tmp_path, "job", [("kept", b"new")], [tmp_path / "read"])
    assert held(tmp_path) == {"kept": b"new", "edited": b"mine", "copy": b"2", "read": b"4", "theirs": b"5"}


@pytest.mark.parametrize("how", ["stranger", "edited", "read", "link"])
def test_a_file_in_the_way_stops_it_before_anything_changes(tmp_path, how):
    fill(tmp_path, "job", [("a", b"1"), ("b", b"2")][: 1 if how in ("stranger", "link") else 2], [])
    if how == "link":
        (tmp_path / "b").symlink_to("a")
    elif how != "read":
        (tmp_path / "b").write_bytes(b"mine")
    before = held(tmp_path)
    with pytest.raises(UsageError, match='b" will not be written over'):
        fill(tmp_path, "job", [("a", b"new"), ("b", b"new")], [tmp_path / "b"] * (how == "read"))
    assert held(tmp_path) == before


def test_a_run_that_fails_leaves_no_folder(tmp_path):
    def files():
        yield "a", b"1"
        raise UsageError("torn")

    with pytest.raises(UsageError, match="torn"):
        fill(tmp_path / "out", "job", files(), [])
    assert not (tmp_path / "out").exists()
