import os
from pathlib import Path

import pytest

from interpreter.support import files
from interpreter.support.files import is_same_file


def test_a_file_is_known_under_any_name(tmp_path):
    sheet, other, alias = (tmp_path / name for name in ("cards.csv", "other.csv", "alias.csv"))
    sheet.touch()
    other.touch()
    os.link(sheet, alias)  # two names for one file, as "Cards.csv" is where capitals are ignored
    assert is_same_file(alias, sheet)
    assert not is_same_file(other, sheet)
    assert not is_same_file(tmp_path / "new.csv", sheet)


@pytest.mark.parametrize("ignores_case", [True, False])
def test_files_that_are_still_to_be_written(tmp_path, monkeypatch, ignores_case):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(files, "_ignores_case", lambda folder: ignores_case)
    assert is_same_file(Path("a.csv"), tmp_path / "a.csv")
    assert is_same_file(Path("a.csv"), Path("A.csv")) == ignores_case


def test_a_folder_is_asked_whether_it_ignores_case(tmp_path):
    answer = is_same_file(tmp_path / "a", tmp_path / "A")
    assert list(tmp_path.iterdir()) == []
    (tmp_path / "a").touch()
    assert answer == (tmp_path / "A").exists()
