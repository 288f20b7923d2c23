import pytest

from interpreter.support.english import plural

PLURALS = "hero:heroes wolf:wolves thief:thieves die:dice ally:allies bonus:bonuses henchman:henchmen card:cards"
NOT_OF_MAN = "shaman:shamans talisman:talismans omen:omens superhuman:superhumans"


@pytest.mark.parametrize("pair", f"{PLURALS} {NOT_OF_MAN}".split())
def test_plurals(pair):
    one, many = pair.split(":")
    assert plural(one) == many
