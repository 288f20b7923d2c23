import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from interpreter.language.sheets.number_formats import shown

# As LibreOffice 7.4 shows 0, 2, -0.25 and 1234.567.
SHOWN = {
    "0": "0|2|0|1235",
    "000": "000|002|000|1235",
    "#,##0.00": "0.00|2.00|-0.25|1,234.57",
    "0.0#": "0.0|2.0|-0.25|1234.57",
    "0%": "0%|200%|-25%|123457%",
    "+0.0;-0.0;0": "0|+2.0|-0.3|+1234.6",
    "0.00;(0.00);": "|2.00|(0.25)|1234.57",
    '0 "1st"': "0 1st|2 1st|0 1st|1235 1st",
    '[Red]General" pts"': "0 pts|2 pts|-0.25 pts|1234.567 pts",
    "[$€-407]#,##0.00": "€0.00|€2.00|-€0.25|€1,234.57",
    '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)': "$-|$2.00|$(0.25)|$1,234.57",
    '[>100]"big";[<0]"owed";0': "0|2|owed|big",
    '0.0,"k"': "0.0k|0.0k|0.0k|1.2k",
    "00-00": "00-00|00-02|00-00|12-35",
    "0.00E+00": "0.00E+00|2.00E+00|-2.50E-01|1.23E+03",
    "# ?/?": "0|2|- 1/4|1234 4/7",
}


@pytest.mark.parametrize(("code", "expected"), SHOWN.items())
def test_formats(code, expected):
    assert [shown(number, code) for number in (0, 2, -0.25, 1234.567)] == expected.split("|")


@pytest.mark.parametrize("code", ["@", "yyyy-mm-dd", "[h]:mm", "0" * 256])
def test_other_formats_leave_the_number_as_it_is(code):
    assert shown(2, code) is None


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    st.floats(allow_nan=False, min_value=-1e308, max_value=1e308),
    st.lists(st.sampled_from([*'0#?.,%/;"\\_* 4[', "E+", "General", "[>1]", "0" * 30, "%" * 30, "," * 30])).map(
        "".join
    ),
)
def test_any_format_gives_a_line_of_text(number, code):
    text = shown(number, code) or ""
    assert text == " ".join(text.split())
