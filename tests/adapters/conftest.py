import functools

import pytest

import interpreter
from interpreter.support import folders

FILES = [path for path in sorted(folders.shipped("rulesets").glob("*.rules")) if "\nplay:" in path.read_text("utf-8")]
LONGEST = 120  # choices; both libraries' own tests look at everything at every step


@functools.cache
def load(path):
    return interpreter.load(path, limits=interpreter.Limits(choices=LONGEST))


@pytest.fixture(params=FILES, ids=lambda path: path.stem)
def shipped(request):
    return load(request.param)
