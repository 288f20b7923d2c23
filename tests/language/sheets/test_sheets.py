import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from interpreter import limits
from interpreter.diagnostics import RulesError, Span
from interpreter.language.sheets.sheet_reader import SUFFIXES, read_table
from tests.paths import TESTS

CLEAN = "name,cost\nBeast Boy,3\nRaven,4\n"
CELLS = [["name", "cost"], ["Beast Boy", "3"], ["Raven", "4"]]
quick = settings(max_examples=120, derandomize=True, deadline=None, database=None)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sheets")

    def read(content, suffix=".csv", worksheet=None):
        path = folder / f"cards{suffix}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, "cards", worksheet)

    return read


def texts(table):
    return [[cell.text for cell in row] for row in (table.header, *table.rows)]


def problems(read, *arguments):
    with pytest.raises(RulesError) as refusal:
        read(*arguments)
    return [(d.id, d.line, d.column) for d in refusal.value.diagnostics]


def test_a_german_export():
    table = read_table(TESTS / "language/cases/sheet.csv", "sheet.csv")
    assert texts(table) == [
        ["Name", "Copies", "Cost", "Notes"],
        ["Krähe", "3", "1", ""],
        ["Geier", "2", "4,0", "stark; vielleicht zu stark"],
        ["Späher", "1", "0", ""],
    ]
    assert table.rows[1][2].span == Span("sheet.csv", 5, 3, "4,0", 0, 3, "row 5, column C")
    assert table.from_sheet


@pytest.mark.parametrize(
    "text",
    [
        *(CLEAN.replace(",", separator) for separator in [";", "\t", "|", " , "]),
        "sep=:\n" + CLEAN.replace(",", ":"),
        'Name, cost and more;\n"Draft;\n;\n' + CLEAN.replace(",", ";"),
        ",,,\n,name,,cost\n,Beast Boy,,3\n,,,\nsee me,Raven,,4\nnote,,,\n",
        "name,cost\nBeast Boy,3\n\nName,Cost\nRaven,4",
        "name,cost\nBeast Boy,3,\nRaven,4,\n",
        '"name", "cost"\n"Beast Boy" ,"3"\n"Raven","4"',
        "name\xa0,cost\n\u200bBeast\xa0Boy ,3\nRaven,\t4\n",
        "| name | cost |\n|---|---:|\n| Beast Boy | 3 |\n| Raven | 4 |\n",
        f"```csv\n{CLEAN}```\n",
        CLEAN + "Total,7\n",
        CLEAN + ",\n" * (limits.SHEET_ROWS + 5),
    ],
    ids=lambda text: repr(text[:30]),
)
def test_ways_of_saving_give_the_same_table(read, text):
    assert texts(read(text)) == CELLS


def test_a_text_file_is_a_sheet_only_if_it_has_a_header(read):
    assert texts(read(("Cards\n" + CLEAN).replace(",", "\t"), ".TXT")) == CELLS
    assert texts(read("3 Robin, Leader\nName\n", ".txt"))[1:] == [["Robin, Leader", "3"], ["Name", "1"]]


def test_cards_that_look_like_layout_are_kept(read):
    assert texts(read(CLEAN + "Name,1\nTotal,2\n"))[3:] == [["Name", "1"], ["Total", "2"]]


def test_rows_are_numbered_as_in_the_spreadsheet(read):
    table = read('sep=,\r\nname,text\r\nRobin,"one\r\ntwo"\r\n\r\nRaven\r\n')
    assert texts(table)[1:] == [["Robin", "one\ntwo"], ["Raven", ""]]
    assert [row[1].span.cell for row in table.rows] == ["row 2, column B", "row 4, column B"]


def test_quotes_that_are_part_of_the_text_stay(read):
    assert texts(read('name\ttext\n12" Sub\t"Fly," she said\n', ".tsv"))[1] == ['12" Sub', '"Fly," she said']


