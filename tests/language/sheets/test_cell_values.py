import pytest

from interpreter.language.sheets.cell_values import flag, key, number

NUMBERS = {
    4: ["4", "4,0", "4.00", "+4", "'4", " 4\xa0", "004", "4.", "４", "4E+00", "4.0000"],
    -4: ["-4", "−4", "–4", "- 4", "-4,0"],
    0: ["0", "-0", "0.000"],
    1200: ["1200", "1 200", "1\u202f200", "1'200", "1’200", "1,200.00", "1.200,0", "1200.000", "1.200E+03"],
    2_000_000_000: ["2000000000", "2,000,000,000", "2.000.000.000"],
}
NOT_NUMBERS = {
    "not a whole number": ["4.5", "4,50", "four", "1 2", "1,20,000", "1.000,000.0", "(2)", "50%", "1_000", "²", "--4"],
    "thousands separator": ["1.000", "1,000", "-12,500"],
    "date": ["2024-01-02", "1/2/2024", "01.02.24", "2-Jan", "3:00"],
    "too large": ["2000000001", "-2000000001", "9" * 5000],
    "rounded": ["1.2E+03"],
    "formula": ["#DIV/0!", "#WERT!", "=A1+1"],
    "empty": [""],
}


@pytest.mark.parametrize(("value", "texts"), NUMBERS.items())
def test_numbers(value, texts):
    assert {text: number(text) for text in texts} == dict.fromkeys(texts, value)


@pytest.mark.parametrize(("cause", "texts"), NOT_NUMBERS.items())
def test_the_refusal_of_a_number_names_its_cause(cause, texts):
    for text in texts:
        with pytest.raises(ValueError, match=cause):
            number(text)


def test_flags():
    assert all(map(flag, ["yes", "TRUE", "x", "X", "1", "1.0", "✓", "✔\ufe0f", "WAHR", "VRAI", "Sí", "ИСТИНА"]))
    assert not any(map(flag, ["no", "FALSE", "0", "", "–", "☐", "FALSCH", "FAUX", "FALSO", "ONWAAR", "FAŁSZ"]))


@pytest.mark.parametrize("text", ["maybe", "2", "-1", "yes?", "✗", "1.000"])
def test_neither_yes_nor_no(text):
    with pytest.raises(ValueError, match="neither yes nor no"):
        flag(text)


def test_keys_ignore_case_and_what_is_between_words():
    assert {key(text) for text in ["Hit Points", " hit_points", "HIT-POINTS", "hit\xa0– points\u200b"]} == {
        "hit points"
    }
    assert key("Titan’s Straße") == key("TITAN'S STRASSE")


def test_keys_keep_different_names_apart():
    names = ["1", "-1", "+1", "Curse 1", "Curse -1", "A", "A-", "-", "", "Bär", "Bar"]
    assert len(set(map(key, names))) == len(names)
