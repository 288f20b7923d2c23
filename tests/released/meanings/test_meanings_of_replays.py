"""Games that were saved under rules whose meaning has since changed come to their old ends.

The replays and ends.json are the output of commit 3162caa.
"""

import json
from pathlib import Path

import pytest

from tests.released.commands import printed_json

HERE = Path(__file__).parent
ENDS = json.loads((HERE / "ends.json").read_text("utf-8"))


@pytest.mark.parametrize("name", ENDS)
def test_it_comes_to_its_old_end(name):
    played = printed_json("replay", str(HERE / f"{name}.json"))
    assert (played["problem"], played["edited"], played["result"]) == (None, False, ENDS[name])
