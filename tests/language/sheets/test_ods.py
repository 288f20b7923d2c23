import io
import re
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from interpreter import limits
from interpreter.diagnostics import RulesError
from interpreter.language.sheets import ods, workbooks
from interpreter.language.sheets.sheet_reader import read_table

SAVED = Path(__file__).with_name("birds.ods")  # by LibreOffice 7.4, with a comment, a picture and a hidden worksheet
NAMESPACES = " ".join(re.findall(r'xmlns:\w+="[^"]*"', zipfile.Path(SAVED, "content.xml").read_text("utf-8")))


def texts(table):
    return [[cell.text for cell in row] for row in table.rows]


def row(text="Crow", cell="", repeated=1):
    inside = f"<text:p>{text}</text:p>" if text else ""
    start = f'<table:table-row table:number-rows-repeated="{repeated}">'
    return f"{start}<table:table-cell {cell}>{inside}</table:table-cell></table:table-row>"


def read(*rows, manifest=""):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("mimetype", ods.MIME_TYPE)
        archive.writestr("META-INF/manifest.xml", manifest)
        table = f'<table:table {NAMESPACES} table:name="Cards">{row("name")}{"".join(rows)}</table:table>'
        archive.writestr("content.xml", table)
    return workbooks.read(stream.getvalue(), "f", None)


def test_a_workbook_saved_by_libreoffice():
    table = read_table(SAVED, "birds.ods")
    assert texts(table) == [
        ["Crow", "1", "1", "2", "1", "Draw  two.\nThen discard.", "2024-01-02"],
        ["Wren", "2", "2", "0.5", "0", "", ""],
        ["7", "1", "#DIV/0!", "", "", "", ""],
    ]
    assert [table.rows[r][c].shown for r, c in ((0, 3), (1, 3), (2, 0))] == ["+2", "50%", "007"]
    assert table.rows[2][1].span.cell == "row 7, column B"
    assert texts(read_table(SAVED, "birds.ods", "Old")) == [["Dodo"]]


@pytest.mark.parametrize(
    ("inside", "expected", "earlier"),
    [
        (
            "<text:ruby><text:ruby-base>烏</text:ruby-base><text:ruby-text>からす</text:ruby-text></text:ruby>",
            "A烏",
            "A",
        ),
        (
            "</text:p><text:list><text:list-item><text:p>B</text:p></text:list-item></text:list><text:p>C",
            "A\nB\nC",
            "A\nC",
        ),
        ("<text:meta>B</text:meta><office:annotation><dc:creator>Me</dc:creator></office:annotation>", "AB", "A"),
    ],
    ids=["ruby", "list", "other"],
)
def test_all_the_text_of_a_cell_is_read(inside, expected, earlier):
    table = read(row("A" + inside))
    assert (texts(table), texts(table.in_edition(2))) == ([[expected]], [[earlier]])


def test_repeated_rows():
    table = read(row(repeated=2), row("", repeated=3), row("Wren"), row("", repeated=1_000_000))
    assert [(name.text, name.span.line) for (name,) in table.rows] == [("Crow", 2), ("Crow", 3), ("Wren", 7)]


@pytest.mark.parametrize(
    ("rows", "id"),
    [
        (row(repeated=limits.SHEET_ROWS), "sheet-too-large"),
        (row(cell='table:number-columns-repeated="16384"'), "sheet-too-large"),
        (row("x" * 1_000, 'table:number-columns-repeated="200"', 19_000), "sheet-too-large"),
        (row('<text:s text:c="9999999999"/>'), "sheet-too-large"),
        (row("", 'table:formula="of:=1"'), "uncalculated-formula"),
        (row("Fehler:502", 'calcext:value-type="error"'), "failed-formula"),
        (row(repeated=-1), "damaged-workbook"),
        ("<table:table-row>", "damaged-workbook"),
    ],
    ids=["rows", "columns", "repeats", "spaces", "no result", "error", "count", "tag"],
)
def test_refusals(rows, id):
    with pytest.raises(RulesError) as refusal:
        read(rows)
    assert [each.id for each in refusal.value.diagnostics] == [id]


def test_a_password_is_named():
    with pytest.raises(RulesError, match="has a password"):
        read(row(), manifest="<manifest:encryption-data/>")


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from(["float", "date", "time", "boolean", "string"]),
    st.sampled_from(["office:value", "office:time-value", "table:number-rows-spanned", "table:number-columns-spanned"]),
    st.sampled_from(["", "0", "3", "1e999", "nan", "99999999999", "PT1H2M3S"]),
)
def test_any_cell_gives_a_table_or_an_error(kind, name, value):
    try:
        table = read(row(cell=f'office:value-type="{kind}" {name}="{value}"'), row())
    except RulesError as error:
        assert str(error).startswith("f:")
    else:
        assert [len(cells) for cells in table.rows] == [1, 1]
