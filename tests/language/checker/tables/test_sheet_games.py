"""Sheets and deck lists as a game sees them."""

import io

import pytest
import xlsxwriter
from PIL import Image

from interpreter import RulesError, load
from interpreter.game.examples import run_examples
from interpreter.game.replays.example_export import as_example
from interpreter.game.replays.replays import Replay

POOL = "name,cost\nCrow,1\nWren,2\nOwl,3\n"
DUEL = """
deck plain of Card:
    | name | copies |
    | Owl  | 1      |
option list per player = plain
zone bench per player: public
rule seat_with(p: player, d: deck): create sideboard(d) in p.bench
"""
BENCHES = "for each p in players: create p.list in table; seat_with(p, p.list)"


@pytest.fixture
def game(tmp_path, monkeypatch, own_cache):
    monkeypatch.chdir(tmp_path)

    def loaded(sheet, fields="cost: number = 0", more="", play="create pack in table", deck_list=None, **options):
        name = "cards.xlsx" if isinstance(sheet, bytes) else "cards.txt" if "\t" in sheet else "cards.csv"
        (tmp_path / name).write_bytes(sheet if isinstance(sheet, bytes) else sheet.encode())
        (tmp_path / "list.txt").write_text(deck_list or "")
        kind = "".join(f"    {field}\n" for field in fields.split("; "))
        (tmp_path / "game.rules").write_text(
            f'players 2\nkind Card:\n{kind}deck pack of Card from "{name}"\nzone table: public\n{more}\n'
            f"play:\n    {play}\n    tie\n"
        )
        return load("game.rules", options=options)

    return loaded


def ask(game, question="table"):
    return game.start(1).evaluate(question)


def workbook(*rows, change=lambda sheet: None):
    """A pair is a number and its format."""
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for r, row in enumerate(rows):
            for c, cell in enumerate(row):
                value, code = cell if isinstance(cell, tuple) else (cell, "General")
                sheet.write(r, c, value, book.add_format({"num_format": code}))
        change(sheet)
    return stream.getvalue()


@pytest.mark.parametrize(
    "sheet",
    [
        *[f"Name,{heading}\nCrow,2" for heading in ("Qty", "QUANTITY", "Count")],
        "Title;Qty;Cost\nCrow;2;1",
        "Title\tQty\nCrow\t2",
        "Title,Birds\n\nTitle,Qty,Cost\nCrow,2,1",
        "Name,Title,Copies,Qty\nCrow,Lord,2,5",
        "Name,Qty,Count\nCrow,2,as a bird",
        pytest.param(workbook(["Title", "Qty"], ["Crow", 2]), id="workbook"),
    ],
)
def test_other_headings_for_name_and_copies(game, sheet):
    assert ask(game(sheet)) == ["Crow", "Crow"]


def test_a_field_keeps_its_column(game):
    assert ask(game("Name,Count\nCrow,2", "count: number"), "[count(table), top(table).count]") == [1, 2]
    with pytest.raises(RulesError, match='"title" is a field of Card'):
        game("Title,Cost\nCrow,2", "title: text")


def test_braces_that_name_no_field_stay(game):
    sheet = "name,cost\nBasic {R} Charm,1\n{Tap}{2/W} for {cost},2\nPay {{cost}},3"
    assert ask(game(sheet)) == ["Basic {R} Charm", "{Tap}{2/W} for 2", "Pay {3}"]
    assert ask(game(sheet, play='create "Basic {R} Charm" in table')) == ["Basic {R} Charm"]
    with pytest.raises(RulesError, match='did you mean "cost"'):
        game("name,cost\nCoin {cots},1")


def test_text_is_what_a_workbook_shows_and_a_number_is_its_value(game, tmp_path):
    sheet = workbook(["name", "cost", "odds"], [(7, "000"), (2, '+0" gold"'), (0.5, "0%")])
    settings = {"fields": "cost: number; odds: text", "more": "option list = pack", "play": "create list in table"}
    assert ask(game(sheet, **settings), "[top(table).name, top(table).odds]") == ["007", "50%"]
    (tmp_path / "more.xlsx").write_bytes(workbook(["name", "cost", "odds"], ["Wren", (3, "+0"), (2, "+0")]))
    replay = Replay.of(game(sheet, **settings, list="more.xlsx").start(1))
    assert ask(replay.load(), 'top(table).cost is 3 and top(table).odds is "+2"')


