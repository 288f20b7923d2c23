import datetime
import io
import struct
import zipfile

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from interpreter import limits
from interpreter.diagnostics import RulesError
from interpreter.language.sheets import workbooks
from interpreter.language.sheets.sheet_reader import read_table

ROWS = [["name", "cost"], ["Robin", 3], ["Raven", 4]]
CELLS = [["name", "cost"], ["Robin", "3"], ["Raven", "4"]]
SHEET, STRINGS = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"


def workbook(change=lambda sheet: None, **sheets):
    """A workbook of these worksheets; `change` is given the last."""
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        for name, rows in (sheets or {"Cards": ROWS}).items():
            sheet = book.add_worksheet(name)
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
        change(sheet)
    return stream.getvalue()


def saved_by_openpyxl(rows, merged=()):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(stream)
    return stream.getvalue()


PLAIN = workbook()


def edited(part, old, new, compression=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(PLAIN)) as source, zipfile.ZipFile(stream, "w", compression) as target:
        assert old in source.read(part)
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new, name == part))
    return stream.getvalue()


def texts(data, worksheet=None):
    table = workbooks.read(data, "f", worksheet)
    return [[cell.text for cell in row] for row in (table.header, *table.rows)]


def problem(data, worksheet=None):
    with pytest.raises(RulesError) as refusal:
        workbooks.read(data, "f", worksheet)
    (only,) = refusal.value.diagnostics
    return only


@pytest.mark.parametrize("name", ["cards.xlsx", "renamed.csv"])
def test_cells_are_placed_as_in_the_spreadsheet(tmp_path, name):
    (tmp_path / name).write_bytes(workbook(Cards=[[], [None, "Draft"], [], *([None, *row] for row in ROWS)]))
    cell = read_table(tmp_path / name, name).rows[1][1]
    assert (cell.text, cell.span.line, cell.span.column, cell.span.cell) == ("4", 6, 3, "row 6, column C")


def test_values_become_text():
    values = [4.0, 4.5, 0.1 * 30, 0, -2, True, False, " Kra\u0308he\r\nb ", datetime.date(2024, 1, 2), "#DIV/0!"]
    expected = ["4", "4.5", "3", "0", "-2", "yes", "no", "Krähe\nb", "2024-01-02"]
    data = saved_by_openpyxl([["name", *"abcdefghij"], ["A", *values], ["B", *[None] * 9, 1]])
    assert texts(data)[1] == ["A", *expected, "#DIV/0!"]


def test_an_error_cell_among_text_is_refused():
    found = problem(saved_by_openpyxl([["name", "effect"], ["A", "#REF!"]]))
    assert (found.id, found.span.cell) == ("failed-formula", "row 2, column B")


def test_a_number_that_no_date_can_hold_stays_a_number():
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["name"])
    book.active.cell(2, 1, -1e300).number_format = "yyyy-mm-dd"
    book.save(stream)
    assert texts(stream.getvalue())[1] == ["-1e+300"]


def test_escaped_characters_are_read():
    for saved, meant in [(b"A_x000D_\nB", "A\nB"), (b"_x005F_x000D_", "_x000D_"), (b"_xD83D__xDC26_", "🐦")]:
        assert texts(edited(STRINGS, b"Robin", saved))[1][0] == meant


def test_a_wrong_count_of_strings_and_the_strict_form_change_nothing():
    assert texts(edited(STRINGS, b'uniqueCount="4"', b'uniqueCount="99999999999"')) == CELLS
    usual, strict = b"schemas.openxmlformats.org/spreadsheetml/2006/main", b"purl.oclc.org/ooxml/spreadsheetml/main"
    assert texts(edited(SHEET, usual, strict)) == CELLS


def test_a_formula_gives_its_saved_result():
    assert texts(workbook(lambda sheet: sheet.write_formula("B3", "=B2+1", None, 4))) == CELLS


@pytest.mark.parametrize("save", [saved_by_openpyxl, lambda rows: workbook(Cards=rows)])
def test_a_formula_with_no_saved_result_is_refused(save):
    found = problem(save([*ROWS, ["Cyborg", "=B2+1", "=B2"]]))
    assert (found.id, found.span.cell) == ("uncalculated-formula", "row 4, column B")


def test_a_cell_merged_down_counts_in_each_row():
    data = saved_by_openpyxl([["name", "team"], [], ["A", "red"], ["B"], ["C"]], ["A1:A2", "B3:B4"])
    assert texts(data)[1:] == [["A", "red"], ["B", "red"], ["C", ""]]


def test_the_only_visible_worksheet_with_a_header_is_read():
    data = workbook(lambda sheet: sheet.hide(), Notes=[["to do"]], Empty=[], Cards=ROWS, Old=[["name"], ["A"]])
    assert texts(data) == CELLS
    assert texts(data, "old") == [["name"], ["A"]]


