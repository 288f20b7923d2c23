import click
import pytest

from interpreter.cli import flags, main


@pytest.mark.parametrize("typed", ["10000", "10,000", "10_000", " 10000", "+10,000"])
def test_a_whole_number_may_have_its_thousands_marked(typed):
    assert flags.whole_number(1, 10_000).convert(typed, None, None) == 10_000


@pytest.mark.parametrize("typed", ["10.000", "1,5", "1,00", "0,500", "10,0000", "1000,000", "ten", ""])
def test_what_may_be_a_fraction_or_a_list_is_refused(typed):
    with pytest.raises(click.BadParameter, match="whole number"):
        flags.whole_number().convert(typed, None, None)


def test_the_range_holds_however_it_is_written():
    with pytest.raises(click.BadParameter, match="range"):
        flags.whole_number(1, 10_000).convert("10,001", None, None)


@pytest.mark.parametrize(
    "name", ["run", "check", "simulate", "compare", "tune", "cards", "tournament", "train", "fuzz"]
)
def test_every_whole_number_flag_takes_it(name):
    numbers = [each for each in main.get_command(None, name).params if isinstance(each.type, type(click.INT))]
    assert numbers
    assert all(each.type.convert("1,000", each, None) == 1000 for each in numbers)