def test_a_failed_formula_among_numbers_waits_for_the_checker(read):
    assert texts(read(CLEAN + "Robin,#DIV/0!\n"))[3] == ["Robin", "#DIV/0!"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", [("no-header", 1, 1)]),
        ("\n,bird,cost\n", [("no-header", 2, 2)]),
        ('name,text\nA,"open\nB,"shut"\nC,x,y\n', [("unclosed-quote", 2, 2), ("row-too-wide", 4, 3)]),
        ('name,a,b\nA,"x, y","open\n', [("unclosed-quote", 2, 3)]),
        ('name,a,b\nA,\t"x, y"\n', [("unclosed-quote", 2, 2)]),
        ("name,cost,notes\nA,4,0,\nB,1,\n", [("row-too-wide", 2, 4)]),
        ("name,cost\nA;4\n", [("mixed-separators", 2, 1)]),
        ("name,cost,power\nA,1,2\nname,power,cost\nB,1,2\n", [("second-header", 3, 1)]),
        ("name,effect\nA,#REF!\nB,draw\n#N/A,\n", [("failed-formula", 2, 2), ("failed-formula", 4, 1)]),
        (b"\xd0\xcf\x11\xe0old", [("not-a-sheet", 1, 1)]),
    ],
)
def test_refusals_name_the_cause_and_the_cell(read, text, expected):
    assert problems(read, text) == expected


def test_files_that_are_not_there_to_read(read, tmp_path):
    (tmp_path / "folder.csv").mkdir()
    for name in ["folder.csv", "missing.csv"]:
        assert problems(read_table, tmp_path / name, name) == [("unreadable-file", 1, 1)]
    assert problems(read, CLEAN, ".numbers") == [("not-a-sheet", 1, 1)]
    assert problems(read, CLEAN, ".csv", "Heroes") == [("unknown-worksheet", 1, 1)]


def test_both_sides_of_the_row_limit(read):
    blank = "name\n" + "\n" * (limits.SHEET_ROWS - 2)
    assert read(blank + "A\n").rows[0][0].span.line == limits.SHEET_ROWS
    assert problems(read, blank + "\nA\n") == [("sheet-too-large", limits.SHEET_ROWS + 1, 1)]
    assert problems(read, blank + "\n\n\nA\n") == [("sheet-too-large", limits.SHEET_ROWS + 3, 1)]


@pytest.mark.parametrize("name", ["name", '"name"'])
def test_both_sides_of_the_column_limit(read, name):
    header = name + ",x" * (limits.SHEET_COLUMNS - 1)
    assert read(header + ",,,").header[-1].span.cell == "row 1, column GR"
    assert problems(read, header + ",x") == [("sheet-too-large", 1, limits.SHEET_COLUMNS + 1)]


@pytest.mark.parametrize(("limit", "size"), [("SHEET_BYTES", len(CLEAN)), ("SHEET_CELLS", 6)])
def test_both_sides_of_the_size_limits(read, monkeypatch, limit, size):
    monkeypatch.setattr(limits, limit, size)
    assert texts(read(CLEAN)) == CELLS
    monkeypatch.setattr(limits, limit, size - 1)
    assert problems(read, CLEAN)[0][0] == "sheet-too-large"


@quick
@given(st.lists(st.text('a,;\t"\n ').map(lambda text: f"<{text}>"), max_size=4), st.sampled_from(",;\t"))
def test_what_the_csv_module_writes_is_read_back(read, cells, separator):
    rows = [["name", "text"], *([cell, f'"{cell}'] for cell in cells)]
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows(rows)
    assert texts(read(stream.getvalue())) == rows


PIECES = [b"name", b"name,a\n", b",", b";", b"\t", b'"', b"\n", b"\r", b" ", b"sep=", b"#REF!", b"PK\x03\x04"]


@quick
@given(st.lists(st.sampled_from(PIECES) | st.binary(max_size=2)).map(b"".join), st.sampled_from(SUFFIXES))
def test_any_bytes_give_a_table_or_an_error(read, data, suffix):
    try:
        table = read(data, suffix)
    except RulesError as error:
        assert str(error).startswith("cards:")
    else:
        assert all(len(row) == len(table.header) and any(cell.text for cell in row) for row in table.rows)
