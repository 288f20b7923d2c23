"""Lines from drafts that were written from the tutorial alone. Each must be told its real spelling."""

from pathlib import Path

import pytest

from interpreter import RulesError, loads
from tests.language.checker.test_messages import GAME

DRAFTS = [line.split("  =>  ") for line in Path(__file__).with_name("first_drafts.txt").read_text("utf-8").splitlines()]


@pytest.mark.parametrize(("written", "spelling"), DRAFTS, ids=[written.strip()[:50] for written, _ in DRAFTS])
def test_the_hint_has_the_real_spelling(written, spelling):
    with pytest.raises(RulesError) as caught:
        loads(GAME + written.replace("⏎", "\n"))
    assert any(spelling in each.hint for each in caught.value.diagnostics), caught.value