def test_worksheets_are_named_in_errors():
    data = workbook(Heroes=ROWS, Villains=ROWS)
    assert problem(data).message == 'several worksheets hold a table: "Heroes", "Villains"'
    assert problem(data, "Heros").hint == 'did you mean "Heroes"?'
    assert problem(workbook(A=[["x"]], B=[])).message.endswith('looked in "A", "B"')


@pytest.mark.parametrize("place", [(limits.SHEET_ROWS + 1, 1), (1, limits.SHEET_COLUMNS + 1), (1_048_576, 16_384)])
def test_a_far_cell_is_refused_unless_its_worksheet_is_not_read(place):
    data = workbook(lambda sheet: sheet.write(place[0] - 1, place[1] - 1, "x"), Cards=ROWS, Far=[])
    found = problem(data, "Far")
    assert (found.id, found.line, found.column) == ("sheet-too-large", *place)
    assert texts(data, "Cards") == CELLS


def test_cells_at_the_limits_and_empty_cells_beyond_are_fine():
    assert texts(workbook(lambda sheet: sheet.write(limits.SHEET_ROWS - 1, 0, "Z")))[-1] == ["Z", ""]
    assert texts(workbook(lambda sheet: sheet.write(0, limits.SHEET_COLUMNS - 1, "z")))[0][-1] == "z"
    far = b'<row r="1048576"><c r="XFD1048576" s="0"/></row></sheetData>'
    assert texts(edited(SHEET, b"</sheetData>", far)) == CELLS


def test_both_sides_of_the_worksheet_limit(monkeypatch):
    monkeypatch.setattr(limits, "WORKSHEETS", 2)
    assert texts(workbook(A=ROWS, B=[])) == CELLS
    assert problem(workbook(A=ROWS, B=[], C=[])).id == "sheet-too-large"


def test_both_sides_of_the_unpacked_limit(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_SHEET_BYTES", 100_000)
    assert texts(edited(SHEET, b"<sheetData>", b"<sheetData>" + b" " * 90_000)) == CELLS
    padded = edited(SHEET, b"<sheetData>", b"<sheetData>" + b" " * 100_000)
    assert problem(padded).id == "sheet-too-large"
    assert problem(workbook(Cards=[["name"], *[["x" * 10_000]] * 10])).id == "sheet-too-large"  # one shared string

    understated = bytearray(padded)
    struct.pack_into("<I", understated, padded.rindex(SHEET.encode()) - 22, 1_000)
    assert problem(bytes(understated)).id == "damaged-workbook"


@pytest.mark.parametrize(
    "data",
    [
        PLAIN[:500],
        edited(STRINGS, b"<sst", b'<sst xmlns:a="%s"' % (b"a" * 1_000)),
        edited(STRINGS, b"<sst", b'<!DOCTYPE sst [<!ENTITY a "b">]><sst'),
        edited(SHEET, b"<v>0</v>", b"<v>99</v>"),
        edited(SHEET, b'r="B2"', b'r="B99999999999"'),
        edited(SHEET, b"</sheetData>", b""),
        edited(SHEET, b"", b"", zipfile.ZIP_BZIP2),
    ],
    ids=["cut short", "namespace", "entity", "string number", "reference", "tag", "compression"],
)
def test_a_damaged_workbook_is_refused(data):
    assert problem(data).id == "damaged-workbook"


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from([b'r="B2"', b'r="2"', b't="s"', b'ref="A1:B3"', b"<v>3</v>", b"<v>0</v>", b"</row>"]),
    st.sampled_from(['r="{}"', 't="{}"', 's="{}"', 'ref="{}"', "<v>{}</v>", "<f/>{}", "<is><t>{}</t></is>", "{}"]),
    st.sampled_from(["", "A1", "C9", "A1:XFD1048576", "e", "d", "b", "str", "-1", "1e999", "nan", "&#49;", "<"]),
)
def test_any_edit_gives_a_table_or_an_error(old, form, value):
    try:
        header, *rows = texts(edited(SHEET, old, form.format(value).encode()))
    except RulesError as error:
        assert str(error).startswith("f:")
    else:
        assert all(len(row) == len(header) and any(row) for row in rows)


@pytest.mark.parametrize("moved", [{"workbook.xml": "book2.xml"}, {"xl/": "my/", "sharedStrings.xml": "words.xml"}])
def test_parts_are_found_wherever_the_workbook_says_they_are(moved):
    def renamed(text):
        for old, new in moved.items():
            text = text.replace(old, new)
        return text

    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(PLAIN)) as source, zipfile.ZipFile(stream, "w") as target:
        for name in source.namelist():
            target.writestr(renamed(name), renamed(source.read(name).decode()))
    assert texts(stream.getvalue()) == CELLS


def test_another_office_document_is_not_a_workbook():
    assert problem(edited("xl/workbook.xml", b"<workbook ", b"<document ")).id == "not-a-sheet"
