"""What is translated means the same in C as in Python, and the rest is refused with its line."""

import importlib.util
import itertools
import sys
from array import array

import pytest

from interpreter.engine.native import building, source
from interpreter.engine.native.expressions import OutsideSubset
from interpreter.engine.native.libraries import for_this_computer
from interpreter.engine.native.runtime import functions_in

START = """from math import sqrt
from interpreter.engine.machine.subset import Cells, helper
def stranger(a: int) -> int: return a
@helper
def count(cells: Cells) -> int:
    cells[0] += 1
    return cells[0]
@helper
def tried(cells: Cells, a: int, b: int) -> int:
"""
SAME = """
    cells[1], cells[2] = a // b, a % b
    cells[3] = (a >> 1) + (a << 3 ^ ~b & 12) - min(a, b) * max(a, -b) + abs(a)
    cells[4] = int(a / b * 8) + int(sqrt(abs(a)) * 100)
    a, b = b, a
    cells[5] = count(cells) * 10 - count(cells)
    cells[count(cells) + 3] = count(cells)
    cells[count(cells) + 3] += count(cells)
    cells[10] = 0 < count(cells) < 8 and not (a > b or count(cells) == 0)
    total = 0
    for i in range(a, b, 2 if a < b else -3):
        b += 1
        total += i / 2
        if i == 3:
            break
        i += 5
    cells[11] = (a > 0) + (b > 0) - (a == b)
    return int(total * 2) * (1 << 40) + b
"""


@pytest.fixture
def written(tmp_path, monkeypatch):
    def function(body):
        (path := tmp_path / "sample.py").write_text(START + body)
        spec = importlib.util.spec_from_file_location("sample", path)
        monkeypatch.setitem(sys.modules, "sample", module := importlib.util.module_from_spec(spec))
        spec.loader.exec_module(module)
        return module.tried

    return function


def built(function, folder):
    library, (lines, translations) = for_this_computer()[0], source.translated([function])
    path = folder / library.path.name
    building.compile_c("\n".join([*lines, *source.ways_in([translations[function]])]), library, path)
    return functions_in(path, 1)[0]


def test_c_gives_what_python_does(written, tmp_path):
    compiled = built(plain := written(SAME), tmp_path)
    for a, b in itertools.product(range(-9, 10), (-7, -2, -1, 1, 3, 9)):
        first, second = array("i", [0] * 12), array("i", [0] * 12)
        assert (compiled(first, a, b), first) == (plain(second, a, b), second)


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("a = [1][0]", "outside the subset"),
        ("a = 2**b", "outside the subset"),
        ("a = cells[1:2]", "outside the subset"),
        ("assert a", "outside the subset"),
        ("for a in cells: pass", "outside the subset"),
        ("a = b in (1, 2)", "outside the subset"),
        ("a = min(a, b, 1)", "not marked as a helper"),
        ("a = stranger(b)", "not marked as a helper"),
        ("a = count(cells, 1)", "needs 1 arguments"),
        ("a = count(b)", "mixes Cells and Int"),
        ("a = a or b", "each must be true or false"),
        ("a = 'b'", "no number of 64 bits"),
        ("a = 9223372036854775808", "no number of 64 bits"),
        ("a = b / 2", "is a parameter"),
        ("c = c + 1", "read before it is set"),
        ("cells[0] = 0.5", "only whole numbers"),
        ("a = cells[b / 2]", "must be a whole number"),
        ("return 0.5", "gives Real where Int is wanted"),
    ],
)
def test_anything_else_is_refused_with_its_line(written, line, why):
    with pytest.raises(OutsideSubset, match=rf"sample\.py:10: .*{why}"):
        source.translated([written(f"    {line}\n    return 0")])


def test_a_helper_that_can_end_without_its_result_is_refused(written, tmp_path):
    with pytest.raises(building.BuildError, match=r"sample\.py:\d+"):
        built(written("    if b: return a"), tmp_path)
