import runpy
from pathlib import Path

import pytest

MUTATIONS = runpy.run_path(str(Path(__file__).parents[1] / "benchmarks/mutations.py"))


@pytest.mark.parametrize("slip", MUTATIONS["slips"](), ids=lambda slip: f"{slip.game}: {slip.name}")
def test_the_examples_catch_a_slip(slip, tmp_path):
    assert MUTATIONS["caught_by_examples"](MUTATIONS["planted"](slip, tmp_path), slip.name)
