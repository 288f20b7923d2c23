import os

import pytest
from click.testing import CliRunner

from interpreter.cli import main
from interpreter.support import folders

UNTIDY = '# Café “crème”, déjà vu\nplay:\n  say "x"\n\n\n'
TIDY = '# Café “crème”, déjà vu\nplay:\n    say "x"\n'


def run(*arguments):
    return CliRunner().invoke(main, ["format", *map(str, arguments)])


@pytest.fixture
def file(tmp_path):
    (tmp_path / "a.rules").write_bytes(UNTIDY.encode())
    return tmp_path / "a.rules"


def test_every_shipped_rule_file_is_tidy():
    result = run("--check", *folders.shipped("rulesets").rglob("*.rules"))
    assert result.exit_code == 0, result.output


def test_check_changes_nothing(file):
    result = run("--check", file)
    assert (result.exit_code, result.output, file.read_bytes()) == (1, f"{file}: not tidy\n", UNTIDY.encode())


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_line_ends_and_byte_order_mark_are_kept(file, mark, end):
    file.write_bytes((mark + UNTIDY.replace("\n", end)).encode())
    assert run(file).exit_code == 0
    assert file.read_bytes() == (mark + TIDY.replace("\n", end)).encode()


def test_mode_and_link_are_kept_and_a_tidy_file_is_not_touched(file):
    file.chmod(0o640)
    link = file.with_name("link.rules")
    link.symlink_to(file)
    assert run(link).output == f"{link}: tidied\n"
    status = file.stat()
    assert (link.is_symlink(), file.read_bytes(), status.st_mode & 0o777) == (True, TIDY.encode(), 0o640)
    assert run(link).output == f"{link}: already tidy\n"
    assert (file.stat().st_ino, file.stat().st_mtime_ns) == (status.st_ino, status.st_mtime_ns)


def test_a_full_disk_loses_nothing(file, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    result = run(file)
    assert (result.exit_code, "No space left" in result.output) == (2, True)
    assert (file.read_bytes(), list(file.parent.iterdir())) == (UNTIDY.encode(), [file])


def test_a_bad_file_is_left_and_the_others_are_done(file):
    broken = file.with_name("broken.rules")
    broken.write_text("play:\n  move\n")
    result = run(broken, file)
    assert (result.exit_code, f"{broken}:2:" in result.output) == (1, True)
    assert (broken.read_text(), file.read_bytes()) == ("play:\n  move\n", TIDY.encode())
    assert run(file.with_name("absent.rules"), file).exit_code == 2


def test_a_part_is_read_with_the_names_of_its_game(file):
    file.write_text('game "G"\nuse "part.rules"\nrule draw: say "x"\n')
    part = file.with_name("part.rules")
    part.write_text("play:\n  draw\n")
    assert (run(part).exit_code, part.read_text()) == (0, "play:\n    draw\n")
