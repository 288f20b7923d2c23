import runpy

import pytest

from tests.paths import ROOT

MUTATIONS = runpy.run_path(str(ROOT / "benchmarks/mutations.py"))


@pytest.mark.thorough
@pytest.mark.parametrize("slip", MUTATIONS["slips"](), ids=lambda slip: f"{slip.game}: {slip.name}")
def test_the_examples_catch_a_slip(slip, tmp_path):
    assert MUTATIONS["caught_by_examples"](MUTATIONS["planted"](slip, tmp_path), slip.name)