def test_a_cell_merged_across_counts_in_each_column_and_a_subtitle_is_skipped(game):
    def merge(sheet):
        sheet.merge_range("B2:C3", 4)
        sheet.merge_range("A4:C4", "Spells")

    sheet = workbook(["name", "cost", "power"], ["Crow"], ["Wren"], change=merge)
    loaded = game(sheet, "cost: number = 0; power: number = 0")
    assert ask(loaded, "table where it.cost is 4 and it.power is 4") == ask(loaded) == ["Crow", "Wren"]


@pytest.mark.parametrize(("dusty", "whole"), [((100.1 - 100) * 10, 1), (0.1 + 0.2 - 0.3, 0), (-2.00000000000003, -2)])
def test_rounding_dust(game, dusty, whole):
    for sheet in (workbook(["name", "cost"], ["Crow", dusty]), f"name,cost\nCrow,{dusty}"):
        assert ask(game(sheet), "top(table).cost") == whole
    with pytest.raises(RulesError, match="not a whole number"):
        game(workbook(["name", "cost"], ["Crow", whole + 0.000001]))


def test_a_picture_is_refused_only_in_a_column_that_is_read(game):
    picture = io.BytesIO()
    Image.new("RGB", (1, 1)).save(picture, "PNG")
    sheet = workbook(["name", "art"], ["Crow"], change=lambda s: s.embed_image("B2", "a.png", {"image_data": picture}))
    assert ask(game(sheet)) == ["Crow"]
    with pytest.raises(RulesError, match=r"holds a picture.*row 2, column B"):
        game(sheet, "art: text")


@pytest.mark.parametrize("deck_list", ["Deck\n1 Crow\n\nSideboard\n2 Wren", "SB: 2 Wren\n1 Crow"])
def test_a_sideboard_is_kept_apart_and_is_saved_with_the_game(game, tmp_path, deck_list):
    state = game(POOL, more=DUEL, play=BENCHES, deck_list=deck_list, list="list.txt,plain").start(1)
    Replay.of(state).save("game.json")
    (tmp_path / "list.txt").unlink()
    with (tmp_path / "game.rules").open("a") as rules:
        rules.write(as_example(state, "Again"))
    (example,) = run_examples(load("game.rules"))
    for each in (state, Replay.read("game.json").load().start(1), example.state):
        zones = [each.evaluate(zone) for zone in ("table", "seat(1).bench", "seat(2).bench")]
        assert zones == [["Crow", "Owl"], ["Wren", "Wren"], []]


def test_a_legal_block_can_judge_the_sideboard(game):
    legal = DUEL + 'legal: expect count(sideboard(seat(1).list)) <= 1 because "too many spares"'
    assert ask(game(POOL, more=legal, deck_list="Crow\nSB: Wren", list="list.txt"), "sideboard(seat(2).list)")
    with pytest.raises(RulesError, match="too many spares"):
        game(POOL, more=legal, deck_list="Crow\nSB: 2 Wren", list="list.txt")


def test_a_new_sideboard_heading_is_an_edit_and_a_comment_is_not(game):
    def replay(deck_list):
        return Replay.of(game(POOL, more='deck mine of Card from "list.txt"', deck_list=deck_list).start(1))

    plain = replay("1 Crow\n1 Wren\n1 Owl")
    assert replay("Birds:\n1 Crow\n# good\n1 Wren\n1 Owl").fingerprint == plain.fingerprint
    others = [replay(f"1 Crow\n{middle}\n1 Owl") for middle in ("Sideboard:\n1 Wren", "1 Wren\nSideboard:")]
    assert len({each.fingerprint for each in (plain, *others)}) == 3


def test_a_sheet_with_boards_and_its_own_pieces_is_saved_with_the_game(game, tmp_path):
    (tmp_path / "more.csv").write_text(
        "#,Card Name,@count,Board,Cost\n1,Crow,1,main,1\n2,,,,\n3,Jay,2,side,-\n4,Tit,1,maybe,1"
    )
    state = Replay.of(game(POOL, more=DUEL, play=BENCHES, list="more.csv,plain").start(1)).load().start(1)
    assert [state.evaluate(zone) for zone in ("table", "seat(1).bench")] == [["Crow", "Owl"], ["Jay", "Jay"]]
